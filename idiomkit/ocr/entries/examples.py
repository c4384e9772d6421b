"""Make records of the text that follows a sense."""

import re
from collections.abc import Iterable

from idiomkit.dataset.records import Example
from idiomkit.languages.script import tidy
from idiomkit.ocr.entries.senses import EXAMPLE_WORD
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.proofing.likelihood import hyphen_is_real
from idiomkit.ocr.scripts import CJK, reads_as_english, shape

_SENTENCE = re.compile(rf'["~～]?{CJK}(?:[^a-z]*{CJK})?[~～。.!?"”」]*')
_MARKER = re.compile(rf"^[^\w\"~～]*(?:{EXAMPLE_WORD}|例[句如]?\s*[:\]】)〕]|例\s)?[^\w\"~～]*")
_FULL_WIDTH = str.maketrans(",;:!?", "，；：！？")


def read_examples(stretches: Iterable[list[Glyph]], language: str) -> list[Example]:
    """Each sentence with the English after it. One in English alone is an example's text."""
    examples = []
    for glyphs in stretches:
        lines = joined_text(glyphs).split("\n")
        # A line of romanisation repeats the sentence.
        text = _MARKER.sub(
            "", " ".join(line for line in lines if CJK in shape(line) or reads_as_english(line))
        )
        sentences = list(_SENTENCE.finditer(shape(text)))
        if not sentences and reads_as_english(text):
            examples.append(Example(tidy(text)))
        for sentence, end in zip(
            sentences, [*(each.start() for each in sentences[1:]), len(text)], strict=False
        ):
            own, english = text[slice(*sentence.span())], text[sentence.end() : end]
            english = re.sub(r"^[^\w\"(]+|[^\w.!?\")]+$", "", english)
            own = own if language == "ko" else own.translate(_FULL_WIDTH)
            examples.append(Example(tidy(own), tidy(english) if reads_as_english(english) else ""))
    return examples


def joined_text(glyphs: list[Glyph]) -> str:
    """The text, with each word that a line's end divides made whole."""
    return re.sub(r"([\w'-]+)-\n([\w'-]+)", _undivided, text_of(glyphs))


def _undivided(word: re.Match[str]) -> str:
    hyphen = "-" if hyphen_is_real(word[1], word[2]) > 0.5 else ""
    return word[1] + hyphen + word[2]
