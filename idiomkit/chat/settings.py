"""What a user chooses about models, the server and spending."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from idiomkit.dataset.llm_records import ENGLISH
from idiomkit.errors import UsageError
from idiomkit.languages import targets

OPENAI_URL = "https://api.openai.com/v1"
_URL_VARIABLE = "OPENAI_BASE_URL"
_RESERVED = ("model", "messages", "n", "stream", "seed", "max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class LlmSettings:
    """Which model to ask, where, and within what limits. The fields are the commands' options.

    Without `base_url`, the server is the one in OPENAI_BASE_URL, and else OpenAI's.
    A model's name may end in a tag, as in "gpt-6-luna#cold", which is stored with its results but not sent.
    `prices` gives dollars per million input and output tokens by model; the key "" means any model.
    """

    model: str
    judge_model: str = ""
    base_url: str = ""
    target: str = ENGLISH
    concurrency: int = 8
    rpm: float | None = None
    tpm: float | None = None
    max_cost: float | None = None
    prices: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    max_tokens: int | None = None
    timeout: float = 300
    batch: bool = False
    retry_failed: bool = False
    keep_going: bool = False
    same_model: bool = False

    def __post_init__(self) -> None:
        if not untagged(self.model).strip():
            raise UsageError("No model is named. Give one with --model.")
        if taken := [name for name in self.params if name in _RESERVED]:
            raise UsageError(f'idiomkit sets "{taken[0]}" itself. Leave out that --param.')
        if self.max_cost is not None and not self.max_cost >= 0:
            raise UsageError("--max-cost must be a number of dollars, such as 2.50.")
        object.__setattr__(self, "base_url", _server(self.base_url))
        object.__setattr__(self, "judge_model", self.judge_model or self.model)
        object.__setattr__(self, "target", target_name(self.target))

    def into(self, target: str | None) -> "LlmSettings":
        """The same settings for another target language, if one is given."""
        return replace(self, target=target or self.target)


def untagged(model: str) -> str:
    """The name by which the server knows a model."""
    return model.partition("#")[0]


def _server(given: str) -> str:
    """The address that every path of the API is added to."""
    url = given or os.getenv(_URL_VARIABLE) or OPENAI_URL
    setting = "--base-url" if given else _URL_VARIABLE
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise UsageError(f"{setting} must be a web address, such as http://127.0.0.1:8080/v1.")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise UsageError(f"{setting} cannot hold a password or a query. Put the key in OPENAI_API_KEY.")
    return url.rstrip("/").removesuffix("/chat/completions")


def target_name(target: str) -> str:
    """The name that prompts and records have for a language code. A name stays as it is given."""
    name = " ".join(target.split())
    is_code = re.fullmatch(r"[A-Za-z]{2,3}(?:[-_]\w+)*", name)
    if is_code and (code := targets.find_target(name)):
        return targets.target_name(code)
    if not (3 <= len(name) <= 40 and name[0].isalpha()) or name[2] in "-_":
        raise UsageError(f'"{target}" is not a known language code. Give --target a name, such as French.')
    return name.title()
