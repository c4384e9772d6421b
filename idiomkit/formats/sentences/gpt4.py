"""The GPT-4 translations of Tang, Song, Qin and Yan (2024): a sentence a line, its translations in a list."""

from collections.abc import Iterator

from pydantic import BaseModel

from idiomkit.dataset.llm_records import PARETO
from idiomkit.errors import InputError
from idiomkit.formats.sentences.contexts import ContextFile, ContextLine
from idiomkit.formats.source_file import SourceFile

MODEL = "gpt-4-0125-preview"
TITLE = "Creative and Context-Aware Translation of East Asian Idioms with GPT-4 (Tang, Song, Qin and Yan)"

# The file names no strategies. Chinese lines have all four, Japanese and Korean ones the few-shot pair.
_STRATEGIES = {4: PARETO, 2: PARETO[2:]}


class _Line(BaseModel):
    language: str | None = None
    idiom: str
    sentence: str
    translations: list[str]


def _contexts(file: SourceFile) -> Iterator[tuple[str, ContextLine]]:
    for place, line in file.validated(_Line, "language, idiom, sentence and translations"):
        if (strategies := _STRATEGIES.get(len(line.translations))) is None:
            raise InputError(
                f"{file.path} {place} has {len(line.translations)} translations, and only a list of 4 or 2 "
                'tells their strategies. Name them in the format "contexts".'
            )
        shared = line.model_dump(exclude={"translations"})
        shared.update(model=MODEL, sentence_model=MODEL)
        for strategy, text in zip(strategies, line.translations, strict=True):
            yield place, ContextLine(**shared, strategy=strategy, translation=text)


def read(file: SourceFile) -> ContextFile:
    return ContextFile(_contexts(file), TITLE)
