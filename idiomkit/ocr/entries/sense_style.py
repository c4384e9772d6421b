"""Infer from a book's own pages how it divides senses and marks examples."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from idiomkit.formats.columns.content import tells_event
from idiomkit.formats.columns.names import role_of
from idiomkit.ocr.entries import senses
from idiomkit.ocr.entries.asides import without_asides
from idiomkit.ocr.entries.circled import do_circles_open_lines
from idiomkit.ocr.entries.sense_numbers import number_style
from idiomkit.ocr.entries.senses import SenseStyle
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.layout.pieces import SAME_INDENT
from idiomkit.ocr.overrides import Aside, Overrides
from idiomkit.ocr.proofing.likelihood import Print
from idiomkit.ocr.scripts import shape

# The share of the entries that shows a convention
WITH_EXAMPLES = 0.06
WITH_STOPS_BETWEEN = 0.1
WITH_SEMICOLONS = 0.2  # beside another divider
ONLY_SEMICOLONS = 0.6  # so that line breaks divide nothing
WITH_SIGN = 0.3
WITH_SEVERAL_LINES = 0.4
WITH_FULL_STOP = 0.5
WITH_SAME_OPENING = 0.4
SENTENCES_TO_STOPS = 0.3  # entries that end in an example, for each whose last sense ends in a stop
ITALIC_GLOSSES = 0.4  # the share of their letters from which italics mark no example
# The share of the line breaks that shows an indent for run-on lines, or a line for each sense
RARELY_DEEPER, OFTEN_DEEPER, OFTEN_FORCED = 0.03, 0.15, 0.25
AT_MARGIN = 0.2  # of the lines, at least
SURE_SIGN = 0.9  # a reader's certainty
WORN = 0.003  # the share of unsure letters from which print is worn
PRIOR_WORDS = 20  # counted with a book's own, so that one comma in a few words says little
OPENING = 20  # characters of a gloss, which show whether it is itself in italics
_ONLY_DIVIDERS = ("/", "//", "‖", "∥", "|")  # signs that mean nothing else between spaces
_BEFORE_SENTENCE = re.compile(rf"(?<![^\s;.])({senses.SIGN}+|{senses.EXAMPLE_WORD})\s*(?=[A-Z\"]|$)")
_ABBREVIATION_OR_NUMBER = re.compile(r"\s*([A-Za-z][a-z.]{1,5}\.|[2-9])\s")  # but not that of a first sense
_KNOWN_MARKER = re.compile(rf"{senses.SIGN}+|{senses.EXAMPLE_WORD}|例.?")


def learn_senses(bodies: Sequence[list[Glyph]], overrides: Overrides, *, by_line: bool = True) -> SenseStyle:
    """How senses and examples are set, from some entries' glosses. Without `by_line`, lines only wrap."""
    asides = (*(overrides.asides or ()), *_opening_label(bodies))
    bodies = [without_asides(body, asides)[0] for body in bodies]
    bodies = [senses.without_definition(body) for body in bodies if body]
    stops_divide = _are_divided_by_stops(bodies) or "." in (overrides.senses or ())
    style = SenseStyle(examples=overrides.examples or ("chinese" if stops_divide else _examples(bodies)))
    english = [body[: senses.example_start(body, style)] for body in bodies]
    texts = [text_of(body) for body in english]
    label = number_style(texts)
    set_in_lines, level = _line_breaks(english)

    def share(pattern: str) -> float:
        return sum(bool(re.search(pattern, text)) for text in texts) / max(len(texts), 1)

    with_semicolons = share(r";\s+[a-z(]")
    dividers = []
    if label:
        dividers.append("numbers")
    if stops_divide and not label:
        dividers.append(".")
    elif sign := _dividing_sign(texts):
        dividers.append(sign)
    have_several_lines = sum("\n" in text.strip() for text in texts) > WITH_SEVERAL_LINES * len(texts)
    are_cells = any(body[0].cell.role == "gloss" for body in bodies if body)  # whose lines break anywhere
    may_be_lines = by_line and set_in_lines and have_several_lines and not are_cells
    if may_be_lines and not dividers and with_semicolons < ONLY_SEMICOLONS:
        dividers.append("lines")
    if not dividers or with_semicolons > WITH_SEMICOLONS or (with_semicolons and "/" in dividers):
        dividers.append("semicolons")
    return replace(
        style,
        dividers=overrides.senses or tuple(dividers),
        label=label or "1.",
        level=level,
        circles_open_lines=do_circles_open_lines(texts),
        full_stops=share(r"[a-z)]\.\s*$") > WITH_FULL_STOP,
        remarks=overrides.remarks is not False,
        asides=asides,
        print=_print(english),
    )


def _opening_label(bodies: Sequence[list[Glyph]]) -> list[Aside]:
    """An abbreviation or a number that nearly all glosses open with, such as "id.", is in no translation."""
    openings = filter(None, (_ABBREVIATION_OR_NUMBER.match(text_of(body)) for body in bodies))
    for label, count in Counter(each[1] for each in openings).most_common(1):
        if count > max(2, WITH_SAME_OPENING * len(bodies)) and role_of(label) != "literal":
            return [Aside("note", rf"^\s*({re.escape(label)})\s")]
    return []


def _dividing_sign(texts: Sequence[str]) -> str:
    """One that stands between phrases in many entries, or in a few where the book has no semicolons."""
    texts = [re.sub(r"\([^()]*\)", "", text).replace("•", "·") for text in texts]
    between = rf"(?<=\S)\s+({senses.SIGN}|//?|·)\s+[A-Za-z(']|({senses.SIGN})\s+[a-z(]"
    signs = Counter(
        sign for text in texts for sign in {"".join(found) for found in re.findall(between, text)}
    )
    semicolons = sum(";" in text for text in texts)
    for sign, count in signs.most_common(1):
        if count > max(2, WITH_SIGN * len(texts)) or (count > max(1, semicolons) and sign in _ONLY_DIVIDERS):
            return "•" if sign == "·" else sign[0]
    glued = sum(bool(re.search(r"[a-z]{2}//?[a-z]{2}", text)) for text in texts)
    return "/" if glued > max(2, WITH_SIGN * len(texts), semicolons) else ""


def _are_divided_by_stops(bodies: Sequence[list[Glyph]]) -> bool:
    """True where stops stand between phrases that start alike, unlike a phrase and the sentence after it."""
    english = [body[: senses.example_start(body, SenseStyle())] for body in bodies]
    texts = [text_of(body[: senses.italic_tail(body) or None]) for body in english]
    divided = [parts for text in texts if len(parts := re.split(senses.STOP, text.strip().rstrip("."))) > 1]
    alike = [
        parts
        for parts in divided
        if len({part.strip()[:1].isupper() for part in parts}) == 1
        and not tells_event(" ".join(parts[1:]) + ".")
    ]
    semicolons = sum(";" in text for text in texts)
    return len(alike) > max(1, semicolons, len(divided) / 2, WITH_STOPS_BETWEEN * len(texts))


def _print(bodies: Sequence[list[Glyph]]) -> Print:
    text = "\0".join(map(text_of, bodies))
    glyphs = [glyph for body in bodies for glyph in body]
    sure_commas = sum(glyph.char == "," and glyph.certainty > SURE_SIGN for glyph in glyphs)
    commas = max(Print.commas, sure_commas / (len(text.split()) + PRIOR_WORDS))
    are_unsure = [glyph.certainty < SURE_SIGN for glyph in glyphs if glyph.char.islower()]
    worn = sum(are_unsure) > WORN * len(are_unsure) and commas < 2 * Print.commas
    compounds = re.findall(r"(?=\b([a-z]+-[a-z]+))", text.lower())
    return Print(commas, worn, frozenset(compounds))


def _line_breaks(bodies: Sequence[list[Glyph]]) -> tuple[bool, float | None]:
    """Whether senses start on new lines, and the indent of those lines if run-on lines are set deeper."""
    breaks = [(body, at) for body in bodies for at, glyph in enumerate(body[:-1]) if glyph.char == "\n"]
    if not breaks:
        return False, None
    indents = sorted(body[at].cell.indent for body, at in breaks)
    level = indents[int(AT_MARGIN * len(indents))]
    deeper = fmean(indent > level + 2 * SAME_INDENT for indent in indents)
    are_forced = [senses.is_forced_break(body, at) for body, at in breaks if at]
    set_in_lines = sum(are_forced) > max(1, OFTEN_FORCED * len(are_forced)) or deeper > OFTEN_DEEPER
    return set_in_lines, level if deeper > RARELY_DEEPER else None


def _examples(bodies: Sequence[list[Glyph]]) -> str:
    """The mark of an example: a sign or word before it, italics, a full sentence, or just its CJK."""
    enough = max(2, WITH_EXAMPLES * len(bodies))
    english = [body[: senses.example_start(body, SenseStyle(examples="chinese"))] for body in bodies]
    if marker := _example_marker(bodies, english, enough):
        return marker

    end_in_italics = sum(0 < senses.italic_tail(body) < len(body) for body in english)
    slanted = [glyph.italic for body in bodies for glyph in body[:OPENING] if glyph.char.isalpha()]
    if end_in_italics >= enough and sum(slanted) < ITALIC_GLOSSES * len(slanted):
        return "italics"

    texts = [text_of(body) for body in english]
    end_in_sentence = sum(map(_ends_in_sentence, texts))
    end_in_stop = sum(bool(re.fullmatch(r"[^A-Z]*[a-z)]{4}\.\s*", text)) for text in texts)
    return "sentence" if end_in_sentence >= max(enough, SENTENCES_TO_STOPS * end_in_stop) else "chinese"


def _ends_in_sentence(text: str) -> bool:
    tail = senses.sentence_tail(shape(text))
    is_next_sense = re.fullmatch(r"\W*[A-Z][^.]*;\s*", text[:tail])
    return tail < len(text) and not is_next_sense


def _example_marker(bodies: Sequence[list[Glyph]], english: Sequence[list[Glyph]], enough: float) -> str:
    """The sign or word that stands before the examples, if any. `english` is each body up to its CJK."""
    markers: Counter[str] = Counter()
    with_cjk = 0
    for body, start in zip(bodies, english, strict=True):
        before = text_of(start)
        example = text_of(body[len(start) :])
        found = set(_BEFORE_SENTENCE.findall(before))
        found -= {sign for sign in _ONLY_DIVIDERS if not before.rstrip().endswith(sign)}
        if example:
            with_cjk += 1
            found.update(re.findall(r"\s([A-Za-z][\w.]*:?)\s*$", before))
            found.update(re.findall(r"^例[句如]?", example))
        markers.update(found)
    if not markers:
        return ""
    marker, count = markers.most_common(1)[0]
    if not _KNOWN_MARKER.fullmatch(marker):
        return marker if count >= enough and 2 * count > with_cjk else ""
    return marker if count >= enough else ""
