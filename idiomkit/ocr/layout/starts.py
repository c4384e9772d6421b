"""Decide which rows start an entry.

Some do so plainly: a short run of CJK with Latin letters beside it. How those rows look, in indent,
spacing, brackets and so on, is counted against how the others look, and then decides the rest.
"""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median
from typing import get_args

from idiomkit.ocr.entries.headwords import HeadwordCandidate, Place, find_lead
from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.pieces import SAME_INDENT, commonest
from idiomkit.ocr.layout.rows import SHORT, SPACED, PrintedRow, is_full
from idiomkit.ocr.scripts import CJK, LATIN_WORD, englishness, is_idiom

# The log of the odds that a row starts an entry, by its text alone
PLAIN, POSSIBLE, SENTENCE, NO_HEADWORD = 3.0, -0.5, -3.0, -5.0
STRONGEST = 4.0  # the most that one feature of its look adds to these or takes away

Feature = tuple[str, Hashable]


@dataclass(frozen=True)
class StartStyle:
    language: str = "zh"
    place: Place = "first"  # of the headword in its line
    alone: bool = False  # headwords have lines to themselves
    brackets: str = ""  # round every headword, as the user says
    labelled: bool = False  # headwords are in line with each other, and numbers or labels hang before them
    indent: float = 0.0  # of run-on lines against the starts of entries
    centred: bool = False  # lines are centred, so that indents mean nothing
    drop: float = 0.0  # the usual extra space above an entry, in line spacings
    weights: dict[Feature, float] = field(default_factory=dict)

    def lead(self, row: PrintedRow) -> HeadwordCandidate | None:
        """What would be the row's headword."""
        lead = row.head and find_lead(row.head.text, self.language)
        if not (row.head and lead):
            return None
        if row.head.role == "headword":
            return lead
        return lead if (lead.place == "after gloss") == (self.place == "after gloss") else None

    def prior(self, row: PrintedRow) -> float:
        if not (row.head and (lead := self.lead(row))):
            head = row.head
            if head and head.role == "headword" and row.gloss and not re.search(r"[^\W\d]{2}", head.text):
                return POSSIBLE  # an illegible one
            return _awaiting(row) if self.place == "after gloss" else NO_HEADWORD
        if self.brackets:
            return PLAIN if lead.brackets == self.brackets else SENTENCE
        if row.head.role == "headword" and len(row.cells) > 1:
            return POSSIBLE if lead.in_sentence else PLAIN
        if lead.in_sentence:
            return SENTENCE
        last = row.above and row.above.cells[-1]
        if last and self.place == "first" and last.room < SHORT and last.shape.rstrip(",、").endswith(CJK):
            return POSSIBLE  # a sentence ran to the end of the line before
        rest = row.head.shape[lead.rest :]
        if lead.place == "after gloss" and not rest and _is_sentence_below(row):
            return SENTENCE
        beside = lead.place != "first" or len(row.cells) > 1 or re.match(r"[^。]*?[^\W\d]{2}", rest)
        is_plain = beside or is_idiom(lead.form) or (self.alone and row.head.room > SHORT)
        return PLAIN if lead.place == self.place and is_plain else POSSIBLE

    def anchor(self, row: PrintedRow) -> float:
        """Where the row starts."""
        first, lead = row.cell, self.lead(row)
        hanging = self.labelled and lead and lead.place == "first" and first is row.head
        return (first.glyphs[lead.opening].left if lead and hanging else first.left) - first.drift

    def features(self, row: PrintedRow, indent: float, previous: PrintedRow | None) -> Iterator[Feature]:
        reach = max(SAME_INDENT, min(abs(self.indent) / 2, 1.5))
        yield "indent", (indent > reach) - (indent < -reach)
        yield "cells", tuple(cell.role for cell in row.cells)
        if row.above:
            yield "spaced", row.drop > SPACED
        level = (cell for cell in row.beside if abs(cell.middle - row.middle) < 1)
        yield "numbered", bool(re.match(r"\W*\d", row.text)) or any(cell.text[0].isdigit() for cell in level)
        lead = self.lead(row)
        yield "bracketed", bool(lead and lead.brackets)
        if self.place != "first":
            first = LATIN_WORD.match(row.cell.shape)
            yield "opening", first and englishness(first[0]) > 0
            yield "dashed", bool(re.search("[—–]| - ", row.text))
        if previous and (last := previous.cells[-1]).role == "text":
            if last.room > SHORT:
                yield "after", "short"
            elif last.shape.rstrip(",、").endswith(CJK):
                yield "after", "cjk"
            else:
                yield "after", "full"

    def score(self, row: PrintedRow, indent: float, previous: PrintedRow | None) -> float:
        """The log of the odds that a row starts an entry."""
        return self.prior(row) + sum(
            self.weights.get(feature, 0) for feature in self.features(row, indent, previous)
        )

    def indents(self, column: Sequence[PrintedRow]) -> list[float]:
        """How far each row stands from where entries start in its column, or would if it had any."""
        lefts = [self.anchor(row) for row in column]
        heads = [left for left, row in zip(lefts, column, strict=True) if self.prior(row) == PLAIN]
        others = [left - self.indent for left, row in zip(lefts, column, strict=True) if not self.lead(row)]

        def agreement(margin: float) -> float:
            near = sum(2 for left in heads if abs(left - margin) < SAME_INDENT)
            outside = sum(left < margin - 2 * SAME_INDENT for left in heads)  # those further in are examples
            return near - 2 * outside + sum(abs(left - margin) < SAME_INDENT for left in others)

        best = max(heads + others or lefts, key=agreement)
        margin = median(left for left in heads + others or lefts if abs(left - best) < SAME_INDENT)
        return [left - margin for left in lefts]


def _is_sentence_below(row: PrintedRow) -> bool:
    """True if a full line goes on in CJK, up to a full stop or the next line's end."""
    if not (row.below and is_full(row.cells[-1], row.below.cell)):
        return False
    return bool(re.match(rf"{CJK}[^A-Za-z]*(?:。|$)", row.below.cell.shape))


def _awaiting(row: PrintedRow) -> float:
    """For a row without a headword, in a book whose glosses come first: it may be on the next line."""
    first, below = row.cell, row.below and row.below.cell
    if below and CJK not in first.shape and CJK in below.shape and below.left > first.left + 1:
        return -POSSIBLE
    return SENTENCE


def learn_starts(
    columns: Sequence[Sequence[PrintedRow]],
    language: str,
    places: Sequence[Place] = get_args(Place),
    brackets: str | None = None,
) -> StartStyle:
    """How the entries in these columns start. `brackets` are inferred unless given."""
    rows = [row for column in columns for row in column]
    style = replace(_text_style(rows, language, places), brackets=brackets or "")
    plain = [[row for row in column if style.prior(row) == PLAIN] for column in columns]

    def in_line(style: StartStyle) -> int:
        anchors = [[style.anchor(row) for row in column] for column in plain if column]
        return sum(abs(left - commonest(lefts)) < SAME_INDENT for lefts in anchors for left in lefts[:40])

    style = max(style, replace(style, labelled=True), key=in_line)
    run_on = [
        style.anchor(row) - style.anchor(above)
        for column in columns
        for above, row in pairwise(column)
        if style.prior(above) == PLAIN and style.prior(row) < POSSIBLE and row.drop < 1
    ]
    indent = commonest(run_on or [0])
    nearer = [step for step in run_on if SAME_INDENT < step < indent - SAME_INDENT]  # of two levels
    if len(nearer) > 0.15 * len(run_on):
        indent = commonest(nearer)
    centred = sum(_share_a_centre(above.cell, row.cell) for above, row in pairwise(rows))
    drop = median([row.drop for column in plain for row in column] or [0])
    style = replace(style, indent=indent, centred=centred > 0.4 * len(rows), drop=drop)
    indents = [indent for column in columns for indent in style.indents(column)]
    looks = [list(style.features(*each)) for each in zip(rows, indents, [None, *rows], strict=False)]
    priors = [style.prior(row) for row in rows]
    weights: dict[Feature, float] = {}
    for _ in range(3):
        starting = [
            prior + sum(weights.get(feature, 0) for feature in look) > 0
            for prior, look in zip(priors, looks, strict=True)
        ]
        weights = _weights(looks, starting)
    return replace(style, weights=weights)


def _share_a_centre(one: Cell, other: Cell) -> bool:
    return abs(one.left + one.right - other.left - other.right) < 1.5 < abs(one.left - other.left)


def _text_style(rows: Sequence[PrintedRow], language: str, places: Sequence[Place]) -> StartStyle:
    """The reading that makes the most rows plain starts. CJK alone or after English is often an example."""

    def plain(style: StartStyle) -> float:
        return sum(style.prior(row) == PLAIN for row in rows) / (1.5 if style.place == "after gloss" else 1)

    style = max((StartStyle(language, each) for each in places), key=plain)
    alone = StartStyle(language, alone=True)
    return alone if plain(alone) > 2 * plain(style) else style


def _weights(looks: Sequence[Sequence[Feature]], starting: Sequence[bool]) -> dict[Feature, float]:
    """For each feature, the log of how much commoner it is in starting rows than in others."""
    counts: dict[bool, Counter[Feature]] = {True: Counter(), False: Counter()}
    for look, starts in zip(looks, starting, strict=True):
        counts[starts].update(look)
    both = counts[True] + counts[False]

    def share(feature: Feature, starts: bool) -> float:
        """As if one more row had been seen, of the common kind."""
        name = feature[0]
        seen, everywhere = (
            sum(n for other, n in counter.items() if other[0] == name) for counter in (counts[starts], both)
        )
        return (counts[starts][feature] + both[feature] / everywhere) / (seen + 1)

    return {
        feature: max(-STRONGEST, min(STRONGEST, math.log(share(feature, True) / share(feature, False))))
        for feature in both
    }
