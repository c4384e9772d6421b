"""Tell the kinds of text on a dictionary page apart: CJK runs, English, romanisation and labels."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from rapidfuzz import fuzz

from idiomkit.languages import han
from idiomkit.languages.english import word_count, word_set
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.script import fold, is_cjk, unaccented

Script = Literal["cjk", "latin", "none"]

CJK = "\ue000"  # stands for any Han character, kana or Hangul in `shape`
ALIKE = 70  # percent; a text less like the one that is looked for is another text
_PLAIN = str.maketrans("‘’`´′“”″，；：（）［］！？．－　／", "'''''\"\"\",;:()[]!?.- /")
# A word in Latin letters, with any tone figures, apostrophes and hyphens of a romanisation
LATIN_WORD = re.compile(rf"[^\W\d_{CJK}①-⓿❶-➓](?:[^\W_①-⓿❶-➓]|[\u0300-\u036f]|['-](?=[^\W\d]))*")

_CLASSES = word_set(
    "n v a o adj adv vt vi prep conj pron pr num nu m mw cl part interj int intj aux av pn sv vo vp np ph "
    "phr exp expr ie pref suf suff attr det abbr opv mod adjs ono onom tw pw qw qp rv vs vst vpt vaux ptc cv"
)
_CLASS_NAMES = word_set(
    "noun verb adjective adverb pronoun preposition conjunction particle interjection numeral measure "
    "classifier counter phrase idiom expression prefix suffix auxiliary modal"
)
_HAN_CLASSES = re.compile("(?:(?:助[动動]|[名动動形副介连連助代数數量叹嘆感接]|成)[词詞]?[、,/ ]?){1,3}")


@cache
def plain(char: str) -> str:
    """The ASCII form of a quotation mark or a full-width character."""
    if unicodedata.east_asian_width(char or " ") == "F" and char.isalnum():
        return unicodedata.normalize("NFKC", char)
    return char.translate(_PLAIN)


@cache
def _shape(char: str) -> str:
    if (is_cjk(char) and char != "・") or char == "〆":
        return CJK
    return "\ufffd" if char == CJK else plain(char)


def shape(text: str) -> str:
    """`text` with plain punctuation and with one sign for all CJK characters, for patterns to match."""
    return text if text.isascii() else "".join(map(_shape, text))


def script_of(shaped: str) -> Script:
    latin = sum(map(len, LATIN_WORD.findall(shaped)))
    if CJK in shaped and 4 * shaped.count(CJK) > latin:
        return "cjk"
    return "latin" if latin else "none"


@lru_cache(maxsize=20_000)
def letters(text: str) -> str:
    """What two readings of a text are compared by: no spaces, marks, accents or case."""
    return fold("".join(char if is_cjk(char) else unaccented(char) for char in text))


class TextMatch(NamedTuple):
    start: int
    end: int
    likeness: float  # percent


def places_of(wanted: str, text: str, start: int = 0, end: int | None = None) -> list[TextMatch]:
    """Wherever some letters stand between two places of a text, or else where something like them does."""
    start = max(0, start)
    window = text[start:end]
    if not (wanted and window):
        return []
    if exact := list(re.finditer(re.escape(wanted), window)):
        return [TextMatch(start + match.start(), start + match.end(), 100) for match in exact]
    match = fuzz.partial_ratio_alignment(wanted, window.ljust(len(wanted)), score_cutoff=ALIKE)
    if match is None or match.dest_start >= len(window):
        return []
    return [TextMatch(start + match.dest_start, start + min(match.dest_end, len(window)), match.score)]


def is_listed(form: str) -> bool:
    """True if jieba's lexicon has this form, or each clause of it, in either script."""
    words = chinese_words()
    return all(
        clause in words or any(han.convert(clause, name) in words for name in ("t2s", "tw2s"))
        for clause in re.split("[，,]", form)
    )


def is_idiom(form: str) -> bool:
    return len(form) > 3 and is_listed(form)


@lru_cache(maxsize=50_000)
def englishness(word: str) -> float:
    """From -1 for a sure romanisation or foreign word to 1 for a sure English one.

    A short word tells little unless it is very common, since syllables such as "pat" and "sin" are words too.
    """
    if not word.isascii() or re.search(r"[a-z]\d", word):
        return -1.0
    counts = [word_count(part) for part in word.split("-")]
    if not all(counts):
        return -0.6
    common = math.log10(min(counts) / 1e8) / 1.5 if len(word) > 1 else 0
    return min(1.0, max(0.1, (len(word) - 3) / 3, common))


def english_letters(text: str) -> tuple[int, int]:
    """How many letters of a text are in English words, and how many in other Latin ones."""
    words = LATIN_WORD.findall(shape(text))
    english = sum(len(word) for word in words if englishness(word) >= 0)
    return english, sum(map(len, words)) - english


def reads_as_english(text: str) -> bool:
    """True if the Latin words of a text are, on balance, English."""
    return sum(map(englishness, LATIN_WORD.findall(shape(text)))) > 0


def is_word_class(text: str, *, marked: bool = False) -> bool:
    """True for a part of speech, such as "adj.", "V/N" or "名".

    One that is also an English word counts only where it is `marked` as a label, as brackets do.
    """
    if _HAN_CLASSES.fullmatch(text := text.strip()):
        return True
    words = re.findall(r"([^\W\d]+)(\.?)", text.lower())
    if marked and 0 < len(words) < 4 and any(word in _CLASS_NAMES or word == "adj" for word, _ in words):
        return True
    return bool(words) and all(
        (word in _CLASSES and word not in ("a", "o", "part"))
        or ((bool(stop) or (marked and word != "a")) and word in _CLASSES | {"idiom"})
        for word, stop in words
    )
