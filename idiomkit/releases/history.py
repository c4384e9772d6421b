"""What a dataset holds, now or at a git revision or a release, and what changed between two such states."""

import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.decision_records import Merge, Respelling
from idiomkit.dataset.names import digest, file_stem, slug
from idiomkit.dataset.records import EDITIONS, RELEASED, Edition, Released
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.errors import InputError, MissingError
from idiomkit.formats.excerpt import Filters, open_excerpt
from idiomkit.languages.targets import DEFAULT_TARGET

Texts = dict[str, tuple[str, ...]]  # an idiom's translations, by `source_label`


@dataclass
class State:
    fingerprints: list[Released]
    decisions: Sequence[str]
    texts: dict[str, Texts]  # by idiom id. A release has only those that git can give.
    catalogues: list[Catalogue] = field(default_factory=list)


def source_label(source: str, target: str) -> str:
    return source if target == DEFAULT_TARGET else f"{source}, {target}"


def digests(texts: Texts) -> dict[str, str]:
    return {source: digest(repr(own), 8) for source, own in texts.items()}


def state_of(dataset: Dataset, snapshots: Sequence[str] = ()) -> State:
    """The whole dataset, with each engine's newest results unless `snapshots` names others."""
    return state_from(open_excerpt(dataset, Filters(snapshots=snapshots)).catalogues)


def state_from(catalogues: list[Catalogue]) -> State:
    idioms = catalogues[0].idioms
    texts: dict[str, Texts] = {key: {} for key in idioms}
    for catalogue in catalogues:
        for key, idiom in catalogue.idioms.items():
            for record in catalogue.entries_and_results(idiom):
                if record.translations:
                    label = source_label(record.id.source, catalogue.target)
                    texts[key][label] = texts[key].get(label, ()) + record.translations
    fingerprints = [Released(key, idiom.form, digests(texts[key])) for key, idiom in idioms.items()]
    decisions = dict.fromkeys(each.decision for each in catalogues[0].corrections.all)
    return State(fingerprints, list(decisions), texts, catalogues)


def _git(dataset: Dataset, *arguments: str) -> str | None:
    """What git prints in the dataset's folder, or None if it fails."""
    try:
        done = subprocess.run(["git", *arguments], cwd=dataset.folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise MissingError("git is not installed. Install it, for example with `apt install git`.") from None
    return None if done.returncode else done.stdout.decode(errors="replace").strip()


def _committed(dataset: Dataset, revision: str) -> State | None:
    """The dataset as a commit has it, or None if git knows no such commit of a dataset."""
    if not (commit := _git(dataset, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")):
        return None
    with tempfile.TemporaryDirectory() as name:
        packed, folder = Path(name) / "text.zip", Path(name) / "dataset"
        paths = (_git(dataset, "ls-tree", "--name-only", commit, SETTINGS_FILE, "data") or "").split()
        if SETTINGS_FILE not in paths:
            return None
        if _git(dataset, "archive", "--format=zip", "-0", f"--output={packed}", commit, *paths) is None:
            return None
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder)
        return state_of(Dataset(folder))


def _when_recorded(dataset: Dataset, edition: Edition) -> State | None:
    folder = dataset.folder.resolve()
    if not any((each / ".git").exists() for each in (folder, *folder.parents)):
        return None
    path = RELEASED.path(Path("data"), version=edition.version).as_posix()
    commit = _git(dataset, "log", "-1", "--format=%H", "--", path)
    return _committed(dataset, commit) if commit else None


def state_released(dataset: Dataset, edition: Edition) -> State:
    """The old texts come from the commit that recorded the release, where git has it."""
    fingerprints = list(dataset.read(RELEASED, version=edition.version))
    committed = _when_recorded(dataset, edition)
    texts = committed.texts if committed else {}
    matching = (each.idiom for each in fingerprints if digests(texts.get(each.idiom, {})) == each.digests)
    known = {key: texts[key] for key in matching if key in texts}
    return State(fingerprints, edition.decisions, known)


def release_named(dataset: Dataset, name: str) -> Edition:
    """By its version, or else the last one that a git tag or commit has."""
    editions = list(dataset.read(EDITIONS))
    named = [each for each in editions if slug(each.version) == slug(name)]
    if not named:
        listing = _git(dataset, "ls-tree", "--name-only", "--end-of-options", name, "data/releases/") or ""
        named = [each for each in editions if f"data/releases/{file_stem(each.version)}" in listing.split()]
    if not named:
        versions = ", ".join(each.version for each in editions) or "none yet"
        raise InputError(
            f'"{name}" is no release, nor a git tag or commit that has one. The releases are: {versions}. '
            "To compare the dataset itself with any commit, use `idiomkit diff --since`."
        )
    return named[-1]


def state_at(dataset: Dataset, revision: str) -> State:
    """`revision` is a git tag or commit, or else the version of a release."""
    if committed := _committed(dataset, revision):
        return committed
    for edition in dataset.read(EDITIONS):
        if slug(edition.version) == slug(revision):
            return state_released(dataset, edition)
    raise InputError(
        f'"{revision}" is neither a release nor a git tag or commit that has this dataset. '
        "See `git tag` and `git log`; a shallow clone needs `git fetch --unshallow --tags` first."
    )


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
