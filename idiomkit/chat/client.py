"""Getting replies: from the journal if they were ever paid for, else from the server, within every limit."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from idiomkit.chat.costs import Budget
from idiomkit.chat.dialect import Dialect
from idiomkit.chat.pacing import Pacer
from idiomkit.chat.reply import Reply, TokenCounts, read_reply
from idiomkit.chat.request import JOURNAL_JOB, Request
from idiomkit.chat.settings import LlmSettings
from idiomkit.dataset.storage.journal import Journal
from idiomkit.errors import IdiomkitError, StoppedError
from idiomkit.net.failures import GARBLED, RESUME, THROTTLED, UNREACHABLE, Problem

if TYPE_CHECKING:
    from idiomkit.chat.api import ChatApi

T = TypeVar("T")

FAILURES_IN_A_ROW = 6  # one more than a judge's usual runs, so that one bad translation stops nothing


class Client:
    """After a stop nothing new is sent, but replies in flight are still awaited and kept."""

    def __init__(self, settings: LlmSettings, journal: Journal) -> None:
        self.settings = settings
        self.journal = journal
        self.budget = Budget(settings)
        self.dialect = Dialect(settings, journal)
        self.pacer = Pacer(settings.rpm, settings.tpm)
        self.stopped: IdiomkitError | None = None
        self.unanswered: dict[str, str] = {}  # key -> the last problem; the next run asks again
        self.bought: set[str] = set()  # the keys of this run's replies, until they are read
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._in_flight: dict[str, asyncio.Event] = {}
        self._reserved: dict[str, float] = {}
        self._settled = asyncio.Event()
        self._answers = 0
        self._failures = 0

    @cached_property
    def api(self) -> "ChatApi":
        """Made on first use, since estimates and finished work need no key."""
        from idiomkit.chat.api import ChatApi

        return ChatApi(self.settings)

    async def close(self) -> None:
        if "api" in vars(self):
            await self.api.close()

    def key(self, request: Request) -> str:
        return request.key(self.settings.base_url, self.settings.params)

    def recall(self, key: str) -> Reply | None:
        entry = self.journal.get(JOURNAL_JOB, key)
        return read_reply(entry["response"]) if entry else None

    def limit(self, request: Request, body: dict[str, Any]) -> TokenCounts:
        prompt = request.most_prompt_tokens
        return TokenCounts(prompt, self.dialect.token_limit(body), cache_writes=prompt)

    def keep(self, key: str, body: dict[str, Any], raw: str, limit: TokenCounts) -> Reply:
        """Commit a response to the journal with its cost. Only its envelope is read first."""
        if (reply := read_reply(raw)) is None:
            raise Problem(GARBLED, f"the response is no chat completion: {raw[:80]!r}")
        cost = self.budget.charge(body["model"], reply.usage, limit)
        entry = {"endpoint": self.settings.base_url, "request": body, "response": raw}
        self.journal.put(JOURNAL_JOB, key, entry, cost)
        self.bought.add(key)
        self.dialect.observe(body["model"], reply)
        self._answers += 1
        self._failures = 0
        return reply

    def log(self, key: str, model: str, problem: Problem, limit: TokenCounts) -> None:
        """Record a try without a reply, at its highest cost if it may have been billed."""
        cost = self.budget.charge(model, None, limit) if problem.cause.billed else 0.0
        outcome = "possibly billed" if problem.cause.billed else "not billed"
        self.journal.log_attempt(JOURNAL_JOB, key, outcome, problem.message, cost)

    def stop(self, error: IdiomkitError) -> None:
        self.stopped = self.stopped or error
        self.pacer.halt()
        self._settled.set()

    async def send(self, key: str, request: Request) -> Reply | None:
        """Buy a reply, or share the one that an equal request is waiting for. None if none came."""
        if twin := self._in_flight.get(key):
            await twin.wait()
            return self.recall(key)
        if key in self.unanswered:
            return None
        done = self._in_flight[key] = asyncio.Event()
        try:
            return await self.with_retries(lambda: self._exchange(key, request))
        except Problem as problem:
            self.unanswered[key] = problem.message
            self._failures += 1
            if problem.cause in (UNREACHABLE, THROTTLED) or self._failures >= FAILURES_IN_A_ROW:
                self.stop(self.keeps_failing(problem))
        except IdiomkitError as error:
            self.stop(error)
        finally:
            del self._in_flight[key]
            done.set()
        return None

    def keeps_failing(self, problem: Problem) -> StoppedError:
        step = (
            "Slow down with --rpm or --tpm"
            if problem.cause is THROTTLED
            else "Check the server and --base-url"
        )
        return StoppedError(
            f"Requests to {self.settings.base_url} keep failing ({problem.message}). {step}. {RESUME}"
        )

    async def with_retries(self, call: Callable[[], Awaitable[T]]) -> T:
        """The only retry layer. Being throttled uses up no tries while other requests get through."""
        tries, answers = 0, self._answers
        while True:
            try:
                return await call()
            except Problem as problem:
                tries += not (problem.cause is THROTTLED and self._answers > answers)
                answers = self._answers
                if tries >= problem.cause.tries:
                    raise
                await self.pacer.sleep(problem.pause(tries))

    async def _reserve(self, key: str, request: Request) -> tuple[dict[str, Any], TokenCounts]:
        """Wait until the request's highest cost fits under the cap, and give its body and limits.

        Under a cap a model's first request goes alone, to show how this server counts tokens.
        """
        while not self.stopped:
            body = self.dialect.body(request)
            limit = self.limit(request, body)
            if self.budget.cap is None:
                return body, limit
            worst = self.budget.worst_cost(request.model, limit)
            ready = request.model in self.budget.totals or not self._reserved
            if ready and self.budget.fits(worst + sum(self._reserved.values())):
                self._reserved[key] = worst
                return body, limit
            if not self._reserved:
                raise self.budget.reached(worst)
            self._settled.clear()
            await self._settled.wait()
        raise self.stopped

    async def _exchange(self, key: str, request: Request) -> Reply:
        async with self._slots:
            while True:
                body, limit = await self._reserve(key, request)
                try:
                    await self.pacer.turn(request.likely_prompt_tokens + limit.completion)
                    if self.stopped:
                        raise self.stopped
                    return self.keep(key, body, await self.api.chat(request.encode(body)), limit)
                except Problem as problem:
                    self.log(key, request.model, problem, limit)
                    if problem.wait or problem.cause is THROTTLED:
                        self.pacer.pause(problem.pause(0))
                    if not self.dialect.adapt(body, problem):
                        raise
                finally:
                    self._reserved.pop(key, None)
                    self._settled.set()
