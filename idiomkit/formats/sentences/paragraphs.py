"""Format `paragraphs`: JSON Lines, one line for each translation of a paragraph."""

from collections.abc import Iterator
from pathlib import Path

from idiomkit.dataset.llm_records import PARAGRAPH_TRANSLATIONS, PARAGRAPHS, Origin
from idiomkit.dataset.llm_store import idiom_for
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.tables.jsonl import write_records


def _lines(excerpt: Excerpt) -> Iterator[dict[str, str]]:
    dataset, language = excerpt.dataset, excerpt.filters.language
    paragraphs = {(row.idiom, row.sentence, row.genre): row for row in dataset.read(PARAGRAPHS)}
    for row in dataset.read(PARAGRAPH_TRANSLATIONS, language=language):
        idiom = idiom_for(excerpt.catalogue, row.idiom)
        paragraph = paragraphs.get((row.idiom, row.sentence, row.genre))
        if idiom and paragraph and excerpt.keeps_sentence(idiom, Origin(row.strategy, row.model), row.target):
            yield {
                "language": idiom.language,
                "idiom": idiom.form,
                "sentence": row.sentence,
                "genre": row.genre,
                "paragraph": paragraph.text,
                "strategy": row.strategy,
                "translation": row.text,
                "target": row.target,
                "model": row.model,
                "paragraph_model": paragraph.model,
            }


def write(excerpt: Excerpt, path: Path) -> None:
    if not write_records(_lines(excerpt), path):
        lack = f"The dataset has no paragraphs{excerpt.narrowed}."
        excerpt.notes.append(f"{lack} `idiomkit llm paragraphs` makes them.")
