"""What is asked of a translator, and what comes back."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import today
from idiomkit.languages import LANGUAGES
from idiomkit.languages.script import fold

Read = Literal["both", "page", "ocr"]
METHODS = {"both": "web page and OCR", "page": "web page", "ocr": "web OCR"}


class EngineQuery(NamedTuple):
    """An idiom's id, with the idiom itself or a sentence that uses it."""

    idiom: str
    text: str

    @property
    def language(self) -> str:
        return language_of(self.idiom)

    @property
    def wording(self) -> str:
        """All that the translator is told. The two idioms of one sentence share it."""
        return f"{self.language} {self.text}"


def may_keep_characters(target: str) -> bool:
    """True for a target in which a translation can be in Han characters, and even the source's own."""
    return target.partition("-")[0] in (*LANGUAGES, "yue")


def is_echo(text: str, query: EngineQuery, target: str) -> bool:
    return fold(text) == fold(query.text) and not may_keep_characters(target)


class Misgiving(NamedTuple):
    """A doubt about one translation of an answer."""

    text: str
    reason: str
    score: float
    suggestion: str | None = None


@dataclass(frozen=True)
class EngineAnswer:
    """A result as the journal keeps it until it is merged into the dataset text."""

    query: EngineQuery
    translations: tuple[str, ...]
    method: str
    host: str
    date: str = field(default_factory=today)
    evidence: str = ""
    misgivings: tuple[Misgiving, ...] = ()
    awaits_ocr: bool = False  # only the page has been read so far
    main_count: int = 1  # how many of the translations are not alternatives
    panel_lines: tuple[str, ...] = ()  # the panel's other text, which can confirm what OCR finds
    unseen: tuple[str, ...] = ()  # the translations that the page holds but does not show
    model: str = ""  # as the service names it
    visible: bool | None = None  # for a site: whether the browser's window was shown


class Unanswered(NamedTuple):
    query: EngineQuery
    reason: str
