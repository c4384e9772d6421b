"""What changed in the dataset since a git revision or a release."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Idiom, engine_names
from idiomkit.dataset.decision_records import Merge, Respelling
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Released
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.formats.excerpt import Excerpt
from idiomkit.languages.targets import DEFAULT_TARGET
from idiomkit.releases.states import State, digests, source_label, state_at, state_of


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

    @property
    def summary(self) -> str:
        changed = len({(change.language, change.idiom) for change in self.changed})
        summary = (
            f"Since {self.since}: {counted(len(self.added), 'idiom')} added, "
            f"{len(self.removed):,} removed, {changed:,} changed."
        )
        if self.corrections:
            summary += f" People made {counted(len(self.corrections), 'correction')}."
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


class _Filters:
    """A release's filters, for what its rows no longer show. Without a release, all passes."""

    def __init__(self, excerpt: Excerpt | None) -> None:
        self._excerpt = excerpt
        self._engines = engine_names(excerpt.dataset) if excerpt else []

    def keeps(self, idiom_id: str, *labels: str) -> bool:
        """True if the idiom passes, and does with one of these sources' texts."""
        if self._excerpt is None:
            return True
        if self._excerpt.language not in (None, language_of(idiom_id)):
            return False
        if self._excerpt.only is not None and idiom_id not in self._excerpt.only:
            return False
        return not self._excerpt.narrowed or any(self._keeps_source(self._excerpt, each) for each in labels)

    def _keeps_source(self, excerpt: Excerpt, label: str) -> bool:
        source, _, target = label.partition(", ")
        roles = ["machine"] if source in self._engines else ["gold", "human"]
        in_target = excerpt.target in (None, target or DEFAULT_TARGET)
        return in_target and any(excerpt.keeps(role, source) for role in roles)


def _text_changes(was: Released, idiom: Idiom, then: State, now: State) -> Iterator[TextChange]:
    texts = now.texts[idiom.id]
    new_digests = digests(texts)
    for source in was.digests | new_digests:
        if was.digests.get(source) == new_digests.get(source):
            continue
        is_lost = source in was.digests and was.idiom not in then.texts
        before = None if is_lost else then.texts.get(was.idiom, {}).get(source, ())
        yield TextChange(idiom.form, idiom.language, source, before, texts.get(source, ()))


def _corrections(then: State, now: State, filters: _Filters) -> Iterator[ListedCorrection]:
    catalogue, known = now.catalogues[0], set(then.decisions)
    for made in catalogue.corrections.all:
        each = made.summary
        if made.decision in known or each.found == each.text or not each.idiom:
            continue
        idiom = catalogue.get(made.into if isinstance(made, Merge | Respelling) else each.idiom)
        labels = (
            now.texts[idiom.id]
            if idiom and isinstance(made, Merge)
            else [source_label(each.source, each.target)]
        )
        if filters.keeps(each.idiom, *labels):
            form = idiom.form if idiom else each.idiom.partition(":")[2].rstrip("~")
            after = (form,) if each.field == "idiom" else tuple(filter(None, each.text))
            yield ListedCorrection(form, each.source, each.field, each.found, after, made.reason)


def compare(since: str, then: State, now: State, excerpt: Excerpt | None = None) -> Changes:
    """An idiom that was respelt, or merged into another, is changed, and neither removed nor added."""
    filters, idioms = _Filters(excerpt), now.catalogues[0].idioms
    changes = Changes(since, corrections=list(_corrections(then, now, filters)))
    old = {was.idiom: was for was in then.fingerprints}
    heirs = {entry.idiom: idiom for idiom in idioms.values() for entry in idiom.entries}
    continued = set()
    for was in old.values():
        idiom = idioms.get(was.idiom) or heirs.get(was.idiom)
        if not filters.keeps(was.idiom, *was.digests, *(now.texts[idiom.id] if idiom else ())):
            continue
        if idiom is None:
            changes.removed.append(was.form)
            continue
        continued.add(idiom.id)
        if was.form != idiom.form:
            changes.changed.append(
                TextChange(idiom.form, idiom.language, "headword", (was.form,), (idiom.form,))
            )
        if idiom.id == was.idiom or idiom.id not in old:
            own = _text_changes(was, idiom, then, now)
            changes.changed.extend(change for change in own if filters.keeps(was.idiom, change.source))
    for key, idiom in idioms.items():
        if key in old or key in continued or not filters.keeps(key, *now.texts[key]):
            continue
        if parent := next((old[entry.idiom] for entry in idiom.entries if entry.idiom in old), None):
            changes.changed.append(
                TextChange(idiom.form, idiom.language, "headword", (parent.form,), (idiom.form,))
            )
        else:
            changes.added.append(idiom.form)
    return changes


def changes_since(dataset: Dataset, revision: str) -> Changes:
    """`revision` is a git tag or commit, or else the version of a release."""
    return compare(revision, state_at(dataset, revision), state_of(dataset))
