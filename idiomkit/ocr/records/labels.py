"""The words with which a book names its fields, such as "Meaning:" and 【例句】."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from idiomkit.formats.columns.names import read_name, role_of
from idiomkit.languages.script import has_cjk, tidy
from idiomkit.ocr.layout.glyphs import Cell, gap_at
from idiomkit.ocr.layout.pieces import WIDE
from idiomkit.ocr.scripts import CJK, shape

RECURRING = 3  # times that a word must be printed as a label, unless it is known
OFTEN = 0.03  # the share of lines that must start with it, if no mark sets it off
ALWAYS_APART = 0.8  # the share of a word's places within lines that must have a wide space after it
_OPENER, _CLOSER = "[【\\[〔〖<〈]", "[】\\]〕〗>〉]"
_WORDS = rf"(?:[A-Za-z][A-Za-z'-]+(?: [A-Za-z/]+){{0,2}}|{CJK}{{1,6}}(?: ?/? ?[A-Z][a-z]+)?)"
_BRACKETED = re.compile(rf"{_OPENER} ?({_WORDS}|[A-Z])\.? ?{_CLOSER}")
_BEFORE_COLON = re.compile(rf"^[^\w{CJK}]{{0,3}}({_WORDS}) ?:")
_WITHIN_LINE = re.compile(rf"(?<=[\s(])([A-Z][a-z]+(?: [a-z]+)?|[a-z]+|{CJK}{{2,4}}) ?:")
_ABBREVIATED = re.compile(r"(?i)(?<![\w.])(lit|fig|e\. ?g|ex|syn|ant|cf|def|trans|orig)\.")
# A line's first three words, its first two, and its first
_FIRST_WORDS = re.compile(rf"(([A-Z][A-Za-z]+|{CJK}{{1,4}}(?!{CJK}))(?: [a-z]+)?)(?: [a-z]+)?(?=[\s{CJK}]|$)")
_WITHIN_TEXT = re.compile(r"(?<=\s)(?=([A-Z][A-Za-z]+)(?: ([A-Za-z]+))?\s\S)")  # a word, and any next one
_HEADING = re.compile(rf"[A-Z][A-Za-z]+(?: [A-Za-z/]+){{0,3}}|{CJK}{{2,4}}")


class Label(NamedTuple):
    start: int
    end: int
    name: str


def _marked(cell: Cell) -> Iterator[tuple[str, int]]:
    """The words that brackets, a colon or a stop set off, each with how often it must recur."""
    for pattern in (_BRACKETED, _BEFORE_COLON, _WITHIN_LINE, _ABBREVIATED):
        for match in pattern.finditer(cell.shape):
            name = cell.text[slice(*match.span(1))]
            is_known, is_capitalised = role_of(name) is not None, not name[0].islower()
            if pattern is _ABBREVIATED or (is_known and is_capitalised and pattern is not _BRACKETED):
                yield name, 1
            elif is_known:
                yield name, 2
            elif is_capitalised or pattern is _BEFORE_COLON:
                yield name, RECURRING


def _unmarked(cell: Cell, spaced_script: bool) -> Iterator[str]:
    """The first words of a line, if they are known as a label or stand apart like one."""
    if not (match := _FIRST_WORDS.match(cell.shape)):
        return
    for end in dict.fromkeys([match.end(), match.end(1), match.end(2)]):
        name = cell.text[:end]
        if end + 1 >= len(cell.text):
            continue
        stands_apart = gap_at(cell.glyphs, end) > WIDE
        by_script = not spaced_script if has_cjk(name) else name.isupper()
        if role_of(name) or stands_apart or by_script:
            yield name
            return


def _standing_apart(cells: Sequence[Cell]) -> set[str]:
    """The capitalised words that recur within lines, in capitals or nearly always before a wide space."""
    apart: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for cell in cells:
        for match in _WITHIN_TEXT.finditer(cell.text):
            for end in {match.end(1), max(match.end(1), match.end(2))}:
                words = cell.text[match.start() : end]
                anywhere[words] += 1
                if gap_at(cell.glyphs, end) > WIDE or (words.isupper() and role_of(words)):
                    apart[words] += 1
    return {word for word, count in apart.items() if count >= max(RECURRING, ALWAYS_APART * anywhere[word])}


class Labels:
    """Those of one book."""

    def __init__(self, cells: Sequence[Cell], language: str) -> None:
        seen: Counter[str] = Counter()
        needed: dict[str, int] = {}
        headings: Counter[str] = Counter()
        often = max(RECURRING, round(OFTEN * len(cells)))
        for cell in cells:
            unmarked = ((name, often) for name in _unmarked(cell, spaced_script=language == "ko"))
            for name, times in dict([*unmarked, *_marked(cell)]).items():
                seen[name] += 1
                needed[name] = min(times, needed.get(name, times))
            if _HEADING.fullmatch(cell.shape):
                headings[cell.text] += 1
        self.names = {name for name, count in seen.items() if count >= needed[name]}
        for text in list(headings):  # "Source Mencius" is a label with one of its values
            first = text.partition(" ")[0]
            if first != text and first in self.names and headings[text] < seen[first]:
                del headings[text]
        # Values recur too, so a line of its own is a label only among known ones.
        known = [count for name, count in headings.items() if count > 1 and read_name(name).role]
        self.headings = {name for name, count in headings.items() if known and 2 * count > max(known)}
        bare = _standing_apart(cells)
        self.names |= bare
        self._pattern = _pattern(self.names, bare)

    def find(self, text: str) -> Iterator[Label]:
        """The labels in a text of one line or several. One in round brackets is a remark, but for "lit."."""
        if text.rstrip(":") in self.headings:
            yield Label(0, len(text), text.rstrip(":"))
            return
        if not self.names:
            return
        for match in self._pattern.finditer(text):
            name = tidy(match[match.lastindex or 0])
            before = text[: match.start()]
            in_remark = before.count("(") > before.count(")") or match[0].startswith("(")
            is_whole_remark = "(" in match[0] and ")" in match[0]
            if not in_remark or is_whole_remark or role_of(name) == "literal":
                yield Label(*match.span(), name)

    def opens(self, cell: Cell) -> bool:
        return any(label.start == 0 for label in self.find(cell.text))


def _as_pattern(name: str) -> str:
    """A line may end within a label."""
    return "\n?".join(name) if name.isalpha() and has_cjk(name) else re.escape(name).replace("\\ ", r"\s")


def _pattern(names: set[str], bare: set[str]) -> re.Pattern[str]:
    """A label needs its marks, unless it is `bare` or starts a line, where OCR often loses them."""

    def any_of(chosen: Iterable[str]) -> str:
        spelt = map(_as_pattern, sorted(chosen, key=len, reverse=True))
        return f"({'|'.join(spelt) or '(?!)'})"

    cjk = [name for name in names if has_cjk(name)]
    capitalised = [name for name in names if name[0].isupper()]
    abbreviated = [name for name in names if _ABBREVIATED.fullmatch(f"{name}.")]
    forms = [
        rf"(?:{_OPENER}|\() ?{any_of(names)}[.:]? ?(?:{_CLOSER}|\)) ?:?",
        rf"(?:^[^\w(]{{1,3}}|\(|(?<![\w.])){any_of(abbreviated)}\.[:,]?",
        rf"(?:^[^\w(]{{1,3}}|\(|(?<![\w'])){any_of(names)} ?:",
        rf"^{any_of(capitalised)}(?![A-Za-z'-])[.;]?",
        rf"(?<=\s){any_of(bare)}(?!\S)",
        rf"^{_OPENER} ?{any_of(cjk)}[1Il|)]?",
        rf"^[^\w(]?{any_of(cjk)}(?:{_CLOSER}|(?=[\sA-Za-z]))",
    ]
    return re.compile("|".join(forms))


def leading_sign(text: str) -> str:
    """The bullet or arrow that a text starts with, if any."""
    match = re.match(rf"[^\w\s{CJK}\"'(\[【〔《「『~～.…-]|-(?= )", shape(text))
    return match[0] if match else ""
