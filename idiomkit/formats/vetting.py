"""What an idiom and its texts must be like to enter a dataset."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from idiomkit.dataset.records import Example
from idiomkit.formats.cells.markup import PART, after
from idiomkit.formats.cells.readings import GAP, reads
from idiomkit.formats.items import Item
from idiomkit.formats.spreadsheets import error_value_in
from idiomkit.languages import LANGUAGES, chinese, han, pinyin
from idiomkit.languages.headwords import MAX_HEADWORD_CHARS, headword_fault, split_headword
from idiomkit.languages.script import ZERO_WIDTH, has_cjk, is_cjk, is_han, script_language, unaccented
from idiomkit.languages.targets import is_english
from idiomkit.languages.translations import translation_warning

MAX_TRANSLATION_CHARS = 2_000
MAX_TRANSLATIONS = 200
MAX_DETAIL_CHARS = 20_000
_LOST = re.compile("[\ufffd\ud800-\udfff]")
_INVISIBLE = str.maketrans(PART, " ", "\0\u200b\u2060\ufeff\u00ad")
_NUMBERING = re.compile(rf"(?:[-*•·]\s+|[(（]?\d{{1,6}}[.)）、．]\s*|[{ZERO_WIDTH}]+)")
_ENCLOSED = re.compile(r"[【〖「『“\"]([^【〖「『“\"]+)[】〗」』”\"]")
_LATIN_TAIL = re.compile(r"(?<=[^\x00-\u02ff])[\s:：—–-]*(?=[A-Za-z\u00c0-\u02ff])")


def _may_spell(text: str, item: Item) -> bool:
    """False for what is no headword, and for another idiom, whose row would be fused with this one."""
    if headword_fault(text, item.language):
        return False
    own, other = (set(han.shared_form(han.convert(each, "jp2t"))) for each in (item.form, text))
    return script_language(text) != script_language(item.form) or 2 * len(own & other) >= len(own)


def take_headword(item: Item, cell: str) -> None:
    """Set an item's form from a cell that may also number it, respell it or give its reading."""
    text, *spellings = [part.strip() for part in cell.split(PART) if part.strip()] or [""]
    text = after(_NUMBERING, text)
    text = enclosed[1] if (enclosed := _ENCLOSED.fullmatch(text)) else text
    if spellings and not item.reading and reads(spellings[0], text, item.language):
        item.reading = spellings.pop(0)
    if gap := _LATIN_TAIL.search(text):
        form, tail = text[: gap.start()], text[gap.end() :].strip(GAP)
        if reads(tail, form, item.language):
            text, item.reading = form, item.reading or tail
    headword = split_headword(text, item.language)
    item.form, item.reading = headword.form, item.reading or headword.reading
    item.spellings += (*headword.spellings, *(each for each in spellings if _may_spell(each, item)))


@lru_cache(maxsize=4_096)
def bare_form(cell: str) -> str:
    """The headword in a cell, in whichever language it is one. Empty if there is none."""
    if len(cell) > 8 * MAX_HEADWORD_CHARS or not has_cjk(cell):
        return ""
    if all(map(is_han, cell)) and len(cell) <= MAX_HEADWORD_CHARS:
        return cell
    own_language = script_language(cell)
    languages = [own_language] if own_language else list(LANGUAGES)
    for language in languages:
        item = Item("", "", language=language)
        take_headword(item, cell)
        if not headword_fault(item.form, item.language):
            return item.form
    return ""


def _spaced(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.translate(_INVISIBLE).split()))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_spaced, texts))))


def _reading_fault(item: Item) -> str | None:
    if item.language != "zh" or pinyin.is_zhuyin(item.reading):
        return None
    if has_cjk(item.reading) or not re.search(r"[^\W\d]", item.reading):
        return f'"{item.reading}" is no reading'
    item.reading = " ".join(pinyin.syllables(item.reading))
    if chinese.is_jyutping(item.reading) and not pinyin.is_pinyin(item.reading):
        return None
    return pinyin.reading_fault(item.reading, item.form)


def _vet_translations(item: Item) -> list[str]:
    kept, warnings = [], []
    foreign_script = item.target.partition("-")[0] not in LANGUAGES
    for text in _distinct(item.translations):
        doubt = translation_warning(text, item.target)
        if doubt and has_cjk(text) and not re.search("[a-zA-Z]", text):  # a definition, or a slipped column
            warnings.append(f"{doubt}, so it is left out")
            continue
        if not doubt and foreign_script and item.form in text and sum(map(is_cjk, text)) > 2 * len(item.form):
            doubt = f'"{text[:40]}…" seems to run on into an example'
        if not doubt and is_english(item.target) and not re.search("[a-zA-Z0-9]", unaccented(text)):
            doubt = f'"{text[:40]}" is not in Latin letters'
        kept.append(text)
        warnings += filter(None, [doubt])
    item.translations = tuple(kept)
    return warnings


def tidy_item(item: Item) -> list[str]:
    """Tidy the texts of a typed item in place. Returns a warning for each that is doubtful or left out."""
    if item.verbatim:
        fault = headword_fault(item.form, item.language) if item.translations else None
        return [f"{fault}; it is kept as the file has it"] if fault else []
    for name in ("reading", "literal", "note", "citation"):
        setattr(item, name, _spaced(getattr(item, name)))
    item.machine = {engine: _distinct(texts) for engine, texts in item.machine.items()}
    item.spellings = tuple(each for each in _distinct(item.spellings) if each != item.form)
    item.tags = _distinct(item.tags)
    examples = (Example(_spaced(each.text), _spaced(each.translation)) for each in item.examples)
    item.examples = tuple(dict.fromkeys(each for each in examples if each.text))
    warnings = _vet_translations(item)
    if item.reading and (fault := _reading_fault(item)):
        item.reading = ""
        warnings.append(f"{fault}, so it is left out")
    return [f"{item.form}: {warning}" for warning in warnings]


def refusal(item: Item) -> str | None:
    """Why the item cannot be stored, if it cannot."""
    texts = item.all_translations()
    if any(map(_LOST.search, [item.form, *texts])) and not item.verbatim:
        return "it has characters that were lost to a wrong encoding"
    if item.verbatim and has_cjk(item.form) and len(item.form) <= MAX_HEADWORD_CHARS:
        return None  # it was stored once, so it can be again
    if error := next(filter(None, map(error_value_in, [*texts, *item.details()])), None):
        return error
    if len(texts) > MAX_TRANSLATIONS or any(len(text) > MAX_TRANSLATION_CHARS for text in texts):
        limit = f"{MAX_TRANSLATIONS} translations of {MAX_TRANSLATION_CHARS:,} characters"
        return f"it is past the limit of {limit}"
    if sum(map(len, item.details())) > MAX_DETAIL_CHARS:
        return f"its examples and notes are past the limit of {MAX_DETAIL_CHARS:,} characters"
    return headword_fault(item.form, item.language)
