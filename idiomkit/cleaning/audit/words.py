"""Wrong words: look-alikes that make a real word, non-words, and lost or stray spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from idiomkit.cleaning.audit.findings import AuditedTexts, Finding, chance
from idiomkit.cleaning.audit.misreadings import (
    KNOWN_CONFUSION,
    LIKE_OUTLINE,
    LOST_SPACE,
    STRAY_SPACE,
    halves,
    misreadings,
)
from idiomkit.cleaning.audit.ngrams import WEB_WORDS, English, Row, spans, tokens
from idiomkit.languages.english import ABBREVIATIONS, is_word
from idiomkit.languages.lexicon import english_words
from idiomkit.languages.pinyin import is_pinyin, pinyin_keys

TRUST = 0.7
"""Counts overstate what they know, so their log-odds are shrunk by this factor."""
FAINTEST = -6.0
"""The least log-odds worth keeping, in case a stronger language model thinks more of them."""
NOT_BY_OCR = -4.0
UNLISTED_WORD = 0.15
RARE_WORDS = 0.3
"""Dictionaries love rare words, so this share of a commoner word's advantage is taken back."""
LITTLE_WORD = 2000
"""A word that is commoner than one in this many has little meaning of its own."""
SAME_IDIOM = 2.5
"""The log-odds that a word gains when another translation of the idiom has it too."""


WITNESSES = 2
"""A real word is only replaced where this many things speak for the other one. `_witnesses` lists them."""
CLEAR = 0.9
"""Below this score it takes one more."""
DISCOUNTS = (0.5, 0.8, 0.9)
"""The share of its score that a doubt without a suggestion keeps, by its witnesses."""
SELDOM = 5
"""A word that the dataset uses more often than this is no slip for its outline alone."""
_PLAIN_WORD = re.compile(r"(?:[a-z]+|[A-Z][a-z]{2,})(?:['’][a-z]+)?")  # lily, Heaven's
_ABBREVIATING = re.compile(r"^\.\w|^\d|\b\w\.\w$|\b[b-hj-z]['’]s")  # a.m., 4th, p's and q's


@dataclass(frozen=True, slots=True)
class Alternative:
    """Another way to read a stretch of a text."""

    start: int
    end: int
    read: str
    replacement: str
    reason: str
    prior: float  # the log-odds of such a slip
    gain: float  # the log of how much likelier the text becomes
    witnesses: int

    @property
    def log_odds(self) -> float:
        return self.prior + self.gain

    def finding(self) -> Finding:
        score, span = chance(TRUST * self.log_odds), (self.start, self.end)
        if self.witnesses < WITNESSES + (score < CLEAR):
            score *= DISCOUNTS[max(self.witnesses, 0)]
            return Finding(score, f'"{self.read}" is unusual here', *span, kind="spelling")
        return Finding(score, self.reason, *span, self.replacement, kind="spelling")


def rereadings(
    english: English, passage: AuditedTexts, text: str, idiom_words: Counter[str]
) -> Iterator[Alternative]:
    """Each plausible other reading of a word or of two neighbours.

    `idiom_words` counts the idiom's translations, from any source, that hold each word.
    """
    row, places = tokens(text), spans(text)
    if len(places) != len(row) - 3:  # the row has two marks before the words, and one after
        return
    for number, span in enumerate(places):
        at = number + 2
        if english.is_usual(*row[at - 1 : at + 2]) or not _is_checkable(span):
            continue
        as_read: dict[int, float] = {}
        for width, words, slip, reason in _alternatives(english, passage, row, at):
            before, after = row[at - 2 : at], row[at + width : at + width + 2]
            if width not in as_read:
                as_read[width] = english.log_chance([*before, *row[at : at + width], *after])
            prior, gain, witnesses = slip, -as_read[width], WITNESSES + 1
            if span[0][0].isupper():  # it may be a name
                prior -= 3
            if one_for_one := width == len(words) == 1:
                gain -= RARE_WORDS * (english.commonness(words[0]) - english.commonness(row[at]))
                support = _is_topic(words[0], idiom_words, 0) - _is_topic(row[at], idiom_words, 1)
                prior += SAME_IDIOM * support
            gain += english.log_chance([*before, *words, *after], least=FAINTEST - prior - gain)
            if prior + gain <= FAINTEST or _is_romanised(passage, row[at]):
                continue
            if one_for_one and (_seems_meant(row[at]) or "-" in (row[at - 1], row[at + 1])):
                witnesses = _witnesses(english, row[at - 1 : at + 2], words[0], slip, idiom_words)
            elif width == 2 and is_word(row[at]) and is_word(row[at + 1]):
                witnesses = WITNESSES  # two real words may be meant, so only a clear case joins them
            start, end = span.start(), places[number + width - 1].end()
            read, meant = text[start:end], _in_case_of(span[0], " ".join(words))
            yield Alternative(start, end, read, meant, reason.format(read, meant), prior, gain, witnesses)


def _seems_meant(word: str) -> bool:
    """True for a word, and for what a writer could make of one, such as "incommunicative"."""
    stems = (re.sub("^(?:in|im|be)(?=.{4})", "", word), re.sub(r"(?<=.{2})(?:(.)\1ery|e?ry)$", r"\1", word))
    return any(map(is_word, (word, *stems)))


def _witnesses(english: English, three: Row, other: str, slip: float, idiom_words: Counter[str]) -> int:
    """How much speaks for `other` in place of the middle word, beyond its being commoner.

    Each neighbour that it habitually stands by counts, as do a slip that worn type is known for and another
    translation of the idiom that has it. A neighbour that the word as read stands by counts against.
    """
    before, word, after = three
    if "-" in (before, after) or 3 * english.uses(other) < english.uses(word):
        return 0  # the parts of "shilly-shally" are no words, and a slip is rarer than its word
    fits = english.is_habit(before, other) + english.is_habit(other, after)
    against = english.is_habit(before, word) + english.is_habit(word, after)
    known_slip = slip >= (KNOWN_CONFUSION if english.uses(word) > SELDOM else LIKE_OUTLINE)
    return fits and fits - against + known_slip + _is_topic(other, idiom_words, 0)


def _alternatives(
    english: English, passage: AuditedTexts, row: Row, at: int
) -> Iterator[tuple[int, list[str], float, str]]:
    """How many tokens to replace, with what, the log-odds of that slip, and the reason to give."""
    before, word, after = row[at - 1 : at + 2]
    real, listed = is_word(word), english_words()
    if passage.by_ocr or not real:
        reason = '"{}" may be a misreading of "{}"' if real else '"{}" is not a known word; perhaps "{}"'
        for other, prior in misreadings(word).items():
            if not real or english.has_pair(before, other) or english.has_pair(other, after):
                yield 1, [other], prior + (0 if passage.by_ocr else NOT_BY_OCR), reason
    if word not in listed:
        for pair in halves(word):
            # Only a space beside a little word is surely lost: "hardhearted" is a compound, "befoul" a word.
            little = max(listed.get(half, 0) for half in pair) > WEB_WORDS / LITTLE_WORD
            if little and not _seems_meant(word):
                yield 1, list(pair), LOST_SPACE, '"{}" may have lost a space'
    if after.isalpha() and word + after in listed and not passage.by_machine:
        yield 2, [word + after], STRAY_SPACE, '"{}" may be one word'
    broken = after == "-" and word + row[at + 2] in listed and not passage.by_machine
    # A hyphen between two full words, as in "new-born", is a matter of style.
    if broken and not all(len(part) > 2 and is_word(part) for part in (word, row[at + 2])):
        yield 3, [word + row[at + 2]], STRAY_SPACE, '"{}" may keep a hyphen from a line break'


def unlisted_words(english: English, passage: AuditedTexts, text: str) -> Iterator[Finding]:
    """Words that no list has and the dataset never uses again. Names are let through."""
    for span in spans(text):
        word = span[0].replace("’", "'")
        unknown = not english.uses(word) and word.islower() and _is_checkable(span) and not is_word(word)
        if unknown and not _is_romanised(passage, word):
            yield Finding(UNLISTED_WORD, f'"{span[0]}" is not a known word', *span.span(), kind="spelling")


def _is_checkable(span: re.Match[str]) -> bool:
    """False for a mark, a foreign or shouted word, an initial, and part of an abbreviation such as "a.m."."""
    around = span.string[max(span.start() - 1, 0) : span.end() + 2]
    is_plain = _PLAIN_WORD.fullmatch(span[0]) and span[0] not in ABBREVIATIONS
    return bool(is_plain) and not _ABBREVIATING.search(around)


def _is_topic(word: str, idiom_words: Counter[str], own: int) -> bool:
    """True for a word with some meaning that other translations of the idiom use."""
    return idiom_words[word] > own and english_words().get(word, 0) < WEB_WORDS / LITTLE_WORD


def _is_romanised(passage: AuditedTexts, word: str) -> bool:
    is_only_pinyin = len(word) > 1 and not is_word(word) and is_pinyin(word)
    return is_only_pinyin and word in "".join(pinyin_keys(passage.form))


def _in_case_of(model: str, words: str) -> str:
    return words.capitalize() if model[0].isupper() or words == "i" else words
