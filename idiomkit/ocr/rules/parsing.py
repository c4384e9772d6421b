"""The rules for running entries and word lists: their conventions are learnt from some pages of a book."""

from collections.abc import Iterator
from statistics import mode
from typing import get_args

from rapidfuzz import fuzz

from idiomkit.languages.script import tidy
from idiomkit.ocr.entries.entry import Parsed, TextBlock
from idiomkit.ocr.entries.headwords import Place
from idiomkit.ocr.entries.proofed import HeadwordStyle, proofed
from idiomkit.ocr.entries.romanisation import learn_reading_style
from idiomkit.ocr.entries.sense_style import learn_senses
from idiomkit.ocr.layout.book import BookLayout, Pages, Sample
from idiomkit.ocr.layout.starts import learn_starts
from idiomkit.ocr.overrides import Order, Overrides
from idiomkit.ocr.rules.blocks import find_blocks
from idiomkit.ocr.rules.fields import CONVENTION, assign, find_sides, learn_order
from idiomkit.ocr.scripts import letters

SHORTEST_NOTE = 4  # letters; fewer are a number or a speck
IN_A_FIELD = 50  # percent; how like some of an entry's fields a line is, if it went into them


class RuleParser:
    def __init__(self, sample: Sample, language: str, overrides: Overrides, likely_columns: int = 1) -> None:
        self.language = language
        self._layout = BookLayout(sample, language, overrides, "bands", likely_columns)
        spreads = list(map(self._layout.spread, sample))
        columns = [column for spread in spreads for column in spread.columns]
        places = _places(overrides.order)
        self._starts = learn_starts(columns, language, places, overrides.brackets)
        self._sample = list(find_blocks(spreads, self._starts))
        blocks = [block for block in self._sample if block.starts]
        entries = [sides for block in blocks if (sides := find_sides(block, self._starts))]
        self._order, pinyin = _overridden(*learn_order(entries), overrides)
        leading = [
            sides.before if self._order[:2] == ("reading", "gloss") else sides.after for sides in entries
        ]
        self._readings = learn_reading_style(leading, pinyin=pinyin)
        fields = [assign(sides, self._order, self._readings) for sides in entries]
        self._senses = learn_senses(
            [found.gloss for found in fields], overrides, by_line=not self._starts.centred
        )
        self._headwords = HeadwordStyle.of(fields, has_pinyin=pinyin)

        is_table = sum(block.rows[0].cell.role != "text" for block in blocks) > CONVENTION * len(blocks)
        brackets = mode([sides.lead.brackets for sides in entries] or [""])
        self.conventions = {
            "layout": "table" if is_table else "entries",
            "order": ",".join(self._order),
            "columns": str(self._layout.columns),
            "brackets": (brackets if overrides.brackets is None else overrides.brackets) or "none",
            "pinyin": "yes" if pinyin else "no",
            "senses": ",".join(self._senses.dividers),
            "examples": self._senses.examples,
        }

    def sample_entries(self) -> list[Parsed]:
        return list(map(self._entry, self._sample))

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        return map(self._entry, find_blocks(map(self._layout.spread, pages), self._starts))

    def _entry(self, block: TextBlock) -> Parsed:
        sides = find_sides(block, self._starts)
        if sides is None:
            return Parsed(block, fault="no headword was read" if block.starts else "")
        entry = proofed(block, assign(sides, self._order, self._readings), self._headwords, self._senses)
        if entry.headword:
            entry.add_detail("note", _left_over(entry))
        return entry


def _left_over(entry: Parsed) -> str:
    """The lines and cells that are in no field, such as a definition in Chinese or a table's remarks."""
    kept = letters(entry.text + entry.note)
    texts = (cell.text for cell in entry.block.cells if len(letters(cell.text)) > SHORTEST_NOTE)
    return tidy(" ".join(text for text in texts if fuzz.partial_ratio(letters(text), kept) < IN_A_FIELD))


def _overridden(order: Order, pinyin: bool, overrides: Overrides) -> tuple[Order, bool]:
    """The order of an entry's parts, and whether it has pinyin, once the user has had their say."""
    if overrides.pinyin and "reading" not in order:
        place = order.index("headword") + 1
        order = (*order[:place], "reading", *order[place:])
    elif overrides.pinyin is False and pinyin:
        order = tuple(part for part in order if part != "reading")
    order = overrides.order or order
    return order, "reading" in order and (pinyin if overrides.pinyin is None else overrides.pinyin)


def _places(order: Order | None) -> list[Place]:
    """Where a headword may be in its line. A reading before it may have a cell or a line of its own."""
    if not order:
        return list(get_args(Place))
    before = order[: order.index("headword")]
    if "gloss" in before:
        return ["after gloss"]
    return ["first", "after reading"] if before else ["first"]
