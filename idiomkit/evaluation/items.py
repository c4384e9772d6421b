"""What is scored, and what comes of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.evaluation_records import Label

LABEL_MEANINGS: dict[Label, str] = {
    "good": "A reader gets the idiom's meaning, even from a word-for-word rendering.",
    "literal": "Word for word, and the meaning is lost.",
    "pinyin": "Transliterated, or left untranslated.",
    "omitted": "Nothing renders the idiom.",
    "wrong": "Any other failure.",
}
LABELS = tuple(LABEL_MEANINGS)


class Context(NamedTuple):
    """Where an idiom stands in a sentence."""

    sentence: str
    start: int
    end: int
    line: int = 0  # from 1
    corpus: str = ""
    reference: str = ""  # a person's translation of the sentence

    def without_idiom(self) -> str:
        return f"{self.sentence[: self.start]} {self.sentence[self.end :]}"


class Rendering(NamedTuple):
    """One system's translation of a bare idiom, or of a sentence that holds one."""

    system: str
    idiom: Idiom
    translation: str
    context: Context | None = None
    is_gold: bool = False  # the dictionary's own, to be scored against its other translations


class Assessment(NamedTuple):
    """What a scorer says of a rendering. `ScoredItem` describes the fields."""

    span: str
    score: float
    literal: float
    label: Label | None
    reason: str
    aligned: float | None = None


@dataclass(frozen=True, slots=True)
class ScoredItem:
    """A scored rendering. Its label is a hint; only rates over many items are measurements."""

    system: str
    idiom: str
    line: int | None  # None for a bare idiom
    translation: str
    span: str  # the words of `translation` that render the idiom
    score: float  # from 0 to 1: good from 0.5 up, or without a label its agreement in wording
    literal: float  # from 0 to 1, higher for a likelier literal error
    label: Label | None  # None where meaning was not judged
    reason: str
    gold: str
    idiom_id: str
    corpus: str = ""
    sentence: str = ""
    reference: str = ""
    aligned: float | None = None  # the log-odds that `translation` is of `sentence`, where they can be told
    start: int = 0  # of the idiom in `sentence`
    end: int = 0

    @property
    def place(self) -> tuple[str, str, int | None]:
        """What two systems' items share if they answer the same question."""
        return self.idiom_id, self.corpus, self.line

    @property
    def is_error(self) -> bool:
        return self.label not in ("good", None)


def judged(items: Iterable[ScoredItem]) -> list[ScoredItem]:
    """Those that count in a rate."""
    return [item for item in items if item.label]
