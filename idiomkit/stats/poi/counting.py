"""Counting a dataset's idioms in corpora, and keeping the counts."""

import json
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit.dataset.corpus_records import Usage
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.languages import LANGUAGES
from idiomkit.stats.poi.keeping import keep_counts
from idiomkit.stats.poi.layout import arrange
from idiomkit.stats.poi.matching import matcher_for
from idiomkit.stats.poi.options import CountOptions
from idiomkit.stats.poi.plan import SearchPlan, load_plan, plan_for
from idiomkit.stats.poi.reading import ByteRange, blocks, every_line, spans
from idiomkit.stats.poi.results import CorpusCount, CorpusCounts, corpus_figures
from idiomkit.stats.poi.tally import Occurrence, Search, Tally, tally_part
from idiomkit.stats.poi.unpacking import Packing, open_corpus
from idiomkit.stats.poi.workers import Workers, start_workers

MAX_TEST_SET = 50_000  # occurrences of idioms
_CONTEXT_CHARS = 200  # kept on each side of the idiom
_TRANSLATION_CHARS = 1600  # kept of its translation


def _tally(
    workers: Workers, search: Search, parts: Iterable[ByteRange | bytes], size: int, options: CountOptions
) -> Tally:
    """Add up the parts in order, with only a few in flight so that memory stays flat."""
    total, enough, done = Tally(), frozenset[int](), 0
    flying: deque[tuple[Future[Tally], int]] = deque()

    def land() -> None:
        nonlocal enough, done
        future, length = flying.popleft()
        total.add(part := future.result(), search.examples)
        enough |= {each.idiom for each in part.examples if total.counts[each.idiom] >= search.examples}
        if options.test_set and len(total.examples) > MAX_TEST_SET:
            limit = f"a test set's limit of {MAX_TEST_SET:,} idioms"
            raise InputError(f"{search.name} is past {limit}. Take a part of it.")
        done += length
        options.progress(done >> 20, max(size, done) >> 20)

    for part in parts:
        length = part.stop - part.start if isinstance(part, ByteRange) else len(part)
        flying.append((workers.executor.submit(tally_part, search, part, enough), length))
        if len(flying) > 2 * workers.size:
            land()
    while flying:
        land()
    return total


def _notes(path: str, tally: Tally, searched: set[str]) -> Iterator[str]:
    if not tally.lines:
        raise InputError(f"{path} is empty. Name a file of text.")
    if 2 * tally.unreadable > tally.lines:
        raise InputError(
            f"Most lines of {path} lack that column or field. Check --column (from 1) or --field."
        )
    if tally.unreadable:
        yield f"{path}: {tally.unreadable:,} lines lack that column or field, and count as having no idiom."
    if not tally.has_cjk and not tally.with_idiom:
        yield f"{path} shows no Chinese, Japanese or Korean text. Check its --encoding, --column or --field."
    elif (language := max(tally.written_in, key=tally.written_in.__getitem__)) not in searched:
        name = LANGUAGES[language]
        yield f"{path} is {name}, and no {name} idiom was looked for. If it is not, give its --language."


def _with_aligned(examples: list[Occurrence], path: str, lines: int) -> list[Occurrence]:
    """The examples with their translations from a file that has the corpus's number of `lines`."""
    wanted = dict.fromkeys((example.line for example in examples), b"")
    count = 0
    with open_corpus(path, Packing()) as opened:
        for line in every_line(opened.lines, path):
            if count in wanted:
                wanted[count] = line
            count += 1
    if count != lines:
        raise InputError(f"{path} has {count:,} lines, and its corpus {lines:,}. Name the file that matches.")
    return [example._replace(translation=wanted[example.line]) for example in examples]


def _usages(examples: list[Occurrence], plan: SearchPlan, most: int) -> Iterator[Usage]:
    """The first `most` sentences of each idiom."""
    finder, shown = None, Counter[int]()
    for example in examples:
        shown[example.idiom] += 1
        if shown[example.idiom] > most:
            continue
        idiom, form = plan.ids[example.idiom], plan.forms[example.idiom]
        sentence, translation = example.texts()
        start = sentence.find(form)
        end = start + len(form)
        if start < 0:  # in another script, inflected, or with gaps
            finder = finder or plan.finder()
            _, start, end = next((hit for hit in finder.find(sentence) if hit.idiom == idiom), ("", 0, 0))
        cut = max(0, start - _CONTEXT_CHARS)
        around = sentence[cut : end + _CONTEXT_CHARS]
        yield Usage(idiom, example.line + 1, around, start - cut, end - cut, translation[:_TRANSLATION_CHARS])


@keywords_of(CountOptions)
def count_in_corpora(dataset: Dataset, options: CountOptions) -> CorpusCounts:
    """Count the sentences that hold each idiom, in the shape that `poi --json` prints.

    Each sentence is searched for the idioms of its own language, unless `language` says what all are in.
    `unit` says what a sentence is, where that should not go by the corpus's first lines.
    `aligned` names, for each corpus, a file with its translations line by line. `member` chooses files
    of an archive. `test_set` is a name to store every line with an idiom under. `progress` counts megabytes.
    With `idiom`, only that one is looked for, the concordance has all of its lines, and nothing is stored.
    The sentences that are kept stay outside git, unless `examples_in_git`.
    """
    exact, language, aligned = options.exact, options.language, as_list(options.aligned)
    if idiom := options.idiom:
        plan = plan_for(dataset, idiom, language, exact)
        options = replace(options, examples=MAX_TEST_SET, keep=False)
    else:
        plan = load_plan(dataset, language, exact)
    if not plan.ids:
        raise InputError("The dataset has no idioms to look for. Import or add some first.")
    plan_json = json.dumps(plan, ensure_ascii=False).encode()
    kept_matcher = None if idiom else dataset.derived / "poi.hyperscan"
    matcher = matcher_for(plan_json, exact, kept_matcher)  # now, so that forked workers inherit it

    counted = []
    wanted = MAX_TEST_SET if options.test_set else options.examples
    with dataset.lock() if options.keep else nullcontext(), start_workers(options.scheduler) as workers:
        for place, path in enumerate(os.fspath(corpus) for corpus in as_list(options.corpora)):
            with open_corpus(path, Packing(options.encoding, options.member, language)) as opened:
                file, plain, sentence, translation, skipped, unit = arrange(opened, path, options)
                search = Search(path, plan_json, exact, wanted, sentence, translation, language)
                parts = spans(path, file.tell()) if plain and workers.local else blocks(file, path)
                tally = _tally(workers, search, parts, Path(path).stat().st_size if plain else 0, options)
            notes = list(_notes(path, tally, matcher.all_languages))
            found = [example._replace(line=example.line + skipped) for example in sorted(tally.examples)]
            if aligned:
                found = _with_aligned(found, os.fspath(aligned[place]), tally.lines + skipped)
            usages = list(_usages(found, plan, options.examples))
            counted.append(CorpusCount(path, unit, tally, found, usages, notes, skipped))
        if options.keep:
            keep_counts(dataset, counted, plan, options)
    return {"corpora": [corpus_figures(each, plan) for each in counted]}
