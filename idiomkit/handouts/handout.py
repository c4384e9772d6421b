"""A glossed passage, and its forms: text for a terminal, a page to print, Markdown, and a list."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from idiomkit.dataset.search.finder import Hit
from idiomkit.dataset.storage.files import write_file
from idiomkit.errors import UsageError
from idiomkit.formats.cards import Card
from idiomkit.handouts.finding import PARAGRAPH_BREAK
from idiomkit.languages.script import script_language

_NO_MEANING = "(no translation)"
_INLINE_MARKUP = re.compile(r"[\\`*_<>|&$\[\]~#{}]")
_BLOCK_MARKUP = re.compile(r"^(\d*)([-+=.):])")  # which starts a list, or underlines a heading


@dataclass(frozen=True)
class Gloss:
    """One idiom in one place. `start` and `end` count the passage's code points."""

    idiom: str  # as the dataset spells it
    start: int
    end: int
    reading: str
    translations: list[str]


class _Note(NamedTuple):
    number: int
    card: Card

    @property
    def meanings(self) -> str:
        return "; ".join(self.card.meanings) or _NO_MEANING


@dataclass
class _Paragraph:
    pieces: list[tuple[str, _Note | None]] = field(default_factory=list)  # plain text, or an idiom
    notes: list[_Note] = field(default_factory=list)  # on the idioms that are first met here

    @property
    def language(self) -> str:
        return script_language("".join(text for text, _ in self.pieces)) or "zh"


def _markdown(text: str) -> str:
    """With its spaces and lines, and nothing that Markdown would act on within a line."""
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


@dataclass
class Handout:
    text: str
    hits: list[Hit]
    cards: dict[str, Card]  # by id, in the order in which the passage first has them
    lacking: list[str]  # likely idioms that the dataset does not have
    credits: str
    languages: list[str]  # of the passage's sentences, the commonest first

    @property
    def glosses(self) -> list[Gloss]:
        found = ((self.cards[hit.idiom], hit) for hit in self.hits)
        return [
            Gloss(card.idiom.form, hit.start, hit.end, card.reading, card.meanings) for card, hit in found
        ]

    def _paragraphs(self) -> Iterator[_Paragraph]:
        notes: dict[str, _Note] = {}
        paragraph, done = _Paragraph(), 0
        for hit in [*self.hits, Hit("", len(self.text), len(self.text))]:
            first, *others = PARAGRAPH_BREAK.split(self.text[done : hit.start])
            paragraph.pieces.append((first, None))
            for text in others:
                yield paragraph
                paragraph = _Paragraph([(text, None)])
            if hit.idiom in self.cards:
                if hit.idiom not in notes:
                    notes[hit.idiom] = _Note(len(notes) + 1, self.cards[hit.idiom])
                    paragraph.notes.append(notes[hit.idiom])
                unwrapped = re.sub(r"[\r\n]", "", self.text[hit.start : hit.end])
                paragraph.pieces.append((unwrapped, notes[hit.idiom]))
            done = hit.end
        yield paragraph

    def _filled_paragraphs(self) -> list[_Paragraph]:
        return [each for each in self._paragraphs() if any(text.strip() for text, _ in each.pieces)]

    def as_text(self) -> str:
        blocks = []
        for paragraph in self._filled_paragraphs():
            marked = "".join(
                f"【{text}】[{note.number}]" if note else text for text, note in paragraph.pieces
            )
            lines = [re.sub("\r\n?", "\n", marked)]
            for note in paragraph.notes:
                headword = f"{note.card.idiom.form} {note.card.reading}".strip()
                lines.append(f"  [{note.number}] {headword}: {note.meanings}")
            blocks.append("\n".join(lines))
        return "\n\n".join(blocks)

    def _as_markdown(self, title: str) -> str:
        blocks = [f"# {_markdown(' '.join(title.split()))}"] if title else []
        for paragraph in self._filled_paragraphs():
            marked = "".join(
                f"**{_markdown(text)}**\\[{note.number}\\]" if note else _markdown(text)
                for text, note in paragraph.pieces
            )
            lines = (line.strip(" \t") for line in re.split("[\r\n]+", marked))  # an indent makes it code
            blocks.append("  \n".join(_BLOCK_MARKUP.sub(r"\1\\\2", line) for line in lines if line))
            notes = []
            for note in paragraph.notes:
                rest = " ".join(f"{note.card.reading} — {note.meanings}".split())
                notes.append(f"- \\[{note.number}\\] **{_markdown(note.card.idiom.form)}** {_markdown(rest)}")
            blocks.append("\n".join(notes))
        if self.credits:
            blocks.append(f"Meanings from {_markdown(' '.join(self.credits.split()))}")
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _as_page(self, title: str) -> str:
        from jinja2 import Environment, StrictUndefined

        template = files(__package__).joinpath("handout.html.j2").read_text(encoding="utf-8")
        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        page = environment.from_string(template)
        return page.render(title=title, paragraphs=self._filled_paragraphs(), credits=self.credits)

    def write(self, path: str | os.PathLike[str], *, title: str = "") -> None:
        """Write one HTML page, or Markdown, by the path's ending."""
        suffix = Path(path).suffix.lower()
        if suffix in (".html", ".htm"):
            content = self._as_page(title)
        elif suffix in (".md", ".markdown"):
            content = self._as_markdown(title)
        else:
            raise UsageError(
                f"{path} is neither .html nor .md. Name one of those; for a PDF, print the page."
            )
        write_file(Path(path), content.encode(errors="replace"))

    def write_list(self, path: str | os.PathLike[str]) -> None:
        """Write each idiom once, as a table that `export` takes as its `idioms`."""
        from idiomkit.formats.tables.xlsx import write_table

        idioms = (card.idiom for card in self.cards.values())
        write_table(("idiom", "language"), ((idiom.form, idiom.language) for idiom in idioms), Path(path))
