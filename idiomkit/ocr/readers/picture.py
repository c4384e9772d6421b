"""Read the picture of a page: RapidOCR's detector finds the lines, and RapidOCR or Tesseract reads them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from idiomkit.errors import UsageError
from idiomkit.languages.script import has_cjk
from idiomkit.ocr.pages.cutting import Strip, cut_lines
from idiomkit.ocr.pages.flattening import flatten
from idiomkit.ocr.pages.marks import Grey, ink_of
from idiomkit.ocr.pages.preparing import PreparedPage, prepare
from idiomkit.ocr.pages.scans import Scan, Unreadable
from idiomkit.ocr.readers import rapid, tesseract, tesseract_lines, typeface
from idiomkit.ocr.readers.english_check import check_english
from idiomkit.ocr.readers.hangul import with_hangul
from idiomkit.ocr.readers.lines import Line, Page, Recognised
from idiomkit.ocr.readers.reader import Deadline, LocalReaders
from idiomkit.ocr.readers.second_look import second_look
from idiomkit.ocr.readers.strokes import with_discs

UNREAD = "\ufffd"  # stands for a word that is printed but illegible, so that its row is not lost
MAX_LINES = 3000
UPRIGHT_FROM = 0.9  # the confidence in a few lines from which a page is surely the right way up
FEW_LINES, MORE_LINES = 4, 12  # that are read to tell the right way up: at first, and in doubt
CLEARLY_MORE = 1.2  # times as many sure letters, for which a page is turned over
SURE_LETTER = 0.95  # a letter's probability
DARK = 100  # the grey below which a picture's background is no paper
LETTER_STEP = 0.87  # letter heights from one letter to the next, in type of ordinary width
LINE_HEIGHT = 3.2  # letter heights; a taller line is in larger type


@dataclass(frozen=True)
class PictureReader:
    readers: LocalReaders
    language: str

    @property
    def name(self) -> str:
        return f"{self.readers}-{self.language}"

    @property
    def version(self) -> int:
        return 3 if self.language == "ko" else 2

    def prepare(self) -> None:
        if self.readers == "rapidocr" and self.language == "ko":
            raise UsageError("RapidOCR cannot read Hangul. Leave out --reader, and Tesseract will.")
        if self.readers == "tesseract" or self.language == "ko":
            tesseract.require(("eng", *tesseract_lines.MODELS[self.language]))
        elif self.readers == "both":
            tesseract.require()
        rapid.load_models(recogniser=self.readers != "tesseract")

    def read(self, scan: Scan, deadline: Deadline) -> tuple[Page, Grey] | None:
        view = self._most_legible(scan.grey, deadline)
        if view is None:
            return None
        lines = []
        for strip, (line, places) in zip(view.strips, self._read_all(view, deadline), strict=True):
            if _is_noise(line) and _is_word_sized(strip, view.size):
                line, places = Line(text=UNREAD), [(strip.ink_left + strip.ink_right) / 2]
            if line.text == UNREAD or not _is_noise(line):
                typeface.describe(line, strip, places, view.size)
                lines.append(line)
        if all(line.text == UNREAD for line in lines):
            return None
        return Page(lines=lines, size=view.size), view.grey

    def _most_legible(self, grey: Grey, deadline: Deadline) -> "_View | None":
        """The page as it came, unless it is hard to read so and far easier turned over."""
        if (sheet := prepare(255 - grey if _is_white_on_black(grey) else grey)) is None:
            return None
        upright = _View(sheet, self, deadline)
        if upright.legibility > UPRIGHT_FROM:
            return upright
        turned = _View(PreparedPage(np.ascontiguousarray(sheet.grey[::-1, ::-1]), sheet.size), self, deadline)
        sure = [_sure_letters(view.read_some(MORE_LINES)) for view in (upright, turned)]
        return turned if sure[1] > CLEARLY_MORE * sure[0] else upright

    def recognise(self, images: Sequence[Grey], size: float, deadline: Deadline) -> list[Recognised]:
        """The leading reader's text for each image of a line."""
        if self.readers == "tesseract":
            return tesseract_lines.read_lines(images, size, self.language, deadline.left)
        return [rapid.read_line(image, size) for image in images if deadline.left()]

    def _read_all(self, view: "_View", deadline: Deadline) -> list[Recognised]:
        images, size = [strip.grey for strip in view.strips], view.size
        if self.readers == "tesseract":
            return self.recognise(images, size, deadline)
        narrowed, found = _narrowed(view.sample, size), []
        for image in images:
            scale = max(1.0, len(image) / (LINE_HEIGHT * size))
            (read,) = self.recognise([image], scale * narrowed, deadline)
            read = with_discs(read, image, size)
            found.append(read if self.language == "ko" else second_look(read, image, scale * size))
        if self.language == "ko":
            found = with_hangul(found, images, size, deadline)
        if self.readers == "both":
            check_english(found, images, size, deadline)
        return found


class _View:
    """A sheet one way up, flattened and cut into lines, of which a few are read to see if it is legible."""

    def __init__(self, sheet: PreparedPage, reader: PictureReader, deadline: Deadline) -> None:
        self.size = size = sheet.size
        self.grey, middles = flatten(sheet.grey, rapid.find_middles(sheet.grey, size), size)
        self.strips = cut_lines(self.grey, middles, size)
        if len(self.strips) > MAX_LINES:
            raise Unreadable(f"the page has more than {MAX_LINES:,} lines. Cut the picture into its pages.")
        self._reader, self._deadline = reader, deadline
        self.sample = self.read_some(FEW_LINES)
        # The better half, since RapidOCR can make nothing of a Korean book's other lines.
        sure = sorted(line.confidence * min(1, len(line.text) / 4) for line, _ in self.sample)
        self.legibility = float(np.mean(sure[len(sure) // 2 :] or [0]))

    def read_some(self, count: int) -> list[Recognised]:
        """The starts of some of the longer lines."""
        images = sorted((strip.grey for strip in self.strips), key=lambda image: -image.shape[1])
        longer = images[: (len(images) + 1) // 2]
        starts = [
            image[:, : round(16 * self.size)] for image in longer[:: max(1, len(longer) // count)][:count]
        ]
        return self._reader.recognise(starts, self.size, self._deadline)


def _sure_letters(lines: Sequence[Recognised]) -> int:
    return sum(
        char.isalpha() and line.certainty(at) > SURE_LETTER
        for line, _ in lines
        for at, char in enumerate(line.text)
    )


def _is_white_on_black(grey: Grey) -> bool:
    """True for a dark picture whose light parts are thin strokes, unlike a page on a dark desk."""
    sample = grey[::4, ::4]
    light = (sample > (int(sample.min()) + int(sample.max())) // 2).view(np.uint8)
    wider_than_strokes = cv2.erode(light, np.ones((5, 5), np.uint8))
    return bool(np.median(sample) < DARK and 2 * wider_than_strokes.sum() < light.sum())


def _narrowed(sample: Sequence[Recognised], size: float) -> float:
    """The letter height to read a page at: less than the true one stretches narrow type.

    RapidOCR gives one character for each 8 pixels at most, and drops letters that stand closer.
    """
    steps = [
        (places[word.end() - 1] - places[word.start()]) / (len(word[0]) - 1)
        for line, places in sample
        for word in re.finditer("[a-z]{4,}", line.text)
    ]
    return float(np.clip(np.mean(steps) / LETTER_STEP, 0.7 * size, size)) if steps else size


def _is_word_sized(strip: Strip, size: float) -> bool:
    rows = ink_of(strip.grey).any(axis=1).sum()
    return bool(rows > size and 1.5 * size < strip.ink_right - strip.ink_left < 12 * size)


def _is_noise(line: Line) -> bool:
    letters = sum(char.isalnum() for char in line.text)
    return not line.text or (letters < 3 and line.confidence < 0.5 and not has_cjk(line.text))
