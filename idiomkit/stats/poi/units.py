"""What a corpus has for sentences: its lines, the sentences of its paragraphs, or its subtitles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import quantiles

from idiomkit.dataset.corpus_records import Unit
from idiomkit.languages.prose import MARKUP, SENTENCE_END, sentence_spans
from idiomkit.languages.script import script_language

# Sentence ends within lines, for each line. WMT's test sets have up to 0.09, and prose more than 1.
_ENDS_IN_PROSE = 0.3
_FULL_LINE = 2 / 3  # of the width that text was wrapped to; shorter lines end their paragraphs
_FULL_IF_WRAPPED = 0.8  # the share of unfinished lines; not all, since headings are short
_INDENTS = ("\u3000", "  ", "\t")
# SRT's and WebVTT's 00:00:02,000 --> 00:00:03,500
_CUE_TIMES = re.compile(r"\s*(?:\d+:)?\d+:\d+[,.]\d+\s*-->")
# SubStation's Dialogue: 0,0:00:02.00,0:00:03.50,Default,,0,0,0,,那就这样吧。
_DIALOGUE = re.compile(r"Dialogue:(?:[^,]*,){9}(.*)")
_STYLING = re.compile(r"<[^<>]*>|\{[^{}]*\}")


def _is_finished(line: str) -> bool:
    return any(end.end() == len(line) for end in SENTENCE_END.finditer(line))


def _inner_ends(line: str) -> int:
    return sum(end.end() < len(line) for end in SENTENCE_END.finditer(line))


def _plain(sample: Sequence[str]) -> list[str]:
    return [text for line in sample if (text := MARKUP.sub("", line).strip())]


def wrapped_width(sample: Sequence[str]) -> int | None:
    """The width of text in which the lines that break off within a sentence are as long as any."""
    lines = _plain(sample)
    unfinished = [len(line) for line in lines if not _is_finished(line)]
    if len(unfinished) < 2:
        return None
    width = quantiles(map(len, lines), n=10, method="inclusive")[-1]
    full = sum(length >= _FULL_LINE * width for length in unfinished)
    return round(width) if full >= _FULL_IF_WRAPPED * len(unfinished) else None


def unit_of(sample: Sequence[str]) -> Unit:
    """From the first lines of a corpus."""
    if any(_CUE_TIMES.match(line) or _DIALOGUE.match(line) for line in sample):
        return "subtitle"
    lines = _plain(sample)
    inner_ends = sum(map(_inner_ends, lines))
    is_wrapped = inner_ends > sum(map(_is_finished, lines)) and wrapped_width(sample)
    return "sentence" if is_wrapped or inner_ends > _ENDS_IN_PROSE * len(lines) else "line"


def _cues(lines: Iterable[str]) -> Iterator[str]:
    cue: list[str] | None = None
    for line in lines:
        if dialogue := _DIALOGUE.match(line):
            yield dialogue[1].replace("\\N", " ")
        elif _CUE_TIMES.match(line):
            if cue:  # no empty line ended it, and its last line may be the next cue's number
                yield " ".join(cue[:-1] if cue[-1].isdecimal() else cue)
            cue = []
        elif cue is not None and line.strip():
            cue.append(line.strip())
        elif cue is not None:
            yield " ".join(cue)
            cue = None
    if cue:
        yield " ".join(cue)


def subtitles(lines: Iterable[str]) -> Iterator[str]:
    """The text of each cue."""
    return filter(None, (_STYLING.sub("", cue).strip() for cue in _cues(lines)))


def sentences(lines: Iterable[str], width: int | None) -> Iterator[str]:
    """Those of paragraphs that are a line each, or are wrapped to a `width`."""
    begun: list[str] = []  # the sentence that earlier lines broke off in
    for line in lines:
        text = MARKUP.sub("", line).strip()
        if begun and (not text or line.startswith(_INDENTS)):
            yield "".join(begun).strip()
            begun = []
        parts = [text[start:end] for start, end in sentence_spans(text)]
        runs_on = width is not None and len(text) >= _FULL_LINE * width and not _is_finished(text)
        rest = parts.pop() if runs_on else ""
        for part in parts:
            if any(map(str.isalnum, sentence := "".join([*begun, part]))):
                yield sentence.strip()
            begun = []
        if rest:
            begun.append(f"{rest} " if script_language(rest) == "ko" else rest)
    if begun:
        yield "".join(begun).strip()
