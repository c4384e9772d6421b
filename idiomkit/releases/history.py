"""What changed in the dataset since a git revision or a release."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.decision_records import Merge, Respelling
from idiomkit.dataset.records import Released
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.releases.states import State, digests, state_at, state_of


@dataclass(frozen=True)
class TextChange:
    idiom: str
    language: str
    source: str  # or "headword"
    before: tuple[str, ...] | None  # None where only a digest of it is known
    after: tuple[str, ...]


@dataclass(frozen=True)
class ListedCorrection:
    """What a person decided. A merge has the field "idiom"."""

    idiom: str
    source: str
    field: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Changes:
    since: str
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    changed: list[TextChange] = field(default_factory=list)  # in idioms that are there both times
    corrections: list[ListedCorrection] = field(default_factory=list)
    withheld: int = 0  # the translations that one release had, and that the next one's filters leave out

    @property
    def summary(self) -> str:
        changed = len({(change.language, change.idiom) for change in self.changed})
        summary = (
            f"Since {self.since}: {counted(len(self.added), 'idiom')} added, "
            f"{len(self.removed):,} removed, {changed:,} changed."
        )
        if self.corrections:
            summary += f" People made {counted(len(self.corrections), 'correction')}."
        if self.withheld:
            summary += f" This release leaves out {counted(self.withheld, 'translation')} of that one."
        return summary

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def as_text(self) -> str:
        lines = [self.summary]
        lines += [f"added {form}" for form in self.added]
        lines += [f"removed {form}" for form in self.removed]
        for change in self.changed:
            before, mark = change.before or (), "=" if change.before is None else "+"
            texts = [f"  - {text}" for text in before if text not in change.after]
            texts += [f"  {mark} {text}" for text in change.after if text not in before]
            lines.append(f"changed {change.idiom} ({change.source})")
            lines += texts or ["  (reordered)" if change.after else "  (none left)"]
        return "\n".join(lines)


def _respelt(was: Released, idiom: Idiom) -> TextChange:
    return TextChange(idiom.form, idiom.language, "headword", (was.form,), (idiom.form,))


def _text_changes(was: Released, idiom: Idiom, then: State, now: State) -> Iterator[TextChange]:
    texts = now.texts[idiom.id]
    new_digests = digests(texts)
    for source in was.digests | new_digests:
        if was.digests.get(source) == new_digests.get(source):
            continue
        before = then.texts.get(was.idiom, {}).get(source) if source in was.digests else ()
        yield TextChange(idiom.form, idiom.language, source, before, texts.get(source, ()))


def _corrections(then: State, now: State) -> Iterator[ListedCorrection]:
    catalogue, known = now.catalogues[0], set(then.decisions)
    for made in catalogue.corrections.all:
        each = made.summary
        if made.decision in known or each.found == each.text or not each.idiom:
            continue
        idiom = catalogue.get(made.into if isinstance(made, Merge | Respelling) else each.idiom)
        form = idiom.form if idiom else each.idiom.partition(":")[2].rstrip("~")
        after = (form,) if each.field == "idiom" else tuple(filter(None, each.text))
        yield ListedCorrection(form, each.source, each.field, each.found, after, made.reason)


def compare(since: str, then: State, now: State) -> Changes:
    """An idiom that was respelt, or merged into another, is changed, and neither removed nor added."""
    idioms = now.catalogues[0].idioms
    changes = Changes(since, corrections=list(_corrections(then, now)))
    old = {was.idiom: was for was in then.fingerprints}
    heirs = {entry.idiom: idiom for idiom in idioms.values() for entry in idiom.entries}
    continued = set()
    for was in old.values():
        idiom = idioms.get(was.idiom) or heirs.get(was.idiom)
        if idiom is None:
            changes.removed.append(was.form)
            continue
        continued.add(idiom.id)
        if was.form != idiom.form:
            changes.changed.append(_respelt(was, idiom))
        if idiom.id == was.idiom or idiom.id not in old:
            changes.changed.extend(_text_changes(was, idiom, then, now))
    for key, idiom in idioms.items():
        if key in old or key in continued:
            continue
        if parent := next((old[entry.idiom] for entry in idiom.entries if entry.idiom in old), None):
            changes.changed.append(_respelt(parent, idiom))
        else:
            changes.added.append(idiom.form)
    return changes


def changes_since(dataset: Dataset, revision: str) -> Changes:
    """`revision` is a git tag or commit, or else the version of a release."""
    return compare(revision, state_at(dataset, revision), state_of(dataset))
