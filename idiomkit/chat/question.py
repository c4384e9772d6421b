"""What a job asks a model, and what comes of it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass, field
from typing import Generic, NamedTuple, TypeVar

from idiomkit._progress import Progress, no_progress
from idiomkit.chat.costs import Total
from idiomkit.chat.picture import Picture
from idiomkit.chat.request import Messages, digest
from idiomkit.errors import IdiomkitError

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Question(Generic[T]):
    """A prompt with its parser. `read` raises `BadReply` for a reply that must not become data."""

    step: str  # the kind of question, as an estimate names it; a detail may follow a colon
    messages: Messages
    max_tokens: int
    read: Callable[[str], T]
    stand_in: Callable[[], str] | None = None  # for estimates: a usable reply of the usual size
    _: KW_ONLY
    model: str = ""  # by default the model of the settings
    picture: Picture | None = None  # shown with the last message
    run: int = 0  # numbers a deliberate repeat
    topic: str = ""  # what it concerns, such as an idiom
    about: tuple[object, ...] = ()  # tells it from others on its topic; by default the prompt does

    @property
    def subject(self) -> str:
        """A short name for the question, the same in every run."""
        about = self.about or (self.messages, self.picture and self.picture.digest)
        return digest(self.step, self.topic, self.model, about, self.run)[:16]


class Answer(NamedTuple, Generic[T]):
    value: T
    text: str  # the whole reply
    key: str  # in the journal


@dataclass
class Outcome:
    """What a job did, or in an estimate what it would do."""

    added: Counter[str] = field(default_factory=Counter)  # by kind of record
    rejected: Counter[str] = field(default_factory=Counter)  # by reason
    given_up: dict[str, str] = field(default_factory=dict)  # subject -> why; --retry-failed asks again
    notes: list[str] = field(default_factory=list)  # for the user, after the totals
    totals: dict[tuple[str, str], Total] = field(default_factory=lambda: defaultdict(Total))  # step, model
    unconfirmed: int = 0
    spent_in_all: float = 0.0  # by every run in this journal
    stopped: IdiomkitError | None = None

    @property
    def requests(self) -> int:
        return round(sum(total.requests for total in self.totals.values()))

    @property
    def cost(self) -> float:
        """The dollars of the models that have a price."""
        return sum(total.cost or 0 for total in self.totals.values())


class Watcher(NamedTuple):
    """Where a job shows its progress and its messages."""

    bar: Callable[[str], AbstractContextManager[Progress]] = lambda _: nullcontext(no_progress)
    say: Callable[[str], None] = lambda _: None
    before_stop: Callable[[Outcome], None] = lambda _: None  # gets the totals of a job that raises its stop
