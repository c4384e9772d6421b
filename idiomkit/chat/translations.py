"""Read a translation out of a model's words, or raise `BadReply`."""

import re
from collections.abc import Sequence

import regex

from idiomkit.chat import unusable
from idiomkit.chat.labels import SPEECH, is_heading, without_labels
from idiomkit.chat.unusable import BadReply

_QUOTES = {'"': '"', "“": "”", "「": "」", "『": "』", "«": "»", "„": "“", "'": "'", "‘": "’", "*": "*"}
_BLOCK_QUOTE = re.compile(r"^\s*(?:>\s*)+")  # "> He gilded the lily."
MARKER = re.compile(r"(?:\*\*)?(?:[(（]?\d{1,3}[.)）、．:：](?:\*\*)?(?!\d+[%\s])\s*|[-*•]\s+)")
_CHATTER = re.compile(r"(?:sure|certainly|of course|absolutely|okay|ok)(?: thing)?[.!]?", re.I)
_PREAMBLE = re.compile(r"(?:\w+(?: \w+)?[,.!] )?here(?:['’]s| is| are)\b.*\btranslat", re.I)
_TITLE = re.compile("^#|translation|version", re.I)  # "### Literal", "Creative translation"
_REMARK = re.compile(
    r"[(*_\s]*(?:note|explanation|literally|in this (?:translation|version)|here, "
    r"|(?:the|this) (?:\w+ )?(?:idiom|translation|analogy))\b",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?。！？…][\"”’')»」]*$")
CJK = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー"
_OTHER_LETTER = regex.compile(rf"[^\P{{L}}{CJK}]")
_CJK_TARGETS = ("chinese", "japanese", "korean", "cantonese", "mandarin")


def marked_lines(reply: str) -> list[str]:
    """The reply's lines, out of any block quote, with their bold still marked."""
    return [_BLOCK_QUOTE.sub("", line).strip() for line in reply.strip().split("\n")]


def without_bold(text: str) -> str:
    return text.replace("**", "").strip()


def reply_lines(reply: str) -> list[str]:
    return [without_bold(line) for line in marked_lines(reply)]


def is_cjk_target(target: str) -> bool:
    """True where a translation may rightly be written in the source's script."""
    return any(name in target.casefold() for name in _CJK_TARGETS)


def unquote(text: str) -> str:
    """Drop the mark of a block quote, and one pair of quotes that encloses the whole text."""
    text = _BLOCK_QUOTE.sub("", text)
    if len(text) > 2 and _QUOTES.get(text[0]) == text[-1]:
        inner = text[1:-1]
        if text[-1] not in inner:
            return inner.strip()
    return text


def _is_framing(line: str) -> bool:
    if line.endswith((":", "：")):
        return not SPEECH.fullmatch(line)
    is_preamble = _PREAMBLE.match(line) and ":" not in line
    is_title = is_heading(line) and _TITLE.search(line)  # "Natural" alone may translate an idiom
    return bool(not line or is_preamble or is_title or _CHATTER.fullmatch(line))


def without_framing(reply: str, target: str, source: str | None = None) -> list[str]:
    """The reply's lines, less an opening such as "Sure! Here is the translation:".

    A translation of `source` also loses its label, and its number if it is the first of a list.
    """
    lines = marked_lines(reply)
    while len(lines) > 1 and _is_framing(without_bold(lines[0])):
        del lines[0]
    if source is not None:
        marker = MARKER.match(lines[0])
        if marker and not MARKER.match(source) and any(map(MARKER.match, lines[1:])):
            lines[0] = lines[0][marker.end() :]
        [lines[0]] = without_labels(lines[:1], source)
    lines = [without_bold(line) for line in lines]
    label = (
        rf"(?:{re.escape(target)}|(?:\w+ ){{0,2}}translation(?: (?:is|would be|could be))?"
        rf"|{_PREAMBLE.pattern}[^:]*|(?:the|this) sentence (?:translates|can be translated)[^:]*)"
    )
    lines[0] = re.sub(rf"^{label}\s*[:：]\s*", "", lines[0], flags=re.I)
    return lines


def checked_translation(text: str, source: str, target: str) -> str:
    text = unquote(text)
    if not any(char.isalnum() for char in text):
        raise BadReply(unusable.EMPTY)
    unusable.check_refusal(text, source)
    if len(text) > max(500, 12 * len(source)):
        raise BadReply(unusable.RUNAWAY)
    if text == source or not (is_cjk_target(target) or _OTHER_LETTER.search(text)):
        raise BadReply(unusable.UNTRANSLATED)
    return text


def screen(reply: str, source: str, instruction: str, limit: int) -> None:
    unusable.check_refusal(reply, source)
    unusable.check_runaway(reply, limit)
    unusable.check_leak(reply, instruction)


def translation(
    reply: str,
    source: str,
    target: str,
    instruction: str = "",
    *,
    first_line: bool = False,
    examples: Sequence[tuple[str, str]] = (),
) -> str:
    """The first translation of a sentence, without preamble, quotes or remarks after it."""
    screen(reply, source, instruction, 2000 + 12 * len(source))
    several_lines = "\n" in reply.strip()
    if any(given in reply and several_lines for pair in examples for given in pair):
        raise BadReply(unusable.LEAK)
    first, *rest = without_framing(reply, target, source)
    if first_line:
        return checked_translation(first, source, target)
    kept = [first]
    sentences = len(re.findall(r"[.!?。！？]+", source))
    for line in rest:
        ended = sum(bool(_SENTENCE_END.search(done)) for done in kept)
        if not line or _REMARK.match(line) or MARKER.match(line) or ended >= max(sentences, 1):
            break
        kept.append(line)
    return checked_translation(" ".join(kept), source, target)


def paragraph_translation(reply: str, source: str, target: str, instruction: str = "") -> str:
    """A translated paragraph, which may have line breaks of its own."""
    screen(reply, source, instruction, 4000 + 12 * len(source))
    first, *rest = without_framing(reply, target, source)
    kept = [first]
    for line in rest:
        if _REMARK.match(line):
            break
        kept.append(line)
    return checked_translation("\n".join(kept).strip("-\n "), source, target)
