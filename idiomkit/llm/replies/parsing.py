"""Read prose, lists, spans and verdicts out of a model's words, or raise `BadReply`."""

import re
from itertools import pairwise

import regex

from idiomkit.chat import unusable
from idiomkit.chat.labels import is_heading, without_labels
from idiomkit.chat.translations import (
    CJK,
    MARKER,
    checked_translation,
    marked_lines,
    reply_lines,
    screen,
    unquote,
    without_bold,
    without_framing,
)
from idiomkit.chat.unusable import BadReply

_CJK_LETTER = regex.compile(rf"[{CJK}]")
_BOLD_WORDS = re.compile(r"(?:\*\*)?[A-Za-z/-]+(?: [A-Za-z/-]+)?\*\*")  # "**British**", and no full stop
_GLOSS = regex.compile(rf"\s*(?:[(（][^{CJK}]{{12,}}[)）]|\s[-–—]\s[^{CJK}]{{12,}})$")


def prose(reply: str, source: str = "", instruction: str = "") -> str:
    """A reply that is used whole: a rewritten sentence, instructions or an explanation."""
    screen(reply, source, instruction, 12_000)
    return reply.strip()


def paragraph(reply: str, sentence: str, instruction: str) -> str:
    """A paragraph written round a sentence."""
    return "\n".join(without_framing(prose(reply, sentence, instruction), "Paragraph"))


def _items(reply: str) -> list[str]:
    """The items of a numbered or bulleted list, else one item a line. Their bold is still marked."""
    lines = [line for line in marked_lines(reply) if without_bold(line)]
    numbered: list[str] = []
    bulleted: list[str] = []
    for line, below in pairwise([*lines, ""]):
        marker = MARKER.match(line)
        if not marker:
            continue
        item = line[marker.end() :]
        is_bullet = without_bold(line)[0] in "-*•"
        if not MARKER.match(below) or (below[0] in "-•" and not is_bullet):
            item = _completed(item, below.lstrip("-• "))
        (bulleted if is_bullet else numbered).append(item)
    return numbered or bulleted or [line for line in lines if not without_bold(line).endswith((":", "："))]


def _completed(item: str, below: str) -> str:
    """An item with the line below it, where it is itself only an opening such as "**Literal**"."""
    if without_bold(item).endswith((":", "：")):
        return f"{item} {below}"
    if below and (is_heading(item) or _BOLD_WORDS.fullmatch(item)):
        return f"{item}: {below}"
    return item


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
    items = without_labels(_list_of(count, reply, source, instruction), source)
    return [checked_translation(without_bold(item), source, target) for item in items]


def sentences(reply: str, count: int, instruction: str) -> list[str]:
    """A list of exactly `count` sentences, less any English gloss or reading after each."""
    items = [unquote(_GLOSS.sub("", without_bold(item))) for item in _list_of(count, reply, "", instruction)]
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
