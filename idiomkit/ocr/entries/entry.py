"""The one kind of entry that every parser and the model give, with the rows that it was read from."""

from dataclasses import dataclass, field

from idiomkit.dataset.records import Example
from idiomkit.ocr.entries.headwords import Names, named_idioms
from idiomkit.ocr.layout.glyphs import Cell, Glyph
from idiomkit.ocr.layout.rows import PrintedRow
from idiomkit.ocr.overrides import Detail
from idiomkit.ocr.proofing.verdicts import CheckedHeadword
from idiomkit.ocr.proofing.vote import DOUBTFUL, Sense

MAX_ROWS = 200  # in one entry; more is a preface or an index


@dataclass
class TextBlock:
    rows: list[PrintedRow]
    starts: bool  # as an entry does; its headword may yet be illegible
    warnings: list[str] = field(default_factory=list)
    other_fields: set[Cell] = field(default_factory=set)  # lines that are known to hold no translation

    @property
    def gloss_lines(self) -> list[Cell]:
        """Those from which the translations were picked."""
        return [row.gloss for row in self.rows if row.gloss and row.gloss not in self.other_fields]

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.all_cells]

    @property
    def raw(self) -> str:
        return "\n".join(" ".join(cell.text for cell in row.all_cells) for row in self.rows)


@dataclass
class Fields:
    """The print of an entry's parts, before it is proofread."""

    names: Names
    head: list[Glyph]
    gloss: list[Glyph] = field(default_factory=list)  # with any examples that follow the senses
    romanised: str = ""
    examples: list[Glyph] = field(default_factory=list)  # those that stand apart from the gloss
    warning: str = ""
    further_glosses: list[list[Glyph]] = field(default_factory=list)  # other fields or lines of senses

    @property
    def syllables(self) -> int:
        """In the headword's reading, or 0 if its characters do not tell."""
        if self.names.language != "zh":
            return 0
        return sum(map(str.isalnum, self.names.form))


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
    see_also: list[str] = field(default_factory=list)

    def add_detail(self, detail: Detail, text: str) -> None:
        """After any that it has. Of a cross-reference, the idioms that it names are kept."""
        if detail == "see_also":
            self.see_also += named_idioms(text)
        elif text:
            setattr(self, detail, "; ".join(filter(None, [getattr(self, detail), text])))

    @property
    def page(self) -> int:
        """The one that it starts on."""
        return self.block.rows[0].cells[0].page

    @property
    def text(self) -> str:
        """All that is in its fields, but for the note."""
        examples = (text for example in self.examples for text in (example.text, example.translation))
        names = [self.headword.form if self.headword else "", self.reading, *self.spellings, *self.tags]
        senses = (sense.text for sense in self.senses)
        return " ".join([*names, *senses, *examples, self.literal, self.citation, *self.see_also])

    @property
    def lacks_translation(self) -> bool:
        """One that only refers to another idiom needs none."""
        return not (self.senses or self.see_also)

    @property
    def is_doubtful(self) -> bool:
        risks = [part.risk for part in filter(None, [self.headword, *self.senses])]
        return bool(self.block.warnings) or self.lacks_translation or max(risks) >= DOUBTFUL
