"""What English makes likely, for repairing text that OCR has read: words, hyphens and punctuation."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from idiomkit.languages.english import PREFIXES, word_count, word_set
from idiomkit.languages.lexicon import english_bigrams, english_words

_SUFFIXES = word_set("ness less lessly fully ship hood able ward ant age ate ion ling ting ted red led")
_ALL_WORDS = 5e11  # the size of the corpus behind the word counts
_ALL_PAIRS = 1.2e13
UNKNOWN = math.log(20 / _ALL_WORDS)


@dataclass(frozen=True)
class Print:
    """What a book's own English makes likely."""

    commas: float = 0.015  # the share of the gaps between words that have one
    worn: bool = False  # so many letters are unsure that a rare comma may be a speck or a broken semicolon
    compounds: frozenset[str] = frozenset()  # hyphenated words seen within a line


def word_score(word: str) -> float:
    """The log of a word's probability."""
    if word.isdigit():
        return math.log(1e-6)
    count = word_count(word)
    odd_case = word[1:] != word[1:].lower() and not word.isupper()
    return max(math.log(count / _ALL_WORDS), UNKNOWN + 3) - 8 * odd_case if count else UNKNOWN


def pair_score(first: str, second: str) -> float:
    """The log of how much more often than by chance two words follow each other."""
    first, second = first.lower(), second.lower()
    counts = english_words()
    if first not in counts or second not in counts:
        return 0.0
    by_chance = counts[first] * counts[second] / _ALL_WORDS**2 * _ALL_PAIRS
    if seen := english_bigrams().get(f"{first} {second}"):
        return math.log(seen / by_chance)
    return min(0.0, math.log(3e6 / by_chance))  # the list stops at about twice this count


def hyphen_is_real(before: str, after: str, compounds: Container[str] = ()) -> float:
    """The chance that a hyphen at a line's end belongs to the word.

    `before` and `after` are the parts on each line; `compounds` are the hyphenated words
    that the book prints within a line.
    """
    left, right = before.rpartition("-")[2], after.partition("-")[0]
    if f"{left}-{right}".lower() in compounds:
        return 0.9 if word_count(left + right) else 0.99
    if (
        right[:1].isupper()
        or (left == "self" and right != "ish")
        or not (left + right).replace("'", "").isalpha()
    ):
        return 0.9
    both_words = min(word_count(left), word_count(right)) > 0
    if "-" in before + after:  # printers divide a compound at a hyphen that it has
        return 0.97 if both_words or not word_count(left + right) else 0.2
    if (joined := word_count(left + right)) and (left + right).lower() in english_words():
        if not both_words or min(len(left), len(right)) < 4 or right in _SUFFIXES:
            return 0.01
        # Books differ on "half-hearted" and the like; the rarer the word, the likelier its hyphen.
        if joined < 3e5 and left not in PREFIXES:
            return 0.6
        return 0.25 if joined < 3e6 else 0.01
    if both_words and min(len(left), len(right)) > 1 and (not joined or right in english_words()):
        if joined:
            return 0.4
        return 0.93 if right in english_words() else 0.45
    return 0.03 if joined else 0.3


# For each mark that was printed, how often worn type and specks make a reader see each mark.
_SEEN_AS = {
    ";": {";": 0.80, ":": 0.15, ",": 0.02, ".": 0.015, "": 0.01},
    ",": {",": 0.85, ".": 0.11, ";": 0.004, ":": 0.002, "": 0.03},
    ".": {".": 0.92, ",": 0.03, ";": 0.002, ":": 0.004, "": 0.04},
    ":": {":": 0.92, ";": 0.04, ".": 0.02, ",": 0.002, "": 0.01},
    "": {"": 0.99, ".": 0.005, ",": 0.0012, ":": 0.0004, ";": 0.00005},
}
_NEVER_LAST = word_set("a an the and or one's his their my your very")
AFTER_COMMA = word_set("and or but etc which who yet then nor")


def punctuation_odds(
    readings: Sequence[Mapping[str, float]],
    before: str,
    after: str,
    fit: Mapping[str, float],
    *,
    divides: bool,
    commas: float,
) -> dict[str, float]:
    """The chance of each mark ("" for none) between two words, given what each reader saw there.

    `fit` weighs marks by any other evidence. `divides` says that a semicolon may end a sense here,
    which makes it a common mark, and `commas` is how common those are.
    """
    odds = {"": 0.8, ";": 0.17 if divides else 0.0006, ",": commas, ".": 0.0002, ":": 0.0002}
    odds = {mark: prior * fit.get(mark, 1) for mark, prior in odds.items()}
    if after[:1].isupper():
        odds["."] *= 20
    if before == "etc.":  # it ends a phrase, and so mostly a sense
        odds[""] /= 100
    if before.endswith((".", '"')):  # readers run a mark together with the stop or quotation mark before it
        readings = [{**seen, ";": seen.get(";", 0) + 0.04} for seen in readings]
        odds[":"] /= 10
    if before.lower() in _NEVER_LAST:
        odds[""] *= 30
    if after in AFTER_COMMA:
        odds[";"] /= 20
        odds[","] *= 3
    odds[""] *= math.exp(max(-2.0, min(2.0, 0.7 * pair_score(before, after))))
    for trust, seen in zip((1.0, 0.7), readings, strict=False):  # the readers share one flawed picture
        for mark in odds:
            odds[mark] *= sum(p * _SEEN_AS[mark].get(sign, 0.001) for sign, p in seen.items()) ** trust
    total = sum(odds.values())
    return {mark: value / total for mark, value in odds.items()}
