"""A release: one folder with the data and all that people need to cite, reuse and verify it."""

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from idiomkit._keywords import keywords_of
from idiomkit._plural import counted
from idiomkit.dataset.names import slug
from idiomkit.dataset.pages import Book
from idiomkit.dataset.public import PublicDataset
from idiomkit.dataset.public_fields import Disclosure
from idiomkit.dataset.records import EDITIONS, RELEASED, SOURCES, Edition, Released, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.dataset.validation import check
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.dictionaries import petci
from idiomkit.formats.excerpt import Filters, open_excerpt, refuse_unknown
from idiomkit.formats.exchange.hub_contexts import write_contexts
from idiomkit.formats.exchange.huggingface import HubFolder
from idiomkit.formats.split_file import PARTS
from idiomkit.formats.tables.delimited import write_rows
from idiomkit.proofreading.error_rate import progress_of
from idiomkit.releases.contents import contents_of
from idiomkit.releases.folder import checksums, earlier_files, publish
from idiomkit.releases.history import Changes, State, release_named, state_of
from idiomkit.releases.papers import write_papers
from idiomkit.releases.published import Published
from idiomkit.releases.splits import Move, Splits, chosen_shares, moves_since, split_release


@dataclass
class ReleaseOptions(Filters):
    version: str
    path: str | os.PathLike[str] | None = None
    _: KW_ONLY
    since: str | None = None
    again: bool = False
    splits: str | Sequence[int] | None = None
    split: str | os.PathLike[str] | None = None
    other_hosts: bool = False
    notes: bool = False
    reasons: bool = False
    corpus_text: bool = False
    dry_run: bool = False


class Written(NamedTuple):
    files: list[str]
    summary: str  # of the changes
    notes: list[str]  # warnings, and the files that were left out
    contents: str  # what it holds, and what it leaves out


def _refuse_faults(dataset: Dataset) -> None:
    if faults := [fault for fault in check(dataset) if not fault.warning]:
        raise InputError(
            f"The dataset has faults, such as {faults[0]}. Mend those that `idiomkit check` lists."
        )


def _state_proofreading(hub: HubFolder) -> None:
    whole = hub.dataset.whole
    for source in whole.read(SOURCES):
        if source.method == "ocr" and source.name in hub.source_names:
            book = Book.load(whole, source.name, str(source.settings.get("language", "zh")))
            hub.limits.append(f"{source.name} was read from scans. {progress_of(book)}")


def _write_data(hub: HubFolder, folder: Path, splits: Splits | None) -> None:
    excerpt, notes, data = hub.excerpt, hub.excerpt.notes, folder / "data"
    data.mkdir(parents=True)
    hub.contexts = write_contexts(excerpt, data, splits.part if splits else None)
    hub.write(folder)
    write_rows(hub.records[0], (each.values() for each in hub.records), data / "translations.csv", ",")
    if splits:
        empty = (part for part in PARTS if part not in hub.splits)
        notes += [f"Left out data/{part}.jsonl: no idiom is in it." for part in empty]
    if all(idiom.language == "zh" for idiom in excerpt.catalogue.idioms.values()):
        for name, write in (("raw.json", petci.write_raw), ("filtered.json", petci.write_filtered)):
            write(own := replace(excerpt, notes=[]), data / name)
            notes += [f"data/{name}: {note}" for note in own.notes]
    else:
        notes.append(
            "Left out data/raw.json and data/filtered.json: PETCI's formats are for Chinese idioms alone. "
            "A release with --language zh has them."
        )
    if not hub.contexts.lines:
        notes.append(f"Left out data/contexts.jsonl: there are no sentences to publish{excerpt.narrowed}.")


def _with_papers(
    data: Path, hub: HubFolder, edition: Edition, changes: Changes | None, moves: Sequence[Move]
) -> Path:
    draft = data.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    write_papers(shutil.copytree(data, draft), hub, edition, changes, moves)
    return draft


def _records(whole: State, published: Published, hub: HubFolder) -> Iterator[Released]:
    guests = defaultdict(list)
    for guest, host in whole.catalogues[0].identities.merged.items():
        guests[host].append(guest)
    for each in whole.fingerprints:
        split, texts = hub.part_of.get(each.idiom, ""), published.digests(each.idiom)
        yield replace(each, split=split, published=texts, merged=tuple(guests[each.idiom]))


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
    if not hub.dataset.settings.authors:
        notes.append(f"Warning: the citation names no author. Set `authors` in {SETTINGS_FILE}.")
    return notes


@keywords_of(ReleaseOptions)
def release(dataset: Dataset, options: ReleaseOptions) -> Written:
    """Write a release, and record in the dataset what it held. The same data gives the same bytes.

    `splits` gives the percentages of train, dev and test, and `split` a file that places some idioms.
    Without them it has the last release's splits, and `splits="none"` ends those. Entries' `notes`, the
    `reasons` for corrections and `corpus_text` go out only if asked for. With `dry_run`, nothing is written.
    The filters are those of `export`.
    """
    version, path, split = options.version, options.path, options.split
    if not re.fullmatch(r"[A-Za-z0-9]([\w.-]{0,38}[A-Za-z0-9])?", version):
        raise UsageError(f'"{version}" is no version. Give letters, digits, dots and hyphens, such as 2.0.')
    if path is not None:
        earlier_files(Path(path))
    elif not options.dry_run:
        raise UsageError("Name the folder to write with -o, or add --dry-run.")
    asked = Disclosure(options.notes, options.reasons, options.corpus_text, options.other_hosts)
    with dataset.lock(), tempfile.TemporaryDirectory() as work:
        _refuse_faults(dataset)
        chosen = open_excerpt(PublicDataset(dataset, asked), options)
        refuse_unknown(chosen)
        _state_proofreading(hub := HubFolder(chosen))

        editions = list(dataset.read(EDITIONS))
        known = next((each for each in editions if slug(each.version) == slug(version)), None)
        edition = known or Edition(version, today(), 1 + max((each.order for each in editions), default=0))
        before = [each for each in editions if each.order < edition.order]
        last = before[-1] if before else None
        shares = chosen_shares(options.splits, split is not None, known or last)
        parts = split_release(hub, shares, Path(split) if split else None, before) if shares else None
        _write_data(hub, data := Path(work) / "data", parts)

        whole = state_of(dataset, options.snapshots)
        published = Published(hub, whole)
        changes, moves = None, []
        if compared := release_named(dataset, options.since) if options.since else last:
            changes = published.changes_since(compared)
            moves = moves_since(dataset, whole.catalogues, compared, hub.part_of)
        draft = _with_papers(data, hub, edition, changes, moves)
        if known and (differences := _differences(known, draft)):
            if not options.again:
                raise InputError(
                    f"Version {version} was released {differences}. Give a new version or, "
                    "if that one was never published, add --again."
                )
            edition = replace(edition, date=today())
            draft = _with_papers(data, hub, edition, changes, moves)

        files = []
        if path is not None and not options.dry_run:
            sums, decisions = checksums(draft), tuple(whole.decisions)
            edition = replace(edition, checksums=sums, decisions=decisions, shares=shares)
            with dataset.transaction() as transaction:
                transaction.write(EDITIONS, [edition], version=version)
                transaction.write(RELEASED, _records(whole, published, hub), version=version)
                files = publish(draft, Path(path))
        contents = contents_of(hub, whole)
    summary = changes.summary if changes else f"{version} is the first release."
    if moves:
        summary += f" {counted(len({move.idiom for move in moves}), 'idiom')} moved between splits."
    return Written(files, summary, [*chosen.notes, *_missing_credits(hub)], contents)
