"""Checking entries by their meaning: do their translations say what CC-CEDICT says of their headwords?

It sees nothing of Korean, kana or dialect words, nor of entries that were lost. It speaks for a reading as a
whole: of the single entries that disagree, most are right.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from idiomkit.evaluation.scoring.phrases import Phrase, Words, content_stems
from idiomkit.languages import source_language
from idiomkit.languages.glossary import glosses, standard_form
from idiomkit.ocr.entries.entry import Parsed

UNRELATED, SYNONYMOUS = 0.2, 0.6  # cosines of two words, between which their match rises from 0 to 1
AGREES = 0.3  # the F-score of a translation's words against a sense's; 5% of unrelated ones reach it
FEWEST_LISTED = 5  # headwords, from which the lexicon has a verdict
FAILING = 0.5  # the share of them that agree, under which a reading is wrong
HIGH = 2 / 3  # the share from which it is surely one of entries
BETTER_BY_SHARE, BETTER_BY_POINTS = 0.1, 2  # by which a reading must beat another to overrule it
_REMARK = re.compile(r"\([^()]*\)")


class LexiconAgreement(NamedTuple):
    """In distinct headwords."""

    listed: int = 0
    agreeing: int = 0
    word_for_word: int = 0  # those with a translation that is one of the lexicon's senses

    @property
    def has_verdict(self) -> bool:
        return self.listed >= FEWEST_LISTED

    @property
    def fails(self) -> bool:
        return self.has_verdict and self.agreeing < FAILING * self.listed

    @property
    def passes(self) -> bool:
        return self.has_verdict and not self.fails

    @property
    def is_high(self) -> bool:
        return self.has_verdict and self.agreeing >= HIGH * self.listed

    @property
    def points(self) -> int:
        """A match word for word counts twice, since it shows that the senses were divided rightly."""
        return self.agreeing + self.word_for_word

    def clearly_beats(self, other: "LexiconAgreement") -> bool:
        return self.points - other.points >= max(BETTER_BY_POINTS, BETTER_BY_SHARE * other.points)


@lru_cache(maxsize=20_000)
def listed_senses(form: str, reading: str, language: str) -> tuple[str, ...]:
    """What the lexicon has for a headword, or for its Chinese cognate."""
    word = source_language(language).cognate_key(form, reading)
    return glosses(word) or glosses(standard_form(word))


@lru_cache(maxsize=20_000)
def _content(text: str) -> tuple[str, ...]:
    return tuple(Phrase(_REMARK.sub("", text)).content)


def _stems(text: str) -> set[str]:
    return content_stems(_content(text)) or set(_content(text))


def _share_words(translation: str, sense: str) -> bool:
    ours, theirs = _stems(translation), _stems(sense)
    return 2 * len(ours & theirs) >= AGREES * (len(ours) + len(theirs))


def _share_meaning(translation: str, sense: str) -> bool:
    likeness = Words(_content(translation)).likeness(Words(_content(sense)))
    matches = ((likeness - UNRELATED) / (SYNONYMOUS - UNRELATED)).clip(0, 1)
    precision, recall = matches.max(axis=1).mean(), matches.max(axis=0).mean()
    return bool(2 * precision * recall > AGREES * (precision + recall))


@lru_cache(maxsize=20_000)
def _points(translations: tuple[str, ...], senses: tuple[str, ...]) -> int:
    """2 for a match word for word, 1 for agreement, or 0. Vectors are asked last, as they take time."""
    pairs = [(one, other) for one in translations for other in senses if _content(one) and _content(other)]
    if any(_content(translation) == _content(sense) for translation, sense in pairs):
        return 2
    return int(any(_share_words(*pair) for pair in pairs) or any(_share_meaning(*pair) for pair in pairs))


def agreement_of(found: Iterable[Parsed], language: str) -> LexiconAgreement:
    points: dict[tuple[str, ...], int] = {}  # by the senses, so that two spellings of a headword count once
    for entry in found:
        if not (entry.headword and entry.senses):
            continue
        if senses := listed_senses(entry.headword.form, entry.reading, language):
            own = _points(tuple(sense.text for sense in entry.senses), senses)
            points[senses] = max(own, points.get(senses, 0))
    return LexiconAgreement(len(points), sum(map(bool, points.values())), list(points.values()).count(2))
