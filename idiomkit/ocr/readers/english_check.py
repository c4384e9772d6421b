"""Have Tesseract read again the English that RapidOCR may have got wrong."""

import re
from collections.abc import Sequence

from idiomkit.languages.english import word_count
from idiomkit.languages.script import is_cjk
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.readers import tesseract_lines
from idiomkit.ocr.readers.lines import Line, Recognised
from idiomkit.ocr.readers.reader import Deadline

RARE = 200_000  # uses of a word in the counts


def check_english(
    readings: Sequence[Recognised], images: Sequence[Grey], size: float, deadline: Deadline
) -> None:
    """Put Tesseract's text into each line that is worth checking."""
    lines, crops = [], []
    for (line, places), image in zip(readings, images, strict=True):
        start, end = _english_span(line.text)
        example = "。" in line.text[:start]  # which is kept as read
        if example or end - start < 2 or not _worth_checking(line, start, end):
            continue
        left = max(places[start] - 1.1 * size, (places[start - 1] + places[start]) / 2) if start else 0
        right = places[end] - 0.9 * size if end < len(places) else image.shape[1]
        if right - left > size:
            line.check_from, line.check_to = start, end
            lines.append(line)
            crops.append(image[:, round(left) : round(right)])
    checks = tesseract_lines.read_words(crops, size, "eng", deadline.left())
    for line, words in zip(lines, checks, strict=True):
        line.check = " ".join(word.text for word in words)
        line.check_confidence = [round(word.confidence, 2) for word in words]


def _english_span(text: str) -> tuple[int, int]:
    """The first stretch of a line without CJK that holds a word, from after any romanisation."""
    plain = "".join("\n" if is_cjk(char) or char in "。【】" else char for char in text)
    for stretch in re.finditer(r"[^\n ][^\n]*", plain):
        toned = [word.end() for word in re.finditer(r"[à-ǜ]\S* +", stretch[0])]
        start = stretch.start() + max(toned, default=0)
        if re.search("[A-Za-z]{2}", text[start : stretch.end()]):
            return start, stretch.end()
    return 0, 0


def _worth_checking(line: Line, start: int, end: int) -> bool:
    """True unless every character is certain and every word common. Such lines are all but never wrong."""
    text = line.text[start:end]
    unsure = any(line.certainty(at) < 0.9 and line.text[at] not in " :;" for at in range(start, end))
    missed = any(
        start < at <= end and odds.keys() != {" "} and max(odds.values()) > 0.1
        for at, odds in line.missed.items()
    )
    marked = re.search(r"[a-z][,.](?! ?[A-Z])|^[.,'-]| -|- ", text)
    words = re.findall(r"[^\W\d]+(?:'[a-z]+)?", re.sub(r"^[a-z]+|\w+-$", "", text))  # the ends may be divided
    return bool(unsure or missed or marked) or any(word_count(word) < RARE for word in words)
