"""Searching the other ways to read a book for one that the lexicon clearly prefers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from idiomkit.ocr.choosing.candidates import CandidateReading, Trial, Trials, is_for_rules
from idiomkit.ocr.choosing.meaning import FEWEST_LISTED, listed_senses
from idiomkit.ocr.layout.book import BookLayout
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.parsing import RecordParser

SETTLED = 0.85  # the share of the pages' listed words; with so many as headwords, no layout does much better
MOST_COLUMNS = 5  # of print, that are tried
_DIVIDERS = {"semicolons": ";", "/": "/"}  # whether commas divide senses, only a person can say


def layouts(trials: Trials, overrides: Overrides, *, forcing: bool = True) -> Iterator[CandidateReading]:
    """Both parsers, as a table and as running text, in each way that the pages fall into columns.

    With `forcing`, pages are divided even where they have no gutter from top to foot.
    """
    for divided in _divisions(trials, overrides, forcing):
        yield divided
        for layout in ("entries", "table"):
            if overrides.layout in (None, "auto", layout):
                yield divided.with_overrides(layout=layout)
                if not is_for_rules(overrides):
                    yield replace(divided, parser="records").with_overrides(layout=layout)


def _divisions(trials: Trials, overrides: Overrides, forcing: bool) -> Iterable[CandidateReading]:
    as_found = CandidateReading("rules", overrides)
    if overrides.columns:
        return [as_found]
    counts = range(2, MOST_COLUMNS + 1)
    candidates = [as_found, as_found.with_overrides(columns=1)]
    candidates += (replace(as_found, likely_columns=count) for count in counts)
    if forcing:
        candidates += (as_found.with_overrides(columns=count) for count in counts)
    by_sizes: dict[tuple[int, ...], CandidateReading] = {}
    for each in candidates:
        layout = BookLayout(trials.pages, trials.language, each.overrides, "lines", each.likely_columns)
        by_sizes.setdefault(layout.column_sizes, each)
    return by_sizes.values()


def other_glosses(trial: Trial) -> list[CandidateReading]:
    """Each English field that most records have, as their translations."""
    if not isinstance(trial.parser, RecordParser):
        return []
    return [replace(trial.candidate, gloss=key) for key in trial.parser.other_english]


def _other_dividers(trial: Trial) -> Iterator[CandidateReading]:
    """The book's own, with one more that stands in its entries."""
    if trial.candidate.overrides.senses:
        return
    own = [each for each in trial.parser.conventions["senses"].split(",") if each != "none"]
    printed = "".join(sense.text for entry in trial.entries for sense in entry.senses)
    for divider, sign in _DIVIDERS.items():
        if divider not in own and sign in printed:
            yield trial.candidate.with_overrides(senses=(*own, divider))


def _listed_on_pages(trials: Trials) -> int:
    """How many listed words stand by themselves on the pages, as headwords do."""
    texts = {piece.text for page in trials.pages for piece in page.pieces if piece.kind == "cjk"}
    return len({listed_senses(text, "", trials.language) for text in texts} - {()})


def preferred(default: Trial, others: Iterable[Trial]) -> Trial:
    """A few chance agreements must not overrule a reading that the lexicon cannot check."""
    passing = (each for each in others if each.agreement.passes)
    best = max(passing, key=lambda each: each.agreement.points, default=default)
    return best if best.agreement.clearly_beats(default.agreement) else default


def searched(ranked: Sequence[Trial], trials: Trials, overrides: Overrides) -> Trial:
    """In stages: the field of the translations, the layout, and what divides senses."""
    default, *others = ranked
    listed = max(_listed_on_pages(trials), default.agreement.listed)
    if listed < FEWEST_LISTED:
        return default
    best = _with_its_gloss(default, trials)
    if not best.agreement.is_high or best.agreement.listed < SETTLED * listed:
        all_agree = best.agreement.has_verdict and best.agreement.agreeing >= SETTLED * best.agreement.listed
        others = list(map(trials.of, layouts(trials, overrides, forcing=not all_agree)))
        records = max(others, key=lambda each: (each.candidate.parser == "records", each.agreement.listed))
        others.append(_with_its_gloss(records, trials))
    # Literal glosses would agree as translations too, so a reading that finds them yields to no other kind.
    with_literals = preferred(best, filter(_has_literals, others))
    is_settled = with_literals.agreement.passes and _has_literals(with_literals)
    best = with_literals if is_settled else preferred(best, others)
    return preferred(best, map(trials.of, _other_dividers(best)))


def _has_literals(trial: Trial) -> bool:
    return 2 * sum(bool(entry.literal) for entry in trial.entries) > len(trial.entries)


def _with_its_gloss(trial: Trial, trials: Trials) -> Trial:
    """The lexicon may overrule the parser's field of translations, or end the parser's doubt about it."""
    if not isinstance(trial.parser, RecordParser):
        return trial
    if trial.agreement.is_high and not trial.parser.has_rival:
        return trial
    others = [trials.of(each) for each in other_glosses(trial)]
    if trial.parser.has_rival and all(trial.agreement.clearly_beats(each.agreement) for each in others):
        return trials.of(replace(trial.candidate, gloss=trial.parser.gloss))
    return preferred(trial, others)
