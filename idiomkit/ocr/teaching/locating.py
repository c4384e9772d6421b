"""Finding the entries that a person has typed among the characters of their pages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from rapidfuzz import fuzz

from idiomkit.dataset.records import TypedEntry
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.overrides import Detail
from idiomkit.ocr.records.fields import Field, PrintedParagraph
from idiomkit.ocr.scripts import TextMatch, letters, places_of

Part = Literal["gloss", "reading"] | Detail
Typed = Mapping[int, Sequence[TypedEntry]]  # by the number of the page that they start on

REACH = 700  # letters between a headword and its translations, at most
_NEARNESS = 10  # percent of likeness that a translation loses at that distance, or within a sentence
_WHOLE_FIELD = 30  # percent that a headword gains by filling its field, as one in an example does not
_CLOSING_MARKS = 2  # after the last letter of a field, as in ".]"
_REMARK = re.compile(r"\([^()]*\)|\[[^][]*\]")


@dataclass
class Located:
    typed: TypedEntry
    head: list[Glyph]
    head_field: Field
    senses: list[list[Glyph]]  # those that were found
    between: list[str]  # what is printed between each two of them
    gloss: set[Glyph]  # the senses, with any marks and remarks between them
    details: dict[Part, list[Glyph]]  # the other fields that were typed and found
    printed: list[Glyph]  # from the first character that was typed to just past the last
    paragraphs: set[PrintedParagraph]  # in which any of it was found

    def typed_as(self, glyphs: Sequence[Glyph]) -> Part | None:
        """What a field was typed as: the translation if a third of it is that, or else what most of it is."""
        own = [glyph for glyph in glyphs if glyph.char.isalpha()]
        if 3 * len(self.gloss.intersection(own)) > len(own):
            return "gloss"
        mostly = (part for part, typed in self.details.items() if 2 * len(set(typed) & set(own)) > len(own))
        return next(mostly, None)


class _Text:
    """The letters of some fields, each with its place among their characters."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.glyphs = [glyph for each in fields for glyph in (*each.glyphs, Glyph("\n"))]
        self.fields = [each for each in fields for _ in range(len(each.glyphs) + 1)]
        own = [letters(glyph.char) for glyph in self.glyphs]
        self.places = [place for place, folded in enumerate(own) for _ in folded]
        self.letters = "".join(own)

    def glyphs_of(self, span: TextMatch) -> list[Glyph]:
        return self.glyphs[self.places[span.start] : self.places[span.end - 1] + 1]

    def headwords(self, form: str) -> Iterator[TextMatch]:
        """Wherever the form stands, or one that differs from it in few characters."""
        wanted = letters(form)
        starts = {
            at - place
            for at, char in enumerate(self.letters)
            for place, own in enumerate(wanted)
            if own == char
        }
        for start in starts:
            printed = self.letters[max(0, start) : start + len(wanted)]
            if (likeness := fuzz.ratio(wanted, printed)) >= 50:
                yield TextMatch(max(0, start), max(0, start) + len(printed), likeness)

    def places_of(self, text: str, start: int, end: int) -> list[TextMatch]:
        return places_of(letters(text), self.letters, start, end)

    def share_of_field(self, span: TextMatch) -> float:
        whole = letters(self.fields[self.places[span.start]].text)
        return min(1.0, (span.end - span.start) / len(whole))

    def stands_alone(self, span: TextMatch) -> bool:
        """True unless a word runs up to it on its own line, as in a sentence that happens to hold it."""
        place = self.places[span.start]
        return not re.search(r"[a-z]{2} ?$|\bI $", text_of(self.glyphs[max(0, place - 3) : place]))


def _senses_from(text: _Text, first: TextMatch, later: Sequence[str]) -> list[TextMatch]:
    """The first sense, and those of the later ones that follow it."""
    spans = [first]
    for sense in later:
        spans += text.places_of(sense, spans[-1].end, spans[-1].end + REACH // 2)[:1]
    return spans


def _senses_beside(text: _Text, head: TextMatch, senses: Sequence[str]) -> tuple[float, list[TextMatch]]:
    """How well they fit a headword, and their places. They should be alike, near, and apart from prose."""

    def fit(spans: Sequence[TextMatch]) -> float:
        first = spans[0]
        distance = min(abs(first.start - head.end), abs(head.start - first.end) + 1)
        between = sum(other.start - one.end for one, other in pairwise(spans))
        adjoining = (len(spans) - 1) / (1 + between)  # the senses of one gloss have no letters between them
        return first.likeness + _NEARNESS * (adjoining + text.stands_alone(first) - distance / REACH)

    after = text.places_of(senses[0], head.end, head.end + REACH)
    before = text.places_of(senses[0], head.start - REACH, head.start)
    best = max((_senses_from(text, first, senses[1:]) for first in (*after, *before)), key=fit, default=None)
    if best is None:
        return 0.0, []
    return fit(best) + head.likeness + _WHOLE_FIELD * text.share_of_field(head), best


def _located(text: _Text, typed: TypedEntry, page: int) -> Located | None:
    heads = [span for span in text.headwords(typed.form) if abs(text.glyphs_of(span)[0].cell.page - page) < 2]
    fits = {head: _senses_beside(text, head, typed.translations) for head in sorted(heads)}
    if not fits:
        return None
    head = max(fits, key=lambda head: fits[head][0])
    if not (spans := fits[head][1]):
        return None
    senses = [text.glyphs_of(span) for span in spans]
    gaps = [
        text.glyphs[text.places[one.end - 1] + 1 : text.places[other.start]] for one, other in pairwise(spans)
    ]
    wordless = [gap for gap in gaps if not re.search(r"[^\W\d①-⓿❶-➓]{2}", _REMARK.sub("", text_of(gap)))]
    gloss = {glyph for part in (*senses, *wordless) for glyph in part}
    head_field = text.fields[text.places[head.start]]
    details = _details_beside(text, head, typed)
    ends = [
        text.places[end] for span in (head, *spans, *details.values()) for end in (span.start, span.end - 1)
    ]
    return Located(
        typed,
        text.glyphs_of(head),
        head_field,
        senses,
        [*map(text_of, wordless)],
        gloss,
        {part: text.glyphs_of(span) for part, span in details.items()},
        text.glyphs[min(ends) : max(ends) + _CLOSING_MARKS + 1],
        {text.fields[end].paragraph for end in ends},
    )


def typed_details(entry: TypedEntry | Parsed) -> dict[Part, str]:
    return {
        "reading": entry.reading,
        "literal": entry.literal,
        "note": entry.note,
        "citation": entry.citation,
        "see_also": " ".join(entry.see_also),
    }


def _details_beside(text: _Text, head: TextMatch, typed: TypedEntry) -> dict[Part, TextMatch]:
    """A note may recur in the entry before, so one that follows the headword is taken first."""
    details = {}
    for part, wanted in typed_details(typed).items():
        after = text.places_of(wanted, head.end, head.end + REACH)[:1]
        before = text.places_of(wanted, head.start - REACH, head.start)[-1:]
        if spans := after + before:
            details[part] = max(spans, key=lambda span: span.likeness)
    return details


def locate(typed: Typed, fields: Sequence[Field]) -> list[Located]:
    """The typed entries that these fields show, in the order given."""
    located: list[Located] = []
    for page, entries in typed.items():
        text = _Text([each for each in fields if abs(each.glyphs[0].cell.page - page) < 2])
        located += filter(None, (_located(text, entry, page) for entry in entries if entry.translations))
    return located
