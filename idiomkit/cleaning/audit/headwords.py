"""Mistyped and repeated headwords."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from Levenshtein import hamming

from idiomkit.cleaning.audit.findings import TextDoubt, as_doubt
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Doubt, Entry
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages import source_language
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.pinyin import pinyin_keys
from idiomkit.languages.script import fold, is_han

_SETTLED = 0.09  # the bonus of an idiom so common (20 in jieba's counts) that it has one spelling
_KIND = "headword"
_CLAUSE = re.compile(r"\w{4,12}")


def headword_doubts(dataset: Dataset, catalogue: Catalogue) -> Iterator[Doubt]:
    by_source: dict[str, list[Entry]] = defaultdict(list)
    for entry in catalogue.entries:
        by_source[entry.source].append(entry)
    forms = {fold(idiom.form) for idiom in catalogue.idioms.values()}
    chinese = [entry.form for entry in catalogue.entries if language_of(entry.idiom) == "zh"]
    near = dict(zip(chinese, Cache(dataset, "headwords").made_once(chinese, str, _known_near), strict=True))
    for entries in by_source.values():
        repeats = Counter(fold(entry.form) for entry in entries)
        for place, entry in enumerate(entries):
            form, language = entry.form, language_of(entry.idiom)
            found = [*_stray_characters(form, language)]
            if language == "zh":
                for start, known, count, alike in near[form]:
                    around = [*entries[max(place - 2, 0) : place], *entries[place + 1 : place + 3]]
                    neighbours = [other.form for other in around]
                    # A dataset that has both probably means both, and a common idiom should be there.
                    score = -0.1 if known in forms else 0.03 * math.log(count)
                    found.append(_mistyped(form, start, known, alike, neighbours, score))
            if (count := repeats[fold(form)]) > 1:
                reason = f"this source has {count} entries for it, so one may be mistyped"
                found.append(TextDoubt(form, reason, 0.6, None, _KIND))
            if found:
                yield as_doubt(entry, "headword", max(found, key=lambda verdict: verdict.score))


def _stray_characters(form: str, language: str) -> Iterator[TextDoubt]:
    if fault := headword_fault(form, language):
        rest = "".join(char for char in form if not (char.isalnum() and char.isascii())).strip()
        yield TextDoubt(form, fault, 0.7, None if headword_fault(rest, language) else rest, _KIND)


@cache
def _by_ends() -> dict[tuple[int, str], list[str]]:
    """jieba's long words by their length and either end. Words one character apart share one of those."""
    index = defaultdict(list)
    for word in chinese_words():
        if len(word) >= 4:
            index[len(word), word[:2]].append(word)
            index[len(word), word[-2:]].append(word)
    return index


def _known_near(form: str) -> list[tuple[int, str, int, bool]]:
    """For a form that jieba's dictionary lacks, its words that are one character away from a clause.

    Each comes with where the clause starts, the word's count, and whether the two sound the same.
    """
    words = chinese_words()
    if fold(form) in words:
        return []
    found = []
    for clause in _CLAUSE.finditer(form):
        typed = clause[0]
        is_listed = any(spelling in words for spelling in source_language("zh").spellings(typed))
        if is_listed or not all(map(is_han, typed)):
            continue
        same_start = _by_ends().get((len(typed), typed[:2]), ())
        same_end = _by_ends().get((len(typed), typed[-2:]), ())
        for known in (*same_start, *same_end):
            if hamming(typed, known) == 1:
                sound_alike = pinyin_keys(typed) == pinyin_keys(known)
                found.append((clause.start(), known, words[known], sound_alike))
    return found


def _mistyped(
    form: str, start: int, known: str, alike: bool, neighbours: Sequence[str], bonus: float
) -> TextDoubt:
    score, reason = 0.2, f"it is one character from the known idiom {known}"
    if alike:
        score, reason = 0.35, f"{reason}, which sounds the same"
    if filed := start == 0 and _files_under(known[0], form[0], neighbours):
        score, reason = 0.8, f"{reason}, and is filed among idioms that start with {known[0]}"
    # Many idioms have variants of one character, which are no errors.
    is_sure = filed or (alike and bonus > _SETTLED)
    suggestion = form[:start] + known + form[start + len(known) :] if is_sure else None
    return TextDoubt(form, reason, round(min(score + bonus, 0.95), 4), suggestion, _KIND)


def _files_under(known: str, typed: str, neighbours: Sequence[str]) -> bool:
    initials = [form[:1] for form in neighbours]
    return known in initials and typed not in initials
