"""Reading a translator's result box: the main translation, then any alternatives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median

from Levenshtein import ratio
from PIL import Image

from idiomkit.ocr.readers import tesseract
from idiomkit.ocr.screenshots.lines import ScreenLine, find_lines
from idiomkit.ocr.screenshots.words import in_word_list, is_known_word, repair

_X_HEIGHTS = (18, 26, 14)  # the size to read at, then those to try on a line that is in doubt
_READ_AGAIN_UNDER = 0.9
_USUAL_ALTERNATIVES = 3
_PALE = 150  # grey levels from the background


@dataclass(frozen=True)
class BoxReading:
    """One translation. `confidence`, from 0 to 1, is that of its weakest word or line break."""

    text: str
    confidence: float
    legible: bool  # False for what Tesseract makes of icons or of another script
    pale: bool  # in the grey of a placeholder


@dataclass(frozen=True, eq=False)
class _Row:
    line: ScreenLine
    words: list[tesseract.Word]

    @property
    def text(self) -> str:
        text = " ".join(repair(self._cased(word)) for word in self.words)
        first, *rest = self.line.glyphs
        joined = re.match("A([a-z]{3,})", text)
        if joined and in_word_list(joined[1]) and rest and rest[0].left - first.right > 0.2 * self.line.em:
            return f"A {text[1:]}"  # Tesseract misses the space beside the slope of an A
        return text

    def _cased(self, word: tesseract.Word) -> str:
        """Capitals that are no taller than the line's small letters are small letters."""
        small = (w.bottom - w.top for w in self.words if re.fullmatch("[acemnorsuvwxz]+", w.text))
        is_low = word.bottom - word.top < 1.15 * min(small, default=0)
        return word.text.lower() if is_low and re.fullmatch("[ACEMNORSUVWXZ]{2,}", word.text) else word.text

    @property
    def confidence(self) -> float:
        """That of the weakest word. Tesseract distrusts apostrophes, so known words get some credit."""
        credited = (
            max(word.confidence, 0.8) if _is_known(word.text) else word.confidence for word in self.words
        )
        return min(credited, default=0)

    @property
    def is_odd(self) -> bool:
        """Signs of a misreading that Tesseract is sure of: a space missed, or small letters as capitals."""
        return self.text.count(" ") < self.line.spaces or re.search("[A-Z]{3}", self.text) is not None

    @property
    def score(self) -> float:
        scores = [word.confidence + 0.2 if _is_known(word.text) else word.confidence for word in self.words]
        mean = fmean(scores or [0])
        return mean - 0.15 if self.is_odd else mean

    @property
    def legible(self) -> bool:
        runs = [run for run in re.findall("[A-Za-z]{3,}", self.text) if len(set(run)) > 1]
        spelt = sum(len(run) for run in runs if is_known_word(run)) / max(len(self.text), 1)
        sure = fmean([word.confidence for word in self.words] or [0])
        wide = self.line.right - self.line.left > 1.3 * len(self.line.ink)
        return (spelt >= 0.5 and sure >= 0.6) or (
            sure >= 0.85 and wide and bool(re.search(r"\w\w", self.text))
        )


def _is_known(word: str) -> bool:
    parts = re.split("[-/]", re.sub("'(s|t|ll|re|ve|d|m)$", "", repair(word).strip("()\"',.;:?!")))
    return all(map(is_known_word, parts))


def read_result_box(
    image: Image.Image,
    *,
    headings: Sequence[str] = ("Alternatives",),
    labels: Sequence[str] = (),
    notices: Sequence[str] = (),
    controls: Sequence[str] = (),
) -> list[BoxReading]:
    """The translations in a screenshot that starts at the main result.

    Without `headings` the box has no alternatives. Each of `labels`, such as "(feminine)", ends a
    translation. A line that starts with one of `notices` is skipped, and one of `controls` ends the list.
    """
    rows = [row for row in _recognise(find_lines(image)) if row.words]
    rows = [row for row in rows if not any(_alike(row.text[: len(notice)], notice) for notice in notices)]
    if not rows or any(_alike(rows[0].text, heading) and ":" in rows[0].text for heading in headings):
        return []
    if labelled := _labelled(rows, labels):
        return labelled
    main = rows[:1]
    for row in rows[1:]:
        if not _continues_main(main, row) or any(_alike(row.text, heading) for heading in headings):
            break
        main.append(row)
    listed = _listed(main, rows[len(main) :], headings, controls) if headings else []
    # Lines under no heading, or past the usual number, may be something else that the panel shows.
    vouched = _USUAL_ALTERNATIVES if listed and rows.index(listed[0]) > len(main) else 0
    entries = _entries(listed, main, image.width)
    unsure = [replace(entry, confidence=min(entry.confidence, 0.5)) for entry in entries[vouched:]]
    return [_reading(main), *entries[:vouched], *unsure]


def _recognise(lines: list[ScreenLine]) -> list[_Row]:
    def read(chosen: list[ScreenLine], sizes: Sequence[int]) -> list[_Row]:
        pictures = [line.picture(size) for line in chosen for size in sizes]
        found = tesseract.read_each(pictures, mode=tesseract.LINE)
        return [_Row(chosen[place // len(sizes)], words) for place, words in enumerate(found)]

    rows = read(lines, _X_HEIGHTS[:1])
    # An icon is no wider than it is high, and not worth a second look.
    weak = [
        row.line
        for row in rows
        if (row.confidence < _READ_AGAIN_UNDER or row.is_odd)
        and row.line.ink.shape[1] > 1.3 * len(row.line.ink)
    ]
    others = read(weak, _X_HEIGHTS[1:])
    return [_best([row, *(other for other in others if other.line is row.line)]) for row in rows]


def _best(rows: list[_Row]) -> _Row:
    texts = [row.text for row in rows]
    return max(rows, key=lambda row: row.score + 0.03 * texts.count(row.text))


def _alike(text: str, phrase: str) -> bool:
    return ratio(text.casefold().rstrip(":"), phrase.casefold()) >= 0.88


def _pitch(above: _Row, below: _Row) -> int:
    return below.line.baseline - above.line.baseline


def _reading(rows: list[_Row], confidence: float = 1.0) -> BoxReading:
    text = rows[0].text
    for row in rows[1:]:
        text += row.text if re.search(r"\w-$", text) else f" {row.text}"
    pale = rows[0].line.darkness < _PALE
    return BoxReading(text, min(confidence, *(row.confidence for row in rows)), rows[0].legible, pale)


def _labelled(rows: list[_Row], labels: Sequence[str]) -> list[BoxReading]:
    """The translations that end in labels; nothing, if the box has no label."""
    readings: list[BoxReading] = []
    pending: list[_Row] = []
    for row in rows:
        words = [word for word in row.words if not any(_alike(word.text, label) for label in labels)]
        pending += [_Row(row.line, words)] if words else []
        if pending and len(words) < len(row.words):
            readings.append(_reading(pending))
            pending = []
    return readings


def _continues_main(main: list[_Row], row: _Row) -> bool:
    first = main[0].line
    return (
        not row.line.after_rule
        and _pitch(main[-1], row) < 2 * first.em
        and row.line.x_height > 0.86 * first.x_height
        and row.line.darkness > 0.75 * first.darkness
        and (row.legible or row.confidence >= 0.8)
    )


def _listed(
    main: list[_Row], rest: list[_Row], headings: Sequence[str], controls: Sequence[str]
) -> list[_Row]:
    """The lines of the alternatives: those after their heading, or failing that, after a rule."""
    start = next((n for n, row in enumerate(rest) if any(_alike(row.text, name) for name in headings)), None)
    if start is not None:
        above, rest = rest[start], rest[start + 1 :]
    elif len(rest) > 1 and rest[0].line.darkness < 0.75 * rest[1].line.darkness and not rest[0].legible:
        above, rest = rest[0], rest[1:]  # a heading too pale to read
    elif rest and rest[0].line.after_rule and rest[0].line.darkness > 0.8 * main[0].line.darkness:
        above = main[-1]
    else:
        return []
    listed: list[_Row] = []
    for row in rest:
        first = (listed or [row])[0].line
        like_first = (
            abs(row.line.left - first.left) < first.em and abs(row.line.darkness - first.darkness) < 50
        )
        near = _pitch(above, row) < (4 if listed else 5) * first.em
        words = re.findall("[A-Za-z]{3,}", row.text)
        is_furniture = (
            row.text.endswith(":") or row.text in controls or (words and set(words) <= set(controls))
        )
        wrapped = listed and _pitch(above, row) < 1.7 * first.em and row.confidence >= 0.8
        if is_furniture or not (like_first and near and (row.legible or wrapped)):
            break
        listed.append(row)
        above = row
    return listed


def _entries(rows: list[_Row], main: list[_Row], box_width: int) -> list[BoxReading]:
    """Group lines into alternatives, by their spacing and by whether the line above was full."""
    if not rows:
        return []
    em = median(row.line.em for row in rows)
    left = min(row.line.left for row in rows)
    widest = max(row.line.right for row in (*rows, *main)) - left
    room = widest if len(main) > 1 else max(widest, box_width - 2 * left - 4 * em)

    def fullness(above: _Row, below: _Row) -> float:
        """How much of the room the upper line would take with the next word on it."""
        word = re.split("(?<=-)| ", below.text)[0]
        word_width = (below.line.right - below.line.left) * (len(word) + 1) / len(below.text)
        return (above.line.right - left + word_width) / room

    steps = [(_pitch(above, below), fullness(above, below)) for above, below in pairwise(rows)]
    loosest = max((pitch for pitch, _ in steps), default=0)
    sure_breaks = [pitch for pitch, full in steps if full < 0.7]
    groups, confidences = [[rows[0]]], [1.0]
    for row, (pitch, full) in zip(rows[1:], steps, strict=True):
        if pitch >= 1.85 * em or full < 0.6:
            wraps, sure = False, True
        elif pitch < 0.92 * loosest:
            wraps, sure = True, True
        else:  # evenly spaced lines: only their length can tell
            wraps = full > 0.95 and not (sure_breaks and pitch > 1.6 * em)
            sure = full < 0.8 or (full > 0.95 and pitch < 1.45 * em and not sure_breaks)
        if wraps:
            groups[-1].append(row)
        if not sure:
            confidences[-1] = 0.5
        if not wraps:
            groups.append([row])
            confidences.append(1.0)
    return [_reading(group, confidence) for group, confidence in zip(groups, confidences, strict=True)]
