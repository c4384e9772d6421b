"""English, the usual target: what is a word, and how a text divides into tokens."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from idiomkit.languages.lexicon import english_tags, english_words

STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ABBREVIATIONS = word_set(
    "sb sth etc lit fig e.g i.e mt mr mrs dr st esp usu vs cf a.m p.m b.c a.d s.o s.th coll"
)
UNFINISHED = word_set("a an the and or nor but than whose its their")  # no phrase ends in one
_SHORT_WORDS = word_set("ox oh ah ye lo li ma pa ax")  # the word list has few under three letters
_NOT_WORDS = word_set("cd pc ii al id co de la pm re hi")
_ENDINGS = word_set("'s ' n't 'll 'd 're 've s es ly ed d ing ness less er")
PREFIXES = word_set("un over under out re mis non multi")
_JOINED_PREFIXES = word_set("dis pre fore inter self counter")
_TO_BRITISH = {"or": "our", "er": "re", "iz": "is", "ense": "ence", "led": "lled", "ling": "lling"}
_RARE = 1e3  # the count of a word that only the tagger knows


def _relatives(word: str) -> Iterator[str]:
    """Listed words that `word` may be made from. The list is British and has few derived forms."""
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= (1 if "'" in ending else 4):
            yield word.removesuffix(ending)
    yield from (
        word.removeprefix(start)
        for start in PREFIXES | _JOINED_PREFIXES
        if word.startswith(start) and len(word) > len(start) + 4
    )
    if word.endswith("bly"):
        yield word[:-1] + "e"


def _listed_count(word: str) -> float:
    counts = english_words()
    if word in ABBREVIATIONS or word in _SHORT_WORDS:
        return 3e8 if word in ("sb", "sth", "etc") else 1e6
    if word in counts:
        return 1e4 if word in _NOT_WORDS else counts[word]
    if len(word) <= 4:
        return 0
    for american, british in _TO_BRITISH.items():
        start, found, end = word.rpartition(american)
        if found and len(start) > 1 and start + british + end in counts:
            return counts[start + british + end]
    return 0


@lru_cache(maxsize=50_000)
def word_count(word: str) -> float:
    """How often a word is used, allowing for American spelling and derived forms. 0 if it is no word."""
    word, counts = word.lower(), english_words()
    if listed := _listed_count(word):
        return listed
    share = 0.1 if "'" in word else 0.001
    derived = max((share * counts.get(stem, 0) for stem in _relatives(word)), default=0)
    if derived:
        return derived
    return _RARE if len(word) > 3 and word in english_tags() else 0


def is_word(text: str, *, derived: bool = True) -> bool:
    """True if every run of letters in `text` is an English word.

    Without `derived`, `text` must itself be listed, since a misread word can look like a derived one.
    """
    if not derived:
        return _listed_count(text.lower()) > 0
    return all(word_count(word) for word in re.findall(r"[^\W\d_]+(?:'[a-z]+)?", text))


@cache
def _token_pattern(compounds: bool, clitics: bool) -> re.Pattern[str]:
    apart = ""
    joiners = "-" if compounds else ""
    if clitics:
        apart = r"\bcan(?=not\b)|\w+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|"
    else:
        joiners += "'’"
    word = rf"\w+(?:[{joiners}]\w+)*" if joiners else r"\w+"
    return re.compile(rf"{apart}\d+(?:[,.]\d+)+|{word}|\.+|\S", re.IGNORECASE)


def token_spans(text: str, *, compounds: bool = True, clitics: bool = True) -> Iterator[re.Match[str]]:
    """The tokens with their places.

    Without `compounds` a hyphen divides words; without `clitics` "don't" is one.
    """
    return _token_pattern(compounds, clitics).finditer(text)


def tokenise(text: str, *, compounds: bool = True, clitics: bool = True) -> list[str]:
    """Hyphenated words and numbers stay whole; clitics such as n't and each mark are tokens."""
    return _token_pattern(compounds, clitics).findall(text)
