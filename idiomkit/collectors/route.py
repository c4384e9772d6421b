"""A route is one way of getting an engine's answers: its site, its API, or a language model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from idiomkit.collectors.answer_store import AnswerStore
from idiomkit.collectors.answers import METHODS, EngineAnswer, EngineQuery, Unanswered

Outcomes = Generator[EngineAnswer | Unanswered, None, None]
Ask = Callable[[Sequence[EngineQuery], AnswerStore], Outcomes]  # stores each answer before it gives it
Report = Callable[[str], None]


class Route(ABC):
    name: str  # words for the route and its host; the journal's answers are reused only under one name
    # As for `service_code`. None where any tag is sent as it is.
    target_codes: Mapping[str, str] | None = None

    @abstractmethod
    def start(self) -> AbstractContextManager[Ask]:
        """Check for the key or the programs, before anything is written."""

    @abstractmethod
    def try_one(self, query: EngineQuery, report: Report) -> EngineAnswer | Unanswered:
        """Ask without storing anything, and report each step."""

    def admit(self, store: AnswerStore) -> None:  # noqa: B027
        """Refuse a snapshot that this route must not add to."""

    def finish(self, answer: EngineAnswer) -> EngineAnswer:
        """Complete an answer that awaits OCR. Only a site's route can compare it with its screenshot."""
        return replace(answer, method=METHODS["page"], awaits_ocr=False)

    def preview(self, count: int, store: AnswerStore) -> Iterable[str]:
        """What to tell the user before so many queries."""
        return ()

    def warnings(self, answers: Sequence[EngineAnswer], store: AnswerStore) -> Iterable[str]:
        """What to tell the user about a run's answers."""
        return ()
