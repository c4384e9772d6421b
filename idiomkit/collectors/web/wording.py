"""Telling a translation from the other things that a result box can say."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from enum import StrEnum

from idiomkit.collectors.answers import may_keep_characters
from idiomkit.collectors.web.profile import Phrases, Profile
from idiomkit.languages.script import fold, is_cjk
from idiomkit.languages.targets import DEFAULT_TARGET, is_english
from idiomkit.ocr.screenshots.words import is_known_word

# Common in German, French, Spanish, Italian or Dutch, yet passing for English or pinyin.
_FOREIGN_PARTICLES = re.compile(
    "der|das|dem|ein|eine|und|mit|ist|nicht|von|auf|aus|les|une|des|est|dans|pas|"
    "el|los|las|una|del|por|que|con|il|della|che|een|het"
)
_NOTICE_CHARACTERS = 200


class NotReady(StrEnum):
    """Why the box holds no translation. Each value completes "the result box ..."."""

    EMPTY = "stayed empty"
    PLACEHOLDER = "showed only a placeholder"
    UNFINISHED = "showed unfinished text"
    ECHO = "only repeated the source"
    LANGUAGE = "was in another language"
    FOREIGN = "did not look like English"
    ERROR = "showed an error"
    UNREADABLE = "could not be read by OCR"


def is_one_of(text: str, phrases: Iterable[str]) -> bool:
    return fold(text) in map(fold, phrases)


def mentioned(text: str, phrases: Iterable[str]) -> str | None:
    """The first of the phrases that `text` contains."""
    return next((phrase for phrase in phrases if phrase.casefold() in text.casefold()), None)


def notice_with(phrase: str, page_text: str) -> str:
    """The phrase and what follows it on the page, which may say how long to wait."""
    start = max(0, page_text.lower().find(phrase.lower()))
    return textwrap.shorten(page_text[start:], _NOTICE_CHARACTERS, placeholder=" …")


def has_garbled_marker(text: str) -> bool:
    """True if OCR may have made part of `text` out of "[...]"."""
    return re.search(r"[\[({][.…, ]+[\])}|JI]|\[\.|\.\]", text) is not None


def is_error(text: str, phrases: Phrases) -> bool:
    """True for a text made of nothing but the page's error phrases and placeholders."""
    rest = fold(text)
    for phrase in sorted(map(fold, phrases.error + phrases.placeholder), key=len, reverse=True):
        rest = rest.replace(phrase, "")
    return not rest and mentioned(text, phrases.error) is not None


def looks_foreign(text: str) -> bool:
    """True for another script, or for words that are mostly unknown. Names and romanisations do not count."""
    letters = [char for char in text if char.isalpha() and not is_cjk(char)]
    if sum(char > "\u024f" for char in letters) > len(letters) / 2:
        return True
    latin = "".join(" " if is_cjk(char) else char for char in text)
    words = re.findall(r"[^\W\d_]{2,}(?:-[^\W\d_]+)*", latin)
    foreign = [word for word in words if _is_foreign(word)]
    if len(foreign) == len(words) and re.search("[äößñ]|Ü", text):
        return True
    return len(foreign) >= max(2, len(words) / 2) and any(word.islower() for word in foreign)


def _is_foreign(word: str) -> bool:
    if _FOREIGN_PARTICLES.fullmatch(word.lower()):
        return True
    return len(word) > 2 and not any(map(is_known_word, (word.replace("-", ""), *word.split("-"))))


def differ(shown: str, *wanted: str) -> bool:
    """True if the page names a language, and it is none of the codes for the one wanted."""
    codes = (code.lower().partition("-")[0] for code in wanted)
    language = shown.lower().partition("-")[0]
    if language in ("", "auto", *codes):
        return False
    import langcodes

    return langcodes.tag_is_valid(language) and langcodes.get(language).has_name_data()


def fault_in(
    text: str, source: str, language: str, profile: Profile, target: str = DEFAULT_TARGET
) -> NotReady | None:
    """Why `text`, which the page marks as being in `language`, is no translation of `source`."""
    phrases = profile.phrases
    if mentioned(text, phrases.unfinished):
        return NotReady.UNFINISHED
    if not fold(text):
        return NotReady.EMPTY
    if is_one_of(text, phrases.placeholder):
        return NotReady.PLACEHOLDER
    if text.endswith(("...", "…")) and not re.search(r"…|⋯|[.。・·]{2}", source):
        return NotReady.UNFINISHED
    if is_error(text, phrases):
        return NotReady.ERROR
    if fold(text) in fold(source) and (fold(text) == fold(source) or not text.isascii()):
        return NotReady.ECHO
    if all(map(is_cjk, fold(text))) and not may_keep_characters(target):
        return NotReady.ECHO  # in the other script, or another text's
    if differ(language, target, profile.target_code(target)):
        return NotReady.LANGUAGE
    return NotReady.FOREIGN if is_english(target) and looks_foreign(text) else None


def without_gender_labels(text: str, phrases: Phrases) -> list[str]:
    """The translations in a text, cut apart at labels such as "(feminine)", which are dropped."""
    for notice in phrases.notice:
        text = re.sub(rf"{re.escape(notice)}\.?( ?learn more\.?)?", "", text, flags=re.IGNORECASE)
    pieces = re.split("|".join(map(re.escape, phrases.gender)), text) if phrases.gender else [text]
    return [piece.strip() for piece in pieces if piece.strip()]


def main_results(results: Sequence[dict[str, str]], phrases: Phrases) -> list[str]:
    """The main translation; or two, in the page's order, where it labels them by gender."""
    texts: list[str] = []
    for result in results:
        pair = without_gender_labels(result["whole"], phrases)
        texts += pair if len(pair) > 1 else without_gender_labels(result["text"], phrases)
    return texts
