"""Format `paragraphs`: JSON Lines, one line for each translation of a paragraph."""

import json
from pathlib import Path

from idiomkit.dataset.llm_records import PARAGRAPH_TRANSLATIONS, PARAGRAPHS
from idiomkit.dataset.llm_store import idiom_for
from idiomkit.dataset.storage.files import replacing
from idiomkit.formats.excerpt import Excerpt


def write(excerpt: Excerpt, path: Path) -> None:
    dataset, language = excerpt.dataset, excerpt.language
    paragraphs = {
        (row.idiom, row.sentence, row.genre): row for row in dataset.read(PARAGRAPHS, language=language)
    }
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        for row in dataset.read(PARAGRAPH_TRANSLATIONS, language=language):
            idiom = idiom_for(excerpt.catalogue, row.idiom)
            paragraph = paragraphs.get((row.idiom, row.sentence, row.genre))
            if idiom and paragraph and excerpt.keeps_sentence(idiom, row.model, row.target):
                line = {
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
                file.write(json.dumps(line, ensure_ascii=False) + "\n")
        if not file.tell():
            excerpt.notes.append(
                f"The dataset has no paragraphs{excerpt.narrowed}. `idiomkit llm paragraphs` makes them."
            )
