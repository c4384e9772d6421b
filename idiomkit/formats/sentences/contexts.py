"""Format `contexts`: JSON Lines, one line for each translation that a strategy made of a sentence."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import ASPECTS, Runs, Translation
from idiomkit.dataset.llm_store import own_sentences, translations_by_idiom
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.tables.jsonl import write_records

_Score = Annotated[int | float, Field(ge=1, le=5)] | None


class ContextLine(BaseModel):
    """A line of the format. Everything after `creativity` says where the line's parts came from."""

    model_config = ConfigDict(allow_inf_nan=False)

    language: str | None = None
    idiom: str
    sentence: str
    strategy: str
    translation: str
    span: str | None = None
    faithfulness: _Score = None
    creativity: _Score = None
    target: str | None = None
    model: str | None = None
    genre: str | None = None
    position: int | None = None
    judge: str | None = None
    faithfulness_runs: Runs | None = None
    creativity_runs: Runs | None = None
    sentence_model: str | None = None
    span_model: str | None = None
    metrics: dict[str, float] | None = None

    @property
    def is_quoted(self) -> bool:
        """True where the line says that no model wrote its sentence, which is then some corpus's."""
        return "sentence_model" in self.model_fields_set and self.sentence_model is None


class ContextFile(NamedTuple):
    """What a reader makes of a file of translated sentences."""

    lines: Iterable[tuple[str, ContextLine]]  # each with its place in the file
    title: str = ""


def _lines(idiom: Idiom, row: Translation, sentence_model: str | None) -> Iterator[dict[str, Any]]:
    rating = row.ratings[-1] if row.ratings else None
    means = {aspect: rating and rating.mean(aspect) for aspect in ASPECTS}
    for origin in row.origins:
        yield {
            "language": idiom.language,
            "idiom": idiom.form,
            "sentence": row.sentence,
            "strategy": origin.strategy,
            "translation": row.text,
            "span": row.span and row.span.text,
            **{aspect: mean and round(mean, 4) for aspect, mean in means.items()},
            "target": row.target,
            "model": origin.model,
            "genre": origin.genre or None,
            "position": origin.position,
            "judge": rating and rating.judge,
            "faithfulness_runs": rating and rating.faithfulness,
            "creativity_runs": rating and rating.creativity,
            "sentence_model": sentence_model,
            "span_model": row.span and row.span.model,
            "metrics": row.metrics or None,
        }


def context_lines(excerpt: Excerpt) -> Iterator[tuple[Idiom, dict[str, Any]]]:
    """Stream every translation, with the scores of the judge that rated it last."""
    dataset, language = excerpt.dataset, excerpt.filters.language
    authors = {(row.idiom, row.text): row.model for row in own_sentences(dataset, language)}
    for idiom, rows in translations_by_idiom(dataset, excerpt.catalogue, language):
        for row in rows:
            lines = _lines(idiom, row, authors.get((row.idiom, row.sentence)))
            for origin, line in zip(row.origins, lines, strict=True):
                if excerpt.keeps_sentence(idiom, origin, row.target):
                    yield idiom, line


def write(excerpt: Excerpt, path: Path) -> None:
    if not write_records((line for _, line in context_lines(excerpt)), path):
        lack = f"The dataset has no translated sentences{excerpt.narrowed}."
        excerpt.notes.append(f"{lack} `idiomkit llm run` makes them.")


def read(file: SourceFile) -> ContextFile:
    return ContextFile(file.validated(ContextLine, "language, idiom, sentence, strategy and translation"))
