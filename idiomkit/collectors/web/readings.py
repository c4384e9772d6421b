"""The two readings of a result, from the page's text and from its screenshot, made into one."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace

from Levenshtein import ratio
from PIL import Image

from idiomkit.collectors.answers import METHODS, EngineAnswer, Misgiving
from idiomkit.collectors.web.profile import Profile
from idiomkit.languages.script import has_cjk
from idiomkit.ocr.readers.tesseract import TesseractError
from idiomkit.ocr.screenshots.result_box import BoxReading, read_result_box
from idiomkit.ocr.screenshots.words import same_but_for_ocr

_DOUBT_UNDER = 0.75


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def read_screenshot(png: bytes, profile: Profile) -> list[BoxReading]:
    phrases = profile.phrases
    return read_result_box(
        Image.open(io.BytesIO(png)),
        headings=phrases.heading,
        labels=phrases.gender,
        notices=phrases.notice,
        controls=phrases.controls,
    )


def unsure_readings(readings: Sequence[BoxReading]) -> list[Misgiving]:
    """Doubts about text that only OCR has read."""
    reason = "OCR was the only reading, and it was unsure of a word or a line break"
    return [
        Misgiving(reading.text, reason, round(min(1 - reading.confidence, 0.6), 2))
        for reading in readings
        if reading.confidence < _DOUBT_UNDER
    ]


def disagreements(written: Sequence[str], read: Sequence[str]) -> list[Misgiving]:
    """A doubt for each text of the page that the screenshot does not bear out."""
    if same_but_for_ocr("".join(written), "".join(read)):  # however OCR divided the lines
        return []
    misgivings = []
    for text in written:
        if has_cjk(text) or any(same_but_for_ocr(text, other) for other in read):
            continue
        unclaimed = [other for other in read if other not in written]
        if nearest := max(unclaimed, key=lambda other: ratio(text, other), default=None):
            reason = f'the page\'s text and the screenshot disagree: OCR read "{nearest}"'
            score = round(min(0.1 + 1.5 * (1 - ratio(text, nearest)), 0.9), 2)
            misgivings.append(Misgiving(text, reason, score, nearest))
        else:
            misgivings.append(Misgiving(text, "OCR did not find this text in the screenshot", 0.5))
    if not misgivings and len(read) > len(written):
        reason = f'the screenshot shows more than the page\'s text: OCR read "{"; ".join(read)}"'
        misgivings.append(Misgiving(written[0], reason, 0.4))
    return misgivings


def cross_check(answer: EngineAnswer, png: bytes | None, profile: Profile) -> EngineAnswer:
    """Finish an answer that awaits OCR: compare the readings, and add alternatives that only OCR finds."""
    finished = replace(answer, awaits_ocr=False, panel_lines=())
    try:
        if png is None:
            raise TesseractError("The screenshot is gone.")
        readings = read_screenshot(png, profile)
    except (TesseractError, OSError) as error:
        unchecked = Misgiving(answer.translations[0], f"not compared with its screenshot. {error}", 0.1)
        return replace(finished, method=METHODS["page"], misgivings=(*answer.misgivings, unchecked))

    written = [text for text in answer.translations if text not in answer.unseen]
    misgivings = list(answer.misgivings)
    found = readings[answer.main_count :] if len(written) == answer.main_count else []
    misgivings += disagreements(written, distinct(r.text for r in readings[: len(readings) - len(found)]))
    for reading in found:
        exact = next((line for line in answer.panel_lines if same_but_for_ocr(line, reading.text)), None)
        if not same_but_for_ocr(written[0], reading.text) or exact:
            written.append(exact or reading.text)
            misgivings += [] if exact else unsure_readings([reading])
    return replace(finished, translations=distinct([*written, *answer.unseen]), misgivings=tuple(misgivings))
