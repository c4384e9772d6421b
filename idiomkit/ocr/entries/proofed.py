"""An entry as any parser gives it: its fields, proofread, with the lines that it was read from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from idiomkit.dataset.records import Example
from idiomkit.languages.headwords import headword_fault
from idiomkit.ocr.entries.blocks import TextBlock
from idiomkit.ocr.entries.examples import read_examples
from idiomkit.ocr.entries.fields import Fields
from idiomkit.ocr.entries.headwords import Names, is_traditional
from idiomkit.ocr.entries.romanisation import count_syllables
from idiomkit.ocr.entries.senses import SenseStyle, read_senses
from idiomkit.ocr.layout.glyphs import Glyph
from idiomkit.ocr.proofing.verdicts import CheckedHeadword, check_headword, check_legible
from idiomkit.ocr.proofing.vote import DOUBTFUL, Sense
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.scripts import is_idiom, reads_as_english

LONGEST_SENSE = 400  # characters; more is prose
_TITLE = re.compile(r"(?:(?:English|Meanings?|Translation|Definition|New [Ww]ords|Vocabulary|Pinyin)\W*)+")
_QUOTED_AND_MORE = re.compile(r'"[^"]+"\W+\w')
_PRINTED_WITH = re.compile(r"[()（）\[\]/\d]")  # what a book may print within a headword, beside its marks

Pages = Iterable[tuple[int, Page]]  # each with its number in the book


@dataclass
class Parsed:
    """An entry, or without a headword, lines that belong to none."""

    block: TextBlock
    headword: CheckedHeadword | None = None
    head: list[Glyph] = field(default_factory=list)
    reading: str = ""
    senses: list[Sense] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    fault: str = ""  # why lines that look like an entry are none
    literal: str = ""
    note: str = ""
    citation: str = ""

    @property
    def page(self) -> int:
        """The one that it starts on."""
        return self.block.rows[0].cells[0].page

    @property
    def text(self) -> str:
        """All that is in its fields, but for the note."""
        examples = (text for example in self.examples for text in (example.text, example.translation))
        names = [self.headword.form if self.headword else "", self.reading, *self.spellings, *self.tags]
        return " ".join(
            [*names, *(sense.text for sense in self.senses), *examples, self.literal, self.citation]
        )

    @property
    def is_doubtful(self) -> bool:
        risks = [part.risk for part in filter(None, [self.headword, *self.senses])]
        return bool(self.block.warnings) or not self.senses or max(risks) >= DOUBTFUL


class Parser(Protocol):
    name: str
    conventions: dict[str, str]  # by the name of the option that overrides each

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        """The entries and stray lines of pages, in order."""


@dataclass(frozen=True)
class HeadwordStyle:
    """What a book's headwords are like, against which each is checked."""

    pinyin: bool  # their readings are
    traditional: bool
    idioms: bool  # hardly one is shorter than four characters
    syllabic: bool  # readings have a syllable for each character

    @classmethod
    def of(cls, entries: Sequence[Fields], *, pinyin: bool) -> "HeadwordStyle":
        short = sum(len(found.names.form) < 4 for found in entries)
        syllabic = sum(found.syllables == count_syllables(found.romanised) for found in entries)
        traditional = is_traditional(found.names.form for found in entries)
        return cls(pinyin, traditional, short < 0.2 * len(entries), syllabic > 0.7 * len(entries))


def proofed(block: TextBlock, found: Fields, headwords: HeadwordStyle, style: SenseStyle) -> Parsed:
    names, verdict = found.names, _verdict(found, headwords)
    repairs = [f"headword: {names.form} -> {verdict.form}"] if verdict.form != names.form else []
    senses: list[Sense] = []
    examples: list[list[Glyph]] = []
    for gloss in (found.gloss, *found.further_glosses):
        own_senses, own_examples = read_senses(gloss, style, repairs)
        senses += own_senses
        examples += own_examples
    fault = headword_fault(_PRINTED_WITH.sub("", verdict.form), names.language)
    if fault := fault or _gloss_fault(names, senses):
        return Parsed(block, fault=fault)
    for sense in senses:
        if len(own := re.sub(r"\(.*?\)", "", sense.text)) > 12 and not reads_as_english(own):
            sense.add("", 0.3, "this does not look like English")
        if _QUOTED_AND_MORE.match(sense.text):
            sense.add("", 0.3, "the quoted words may be a literal gloss")
    if senses and found.warning:
        senses[0].add("", 0.3, found.warning, at=found.gloss[:4])
    if not block.starts:
        block.warnings.append("the headword stands apart from this text")
    return Parsed(
        block,
        verdict,
        found.head,
        names.reading or found.romanised,
        senses,
        read_examples([*examples, found.examples], names.language),
        names.spellings,
        list(dict.fromkeys(names.tags)),
        repairs,
    )


def _verdict(found: Fields, style: HeadwordStyle) -> CheckedHeadword:
    form = found.names.form
    if found.head[0].cell.exact:
        return CheckedHeadword(form)
    if found.names.language != "zh":
        return check_legible(form, found.head)
    printed = found.romanised if style.pinyin else ""
    verdict = check_headword(form, found.head, printed, traditional=style.traditional, idioms=style.idioms)
    if style.idioms and len(verdict.form) < 3:
        return replace(verdict, risk=0.7, reason="the headword is unusually short for this book")
    if (
        style.syllabic
        and not printed
        and verdict.risk < DOUBTFUL
        and 0 < count_syllables(found.romanised) < found.syllables
    ):
        return replace(
            verdict, risk=0.4, reason="the headword has more characters than its reading has syllables"
        )
    return verdict


def _gloss_fault(names: Names, senses: Sequence[Sense]) -> str:
    """An idiom may have only a cross-reference, but other CJK without English is a heading or an example."""
    if not senses:
        return "" if is_idiom(names.form) else "no translation was read"
    if any(len(sense.text) > LONGEST_SENSE for sense in senses):
        return "they are prose"
    if len(senses) == 1 and _TITLE.fullmatch(senses[0].text):
        return "they are a heading"
    return ""
