"""Anki: reading its "Notes in Plain Text", and writing a package of decks."""

import itertools
import re
import sqlite3
import time
import zipfile
from contextlib import closing
from html import escape
from pathlib import Path

from idiomkit.dataset.names import digest
from idiomkit.dataset.storage.files import replacing
from idiomkit.formats.cards import Card, cards, credits
from idiomkit.formats.columns.rows import MAX_COLUMNS, Grid, read_tables
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.items import Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.tables.delimited import separated
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import DEFAULT_TARGET, target_name

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|", "colon": ":"}
_HEADER = re.compile(r"#([A-Za-z ]+):(.*)")
_HEADER_LINES = 20
_OWN_COLUMNS = ("guid", "notetype", "deck", "tags")

# Anki updates a note only while its type keeps this id and these fields.
_NOTE_TYPE = 1_739_204_861
_FIELDS = ("Idiom", "Reading", "Translations", "Literal", "Examples", "Note", "Origin", "Sources", "Language")
_FRONT = '<div class="idiom" lang="{{Language}}">{{Idiom}}</div>'
_BACK = """{{FrontSide}}<hr id="answer">
<div lang="{{Language}}">{{Reading}}</div>
<div class="translations">{{Translations}}</div>
{{#Literal}}<p>Literally: {{Literal}}</p>{{/Literal}}
{{#Examples}}<p lang="{{Language}}">{{Examples}}</p>{{/Examples}}
{{#Note}}<p>{{Note}}</p>{{/Note}}
{{#Origin}}<p>Origin: {{Origin}}</p>{{/Origin}}
<p class="sources">{{Sources}}</p>"""
_STYLE = """.card { font: 20px/1.4 sans-serif; text-align: center; }
.idiom { font-size: 48px; }
.translations { margin: 1em 0; }
.translations div:first-child { font-weight: bold; }
p { font-size: 16px; }
.sources { font-size: 12px; opacity: 0.6; }"""


def read(file: SourceFile) -> Listing:
    """Lines such as "#tags column:3" at the top say what Anki put beside the notes' own fields."""
    first_lines = itertools.islice(file.lines(), _HEADER_LINES)
    top = {place: match for place, line in first_lines if (match := _HEADER.match(line))}
    headers = {match[1].lower(): match[2] for match in top.values()}
    named = headers.get("separator", "tab")
    separator = _SEPARATORS.get(named.strip().lower(), named if named in _SEPARATORS.values() else "\t")
    names = headers["columns"].split(separator) if "columns" in headers else []
    own = {}
    for name in _OWN_COLUMNS:
        number = headers.get(f"{name} column", "").strip()
        if number.isdecimal() and 0 < int(number[:4]) <= MAX_COLUMNS:
            own[name] = int(number[:4]) - 1
            names += [""] * (own[name] + 1 - len(names))
            names[own[name]] = name
    grid = separated(file.text, separator)
    rows = [(place, [*cells]) for place, cells in grid.rows if place not in top]
    if "tags" in own:
        for cells in (cells for _, cells in rows if len(cells) > own["tags"]):
            cells[own["tags"]] = ",".join(cells[own["tags"]].split())
    names += [""] * (min(max((len(cells) for _, cells in rows), default=0), MAX_COLUMNS) - len(names))
    names = [name or f"column {number}" for number, name in enumerate(names, 1)]
    return read_tables([Grid([*rows], names, refused=grid.refused)], file)


def _fields(card: Card) -> list[str]:
    """In the order of `_FIELDS`."""
    meanings = "".join(f"<div>{escape(text)}</div>" for text in card.meanings)
    texts = (escape(text) for each in card.examples for text in (each.text, each.translation) if text)
    before = map(escape, (card.idiom.form, card.reading))
    after = map(escape, (card.note, card.citation, ", ".join(card.sources), card.idiom.language))
    return [*before, meanings, escape(card.literal), "<br>".join(texts), *after]


def write(excerpt: Excerpt, path: Path) -> None:
    """A deck a language. A note's id follows from its idiom and target, so a later release updates it."""
    import genanki

    template = {"name": "Meaning", "qfmt": _FRONT, "afmt": _BACK}
    names = [{"name": name} for name in _FIELDS]
    model = genanki.Model(_NOTE_TYPE, "idiomkit idiom", names, [template], _STYLE)
    shown, decks = cards(excerpt), {}
    description = escape(credits(excerpt, shown))
    for position, card in enumerate(shown):
        name = f"{excerpt.dataset.title}::{LANGUAGES[card.idiom.language]}"
        name += "" if card.target == DEFAULT_TARGET else f" to {target_name(card.target)}"
        if name not in decks:
            decks[name] = genanki.Deck(2**30 + int(digest(name, 7), 16), name, description)
        tags = ["_".join(tag.split()) for tag in card.tags]
        fields = [field.replace("\x1f", " ") for field in _fields(card)]  # which divides a note's fields
        guid = genanki.guid_for("idiomkit", card.idiom.id, card.target)
        decks[name].add_note(genanki.Note(model, fields, tags=tags, guid=guid, due=position))
    now = time.time()  # Anki takes a note over only if it is newer than the one that it has
    with closing(sqlite3.connect(":memory:")) as collection:
        note_ids = itertools.count(int(now * 1000))
        genanki.Package(list(decks.values())).write_to_db(collection.cursor(), now, note_ids)
        collection.commit()
        with replacing(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as package:
            package.writestr("collection.anki2", collection.serialize())
            package.writestr("media", "{}")
