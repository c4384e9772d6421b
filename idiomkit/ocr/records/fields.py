"""Dividing lines into paragraphs, and those into fields: at labels, and where the script changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from idiomkit.languages.english import ABBREVIATIONS, word_count
from idiomkit.ocr.entries.headwords import find_lead
from idiomkit.ocr.layout.glyphs import LARGE, Glyph, in_a_row, text_of
from idiomkit.ocr.layout.pieces import SAME_INDENT
from idiomkit.ocr.layout.rows import SPACED, PrintedRow, is_full
from idiomkit.ocr.layout.starts import PLAIN
from idiomkit.ocr.records.labels import Labels
from idiomkit.ocr.scripts import CJK, LATIN_WORD, Script, script_of, shape

COMMON_WORD = 1e7  # uses in the counts; with a capital, such a word starts a sentence and is no name
_ATOM = re.compile(rf"\([^()]{{0,160}}\)|\[[^][]{{0,160}}\]|{CJK}+|(?:[A-Z]\.){{2,}}|{LATIN_WORD.pattern}")
_CLOSES_BRACKET = re.compile(r"[^(\[]*[)\]]")
_UNFINISHED = re.compile(r"(?:[,→⇒—]|\s[–-]|[a-z]-|\b(?:the|an?|and|or|of|one's))$")
NUMBERED = re.compile(r"\W{0,2}(?:No\. ?)?(\d{1,5})(?:[.)、:\]]|(?=\s)|$)")
_NUMBERED_ENGLISH = re.compile(r"(\d{1,4})\. [A-Za-z]")  # 12. gild the lily
_GOES_ON = re.compile(r"[→⇒—–] [a-z]")  # → gild the lily
_OPENING = re.compile(r"\s|[(\[【〔《「『①-⓿❶-➓]")


@dataclass(eq=False)
class PrintedParagraph:
    lines: list[PrintedRow]
    indent: float  # of its first line, or of the line that it hangs from

    @property
    def first(self) -> PrintedRow:
        return self.lines[0]

    @property
    def text(self) -> str:
        return " ".join(line.cell.text for line in self.lines)


@dataclass(eq=False)
class Field:
    """Text in one script. `label` is printed just before it, `under` on an earlier line or in a header."""

    glyphs: list[Glyph]
    script: Script
    paragraph: PrintedParagraph = field(repr=False)
    label: str = ""
    under: str = ""
    opens_paragraph: bool = False
    is_aside: bool = False  # it stands in brackets with its label, as in "(lit. ...)"

    @cached_property
    def text(self) -> str:
        return " ".join(text_of(self.glyphs).split())

    def part(self, start: int, end: int | None = None) -> "Field":
        own = _stripped(self.glyphs[start:end])
        return replace(self, glyphs=own, opens_paragraph=self.opens_paragraph and not start)


def _stripped(glyphs: list[Glyph]) -> list[Glyph]:
    text = text_of(glyphs)
    return glyphs[len(text) - len(text.lstrip()) : len(text.rstrip())]


def _ends_sentence(text: str) -> bool:
    last = re.search(r"(?:^|[^\w.])([\w.]*?)([.!?。])[\"'」』)]{0,2}$", text)
    return last is not None and last[1].lower() not in ABBREVIATIONS and not last[1].isdigit()


def _has_open_bracket(paragraph: PrintedParagraph) -> bool:
    text = paragraph.text
    return text.count("(") > text.count(")") or text.count("[") > text.count("]")


def _changes_type(paragraph: PrintedParagraph, line: PrintedRow) -> bool:
    """True where the script or the slant changes, or a sentence follows a phrase."""
    before, after = paragraph.lines[-1].cell, line.cell
    old, new = (list(_ATOM.finditer(cell.shape)) for cell in (before, after))
    if not (old and new):
        return False
    if (CJK in old[-1][0]) != (CJK in new[0][0]):
        return not _has_open_bracket(paragraph)
    if before.exact and before.glyphs[old[-1].end() - 1].italic != after.glyphs[new[0].start()].italic:
        return True
    opens_sentence = re.fullmatch("[A-Z][a-z]+", new[0][0]) and word_count(new[0][0]) > COMMON_WORD
    is_phrase = re.match(r"[^A-Za-z]*[a-z]", paragraph.first.cell.shape) and re.search(
        r"[\w\")]$", before.shape
    )
    return bool(opens_sentence and is_phrase and not new[0].start())


def _has_record_number(paragraph: PrintedParagraph, line: PrintedRow) -> bool:
    """True if the line starts with a number, unless that counts on from a sense of the paragraph."""
    number = _NUMBERED_ENGLISH.match(line.cell.text)
    return number is not None and f"{int(number[1]) - 1}. " not in paragraph.text


def _runs_on(paragraph: PrintedParagraph, line: PrintedRow, hangs: bool) -> bool:
    last = paragraph.lines[-1]
    if line.table_column != last.table_column or line.starts_row or line.is_stray or last.is_stray:
        return False
    if line.holds_headword != last.holds_headword:
        return False
    if _CLOSES_BRACKET.match(line.cell.text) and _has_open_bracket(paragraph):
        return True
    are_large = min(each.cell.bottom - each.cell.top for each in (last, line)) > LARGE
    if (line.drop > SPACED and not are_large) or _has_record_number(paragraph, line):
        return False
    if line.starts_entry and line.start_odds >= PLAIN:
        return False
    if _UNFINISHED.search(last.cell.text) and line.cell.text[0].islower():
        return True
    if not is_full(last.cell, line.cell):
        return False
    if _GOES_ON.match(line.cell.text):
        return True
    if _changes_type(paragraph, line):
        return False
    if hangs and not line.at_top:
        return line.cell.indent > paragraph.indent + SAME_INDENT
    is_outdented = len(paragraph.lines) > 1 and line.cell.indent < last.cell.indent - 2 * SAME_INDENT
    if is_outdented and not line.at_top:
        return False
    return not _ends_sentence(last.cell.text)


def _is_level_with_run_ons(paragraph: PrintedParagraph, line: PrintedRow) -> bool:
    run_on = paragraph.lines[-1].cell.indent
    return run_on > paragraph.indent + SAME_INDENT and abs(line.cell.indent - run_on) < SAME_INDENT


def paragraphs(lines: Sequence[PrintedRow], labels: Labels, *, hangs: bool) -> list[PrintedParagraph]:
    """`hangs` says that the book indents the run-on lines of a paragraph."""
    found: list[PrintedParagraph] = []
    for line in lines:
        above = found[-1] if found else None
        if above is None or above.lines[-1].cell.text in labels.headings or labels.opens(line.cell):
            found.append(PrintedParagraph([line], line.cell.indent))
        elif _runs_on(above, line, hangs):
            above.lines.append(line)
        elif hangs and (is_full(above.lines[-1].cell, line.cell) or _is_level_with_run_ons(above, line)):
            found.append(PrintedParagraph([line], min(above.indent, line.cell.indent)))
        else:
            found.append(PrintedParagraph([line], line.cell.indent))
    return found


def do_lines_hang(lines: Sequence[PrintedRow], labels: Labels) -> bool:
    wrapped = [each.lines for each in paragraphs(lines, labels, hangs=False) if len(each.lines) > 1]
    steps = [second.cell.indent - first.cell.indent for first, second, *_ in wrapped if not second.at_top]
    return len(steps) > 2 and sum(step > SAME_INDENT for step in steps) > 0.7 * len(steps)


def _atom_script(atom: re.Match[str], before: Script) -> Script:
    """A letter or an acronym amid CJK, and a CJK remark in English, are of the script around them."""
    text, script = atom.string, script_of(atom[0])
    previous, following = text[: atom.start()].rstrip()[-1:], text[atom.end() :].lstrip()[:1]
    if script == "cjk":
        return "none" if atom[0][0] == "(" and before == "latin" and following != CJK else script
    if atom.start() == 0 and NUMBERED.match(text):
        return "none"  # the "No." of a record's number
    is_letter = len(atom[0]) == 1 and atom[0].isascii()
    is_glued = text[atom.start() - 1 : atom.start()] == CJK == text[atom.end() : atom.end() + 1]
    is_amid = (previous == CJK == following and atom[0].isupper()) or (is_glued and len(atom[0]) <= 3)
    return "none" if is_letter or is_amid else script


def _by_script(glyphs: list[Glyph]) -> Iterator[tuple[list[Glyph], Script]]:
    text = shape(text_of(glyphs))
    start = end = 0
    current: Script = "none"
    for atom in _ATOM.finditer(text):
        if (script := _atom_script(atom, current)) == "none":
            end = atom.end() if len(atom[0]) > 1 else end
            continue
        if current not in ("none", script):
            cut = opening.start() if (opening := _OPENING.search(text, end, atom.start())) else atom.start()
            yield glyphs[start:cut], current
            start = cut
        current, end = script, atom.end()
    yield glyphs[start:], current


class _Labelled(NamedTuple):
    label: str
    glyphs: list[Glyph]
    is_aside: bool = False


def _by_label(paragraph: PrintedParagraph, labels: Labels) -> Iterator[_Labelled]:
    """Each label with its text. That of "(lit. ...)" ends with the bracket."""
    glyphs = in_a_row([line.cell for line in paragraph.lines])
    text = text_of(glyphs)
    found = list(labels.find(text))
    starts = [label.start for label in found] + [len(text)]
    yield _Labelled("", glyphs[: starts[0]])
    for label, (_, end) in zip(found, pairwise(starts), strict=True):
        is_open = text.count("(", label.start, label.end) > text.count(")", label.start, label.end)
        if is_open and (closing := text.find(")", label.end, end)) > 0:
            yield _Labelled(label.name, glyphs[label.end : closing], is_aside=True)
            yield _Labelled("", glyphs[closing + 1 : end])
        else:
            yield _Labelled(label.name, glyphs[label.end : end])


def _headword_apart(first: Field, language: str) -> list[Field]:
    """A space or a bracket may divide a headword from a definition in its own script."""
    text = text_of(first.glyphs)
    lead = find_lead(text, language)
    if lead is None or len(lead.form) < 2 or CJK not in shape(text[lead.rest :]):
        return [first]
    is_bracketed = lead.brackets not in ("", "()", "「」", "『』", "《》")
    is_spaced = re.match(rf"[\s:]+{CJK}", shape(text[lead.rest :])) and not lead.in_sentence
    return [first.part(0, lead.rest), first.part(lead.rest)] if is_bracketed or is_spaced else [first]


def find_fields(found: Sequence[PrintedParagraph], labels: Labels, language: str) -> list[Field]:
    fields: list[Field] = []
    waiting = ""  # a label that has no text on its own line
    for paragraph in found:
        own: list[Field] = []
        for label, glyphs, is_aside in _by_label(paragraph, labels):
            parts = [(_stripped(part), script) for part, script in _by_script(glyphs)]
            parts = [(part, script) for part, script in parts if re.search(r"\w", text_of(part))]
            for place, (part, script) in enumerate(parts):
                under = waiting or paragraph.first.table_column
                own.append(Field(part, script, paragraph, "" if place else label, under, not own, is_aside))
                if not is_aside:
                    waiting = ""
            if label and not parts:
                waiting = label
        if first := next((each for each in own if each.script == "cjk"), None):
            place = own.index(first)
            own[place : place + 1] = _headword_apart(first, language)
        fields += own
    return fields
