"""How a collection is to be done."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from idiomkit._choices import one_of
from idiomkit.chat.question import Watcher
from idiomkit.chat.settings import LlmSettings
from idiomkit.collectors.answers import Read
from idiomkit.collectors.web.profile import origin_of
from idiomkit.errors import UsageError
from idiomkit.languages.targets import DEFAULT_TARGET, target_code

Via = Literal["web", "api", "llm"]

PAUSE = 5.0  # seconds between one result and the next query, on a web page
_LONGEST_WAIT = 3600


@dataclass(frozen=True)
class Options:
    engine: str
    via: Via = "web"
    read: Read = "both"
    base_url: str | None = None
    delay: float | None = None
    settle: float | None = None
    visible: bool = False
    target: str = DEFAULT_TARGET
    model: str | None = None  # of a site or an API that has several
    llm: LlmSettings | None = None
    watcher: Watcher | None = None  # shows a model's progress

    def __post_init__(self) -> None:
        object.__setattr__(self, "via", one_of(get_args(Via), self.via, "route"))
        object.__setattr__(self, "read", one_of(get_args(Read), self.read, "way of reading"))
        if (self.via == "llm") != (self.llm is not None):
            raise UsageError("--via llm and --model go together. Give both or neither.")
        for name, seconds in (("delay", self.delay), ("settle", self.settle)):
            if seconds is not None and not (math.isfinite(seconds) and 0 <= seconds <= _LONGEST_WAIT):
                raise UsageError(f"--{name} must be from 0 to {_LONGEST_WAIT} seconds.")
        if self.base_url is not None:
            origin_of(self.base_url)
        object.__setattr__(self, "target", target_code(self.target))

    @property
    def origin(self) -> str | None:
        return None if self.base_url is None else origin_of(self.base_url)

    @property
    def pause(self) -> float:
        if self.delay is not None:
            return self.delay
        return PAUSE if self.via == "web" else 0
