"""What every official API shares: the key, batches, retries and the meaning of a failure."""

import json
import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from idiomkit.chat.unusable import RecentReplies
from idiomkit.collectors.answer_store import AnswerStore
from idiomkit.collectors.answers import EngineAnswer, EngineQuery, Unanswered, is_echo
from idiomkit.collectors.options import Options
from idiomkit.collectors.route import Ask, Outcomes, Report, Route
from idiomkit.dataset.records import API_METHOD
from idiomkit.errors import IdiomkitError, InputError, StoppedError, UsageError
from idiomkit.languages.script import fold
from idiomkit.net import failures
from idiomkit.net.environment import api_key
from idiomkit.net.failures import FailureScope, Problem

_NOTABLE_WAIT = 5  # seconds


class Translated(NamedTuple):
    text: str
    model: str


class Api(Route):
    """A subclass says how to write a request and how to read its reply."""

    service: str
    key_variables: tuple[str, ...]
    max_texts: int
    max_bytes = 100_000  # of JSON in one request; DeepL's limit is 128 KiB, and Google's is higher
    path: str
    usual_model: str = ""

    def __init__(self, options: Options) -> None:
        self._options, self.target = options, options.target
        self._variable = next(filter(api_key, self.key_variables), self.key_variables[0])
        self.key = api_key(self._variable)
        self.origin = options.origin or self.usual_origin()
        self.host = urlsplit(self.origin).netloc
        self.model = options.model or self.usual_model
        self.name = f"api {self.host}" if self.model == self.usual_model else f"api {self.host} {self.model}"

    @abstractmethod
    def usual_origin(self) -> str: ...

    @abstractmethod
    def headers(self) -> Mapping[str, str]: ...

    @abstractmethod
    def body(self, texts: list[str], language: str) -> object: ...

    @abstractmethod
    def read(self, reply: Any) -> list[Translated]:
        """An error in looking up its parts means that the reply has another shape."""

    @contextmanager
    def start(self) -> Iterator[Ask]:
        if not self.key:
            raise UsageError(f"{self.service} needs a key. Put it in the variable {self._variable}.")
        yield self._ask

    def try_one(self, query: EngineQuery, report: Report) -> EngineAnswer | Unanswered:
        with self.start():
            return next(self._ask_batch([query]))[0]

    def _ask(self, queries: Sequence[EngineQuery], store: AnswerStore) -> Outcomes:
        tally, failed = RecentReplies(), store.failed_before()
        for outcomes in self._in_batches(queries):
            store.put(*(outcome for outcome in outcomes if isinstance(outcome, EngineAnswer)))
            for outcome in outcomes:
                if isinstance(outcome, Unanswered):
                    store.log_failure(*outcome)
                if store.key(outcome.query) not in failed:
                    tally.add(outcome.query, outcome.reason if isinstance(outcome, Unanswered) else "")
                yield outcome
            if tally.is_hopeless:
                raise StoppedError(
                    f"Stopped early: {tally} from {self.service} held no translation. "
                    "Check the idioms' language and --target."
                )

    def _in_batches(self, queries: Sequence[EngineQuery]) -> Iterator[list[EngineAnswer | Unanswered]]:
        """Each batch's outcomes, before the next is asked for."""
        for number, batch in enumerate(self._batches(queries)):
            time.sleep(self._options.pause if number else 0)
            yield from self._ask_batch(batch)

    def _batches(self, queries: Sequence[EngineQuery]) -> Iterator[list[EngineQuery]]:
        language = attrgetter("language")
        for _, same_language in groupby(sorted(queries, key=language), language):
            batch: list[EngineQuery] = []
            size = 0
            for query in same_language:
                own_size = len(json.dumps(query.text)) + 2
                if batch and (len(batch) == self.max_texts or size + own_size > self.max_bytes):
                    yield batch
                    batch, size = [], 0
                batch.append(query)
                size += own_size
            yield batch

    def _ask_batch(self, batch: list[EngineQuery]) -> Iterator[list[EngineAnswer | Unanswered]]:
        try:
            texts = self._with_retries(batch)
        except Problem as problem:
            if problem.cause is not failures.TOO_LARGE:
                raise self._ending(problem) from None
            if half := len(batch) // 2:
                yield from self._ask_batch(batch[:half])
                yield from self._ask_batch(batch[half:])
            else:
                yield [Unanswered(batch[0], "it is too long for one request")]
        else:
            yield [self._outcome(query, *each) for query, each in zip(batch, texts, strict=True)]

    def _outcome(self, query: EngineQuery, text: str, model: str) -> EngineAnswer | Unanswered:
        if not fold(text) or is_echo(text, query, self.target):
            return Unanswered(query, "the API gave no translation")
        return EngineAnswer(query, (text.strip(),), API_METHOD, self.host, model=model)

    def _with_retries(self, batch: list[EngineQuery]) -> list[Translated]:
        tries = 0
        while True:
            try:
                return self._translate([query.text for query in batch], batch[0].language)
            except Problem as problem:
                if (tries := tries + 1) >= problem.cause.tries:
                    raise
                if (pause := problem.pause(tries)) >= _NOTABLE_WAIT:
                    self._options.notify(
                        f"{self.service} is not answering. Trying again in {pause:.0f} seconds."
                    )
                time.sleep(pause)

    def _translate(self, texts: list[str], language: str) -> list[Translated]:
        from idiomkit.net.http import post_json

        reply = post_json(self.origin + self.path, self.body(texts, language), self.headers(), key=self.key)
        try:
            found = self.read(reply)
        except (AttributeError, LookupError, TypeError):
            found = []
        if len(found) != len(texts) or not all(isinstance(part, str) for each in found for part in each):
            raise Problem(failures.GARBLED, f"it sent {len(found)} results for {len(texts)} texts")
        return found

    def _ending(self, problem: Problem) -> IdiomkitError:
        problem.message = problem.message.replace(self.key, "[key]")
        if problem.cause.scope is FailureScope.ACCOUNT:
            of_the_key = problem.cause in (failures.BAD_KEY, failures.SWITCHED_OFF)
            return (InputError if of_the_key else StoppedError)(problem.advice(self.service, self._variable))
        if problem.cause.scope is FailureScope.REQUEST:
            step = f"Check that it translates these idioms' language into {self.target}, and any --model."
        elif problem.cause is failures.THROTTLED:
            step = "It has had too many requests. Try again later, with a longer --delay."
        else:
            step = "Check the connection, or try again later."
        return StoppedError(f"{self.service} at {self.origin} failed ({problem.message}). {step}")
