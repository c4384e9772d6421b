"""Telling the encoding of a list, a passage or a corpus."""

import re
from itertools import islice

from charset_normalizer import from_bytes

from idiomkit.errors import InputError
from idiomkit.languages import LANGUAGES, source_language
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.script import is_han, script_language

_UNICODE = ("utf_8", "utf_16")
LEGACY_ENCODINGS = {name: code for code in LANGUAGES for name in source_language(code).ENCODINGS}
_RUN = re.compile(r"[^\W\x00-\u02ff]{2,12}")
_RUNS_JUDGED = 200


def _is_plausible(run: str, language: str) -> bool:
    """True for some characters in the language's own script, or that hold a word or an idiom."""
    if script := script_language(run):
        # Garbled text has half-width kana, or hanja amid Hangul, or syllables that Korean does not use.
        is_usual_hangul = not any(map(is_han, run)) and len(run.encode("euc_kr", "ignore")) == 2 * len(run)
        return script == language and (is_usual_hangul if script == "ko" else not re.search("[ｦ-ﾟ]", run))
    text = source_language(language).cognate_key(run)
    pieces = (text[start : start + size] for size in (2, 4) for start in range(len(text) - size + 1))
    return any(piece in chinese_words() for piece in pieces)


def _makes_sense(text: str, language: str) -> bool:
    runs = [run[0] for run in islice(_RUN.finditer(text), _RUNS_JUDGED)]
    return 2 * sum(_is_plausible(run, language) for run in runs) > len(runs)


def encoding_of(content: bytes, name: object, language: str | None = None) -> str:
    """Most bytes are valid in several of the old encodings, so the text must also make sense in one."""
    legacy = [encoding for encoding, code in LEGACY_ENCODINGS.items() if language in (None, code)]
    matches = from_bytes(content, cp_isolation=[*_UNICODE, *legacy], threshold=1.0)
    texts = {encoding: str(match) for match in matches for encoding in match.could_be_from_charset}
    if unicode := [encoding for encoding in _UNICODE if encoding in texts]:
        return unicode[0]
    sensible = [each for each in legacy if _makes_sense(texts.get(each, ""), LEGACY_ENCODINGS[each])]
    # Other languages' bytes often make Hangul, which no word list here can tell from Korean.
    confirmed = [each for each in sensible if LEGACY_ENCODINGS[each] != "ko"] or sensible
    if len(confirmed) != 1:
        choices = " or ".join(confirmed or legacy)
        raise InputError(f"{name} may be in {choices}. Name its --encoding, or save it as UTF-8.")
    return confirmed[0]
