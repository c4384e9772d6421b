"""The word lists of jieba, which segments text, and of Rime, an input method."""

import re

from idiomkit.formats.cells.readings import reads
from idiomkit.formats.dictionaries.picking import pick_idioms
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.spreadsheets import whole_number
from idiomkit.languages.script import tidy

_JIEBA_LINE = re.compile(r"(?P<word>.+?)(?: (?P<count>\d{1,17}))?(?: (?P<tag>[a-z]{1,4}))?")


def read_jieba(file: SourceFile) -> Listing:
    """A word, perhaps its count, and perhaps its part of speech, which is "i" for an idiom."""
    listing, entries = Listing(), []
    for place, line in file.lines():
        if entry := _JIEBA_LINE.fullmatch(line.strip()):
            item = Item(place, tidy(entry["word"]), frequency=whole_number(entry["count"] or ""))
            entries.append((item, entry["tag"] == "i"))
    pick_idioms(file, listing, entries, "idioms")
    return listing


def read_rime(file: SourceFile) -> Listing:
    """After a YAML header, a word and, in any order, perhaps its keys and its weight."""
    listing, entries, other_keys = Listing(), [], False
    lines = [(place, line) for place, line in file.lines() if line.strip() and not line.startswith("#")]
    start = next((number for number, (_, line) in enumerate(lines, 1) if line.strip() == "..."), 0)
    for place, line in lines[start:]:
        word, *others = sorted((cell.strip() for cell in line.split("\t")), key=str.isascii)
        item = Item(place, tidy(word), language=file.language or "zh")
        for cell in filter(None, others):
            if cell.isdecimal():
                item.frequency = whole_number(cell)
            elif reads(cell, item.form, item.language):
                item.reading = cell
            else:
                other_keys = True
        entries.append((item, False))
    pick_idioms(file, listing, entries, "idioms")
    if other_keys:
        listing.notes.append("Not read: keys that are no reading, and weights that are no count.")
    return listing
