"""How likely a run of English words is, by the dataset's own habits and by counts from the web."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat

from idiomkit.languages.english import is_word, token_spans, tokenise
from idiomkit.languages.lexicon import english_bigrams, english_tags, english_words

EDGE = "|"
"""Stands for the start or the end of a translation."""

# symspellpy's counts come from a trillion words. Its pair counts are 64 times the true ones,
# and it lists no pair that was seen under 100,000 times.
WEB_WORDS, PAIR_SCALE, PAIR_FLOOR = 1e12, 64, 100_000
DISCOUNT = 0.85
WEB_WEIGHT = 12  # the web's say after a word, in words of the dataset
HABIT = 3  # times as often as by chance
UNKNOWN = 2e-9
_TEXTS_IN_HAND = 200  # every rule looks at each translation of an idiom

Row = tuple[str, ...]


@lru_cache(maxsize=_TEXTS_IN_HAND)
def spans(text: str) -> list[re.Match[str]]:
    """The tokens as the model has them: each part of a compound, and contractions whole."""
    return list(token_spans(text, compounds=False, clitics=False))


@lru_cache(maxsize=_TEXTS_IN_HAND)
def tokens(text: str) -> Row:
    """The same in lower case, with edges so that each has two tokens before it."""
    return EDGE, EDGE, *tokenise(text.lower().replace("’", "'"), compounds=False, clitics=False), EDGE


@cache
def _tag(token: str) -> str:
    if token.endswith("'s"):
        return "PRP$"
    return english_tags().get(token, "NN") if token[0].isalpha() else token


@cache
def _on_web(token: str) -> float:
    if not token[0].isalpha():
        return 0.15 if token == EDGE else 0.005
    if token in english_words():
        return english_words()[token] / WEB_WORDS
    if token.endswith("'s"):
        return _on_web(token[:-2]) / 50
    return UNKNOWN * (10 if is_word(token) else 0.5 ** min(max(len(token) - 4, 0), 20))


def _trigrams(row: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    return zip(row, row[1:], row[2:], strict=False)


class _Followers(dict[str, int]):
    """How often each token follows one context."""

    total = 0

    def add(self, token: str, count: int) -> None:
        self.total += count
        if seen := self.get(token, 0) + count:
            self[token] = seen
        else:
            del self[token]

    def blend(self, token: str, fallback: float, weight: float) -> float:
        """Discounted counts, with `fallback` given the rest and `weight` more sightings."""
        if not self.total:
            return fallback
        own = self.get(token, DISCOUNT) - DISCOUNT
        return (own + (DISCOUNT * len(self) + weight) * fallback) / (self.total + weight)


class _Counts:
    """What follows no context, one token, and two."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self.anywhere = _Followers()
        self.after_one: dict[str, _Followers] = defaultdict(_Followers)
        self.after_two: dict[tuple[str, str], _Followers] = defaultdict(_Followers)
        self.add(Counter(chain.from_iterable(map(_trigrams, rows))).items())

    def add(self, counts: Iterable[tuple[tuple[str, str, str], int]]) -> None:
        for (first, second, token), count in counts:
            self.anywhere.add(token, count)
            self.after_one[second].add(token, count)
            self.after_two[first, second].add(token, count)


class English:
    """A trigram model of the dataset, which falls back on word pairs from the web and on grammar."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._web, self._pairs = english_words(), english_bigrams()
        self._known = set(map(tokens, texts))
        self._left_out: set[Row] = set()
        self._words = _Counts(self._known)
        self._tags = _Counts([*map(_tag, row)] for row in self._known)

    def _add(self, row: Sequence[str], count: int) -> None:
        self._words.add(zip(_trigrams(row), repeat(count)))
        self._tags.add(zip(_trigrams([*map(_tag, row)]), repeat(count)))

    def leave_out(self, *texts: str) -> None:
        """Forget these texts until the next call, so that they cannot vouch for themselves."""
        rows = self._known.intersection(map(tokens, texts))
        for row in self._left_out - rows:
            self._add(row, 1)
        for row in rows - self._left_out:
            self._add(row, -1)
        self._left_out = rows

    def commonness(self, word: str) -> float:
        """The log of a word's chance, whatever stands around it."""
        return math.log(self._alone(word))

    def uses(self, word: str) -> int:
        return self._words.anywhere.get(word, 0)

    def has_pair(self, first: str, second: str) -> bool:
        return second in self._words.after_one[first] or f"{first} {second}" in self._pairs

    def is_habit(self, first: str, second: str) -> bool:
        """True for two words that the dataset keeps putting together, or the web does far above chance."""
        if not (first[0].isalpha() and second[0].isalpha()):
            return False
        by_chance = self._web.get(first, 0) * self._web.get(second, 0) / WEB_WORDS
        on_web = self._pairs.get(f"{first} {second}", 0) / PAIR_SCALE
        return self._words.after_one[first].get(second, 0) > 1 or on_web > HABIT * by_chance > 0

    def is_usual(self, first: str, word: str, last: str) -> bool:
        """True where the dataset has these three words together elsewhere, more than once."""
        return self._words.after_two[first, word].get(last, 0) > 1

    def log_chance(self, row: Sequence[str], least: float = -math.inf) -> float:
        """Of the tokens after the first two, which are only their context. It stops once below `least`."""
        total = 0.0
        for first, second, token in _trigrams(row):
            if total < least:
                break
            total += math.log(self._chance(first, second, token))
        return total

    def _chance(self, first: str, second: str, token: str) -> float:
        chance = min(self._alone(token) * self._grammar(first, second, token), 0.5)
        if second in self._web and token in self._web:
            seen = self._web[second]
            if pair := self._pairs.get(f"{second} {token}"):
                on_web = min(pair / PAIR_SCALE / seen, 1.0)
            else:
                on_web = min(chance, 0.3 * PAIR_FLOOR / seen)
            chance = 0.3 * chance + 0.7 * on_web
        chance = self._words.after_one[second].blend(token, chance, WEB_WEIGHT)
        followers = self._words.after_two.get((first, second))
        return followers.blend(token, chance, 2) if followers else chance

    def _alone(self, token: str) -> float:
        return self._words.anywhere.blend(token, _on_web(token), 20_000)

    def _grammar(self, first: str, second: str, token: str) -> float:
        """How much likelier the token's part of speech is here than anywhere."""
        tag, before = _tag(token), _tag(second)
        anywhere = self._tags.anywhere.blend(tag, 0.02, 50)
        after_one = self._tags.after_one[before].blend(tag, anywhere, 30)
        return self._tags.after_two[_tag(first), before].blend(tag, after_one, 30) / anywhere
