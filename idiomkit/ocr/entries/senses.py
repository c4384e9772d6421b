"""Divide the text after a headword into its senses, and set the examples apart."""

import re
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import Levenshtein

from idiomkit.languages.english import ABBREVIATIONS, word_count
from idiomkit.languages.script import unaccented
from idiomkit.ocr.entries.circled import circled_parts
from idiomkit.ocr.entries.sense_numbers import CIRCLED, Part, has_numbers, numbered_parts
from idiomkit.ocr.entries.trimming import without_page_reference
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.layout.rows import is_full
from idiomkit.ocr.overrides import Aside
from idiomkit.ocr.proofing.likelihood import Print
from idiomkit.ocr.proofing.vote import Sense, join_lines, settle
from idiomkit.ocr.scripts import CJK, LATIN_WORD, englishness, shape

LIKE_MARKER = 0.6  # the likeness from which a non-word is the marker of examples, misread
SIGN = rf"[^\w\s{CJK}.,;:!?'\"()\[\]/&%\-–—…。、·_【】]"
EXAMPLE_WORD = r"(?i:e\.\s?g\.?|ex\.|ex(?=:)|(?-i:E)xample|usage(?=:))[:,]?"
_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(word)})" for word in sorted(ABBREVIATIONS))
STOP = rf"(?<=[a-z)]{{2}}){_NO_ABBREVIATION}\.\s+(?=[A-Za-z(])"
_ALIKE = ("•·●∙▪", "‖∥|")  # signs that the readers take one for another
_BEFORE_NAME = r"\b(an?|the|in|of|to|with|as|by|for|at|on|from|and|or|like|[A-Z]\w+)\s$"
_EXAMPLE_TEXT = re.compile(rf"{CJK}(?:[^a-z{CJK}]{{0,6}}{CJK}){{2}}|{CJK}[^a-z]{{0,4}}[。~～]|例")


@dataclass(frozen=True)
class SenseStyle:
    dividers: tuple[str, ...] = ("semicolons",)
    examples: str = "chinese"
    label: str = "1."  # of a first sense
    level: float | None = None  # the indent of a line that starts a sense, if run-on lines have another
    circles_open_lines: bool = False  # each sense with a circled number has a new line
    full_stops: bool = False  # entries end with one
    remarks: bool = True  # those in brackets are part of a sense
    asides: tuple[Aside, ...] = ()  # the book's own, beside the usual ones
    print: Print = field(default_factory=Print)


def read_senses(
    body: list[Glyph], style: SenseStyle, repairs: list[str]
) -> tuple[list[Sense], list[list[Glyph]]]:
    """The senses in order, and the text of their examples. Changes are appended to `repairs`."""
    found: list[Sense] = []
    examples: list[list[Glyph]] = []
    for part, warning in _by_number(body, style):
        for stretch in _stretches(without_definition(part), style, examples):
            kept = stretch if style.remarks else _without_remarks(stretch)
            glyphs = join_lines(kept, style.print.compounds, repairs)
            senses = settle(glyphs, repairs, style.print, semicolons="semicolons" in style.dividers)
            if senses and _is_sentence(senses[-1].text, glyphs) and not style.full_stops:
                senses[-1].text += "."
            _doubt_short_lines(kept, senses)
            found += senses
        if found and re.search(rf"{STOP}[A-Z]", found[-1].text):
            found[-1].add("", 0.5, "an example sentence may have run into this sense")
        if warning and found:
            found[-1].add("", 0.6, warning)
    return found, examples


def _by_number(body: list[Glyph], style: SenseStyle) -> list[Part]:
    if "numbers" not in style.dividers and not has_numbers(text_of(body), style.label):
        return [Part(body)]
    first_example = partial(example_start, style=style)
    if re.match(CIRCLED, style.label):
        return circled_parts(body, first_example, by_line=style.circles_open_lines)
    return numbered_parts(body, style.label, first_example)


def _without_remarks(glyphs: list[Glyph]) -> list[Glyph]:
    found = re.finditer(r"\s*(\([^()]*\)|\[[^][]*\])", text_of(glyphs))
    remarks = {at for remark in found for at in range(*remark.span())}
    return [glyph for at, glyph in enumerate(glyphs) if at not in remarks]


def _doubt_short_lines(glyphs: list[Glyph], senses: list[Sense]) -> None:
    """A sense does not go on after a line that had room for its next word."""
    for line_end in re.finditer(r"(\w+)\n(?=(\w+))", text_of(glyphs)):
        last, first = glyphs[line_end.end() - 2], glyphs[line_end.end()]
        if is_full(last.cell, first.cell):
            continue
        for sense in senses:
            if " ".join(line_end.groups()) in sense.text:
                reason = f'the line ends early after "{line_end[1]}", so another field may follow'
                sense.add("", 0.3, reason, at=[last, first])


def _is_sentence(text: str, glyphs: list[Glyph]) -> bool:
    stopped = text_of(glyphs).rstrip().endswith(".") and not text.endswith(".")
    return stopped and text[0].isupper() and text.count(" ") > 1


def _stretches(part: list[Glyph], style: SenseStyle, examples: list[list[Glyph]]) -> list[list[Glyph]]:
    """Cut off the example, which goes into `examples`, and divide what is left at lines or signs."""
    end = example_start(part, style)
    cuts = [0, len(without_page_reference(part[:end]))]
    if "lines" in style.dividers:
        breaks = (at for at, glyph in enumerate(part[: cuts[1]]) if glyph.char == "\n")
        cuts += [at for at in breaks if _starts_sense(part, at, style)]
    examples.append(part[end:])
    stretches = [part[start:stop] for start, stop in pairwise(sorted(cuts))]
    for sign in set(style.dividers) - {"semicolons", "numbers", "lines", "none"}:
        stretches = [piece for stretch in stretches for piece in _divided(stretch, sign)]
    return [stretch for stretch in stretches if stretch]


def _divided(stretch: list[Glyph], sign: str) -> list[list[Glyph]]:
    """The pieces between a sign's places outside brackets."""
    signs = next((each for each in _ALIKE if sign in each), sign)
    pattern = STOP if sign == "." else f"[{re.escape(signs)}]+"
    text = re.sub(r"\([^()]*\)", lambda remark: "x" * len(remark[0]), text_of(stretch))
    cuts = [0, *(place for match in re.finditer(pattern, text) for place in match.span()), len(text)]
    return [stretch[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def is_forced_break(glyphs: list[Glyph], at: int) -> bool:
    """True if the word after the line break at `at` would have fitted on the line before."""
    return glyphs[at - 1].char != "-" and not is_full(glyphs[at - 1].cell, glyphs[at].cell)


def _starts_sense(glyphs: list[Glyph], at: int, style: SenseStyle) -> bool:
    if style.level is None:
        return at > 0 and is_forced_break(glyphs, at)
    return glyphs[at].cell.indent < style.level + 0.9 or (
        at > 0 and glyphs[at - 1].cell.room > 14 and glyphs[at - 1].char != "-"
    )


def without_definition(part: list[Glyph]) -> list[Glyph]:
    """Skip a CJK definition or label that comes before the English."""
    lead = re.match(rf"[^A-Za-z]*{CJK}[^\w(\"]*(?=[\w(\"])", shape(text_of(part)))
    return part[lead.end() :] if lead else part


def example_start(glyphs: list[Glyph], style: SenseStyle) -> int:
    """Where the first example starts, with its marker; the length of the text if there is none."""
    text = text_of(glyphs)
    if style.examples == "none":
        return len(text)
    # CJK or an "e.g." within brackets is part of a sense.
    shaped = re.sub(
        r"\((?!例)[^()。]{0,80}\)", lambda match: "(" + "x" * (len(match[0]) - 2) + ")", _keep_marker(text)
    )
    first_word = re.search("[A-Za-z]", shaped)
    skip = first_word.end() if first_word else 0
    end = len(text)
    if chinese := _EXAMPLE_TEXT.search(shaped, skip):
        end = chinese.start()
        # A sentence may open with a quotation mark, a year or a name in Latin letters.
        end = len(re.sub(r"(?<=\s)[\dA-Z]+ ?$|(?<![\w.!?])\"$", "", shaped[:end]).rstrip("([【〖〔《 \n"))
    end = _romanised_example(shaped[:end])
    if style.examples == "italics":
        italic = italic_tail(glyphs[:end])
        return italic if 0 < italic < end else sentence_tail(shaped[:end])
    if style.examples == "sentence":
        return sentence_tail(shaped[:end])
    if style.examples == "chinese":
        return end
    marker = r"\s?".join(map(re.escape, style.examples.rstrip(".:,") or style.examples))
    if style.examples[0].isascii() and style.examples[0].isalpha():
        marker = rf"(?<![A-Za-z]){marker}(?![a-z])" + (
            r"(?=[.:,]|\s*$)" if word_count(style.examples.rstrip(".:,")) else ""
        )
    if marked := re.compile(marker).search(text, skip, end):
        return marked.start()
    if not chinese:
        return sentence_tail(shaped)
    last = re.search(r"\s(\S+)\s*$", text[:end])
    return last.start() if last and _is_misread_marker(last[1], style.examples) else end


def _is_misread_marker(token: str, marker: str) -> bool:
    if marker.startswith("例"):  # which is part of the example's own CJK
        return False
    is_near = Levenshtein.ratio(token.lower(), marker.lower()) >= LIKE_MARKER and not word_count(token)
    return is_near or (len(token) == 1 and token != "a") or not re.search("[a-z]{2}|[.)]", token)


def _romanised_example(text: str) -> int:
    """Where a phrase or a line starts in romanisation; the length of the text if none does."""
    for start in re.finditer(r"(?<=[a-z.]) ?(?:;|\n)\W*?(?=[^\W\d])", text):
        words = LATIN_WORD.findall(re.split("[;(\n]", text[start.end() : start.end() + 40])[0])[:2]
        is_in_remark = text.count("(", 0, start.end()) > text.count(")", 0, start.end())
        if "".join(words).isascii() or is_in_remark:
            continue
        if englishness(words[0]) < 0 and max(englishness(unaccented(word)) for word in words) < 0.3:
            return start.start()
    return len(text)


def _keep_marker(text: str) -> str:
    return "".join(char if char == "例" else shaped for char, shaped in zip(text, shape(text), strict=True))


def italic_tail(glyphs: list[Glyph]) -> int:
    """Where the run of italic words that ends the text starts; the length of the text if there is none."""
    text = text_of(glyphs)
    words = list(re.finditer(r"\"?[A-Za-zÀ-ǜ']+", text))
    best, start, balance = 9.0, len(text), 0.0
    for word in reversed(words):
        if len(word[0]) > 1:
            balance += min(len(word[0]), 5) * (1 if glyphs[word.end() - 1].italic else -1.5)
        score = balance
        # A capital settles it where a short first word shows little slant.
        if balance > 5 and word[0].lstrip('"')[0].isupper():
            score += 8
        if score > best:
            best, start = score, word.start()
    return start


def sentence_tail(text: str) -> int:
    """Where a full sentence after the senses starts; the length of the text if there is none."""
    stop = re.search(r"(\w+)[.!?]\"?\W*$", text)
    if stop and stop[1] not in ABBREVIATIONS:
        for start in re.finditer(r"(?<=\S)\W*?\s(?=\"?(?:[A-ZÀ-Ý][a-z']*),?\s)", text):
            if re.search("[/‖∥|]", start[0]):
                continue  # it is the next sense
            rest = text[start.end() :]
            # A capital after a preposition or an article starts a name, unless its word is a very common one.
            first_word = re.sub(r"\W", "", rest.split()[0])
            name = re.search(_BEFORE_NAME, text[: start.end()]) and word_count(first_word) < 2e8
            if not name and len(rest.split()) > 2 and not re.search(r";|\s\d[.)]", rest):
                return start.end()
    return len(text)
