"""Choose the reading of one English word, between the two readers and the language."""

import math
import re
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
LANGUAGE_WEIGHT = 0.6


class WordChoice(NamedTuple):
    text: str
    risk: float = 0.0
    reason: str = ""
    instead: str | None = None


def settle_word(glyphs: list[Glyph], before: str, after: str, repairs: list[str]) -> WordChoice:
    """The likeliest reading of a word between two others. A change is appended to `repairs`."""
    read, certainty = text_of(glyphs), min(glyph.certainty for glyph in glyphs)
    second = None
    if all(glyph.other is not None for glyph in glyphs):
        second = _SPILL.sub("", "".join(glyph.other or "" for glyph in glyphs))
    if read == "1" and before and after and pair_score("i", after) > 0:
        repairs.append("confusion: 1 -> I")
        return WordChoice("I", 0.2, '"1" was repaired to "I"', read)
    if read == "i" and second in (None, read):
        return WordChoice(read, 0.4, '"i" is not a known word')
    certain = certainty > 0.97 and not any(glyph.missed for glyph in glyphs)
    if (
        (certain and second in (None, read) and word_count(read))
        or not re.search("[^\\W\\d]", read)
        or "." in read
    ):
        return WordChoice(read, 0.3 if certainty < 0.8 else 0, f'"{read}" is hard to read')

    trust = min(glyph.other_confidence for glyph in glyphs)
    # Tesseract knows no tone marks, so it has no say against an accent that is plainly there.
    accented = any(not glyph.char.isascii() and glyph.certainty >= 0.9 for glyph in glyphs)
    say = 0 if accented else 1 + 3 * trust
    candidates = _candidates(glyphs, second)
    # A name or a romanised syllable that was plainly read must not become the nearest English word.
    if not word_count(read) and (
        (second == read and certainty > 0.9 and len(read) < 7)
        or (certainty > 0.9 and is_pinyin(read) and second in (None, unaccented(read)))
    ):
        candidates = {word: found for word, found in candidates.items() if word.replace(" ", "") == read}
    scores = {
        word: visual + LANGUAGE_WEIGHT * _language_score(word, read, before, after)
        for word, (visual, _) in candidates.items()
    }
    if second in scores:
        scores[second] += say
    best, *others = sorted(scores, key=lambda word: -scores[word])
    risk = 1 - 1 / sum(math.exp(score - scores[best]) for score in scores.values())
    doubts = [
        WordChoice(best, risk, f'"{best}" may be "{others[0]}"', others[0]) if others else WordChoice(best)
    ]
    if not is_word(best):
        agreed = best == second and certain and trust > 0.85
        instead = others[0] if others and is_word(others[0]) else None
        doubts.append(WordChoice(best, 0.12 if agreed else 0.6, f'"{best}" is not a known word', instead))
    if second and second.lower() != best.lower() and is_word(second) and trust > 0.6:
        doubts.append(WordChoice(best, 0.2, f'the readers disagree: "{best}" or "{second}"', second))
    if best != read:
        repairs.append(f"{candidates[best][1]}: {read} -> {best}")
        if best != second and best.replace(" ", "") != unaccented(read):
            doubts.append(WordChoice(best, 0.2, f'"{read}" was repaired to "{best}"', read))
    elif best != second and certainty < 0.7:
        doubts.append(WordChoice(best, 0.15, f'"{best}" is hard to read'))
    return max(doubts, key=lambda choice: choice.risk)


def _language_score(word: str, read: str, before: str, after: str) -> float:
    parts = word.split()
    score = sum(map(word_score, parts)) + sum(map(pair_score, [before, *parts], [*parts, after]))
    if word[0].isupper():  # senses seldom have capitals
        if not read[0].isupper():
            score -= 3
        if word_count(word):
            score -= 2.5
    if not word.isascii():
        score -= 1
    return score


def _candidates(glyphs: list[Glyph], second: str | None) -> dict[str, tuple[float, str]]:
    """Readings of a word, each with the log of its support in the picture and the rule that offers it."""
    read = text_of(glyphs)
    found: dict[str, tuple[float, str]] = {}

    def offer(word: str, visual: float, rule: str) -> None:
        if re.fullmatch(r"[A-Za-z']+( [A-Za-z']+)*", word) and visual > found.get(word, (-99, ""))[0]:
            found[word] = visual, rule

    edits = []  # where, how many characters it replaces, with what, and the log of its odds
    for at, glyph in enumerate(glyphs):
        edits += [
            (at, 1, char, math.log(p / glyph.certainty))
            for char, p in glyph.odds.items()
            if char != glyph.char and p > 0
        ]
        edits += [
            (at, 0, char, math.log(p / max(1 - p, 0.01)))
            for char, p in glyph.missed.items()
            if at or char != " "
        ]
    edits = sorted(edits, key=lambda edit: -edit[3])[:8]
    for chosen in [*combinations(edits, 1), *combinations(edits, 2)]:
        word = read
        for at, width, char, _ in sorted(chosen, reverse=True):
            word = word[:at] + char + word[at + width :]
        offer(word, sum(edit[3] for edit in chosen), "second choice")
    doubt = math.log(max(1 - min(glyph.certainty for glyph in glyphs), 0.002))
    if second:
        offer(second, max(doubt, -4.5) - 0.7 * Levenshtein.distance(read, second), "second reader")
    if not word_count(read):
        for word in filter(word_count, confusions.variants(read) if len(read) > 1 else ()):
            offer(word, doubt - 1.5, "confusion")
        for at in range(1, len(read)):
            if word_count(read[:at]) and word_count(read[at:]):
                offer(f"{read[:at]} {read[at:]}", -10 if second == read and len(read) < 12 else -3.5, "space")
        if word_count(bare := unaccented(read).replace("'", "")):
            offer(bare, -2 if len(bare) < 4 or "'" in read else -7, "speck")
    found[read] = 0.0, ""
    return found
