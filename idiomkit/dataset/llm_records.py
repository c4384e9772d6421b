"""The records that the LLM stage adds to the dataset text."""

from dataclasses import dataclass

from idiomkit.dataset.table import Record, Table


@dataclass(frozen=True, slots=True)
class Sentence(Record):
    """A sentence that uses an idiom."""

    idiom: str
    text: str
    model: str
    date: str = ""


SENTENCES = Table(Sentence, "{language}/llm/sentences.jsonl")

LLM_TABLES: tuple[Table, ...] = (SENTENCES,)
