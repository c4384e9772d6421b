"""Yomitan's dictionaries: a zip archive of an index and term banks, in format 3."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from idiomkit.dataset.names import digest, slug
from idiomkit.dataset.records import Source, today
from idiomkit.dataset.storage.files import replacing
from idiomkit.formats.cards import Card, cards, credits
from idiomkit.formats.cells.glosses import add_gloss
from idiomkit.formats.cells.markup import PART
from idiomkit.formats.columns.content import Column
from idiomkit.formats.columns.languages import list_language
from idiomkit.formats.dictionaries.picking import pick_idioms, settle_target
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import take_headword
from idiomkit.languages import japanese, language_code, source_language
from idiomkit.languages.script import script_language
from idiomkit.languages.targets import DEFAULT_TARGET, target_name

_IDIOM_TAGS = {"idiom", "id", "yoji", "chengyu", "proverb", "四字熟語", "成语", "成語"}
_BLOCKS = {"div", "li", "br", "tr", "details", "summary"}
_TERM = "[term, reading, tags, rules, score, glosses, ...]"
_TERMS_IN_A_BANK = 10_000


def _nodes(content: Any) -> Iterator[dict[str, Any]]:
    if isinstance(content, dict):
        yield content
        yield from _nodes(content.get("content"))
    elif isinstance(content, list):
        for part in content:
            yield from _nodes(part)


def _kind(node: dict[str, Any]) -> str:
    """What Jitendex and JMdict mark a piece of structured content as."""
    return str(data.get("content", "")) if isinstance(data := node.get("data"), dict) else ""


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(map(_text, content))
    if not isinstance(content, dict):
        return content.replace("\n", PART) if isinstance(content, str) else ""
    inner = "" if content.get("tag") in ("rt", "rp") else _text(content.get("content", content.get("text")))
    return f"{PART}{inner}{PART}" if str(content.get("tag")) in _BLOCKS else inner


def _glosses(glossary: list[Any]) -> str:
    """A list that is marked as the glossary stands for all the content around it."""
    marked = [node for node in _nodes(glossary) if _kind(node) in ("glossary", "glosses")]
    return PART.join(_text(each) for each in marked or glossary if not isinstance(each, list))


def _terms(file: SourceFile) -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    """The index, if the file is a whole dictionary, and each term with its place."""
    if not file.content.startswith(b"PK"):
        return {}, file.json_records
    with file.damage_named("Yomitan dictionary"):
        archive = file.open_archive()
        names = [name for name in archive.namelist() if name.startswith("term_bank_")]
        index = dict(from_json(archive.read("index.json"))) if "index.json" in archive.namelist() else {}
        terms = []
        for name in sorted(names, key=lambda name: (len(name), name)):
            bank = from_json(archive.read(name))
            terms += [(f"{name} item {number}", term) for number, term in enumerate(bank, 1)]
        return index, terms


def read(file: SourceFile) -> Listing:
    index, placed = _terms(file)
    listing, terms = Listing(), []
    for place, term in placed:
        if isinstance(term, list) and len(term) > 5 and all(isinstance(text, str) for text in term[:2]):
            terms.append((place, term))
        else:
            listing.refused.append((place, f"it is not like {_TERM}"))
    forms, readings = (Column(part, "", [term[part] for _, term in terms]) for part in (0, 1))
    language = file.language or language_code(str(index.get("sourceLanguage")))
    language = language or list_language(file, forms, forms.every_cell, [readings])
    entries = []
    for place, term in terms:
        own = script_language(term[0]) or script_language(term[1]) if not file.language else None
        item = Item(place, "", reading=term[1] if term[1] != term[0] else "", language=own or language)
        take_headword(item, term[0])
        glossary = term[5] if isinstance(term[5], list) else term[5:]  # format 1 has no list
        tags = {*str(term[2]).split(), *str(term[-1] if len(term) == 8 else "").split()}
        if "forms" not in tags:  # JMdict's table of spellings
            add_gloss(item, _glosses(glossary))
        marks = (node.get("data") for node in _nodes(glossary))
        tags.update(str(mark.get("code")) for mark in marks if isinstance(mark, dict))
        entries.append((item, bool(tags & _IDIOM_TAGS)))
    pick_idioms(file, listing, entries, "idioms")
    settle_target(file, listing)
    if isinstance(title := index.get("title"), str):
        credit = " ".join(f"{title} {index.get('attribution', '')}".split())[:500]
        listing.source = Source(slug(file.name.stem), today(), "import", credit)
    return listing


def _term(card: Card, number: int) -> list[object]:
    # Yomitan sets a Japanese reading over the kanji, so only kana will do.
    reading = card.reading if card.idiom.language != "ja" or japanese.is_kana(card.reading) else ""
    tags = " ".join(re.sub(r"\s", "_", tag) for tag in card.tags)
    # Yomitan finds an inflected term only if its rules name the class.
    rules = " ".join(source_language(card.idiom.language).conjugation_classes(card.idiom.form))
    return [card.idiom.form, reading, "idiom", rules, 0, [*card.meanings, *card.details()], number, tags]


def write(excerpt: Excerpt, path: Path) -> None:
    shown, target = cards(excerpt), excerpt.catalogue.target
    terms = [_term(card, number) for number, card in enumerate(shown, 1)]
    index = {
        "title": excerpt.dataset.title + ("" if target == DEFAULT_TARGET else f" ({target_name(target)})"),
        "revision": digest(json.dumps(terms)),
        "format": 3,
        "sequenced": True,
        "description": "Idioms and their translations, built with idiomkit.",
        "attribution": credits(excerpt, shown),
        "targetLanguage": target.partition("-")[0],
    }
    if len(languages := {card.idiom.language for card in shown}) == 1:
        index["sourceLanguage"] = languages.pop()
    files = {"index.json": index, "tag_bank_1.json": [["idiom", "expression", 0, "idiom", 0]]}
    for number, start in enumerate(range(0, len(terms), _TERMS_IN_A_BANK), 1):
        files[f"term_bank_{number}.json"] = terms[start : start + _TERMS_IN_A_BANK]
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in files.items():
            text = json.dumps(content, ensure_ascii=False)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
