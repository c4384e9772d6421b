"""A release: one folder with the data and all that people need to cite, reuse and verify it."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import load_catalogues
from idiomkit.dataset.llm_records import TRANSLATIONS
from idiomkit.dataset.names import slug
from idiomkit.dataset.pages import Book
from idiomkit.dataset.records import EDITIONS, RELEASED, Edition, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.dataset.validation import check
from idiomkit.errors import InputError, UsageError, explaining_file_errors
from idiomkit.formats.excerpt import open_excerpt, refuse_unknown
from idiomkit.formats.exchange.huggingface import HubFolder
from idiomkit.formats.registry import EXPORTERS, load
from idiomkit.formats.split_file import PARTS
from idiomkit.formats.tables.delimited import write_rows
from idiomkit.proofreading.error_rate import progress_of
from idiomkit.releases.folder import checksums, earlier_files, publish
from idiomkit.releases.history import Changes, compare
from idiomkit.releases.hosts import foreign_results
from idiomkit.releases.papers import write_papers
from idiomkit.releases.splits import DEFAULT_SHARES, assign_splits, fixed_by_file, read_shares
from idiomkit.releases.states import state_at, state_of, state_released


class Written(NamedTuple):
    files: list[str]
    summary: str  # of the changes
    notes: list[str]  # warnings, and the files that were left out


def _refuse_faults(dataset: Dataset) -> None:
    if faults := [fault for fault in check(dataset) if not fault.warning]:
        raise InputError(
            f"The dataset has faults, such as {faults[0]}. Mend those that `idiomkit check` lists."
        )


def _settle_hosts(hub: HubFolder, allowed: bool) -> None:
    foreign = foreign_results(hub.excerpt, hub.rows)
    if foreign and not allowed:
        raise InputError(
            f"{foreign[0]}, which is not that engine's own host. Leave them out with --snapshot, --source or "
            "--role; or add --other-hosts, and the card will say where they came from."
        )
    hub.limits += [f"{phrase}, and not from that engine's own host." for phrase in foreign]


def _state_proofreading(hub: HubFolder) -> None:
    for source in hub.sources:
        if source.method != "ocr":
            continue
        book = Book.load(hub.excerpt.dataset, source.name, str(source.settings.get("language", "zh")))
        hub.limits.append(f"{source.name} was read from scans. {progress_of(book)}")


def _split(hub: HubFolder, shares: tuple[int, ...], file: Path | None, before: Sequence[Edition]) -> None:
    dataset, notes = hub.excerpt.dataset, hub.excerpt.notes
    catalogues = load_catalogues(dataset)
    fixed = fixed_by_file(file, catalogues[0], notes) if file else {}
    earlier = {
        each.idiom: each.split
        for edition in before
        if edition.shares == shares
        for each in dataset.read(RELEASED, version=edition.version)
    }
    hub.part_of, divided = assign_splits(catalogues, shares, fixed, earlier)
    if divided:
        example = " and ".join(idiom.form for idiom in divided[0])
        limit = (
            f"The splits divide {counted(len(divided), 'group')} of variants or cognates, such as {example}, "
            "whose idioms a split file or an earlier release had placed."
        )
        hub.limits.append(limit)
        notes.append(f"Warning: {limit}")


def _write_data(hub: HubFolder, folder: Path) -> None:
    excerpt, notes = hub.excerpt, hub.excerpt.notes
    hub.write(folder)
    write_rows(hub.records[0], (each.values() for each in hub.records), folder / "data/translations.csv", ",")
    if hub.part_of:
        notes += [
            f"Left out data/{part}.jsonl: no idiom is in it." for part in PARTS if part not in hub.splits
        ]
    formats = {}
    if all(idiom.language == "zh" for idiom in excerpt.catalogue.idioms.values()):
        formats = {"petci-raw": "data/raw.json", "petci-filtered": "data/filtered.json"}
    else:
        notes.append(
            "Left out data/raw.json and data/filtered.json: PETCI's formats are for Chinese idioms alone. "
            "A release with --language zh has them."
        )
    if excerpt.dataset.files(TRANSLATIONS):
        formats["contexts"] = "data/contexts.jsonl"
    for name, path in formats.items():
        load(EXPORTERS, name)(own := replace(excerpt, notes=[]), folder / path)
        notes += [f"{path}: {note}" for note in own.notes]
    contexts = folder / "data/contexts.jsonl"
    if not contexts.exists() or not contexts.stat().st_size:
        contexts.unlink(missing_ok=True)
        notes.append(f"Left out data/contexts.jsonl: there are no translated sentences{excerpt.narrowed}.")


def _with_papers(data: Path, hub: HubFolder, edition: Edition, changes: Changes | None) -> Path:
    draft = data.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    write_papers(shutil.copytree(data, draft), hub, edition, changes)
    return draft


def _differences(edition: Edition, draft: Path) -> str:
    """How a draft differs from the release of its version. Empty if it does not."""
    names = {name for name, _ in edition.checksums.items() ^ checksums(draft).items()}
    return f"with other contents in {', '.join(sorted(names))}" if names else ""


def _missing_credits(hub: HubFolder) -> list[str]:
    notes = [
        f"Warning: {source.name} has no licence. Set one: idiomkit sources {source.name} --licence LICENCE"
        for source in hub.sources
        if not source.licence
    ]
    if not hub.excerpt.dataset.settings.authors:
        notes.append(f"Warning: the citation names no author. Set `authors` in {SETTINGS_FILE}.")
    return notes


@explaining_file_errors()
def release(
    dataset: Dataset,
    version: str,
    path: str | os.PathLike[str],
    *,
    since: str | None = None,
    again: bool = False,
    splits: str | Sequence[int] | None = None,
    split: str | os.PathLike[str] | None = None,
    other_hosts: bool = False,
    rules: str = "default",
    language: str | None = None,
    snapshots: Sequence[str] = (),
    target: str | None = None,
    source: str | Sequence[str] = (),
    roles: str | Sequence[str] = (),
    idioms: str | os.PathLike[str] | None = None,
    tags: str | Sequence[str] = (),
    senses: int | None = None,
) -> Written:
    """Write a release, and record in the dataset what it held. The same data gives the same bytes.

    `splits` gives the percentages of train, dev and test, and `split` a file that places some idioms. From
    `rules` on, the arguments are those of `export`.
    """
    if not re.fullmatch(r"[A-Za-z0-9]([\w.-]{0,38}[A-Za-z0-9])?", version):
        raise UsageError(f'"{version}" is no version. Give letters, digits, dots and hyphens, such as 2.0.')
    shares = read_shares(splits or DEFAULT_SHARES) if splits or split else ()
    earlier_files(folder := Path(path))
    with dataset.lock(), tempfile.TemporaryDirectory() as work:
        _refuse_faults(dataset)
        chosen = open_excerpt(
            dataset,
            rules=rules,
            language=language,
            snapshots=snapshots,
            target=target,
            source=source,
            roles=roles,
            idioms=idioms,
            tags=tags,
            senses=senses,
        )
        refuse_unknown(chosen)
        _settle_hosts(hub := HubFolder(chosen), other_hosts)
        _state_proofreading(hub)

        editions = list(dataset.read(EDITIONS))
        known = next((each for each in editions if slug(each.version) == slug(version)), None)
        edition = known or Edition(version, today(), 1 + max((each.order for each in editions), default=0))
        before = [each for each in editions if each.order < edition.order]
        if shares:
            _split(hub, shares, Path(split) if split else None, before)

        now, changes = state_of(dataset, snapshots), None
        if since or before:
            then = state_at(dataset, since) if since else state_released(dataset, before[-1])
            changes = compare(since or before[-1].version, then, now, chosen)

        _write_data(hub, data := Path(work) / "data")
        draft = _with_papers(data, hub, edition, changes)
        if known and (differences := _differences(known, draft)):
            if not again:
                raise InputError(
                    f"Version {version} was released {differences}. Give a new version or, "
                    "if that one was never published, add --again."
                )
            edition = replace(edition, date=today())
            draft = _with_papers(data, hub, edition, changes)

        edition = replace(edition, checksums=checksums(draft), decisions=tuple(now.decisions), shares=shares)
        held = [replace(each, split=hub.part_of.get(each.idiom, "")) for each in now.fingerprints]
        with dataset.transaction() as transaction:
            transaction.write(EDITIONS, [edition], version=version)
            transaction.write(RELEASED, held, version=version)
            files = publish(draft, folder)
    summary = changes.summary if changes else f"{version} is the first release."
    return Written(files, summary, [*chosen.notes, *_missing_credits(hub)])
