"""What a release held, recorded as digests, and how the next differs. Nothing else is ever quoted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import get_args

from idiomkit.dataset.decision_records import DECISIONS, NewEntry
from idiomkit.dataset.names import digest
from idiomkit.dataset.ranking import stored_entries
from idiomkit.dataset.records import RELEASED, RESULTS, Detail, Edition, Entry, EntryOrResult, Released
from idiomkit.dataset.selection import with_only
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import values_of
from idiomkit.formats.exchange.huggingface import HubFolder
from idiomkit.releases.history import (
    Changes,
    ListedCorrection,
    State,
    compare,
    digests,
    source_label,
    state_from,
)

_OTHER_TEXTS = ""  # in the place of a source: an idiom's headwords and details


def _stored_translations(dataset: Dataset) -> Iterator[str]:
    """All that there ever were, but for those of a source that was removed or read again."""
    for record in chain[EntryOrResult](stored_entries(dataset), dataset.read(RESULTS)):
        yield from record.translations
    for correction in dataset.read(DECISIONS):
        yield from correction.summary.found + correction.summary.text
        if isinstance(correction, NewEntry):
            yield from correction.added.translations


def _labels(state: State) -> set[str]:
    return {label for texts in state.texts.values() for label in texts}


def _translations(idiom: Released) -> dict[str, tuple[str, ...]]:
    return {label: own for label, own in idiom.published.items() if label != _OTHER_TEXTS}


def _count(idioms: Iterable[Released]) -> int:
    return sum(len(own) for idiom in idioms for own in _translations(idiom).values())


class Published:
    """The texts of the release that is being written. `whole` is the dataset that it is a part of."""

    def __init__(self, hub: HubFolder, whole: State) -> None:
        self._dataset, self._whole = hub.dataset.whole, whole
        self._sources = {row.line.source for row in hub.rows}
        self._others: dict[str, set[str]] = defaultdict(set)
        translations: dict[tuple[str, str], set[str]] = defaultdict(set)
        for line, _, record, _ in hub.rows:
            translations[line.idiom_id, source_label(line.source, line.target)].add(line.translation)
            self._others[line.idiom_id].add(line.idiom)
            if isinstance(record, Entry):
                self._others[line.idiom_id].update(*(values_of(record, field) for field in get_args(Detail)))
        self._now = state_from([with_only(each, self._others) for each in hub.excerpt.catalogues])
        for key, texts in self._now.texts.items():
            for label in list(texts):
                texts[label] = tuple(text for text in texts[label] if text in translations[key, label])
                if not texts[label]:
                    del texts[label]

    def digests(self, idiom: str) -> dict[str, tuple[str, ...]]:
        """For `Released.published`."""
        if idiom not in self._now.texts:
            return {}
        texts = self._now.texts[idiom] | {_OTHER_TEXTS: tuple(sorted(self._others[idiom]))}
        return {label: tuple(map(digest, own)) for label, own in texts.items()}

    def changes_since(self, edition: Edition) -> Changes:
        """What the earlier release had and this one withholds is only counted."""
        recorded = list(self._dataset.read(RELEASED, version=edition.version))
        withheld = self._whole.texts.keys() - self._now.texts.keys()
        idioms = [each for each in recorded if each.idiom not in withheld]
        if any(each.published for each in recorded):
            idioms = list(self._less_withheld_texts(each for each in idioms if each.published))
            then = self._with_texts(idioms, edition)
        else:
            then = self._as_far_as_known(idioms, edition)
        changes = compare(edition.version, then, self._now)
        corrections = list(self._visible(changes.corrections, then))
        return replace(changes, corrections=corrections, withheld=_count(recorded) - _count(idioms))

    def _less_withheld_texts(self, idioms: Iterable[Released]) -> Iterator[Released]:
        withheld_labels = _labels(self._whole) - _labels(self._now)
        for idiom in idioms:
            stored, shown = self._whole.texts.get(idiom.idiom, {}), self._now.texts.get(idiom.idiom, {})
            published = {}
            for label, own in idiom.published.items():
                withheld = set(map(digest, set(stored.get(label, ())).difference(shown.get(label, ()))))
                kept = tuple(text for text in own if text not in withheld)
                if kept and label not in withheld_labels:
                    published[label] = kept
            yield replace(idiom, published=published)

    def _with_texts(self, idioms: Iterable[Released], edition: Edition) -> State:
        """The dataset gives back each translation that still has its digest."""
        by_digest = {digest(text): text for text in _stored_translations(self._dataset)}
        then = State([], edition.decisions, {})
        for idiom in idioms:
            known = then.texts[idiom.idiom] = {}
            for label, own in _translations(idiom).items():
                if all(text in by_digest for text in own):
                    known[label] = tuple(by_digest[text] for text in own)
            unknown = dict.fromkeys(_translations(idiom), "")
            then.fingerprints.append(replace(idiom, digests=unknown | digests(known)))
        return then

    def _as_far_as_known(self, idioms: Iterable[Released], edition: Edition) -> State:
        """Before format 4 a release recorded the whole dataset, so only this one's sources are compared."""
        labels, then = _labels(self._now), State([], edition.decisions, {})
        for idiom in idioms:
            shown = {label: own for label, own in idiom.digests.items() if label in labels}
            if shown or idiom.idiom in self._now.texts:
                then.fingerprints.append(replace(idiom, digests=shown))
        return then

    def _visible(self, corrections: Iterable[ListedCorrection], then: State) -> Iterator[ListedCorrection]:
        """Those whose old text the earlier release had, and whose new text this one has."""
        old = {digest(idiom.form) for idiom in then.fingerprints}
        old.update(*(own for idiom in then.fingerprints for own in idiom.published.values()))
        new = {text for key in self._now.texts for own in self.digests(key).values() for text in own}
        for each in corrections:
            has_source = not each.source or each.source in self._sources  # a merge has none
            has_idiom = digest(each.idiom) in old or digest(each.idiom) in new
            was_published = all(digest(text) in old for text in each.before if text)
            is_published = all(digest(text) in new for text in each.after)
            if has_source and has_idiom and was_published and is_published:
                yield each
