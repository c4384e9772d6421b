"""The files of older formats, put where and as the present one has them."""

import re
import shutil
import tempfile
import weakref
from dataclasses import replace
from pathlib import Path

from idiomkit.dataset.migration.decisions import FormerCorrection, convert, take_corrections
from idiomkit.dataset.names import language_of, without_device
from idiomkit.dataset.records import EDITIONS, ENTRIES, PAGES, SNAPSHOTS, SOURCES, SourcePage
from idiomkit.dataset.storage.settings import FORMAT_VERSION, SETTINGS_FILE, read_settings
from idiomkit.dataset.storage.table import R, Table
from idiomkit.dataset.storage.transaction import Transaction

_FORMAT_LINE = re.compile(rb"(?m)^((?:\xef\xbb\xbf)?\s*[\"']?format[\"']?\s*=\s*)\d+")  # format = 3


def _take_lines(text: Transaction, table: Table[R], name: str) -> list[tuple[int, R]]:
    """Format 1 kept sources and snapshots in one file each, in their order."""
    if not (path := text.data / name).exists():
        return []
    text.write_bytes(path, ())
    return list(enumerate(table.read(path), 1))


def _rename_devices(text: Transaction) -> None:
    """Formats 1 and 2 gave a file a name such as `con`, which Windows cannot check out."""
    for path in text.data.rglob("*.jsonl"):
        if (safe := text.data.joinpath(*map(without_device, path.relative_to(text.data).parts))) != path:
            text.write_bytes(safe, [path.read_bytes()])
            text.write_bytes(path, ())


def _name_snapshots_sources(text: Transaction) -> None:
    """In format 1, only its name tells which source a snapshot was imported with."""
    for snapshot in text.read(SNAPSHOTS):
        for source in text.read(SOURCES):
            came_with_it = snapshot.name == f"{snapshot.date}-{source.name}"[:50].strip("-.")
            if came_with_it and snapshot.method == "import" and not snapshot.source:
                text.save_snapshot(replace(snapshot, source=source.name))


def _list_pages(text: Transaction) -> None:
    """Before format 3, a scanned page was known only from its entries."""
    listed = {(page.source, page.key) for page in text.read(PAGES)}
    for source in (each.name for each in text.read(SOURCES)):
        plain = (path for path in text.files(ENTRIES, source=source) if "+" not in path.name)
        for entries in (text.read_file(ENTRIES, path) for path in plain):
            places = {each.page: each.places[0] for each in entries if each.page and each.places}
            unlisted = (key for key in places if (source, key) not in listed)
            if pages := [SourcePage(source, key, places[key], "read") for key in unlisted]:
                text.add_part(PAGES, pages, language=language_of(entries[0].idiom), source=source)


def _list_released_decisions(text: Transaction, corrections: list[FormerCorrection]) -> None:
    """Before format 3, a release did not say which decisions it had."""
    for edition in (each for each in text.read(EDITIONS) if not each.checksums and not each.decisions):
        made = (each.decision for each in corrections if not each.has_ids and each.date <= edition.date)
        listing = replace(edition, decisions=tuple(dict.fromkeys(made)))
        text.write(EDITIONS, [listing], version=edition.version)


def upgrade(text: Transaction) -> str:
    """Stage the text in the present format. Gives what to tell the user once that is stored."""
    _rename_devices(text)
    for order, source in _take_lines(text, SOURCES, "sources.jsonl"):
        text.save_source(replace(source, order=order))
    for order, snapshot in _take_lines(text, SNAPSHOTS, "snapshots.jsonl"):
        text.add_part(SNAPSHOTS, [replace(snapshot, order=order)], engine=snapshot.engine, name=snapshot.name)
    _name_snapshots_sources(text)
    _list_pages(text)
    if corrections := take_corrections(text):
        convert(text, corrections)
    _list_released_decisions(text, corrections)
    path, former = text.folder / SETTINGS_FILE, read_settings(text.folder).format
    text.write_bytes(path, [_FORMAT_LINE.sub(rb"\g<1>%d" % FORMAT_VERSION, path.read_bytes(), count=1)])
    what = f"from format {former}" if former < FORMAT_VERSION else "an older branch's files"
    return (
        f"Upgraded {what} to format {FORMAT_VERSION}. Commit all of {text.data} and {SETTINGS_FILE}. "
        "Everyone who shares the dataset now needs this version of idiomkit."
    )


def upgraded_elsewhere(folder: Path) -> Transaction:
    """The upgrade for readers, in a temporary folder that goes with it."""
    work = Path(tempfile.mkdtemp(prefix="idiomkit-"))
    text = Transaction(folder, work)
    weakref.finalize(text, shutil.rmtree, work, ignore_errors=True)
    upgrade(text)
    return text
