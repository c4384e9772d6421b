"""Choose the reading of one English word, between the two readers and the language."""

import math
import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import Levenshtein

from idiomkit.cleaning import confusions
from idiomkit.languages.english import is_word, word_count
from idiomkit.languages.pinyin import is_pinyin
from idiomkit.languages.script import unaccented
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.proofing.likelihood import pair_score, word_score

_SPILL = re.compile(r"^[^A-Za-z]* \W*|^\W+|\W* [^A-Za-z]*$|\W+$")  # what the second reader saw beside a word

# A reader's certainty
BEYOND_REPAIR, PLAINLY_PRINTED, DOUBT_UNDER = 0.97, 0.9, 0.8
SECOND_SURE, SECOND_FAIR = 0.85, 0.6

# The risk that a word is wrong, by what is amiss. From 0.2 on, it is put before a person.
UNKNOWN_WORD, LONE_LETTER, ILLEGIBLE, REPAIRED, DISPUTED = 0.6, 0.4, 0.3, 0.2, 0.2
PLAIN_BUT_UNKNOWN = 0.12

# Logs of odds
LANGUAGE_WEIGHT = 0.6
SECOND_SAY, PER_TRUST = 1.0, 3.0  # for the second reader's word
ADDED_CAPITAL, CAPITAL = -3.0, -2.5  # senses seldom have these
SECOND_AT_LEAST, PER_EDIT = -4.5, -0.7  # of the second reader's word, in the first one's picture
CONFUSION = -1.5
LOST_SPACE, UNSEEN_SPACE = -3.5, -10.0  # the second if neither reader saw one
SPECK, SPECK_ON_LONG_WORD = -2.0, -7.0

LEAST_DOUBT = 0.002  # that is left in a reader's certain letter
LEAST_ABSENCE = 0.01  # the chance that a letter which it nearly saw is not there
MOST_EDITS = 8  # that are tried, alone and in pairs
LONGEST_NAME, LONGEST_WORD, SHORT_WORD = 6, 11, 3  # letters


class WordChoice(NamedTuple):
    text: str
    risk: float = 0.0
    reason: str = ""
    instead: str | None = None


class _Seen(NamedTuple):
    """What the readers made of a word."""

    read: str
    certainty: float  # of its least sure letter
    is_certain: bool  # and no letter may have been missed
    second: str | None  # the second reader's word
    trust: float  # in that

    @classmethod
    def of(cls, glyphs: list[Glyph]) -> "_Seen":
        certainty = min(glyph.certainty for glyph in glyphs)
        is_certain = certainty > BEYOND_REPAIR and not any(glyph.missed for glyph in glyphs)
        second = None
        if all(glyph.other is not None for glyph in glyphs):
            second = _SPILL.sub("", "".join(glyph.other or "" for glyph in glyphs))
        trust = min(glyph.other_confidence for glyph in glyphs)
        return cls(text_of(glyphs), certainty, is_certain, second, trust)

    @property
    def is_undisputed(self) -> bool:
        return self.second in (None, self.read)

    @property
    def is_plain_name(self) -> bool:
        """True for a name or a romanised syllable, which must not become the nearest English word."""
        if word_count(self.read) or self.certainty <= PLAINLY_PRINTED:
            return False
        if self.second == self.read and len(self.read) <= LONGEST_NAME:
            return True
        return is_pinyin(self.read) and self.second in (None, unaccented(self.read))


class _Candidate(NamedTuple):
    word: str
    support: float  # in the picture
    rule: str  # that offers it


class _Edit(NamedTuple):
    at: int
    width: int  # how many characters it replaces
    char: str
    support: float


def settle_word(glyphs: list[Glyph], before: str, after: str, repairs: list[str]) -> WordChoice:
    """The likeliest reading of a word between two others. A change is appended to `repairs`."""
    seen = _Seen.of(glyphs)
    read = seen.read
    if read == "1" and before and after and pair_score("i", after) > 0:
        repairs.append("confusion: 1 -> I")
        return WordChoice("I", REPAIRED, '"1" was repaired to "I"', read)
    if read == "i" and seen.is_undisputed:
        return WordChoice(read, LONE_LETTER, '"i" is not a known word')
    is_settled = seen.is_certain and seen.is_undisputed and word_count(read)
    is_no_word = "." in read or not re.search(r"[^\W\d]", read)
    if is_settled or is_no_word:
        return WordChoice(read, ILLEGIBLE if seen.certainty < DOUBT_UNDER else 0, f'"{read}" is hard to read')

    candidates = _candidates(glyphs, seen)
    scores = {
        word: candidate.support + LANGUAGE_WEIGHT * _language_score(word, read, before, after)
        for word, candidate in candidates.items()
    }
    # Tesseract knows no tone marks, so it has no say against an accent that is plainly there.
    has_accent = any(not glyph.char.isascii() and glyph.certainty >= PLAINLY_PRINTED for glyph in glyphs)
    if seen.second in scores and not has_accent:
        scores[seen.second] += SECOND_SAY + PER_TRUST * seen.trust
    choice = max(_doubts(scores, seen), key=lambda choice: choice.risk)
    if choice.text != read:
        repairs.append(f"{candidates[choice.text].rule}: {read} -> {choice.text}")
    return choice


def _doubts(scores: dict[str, float], seen: _Seen) -> Iterator[WordChoice]:
    """The best word, with each reason to doubt it."""
    best, *others = sorted(scores, key=lambda word: -scores[word])
    if others:
        chance = 1 / sum(math.exp(score - scores[best]) for score in scores.values())
        yield WordChoice(best, 1 - chance, f'"{best}" may be "{others[0]}"', others[0])
    else:
        yield WordChoice(best)
    if not is_word(best):
        is_plain = best == seen.second and seen.is_certain and seen.trust > SECOND_SURE
        risk = PLAIN_BUT_UNKNOWN if is_plain else UNKNOWN_WORD
        instead = others[0] if others and is_word(others[0]) else None
        yield WordChoice(best, risk, f'"{best}" is not a known word', instead)
    if best == seen.second:
        return
    second = seen.second
    if second and second.lower() != best.lower() and is_word(second) and seen.trust > SECOND_FAIR:
        yield WordChoice(best, DISPUTED, f'the readers disagree: "{best}" or "{second}"', second)
    if best != seen.read and best.replace(" ", "") != unaccented(seen.read):
        yield WordChoice(best, REPAIRED, f'"{seen.read}" was repaired to "{best}"', seen.read)


def _language_score(word: str, read: str, before: str, after: str) -> float:
    parts = word.split()
    score = sum(map(word_score, parts)) + sum(map(pair_score, [before, *parts], [*parts, after]))
    if word[0].isupper() and not read[0].isupper():
        score += ADDED_CAPITAL
    if word[0].isupper() and word_count(word):
        score += CAPITAL
    return score


def _candidates(glyphs: list[Glyph], seen: _Seen) -> dict[str, _Candidate]:
    """The readings of a word, each by the rule that supports it best."""
    found: dict[str, _Candidate] = {}
    for offer in (*_second_choices(glyphs), *_repairs(seen)):
        is_english = re.fullmatch(r"[A-Za-z']+( [A-Za-z']+)*", offer.word)
        if is_english and (offer.word not in found or offer.support > found[offer.word].support):
            found[offer.word] = offer
    found[seen.read] = _Candidate(seen.read, 0.0, "")
    if seen.is_plain_name:
        return {word: each for word, each in found.items() if word.replace(" ", "") == seen.read}
    return found


def _second_choices(glyphs: list[Glyph]) -> Iterator[_Candidate]:
    """The word with one or two letters that the first reader thought less likely, or nearly saw."""
    edits = []
    for at, glyph in enumerate(glyphs):
        for char, p in glyph.odds.items():
            if char != glyph.char and p > 0:
                edits.append(_Edit(at, 1, char, math.log(p / glyph.certainty)))
        for char, p in glyph.missed.items():
            if at or char != " ":
                edits.append(_Edit(at, 0, char, math.log(p / max(1 - p, LEAST_ABSENCE))))
    edits = sorted(edits, key=lambda edit: -edit.support)[:MOST_EDITS]
    for chosen in [*combinations(edits, 1), *combinations(edits, 2)]:
        word = text_of(glyphs)
        for edit in sorted(chosen, reverse=True):
            word = word[: edit.at] + edit.char + word[edit.at + edit.width :]
        yield _Candidate(word, sum(edit.support for edit in chosen), "second choice")


def _repairs(seen: _Seen) -> Iterator[_Candidate]:
    read = seen.read
    doubt = math.log(max(1 - seen.certainty, LEAST_DOUBT))
    if seen.second:
        support = max(doubt, SECOND_AT_LEAST) + PER_EDIT * Levenshtein.distance(read, seen.second)
        yield _Candidate(seen.second, support, "second reader")
    if word_count(read):
        return
    if len(read) > 1:
        for word in filter(word_count, confusions.variants(read)):
            yield _Candidate(word, doubt + CONFUSION, "confusion")
    is_one_word = seen.second == read and len(read) <= LONGEST_WORD
    for at in range(1, len(read)):
        if word_count(read[:at]) and word_count(read[at:]):
            yield _Candidate(f"{read[:at]} {read[at:]}", UNSEEN_SPACE if is_one_word else LOST_SPACE, "space")
    bare = unaccented(read).replace("'", "")
    if word_count(bare):
        is_likely = len(bare) <= SHORT_WORD or "'" in read
        yield _Candidate(bare, SPECK if is_likely else SPECK_ON_LONG_WORD, "speck")
