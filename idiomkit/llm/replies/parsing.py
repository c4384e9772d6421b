"""Read prose, lists, spans and verdicts out of a model's words, or raise `BadReply`."""

import re

import regex

from idiomkit.chat import unusable
from idiomkit.chat.translations import (
    CJK,
    MARKER,
    checked_translation,
    reply_lines,
    screen,
    unquote,
    without_framing,
)
from idiomkit.chat.unusable import BadReply

_CJK_LETTER = regex.compile(rf"[{CJK}]")
_GLOSS = regex.compile(rf"\s*(?:[(（][^{CJK}]{{12,}}[)）]|\s[-–—]\s[^{CJK}]{{12,}})$")


def prose(reply: str, source: str = "", instruction: str = "") -> str:
    """A reply that is used whole: a rewritten sentence, instructions or an explanation."""
    screen(reply, source, instruction, 12_000)
    return reply.strip()


def paragraph(reply: str, sentence: str, instruction: str) -> str:
    """A paragraph written round a sentence."""
    return "\n".join(without_framing(prose(reply, sentence, instruction), "Paragraph"))


def _items(reply: str) -> list[str]:
    """The items of a numbered or bulleted list, else one item a line."""
    lines = [line for line in reply_lines(reply) if line]
    marked = [line[found.end() :] for line in lines if (found := MARKER.match(line))]
    numbered = [
        line[found.end() :] for line in lines if (found := MARKER.match(line)) and line[0] not in "-*•"
    ]
    return numbered or marked or [line for line in lines if not line.endswith((":", "："))]


def _list_of(count: int, reply: str, source: str, instruction: str) -> list[str]:
    items = _items(reply)
    unusable.check_runaway(reply, 2000 + count * (300 + 12 * len(source)))
    unusable.check_leak(reply, instruction)
    if len(items) != count or not all(items):
        unusable.check_refusal(reply, source)
        raise BadReply(unusable.WRONG_LENGTH)
    return items


def translations(reply: str, count: int, source: str, target: str, instruction: str) -> list[str]:
    """A list of exactly `count` translations."""
    items = _list_of(count, reply, source, instruction)
    return [checked_translation(item, source, target) for item in items]


def sentences(reply: str, count: int, instruction: str) -> list[str]:
    """A list of exactly `count` sentences, less any English gloss or reading after each."""
    items = [unquote(_GLOSS.sub("", item)) for item in _list_of(count, reply, "", instruction)]
    for item in items:
        unusable.check_runaway(item, 500)
    return items


def span(reply: str, translated: str, source: str = "") -> tuple[str, bool]:
    """The part of `translated` that the reply names, and whether it was named letter for letter.

    A reply that differs in case, quotes or punctuation gives the translation's own characters.
    """
    lines = without_framing(reply, "Span")
    named = unquote(lines[0])
    if f" {named} " in f" {translated} " and any(char.isalnum() for char in named):
        return named, True
    words = regex.findall(rf"[{CJK}]|[^\W{CJK}]+", named)
    if words and len(named) <= len(translated) + 20:
        edge = rf"[^\W{CJK}]"  # A span may not start or end inside a word.
        loose = r"\W*".join(map(regex.escape, words))
        for pattern, flags in ((regex.escape(named), 0), (loose, regex.IGNORECASE)):
            before = "" if _CJK_LETTER.match(words[0]) else f"(?<!{edge})"
            after = "" if _CJK_LETTER.match(words[-1]) else f"(?!{edge})"
            if found := regex.search(before + pattern + after, translated, flags):
                return found[0], found[0] == named
    unusable.check_refusal(reply, source)
    raise BadReply(unusable.NOT_A_SPAN)


def mined_idioms(reply: str) -> list[str]:
    """The distinct Chinese items of a list of any length, without readings or glosses."""
    unusable.check_refusal(reply)
    found: dict[str, None] = {}
    for line in reply_lines(re.sub(r"[(（\[【][^()（）\[\]【】\n]*[)）\]】]", "", reply)):
        if line.endswith((":", "：")):
            continue
        marker = MARKER.match(line)
        items = [line[marker.end() :]] if marker else re.split("[、,;；]", line)
        for item in items:
            if form := regex.match(r"\p{Han}+(?:，\p{Han}+)*", unquote(item.strip())):
                found[form[0]] = None
    if not found:
        raise BadReply(unusable.EMPTY)
    return list(found)


def verdict(reply: str) -> bool:
    """The answer to a yes-or-no question."""
    answer = re.match(r"\W*(?:(yes\b|是(?:的|\W|$))|no\b|不是|否)", reply, re.I)
    if not answer:
        unusable.check_refusal(reply)
        raise BadReply(unusable.NO_VERDICT)
    return bool(answer[1])
