"""What a collection is about, and how it is to be done."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from idiomkit._choices import one_of
from idiomkit._lists import as_list
from idiomkit._progress import Progress, no_progress
from idiomkit.chat.question import Watcher
from idiomkit.chat.settings import LlmSettings
from idiomkit.collectors.answers import Read
from idiomkit.collectors.web.profile import origin_of
from idiomkit.dataset.records import days_ago
from idiomkit.errors import UsageError
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET, target_code

Via = Literal["web", "api", "llm"]

PAUSE = 5.0  # seconds between one result and the next query, on a web page
_LONGEST_WAIT = 3600  # seconds
_OLDEST = 36_500  # days


@dataclass
class Options:
    engine: str
    _: KW_ONLY
    via: Via = "web"
    read: Read = "both"
    base_url: str | None = None
    delay: float | None = None
    settle: float | None = None
    visible: bool = False
    model: str | None = None  # of a site or an API that has several
    llm: LlmSettings | None = None
    dry_run: bool = False

    target: str = DEFAULT_TARGET
    language: str | None = None
    names: Sequence[str] = ()
    frequent: int | None = None
    sample: int | None = None
    seed: int = 0
    sentences: bool = False
    test_set: str | None = None  # its lines are the sentences, in place of those that a model wrote
    refresh: bool = False
    older_than: int | None = None
    limit: int | None = None
    store_as: str | None = None

    progress: Progress = no_progress
    notify: Callable[[str], None] = lambda message: None
    watcher: Watcher | None = None  # shows a model's progress

    def __post_init__(self) -> None:
        self.via = one_of(get_args(Via), self.via, "route")
        self.read = one_of(get_args(Read), self.read, "way of reading")
        self.target, self.language = target_code(self.target), chosen_language(self.language)
        self.names = as_list(self.names)
        self.sentences = self.sentences or self.test_set is not None
        for name, seconds in (("delay", self.delay), ("settle", self.settle)):
            if seconds is not None and not (math.isfinite(seconds) and 0 <= seconds <= _LONGEST_WAIT):
                raise UsageError(f"--{name} must be from 0 to {_LONGEST_WAIT} seconds.")
        if self.older_than is not None and (self.refresh or not 0 <= self.older_than <= _OLDEST):
            raise UsageError(f"--older-than takes 0 to {_OLDEST:,} days, and does not go with --refresh.")

    @property
    def origin(self) -> str | None:
        return None if self.base_url is None else origin_of(self.base_url)

    @property
    def pause(self) -> float:
        if self.delay is not None:
            return self.delay
        return PAUSE if self.via == "web" else 0

    @property
    def since(self) -> str | None:
        """A date. A result from then on is fresh, and an older one is to be renewed."""
        return None if self.older_than is None else days_ago(self.older_than)

    @property
    def is_narrowed(self) -> bool:
        return bool(self.language or self.names or self.frequent or self.sample or self.test_set)
