"""Pairs of idioms that are variants of one another, such as 杞人之忧 and 杞国之忧."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import Levenshtein

from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.languages import source_language
from idiomkit.languages.script import fold

_SHORTEST = 3  # characters; in shorter words, one character is no small difference
_OPENING_WORDS = re.compile(r"^(?:to )?(?:be |an? |the )?")  # in which dictionaries differ by habit


class Variants(NamedTuple):
    first: Idiom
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
        for rest in dict.fromkeys(
            letters[:place] + letters[place + 1 :] for place in range(len(letters) + 1)
        ):
            by_rest[idiom.language, rest].append(idiom)
    for group in by_halves.values():
        yield from ((*pair, "the order of their halves") for pair in combinations(group, 2))
    for group in by_rest.values():
        for one, other in combinations(group, 2):
            if Levenshtein.distance(_letters(one), _letters(other)) <= 1:
                yield one, other, "a character"


def _meanings(catalogue: Catalogue, idiom: Idiom) -> dict[str, str]:
    """Each sense that a dictionary gives, by its letters alone."""
    texts = (text for entry in idiom.entries for text in entry.translations)
    cleaned = (clean(text, language=idiom.language, target=catalogue.target) for text in texts)
    senses = (sense.strip() for text in cleaned for sense in text.split(";"))
    return {key: sense for sense in senses if (key := fold(_OPENING_WORDS.sub("", sense.lower())))}


def _sharing_a_translation(catalogue: Catalogue) -> Iterator[Variants]:
    meanings: dict[str, dict[str, str]] = {}
    for one, other, difference in alike_in_form(list(catalogue.idioms.values())):
        for idiom in (one, other):
            if idiom.id not in meanings:
                meanings[idiom.id] = _meanings(catalogue, idiom)
        if shared := [sense for key, sense in meanings[one.id].items() if key in meanings[other.id]]:
            yield Variants(one, other, f'they differ only in {difference}, and both mean "{shared[0]}"')


def _cross_referred(catalogue: Catalogue) -> Iterator[Variants]:
    for idiom in catalogue.idioms.values():
        for entry in idiom.entries:
            for form in entry.see_also:
                other = catalogue.idioms.get(catalogue.spellings.find(idiom.language, form) or "")
                if other and other is not idiom:
                    yield Variants(other, idiom, f"{entry.source} refers from {idiom.form} to {other.form}")


def find_variants(catalogues: Sequence[Catalogue]) -> list[Variants]:
    """Each pair once. Where a source refers from one to the other, the one referred to is `first`."""
    pairs: dict[frozenset[str], Variants] = {}
    for catalogue in catalogues:
        for pair in (*_cross_referred(catalogue), *_sharing_a_translation(catalogue)):
            pairs.setdefault(frozenset([pair.first.id, pair.second.id]), pair)
    return list(pairs.values())
