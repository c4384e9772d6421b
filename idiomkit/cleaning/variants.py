"""Variants, such as 杞人之忧 and 杞国之忧: alike in form and meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import Levenshtein

from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.frequencies import commonest_first, jieba_scale, listed_scales
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.languages import source_language
from idiomkit.languages.glossary import share_a_gloss, share_a_word
from idiomkit.languages.script import as_hiragana, fold

_SHORTEST = 3  # characters; in shorter words, one character is no small difference
_HALVES, _CHARACTER, _SPELLING = "the order of their halves", "a character", "their spelling"
_OPENING_WORDS = re.compile(r"^(?:to )?(?:be |an? |the )?")  # in which dictionaries differ by habit


class Variants(NamedTuple):
    first: Idiom  # the commoner
    second: Idiom
    reason: str


def _letters(idiom: Idiom) -> str:
    """The idiom in one script, so that 憂 and 忧 count as no difference."""
    return source_language(idiom.language).keys(idiom.form)[-1]


def _halves(idiom: Idiom) -> frozenset[str]:
    clauses, letters = re.split("[，,、；;]", idiom.form), _letters(idiom)
    middle = len(fold(clauses[0])) if len(clauses) == 2 else len(letters) // 2
    return frozenset([letters[:middle], letters[middle:]])


def alike_in_form(idioms: Sequence[Idiom]) -> Iterator[tuple[Idiom, Idiom, str]]:
    """Forms a character apart are equal once each has lost one at most, which saves comparing all."""
    by_halves, by_rest = defaultdict(list), defaultdict(list)
    for idiom in idioms:
        if len(letters := _letters(idiom)) < _SHORTEST:
            continue
        by_halves[idiom.language, _halves(idiom)].append(idiom)
        rests = (letters[:place] + letters[place + 1 :] for place in range(len(letters) + 1))
        for rest in dict.fromkeys(rests):
            by_rest[idiom.language, rest].append(idiom)
    for group in by_halves.values():
        yield from ((*pair, _HALVES) for pair in combinations(group, 2))
    for group in by_rest.values():
        for one, other in combinations(group, 2):
            if Levenshtein.distance(_letters(one), _letters(other)) <= 1:
                yield one, other, _CHARACTER


def _senses(catalogue: Catalogue, idiom: Idiom) -> dict[str, str]:
    """Each sense that a dictionary gives, by its letters alone."""
    texts = (text for entry in idiom.entries for text in entry.translations)
    cleaned = (clean(text, language=idiom.language, target=catalogue.target) for text in texts)
    senses = (sense.strip() for text in cleaned for sense in text.split(";"))
    return {key: sense for sense in senses if (key := fold(_OPENING_WORDS.sub("", sense.lower())))}


def _read_alike(idioms: Iterable[Idiom]) -> Iterator[tuple[Idiom, Idiom, str]]:
    """Japanese writes one word in several ways: 悪戯坊主, いたずら坊主."""
    by_reading = defaultdict(list)
    for idiom in idioms:
        if idiom.language == "ja" and idiom.reading:
            by_reading[as_hiragana(fold(idiom.reading))].append(idiom)
    for group in by_reading.values():
        yield from ((*pair, _SPELLING) for pair in combinations(group, 2))


def _swaps_synonyms(one: Idiom, other: Idiom) -> bool:
    """True if a character is added, or takes the place of one that can mean the same."""
    own, theirs = set(cognate_key(one)), set(cognate_key(other))
    swapped = list(product(own - theirs, theirs - own))
    return not swapped or any(share_a_gloss(*pair) for pair in swapped)


def _share_a_gold(one: Idiom, other: Idiom) -> bool:
    golds = [
        {(entry.source, entry.translations[0]) for entry in idiom.entries if entry.translations}
        for idiom in (one, other)
    ]
    return not golds[0].isdisjoint(golds[1])


class _Meanings:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._known: dict[str, dict[str, str]] = {}

    def _of(self, idiom: Idiom) -> dict[str, str]:
        if idiom.id not in self._known:
            self._known[idiom.id] = _senses(self._catalogue, idiom)
        return self._known[idiom.id]

    def agreement(self, one: Idiom, other: Idiom, difference: str = "") -> str:
        """How two idioms agree in meaning, or "". The more their forms differ, the more it takes.

        One sense among many is too little for 无微不至 "meticulous" and 无所不至 "stop at nothing".
        """
        own, theirs = self._of(one), self._of(other)
        shared = [sense for key, sense in own.items() if key in theirs]
        if not shared:
            is_alike = difference == _HALVES and share_a_word(
                " ".join(own.values()), " ".join(theirs.values())
            )
            return "their translations share words" if is_alike else ""
        is_main = 2 * len(shared) >= min(len(own), len(theirs)) or _share_a_gold(one, other)
        if difference == _CHARACTER and not is_main and not _swaps_synonyms(one, other):
            return ""
        return f'both mean "{shared[0]}"'


def _alike(catalogue: Catalogue, meanings: _Meanings) -> Iterator[Variants]:
    idioms = list(catalogue.idioms.values())
    for one, other, difference in (*_read_alike(idioms), *alike_in_form(idioms)):
        if agreement := meanings.agreement(one, other, difference):
            yield Variants(one, other, f"they differ only in {difference}, and {agreement}")


def _cross_referred(catalogue: Catalogue, meanings: _Meanings) -> Iterator[Variants]:
    """An entry with a meaning of its own may as well refer to an opposite, so that meaning must agree."""
    for idiom in catalogue.idioms.values():
        for entry in idiom.entries:
            for form in entry.see_also:
                other = catalogue.spelt(idiom.language, form)
                if not other or other is idiom:
                    continue
                if not entry.translations or meanings.agreement(idiom, other):
                    yield Variants(other, idiom, f"{entry.source} refers from {idiom.form} to {other.form}")


def find_variants(catalogues: Sequence[Catalogue]) -> list[Variants]:
    """Each pair once. Where no frequency tells which is commoner, one that is referred to is `first`."""
    pairs: dict[frozenset[str], Variants] = {}
    for catalogue in catalogues:
        meanings = _Meanings(catalogue)
        for pair in (*_cross_referred(catalogue, meanings), *_alike(catalogue, meanings)):
            pairs.setdefault(frozenset([pair.first.id, pair.second.id]), pair)
    paired = [idiom for pair in pairs.values() for idiom in (pair.first, pair.second)]
    scales = [*listed_scales(paired), jieba_scale(paired)]
    found = []
    for one, other, reason in pairs.values():
        commoner, rarer = commonest_first([one, other], scales)
        found.append(Variants(commoner, rarer, reason))
    return found
