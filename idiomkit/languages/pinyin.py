"""Pinyin as people type it: with tone marks, tone numbers or neither."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import takewhile

from idiomkit.languages.script import is_han, unaccented

SYLLABLE = (
    "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?(?:[iuv]?(?:[aeo]ng|[ae]n|a[io]|ei|ou|[aeo])|ing?|[iuv]n?|ui|iu)r?"
)
_ONE = re.compile(SYLLABLE)
_LETTERS = str.maketrans("vɑɡ", "uag")  # school books print a and g in these shapes
_TONE = re.compile("[aeiouAEIOU\u0308][\u0300\u0301\u0304\u0306\u030c]|[a-z:][1-5]")
_LONGEST_WORD = 150
_SAME_READING = 0.7


def toneless(text: str) -> str:
    """Only the letters, in lower case, with ü, u: and v all as u."""
    letters = unicodedata.normalize("NFKD", text).lower().translate(_LETTERS)
    return re.sub("[^a-z]", "", letters)


def syllables(reading: str) -> list[str]:
    return [word for word in re.split(r"[\s,，、;；·'’/.。!?-]+", reading) if word]


def is_pinyin(text: str) -> bool:
    """True if every word of `text` is made of pinyin syllables, as some English ones are ("change")."""
    words = [re.sub("[0-5:]", "", unaccented(word).lower().translate(_LETTERS)) for word in syllables(text)]
    return bool(words) and all(len(word) <= _LONGEST_WORD and _is_spelt(word) for word in words)


def _is_spelt(word: str) -> bool:
    ends = {0}
    for start in range(len(word)):
        if start in ends:
            ends.update(end for end in range(start + 1, start + 8) if _ONE.fullmatch(word[start:end]))
    return bool(word) and len(word) in ends


def looks_like_pinyin(text: str, form: str) -> bool:
    """True if `text` is one pinyin syllable for each character of `form`, spaced or not."""
    count = sum(map(is_han, form))
    letters = toneless(text)
    plausible = 0 < count <= 24 and len(letters) <= 6 * count
    return plausible and re.fullmatch(f"(?:{SYLLABLE}){{{count}}}", letters) is not None


def spells(text: str, form: str) -> bool:
    """True if `text` is the pinyin of `form`, give or take a character that has two readings."""
    if not (looks_like_pinyin(text, form) and is_pinyin(text)):
        return False
    return SequenceMatcher(None, toneless(text), "".join(pinyin_keys(form))).ratio() >= _SAME_READING


def words_spelling(words: Sequence[str], sentence: str) -> int:
    """How many of the first words are the sentence in pinyin. "He", which may follow, is pinyin too."""
    spelt = list(takewhile(lambda word: is_pinyin(word.strip('"“”:')), words))
    if not tone_count(" ".join(spelt)):
        return 0
    import Levenshtein

    usual = "".join(pinyin_keys(sentence))
    fits = [Levenshtein.ratio(toneless("".join(spelt[:end])), usual) for end in range(len(spelt) + 1)]
    return fits.index(max(fits))


def tone_count(text: str) -> int:
    return len(_TONE.findall(unicodedata.normalize("NFD", text)))


def is_zhuyin(text: str) -> bool:
    names = [unicodedata.name(char, "") for char in text if unicodedata.category(char) == "Lo"]
    return bool(names) and all(name.startswith("BOPOMOFO") for name in names)


@cache
def _marked(syllable: str) -> str:
    from pypinyin.contrib.tone_convert import to_tone

    return to_tone(syllable.rstrip("05"))


def with_tone_marks(reading: str) -> str:
    """hua4 she2 as huà shé. Any other reading stays as it is."""
    if not re.search("[1-5]", reading) or not is_pinyin(reading):
        return reading
    numbered = re.findall("[a-zü]+[0-5]?", reading.lower().replace("u:", "ü"))
    return " ".join(_marked(syllable) for syllable in numbered)


def reading_fault(reading: str, form: str) -> str | None:
    """Why `reading` cannot be the pinyin of `form`, if it cannot."""
    spoken, written = len(syllables(reading)), sum(map(is_han, form))
    if spoken == written or looks_like_pinyin(reading, form):
        return None
    return f"the pinyin has {spoken} syllables for {written} characters"


def pinyin_keys(form: str, readings: Iterable[str] = ()) -> list[str]:
    """Toneless, unspaced pinyin to search by: the sources' readings, and the usual one."""
    from pypinyin import lazy_pinyin

    return list(dict.fromkeys(filter(None, map(toneless, ["".join(lazy_pinyin(form)), *readings]))))
