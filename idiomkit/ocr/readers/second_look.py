"""Read doubtful characters again, cut out from their line.

RapidOCR reads by context, and among Latin letters it takes worn characters for more of them.
"""

import re

import cv2
import numpy as np

from idiomkit.ocr.pages.marks import Grey, clusters, inked_columns
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.readers import rapid
from idiomkit.ocr.readers.lines import Recognised
from idiomkit.ocr.readers.strokes import unread_ink
from idiomkit.ocr.scripts import CJK, is_idiom, reads_as_english, shape

SETTLED_MERIT = 1.0  # the merit of a run that needs no second look
LONGEST = 15  # characters; a longer run is a sentence, which RapidOCR reads well
_RUN = re.compile(rf"{CJK}(?:(?:[,.、] ?| |[A-Za-z/'|†]{{1,3}})?{CJK})*")


def second_look(read: Recognised, image: Grey, size: float) -> Recognised:
    """The line, with a likelier reading of its first CJK run if one is found."""
    best, needed = read, _merit(read, image, size) + 0.05
    span = None if needed > SETTLED_MERIT else _run_span(read, image, size)
    if not span:
        return read
    crop = image[:, slice(*span)]
    thick = cv2.erode(cv2.GaussianBlur(crop, (0, 0), size / 25), np.ones((2, 2), np.uint8))
    for variant, scale in ((crop, 1.0), (thick, 0.85)):
        part = rapid.read_line(np.pad(variant, ((3, 3), (0, 0)), constant_values=255), scale * size)
        other = read.spliced(part, *span)
        if (merit := _merit(other, image, size)) > needed:
            best, needed = other, merit
        if needed > SETTLED_MERIT:
            break
    return best


def _merit(read: Recognised, image: Grey, size: float) -> float:
    """The certainty of the run's least sure character: more for a listed idiom, less with anything amiss."""
    line, text = read.line, shape(read.line.text)
    if not (run := _RUN.search(text)):
        return 0
    own = [at for at in range(*run.span()) if text[at] == CJK]
    certainty = min(map(line.certainty, own))
    left, right = read.places[own[0]] - 3 * size, read.places[own[-1]] + 3 * size
    blotted = re.search(r"[A-Za-z/'.(|†]", text[run.start() : run.end() + 1]) or any(
        left < x < right for x in unread_ink(read, image, size)
    )
    if is_idiom("".join(line.text[at] for at in own)):
        return certainty + 0.4
    return certainty / 2 + 0.02 * len(own) if blotted else 0.3 + 0.7 * certainty


def _run_span(read: Recognised, image: Grey, size: float) -> tuple[int, int] | None:
    """The pixels of the ink where the run stands, or where one that was read as letters would."""
    text, places = shape(read.line.text), read.places
    if "。" in text or text.count(CJK) > LONGEST:
        return None
    syllables = re.match(r"(?:[a-zà-ǜ,]+ )*[a-z]*[à-ǜ][a-z]* ?", text)
    if (run := _RUN.search(text)) and not reads_as_english(text[: run.start()]):
        first, last = places[run.start()], places[run.end() - 1]
    elif text[:1] in tuple("【[〖〔") and not pinyin.TONED.search(text[:6]):
        first = last = places[0] + size
    elif syllables and not run and pinyin.is_toned_pinyin(syllables[0]):
        first = last = places[len(syllables[0].rstrip()) - 1] + 3.5 * size
    else:
        return None
    pieces = clusters(inked_columns(image), 0.7 * size)
    near = [piece for piece in pieces if piece[-1] > first - size and piece[0] < last + size]
    if not near:
        return None
    return max(0, round(near[0][0] - 0.4 * size)), round(near[-1][-1] + 0.4 * size)
