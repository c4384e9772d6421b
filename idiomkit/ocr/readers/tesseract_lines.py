"""Read mixed lines with Tesseract alone.

Given two languages at once, Tesseract takes bold Chinese for English. So each line is read as
English first, and the stretches that made no sense are read again in the book's language.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import mean

import numpy as np
from PIL import Image

from idiomkit.languages.english import is_word
from idiomkit.languages.script import is_cjk
from idiomkit.ocr.pages.marks import Grey, clusters, ink_of, inked_columns
from idiomkit.ocr.pages.preparing import resize
from idiomkit.ocr.readers import tesseract
from idiomkit.ocr.readers.lines import Line, Recognised
from idiomkit.ocr.readers.tesseract import Word
from idiomkit.ocr.scripts import is_idiom

LETTER = 20  # pixels
BORDER = 8
MODELS = {"zh": ("chi_sim", "chi_tra"), "ja": ("jpn",), "ko": ("kor",)}
SAMPLE = 12  # stretches of Chinese


def read_words(
    images: Sequence[Grey], size: float, language: str, timeout: float, mode: int = tesseract.LINE
) -> list[list[Word]]:
    """The words of each image of a line, with their left and right in that image's pixels."""
    scale = LETTER / size
    pictures = [
        Image.fromarray(np.pad(resize(image, scale), BORDER, constant_values=255)) for image in images
    ]

    def in_its_image(word: Word) -> Word:
        return replace(
            word, left=round((word.left - BORDER) / scale), right=round((word.right - BORDER) / scale)
        )

    lines = tesseract.read_each(pictures, [language], mode=mode, timeout=timeout)
    return [list(map(in_its_image, words)) for words in lines]


def read_lines(
    images: Sequence[Grey], size: float, source: str, time_left: Callable[[], float]
) -> list[Recognised]:
    lines = read_words(images, size, "eng", time_left())
    spans = [
        (index, span)
        for index, words in enumerate(lines)
        for span in _not_english(words, images[index], size)
    ]
    crops = [images[index][:, left:right] for index, (left, right) in spans]
    # Each model reads the other script into its own without complaint, so a sample picks one for the page.
    language, *others = MODELS[source]
    for other in others:
        usual, rival = (
            mean([*map(_confidence, read_words(crops[:SAMPLE], size, name, time_left())), 0])
            for name in (language, other)
        )
        language = other if rival > usual + 0.06 else language
    best = read_words(crops, size, language, time_left())
    unsure = [
        at
        for at, words in enumerate(best)
        if _merit(words) < 1.2 and not spans[at][1][0] and "。" not in _text(words)
    ]
    again = read_words([crops[at] for at in unsure], size, language, time_left(), tesseract.RAW_LINE)
    for at, words in zip(unsure, again, strict=True):
        best[at] = max(best[at], words, key=_merit)

    for (index, (left, right)), chinese in zip(spans, best, strict=True):
        inside = [word for word in lines[index] if left <= (word.left + word.right) / 2 < right]
        if _merit(chinese) > max(0.3, _confidence(inside) - 0.1):
            moved = [replace(word, left=word.left + left, right=word.right + left) for word in chinese]
            before = [word for word in lines[index] if word.left + word.right < 2 * left]
            lines[index] = before + moved + [word for word in lines[index] if word not in before + inside]
    return [recognised(words) for words in lines]


def _not_english(words: list[Word], image: Grey, size: float) -> list[tuple[int, int]]:
    """The stretches of a line that are as tall as Chinese and were not read as English."""
    ink = ink_of(image)

    def is_chinese(piece: np.ndarray) -> bool:
        over = [word for word in words if min(word.right, piece[-1]) - max(word.left, piece[0]) > 0.3 * size]
        if over and all(
            word.confidence > 0.6 and is_word(word.text) and re.search("[a-z]", word.text) for word in over
        ):
            return False
        # Chinese fills its square, while most Latin letters are short.
        step = round(0.8 * size)
        cells = (np.flatnonzero(ink[:, x : x + step].any(axis=1)) for x in range(piece[0], piece[-1], step))
        heights = [rows[-1] - rows[0] for rows in cells if len(rows)]
        return (
            len(piece) > size
            and float(np.percentile(heights, 60)) > 1.33 * size
            and not re.match(r"\W*[a-zà-ü]{2}", _text(over))
        )

    spans: list[tuple[int, int]] = []
    for piece in filter(is_chinese, clusters(inked_columns(image), 0.5 * size)):
        left, right = int(piece[0] - size / 4), int(piece[-1] + size / 4)
        if spans and left - spans[-1][1] < 2.8 * size:  # across a comma or a flat 一
            left = spans.pop()[0]
        spans.append((left if left > 4.5 * size else 0, right))  # with any bracket in front
    return spans


def _confidence(words: list[Word]) -> float:
    return mean([word.confidence for word in words] or [0])


def _text(words: list[Word]) -> str:
    return "".join(word.text for word in words)


def _merit(words: list[Word]) -> float:
    """How good a reading is as CJK: its confidence, and 1 more for a listed idiom."""
    text = _text(words)
    if not any(map(is_cjk, text)):
        return 0.0
    share = sum(is_cjk(char) or not char.isalnum() for char in text) / len(text)
    return share * _confidence(words) + is_idiom("".join(filter(is_cjk, text)))


def recognised(words: list[Word]) -> Recognised:
    """Tesseract's words as a line. Its spaces between CJK characters mean nothing, and are left out."""
    line, places = Line(text=""), list[float]()
    for word in words:
        if line.text and (line.text[-1].isascii() or word.text[0].isascii()):
            line.text += " "
            places.append((places[-1] + word.left) / 2)
        for char, x in zip(
            word.text, np.linspace(word.left, word.right, 2 * len(word.text) + 1)[1::2], strict=True
        ):
            if word.confidence < 0.9:  # Tesseract rates whole words, and more harshly than RapidOCR
                line.unsure[len(line.text)] = {
                    char: round(max(word.confidence, 0.01) ** (1 if is_cjk(char) else 0.2), 2)
                }
            line.text += char
            places.append(float(x))
    return Recognised(line, places)
