"""CC-CEDICT, and the dictionaries in its format, such as CC-Canto: the entries that they tag as idioms."""

import re
from dataclasses import replace

from idiomkit.dataset.records import Source, today
from idiomkit.formats.cells.glosses import add_cedict_glosses
from idiomkit.formats.dictionaries.picking import pick_idioms, settle_target
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages.script import tidy

_ENTRY = re.compile(
    r"(?P<traditional>\S+) (?P<simplified>\S+) \[+(?P<pinyin>[^][]*)\]+"
    r"(?: (?P<jyutping>\{+[^{}]*\}+))?(?: /(?P<glosses>.*)/)?(?: *#[^/]*)?"
)
# Also "(idiom, from ...)", but not "(idiomatic usage)". The others are HanDeDict's and CFDICT's.
_TAG = re.compile(r"\((?:idiom\b|(?:\w+, )?Sprichw|expr\. idiom|proverbe)")
_CC_CEDICT = Source(
    "cc-cedict",
    "",
    "import",
    "CC-CEDICT, published by MDBG",
    "CC BY-SA 4.0",
    citation="CC-CEDICT, a community-maintained Chinese-English dictionary. MDBG.",
)
_CC_CANTO = Source("cc-canto", "", "import", "CC-Canto, published by Pleco Software", "CC BY-SA 3.0")


def read(file: SourceFile) -> Listing:
    listing, entries, glosses, cantonese = Listing(), [], {}, False
    names: set[str] = set()  # by place
    for place, line in file.lines():
        if not line.strip() or line.startswith("#"):
            continue
        if (entry := _ENTRY.fullmatch(line := " ".join(line.split()))) is None:
            listing.refused.append((place, "it is not like TRADITIONAL SIMPLIFIED [pin1 yin1] /gloss/"))
            continue
        item = Item(place, tidy(entry["simplified"]), reading=entry["pinyin"])
        item.spellings = (entry["traditional"],)
        glosses[place] = entry["glosses"] or ""
        entries.append((item, is_tagged := _TAG.search(line) is not None))
        if item.reading[:1].isupper() and not is_tagged and "fig." not in line:
            names.add(place)
        cantonese |= entry["jyutping"] is not None
    pick_idioms(file, listing, entries, "idioms")
    # A capital in the reading marks a name, such as the film 落叶归根, which is another word than the idiom.
    words = {item.form for item in listing.items if item.place not in names}
    listing.items = [item for item in listing.items if item.place not in names or item.form not in words]
    for item in listing.items:
        add_cedict_glosses(item, glosses[item.place])
    settle_target(file, listing)
    if "(idiom" in file.text:
        listing.source = replace(_CC_CANTO if cantonese else _CC_CEDICT, date=today())
    if cantonese:
        listing.notes.append("Not read: the Cantonese readings.")
    return listing
