"""Find the headword at the start of a line, and check it against the lexicon and the pinyin."""

import re
from dataclasses import dataclass
from functools import cache

from opencc import OpenCC

from idiomkit.cleaning.lexicon import chinese_words
from idiomkit.dataset.text import is_han, tidy
from idiomkit.ocr import pinyin
from idiomkit.ocr.glyphs import Glyph, plain

BRACKETS = dict(zip("【[〖〔「『《〈<({", "】]〗〕」』》〉>)}", strict=True))
HAN = "\ue000"  # stands for any Chinese character in `shape`
_LEAD = re.compile(
    rf"[^\w{HAN}]{{0,3}}?(?:\d{{1,5}}[.)]? ?)?(?P<open>[{re.escape(''.join(BRACKETS))}])? ?"
    rf"(?P<head>{HAN}(?:(?:[,、;] ?|[ .·'\n]|,\n|\({HAN}{{1,2}}\))?{HAN})*)"
    rf"(?P<close> ?[{re.escape(''.join(BRACKETS.values()))}])?"
)
_converter = cache(OpenCC)


def shape(text: str) -> str:
    """`text` with plain punctuation and with one sign for all Chinese characters, for patterns to match."""
    return text if text.isascii() else "".join(HAN if is_han(char) else plain(char) for char in text)


@dataclass(frozen=True)
class Lead:
    """Chinese at the start of a line, which may be a headword or part of an example."""

    form: str
    start: int
    end: int
    rest: int  # where the text after it and its bracket starts
    brackets: str
    pinyin_before: str = ""


def find_lead(text: str) -> Lead | None:
    """The Chinese that `text` starts with, perhaps after a number, a bracket or its own pinyin."""
    shaped, before = shape(text), ""
    match = _LEAD.match(shaped)
    if not match and (latin := re.match(rf"[^{HAN}\n]+?(?=[{re.escape(''.join(BRACKETS))}]?{HAN})", shaped)):
        match = _LEAD.match(shaped, latin.end())
        if match and pinyin.likeness(text[slice(*match.span("head"))], latin[0]) > 0.7:
            before = latin[0].strip()
        elif len(latin[0].strip()) > 1:  # one letter is a blot or a misread bracket
            return None
    if not match:
        return None
    start, end = match.span("head")
    rest = match.end()
    # A space inside is a misreading, unless a Chinese definition or label follows it.
    first, space, others = text[start:end].replace("\n", " ").partition(" ")
    if space and len(first) > 2 and is_han(first[-1]) and not match["close"]:
        sentence = shaped[end : end + 1] in ("。", ":", ",") or len(others) > 4
        if not is_listed(first + others) and (is_listed(first) or sentence):
            end = rest = start + len(first)
    form = re.sub(r"[(（].*?[)）]|[ .·'\n]", "", text[start:end]).replace(",", "，").replace(";", "，")
    opener = match["open"] or next(
        (key for key, closer in BRACKETS.items() if closer == (match["close"] or "").strip()), ""
    )
    return Lead(tidy(form), start, end, rest, opener and opener + BRACKETS[opener], before)


def is_listed(form: str) -> bool:
    """True if jieba's lexicon has this form, or each clause of it, in either script."""
    words = chinese_words()
    return all(
        clause in words or any(_converter(name).convert(clause) in words for name in ("t2s", "tw2s"))
        for clause in re.split("[，,]", form)
    )


@dataclass(frozen=True)
class Verdict:
    form: str
    risk: float = 0.0
    reason: str = ""
    suggestion: str | None = None


def check_headword(form: str, glyphs: list[Glyph], printed: str) -> Verdict:
    """Keep a headword as read unless the reader's own second choice or the pinyin speaks for a listed one.

    Many true idioms are one character away from a listed one, so nearness alone changes nothing.
    """
    seen = [glyph for glyph in glyphs if is_han(glyph.char)]
    certainty = min(glyph.certainty for glyph in seen)
    misfit = pinyin.distance(form, printed) if printed else 0
    if is_listed(form) and len(form) > 3 and misfit < 4:
        return Verdict(form, 0.3 * (1 - certainty), "a character of the headword is hard to read")

    ranked = []
    for near, char, lost in _neighbours(form):
        support = max((glyph.odds.get(char, 0) for glyph in seen if glyph.char == lost), default=0)
        doubted = min((glyph.certainty for glyph in seen if glyph.char == lost), default=1)
        gain = misfit - pinyin.distance(near, printed) if printed else 0
        if lost:
            score = (
                1.6 * min(gain, 2)
                + (2 + 4 * support if support else 0)
                + 2 * (doubted < 0.9)
                + (doubted < 0.6)
            )
        else:  # a character was missed: idioms of three are rare, and a thin 一 is easily lost
            score = 1.6 * min(gain, 2) + (len(form) == 3) * (1.5 + 1.5 * (char == "一"))
        ranked.append((score, near))
    score, near = max(ranked, key=lambda found: found[0], default=(0, None))
    if near and score >= 2.5:
        witness = "the lexicon and the printed pinyin" if printed else "the lexicon"
        return Verdict(near, 0.4, f"the headword was read as {form} and changed to match {witness}", form)
    if misfit > 1 + len(form) // 6:
        return Verdict(form, 0.5, f'the headword does not match the printed pinyin "{printed}"', near)
    if certainty < 0.9 or (near and score > 0):
        return Verdict(
            form, max(0.3, 1 - certainty), "the headword is hard to read and not in the lexicon", near
        )
    if near or len(form) < 4:
        return Verdict(form, 0.2 if len(form) > 2 else 0.05, "the headword is not in the lexicon", near)
    return Verdict(form, 0.05, "the headword is not in the lexicon")


@cache
def _listed_by_length(length: int) -> str:
    return "\n" + "\n".join(word for word in chinese_words() if len(word) == length) + "\n"


def _neighbours(form: str) -> list[tuple[str, str, str]]:
    """Listed idioms one character away, in the form's script: the idiom, its character, and ours."""
    key = _converter("t2s").convert(form)
    traditional = key != form
    found = []
    if len(key) != len(form):
        return []
    for clause in re.finditer("[^，]{3,}", key):
        word, offset = clause[0], clause.start()
        if len(word) > 3 and word in chinese_words():
            continue
        for width in (1, 0) if len(word) > 3 else (0,):
            listed = _listed_by_length(len(word) + 1 - width)
            for at in range(len(word) + 1 - width):
                for char in _fillers(listed, word[:at], word[at + width :]):
                    start = offset + at
                    if traditional:
                        char = _converter("s2t").convert(key[:start] + char + key[start + width :])[start]
                    found.append(
                        (form[:start] + char + form[start + width :], char, form[start : start + width])
                    )
    return found


def _fillers(listed: str, before: str, after: str) -> list[str]:
    """The characters that make a listed word between `before` and `after`."""
    if before:
        return re.findall(f"\n{before}(.){after}(?=\n)", listed)
    return [listed[match.start() - 1] for match in re.finditer(f"{after}\n", listed)]
