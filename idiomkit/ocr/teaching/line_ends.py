"""In a book that gives each sense a line, telling whether a full line ends its sense or only wraps.

The book's other senses show how its senses end and start, and which words follow each other within one.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from idiomkit.languages.lexicon import english_bigrams, english_tags
from idiomkit.ocr.layout.glyphs import text_of
from idiomkit.ocr.records.fields import Field
from idiomkit.ocr.teaching.crf import Crf, Labelled

ENDS, GOES_ON = "ends", "goes on"
MANY = 3  # words; more tell nothing more
LIKELY = 0.6  # more than a half, since an entry's last sense is an example of an end but has no line after it


def _kind(word: str) -> str:
    """Its part of speech, or the mark that it ends in."""
    if not word[-1].isalnum():
        return word[-1]
    return "PRP$" if word.endswith("'s") else english_tags().get(word.lower(), "NN")


def _features(earlier: Sequence[str], later: Sequence[str]) -> list[list[str]]:
    """Of the place between some words and the next ones."""
    last, first = earlier[-1], later[0].rstrip(",.") or later[0]
    before, after = _kind(last), _kind(first)
    return [
        [
            f"last {last.lower()}",
            f"first {first}",
            f"last is {before}",
            f"first is {after}",
            f"pair {before[:2]} {after[:2]}",
            f"capital {first[0].isupper()}",
            f"common pair {f'{last} {first}'.lower() in english_bigrams()}",
            f"words before {min(len(earlier), MANY)}",
            f"words after {min(len(later), MANY)} {after[:2]}",
        ]
    ]


def _examples(senses: Sequence[str]) -> Iterator[Labelled]:
    for sense, following in pairwise(senses):
        yield _features(sense.split(), following.split()), [ENDS]
    for sense in senses:
        words, gaps = sense.split(), re.findall(r"\s+", sense.strip())
        for place, gap in enumerate(gaps, 1):
            if "\n" not in gap:
                yield _features(words[:place], words[place:]), [GOES_ON]


class LineEnds:
    def __init__(self, senses: Sequence[Field]) -> None:
        self._crf = Crf(_examples([text_of(each.glyphs) for each in senses if each.text]))

    def divided(self, gloss: Field) -> list[Field]:
        text, cuts = text_of(gloss.glyphs), [0]
        for line_end in re.finditer(r"(?<=\S)(?<!\w-)\n(?=\S)", text):
            earlier, later = text[cuts[-1] : line_end.start()].split(), text[line_end.end() :].split()
            if self._crf.probability(_features(earlier, later), [ENDS]) > LIKELY:
                cuts.append(line_end.end())
        return [gloss.part(start, end) for start, end in pairwise([*cuts, len(gloss.glyphs)])]
