"""Auditing the English translations, an entry or a result at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import TypeVar

from idiomkit._cores import in_background
from idiomkit._progress import Progress, no_progress
from idiomkit.cleaning.audit.boundaries import merged, split_or_cut
from idiomkit.cleaning.audit.findings import (
    LEAST_SCORE,
    AuditedTexts,
    Finding,
    TextDoubt,
    as_doubt,
    verdict_on,
)
from idiomkit.cleaning.audit.marks import SourceHabits
from idiomkit.cleaning.audit.ngrams import English, tokens
from idiomkit.cleaning.audit.proneness import proneness
from idiomkit.cleaning.audit.rescoring import Rescorer, rescore
from idiomkit.cleaning.audit.words import Alternative, rereadings, unlisted_words
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import CONTRIBUTED, Doubt, EntryOrResult
from idiomkit.dataset.storage.cache import Cache

T = TypeVar("T")

LONGEST_TEXT = 1000
_BATCH = 250  # passages that a worker examines at a time

Found = list[tuple[str, list[Finding], list[Alternative]]]  # for each text of a passage


class _Auditor:
    """Learns from the sources' texts as read, so that no `add` or decision changes another idiom's doubts."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._styles: dict[str, SourceHabits] = {}

    @cached_property
    def _as_read(self) -> dict[str, set[str]]:
        texts: dict[str, set[str]] = defaultdict(set)
        for idiom in self._catalogue.idioms.values():
            for record in self._catalogue.entries_and_results(idiom):
                if (source := record.id.source) != CONTRIBUTED:
                    texts[source].update(self._catalogue.corrections.as_read(record))
        return texts

    @cached_property
    def _english(self) -> English:
        texts = chain.from_iterable(self._as_read.values())
        return English(text for text in texts if len(text) <= LONGEST_TEXT)

    def _style(self, source: str) -> SourceHabits:
        if source not in self._styles:
            self._styles[source] = SourceHabits(self._as_read.get(source, ()))
        return self._styles[source]

    def learn(self) -> English:
        """Do now, once for all workers, what the first passage would."""
        return self._english

    def examine(self, passage: AuditedTexts) -> Found:
        english, found = self._english, Found()
        idiom_words = _word_counts(passage.others)
        for place, text in enumerate(passage.texts):
            if len(text) > LONGEST_TEXT:
                found.append((text, [Finding(0.5, f"it is over {LONGEST_TEXT:,} characters long")], []))
                continue
            english.leave_out(text)
            others = list(rereadings(english, passage, text, idiom_words))
            findings = [*unlisted_words(english, passage, text), *_in_entry(english, passage, place)]
            findings += self._style(passage.source).findings(text, passage.texts[place - 1] if place else "")
            found.append((text, [finding for finding in findings if finding.score >= LEAST_SCORE], others))
        return found


@lru_cache(maxsize=1)  # an idiom's passages come together
def _word_counts(texts: tuple[str, ...]) -> Counter[str]:
    return Counter(word for text in set(texts) for word in set(tokens(text)))


def _in_entry(english: English, passage: AuditedTexts, place: int) -> Iterator[Finding]:
    """Faults that come from reading a dictionary's entry. An engine may cut and repeat as it likes."""
    if passage.by_machine:
        return
    text = passage.texts[place]
    nearby = passage.texts[max(place - 20, 0) : place]
    following = passage.texts[place + 1] if place + 1 < len(passage.texts) else None
    yield from merged(english, text, [*nearby, text])
    english.leave_out(text, following or "")
    yield from split_or_cut(english, text, following)
    if text in nearby:
        yield Finding(0.6, "the entry gives this translation twice", kind="repeat")


def _verdicts(found: Found) -> list[TextDoubt]:
    weighed = ((text, findings + [other.finding() for other in others]) for text, findings, others in found)
    return [verdict_on(text, each) for text, each in weighed if any(one.score >= LEAST_SCORE for one in each)]


def _rescored(examined: dict[str, Found], rescorer: Rescorer) -> dict[str, list[TextDoubt]]:
    asked = {(key, text): others for key, found in examined.items() for text, _, others in found}
    revised = rescore(asked, rescorer)
    return {
        key: _verdicts([(text, findings, revised[key, text]) for text, findings, _ in found])
        for key, found in examined.items()
    }


def _passages(catalogue: Catalogue) -> Iterator[tuple[EntryOrResult, AuditedTexts]]:
    for idiom in catalogue.idioms.values():
        records = [record for record in catalogue.entries_and_results(idiom) if record.translations]
        others = tuple(text for record in records for text in record.translations)
        yield from ((record, AuditedTexts.of(idiom.form, record, others)) for record in records)


def _passages_as_read(catalogue: Catalogue, sources: Collection[str]) -> Iterator[AuditedTexts]:
    """Those of some sources before any `add` or decision. Most are passages that the audit has seen."""
    as_read = catalogue.corrections.as_read
    for idiom in catalogue.idioms.values():
        records = [each for each in catalogue.entries_and_results(idiom) if each.id.source != CONTRIBUTED]
        others = tuple(text for record in records for text in as_read(record))
        for record in records:
            if record.id.source in sources and as_read(record):
                yield replace(AuditedTexts.of(idiom.form, record, others), texts=as_read(record))


def _key(passage: AuditedTexts) -> str:
    return digest(repr(passage), 16)


def _on_all_cores(
    work: Callable[[AuditedTexts], T], passages: dict[str, AuditedTexts], progress: Progress
) -> dict[str, T]:
    def do_batch(start: int) -> list[T]:
        return [work(passage) for passage in every[start : start + _BATCH]]

    every, results = list(passages.values()), list[T]()
    tasks = [partial(do_batch, start) for start in range(0, len(every), _BATCH)]
    with in_background(tasks, len(tasks) if len(tasks) > 1 else 0) as batches:
        for batch in batches:
            results += batch
            progress(len(results), len(every))
    return dict(zip(passages, results, strict=True))


class TranslationAudit:
    """`memory` has the verdicts of earlier audits, so that a small change costs a small audit."""

    def __init__(self, catalogue: Catalogue, memory: Cache) -> None:
        self._catalogue, self._memory, self._auditor = catalogue, memory, _Auditor(catalogue)
        self._records = [(record, _key(passage), passage) for record, passage in _passages(catalogue)]
        self._passages = {key: passage for _, key, passage in self._records}
        self._known = memory.get(self._passages)
        if len(self._known) < len(self._passages):
            self._auditor.learn()

    def _verdicts(self, passages: dict[str, AuditedTexts], progress: Progress) -> dict[str, list[TextDoubt]]:
        self._known |= self._memory.get(passages.keys() - self._known.keys())
        lacking = {key: passage for key, passage in passages.items() if key not in self._known}
        new = _on_all_cores(lambda passage: _verdicts(self._auditor.examine(passage)), lacking, progress)
        self._memory.put(new)
        self._known |= new
        return {key: [TextDoubt(*verdict) for verdict in self._known[key]] for key in passages}

    def doubts(self, rescorer: Rescorer | None, progress: Progress) -> Iterator[Doubt]:
        if rescorer:
            verdicts = _rescored(_on_all_cores(self._auditor.examine, self._passages, progress), rescorer)
        else:
            verdicts = self._verdicts(self._passages, progress)
        for record, key, _ in self._records:
            yield from (as_doubt(record, "translation", verdict) for verdict in verdicts[key])

    def proneness_of(self, sources: Collection[str]) -> dict[str, float]:
        """By their texts as read, so that mending the plainest slips does not hide the others."""
        keys = {passage: key for key, passage in self._passages.items()}
        as_read = _passages_as_read(self._catalogue, sources)
        passages = {keys.get(passage) or _key(passage): passage for passage in as_read}
        texts: dict[str, set[str]] = defaultdict(set)
        slips: dict[str, set[str]] = defaultdict(set)
        for key, verdicts in self._verdicts(passages, no_progress).items():
            source = passages[key].source
            texts[source].update(passages[key].texts)
            misspelt = (each for each in verdicts if each.kind == "spelling")
            slips[source].update(each.text for each in misspelt if each.suggestion)
        words = {source: sum(len(text.split()) for text in own) for source, own in texts.items()}
        return {source: proneness(len(slips[source]), count) for source, count in words.items()}
