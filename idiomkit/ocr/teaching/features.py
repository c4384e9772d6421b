"""What the labeller sees of each word: itself, its neighbours, its field, and its place between headwords."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.records.fields import SPACED, Field, PrintedParagraph
from idiomkit.ocr.records.headings import PrintedRecord
from idiomkit.ocr.records.keys import Key
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.records.roles import Role
from idiomkit.ocr.scripts import CJK, LATIN_WORD, englishness, is_idiom, shape

CUE_SHARE = 0.3  # of the stretches, in which a word must stand to be a cue
FAR = 3  # fields or sentences; more count as so many
LONGEST_STRETCH = 2000  # tokens, after which a text without headwords is cut
_TOKEN = re.compile(rf"{CJK}+|{LATIN_WORD.pattern}|\d+|\S")


class Token(NamedTuple):
    text: str
    field: Field
    key: Key | None
    role: Role | None  # of its field, by the record parser
    start: int
    end: int

    @property
    def glyphs(self) -> list[Glyph]:
        return self.field.glyphs[self.start : self.end]

    @property
    def page(self) -> int:
        return self.field.glyphs[self.start].cell.page


class Stretch(NamedTuple):
    """The text from the line of one headword to that of the next, wherever their records start."""

    paragraphs: list[PrintedParagraph]
    tokens: list[Token]


def _tokens(record: PrintedRecord, parser: RecordParser) -> Iterator[Token]:
    fields: list[tuple[Key | None, Role | None, Field]] = [(None, None, each) for each in record.fields]
    if record.head:
        fields = [(key, parser.role_of(key), each) for key, each in parser.keyed(record)]
    for key, role, each in fields:
        text = text_of(each.glyphs)
        for match in _TOKEN.finditer(shape(text)):
            yield Token(text[slice(*match.span())], each, key, role, *match.span())


def stretches(records: Iterable[PrintedRecord], parser: RecordParser) -> Iterator[Stretch]:
    stretch, last_page = Stretch([], []), 0
    for record in records:
        tokens = list(_tokens(record, parser))
        first = record.paragraphs[0]
        start = first if parser.view.is_table or not record.head else record.head.paragraph
        is_apart = first.first.cell.page - last_page not in (0, 1) or len(stretch.tokens) > LONGEST_STRETCH
        for paragraph in record.paragraphs:
            is_cut = (paragraph is start and (record.head or first.first.is_stray)) or (
                is_apart and paragraph is first
            )
            if is_cut and stretch.paragraphs:
                yield stretch
                stretch = Stretch([], [])
            stretch.paragraphs.append(paragraph)
            stretch.tokens.extend(token for token in tokens if token.field.paragraph is paragraph)
        last_page = record.paragraphs[-1].lines[-1].cell.page
    if stretch.paragraphs:
        yield stretch


def _word_class(text: str) -> str:
    if CJK in shape(text):
        if is_idiom(text):
            return "idiom"
        return "long cjk" if len(text) > 4 else "cjk"
    if not text[0].isalpha():
        return "number" if text[0].isnumeric() else text
    kind = "english" if englishness(text) > 0 else "foreign"
    return kind.capitalize() if text[0].isupper() else kind


def _counts_so_far(flags: Iterable[bool]) -> list[int]:
    counts, count = [], 0
    for flag in flags:
        counts.append(min(count, FAR))
        count += flag
    return counts


class Features:
    """`wanted` are the words of the typed entries. A cue is another that recurs, as a label does."""

    def __init__(self, sample: Sequence[Stretch], wanted: Collection[str]) -> None:
        words = Counter(text for each in sample for text in {token.text for token in each.tokens})
        recurring = (text for text, count in words.items() if count > max(2, CUE_SHARE * len(sample)))
        self._cues = {text for text in recurring if text[0].isalpha() and not text.islower()} - set(wanted)
        self._texts = Counter(text for each in sample for text in {token.field.text for token in each.tokens})

    def _of_fields(self, fields: Sequence[Field]) -> Iterator[list[str]]:
        are_cjk = [each.script == "cjk" for each in fields]
        are_stopped = [bool(re.search(r"[.!?。]\W?$", each.text)) for each in fields]
        cjk_before, cjk_after = _counts_so_far(are_cjk), _counts_so_far(are_cjk[::-1])[::-1]
        stops_after = _counts_so_far(are_stopped[::-1])[::-1]
        looks = ["edge"]
        for each, is_stopped in zip(fields, are_stopped, strict=True):
            first = next(filter(str.isalpha, each.text), " ")
            looks.append(f"{each.script} {first.isupper()} {is_stopped}")
        looks.append("edge")
        section = ""
        for place, each in enumerate(fields):
            if each.label or each.under or each.script == "cjk":
                section = each.label or each.under
            look, line = looks[place + 1], each.paragraph.first
            yield [
                f"field {look}",
                f"field after {looks[place]} {each.script}",
                f"field before {looks[place + 2]} {each.script}",
                f"cjk before {cjk_before[place]} {look}",
                f"cjk after {bool(cjk_after[place])} stops after {bool(stops_after[place])} {look}",
                f"from start {min(place, 2 * FAR)} {each.script}",
                f"from end {min(len(fields) - place, FAR + 1)} {each.script}",
                f"recurs {self._texts[each.text] > 2}",
                f"section {section} {each.script}",
                f"column {line.table_column} {each.script}",
                f"indent {round(each.paragraph.indent / 2)} {each.script}",
                f"spaced {line.drop > SPACED} {each.script}",
                f"opens {each.opens_paragraph} {_word_class(each.text[0])} {each.script}",
            ]

    def of(self, tokens: Sequence[Token]) -> list[list[str]]:
        fields = [field for field, _ in groupby(token.field for token in tokens)]
        of_field = dict(zip(fields, self._of_fields(fields), strict=True))
        classes = [
            "start",
            *(each.text if each.text in self._cues else _word_class(each.text) for each in tokens),
            "end",
        ]
        found, cue, mark, depth = [], "", "", 0
        for place, token in enumerate(tokens):
            own, script, name = classes[place + 1], token.field.script, token.field.label or token.field.under
            if not token.start:
                depth = 0
                if name or script == "cjk":
                    cue, mark = name, ""
            depth = max(0, depth + (token.text in "([") - (token.text in ")]"))
            kind = "cue" if token.text in self._cues else script
            found.append(
                [
                    *of_field[token.field],
                    f"class {own}",
                    f"key {token.key}",
                    f"role {token.role} {script}",
                    f"cue {cue} {kind}",
                    f"cue {cue} mark {mark} {kind}",
                    f"italic {token.field.glyphs[token.start].italic} {script}",
                    f"in brackets {depth > 0} {script}",
                    f"after {classes[place]}",
                    f"before {classes[place + 2]}",
                    f"pair {classes[place]} {own}",
                ]
            )
            if token.text in self._cues:
                cue, mark = token.text, ""
            elif not token.text[0].isalnum() and token.text not in ",'-()":
                mark = token.text
        return found
