"""What English makes likely, for repairing text that OCR has read: words, hyphens and punctuation."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from idiomkit.languages.english import PREFIXES, word_count, word_set
from idiomkit.languages.lexicon import english_bigrams, english_words

_SUFFIXES = word_set("ness less lessly fully ship hood able ward ant age ate ion ling ting ted red led")
_ALL_WORDS = 5e11  # the size of the corpus behind the word counts
_ALL_PAIRS = 1.2e13
_UNLISTED_PAIR = 3e6  # its count at most; the list stops at about twice this
UNKNOWN = math.log(20 / _ALL_WORDS)
_RAREST_KNOWN = UNKNOWN + 3
_NUMBER = math.log(1e-6)

# The chance that a hyphen at a line's end belongs to its word, by what the parts on each side make
_PRINTED_COMPOUND, _PRINTED_BOTH_WAYS = 0.99, 0.9  # the book has them with a hyphen within a line
_ALWAYS_HYPHENATED = 0.9  # anti-Qin, self-made, 18-year
_LONGER_COMPOUND, _WORD_IN_COMPOUND = 0.97, 0.2  # devil-may-/care; well-in-/tentioned
_TWO_WORDS, _TWO_WORDS_OR_DERIVED, _BEFORE_DERIVED = 0.93, 0.4, 0.45  # a derived word is not itself listed
_RARE_LISTED, _UNCOMMON_LISTED, _ONE_LISTED_WORD = 0.6, 0.25, 0.01
_ONE_DERIVED_WORD, _NO_KNOWN_WORD = 0.03, 0.3
_RARE_WORD, _COMMON_WORD = 3e5, 3e6  # uses in the counts
_SHORTEST_PART = 4  # letters, of a compound that is also written as one word


@dataclass(frozen=True)
class Print:
    """What a book's own English makes likely."""

    commas: float = 0.015  # the share of the gaps between words that have one
    worn: bool = False  # so many letters are unsure that a rare comma may be a speck or a broken semicolon
    compounds: frozenset[str] = frozenset()  # hyphenated words seen within a line


def word_score(word: str) -> float:
    """The log of a word's probability."""
    if word.isdigit():
        return _NUMBER
    count = word_count(word)
    if not count:
        return UNKNOWN
    return max(math.log(count / _ALL_WORDS), _RAREST_KNOWN)


def pair_score(first: str, second: str) -> float:
    """The log of how much more often than by chance two words follow each other."""
    first, second = first.lower(), second.lower()
    counts = english_words()
    if first not in counts or second not in counts:
        return 0.0
    by_chance = counts[first] * counts[second] / _ALL_WORDS**2 * _ALL_PAIRS
    if seen := english_bigrams().get(f"{first} {second}"):
        return math.log(seen / by_chance)
    return min(0.0, math.log(_UNLISTED_PAIR / by_chance))


def hyphen_is_real(before: str, after: str, compounds: Container[str] = ()) -> float:
    """The chance that a hyphen at a line's end belongs to the word.

    `before` and `after` are the parts on each line; `compounds` are the hyphenated words
    that the book prints within a line.
    """
    left = before.rpartition("-")[2]
    right = after.partition("-")[0]
    joined = word_count(left + right)
    if f"{left}-{right}".lower() in compounds:
        return _PRINTED_BOTH_WAYS if joined else _PRINTED_COMPOUND
    is_of_letters = (left + right).replace("'", "").isalpha()
    if right[:1].isupper() or (left == "self" and right != "ish") or not is_of_letters:
        return _ALWAYS_HYPHENATED

    are_words = bool(word_count(left) and word_count(right))
    shorter = min(len(left), len(right))
    if "-" in before + after:  # printers divide a compound at a hyphen that it has
        return _LONGER_COMPOUND if are_words or not joined else _WORD_IN_COMPOUND
    if joined and (left + right).lower() in english_words():
        if not are_words or shorter < _SHORTEST_PART or right in _SUFFIXES:
            return _ONE_LISTED_WORD
        # Books differ on "half-hearted" and the like; the rarer the word, the likelier its hyphen.
        if joined < _RARE_WORD and left not in PREFIXES:
            return _RARE_LISTED
        return _UNCOMMON_LISTED if joined < _COMMON_WORD else _ONE_LISTED_WORD
    may_be_compound = are_words and shorter > 1
    if may_be_compound and right in english_words():
        return _TWO_WORDS_OR_DERIVED if joined else _TWO_WORDS
    if joined:
        return _ONE_DERIVED_WORD
    return _BEFORE_DERIVED if may_be_compound else _NO_KNOWN_WORD


# For each mark that was printed, how often worn type and specks make a reader see each mark.
_SEEN_AS = {
    ";": {";": 0.80, ":": 0.15, ",": 0.02, ".": 0.015, "": 0.01},
    ",": {",": 0.85, ".": 0.11, ";": 0.004, ":": 0.002, "": 0.03},
    ".": {".": 0.92, ",": 0.03, ";": 0.002, ":": 0.004, "": 0.04},
    ":": {":": 0.92, ";": 0.04, ".": 0.02, ",": 0.002, "": 0.01},
    "": {"": 0.99, ".": 0.005, ",": 0.0012, ":": 0.0004, ";": 0.00005},
}
_NEVER_SEEN = 0.001  # for any other sign
_USUAL_MARKS = {"": 0.8, ";": 0.0006, ".": 0.0002, ":": 0.0002}  # the share of the gaps that have each
_DIVIDING_SEMICOLONS = 0.17  # their share, where they end senses
# How many times likelier the words round a gap make a mark
_BEFORE_CAPITAL = {".": 20.0}
_WITHIN_PHRASE = {"": 30.0}
_BEFORE_CONJUNCTION = {";": 1 / 20, ",": 3.0}
_PAIR_WEIGHT, _PAIR_LIMIT = 0.7, 2.0  # of the log of how often two words follow each other
_TRUST = (1.0, 0.7)  # in the first reader and in the second, which shares its flawed picture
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
    odds = {**_USUAL_MARKS, ",": commas}
    if divides:
        odds[";"] = _DIVIDING_SEMICOLONS
    for factors in (fit, *_by_context(before, after)):
        for mark, factor in factors.items():
            odds[mark] *= factor
    for trust, seen in zip(_TRUST, readings, strict=False):
        for mark in odds:
            odds[mark] *= sum(p * _SEEN_AS[mark].get(sign, _NEVER_SEEN) for sign, p in seen.items()) ** trust
    total = sum(odds.values())
    return {mark: value / total for mark, value in odds.items()}


def _by_context(before: str, after: str) -> Iterator[Mapping[str, float]]:
    if after[:1].isupper():
        yield _BEFORE_CAPITAL
    if before.lower() in _NEVER_LAST:
        yield _WITHIN_PHRASE
    if after in AFTER_COMMA:
        yield _BEFORE_CONJUNCTION
    as_pair = _PAIR_WEIGHT * pair_score(before, after)
    yield {"": math.exp(max(-_PAIR_LIMIT, min(_PAIR_LIMIT, as_pair)))}
