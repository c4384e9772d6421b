"""Putting a job's questions: several at a time, again after an unusable reply, or only as an estimate."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from idiomkit._plural import counted
from idiomkit._progress import Progress
from idiomkit.chat import unusable
from idiomkit.chat.batch import Batcher
from idiomkit.chat.client import Client
from idiomkit.chat.question import Answer, Outcome, Question, Watcher
from idiomkit.chat.reply import Reply, TokenCounts
from idiomkit.chat.request import Request, guess_tokens
from idiomkit.chat.settings import untagged
from idiomkit.errors import IdiomkitError, StoppedError

T = TypeVar("T")

ATTEMPTS = 2  # in a round


class Asker:
    """In a dry run nothing is sent: a stand-in answers whatever the journal lacks."""

    def __init__(self, client: Client, watcher: Watcher, *, dry_run: bool) -> None:
        self.client = client
        self.settings = client.settings
        self.dry_run = dry_run
        self.outcome = Outcome()
        self.weights: dict[str, float] = {}  # in a dry run, how many topics each of a sample stands for
        self._watcher = watcher
        self._batcher = Batcher(client, watcher.say)
        self._rounds: dict[str, int] = {}
        self._stand_ins: dict[str, Reply | None] = {}
        self._tallies: dict[str, unusable.RecentReplies] = defaultdict(unusable.RecentReplies)  # by step
        self._answered = False
        self._wasted: Counter[str] = Counter()  # this run's unusable replies, by reason

    def known_attempts(self, question: Question[Any]) -> Sequence[str]:
        """What was wrong with each of the first replies, as far as that is known without the journal."""
        return ()

    def note_unusable(self, question: Question[Any], attempt: int, key: str, reason: str) -> None:
        self.outcome.rejected[reason] += 1

    async def ask(self, question: Question[T], *, send: bool = True) -> Answer[T] | None:
        """The first usable reply; None if there is none, or none yet. `send=False` asks only the journal."""
        model, known = untagged(question.model or self.settings.model), self.known_attempts(question)
        first = Request(model, question.messages, question.max_tokens, question.run, picture=question.picture)
        reason = known[-1] if known else ""
        for attempt in count(len(known)):
            request = replace(first, attempt=attempt, after_cut=reason == unusable.CUT) if attempt else first
            key = self.client.key(request)
            reply = self.client.recall(key)
            if not reply and send and not self._may_try(question.subject, attempt):
                self.outcome.given_up[question.subject] = reason
                break
            if not reply and not (send and (reply := await self._buy(key, request, question))):
                break
            try:
                answer = Answer(question.read(_usable_text(question, reply)), reply.text, key)
            except unusable.BadReply as bad:
                self.note_unusable(question, attempt, key, reason := bad.reason)
                self._weigh(question, request, key, reason)
            else:
                self._answered = True
                self._weigh(question, request, key, "")
                return answer
        return None

    def _may_try(self, subject: str, attempt: int) -> bool:
        """Attempts come in rounds. Only --retry-failed opens a later round, and one at most in a run."""
        round_, place = divmod(attempt, ATTEMPTS)
        if self.settings.retry_failed:
            return self._rounds.setdefault(subject, round_) == round_
        return round_ == 0 or place > 0

    async def _buy(self, key: str, request: Request, question: Question[Any]) -> Reply | None:
        if self.dry_run:
            return self._estimate(key, request, question)
        if self.settings.batch:
            self._batcher.add(key, request)
            return None
        return await self.client.send(key, request)

    def _estimate(self, key: str, request: Request, question: Question[Any]) -> Reply | None:
        if key not in self._stand_ins:
            reply = self._stand_ins[key] = Reply(question.stand_in()) if question.stand_in else None
            length = guess_tokens(reply.text) if reply else request.max_tokens // 2
            usage = TokenCounts(request.likely_prompt_tokens, length)
            total = self.outcome.totals[question.step.partition(":")[0], request.model]
            cost = self.client.budget.cost(request.model, usage)
            total.add(usage, cost, self.weights.get(question.topic, 1))
        return self._stand_ins[key]

    def _weigh(self, question: Question[Any], request: Request, key: str, reason: str) -> None:
        """Count a reply of this run, and stop once most of a step's are unusable."""
        if key not in self.client.bought:
            return
        self.client.bought.remove(key)
        self._wasted.update([reason] if reason else [])
        lacked_room = reason == unusable.CUT and not request.attempt and not self.settings.max_tokens
        if self.settings.keep_going or lacked_room or request.attempt >= ATTEMPTS:
            return
        tally = self._tallies[step := question.step.partition(":")[0]]
        tally.add(question.about or question.subject, reason)
        if reason and tally.is_hopeless:
            self.client.stop(
                StoppedError(
                    f"Stopped early: {tally} for {step} by {request.model} were unusable "
                    f"{unusable.explain(tally.reasons())} To pay to the end, add --keep-going."
                )
            )

    def shortfall(self) -> StoppedError | None:
        """Why a job that reached its end has failed, if it has."""
        if unanswered := self.client.unanswered:
            return StoppedError(
                f"{len(unanswered):,} of the requests got no reply (the last: "
                f"{next(reversed(unanswered.values()))}). "
                "All else is done; run the command again to send just those."
            )
        if self._wasted and not self._answered:
            replies = counted(self._wasted.total(), "reply", "replies")
            return StoppedError(
                f"Nothing came of this run: {replies}, all unusable {unusable.explain(self._wasted)} "
                "Then add --retry-failed."
            )
        return None

    async def resume(self) -> None:
        if not self.dry_run:
            with self._watcher.bar("Batch") as progress:
                await self._batcher.resume(progress)

    async def close(self) -> None:
        await self.client.close()

    async def each(
        self, title: str, items: Sequence[T], tasks: Callable[[T], Iterable[Awaitable[None]]]
    ) -> None:
        """Do one step: run the tasks of every item, several at a time.

        `tasks` must leave out finished work, because with batches it is called again after each one.
        """
        with self._watcher.bar(title) as progress:
            await self._pass(items, tasks, progress)
            while self._batcher.queue and not self.client.stopped:
                await self._batcher.send(progress)
                await self._pass(items, tasks, progress)
        if self.client.stopped:
            raise self.client.stopped

    async def _pass(
        self, items: Sequence[T], tasks: Callable[[T], Iterable[Awaitable[None]]], progress: Progress
    ) -> None:
        def all_tasks() -> Iterator[Awaitable[None]]:
            for done, item in enumerate(items):
                progress(done, len(items))
                yield from tasks(item)

        async def work(queue: Iterator[Awaitable[None]]) -> None:
            while not (self.client.stopped or self._batcher.full):
                try:
                    if (task := next(queue, None)) is None:
                        return
                    await task
                except IdiomkitError as error:
                    self.client.stop(error)
                await asyncio.sleep(0)  # a task that the journal answers never yields by itself

        queue = all_tasks()
        # Spare workers keep every connection busy while others wait for a twin or to try again.
        await asyncio.gather(*(work(queue) for _ in range(2 * self.settings.concurrency)))


def _usable_text(question: Question[Any], reply: Reply) -> str:
    if reply.fault:
        raise unusable.BadReply(reply.fault)
    if (prompt := question.messages[-1][1].strip()) and prompt in reply.text:
        raise unusable.BadReply(unusable.LEAK)
    return reply.text
