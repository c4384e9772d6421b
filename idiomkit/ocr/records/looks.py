"""Finding the headwords among a book's CJK fields.

Some fields are plainly headwords: a person typed them, or they are listed idioms in large type, with their
reading beside them. What nearly all of those have in common is how this book sets a headword.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from idiomkit.formats.columns.content import uses_idiom
from idiomkit.formats.columns.names import role_of
from idiomkit.languages.script import fold
from idiomkit.ocr.entries.headwords import Names, find_lead
from idiomkit.ocr.entries.romanisation import foreign_words
from idiomkit.ocr.layout.pieces import SAME_INDENT
from idiomkit.ocr.layout.rows import SPACED
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.records.fields import NUMBERED, Field, PrintedParagraph
from idiomkit.ocr.records.labels import leading_sign
from idiomkit.ocr.scripts import CJK, is_idiom, shape

LARGER = 1.12  # times the usual size of the book's CJK
LONGEST_IDIOM = 14  # characters; more are a sentence, with or without a stop
NEARBY = 6  # CJK fields, within which an example stands to its headword
SHARED = 0.85  # the share of the plain headwords that must have a feature, for it to be the book's
AS_PLAIN = 2.0  # a field with this much less evidence than the best is still plainly a headword
UNLIKE = 2.5  # the sum of differences from which a field is no headword
MARKED = 1.0  # what a field's differences are lessened by, if it has one of these as headwords do
_MARKS = ("read", "bracketed")
_BRACKETED_READING = re.compile(rf"(?<={CJK}) ?[(\[【][{CJK} ]+[)\]】]$")  # 図書館(としょかん)


class _Weights(NamedTuple):
    evidence: float  # that a field with the feature is a headword
    cost: float  # of differing in it from the book's headwords


_FEATURES = {
    "listed": _Weights(2.0, 0.0),
    "read": _Weights(2.5, 1.0),
    "large": _Weights(3.0, 2.0),
    "spaced": _Weights(1.0, 1.0),
    "numbered": _Weights(1.5, 1.5),
    "bracketed": _Weights(1.5, 1.5),
    "quoted": _Weights(1.5, 0.0),
    "sentence": _Weights(-2.0, 1.5),
    "several": _Weights(-2.0, 1.0),
    "quoting": _Weights(-4.0, 3.0),
    "second name": _Weights(-4.0, 3.0),
    "later in its paragraph": _Weights(-4.0, 3.0),
    "label": _Weights(-5.0, 3.0),
    "sign": _Weights(0.0, 1.0),
    "opens paragraph": _Weights(0.5, 2.0),
    "indented": _Weights(-0.5, 1.5),
    "before": _Weights(0.0, 0.5),
    "after": _Weights(0.0, 1.0),
}
_NAMED_AS_IDIOM = 9.0  # added where the label is such as "Idiom:"

Look = dict[str, Hashable]


def headword_in(field: Field, language: str) -> str:
    if not (lead := find_lead(field.text, language)):
        return fold(field.text)
    names = Names(lead.form, language)
    names.take_following(field.text[lead.rest :])  # its kana may come first
    return names.form


def _type_size(field: Field) -> float:
    """The usual distance between two of its characters."""
    own = [glyph for glyph in field.glyphs if shape(glyph.char) == CJK]
    steps = [
        (after.left + after.right - before.left - before.right) / 2
        for before, after in pairwise(own)
        if before.cell is after.cell
    ]
    return median(steps) if steps else 0.0


def _has_reading(form: str, beside: Sequence[Field], language: str) -> bool:
    for other in beside:
        if other.script == "cjk":
            names = Names(form, language)
            if names.take(other.text) and names.reading:
                return True
        elif language == "zh":
            if pinyin.leading_pinyin(form, other.text)[1] > pinyin.FITS:
                return True
        elif sum(foreign_words(other.glyphs)[:2]) > 1:
            return True
    return False


def _kind(field: Field | None) -> tuple[str, str] | None:
    return (field.script, field.label) if field else None


def _looks_of(fields: Sequence[Field], language: str, usual_size: float) -> dict[Field, Look]:
    """The features of each CJK field. One that cannot be told is left out."""
    places = [place for place, each in enumerate(fields) if each.script == "cjk"]
    forms = [headword_in(fields[place], language) for place in places]
    looks = {}
    for number, (place, form) in enumerate(zip(places, forms, strict=True)):
        own, line = fields[place], fields[place].paragraph.first
        before = fields[place - 1] if place else None
        after = fields[place + 1] if place + 1 < len(fields) else None
        earlier, text = forms[max(0, number - NEARBY) : number], shape(own.text)
        later = (fields[each].text for each in places[number + 1 : number + NEARBY])
        reading = _BRACKETED_READING.search(text)
        is_long = len(fold(own.text[: reading.start() if reading else None])) > LONGEST_IDIOM
        is_sentence = "。" in text or is_long or text.endswith((".", "!", "?"))
        beside = [each for each in (after, before) if each and not (each is before and each.script == "cjk")]
        look: Look = {
            "listed": is_idiom(form),
            "read": bool(reading) or _has_reading(form, beside, language),
            "numbered": bool(NUMBERED.match(line.cell.text) or (before and before.script == "none")),
            "bracketed": bool(re.match(rf"[^A-Za-z{CJK}]*[【〖〔\[]{CJK}", text)),
            "quoted": len(form) > 2 and any(uses_idiom(other, form) for other in later),
            "sentence": is_sentence,
            "several": language == "zh" and "、" in text,
            "quoting": is_sentence
            and any(len(other) > 1 and uses_idiom(own.text, other) for other in earlier),
            "second name": bool(
                before and before.script == "cjk" and Names(earlier[-1], language).take(own.text)
            ),
            "later in its paragraph": number > 0 and fields[places[number - 1]].paragraph is own.paragraph,
            "label": own.label,
            "sign": leading_sign(own.text),
            "opens paragraph": own.opens_paragraph,
            "indented": line.cell.indent > 2 * SAME_INDENT,
            "before": _kind(before),
            "after": _kind(after),
        }
        if size := _type_size(own):
            look["large"] = size > LARGER * usual_size
        if not line.at_top:
            look["spaced"] = line.drop > SPACED
        looks[own] = look
    return looks


def _evidence(look: Look) -> float:
    named = _NAMED_AS_IDIOM if role_of(str(look["label"])) == "idiom" else 0.0
    weights = [_FEATURES[name].evidence for name, value in look.items() if value]
    return named + sum(weights)


def _common_look(looks: Sequence[Look]) -> Look:
    common = {}
    for name in _FEATURES:
        values = Counter(look[name] for look in looks if name in look)
        for value, count in values.most_common(1):
            if count >= SHARED * values.total():
                common[name] = value
    return common


class HeadwordLook:
    """How a book sets its headwords, learnt from some fields. `shown` are those that a person typed."""

    def __init__(self, fields: Sequence[Field], language: str, shown: Sequence[Field]) -> None:
        sizes = [
            size for each in fields if each.script == "cjk" for size in [_type_size(each)] * len(each.text)
        ]
        self._language, self._usual_size = language, median(filter(None, sizes)) if any(sizes) else 0.0
        looks = _looks_of(fields, language, self._usual_size)
        evidence = {each: _evidence(look) for each, look in looks.items()}
        # One or two fields, such as titles, may outdo the headwords.
        best = min(sorted(evidence.values())[-3:], default=0.0)
        plain = [each for each in looks if evidence[each] >= best - AS_PLAIN]
        shown = [each for each in shown if each in looks]
        if shown and 2 * len(set(shown) & set(plain)) <= len(shown):
            plain = []
        self.common = _common_look([looks[each] for each in {*plain, *shown}])

    def _unlikeness(self, look: Look) -> float:
        differing = (name for name, value in self.common.items() if look.get(name, value) != value)
        cost = sum(_FEATURES[name].cost for name in differing)
        has_books_mark = any(look[name] and self.common.get(name) for name in _MARKS)
        return cost - MARKED if has_books_mark else cost

    def headwords(self, fields: Sequence[Field]) -> list[Field]:
        """In each paragraph, the first field that looks like one."""
        heads: dict[PrintedParagraph, Field] = {}
        for each, look in _looks_of(fields, self._language, self._usual_size).items():
            if self._unlikeness(look) < UNLIKE:
                heads.setdefault(each.paragraph, each)
        return list(heads.values())
