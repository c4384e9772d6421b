"""What may have been printed where a word was read, and how often such a slip happens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache

from idiomkit.cleaning.confusions import variants
from idiomkit.languages.lexicon import english_words

LONGEST_WORD = 30
SPELLINGS = {"our": "or", "ise": "ize", "ice": "ize", "ence": "ense", "ll": "l", "gement": "gment"}
OUTLINES = ("bdhk", "filtj", "frt", "aceos", "mnruvw", "gpqy")
"""Letters of like height and outline, which worn type confuses more than it does others."""

# The log-odds that one use of a word suffers each kind of slip.
KNOWN_CONFUSION, LIKE_OUTLINE, LOST_APOSTROPHE = -6.5, -7.5, -5.0
LETTER_ADDED_OR_LOST, OTHER_SLIP = -9.5, -11.0
LOST_SPACE, STRAY_SPACE = -7.5, -9.5


@cache
def _sorted_words() -> list[str]:
    return sorted(english_words())


@cache
def _letters_after(start: str) -> str:
    """Those with which some listed word goes on from `start`. They spare trying the whole alphabet."""
    words, letters = _sorted_words(), "s" if start.endswith("'") else ""  # any word has a possessive
    place = bisect_right(words, start)
    while place < len(words) and words[place].startswith(start):
        letters += words[place][len(start)]
        place = bisect_left(words, start + chr(ord(letters[-1]) + 1), place)
    return letters.replace("'", "")


def _slips(word: str) -> Iterator[tuple[str, float]]:
    for variant in variants(word):
        yield variant, KNOWN_CONFUSION
    if word.endswith(("s", "nt")):
        yield f"{word[:-1]}'{word[-1]}", LOST_APOSTROPHE
    for place in range(len(word) + 1):
        before, read, after = word[:place], word[place : place + 1], word[place + 1 :]
        alike = "".join(outline for outline in OUTLINES if read in outline)
        if read:
            yield before + after, LETTER_ADDED_OR_LOST
            yield before + after[:1] + read + after[1:], OTHER_SLIP
        for letter in _letters_after(before):
            yield before + letter + read + after, LETTER_ADDED_OR_LOST
            if read:
                yield before + letter + after, LIKE_OUTLINE if letter in alike else OTHER_SLIP


def _is_choice(word: str, other: str) -> bool:
    """An ending, or British against American spelling, is the writer's choice and no sign of a slip."""
    stem, longer = sorted((word, other), key=len)
    tense = word[:-1] == other[:-1] and {word[-1], other[-1]} == {"s", "d"}
    ending = longer in (f"{stem}s", f"{stem}d") or (len(stem) > 3 and longer == f"{stem}y")
    return tense or ending or (len(stem) > 4 and _american(word) == _american(other))


def _american(word: str) -> str:
    for british, american in SPELLINGS.items():
        word = word.replace(british, american)
    return word


@lru_cache(maxsize=100_000)
def misreadings(word: str) -> dict[str, float]:
    """The listed words one slip away from `word`, each with the log-odds of that slip."""
    if len(word) > LONGEST_WORD:
        return {}
    words = english_words()
    found: dict[str, float] = {}
    for other, odds in _slips(word):
        if other.removesuffix("'s") in words and other != word and not _is_choice(word, other):
            found[other] = max(odds, found.get(other, odds))
    return found


def halves(word: str) -> Iterator[tuple[str, str]]:
    """The ways to read `word` as two."""
    words = english_words()
    for place in range(1, len(word) if len(word) <= LONGEST_WORD else 0):
        if word[:place] in words and word[place:].removesuffix("'s") in words:
            yield word[:place], word[place:]
