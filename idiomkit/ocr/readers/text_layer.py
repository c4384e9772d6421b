"""Read a PDF's own text, where it is sound: it has the book's script, and says what the picture shows."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import Levenshtein
import numpy as np

from idiomkit.languages.script import fold, is_cjk, script_language, tidy
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.scans import Character, Scan
from idiomkit.ocr.readers import rapid
from idiomkit.ocr.readers.lines import WORD, Box, Line, Page, bounds
from idiomkit.ocr.readers.printed_characters import as_printed
from idiomkit.ocr.readers.reader import Deadline

MAX_UNMAPPED = 0.005  # the share of characters that may have no Unicode value
MAX_UNCOVERED = 0.1  # the share of the print that may lie outside every box, as pictures of words do
MIN_AGREEMENT = 0.6  # between a few runs of the text and RapidOCR's reading of their picture
WORD_SPACE = 1.3  # letter heights; CJK characters further apart have a space between them
CELL_SPACE = 2.5  # letter heights; characters further apart are in different boxes
CHARACTER = 1.7  # letter heights; the height of a CJK character in the page's usual type
_UNMAPPED = ("Co", "Cc", "Cs", "Cn")


@dataclass(frozen=True)
class TextLayerReader:
    language: str
    name: str = "text-layer"
    version: int = 3

    def prepare(self) -> None:
        """It needs only what the reader of pictures does."""

    def read(self, scan: Scan, deadline: Deadline) -> tuple[Page, Grey] | None:
        heights = [box[3] - box[1] for char, box, _ in scan.characters if char in "bdhkl"]
        if not heights or not any(is_cjk(each.char) for each in scan.characters):
            return None
        size = max(1.0, 0.75 * median(heights))
        characters = as_printed(scan.characters, scan.grey, size)
        visible = [each.char for each in characters if not each.char.isspace()]
        unmapped = sum(char == "\ufffd" or unicodedata.category(char) in _UNMAPPED for char in visible)
        if unmapped > MAX_UNMAPPED * len(visible):
            return None
        lines = [line for run in _runs(characters, size) if (line := _line(run, size)).text]
        if deadline.left() and _covers(lines, scan.grey, size) and _agrees(lines, scan.grey, size):
            return Page(lines=lines, size=size, exact=True), scan.grey
        return None


def _are_level(box: Box, top: int, bottom: int, size: float) -> bool:
    """False for furigana, which touch their kanji and stand more than half a character above them."""
    tallest = max(box[3] - box[1], bottom - top, CHARACTER * size)
    return abs(box[1] + box[3] - top - bottom) < 1.2 * tallest


def _runs(characters: Sequence[Character], size: float) -> Iterator[list[Character]]:
    """Characters that follow each other along a line, with the spaces between them."""
    run: list[Character] = []
    left = top = right = bottom = 0
    for each in characters:
        if each.char.isspace():  # PDFium breaks a line where a ligature stands, so only places tell of lines
            if run and run[-1].char != " " and each.char not in "\r\n":
                run.append(each._replace(char=" "))
            continue
        box, pair = each.box, run[-1].char + each.char if run else ""
        beside = box[1] < bottom + size / 2 and box[3] > top - size / 2
        unit = max(size, (box[3] - box[1]) / CHARACTER) if is_cjk(each.char) else size
        if run and is_cjk(each.char):
            beside = _are_level(box, top, bottom, size)
        if run and not (beside and left - size < box[0] < right + CELL_SPACE * unit):
            yield run
            run = []
        elif pair.isalnum() and box[0] > right + WORD_SPACE * unit / (2 if pair.isascii() else 1):
            run.append(Character(" ", box))
        if not run or is_cjk(each.char) or each.char.isalnum():
            top, bottom = box[1], box[3]
        left, right = box[0], max(box[2], right if run else 0)
        run.append(each)
    if run:
        yield run


def _line(run: list[Character], size: float) -> Line:
    text, boxes, italic = "", list[Box](), list[int]()
    for char, box, is_italic in run[: len(run) - (run[-1].char == " ")]:
        if unicodedata.combining(char) and text:
            text, char = text[:-1], unicodedata.normalize("NFC", text[-1] + char)
            boxes.pop()
        elif unicodedata.name(char, "").startswith("LATIN SMALL LIGATURE F"):
            char = unicodedata.normalize("NFKC", char)
        elif char == " ":
            box = (boxes[-1][2], boxes[-1][1], *boxes[-1][2:])
        elif unicodedata.category(char) in _UNMAPPED:
            char = ""
        else:
            char = tidy(char).replace("ɡ", "g").replace("ɑ", "a")
        if is_italic:
            italic += range(len(text), len(text) + len(char))
        text += char
        boxes += [box] * len(char)
    if not text.strip():
        return Line(text="")
    left, top, right, bottom = bounds(boxes)
    # The box is as tall with or without descenders, so that the boxes of one row have one middle.
    foot = median(box[3] for box in boxes)
    top, bottom = min(top, round(foot - 1.6 * size)), max(bottom, round(foot + 0.5 * size))
    margin = round(size / 4)
    return Line(
        text=text,
        box=(max(0, left - margin), max(0, top - margin), right + margin, bottom + margin),
        xs=[(box[0] + box[2]) // 2 for box in boxes],
        italic=italic,
        words={
            word.start(): (round(boxes[word.start()][0] / size, 2), round(boxes[word.end() - 1][2] / size, 2))
            for word in WORD.finditer(text)
        },
        left=round(left / size, 2),
        right=round(right / size, 2),
    )


def _covers(lines: Sequence[Line], grey: Grey, size: float) -> bool:
    """True unless much print lies outside the boxes. Print is where ink changes both across and down."""
    step = max(1, round(size / 8))
    ink = grey[::step, ::step] < 128
    corners = (ink[1:, 1:] != ink[1:, :-1]) & (ink[1:, 1:] != ink[:-1, 1:])
    rows = np.zeros(len(corners), bool)
    for line in lines:  # beside the text only, since a picture above or below it is no part of an entry
        rows[line.box[1] // step : line.box[3] // step] = True
    everywhere = corners[rows].sum()
    for left, top, right, bottom in (np.array(line.box) // step for line in lines):
        corners[top:bottom, left:right] = False
    return bool(corners[rows].sum() <= MAX_UNCOVERED * everywhere)


def _agrees(lines: Sequence[Line], grey: Grey, size: float) -> bool:
    """Whether the picture shows what the text says, in a CJK and a Latin box. RapidOCR knows no Hangul."""
    readable = [line for line in lines if script_language(line.text) != "ko" and len(fold(line.text)) > 1]
    for kind in (True, False):
        alike = [line for line in readable if any(map(is_cjk, line.text)) == kind]
        tried = alike[len(alike) // 2 :][:3]
        if tried and not any(_agreement(line, grey, size) >= MIN_AGREEMENT for line in tried):
            return False
    return True


def _agreement(line: Line, grey: Grey, size: float) -> float:
    """How alike the two readings are of a few characters, from the first CJK one if there is any."""
    start = next((at for at, char in enumerate(line.text) if is_cjk(char)), 0)
    left, top, right, bottom = line.box
    left = max(left, round(line.xs[start] - 1.2 * size))
    right = min(right, round(left + 9 * size))
    stated = "".join(char for char, x in zip(line.text, line.xs, strict=True) if left < x < right)
    crop = grey[top:bottom, left:right]
    return Levenshtein.ratio(fold(rapid.read_line(crop, size).line.text), fold(stated)) if crop.size else 0.0
