"""Typeset made-up dictionaries in many conventions, and wear them like scans.

The OCR benchmark and tests draw their own books with this.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from opencc import OpenCC
from PIL import Image, ImageDraw, ImageFont
from pypinyin import Style as PinyinStyle
from pypinyin import lazy_pinyin

FIRST_LABELS = {"a": "a", "circled": "①", "disc": "❶"}
EM = 48  # pixels; a page is reduced to its style's type size after drawing


class Item(NamedTuple):
    headword: str
    senses: Sequence[str]
    chinese: str = ""  # an example, and its translation
    english: str = ""


@dataclass(frozen=True)
class Style:
    """Lengths are in ems, except `pixels`, the size of an em in the scan."""

    width: float = 42
    height: float = 60
    columns: int = 2
    leading: float = 1.35
    spacing: float = 0  # between entries, in lines
    justify: bool = True
    indent: float = 1  # of run-on lines; negative indents the headword instead
    header: str = "ruled"  # "ruled", "plain", or "foot" for a page number alone
    head_font: str = "NotoSansCJK-Bold.ttc"
    head_size: float = 1.1
    chinese_font: str = "NotoSerifCJK-Regular.ttc"
    font: str = "LiberationSerif-Regular.ttf"
    example_font: str = ""
    headword: str = "{}"
    pinyin: str = ""  # such as "[{}]"
    pinyin_first: bool = False
    own_line: bool = False  # the senses start below the headword
    traditional: bool = False
    label: str = ""  # "{n}.", "({a})", "{circled}"; without one, `divider` stands between senses
    divider: str = ";"
    sense_lines: bool = False
    stop: str = ""  # after the last sense
    marker: str = ""
    example: str = "{chinese} {english}"
    table: bool = False
    pixels: float = 34
    wear: float = 0.5
    bilevel: bool = False


class _Run(NamedTuple):
    """A word or a character, with the space before it."""

    text: str
    font: ImageFont.FreeTypeFont
    space: float


@cache
def _font(name: str, size: float = 1.0) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, round(EM * size), index=2 if "CJK" in name else 0)


def _runs(
    text: str, font: ImageFont.FreeTypeFont, other: ImageFont.FreeTypeFont, lead: float = 0.3
) -> list[_Run]:
    """Words in `font`, and characters that are not Latin one by one in `other`."""
    found = re.findall(r"(\s*)([!-ɏ]+|\S[，。！？、：】〕”]*)", text)
    return [
        _Run(word, font if word[0] <= "ɏ" else other, EM * (0.3 * bool(space) if index else lead))
        for index, (space, word) in enumerate(found)
    ]


def _paragraphs(item: Item, style: Style) -> list[list[_Run]]:
    text, chinese = _font(style.font), _font(style.chinese_font, 0.95)
    signs = _font("NotoSerifCJK-Regular.ttc", 0.9)
    head = _runs(style.headword.format(item.headword), text, _font(style.head_font, style.head_size), 0.6)
    syllables = " ".join(lazy_pinyin(item.headword, PinyinStyle.TONE)).replace(" ，", ",")
    sound = _runs(style.pinyin.format(syllables), _font("DejaVuSerifCondensed.ttf", 0.88), signs, 0.6)
    paragraphs = [sound + head if style.pinyin_first else head + sound]
    for index, sense in enumerate(item.senses):
        if (style.sense_lines and index) or (style.own_line and not index):
            paragraphs.append([])
        signed = {name: chr(ord(first) + index) for name, first in FIRST_LABELS.items()}
        label = style.label.format(n=index + 1, **signed)
        end = style.stop if index + 1 == len(item.senses) else "" if label else style.divider
        sense = f"{label * (len(item.senses) > 1)} {sense}{'' if end == sense[-1] == '.' else end}"
        paragraphs[-1] += _runs(sense, text, signs, 0.3 if index else 0.7)
    if item.english:
        paragraphs += [[]] * style.sense_lines
        example = style.example.format(chinese=item.chinese, english=item.english)
        paragraphs[-1] += _runs(style.marker, text, signs) + _runs(
            example, _font(style.example_font or style.font), chinese
        )
    return paragraphs


def _divide(run: _Run, room: float) -> tuple[_Run, _Run] | None:
    """Break a word so that its first part fits: at its own hyphen, or else between two consonants."""
    pattern = (
        r"(?<=\w-)(?=\w)"
        if "-" in run.text
        else r"(?<=[a-z][aeiou][b-df-hj-np-tv-z])(?=[b-dfgj-np-tv][a-z]{2})"
    )
    for cut in reversed([match.start() for match in re.finditer(pattern, run.text)]):
        first = run.text[:cut].removesuffix("-") + "-"
        if run.font.getlength(first) <= room:
            return run._replace(text=first), run._replace(text=run.text[cut:])
    return None


Row = list[tuple[float, _Run]]  # each run with its x


def _wrap(runs: list[_Run], first: float, others: float, width: float, justify: bool) -> Iterator[Row]:
    waiting, x, row = runs[::-1], first, Row()
    while waiting:
        run = waiting.pop()
        start = x + run.space * bool(row)
        if not row or start + run.font.getlength(run.text) <= width:
            row.append((start, run))
            x = start + run.font.getlength(run.text)
            continue
        if justify and (parts := _divide(run, width - start)):
            row.append((start, parts[0]))
            x, run = start + run.font.getlength(parts[0].text), parts[1]
        waiting.append(run)
        spaces = np.cumsum([0, *(bool(run.space) for _, run in row[1:])])
        slack = min((width - x) / max(spaces[-1], 1), 0.8 * EM) * justify
        yield [(at + slack * count, run) for (at, run), count in zip(row, spaces, strict=True)]
        x, row = others, []
    yield row


def _rows(item: Item, style: Style, width: float) -> list[Row]:
    if style.table:
        head = _runs(item.headword, _font(style.font), _font(style.head_font, style.head_size))
        gloss = _runs("; ".join(item.senses) + style.stop, _font(style.font), _font(style.chinese_font))
        rows = list(_wrap(gloss, 8 * EM, (8 + style.indent) * EM, width, style.justify))
        return [next(_wrap(head, 0, 0, width, False)) + rows[0], *rows[1:]]
    head, body = max(0, -style.indent) * EM, max(0, style.indent) * EM
    return [
        row
        for index, runs in enumerate(_paragraphs(item, style))
        for row in _wrap(runs, body if index else head, body + EM * style.sense_lines, width, style.justify)
    ]


def typeset(items: Sequence[Item], style: Style, pages: int) -> tuple[list[Image.Image], list[dict]]:
    """At most `pages` pages, and the entries that fitted on them in the form of PETCI's raw.json."""
    margin, top, gutter = 3 * EM, 6 * EM, 1.8 * EM
    width = (style.width * EM - 2 * margin - gutter * (style.columns - 1)) / style.columns
    convert = OpenCC("s2tw").convert if style.traditional else str
    placed, truth, column, y = [], [], 0, top
    for item in items:
        item = item._replace(headword=convert(item.headword), chinese=convert(item.chinese))
        own = []
        for row in _rows(item, style, width):
            if y > (style.height - 4.5) * EM:
                column, y = column + 1, top
            own.append((column, y, row))
            y += style.leading * EM
        if column >= pages * style.columns:
            break
        y += style.spacing * style.leading * EM
        placed += own
        truth.append(
            {"chinese": item.headword, "book": list(item.senses), "page": own[0][0] // style.columns + 1}
        )

    images = [_blank_page(style, 57 + page) for page in range(placed[-1][0] // style.columns + 1)]
    for column, y, row in placed:
        draw = ImageDraw.Draw(images[column // style.columns])
        for x, run in row:
            draw.text(
                (margin + column % style.columns * (width + gutter) + x, y), run.text, 0, run.font, "ls"
            )
    return images, truth


def _blank_page(style: Style, number: int) -> Image.Image:
    image = Image.new("L", (round(style.width * EM), round(style.height * EM)), 255)
    draw, font, middle = ImageDraw.Draw(image), _font(style.font, 0.9), image.width / 2
    if style.header == "foot":
        draw.text((middle, image.height - 2 * EM), f"- {number} -", 0, font, "ms")
        return image
    draw.text((middle, 3.3 * EM), "A Small Dictionary of Chinese Idioms", 0, font, "ms")
    draw.text((image.width - 3 * EM, 3.3 * EM), str(number), 0, font, "rs")
    if style.header == "ruled":
        draw.line((3 * EM, 4 * EM, image.width - 3 * EM, 4 * EM), 0, 3)
    return image


def scan(page: Image.Image, style: Style, seed: int) -> Image.Image:
    """Uneven ink, dust, a bent and crooked sheet, a shadow, blur and noise, all in step with `style.wear`."""
    rng, wear = np.random.default_rng(seed), style.wear

    def patches(side: int) -> np.ndarray:
        coarse = rng.standard_normal((page.height // side + 2, page.width // side + 2), np.float32)
        return cv2.resize(coarse, page.size, interpolation=cv2.INTER_CUBIC)

    ink = cv2.GaussianBlur(1 - np.asarray(page, np.float32) / 255, (0, 0), 0.9)
    ink = np.clip(3 * ink * (1 + wear * (0.15 * patches(200) + 0.3 * patches(4))) - 0.55, 0, 1)
    for x, y in rng.integers(page.size, size=(round(400 * wear), 2)):
        cv2.circle(ink, (int(x), int(y)), int(rng.choice([1, 1, 2, 2, 3])), rng.uniform(0.4, 1), -1)
    xs, ys = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in page.size))
    across, down = xs / page.width - 0.5, ys / page.height - 0.5
    tilt, lean = np.radians(wear * rng.uniform(-3, 3)), wear * rng.uniform(-0.012, 0.012)
    bend = 1.5 * wear * EM * (0.5 + across * rng.choice([-1, 1])) ** 3
    source = xs + (tilt + lean) * page.height * down, ys - tilt * page.width * across + bend * down
    ink = cv2.remap(ink, *(axis.astype(np.float32) for axis in source), cv2.INTER_LINEAR)
    grey = 240 * (1 - 0.85 * ink) * (1 - 0.2 * bend / EM)
    scale = style.pixels / EM
    grey = cv2.resize(
        cv2.GaussianBlur(grey, (0, 0), 0.6 + 1.2 * wear),
        None,
        fx=scale,
        fy=scale,
        interpolation=cv2.INTER_AREA,
    )
    grey = np.clip(grey + rng.normal(0, 8 * wear, grey.shape), 0, 255).astype(np.uint8)
    return Image.fromarray(grey > 150 if style.bilevel else grey)


def draw_book(
    items: Sequence[Item], style: Style, pages: int = 1, seed: int = 0
) -> tuple[list[Image.Image], list[dict]]:
    """Scans of a book, and its entries."""
    images, truth = typeset(items, style, pages)
    return [scan(image, style, seed * 1000 + index) for index, image in enumerate(images)], truth
