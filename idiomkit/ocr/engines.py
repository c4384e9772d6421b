"""The two ways to read lines: RapidOCR checked by Tesseract, or Tesseract alone."""

import re
import threading
import time
from collections.abc import Sequence
from typing import Literal

import numpy as np
from PIL import Image

from idiomkit.cleaning.repairs import is_word
from idiomkit.dataset.text import is_han
from idiomkit.ocr import tesseract
from idiomkit.ocr.image import Grey, resize
from idiomkit.ocr.lines import Line

Engine = Literal["both", "rapidocr", "tesseract"]
Reading = tuple[Line, list[float]]  # with each character's x in the line's image

LANGUAGES: dict[Engine, tuple[str, ...]] = {
    "both": ("eng",),
    "rapidocr": (),
    "tesseract": ("eng", "chi_sim", "chi_tra"),
}
TESSERACT_LETTER = 20  # pixels
CHECK_ALL = True


class Deadline:
    """The time that one page may take."""

    def __init__(self, seconds: float, stop: threading.Event | None = None) -> None:
        self._end, self._stop = time.monotonic() + seconds, stop or threading.Event()

    def left(self) -> float:
        """The seconds left. Raises TimeoutError when there are none, or the job is stopping."""
        if (left := self._end - time.monotonic()) <= 0 or self._stop.is_set():
            raise TimeoutError
        return left


def prepare_engine(engine: Engine) -> None:
    """Fail now, before the first page, if a program or a model is missing."""
    if LANGUAGES[engine]:
        tesseract.require(LANGUAGES[engine])
    if engine != "tesseract":
        from idiomkit.ocr import rapid

        rapid.load_model()


def read_lines(images: Sequence[Grey], size: float, engine: Engine, deadline: Deadline) -> list[Reading]:
    """The leading reader's text for each image of a line."""
    if engine == "tesseract":
        return _read_with_tesseract(images, size, deadline)
    from idiomkit.ocr import rapid

    return [rapid.read_line(image, size) for image in images if deadline.left()]


def check_english(
    readings: Sequence[Reading], images: Sequence[Grey], size: float, deadline: Deadline
) -> None:
    """Have Tesseract read the English of each line that RapidOCR may have got wrong."""
    lines, crops = [], []
    for (line, places), image in zip(readings, images, strict=True):
        start, end = _english_span(line.text)
        if end - start < 2 or not (CHECK_ALL or _worth_checking(line, start, end)):
            continue
        left = max(places[start] - 1.1 * size, (places[start - 1] + places[start]) / 2) if start else 0
        right = places[end] - 0.9 * size if end < len(places) else image.shape[1]
        if right - left > size:
            line.check_from, line.check_to = start, end
            lines.append(line)
            crops.append(image[:, round(left) : round(right)])
    for line, words in zip(lines, _tesseract(crops, size, ("eng",), deadline), strict=True):
        line.check = " ".join(word.text for word in words)
        line.check_confidence = [round(word.confidence, 2) for word in words]


def _english_span(text: str) -> tuple[int, int]:
    """The first stretch of a line without Chinese that holds a word, from after any pinyin."""
    plain = "".join("\n" if is_han(char) or char in "。【】" else char for char in text)
    for stretch in re.finditer(r"[^\n ][^\n]*", plain):
        toned = [word.end() for word in re.finditer(r"[à-ǜ]\S* +", stretch[0])]
        start = stretch.start() + max(toned, default=0)
        if re.search("[A-Za-z]{2}", text[start : stretch.end()]):
            return start, stretch.end()
    return 0, 0


def _worth_checking(line: Line, start: int, end: int) -> bool:
    text = line.text[start:end]
    return any(line.certainty(at) < 0.9 for at in range(start, end)) or not all(map(is_word, text.split()))


def _tesseract(
    images: Sequence[Grey], size: float, languages: Sequence[str], deadline: Deadline
) -> list[list[tesseract.Word]]:
    pictures = [
        Image.fromarray(np.pad(resize(image, TESSERACT_LETTER / size), 6, constant_values=255))
        for image in images
    ]
    return tesseract.read_each(pictures, languages, mode=tesseract.LINE, timeout=deadline.left())


def _read_with_tesseract(images: Sequence[Grey], size: float, deadline: Deadline) -> list[Reading]:
    readings = []
    for words in _tesseract(images, size, ("eng", "chi_sim"), deadline):
        line, places = Line(text=""), list[float]()
        for word in words:
            text = word.text
            if line.text and not (is_han(line.text[-1]) and is_han(text[0])):
                text = " " + text
            for char, x in zip(
                text, np.linspace(word.left, word.right, 2 * len(text) + 1)[1::2], strict=True
            ):
                if char != " " and word.confidence < 0.9:
                    line.unsure[len(line.text)] = {char: round(word.confidence, 2)}
                line.text += char
                places.append((x - 6) * size / TESSERACT_LETTER)
        readings.append((line, places))
    return readings
