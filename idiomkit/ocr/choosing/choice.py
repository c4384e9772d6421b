"""The reading of one book: chosen on a few pages, learnt from the sample, and judged."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import TypeVar

from idiomkit.ocr.choosing.candidates import CandidateReading, Trial, Trials
from idiomkit.ocr.choosing.default import likeliest
from idiomkit.ocr.choosing.meaning import agreement_of
from idiomkit.ocr.choosing.search import layouts, other_glosses, searched
from idiomkit.ocr.choosing.second_opinion import second_parser, with_second_opinion
from idiomkit.ocr.choosing.taught import Examples, taught
from idiomkit.ocr.choosing.verdict import distinct, is_mostly_in_doubt, objection
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.layout.book import Sample
from idiomkit.ocr.layout.page import PrintedPage
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.proofing.refusals import other_language, unexplained, unfit
from idiomkit.ocr.readers.lines import NumberedPages

_Page = TypeVar("_Page")

SAMPLE_RUNS = 4  # of pages, from which a book's conventions are inferred
RUN_PAGES = 4
TRIAL_PAGES = 4  # on which the parsers are compared; the winner then learns from the whole sample
MOST_OFFERS = 3  # readings that a person is shown


def sample_of(pages: Sequence[_Page]) -> Sequence[_Page]:
    """Runs of pages at even steps. A record may take several, and the first alone may have a header."""
    if len(pages) <= SAMPLE_RUNS * RUN_PAGES:
        return pages
    starts = (run * len(pages) // SAMPLE_RUNS for run in range(SAMPLE_RUNS))
    return [page for start in starts for page in pages[start : start + RUN_PAGES]]


def trial_of(sample: Sample, lessons: Collection[int]) -> Sample:
    """A few pages at even steps, each from another place in its run, and lessons with their neighbours."""
    steps = {step * (len(sample) - 1) // (TRIAL_PAGES - 1) for step in range(TRIAL_PAGES)}
    near = {number + step for number in lessons for step in (-1, 0, 1)}
    return [page for at, page in enumerate(sample) if at in steps or page.number in near]


class ChosenReading:
    """`numbered` is a sample of its pages, with those of the examples.

    A reading that a person has `taken` meets no objection, and only checked pages can overrule it.
    """

    def __init__(
        self,
        numbered: NumberedPages,
        language: str,
        overrides: Overrides,
        examples: Examples,
        taken: CandidateReading | None = None,
    ) -> None:
        self._language, self._overrides = language, overrides
        self._is_taught, self._is_taken = bool(examples.entries), taken is not None
        sample = [PrintedPage(number, page, language) for number, page in numbered]
        plain = Trials(trial_of(sample, ()), language, examples.typed)
        self._trials = plain.on(trial_of(sample, examples.typed.keys()))
        self._on_sample = self._trials.on(sample)
        ranked = likeliest(plain, overrides)
        candidate = taken or searched(ranked, plain, overrides).candidate
        if examples.entries and (examples.checked or not taken):
            candidate = taught(candidate, self._trials, self._on_sample, overrides, examples).candidate
        self._chosen = self._trials.of(candidate)
        self._second = second_parser(plain.of(candidate), ranked)

        learnt = self._on_sample.of(candidate)
        self.name, self.conventions = learnt.candidate.parser, learnt.parser.conventions
        self._agrees_highly = learnt.agreement.is_high
        pages = [list(page) for _, page in groupby(learnt.found, lambda each: each.page)]
        entries = [each for page in pages if not self.refusal(page) for each in page if each.headword]
        self.agreement = agreement_of(entries, language)
        self.objection = ""
        if not taken and (entries or not all(unfit(page, language) for page in pages)):
            is_replaced = replace(candidate, gloss=None) != ranked[0].candidate  # not just by another field
            has_failed = ranked[0].agreement.fails or (is_replaced and is_mostly_in_doubt(ranked[0].entries))
            self.objection = objection(entries, self.agreement, examples, is_second_best=has_failed)

    def refusal(self, page: Sequence[Parsed], *, vouched: bool = False) -> str:
        """Why nothing of a page is stored. A person's word, or high agreement, vouches for its entries."""
        if self._is_taught:
            return ""
        own = agreement_of(page, self._language)
        agrees = own.is_high or (self._agrees_highly and 2 * own.agreeing > own.listed)
        if agrees:
            return other_language(page, self._language)
        vouched = vouched or self._is_taken
        return unfit(page, self._language) or unexplained(page, self._language, vouched=vouched)

    def best_readings(self) -> list[Trial]:
        """The chosen one, and the best of all others, each as it would be stored."""
        trials = self._trials
        tried = [trials.of(each) for each in other_glosses(self._chosen)]
        for trial in map(trials.of, layouts(trials, self._overrides)):
            tried.append(trial)
            if trial.candidate.overrides.columns == self._overrides.columns:
                tried += map(trials.of, other_glosses(trial))
        tried.sort(key=lambda each: (-each.agreement.points, is_mostly_in_doubt(each.entries)))
        as_stored = (self._on_sample.of(each.candidate) for each in distinct([self._chosen, *tried]))
        return list(islice(distinct(as_stored), MOST_OFFERS))

    def parse(
        self, numbers: Sequence[int], pages: Callable[[Sequence[int]], NumberedPages]
    ) -> Iterator[Parsed]:
        """The entries and stray lines of the pages with these numbers, in order."""

        def read_as(trial: Trial) -> Iterator[Parsed]:
            learnt = self._on_sample.of(trial.candidate)
            if list(numbers) == [page.number for page in self._on_sample.pages]:
                return iter(learnt.found)
            return learnt.parser.parse(PrintedPage(*each, self._language) for each in pages(numbers))

        if self._second is None:
            return read_as(self._chosen)
        return with_second_opinion(
            read_as(self._chosen), read_as(self._second), self._second.candidate.parser
        )
