"""Storing counts and test sets in the dataset text, and concordances beside it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from idiomkit.dataset.corpus_records import (
    CORPORA,
    COUNTS,
    LOCAL_USAGES,
    TEST_SETS,
    USAGES,
    Corpus,
    Count,
    HeldLine,
)
from idiomkit.dataset.names import digest, language_of, slug
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.errors import InputError
from idiomkit.stats.poi.options import CountOptions
from idiomkit.stats.poi.plan import SearchPlan
from idiomkit.stats.poi.reading import STANDARD_INPUT
from idiomkit.stats.poi.results import CorpusCount


def _names(path: str) -> Iterator[str]:
    """The file's name, then that name with more and more of its folders."""
    parts = ("stdin",) if path == STANDARD_INPUT else Path(os.path.abspath(path)).parts[1:]  # noqa: PTH100
    yield from (slug("-".join(parts[start:])) for start in reversed(range(len(parts))))
    yield slug(f"{parts[-1]}-{digest(path, 8)}")


def _totals(dataset: Dataset, counted: CorpusCount, plan: SearchPlan, exact: bool) -> Corpus:
    tally = counted.tally
    place = counted.path if counted.path == STANDARD_INPUT else os.path.relpath(counted.path, dataset.folder)
    origin, content = digest(place), digest(f"{tally.lines} {tally.opening}")
    return Corpus(
        counted.name,
        tally.lines,
        tally.with_idiom,
        exact,
        searched=sum(language_of(idiom) in tally.written_in for idiom in plan.ids),
        languages=dict(sorted(tally.languages.items())),
        origin=origin,
        content=content,
        unit=counted.unit,
        written_in=dict(tally.written_in.most_common()),
        header_lines=counted.header_lines,
    )


def _is_recount(new: Corpus, old: Corpus) -> bool:
    return not old.origin or old.origin == new.origin or old.content == new.content


def _held(counted: CorpusCount, plan: SearchPlan) -> Iterator[HeldLine]:
    for example in counted.examples:
        idiom = plan.ids[example.idiom]
        yield HeldLine(idiom, counted.name, example.line + 1, *example.texts(), language=language_of(idiom))


def _keep_usages(dataset: Dataset, transaction: Transaction, counted: CorpusCount, in_git: bool) -> None:
    """They are the corpus's own text. Those of an earlier count go, in whichever place they were."""
    shared, local = (counted.usages, []) if in_git else ([], counted.usages)
    transaction.write(USAGES, shared, corpus=counted.name)
    path = LOCAL_USAGES.path(dataset.concordances, corpus=counted.name)
    transaction.write_bytes(path, map(LOCAL_USAGES.encode, local))
    if local:
        transaction.write_bytes(dataset.concordances / ".gitignore", [b"*\n"])


def keep_counts(
    dataset: Dataset, counted: Sequence[CorpusCount], plan: SearchPlan, options: CountOptions
) -> None:
    """A corpus replaces its own earlier count, and takes a longer name where another file has its name."""
    if options.test_set and not any(each.examples for each in counted):
        raise InputError("No sentence has an idiom, so there is no test set to store. Name another corpus.")
    with dataset.transaction() as transaction:
        stored = {corpus.name: corpus for corpus in transaction.read(CORPORA)}
        for each in counted:
            rivals = {name for other in counted if other.path != each.path for name in _names(other.path)}
            totals = _totals(dataset, each, plan, options.exact)
            free = [replace(totals, name=name) for name in _names(each.path) if name not in rivals]
            recounts = (new for new in free if new.name in stored and _is_recount(new, stored[new.name]))
            totals = next(recounts, None) or next((new for new in free if new.name not in stored), free[-1])
            name = each.name = totals.name
            counts = sorted((plan.ids[number], count) for number, count in each.tally.counts.items())
            transaction.write(COUNTS, (Count(name, *pair) for pair in counts), corpus=name)
            _keep_usages(dataset, transaction, each, options.examples_in_git)
            transaction.write(CORPORA, [totals], corpus=name)
        if options.test_set:
            lines = (line for each in counted for line in _held(each, plan))
            transaction.write(TEST_SETS, lines, name=options.test_set)
