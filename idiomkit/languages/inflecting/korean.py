"""A Korean idiom as sentences have it: conjugated, with particles added or changed, or round an adverb.

The rules work on jamo. They over-generate, since a form that no sentence has does no harm.
"""

import re
import unicodedata

from idiomkit.languages.inflecting import Inflection

_PARTICLES = "(?:들)?(?:하지|까지|마저|조차|부터|만)?(?:[이가을를은는도]|에[는도]?)?"
_ADVERB = r"(?:\s+[가-힣]{1,4}(?=\s))?"  # as in 발이 정말 넓다
_NEGATIONS = ("안", "못")
# The first syllables of the endings that follow a bare stem
_ENDINGS = "다고게지기는며면니나네던더도든듯거겠자죠시셨세신실려러냐느라구군곤긴길질진잖습은을음으소오"
_FINALS = "\u11ab\u11af\u11b7\u11b8"  # ㄴ ㄹ ㅁ ㅂ, which endings put under an open syllable
_PAST = "\u11bb"  # ㅆ
_RIEUL, _BIEUP, _DIGEUT, _SIOT, _HIEUT = "\u11af\u11b8\u11ae\u11ba\u11c2"
# What the last vowel and 아 or 어 contract to, by a syllable that shows each
_CONTRACTIONS = {"오": "와", "우": "워", "이": "여", "외": "왜", "으": "어아"} | {
    each: each for each in "아어애에여"
}


def _jamo(syllable: str) -> tuple[str, str, str]:
    jamo = unicodedata.normalize("NFD", syllable)
    return jamo[0], jamo[1], jamo[2:]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _open_stems(stem: str) -> list[str]:
    """The stem, and what the irregular conjugations make of it before a vowel."""
    head, (first, vowel, final) = stem[:-1], _jamo(stem[-1])
    bare = _composed(head + first + vowel)
    irregular = {
        _BIEUP: [bare + "우", bare + "오"],
        _DIGEUT: [_composed(bare + _RIEUL)],
        _SIOT: [bare + "으", bare + "어", bare + "아"],
        _RIEUL: [bare],
        _HIEUT: [bare, _composed(head + first + _jamo("애")[1])] if head else [],
    }
    return [stem, *irregular.get(final, ())]


def _joined_stems(stem: str) -> list[str]:
    """The stem with the ending 아 or 어, on which the past and most polite forms build."""
    head, (first, vowel, final) = stem[:-1], _jamo(stem[-1])
    forms = [stem + "아", stem + "어"]
    if stem[-1] == "하":
        return [head + "해", stem + "여", *(head + short for short in "케치")]  # 하게 and 하지, contracted
    if stem[-1] == "르" and head:
        forms += [_composed(head + _RIEUL) + ending for ending in "라러"]
    if not final or stem[-1] == "놓":
        contracted = _CONTRACTIONS.get(_composed(_jamo("아")[0] + vowel), "")
        forms += [_composed(head + first + _jamo(each)[1]) for each in contracted]
    return forms


def _conjugated(stem: str) -> str:
    stems = _open_stems(stem)
    joined = [form for each in stems for form in _joined_stems(each)]
    closed = [_composed(each + final) for each in stems if not _jamo(each[-1])[2] for final in _FINALS]
    whole = dict.fromkeys([*joined, *(_composed(form + _PAST) for form in joined), *closed])
    return f"(?:(?:{'|'.join(stems)})(?=[{_ENDINGS}])|{'|'.join(whole)})[가-힣]*"


def _without_case(word: str) -> str:
    """The noun less its subject or object particle, whose form depends on the sound before it."""
    if len(word) > 1 and word[-1] in ("이을" if _jamo(word[-2])[2] else "가를"):
        return word[:-1]
    return word


def _ends_in_predicate(form: str) -> bool:
    return bool(re.fullmatch("[가-힣 ]+[가-힣]다", form))


def conjugation_classes(form: str) -> tuple[str, ...]:
    """A dictionary form does not show whether it is a verb or an adjective, so it may be either."""
    return ("v", "adj") if _ends_in_predicate(form) else ()


def inflection(form: str) -> Inflection | None:
    if not _ends_in_predicate(form):
        return None
    *words, verb = form.split()
    stem = verb[:-1]
    if len(stem) > 2 and stem.endswith("이") and words:  # perhaps a noun and the copula: 걱정이 태산이다
        ending = f"(?:{_conjugated(stem)}|{stem[:-1]}(?![가-힣]))"
    else:
        ending = _conjugated(stem)
    if not words:
        return Inflection((stem[:-1],), f"(?<![가-힣]){ending}")
    nouns = [_without_case(word) for word in words]
    pieces = [rf"{noun}{_PARTICLES}{'' if noun in _NEGATIONS else _ADVERB}\s*" for noun in nouns]
    return Inflection((nouns[0],), f"(?<![가-힣]){''.join(pieces)}{ending}")
