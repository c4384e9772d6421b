"""Sending requests through the Batch API, one batch at a time, so that a restart finds it again."""

import json
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from idiomkit._progress import Progress
from idiomkit.chat.client import Client
from idiomkit.chat.reply import TokenCounts, is_reply
from idiomkit.chat.request import JOURNAL_JOB, Request
from idiomkit.errors import IdiomkitError, InputError, StoppedError
from idiomkit.net.failures import RESUME, FailureScope, Problem, diagnose

if TYPE_CHECKING:
    from idiomkit.chat.api import ServerObject

T = TypeVar("T")

BATCH_JOB = "llm/batch"  # the open batch of each endpoint
MOST_REQUESTS = 50_000
MOST_BYTES = 150_000_000  # the API takes 200 MB
FIRST_POLL, LONGEST_POLL = 0.25, 60.0
TRIES = 3
_FILE_NOT_READY = ("pending", "running")
_ENDED = ("completed", "failed", "expired", "cancelled")


class Batcher:
    """Gathers the requests of one pass over a step. Once they are answered the pass is repeated."""

    def __init__(self, client: Client, say: Callable[[str], None]) -> None:
        self._client = client
        self._say = say
        self._endpoint = client.settings.base_url
        self._size = MOST_REQUESTS
        self._errors: Counter[str] = Counter()
        self._fruitless = 0
        self.queue: dict[str, Request] = {}

    @property
    def full(self) -> bool:
        return len(self.queue) >= self._size

    def add(self, key: str, request: Request) -> None:
        if key not in self._client.unanswered:
            self.queue[key] = request

    async def send(self, progress: Progress) -> None:
        """Submit what fits of the queue, and wait for it."""
        client = self._client
        requests = self._affordable()
        lines = b"".join(_line(key, self.queue[key], body) for key, (body, _) in requests.items())
        self.queue.clear()
        try:
            file = await self._call(lambda: client.api.upload(lines))
        except InputError:
            raise InputError(f"{self._endpoint} has no Batch API. Check it, or leave out --batch.") from None
        await self._await_file(file)
        state = {"file": file.id, "requests": requests}
        client.journal.put(BATCH_JOB, self._endpoint, state)
        await self._start(state, fresh=True)
        await self._follow(state, progress)

    async def _await_file(self, file: "ServerObject") -> None:
        """Azure refuses a batch until it has checked the file."""
        pauses = _pauses()
        while file.status in _FILE_NOT_READY:
            await self._client.pacer.sleep(next(pauses))
            file = await self._call(partial(self._client.api.file, file.id))
        if file.status == "error":
            raise StoppedError(f"The server rejected the batch's file, {file.id}. Try without --batch.")

    async def resume(self, progress: Progress) -> None:
        """Collect the batch that an earlier run left open, before anything can be asked twice."""
        state = self._client.journal.get(BATCH_JOB, self._endpoint)
        if not state or ("id" not in state and not await self._start(state, fresh=False)):
            return
        if not self._client.settings.batch:
            raise StoppedError(
                f"An earlier run left batch {state['id']} open, and its requests would be paid for twice. "
                "Run the command with --batch to collect it."
            )
        await self._follow(state, progress)

    async def _call(self, call: Callable[[], Awaitable[T]]) -> T:
        try:
            return await self._client.with_retries(call)
        except Problem as problem:
            raise self._client.keeps_failing(problem) from None

    def _affordable(self) -> dict[str, tuple[dict[str, Any], TokenCounts]]:
        """The first requests, of one model, that keep within the API's limits and the spending cap."""
        budget = self._client.budget
        chosen: dict[str, tuple[dict[str, Any], TokenCounts]] = {}
        model = next(iter(self.queue.values())).model
        cost, size = 0.0, 0
        for key, request in self.queue.items():
            if request.model != model:
                continue
            body = self._client.dialect.body(request)
            limit = self._client.limit(request, body)
            cost += budget.worst_cost(model, limit)
            size += len(_line(key, request, body))
            if not budget.fits(cost) or size > MOST_BYTES or len(chosen) == self._size:
                break
            chosen[key] = body, limit
            if budget.cap is not None and model not in budget.totals:
                break  # the first request goes alone, to show how this server bills
        if not chosen:
            raise budget.reached(cost)
        return chosen

    async def _follow(self, state: dict[str, Any], progress: Progress) -> None:
        client = self._client
        try:
            self._say(
                f"Waiting for batch {state['id']} ({len(state['requests']):,} requests), at most 24 hours. "
                "You can stop this; the same command picks the batch up."
            )
            batch = await self._wait(state["id"], progress)
            texts = [
                await self._call(partial(client.api.download, file_id))
                for file_id in (batch.output_file_id, batch.error_file_id)
                if file_id
            ]
        except InputError:  # 404
            client.journal.forget(BATCH_JOB, self._endpoint)
            raise StoppedError(
                f"The server no longer has batch {state['id']} or its results. Run again to ask anew."
            ) from None
        kept = sum(self._keep(line, state["requests"]) for text in texts for line in text.split("\n"))
        client.journal.forget(BATCH_JOB, self._endpoint)
        self._conclude(batch, kept, len(state["requests"]))

    async def _start(self, state: dict[str, Any], *, fresh: bool) -> bool:
        """Create the batch. After a crash or a lost answer it may exist already, so look for it first."""
        client, unsure = self._client, not fresh

        async def find_or_create() -> "ServerObject | None":
            nonlocal unsure
            if unsure and (batch := await client.api.find_batch(state["file"])):
                return batch
            unsure = True
            # An earlier run's file was sized for that run's work and cap, so it is not submitted now.
            return await client.api.create_batch(state["file"]) if fresh else None

        try:
            batch = await self._call(find_or_create)
        except InputError:  # 404
            client.journal.forget(BATCH_JOB, self._endpoint)
            raise
        if batch:
            state["id"] = batch.id
            client.journal.put(BATCH_JOB, self._endpoint, state)
        else:
            client.journal.forget(BATCH_JOB, self._endpoint)
        return batch is not None

    async def _wait(self, batch_id: str, progress: Progress) -> "ServerObject":
        client, pauses = self._client, _pauses()
        while (batch := await self._call(lambda: client.api.batch(batch_id))).status not in _ENDED:
            if (counts := batch.request_counts) and counts.total:
                progress((counts.completed or 0) + (counts.failed or 0), counts.total)
            await client.pacer.sleep(next(pauses))
        return batch

    def _keep(self, line: str, requests: dict[str, Any]) -> bool:
        """Journal one line of a batch's output. True if that moves the work on."""
        client = self._client
        try:
            result = json.loads(line)
            key = result["custom_id"]
            body, limit = requests[key]
            response = result.get("response") or {"body": {"error": result.get("error")}}
            status, raw = response.get("status_code"), json.dumps(response["body"])
            code = (result.get("error") or {}).get("code")
        except (ValueError, LookupError, TypeError, AttributeError):
            return False
        if client.journal.get(JOURNAL_JOB, key):
            return True
        if code in ("batch_expired", "batch_cancelled"):
            return False
        try:
            if (failure := diagnose(status or 500, raw, {})) and not is_reply(raw):
                raise failure
            client.keep(key, body, raw, TokenCounts(*limit))
        except Problem as problem:
            client.log(key, body["model"], problem, TokenCounts(*limit))
            if problem.cause.scope is FailureScope.ACCOUNT:
                client.stop(client.api.ending(problem))
            elif not client.dialect.adapt(body, problem):
                self._errors[key] += 1
                if self._errors[key] >= min(problem.cause.tries, TRIES):
                    client.unanswered[key] = problem.message
        except IdiomkitError as error:
            client.stop(error)
        return True

    def _conclude(self, batch: "ServerObject", kept: int, sent: int) -> None:
        errors = (batch.errors and batch.errors.data) or []
        if self._client.stopped:
            raise self._client.stopped
        if any(error.code == "token_limit_exceeded" for error in errors) and sent > 1:
            self._size = sent // 2
            self._say(f"The batch was over the account's queue limit. Trying {self._size:,} requests.")
            return
        self._fruitless = 0 if kept else self._fruitless + 1
        if batch.status in ("failed", "cancelled") or self._fruitless >= TRIES:
            cause = errors[0].message if errors else f"{kept:,} of {sent:,} requests were answered"
            raise StoppedError(f'Batch {batch.id} ended as "{batch.status}" ({cause}). {RESUME}')
        if kept < sent:
            self._say(
                f"Batch {batch.id} {batch.status} with {kept:,} of {sent:,} answered. Sending the rest."
            )


def _pauses() -> Iterator[float]:
    pause = FIRST_POLL
    while True:
        yield pause
        pause = min(pause * 1.5, LONGEST_POLL)


def _line(key: str, request: Request, body: dict[str, Any]) -> bytes:
    line = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
    return request.encode(line) + b"\n"
