import json
from dataclasses import fields

import pytest

from idiomkit.formats.items import Item
from idiomkit.formats.reading import read_listing
from idiomkit.formats.source_file import SourceFile


@pytest.fixture
def listing_of(tmp_path):
    """A function that saves bytes, text or a value as JSON, and reads the file with no dataset."""

    def save_and_read(content, name="list.txt", **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_listing(SourceFile(tmp_path / name, **options))

    return save_and_read


@pytest.fixture
def gist(listing_of):
    """The same, giving each item as one line: its form, its translations, then whatever else it has."""

    def spelt(value):
        if isinstance(value, dict):
            return ", ".join(f"{engine}: {spelt(texts)}" for engine, texts in value.items() if texts)
        if isinstance(value, tuple):
            return " + ".join(map(spelt, value))
        return f"{value.text} > {value.translation}".strip("> ") if hasattr(value, "text") else str(value)

    def line(item):
        bare = Item(item.place, item.form, item.translations)
        names = [each.name for each in fields(Item) if getattr(item, each.name) != getattr(bare, each.name)]
        details = (f"{name}={text}" for name in names if (text := spelt(getattr(item, name))))
        return " | ".join([item.form, *item.translations, *details])

    def read(*arguments, **options):
        listing = listing_of(*arguments, **options)
        return [*map(line, listing.items), *(f"refused {place}" for place, _ in listing.refused)]

    return read


@pytest.fixture
def studied(dataset, bring, run):
    """Two dictionaries, an engine, two targets and two languages."""
    bring(
        "idiom,pinyin,English,French,literal,example,example translation,note,origin,tags,Google\n"
        "画蛇添足,hua4 she2 tian1 zu2,overdo sth. <a lot> & more,en faire trop,add feet,"
        "别画蛇添足。,Stop.,Mild,战国策,HSK 6,Hua She\n"
        "守株待兔,,wait idly,,,,,,,,\n"
        "亡羊补牢,,,,,,,,,,mend the pen\n",
        "book.csv",
    )
    bring("画蛇添足,gild the lily\n", "other.csv")
    run(dataset, "add", "一石二鳥（いっせきにちょう）", "-t", "two birds")
    return dataset


@pytest.fixture
def exported(studied, run, tmp_path):
    """A function that exports that dataset, and gives the file and the messages."""

    def export(format, *options):
        path = tmp_path / f"release.{format}"
        return path, run(studied, "export", "--format", format, "-o", path, *options).stderr

    return export
