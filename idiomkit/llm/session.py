"""One `llm` command's work: an `Asker` that keeps its results and rejections in the dataset text."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from idiomkit.chat.asker import Asker
from idiomkit.chat.client import Client
from idiomkit.chat.job import open_client, run_work
from idiomkit.chat.question import Answer, Outcome, Question, Watcher
from idiomkit.chat.settings import LlmSettings, untagged
from idiomkit.chat.setups import record_setup, setup_of, what_changed
from idiomkit.dataset.llm_records import Rejection, Setup
from idiomkit.dataset.llm_store import LlmStore
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError

T = TypeVar("T")


class Session(Asker):
    """A question's topic is its idiom. Each step begins with `admit`, and ends with a save."""

    def __init__(
        self, store: LlmStore, client: Client, watcher: Watcher, *, dry_run: bool, saving: bool
    ) -> None:
        super().__init__(client, watcher, dry_run=dry_run)
        self.store = store
        self._saving = saving and not dry_run
        self._reasons: dict[str, dict[str, list[str]]] = {}  # by idiom and subject, as the run began
        self.uses_stored_results = saving
        self._setups: dict[str, Setup] = {}  # by step, until it has a result
        self._to_record: list[Setup] = []

    def admit(self, step: str, prompt: object, model: str = "") -> None:
        """Stop where the step would reuse, or add to, results for which the model was asked another way."""
        if not self.uses_stored_results:
            return
        setup = setup_of(self.store.dataset, self.settings, model or self.settings.model, step, prompt)
        self._setups[step] = setup
        change = what_changed(self.store.dataset, setup)
        if not change:
            return
        if not self.settings.same_model:
            raise UsageError(
                f'The stored results of {setup.model} for "{step}" were made with {change}. To keep new '
                f'ones apart, give the model a tag of its own, as in "{untagged(setup.model)}#2". '
                "If the change does not affect its replies, add --same-model."
            )
        self._to_record.append(setup)

    async def ask(self, question: Question[T], *, send: bool = True) -> Answer[T] | None:
        if not question.model:  # its rejections are filed under the model's name
            question = replace(question, model=self.settings.model)
        answer = await super().ask(question, send=send)
        if answer and question.step in self._setups:
            self._to_record.append(self._setups.pop(question.step))
        return answer

    def known_attempts(self, question: Question[Any]) -> Sequence[str]:
        if (reasons := self._reasons.get(question.topic)) is None:
            reasons = self._reasons[question.topic] = {}
            for row in self.store.rejections.of(question.topic):
                if row.attempt is not None:
                    reasons.setdefault(row.subject, []).append(row.reason)
        return reasons.get(question.subject, ()) if reasons else ()

    def note_unusable(self, question: Question[Any], attempt: int, key: str, reason: str) -> None:
        where = question.topic, question.step, question.subject, question.model
        self.reject(Rejection(*where, reason, attempt, key))

    def reject(self, rejection: Rejection) -> None:
        self.outcome.rejected[rejection.reason] += self.store.rejections.put(rejection)

    def save(self) -> None:
        if not self._saving:
            return
        with self.store.dataset.transaction() as text:
            self.store.write(text)
            while self._to_record:
                record_setup(text, self._to_record.pop())

    async def each(
        self, title: str, items: Sequence[T], tasks: Callable[[T], Iterable[Awaitable[None]]]
    ) -> None:
        await super().each(title, items, tasks)
        self.save()

    async def each_undone(
        self,
        title: str,
        items: Sequence[T],
        is_done: Callable[[T], object],
        task: Callable[[T], Awaitable[None]],
    ) -> None:
        await self.each(title, items, lambda item: [] if is_done(item) else [task(item)])


@dataclass(kw_only=True)
class ModelJob:
    llm: LlmSettings
    dry_run: bool = False
    watcher: Watcher | None = None


def run_session(
    dataset: Dataset, job: ModelJob, work: Callable[[Session], Awaitable[None]], *, saving: bool = True
) -> Outcome:
    """Do the work, or estimate it. A stop is raised, after what was finished is saved."""
    watcher = job.watcher or Watcher()
    with open_client(dataset, job.llm, dry_run=job.dry_run) as client:
        session = Session(LlmStore(dataset), client, watcher, dry_run=job.dry_run, saving=saving)
        outcome = run_work(session, work)
        session.save()
    if outcome.stopped:
        watcher.before_stop(outcome)
        raise outcome.stopped
    return outcome


def check_counts(least: int, **counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < least:
            raise UsageError(f"{name} is {count}. Give {least} or more.")
