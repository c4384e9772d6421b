"""Wiktionary as kaikki.org publishes it, in JSON Lines: the entries that it marks as idioms or proverbs."""

import re
from collections.abc import Iterable

from pydantic import BaseModel

from idiomkit._plural import counted
from idiomkit.dataset.records import Example, Source, today
from idiomkit.formats.cells.glosses import add_senses
from idiomkit.formats.cells.readings import reads
from idiomkit.formats.dictionaries.picking import pick_idioms, settle_target
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages import language_code
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import tidy

_IDIOMATIC = re.compile(r"\b(?:idiom(?:s|atic)?|chengyu|yojijukugo|proverbs?)\b")
_SCRIPTS = {"Simplified-Chinese", "Traditional-Chinese", "kyūjitai"}  # tags of forms that are spellings
_POINTERS = {"form-of", "alt-of", "no-gloss"}  # senses that only name another entry


class _Category(BaseModel):
    name: str = ""


class _Example(BaseModel):
    text: str = ""
    english: str = ""
    translation: str = ""


class _Sense(BaseModel):
    glosses: list[str] = []
    tags: list[str] = []
    categories: list[str | _Category] = []
    examples: list[_Example] = []


class _Form(BaseModel):
    form: str = ""
    tags: list[str] = []


class _Word(BaseModel):
    word: str = ""
    lang_code: str = ""
    pos: str = ""
    senses: list[_Sense] = []
    forms: list[_Form] = []
    sounds: list[dict[str, object]] = []
    categories: list[str | _Category] = []
    literal_meaning: str = ""

    def is_idiom(self) -> bool:
        marks: list[str | _Category] = [self.pos, *self.categories]
        marks += (mark for sense in self.senses for mark in (*sense.tags, *sense.categories))
        return any(_IDIOMATIC.search(mark if isinstance(mark, str) else mark.name) for mark in marks)

    def readings(self) -> Iterable[str]:
        """What may be its reading, the script's own before a romanisation."""
        sounds = (sound.get(key) for sound in self.sounds for key in ("zh_pron", "zh-pron", "other"))
        texts = [each.form for each in self.forms] + [text for text in sounds if isinstance(text, str)]
        return sorted(texts, key=lambda text: self.lang_code in ("ja", "ko") and text[:1] < "\u2e80")


def _gloss(sense: _Sense) -> str:
    if "literally" in sense.tags and "figuratively" not in sense.tags:
        return f"lit. {sense.glosses[-1]}"
    return sense.glosses[-1]


def _item(place: str, word: _Word, language: str) -> Item:
    item = Item(place, tidy(word.word), language=language, literal=word.literal_meaning)
    item.reading = next((text for text in word.readings() if reads(text, item.form, language)), "")
    spellings = (each.form for each in word.forms if _SCRIPTS.intersection(each.tags))
    item.spellings = tuple(each for each in spellings if not headword_fault(each, language))
    senses = [sense for sense in word.senses if sense.glosses and not _POINTERS & {*sense.tags}]
    add_senses(item, map(_gloss, senses))
    examples = (each for sense in senses for each in sense.examples)
    item.examples = tuple(Example(each.text, each.translation or each.english) for each in examples)
    return item


def read(file: SourceFile) -> Listing:
    source = Source("wiktionary", today(), "import", "Wiktionary, from kaikki.org", "CC BY-SA 4.0")
    listing, entries, foreign = Listing(source=source), [], 0
    for place, word in file.validated(_Word, "word, lang_code and senses, as kaikki.org has them"):
        language = "zh" if word.lang_code == "cmn" else language_code(word.lang_code)
        if language and file.language in (None, language):
            entries.append((_item(place, word, language), word.is_idiom()))
        else:
            foreign += 1
    if foreign:
        listing.notes.append(f"Left out {counted(foreign, 'entry', 'entries')} of other languages.")
    pick_idioms(file, listing, entries, "idioms or proverbs")
    settle_target(file, listing)
    return listing
