"""What changed in the dataset since a git revision or a release."""

import subprocess
import tempfile
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import load_catalogues
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.records import RELEASED, Released
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.errors import InputError, MissingError
from idiomkit.languages.targets import DEFAULT_TARGET


class Held(NamedTuple):
    """An idiom at some time: its form, and its translations by source (and target, but for the default)."""

    form: str
    texts: dict[str, tuple[str, ...]]

    def digests(self) -> dict[str, str]:
        return {source: digest(repr(texts), 8) for source, texts in self.texts.items()}


@dataclass(frozen=True)
class TextChange:
    idiom: str
    language: str
    source: str  # or "headword"
    before: tuple[str, ...] | None  # None where only a digest of it is known
    after: tuple[str, ...]


@dataclass(frozen=True)
class Changes:
    since: str
    added: list[str]
    removed: list[str]
    changed: list[TextChange]  # in idioms that are there both times

    @property
    def summary(self) -> str:
        changed = len({(change.language, change.idiom) for change in self.changed})
        return (
            f"Since {self.since}: {counted(len(self.added), 'idiom')} added, "
            f"{len(self.removed):,} removed, {changed:,} changed."
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def as_text(self) -> str:
        lines = [
            self.summary,
            *(f"added {form}" for form in self.added),
            *(f"removed {form}" for form in self.removed),
        ]
        for change in self.changed:
            before = change.before or ()
            texts = [f"  - {text}" for text in before if text not in change.after]
            texts += [
                f"  {'=' if change.before is None else '+'} {text}"
                for text in change.after
                if text not in before
            ]
            lines += [
                f"changed {change.idiom} ({change.source})",
                *(texts or ["  (reordered)" if change.after else "  (none left)"]),
            ]
        return "\n".join(lines)


def holdings(dataset: Dataset) -> dict[str, Held]:
    held: dict[str, Held] = {}
    for catalogue in load_catalogues(dataset):
        suffix = "" if catalogue.target == DEFAULT_TARGET else f", {catalogue.target}"
        for idiom in catalogue.idioms.values():
            texts = held.setdefault(idiom.id, Held(idiom.form, {})).texts
            for holder in catalogue.holders(idiom):
                if holder.translations:
                    source = holder.id.source + suffix
                    texts[source] = texts.get(source, ()) + holder.translations
    return held


def fingerprints(held: dict[str, Held]) -> list[Released]:
    return [Released(idiom, each.form, each.digests()) for idiom, each in held.items()]


def _compare(since: str, old: list[Released], known: dict[str, Held], new: dict[str, Held]) -> Changes:
    """`known` has the old texts themselves, where they can be had."""
    changed = []
    for was in old:
        if now := new.get(was.idiom):
            about, digests = (now.form, language_of(was.idiom)), now.digests()
            if was.form != now.form:
                changed.append(TextChange(*about, "headword", (was.form,), (now.form,)))
            for source in was.digests | digests:
                if was.digests.get(source) != digests.get(source):
                    lost = was.idiom not in known and source in was.digests
                    before = None if lost else known.get(was.idiom, Held("", {})).texts.get(source, ())
                    changed.append(TextChange(*about, source, before, now.texts.get(source, ())))
    earlier = {was.idiom for was in old}
    added = [now.form for idiom, now in new.items() if idiom not in earlier]
    return Changes(since, added, [was.form for was in old if was.idiom not in new], changed)


def git(dataset: Dataset, *arguments: str) -> str | None:
    """What git prints in the dataset's folder, or None if it fails."""
    try:
        done = subprocess.run(["git", *arguments], cwd=dataset.folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise MissingError("git is not installed. Install it, for example with `apt install git`.") from None
    return None if done.returncode else done.stdout.decode(errors="replace").strip()


def holdings_at(dataset: Dataset, revision: str) -> dict[str, Held] | None:
    """The dataset as a commit has it, or None if git knows no such commit of a dataset."""
    if not (commit := git(dataset, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")):
        return None
    with tempfile.TemporaryDirectory() as name:
        packed, folder = Path(name) / "text.zip", Path(name) / "dataset"
        paths = (git(dataset, "ls-tree", "--name-only", commit, SETTINGS_FILE, "data") or "").split()
        if SETTINGS_FILE not in paths:
            return None
        if git(dataset, "archive", "--format=zip", "-0", f"--output={packed}", commit, *paths) is None:
            return None
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder)
        return holdings(Dataset(folder))


def changes_since_release(dataset: Dataset, version: str, now: dict[str, Held]) -> Changes:
    """The old texts come from the commit that recorded the release, where git has it."""
    old = list(dataset.read(RELEASED, version=version))
    path = RELEASED.path(Path("data"), version=version).as_posix()
    in_git = (dataset.folder.resolve(), *dataset.folder.resolve().parents)
    commit = any((each / ".git").exists() for each in in_git) and git(
        dataset, "log", "-1", "--format=%H", "--", path
    )
    then = (commit and holdings_at(dataset, commit)) or {}
    known = {
        was.idiom: then[was.idiom]
        for was in old
        if was.idiom in then and then[was.idiom].digests() == was.digests
    }
    return _compare(version, old, known, now)


def changes_since(dataset: Dataset, revision: str) -> Changes:
    """`revision` is a git tag or commit, or else the version of a release."""
    if (then := holdings_at(dataset, revision)) is not None:
        return _compare(revision, fingerprints(then), then, holdings(dataset))
    if dataset.files(RELEASED, version=revision):
        return changes_since_release(dataset, revision, holdings(dataset))
    raise InputError(
        f'"{revision}" is neither a release nor a git tag or commit that has this dataset. '
        "See `git tag` and `git log`; a shallow clone needs `git fetch --unshallow --tags` first."
    )
