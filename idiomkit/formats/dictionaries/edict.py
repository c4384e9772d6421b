"""EDICT and EDICT2: the entries that they tag as yojijukugo."""

import re

from idiomkit.dataset.records import Source, today
from idiomkit.formats.cells.glosses import add_edict_glosses
from idiomkit.formats.dictionaries.picking import pick_idioms, settle_target
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import tidy

_ENTRY = re.compile(r"(?:(?P<prefix>[^\t]*)\t)?(?P<forms>\S+) (?:\[(?P<readings>[^]]*)\] )?/(?P<glosses>.*)")
_TITLE = "EDICT, by James William Breen and the Electronic Dictionary Research and Development Group"


def _variants(text: str) -> list[str]:
    """The forms or readings that EDICT2 lists in one entry, without their tags."""
    return [tidy(variant.partition("(")[0]) for variant in text.split(";")]


def _join_numerals(listing: Listing) -> None:
    """EDICT gives １歩１歩 a line of its own, though it only respells 一歩一歩."""
    sound = (item for item in listing.items if not headword_fault(item.form, "ja"))
    plain = {(item.reading, item.translations): item for item in sound}
    kept = []
    for item in listing.items:
        if headword_fault(item.form, "ja") and (twin := plain.get((item.reading, item.translations))):
            twin.spellings += (item.form,)
        else:
            kept.append(item)
    if joined := len(listing.items) - len(kept):
        note = f"Kept {joined:,} headwords with digits or letters as spellings of their kanji forms."
        listing.notes.append(note)
    listing.items = kept


def read(file: SourceFile) -> Listing:
    file.language = "ja"
    listing, entries, prefixed = Listing(), [], False
    for place, line in file.lines():
        if not line.strip() or line.startswith(("#", "　？？？")):
            continue
        if (entry := _ENTRY.fullmatch(line.strip())) is None:
            listing.refused.append((place, "it is not like HEADWORD [reading] /gloss/"))
            continue
        forms = sorted(_variants(entry["forms"]), key=lambda each: bool(headword_fault(each, "ja")))
        reading = _variants(entry["readings"] or "")[0]
        item = Item(place, forms[0], reading=reading, language="ja", spellings=tuple(forms[1:]))
        add_edict_glosses(item, entry["glosses"])
        entries.append((item, "(yoji)" in line))
        prefixed |= entry["prefix"] is not None
    pick_idioms(file, listing, entries, "yojijukugo")
    _join_numerals(listing)
    settle_target(file, listing)
    if "(yoji)" in file.text:
        listing.source = Source("edict", today(), "import", _TITLE, "CC BY-SA 4.0")
    if prefixed:
        listing.notes.append("Not read: the column before the entries.")
    return listing
