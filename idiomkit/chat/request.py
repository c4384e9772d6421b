"""One chat request and its key in the journal."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from idiomkit.chat.picture import Picture

JOURNAL_JOB = "llm"

Messages = tuple[tuple[str, str], ...]  # each a role and its words


def said(prompt: str) -> Messages:
    """A dialogue of one prompt."""
    return (("user", prompt),)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def guess_tokens(text: str) -> int:
    """A token for each character outside ASCII, and one for four inside."""
    narrow = len(text.encode("ascii", "ignore"))
    return len(text) - narrow + (narrow + 3) // 4


@dataclass(frozen=True, slots=True)
class Request:
    """`run` numbers a deliberate repeat, and `attempt` a new try after an unusable reply."""

    model: str
    messages: Messages
    max_tokens: int
    run: int = 0
    attempt: int = 0
    picture: Picture | None = None
    after_cut: bool = False  # the attempt before it ran out of tokens

    def key(self, endpoint: str, params: Mapping[str, Any]) -> str:
        """The token limit is no part of the key, since it cannot change a reply that ended by itself."""
        shown = [self.picture.digest] if self.picture else []
        return digest(endpoint, self.model, self.messages, dict(params), self.run, self.attempt, *shown)

    def api_messages(self) -> list[dict[str, Any]]:
        """The messages in the API's form, with the picture's name in place of the picture."""
        messages: list[dict[str, Any]] = [{"role": role, "content": words} for role, words in self.messages]
        if self.picture:
            messages[-1]["content"] = [
                {"type": "text", "text": messages[-1]["content"]},
                {"type": "image_url", "image_url": {"url": self.picture.name}},
            ]
        return messages

    def encode(self, body: dict[str, Any]) -> bytes:
        """What to send for a body that holds `api_messages`."""
        text = json.dumps(body)
        return (text.replace(self.picture.name, self.picture.data_url()) if self.picture else text).encode()

    @property
    def seed(self) -> int:
        return self.run + 1000 * self.attempt

    @property
    def likely_prompt_tokens(self) -> int:
        shown = self.picture.likely_tokens(self.model) if self.picture else 0
        return 3 + shown + sum(4 + guess_tokens(words) for _, words in self.messages)

    @property
    def most_prompt_tokens(self) -> int:
        """No token is shorter than a byte; the rest is room for the server's chat template."""
        shown = self.picture.most_tokens if self.picture else 0
        return 64 + shown + sum(8 + len(words.encode()) for _, words in self.messages)
