"""Plain text from a cell with HTML, Markdown or Anki's marks in it."""

import html
import re

PART = "\ufdd0"  # a noncharacter, which stands between the members of a list that fills one cell

_BLOCKS = "div|p|li|ul|ol|dl|dt|dd|table|tbody|tr|td|th|h[1-6]|blockquote"
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|mark|code|img|ruby|rb|center|audio|source"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?"  # so that "<a person>" is no tag
_REPLACEMENTS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"<(style|script|rp)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|\[sound:[^][]*\]|\x1b\[[\d;]*m", ""),
        (rf"<rt{_ATTRIBUTES}>([^<]*)</rt>", r"[\1]"),
        (rf"<[bh]r{_ATTRIBUTES}>|</br>", "\n"),
        (rf"</?(?:{_BLOCKS}){_ATTRIBUTES}>", PART),
        (rf"</?(?:{_INLINE}){_ATTRIBUTES}>", ""),
        (r"\{\{c\d+::([^{}:]*)(?:::[^{}]*)?\}\}", r"\1"),
        (r"!?\[([^][]*)\]\((?:https?:|[#/.])[^()]*\)", r"\1"),
        (r"(?<![a-z\d*_])(\*{1,3}|__|`)(?=[^\s*_])([^*_`\n]+)(?<!\s)\1(?![a-z\d*_])", r"\2"),
    )
]
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[\da-fA-F]{1,6});")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_QUOTED_LIST = re.compile(rf"\[(?:{_QUOTED}(?:, ?{_QUOTED})*+)?\]")  # as pandas saves a list in a cell
_MARKED = re.compile(r"[<&*_`[{]")


def plain_text(cell: str) -> str:
    """The text that a reader would see. A line break becomes a newline, and a block or list item a `PART`."""
    if not _MARKED.search(cell):
        return cell
    if _QUOTED_LIST.fullmatch(cell):
        cell = PART.join(re.sub(r"\\(.)", r"\1", text[1:-1]) for text in re.findall(_QUOTED, cell))
    marked = cell
    for pattern, replacement in _REPLACEMENTS:
        cell = pattern.sub(replacement, cell)
    if PART not in marked:  # the gaps of a list keep it in step with the list in the next cell
        cell = PART.join(part for part in cell.split(PART) if part.strip())
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)


def parts(cell: str) -> list[str]:
    return [part.strip() for part in cell.split(PART)]


def after(prefix: re.Pattern[str], text: str) -> str:
    """The text without that prefix, if it starts with one."""
    return text[match.end() :] if (match := prefix.match(text)) else text
