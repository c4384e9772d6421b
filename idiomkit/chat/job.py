"""Running a job of questions to a model, with every reply in the dataset's journal.

A job is a function that takes `dry_run` and `watcher` and returns an `Outcome`:

    def count_strokes(dataset, settings, forms, *, dry_run=False, watcher=None):
        questions = [Question("strokes", said(f"How many strokes has {form}?"), 20, read) for form in forms]
        answers, outcome = ask_all(dataset, settings, questions, dry_run=dry_run, watcher=watcher)
        ...  # unless dry_run, keep the answers that are not None
        return outcome

A command has its estimate agreed to, and its totals printed, by `cli._llm_output.carry_out`.
"""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from idiomkit.chat.asker import Asker
from idiomkit.chat.client import Client
from idiomkit.chat.question import Answer, Outcome, Question, Watcher
from idiomkit.chat.request import JOURNAL_JOB
from idiomkit.chat.settings import LlmSettings
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import journal_to_read
from idiomkit.errors import IdiomkitError, StoppedError
from idiomkit.net.failures import RESUME
from idiomkit.net.waiting import run_async

T = TypeVar("T")
A = TypeVar("A", bound=Asker)


def ask_all(
    dataset: Dataset,
    settings: LlmSettings,
    questions: Sequence[Question[T]],
    *,
    dry_run: bool = False,
    watcher: Watcher | None = None,
) -> tuple[list[Answer[T] | None], Outcome]:
    """Each question's answer, from the journal or else from the server, and the totals.

    An answer is None where no reply was usable (`outcome.given_up[question.subject]` says why), where the
    job stopped first (`outcome.stopped`, which is not raised), and in a dry run.
    """
    answers: list[Answer[T] | None] = [None] * len(questions)
    open_places = set(range(len(questions)))

    async def work(asker: Asker) -> None:
        async def put(place: int) -> None:
            answer = await asker.ask(questions[place])
            if answer or questions[place].subject in asker.outcome.given_up:
                open_places.remove(place)
            answers[place] = None if dry_run else answer

        title = questions[0].step.partition(":")[0].capitalize()
        await asker.each(title, range(len(questions)), lambda at: [put(at)] if at in open_places else [])

    with open_client(dataset, settings, dry_run=dry_run) as client:
        asker = Asker(client, watcher or Watcher(), dry_run=dry_run)
        return answers, run_work(asker, work) if questions else asker.outcome


@contextmanager
def open_client(dataset: Dataset, settings: LlmSettings, *, dry_run: bool) -> Iterator[Client]:
    """A run holds the lock, so that two cannot buy the same reply. A dry run leaves no file."""
    with (
        nullcontext() if dry_run else dataset.lock(),
        journal_to_read(dataset.folder) if dry_run else dataset.journal() as journal,
    ):
        yield Client(settings, journal)


def run_work(asker: A, work: Callable[[A], Awaitable[None]]) -> Outcome:
    """Do work of several steps. A stop is not raised but given in the outcome, beside the totals."""

    async def whole() -> None:
        try:
            await asker.resume()
            await work(asker)
        finally:
            await asker.close()

    client, outcome = asker.client, asker.outcome
    try:
        run_async(whole)
        outcome.stopped = asker.shortfall()
    except IdiomkitError as error:
        outcome.stopped = error
    except KeyboardInterrupt:
        outcome.stopped = StoppedError(f"Interrupted. {RESUME}")
    if not asker.dry_run:
        outcome.totals = {("", model): total for model, total in client.budget.totals.items()}
        outcome.unconfirmed = client.budget.unconfirmed
        outcome.spent_in_all = client.journal.spent(JOURNAL_JOB)
    return outcome
