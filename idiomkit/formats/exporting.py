"""`export`: writing the dataset, or a part of it, in another format."""

import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from idiomkit._keywords import keywords_of
from idiomkit.dataset.public import PublicDataset
from idiomkit.dataset.public_fields import Disclosure
from idiomkit.dataset.records import SOURCES
from idiomkit.dataset.storage.files import refuse_own
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError
from idiomkit.formats.excerpt import Excerpt, Filters, open_excerpt, refuse_unknown
from idiomkit.formats.registry import (
    EXPORTERS,
    SENTENCE_FORMATS,
    UNCREDITED_FORMATS,
    WORKING_FORMATS,
    format_named,
    load,
)


@dataclass
class ExportOptions(Filters):
    path: str | os.PathLike[str]
    _: KW_ONLY
    format: str
    notes: bool = False
    other_hosts: bool = False


def _refuse_idle_options(options: ExportOptions, format: str) -> None:
    of_sentences, is_whole = format in SENTENCE_FORMATS, format in WORKING_FORMATS
    is_idle = {
        "--senses": of_sentences and options.senses,
        "--snapshot": of_sentences and options.snapshots,
        "--rules": (of_sentences or format == "petci-raw") and options.rules != "default",
        "--notes": (is_whole or format == "tmx") and options.notes,
        "--other-hosts": is_whole and options.other_hosts,
    }
    if idle := [option for option in is_idle if is_idle[option]]:
        raise UsageError(f"{idle[0]} changes nothing in the format {format}. Leave it out.")


def _note_licences(excerpt: Excerpt) -> None:
    used = {entry.source for entry in excerpt.catalogue.entries}
    licensed = {source.name for source in excerpt.dataset.read(SOURCES) if source.licence}
    if credits := excerpt.credits(set(filter(excerpt.filters.keeps_source, used & licensed))):
        advice = f"Pass these on with the file: {credits}."
        excerpt.notes.append(f"This format has no place for licences. {advice}")


@keywords_of(ExportOptions)
def export(dataset: Dataset, options: ExportOptions) -> list[str]:
    """Write the dataset, with each engine's newest results unless `snapshots` names others.

    `target`, `source` (dictionaries or engines) and `roles` keep only those translations, and `senses`
    only so many of each idiom's. `idioms`, the path of any list, and `tags` keep only those idioms.
    Tables are whole, and other formats have the entries' notes only with `notes`. `other_hosts` lets a
    stand-in's results keep their engine's name. Returns notes on anything that the format could not hold.
    """
    path, format = Path(options.path), format_named(options.format)
    write = load(EXPORTERS, format)
    _refuse_idle_options(options, format)
    refuse_own(path)
    if format not in WORKING_FORMATS:
        dataset = PublicDataset(dataset, Disclosure(notes=options.notes, other_hosts=options.other_hosts))
    excerpt = open_excerpt(dataset, options)
    if format not in SENTENCE_FORMATS:  # which have models and targets of their own
        refuse_unknown(excerpt)
    write(excerpt, path)
    if format in UNCREDITED_FORMATS:
        _note_licences(excerpt)
    return excerpt.notes
