"""Writing a request as this server and model accept it, and learning from what they refuse."""

import re
from typing import Any

from idiomkit.chat.costs import listing
from idiomkit.chat.reply import Reply
from idiomkit.chat.request import Request
from idiomkit.chat.settings import OPENAI_URL, LlmSettings
from idiomkit.dataset.storage.journal import Journal
from idiomkit.net.failures import REFUSED, TOO_LARGE, Problem

THINKING_TOKENS = 4000  # added to the limit of a model that reasons before it answers
_LOWEST_CEILING = 1000  # tokens; where even that is too much, the prompt is to blame
_THINKERS = "llm/reasoning-models"
_KNOWN_THINKER = re.compile(r"(?:.*/)?(?:o\d|gpt-[5-9])")  # o3-mini, openai/gpt-5
_LIMITS = ("max_completion_tokens", "max_tokens")
_OPTIONAL = ("seed", "temperature")


class Dialect:
    def __init__(self, settings: LlmSettings, journal: Journal) -> None:
        self._settings = settings
        self._journal = journal
        self._refused: set[tuple[str, str]] = set()
        self._ceilings: dict[str, int] = {}  # by model, where a server has refused a higher limit
        self._thinkers = journal.done(_THINKERS)

    def _limit(self, request: Request) -> int:
        if self._settings.max_tokens:
            return self._settings.max_tokens
        # Under a cap the room is reserved in dollars, so it waits for a reply that shows the need.
        is_spared = self._settings.max_cost is not None and not self._settings.batch
        likely = _KNOWN_THINKER.match(request.model) and not is_spared
        # Thinking that is cut before its closing mark looks like any other cut reply.
        room = THINKING_TOKENS if likely or request.after_cut or request.model in self._thinkers else 0
        limit = (request.max_tokens + room) * min(1 + request.attempt, 3)
        return min(limit, self._ceilings.get(request.model, limit))

    def body(self, request: Request) -> dict[str, Any]:
        """The paper's settings: no system message, temperature 1 and the run's number as the seed."""
        listed = listing(request.model)
        openai = self._settings.base_url == OPENAI_URL or (listed and listed.provider == "openai")
        # 1 is OpenAI's default, and its reasoning models may refuse to be told so.
        usual = {"seed": request.seed} if openai else {"seed": request.seed, "temperature": 1.0}
        first, second = _LIMITS if openai else reversed(_LIMITS)
        return {
            "model": request.model,
            "messages": request.api_messages(),
            **{name: value for name, value in usual.items() if (request.model, name) not in self._refused},
            second if (request.model, first) in self._refused else first: self._limit(request),
            **self._settings.params,
        }

    @staticmethod
    def token_limit(body: dict[str, Any]) -> int:
        return next(body[name] for name in _LIMITS if name in body)

    def adapt(self, body: dict[str, Any], problem: Problem) -> bool:
        """Note what an error says of a parameter. True if the request is worth sending in its new form."""
        if problem.cause is TOO_LARGE and not self._settings.max_tokens:
            if (half := self.token_limit(body) // 2) >= _LOWEST_CEILING:
                self._ceilings[body["model"]] = min(half, self._ceilings.get(body["model"], half))
            return half >= _LOWEST_CEILING
        if problem.cause is not REFUSED:
            return False
        for name in (*_LIMITS, *_OPTIONAL):
            named = problem.param == name if problem.param else re.search(rf"\b{name}\b", problem.message)
            if named and name in body and name not in self._settings.params:
                if name in _LIMITS and any((body["model"], n) in self._refused for n in _LIMITS if n != name):
                    return False
                self._refused.add((body["model"], name))
                return True
        return False

    def observe(self, model: str, reply: Reply) -> None:
        if reply.reasoned and model not in self._thinkers:
            self._thinkers.add(model)
            self._journal.put(_THINKERS, model, True)
