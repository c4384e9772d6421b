"""Infer from a book's own pages how it divides senses and marks examples."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from idiomkit.formats.columns.content import tells_event
from idiomkit.ocr.entries import senses
from idiomkit.ocr.entries.circled import do_circles_open_lines
from idiomkit.ocr.entries.sense_numbers import number_style
from idiomkit.ocr.entries.senses import SenseStyle
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.layout.pieces import SAME_INDENT
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.proofing.likelihood import Print
from idiomkit.ocr.scripts import shape

MANY = 0.3  # of the entries
_ONLY_DIVIDERS = ("/", "//", "‖", "∥", "|")  # signs that mean nothing else between spaces


def learn_senses(bodies: Sequence[list[Glyph]], overrides: Overrides, *, by_line: bool = True) -> SenseStyle:
    """How senses and examples are set, from some entries' glosses. Without `by_line`, lines only wrap."""
    bodies = [senses.without_definition(body) for body in bodies if body]
    stops_divide = _are_divided_by_stops(bodies) or "." in (overrides.senses or ())
    style = SenseStyle(examples=overrides.examples or ("chinese" if stops_divide else _examples(bodies)))
    english = [body[: senses.example_start(body, style)] for body in bodies]
    texts = [text_of(body) for body in english]
    label = number_style(texts)
    set_in_lines, level = _line_breaks(english)

    def share(pattern: str) -> float:
        return sum(bool(re.search(pattern, text)) for text in texts) / max(len(texts), 1)

    dividers = []
    if label:
        dividers.append("numbers")
    if stops_divide and not label:
        dividers.append(".")
    elif sign := _dividing_sign(texts):
        dividers.append(sign)
    wrapped = sum("\n" in text.strip() for text in texts) > 0.4 * len(texts)
    tabled = any(body[0].cell.role == "gloss" for body in bodies if body)  # a cell's lines break anywhere
    if by_line and not dividers and set_in_lines and not tabled and wrapped and share(r";\s+[a-z(]") < 0.6:
        dividers.append("lines")
    if not dividers or share(r";\s+[a-z(]") > 0.2:
        dividers.append("semicolons")
    return replace(
        style,
        dividers=overrides.senses or tuple(dividers),
        label=label or "1.",
        level=level,
        circles_open_lines=do_circles_open_lines(texts),
        full_stops=share(r"[a-z)]\.\s*$") > 0.5,
        remarks=overrides.remarks is not False,
        print=_print(english),
    )


def _dividing_sign(texts: Sequence[str]) -> str:
    """One that stands between phrases in many entries, or in a few where the book has no semicolons."""
    texts = [re.sub(r"\([^()]*\)", "", text).replace("•", "·") for text in texts]
    between = rf"(?<=\S)\s+({senses.SIGN}|//?|·)\s+[A-Za-z(']|({senses.SIGN})\s+[a-z(]"
    signs = Counter(
        sign for text in texts for sign in {"".join(found) for found in re.findall(between, text)}
    )
    semicolons = sum(";" in text for text in texts)
    for sign, count in signs.most_common(1):
        if count > max(2, MANY * len(texts)) or (count > max(1, semicolons) and sign in _ONLY_DIVIDERS):
            return "•" if sign == "·" else sign[0]
    glued = sum(bool(re.search(r"[a-z]{2}//?[a-z]{2}", text)) for text in texts)
    return "/" if glued > max(2, MANY * len(texts), semicolons) else ""


def _are_divided_by_stops(bodies: Sequence[list[Glyph]]) -> bool:
    """True where stops stand between phrases that start alike, unlike a phrase and the sentence after it."""
    texts = [text_of(body[: senses.example_start(body, SenseStyle())]) for body in bodies]
    divided = [parts for text in texts if len(parts := re.split(senses.STOP, text.strip().rstrip("."))) > 1]
    alike = [
        parts
        for parts in divided
        if len({part.strip()[:1].isupper() for part in parts}) == 1
        and not tells_event(" ".join(parts[1:]) + ".")
    ]
    semicolons = sum(";" in text for text in texts)
    return len(alike) > max(1, semicolons, len(divided) / 2, MANY / 3 * len(texts))


def _print(bodies: Sequence[list[Glyph]]) -> Print:
    text = "\0".join(map(text_of, bodies))
    letters = [glyph.certainty for body in bodies for glyph in body if glyph.char.islower()]
    sure = sum(glyph.char == "," and glyph.certainty > 0.9 for body in bodies for glyph in body)
    commas = max(Print.commas, sure / (len(text.split()) + 20))
    worn = sum(letter < 0.9 for letter in letters) > 0.003 * len(letters) and commas < 2 * Print.commas
    return Print(commas, worn, frozenset(re.findall(r"(?=\b([a-z]+-[a-z]+))", text.lower())))


def _line_breaks(bodies: Sequence[list[Glyph]]) -> tuple[bool, float | None]:
    """Whether senses start on new lines, and the indent of those lines if run-on lines are set deeper."""
    breaks = [(body, at) for body in bodies for at, glyph in enumerate(body[:-1]) if glyph.char == "\n"]
    indents = sorted(body[at].cell.indent for body, at in breaks)
    inner = [senses.is_forced_break(body, at) for body, at in breaks if at]
    level = indents[len(indents) // 5] if indents else 0.0
    deeper = sum(indent > level + 2 * SAME_INDENT for indent in indents) / max(len(indents), 1)
    return sum(inner) > max(1, 0.25 * len(inner)) or deeper > 0.15, level if deeper > 0.03 else None


def _examples(bodies: Sequence[list[Glyph]]) -> str:
    """The mark of an example: a sign or word before it, italics, a full sentence, or just its CJK."""
    markers: Counter[str] = Counter()
    with_chinese = italic = sentences = stops = 0
    for body in bodies:
        text = text_of(body)
        start = senses.example_start(body, SenseStyle(examples="chinese"))
        english = text[:start]
        found = set(
            re.findall(rf"(?<![^\s;.])({senses.SIGN}+|{senses.EXAMPLE_WORD})\s*(?=[A-Z\"]|$)", english)
        )
        found -= {sign for sign in _ONLY_DIVIDERS if not english.rstrip().endswith(sign)}
        if start < len(text):
            with_chinese += 1
            found.update(re.findall(r"\s([A-Za-z][\w.]*:?)\s*$", english))
            found.update(re.findall(r"^例[句如]?", text[start:]))
        markers.update(found)
        italic += 0 < senses.italic_tail(body[:start]) < start
        tail = senses.sentence_tail(shape(english))
        sentences += tail < start and not re.fullmatch(r"\W*[A-Z][^.]*;\s*", english[:tail])  # the next sense
        stops += bool(re.fullmatch(r"[^A-Z]*[a-z)]{4}\.\s*", english))
    enough = max(2, 0.06 * len(bodies))
    marker, count = markers.most_common(1)[0] if markers else ("", 0)
    known = re.fullmatch(rf"{senses.SIGN}+|{senses.EXAMPLE_WORD}|例.?", marker)
    if count >= (min(enough, max(1, 0.3 * with_chinese)) if known and with_chinese else enough) and (
        known or count > 0.5 * with_chinese
    ):
        return marker
    slanted = [glyph.italic for body in bodies for glyph in body[:20] if glyph.char.isalpha()]
    if italic >= enough and sum(slanted) < 0.4 * len(slanted):
        return "italics"
    return "sentence" if sentences >= max(enough, 0.3 * stops) else "chinese"
