"""A source's lessons: which page shows each typed entry, and how near a reading comes to what was typed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import Levenshtein
from rapidfuzz import fuzz

from idiomkit.dataset.records import Lesson, TypedEntry
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.items import Item
from idiomkit.formats.reading import read_listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages.script import fold
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.readers.lines import NumberedPages
from idiomkit.ocr.scripts import letters
from idiomkit.ocr.teaching.locating import typed_details

MOST_TYPED = 20
AS_TYPED = 0.9  # the likeness from which an entry differs from the typed one only by a misread letter
SHOWN = 75  # percent; how much of an entry a page must have
_OPENING = 20  # the characters of a translation that are looked for on a page


def _typed_items(path: Path, language: str) -> list[Item]:
    """`import` doubts translations that are word for word, but a person has typed these as they should be."""
    file = SourceFile(path, language)
    try:
        return read_listing(file).items
    except InputError:
        with suppress(InputError, UsageError):
            return read_listing(replace(file, translation_columns=("translation",))).items
        raise


def typed_entries(path: str | os.PathLike[str], language: str) -> list[TypedEntry]:
    """The entries of a list that a person typed, which may give each translation a row."""
    by_form: dict[str, TypedEntry] = {}
    for item in _typed_items(Path(path), language):
        earlier = by_form.get(
            item.form,
            TypedEntry(item.form, (), item.reading, item.literal, item.note, item.citation, item.see_also),
        )
        by_form[item.form] = replace(earlier, translations=(*earlier.translations, *item.translations))
    entries = list(by_form.values())
    if len(entries) > MOST_TYPED or not all(entry.translations for entry in entries):
        raise InputError(
            f"{path} must hold up to {MOST_TYPED} entries, each with its translations. Type three to five."
        )
    return entries


def numbered(lessons: Iterable[Lesson], book: Sequence[ScanPage]) -> dict[int, Lesson]:
    """Each by the number of its page in a book. Those of other volumes stand before it, and apart."""
    numbers = {page.key: number for number, page in enumerate(book)}
    return {numbers.get(lesson.page, -2 * count): lesson for count, lesson in enumerate(lessons, 1)}


def pages_showing(entries: Sequence[TypedEntry], pages: NumberedPages) -> dict[int, list[TypedEntry]]:
    """Each entry under the first page that shows most of its headword and translation, if any does."""
    best: dict[TypedEntry, tuple[float, int]] = {}
    for number, page in pages:
        text = letters(" ".join(line.text for line in page.lines))
        for entry in entries:
            parts = entry.form, entry.translations[0][:_OPENING]
            shown = sum(fuzz.partial_ratio(letters(part), text) for part in parts) / len(parts)
            if shown > best.get(entry, (SHOWN,))[0]:
                best[entry] = shown, number
    by_page = defaultdict(list)
    for entry in entries:
        if entry in best:
            by_page[best[entry][1]].append(entry)
    return dict(sorted(by_page.items()))


def _likeness(typed: TypedEntry, parsed: Parsed) -> float:
    if not parsed.headword:
        return 0.0
    head = Levenshtein.ratio(fold(typed.form), fold(parsed.headword.form))
    wanted, read = [*map(letters, typed.translations)], [letters(sense.text) for sense in parsed.senses]
    if head < 0.5 or not read:
        return 0.0
    each = sum(max(Levenshtein.ratio(one, other) for other in read) for one in wanted)
    return head * each / max(len(wanted), len(read))


def likenesses(entries: Sequence[TypedEntry], found: Iterable[Parsed]) -> list[float]:
    """For each typed entry, from 0 to 1, how like it the nearest that was read is."""
    read = list(found)
    return [max((_likeness(entry, parsed) for parsed in read), default=0.0) for entry in entries]


def detail_likenesses(entries: Sequence[TypedEntry], found: Iterable[Parsed]) -> list[float]:
    """The same for each other field that was typed, such as a reading or a note."""
    read = defaultdict(list)
    for parsed in found:
        if parsed.headword:
            read[fold(parsed.headword.form)].append(typed_details(parsed))
    alike = []
    for entry in entries:
        for part, text in typed_details(entry).items():
            texts = (letters(each[part]) for each in read[fold(entry.form)])
            if text:
                alike.append(max((Levenshtein.ratio(letters(text), other) for other in texts), default=0.0))
    return alike
