"""Find the run of CJK in a line that may be a headword, and the other spellings and readings beside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from idiomkit.languages import han, source_language
from idiomkit.languages.cedict import listed_phrases
from idiomkit.languages.english import word_count
from idiomkit.languages.japanese import is_kana, reading_end, reading_start
from idiomkit.languages.korean import is_hanja
from idiomkit.languages.script import fold, is_cjk, script_language, tidy
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.scripts import CJK, LATIN_WORD, is_idiom, is_listed, is_word_class, reads_as_english, shape

Place = Literal["first", "after reading", "after gloss"]

BRACKETS = dict(zip("【[〖〔「『《〈<({", "】]〗〕」』》〉>)}", strict=True))
OPENER = f"[{re.escape(''.join(BRACKETS))}]"
CLOSER = f"[{re.escape(''.join(BRACKETS.values()))}]"
LONGEST = 24  # characters; a longer run is a sentence
_BLOT = r"[A-Za-z/|†']{1,3}"  # what a worn character is read as
_JOINS = {
    "zh": rf" ?[,、;] ?|\. |[ .·'\n]|(?:… ?){{1,2}}|,\n|\({CJK}{{1,2}} ?\) ?|{_BLOT}",
    "ja": rf"[,、] ?|[ ・\n〜~]|\({CJK}{{1,4}}\)(?={CJK})",
    "ko": rf", ?|[ \n]|\({CJK}{{1,4}}\) ?(?={CJK})",
}
_RUNS = {
    language: re.compile(
        rf"(?:(?P<open>{OPENER}) ?)?(?P<head>{CJK}(?:(?:{join})?{CJK})*)"
        rf"(?:(?(open)(?:{_BLOT}|[(.<])?) ?(?P<close>{CLOSER}))?"
    )
    for language, join in _JOINS.items()
}
_DASH_FOR_ONE = re.compile(rf"(?<![A-Za-z\d-])[-–—_](?= ?{CJK})|(?<={CJK})[-–—](?![-–—A-Za-z])")
# "12.", "* B n" or "Cl."
_LABELS = re.compile(r"(?:[\W\d_]|[①-⓿]|\b(?:[A-Za-z]|[A-Za-z][a-z\d]{1,3}(?=\.))\b)*")
_BESIDE = re.compile(
    rf"\s*(?:{OPENER}(?P<enclosed>(?s:.){{1,40}}?){CLOSER}"
    rf"|(?:[/|=-]|or\b)?\s*(?P<bare>{CJK}(?:[・ ]?{CJK})*+)(?![。.!?]))"
)


@dataclass(frozen=True)
class HeadwordCandidate:
    """The first CJK of a line, which may be a headword or part of an example."""

    form: str
    start: int
    end: int
    opening: int  # where it or its bracket starts
    rest: int  # where the text after it and its bracket starts
    brackets: str
    place: Place
    in_sentence: bool


@lru_cache(maxsize=4096)
def find_lead(text: str, language: str) -> HeadwordCandidate | None:
    lead = _find_lead(text, language)
    if not lead or language != "zh":
        return lead
    mended = list(text)
    for dash in _DASH_FOR_ONE.finditer(shape(text)):
        mended[dash.start()] = "一"  # it is often read as a dash, and so is a dash
    if mended != list(text) and (other := _find_lead("".join(mended), language)):
        inside = other.start == lead.start and other.form[-1] != "一"
        return other if is_idiom(other.form) or (inside and not is_idiom(lead.form)) else lead
    return lead


def _find_lead(text: str, language: str) -> HeadwordCandidate | None:
    shaped = shape(text)
    start = end = 0
    while match := _RUNS[language].search(shaped, end):
        start, end = _first_word(text, shaped, match, language)
        label = match["open"] and match["close"] and is_word_class(text[start:end])
        boxed = language == "ko" and end - start == 1 and is_hanja(text[start])  # a framed letter is like 回
        if not ((label or boxed) and CJK in shaped[end:]):
            break
    if not match:
        return None
    before = shaped[: match.start()].replace(CJK, " ")
    if re.search(r"[(\[][^)\]]*[A-Za-z][^)\]]*$", before):
        return None  # a remark in brackets
    whole = end == match.end("head")
    rest = match.end() if whole else end
    optional = re.match(rf" ?\(({CJK}{{1,2}}) ?\)", shaped[end:]) if language == "zh" else None
    if optional:
        inside, word = text[end + optional.start(1) : end + optional.end(1)], text[start:end]
        if inside == word or not Names(word, language).take(inside):
            end = rest = end + optional.end()
    form = _form(text[start:end], language)
    before = before[len(labels_at_start(before)) :]
    sounds = language == "zh" and pinyin.likeness(form, before) > 0.7
    place: Place
    if not LATIN_WORD.search(before):
        place = "first"
    elif _has_gloss(before) and not sounds:
        place = "after gloss"
    else:
        place = "after reading"
    opener = match["open"] or next((key for key in BRACKETS if whole and BRACKETS[key] == match["close"]), "")
    ending = "[.!?]" if language == "ko" else rf'[。!?”"、:,](?! ?[A-Za-z])|。|[^a-z (\[【]{{0,6}}{CJK}+。'
    sentence = len(form) > LONGEST or bool(re.match(ending, shaped[rest:]))
    return HeadwordCandidate(
        form, start, end, match.start(), rest, opener and opener + BRACKETS[opener], place, sentence
    )


def labels_at_start(text: str) -> str:
    """The numbers, signs and short labels that a text starts with."""
    found = _LABELS.match(text)
    assert found
    return found[0]


def _has_gloss(text: str) -> bool:
    """Whether a text starts or ends in English, whatever romanisation stands beside that."""
    words = LATIN_WORD.findall(text)
    last = "".join(words[-1:])
    return reads_as_english(text) or (len(last) > 3 and word_count(last) > 1e6 and reads_as_english(last))


def _first_word(text: str, shaped: str, match: re.Match[str], language: str) -> tuple[int, int]:
    """The span of the headword in a run with spaces: they are its own, unless something else follows one."""
    start, end = match.span("head")
    bracketed = match["open"] and match["close"]
    if not bracketed and (space := _parting_space(text, shaped, start, end, language)) is not None:
        return start, space
    run = text[start:end]
    if language == "ja" and (second := reading_start(run) or reading_end(run)):  # OCR drops a narrow space
        return start, start + second
    return start, end


def _parting_space(text: str, shaped: str, start: int, end: int, language: str) -> int | None:
    """The place of the first space in a run after which a reading, a definition or a label stands."""
    for space in re.finditer(" ", shaped[start:end]):
        first, others = text[start : start + space.start()], text[start + space.end() : end]
        if not (is_cjk(first[-1]) and is_cjk(others[0])):
            continue
        following = others.partition(" ")[0]
        if language == "zh":
            defined = shaped[end : end + 1] in ("。", ":", ",") or len(others) > 4
            parted = len(first) > 2 and not is_listed(first + others) and (is_listed(first) or defined)
            parted |= is_same(first, following, "zh") and (len(first) > 1 or first != following)
            parted |= len(first) > 1 and is_word_class(others)
        else:
            parted = _reads(first, following, language) or _reads(following, first, language)
            are_words = min(len(first), len(following)) > 1 and not is_kana(first[-1] + following[0])
            parted |= language == "ja" and are_words
        if parted:
            return start + space.start()
    return None


def _form(printed: str, language: str) -> str:
    """The headword of a run, less blots. What is in brackets is part of it, unless it is whole without."""
    without = re.sub(r"\(.*?\)", "", printed)
    kept = without if language != "zh" or is_idiom(_letters(without, language)) else printed
    return _letters(kept, language)


def _letters(text: str, language: str) -> str:
    spaces = " \n" if language == "ko" else ""
    kept = "".join(char for char in text if is_cjk(char) or char in ",;、…" + spaces)
    return tidy(kept if language == "ko" else re.sub("[,;]", "，" if language == "zh" else "、", kept))


def is_same(form: str, other: str, language: str) -> bool:
    keys = source_language(language).keys
    return bool(set(keys(form)) & set(keys(other)))


def _reads(form: str, other: str, language: str) -> bool:
    """Whether `other` is how `form` is read: kana for kanji, or hanja for Hangul."""
    if language == "ko":
        return script_language(form) == "ko" and is_hanja(other)
    is_long_enough = len(fold(other)) >= len(fold(form))
    return language == "ja" and is_kana(other) and not is_kana(form) and is_long_enough and other != "する"


@dataclass
class Names:
    """A headword with the CJK that belongs to it."""

    form: str
    language: str
    reading: str = ""
    spellings: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def take(self, text: str) -> bool:
        """Keep a neighbouring text if it is a reading, a spelling or a part of speech."""
        other = _letters(text, self.language).replace("・", "")
        if is_word_class(text.strip("()[]【】〔〕")):
            self.tags.append(text.strip("()[]【】〔〕"))
        elif not other or self.reading or len(other) < len(fold(text)):
            return False
        elif _reads(self.form, other, self.language):
            self.reading = other
        elif _reads(other, self.form, self.language):
            self.form, self.reading = other, self.form
        elif is_same(self.form, other, self.language) or (
            len(other) == len(self.form) > 1 and 2 * len(set(other) & set(self.form)) >= len(other)
        ):
            if other != self.form:
                self.spellings.append(other)
        else:
            return False
        return True

    def take_following(self, text: str, *, remarks: bool = True) -> int:
        """Keep what belongs to the headword from the start of `text`, and say where that ends.

        With `remarks`, a short one in brackets is passed over.
        """
        shaped, done = shape(text), 0
        while found := _BESIDE.match(shaped, done):
            inner = text[slice(*found.span("enclosed" if found["enclosed"] else "bare"))]
            remark = remarks and found["enclosed"] and CJK in found["enclosed"] and len(inner) < 9
            if found["enclosed"] and is_word_class(inner, marked=True):
                self.tags.append(inner.strip())
            elif found[0].lstrip().startswith("or"):
                self.spellings.append(_letters(inner, self.language))
            elif not self.take(inner) and not remark:
                break
            done = found.end()
        return done


def is_traditional(forms: Iterable[str]) -> bool:
    """True if these headwords, taken together, are in traditional characters."""
    text = "".join(forms)
    changed = [
        sum(a != b for a, b in zip(text, han.convert(text, name), strict=False)) for name in ("t2s", "s2t")
    ]
    return changed[0] > changed[1]


def named_idioms(reference: str) -> list[str]:
    """The phrases of a cross-reference. A comma divides two, unless CC-CEDICT has them as one saying."""
    idioms = []
    for run in re.finditer(rf"{CJK}(?:(?:, ?| )?{CJK})*", shape(reference)):
        text = re.sub("[,，] ?", "，", reference[slice(*run.span())])
        idioms += [text] if text in listed_phrases() else text.split("，")
    return idioms
