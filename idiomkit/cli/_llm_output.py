"""Printing what a model's job would cost, and what it did."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from idiomkit.cli._shared import progress_bar, say, says_yes, show
from idiomkit.errors import StoppedError

if TYPE_CHECKING:
    from idiomkit.chat.consent import Job
    from idiomkit.chat.question import Outcome
    from idiomkit.cli._llm_options import Asking
    from idiomkit.llm.suggest import Candidate, Suggestion

Print = Callable[[str], None]


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts if count)


def _show_totals(outcome: Outcome, out: Print, opening: str) -> None:
    from idiomkit.chat.costs import dollars

    for (step, model), total in outcome.totals.items():
        cost = "no known price" if total.cost is None else dollars(total.cost)
        tokens = f"{total.prompt_tokens:,.0f} tokens in, {total.completion_tokens:,.0f} out"
        out(f"  {step + ' by ' if step else ''}{model}: {total.requests:,.0f} requests, {tokens}, {cost}")
    unpriced = sorted({model for (_, model), total in outcome.totals.items() if total.cost is None})
    cost = dollars(outcome.cost)
    if unpriced:
        cost = f"{cost} and more" if outcome.cost else "cost unknown"
        cost += f" (no price for {', '.join(unpriced)}; --price gives one)"
    out(f"{opening}: {outcome.requests:,} requests, {cost}.")


def _show_outcome(outcome: Outcome, saved: bool) -> None:
    from idiomkit.chat.costs import dollars

    out = show if saved else say
    if saved:
        out(f"Added: {_counts(outcome.added.items()) or 'nothing'}.")
    if rejected := _counts(outcome.rejected.most_common()):
        out(f"Rejected: {rejected}." + (" `idiomkit llm rejected` shows them." if saved else ""))
    _show_totals(outcome, out, "Total")
    if outcome.unconfirmed:
        say(f"{outcome.unconfirmed:,} requests gave no token counts, and count at their highest cost.")
    if outcome.spent_in_all > outcome.cost * 1.0001:
        say(f"Spent in all runs in this folder: {dollars(outcome.spent_in_all)}.")


def _show_leftovers(outcome: Outcome) -> None:
    if outcome.given_up:
        say(f"{len(outcome.given_up):,} requests have no usable reply. --retry-failed asks them again.")
    for note in outcome.notes:
        say(note)


def _show_estimate(job: Job, asking: Asking) -> bool:
    """True if the job has something to send. The estimate is a dry run's result, and otherwise a message."""
    expected, cap = job(dry_run=True), asking.given["max_cost"]
    if expected.stopped:
        raise expected.stopped
    if expected.requests or asking.dry_run:
        _show_totals(expected, show if asking.dry_run else say, "Estimate")
    if cap is not None and expected.cost > cap:
        say("That is above --max-cost, so the run would stop at the cap.")
    if asking.dry_run:
        _show_leftovers(expected)
    return expected.requests > 0


def carry_out(job: Job, asking: Asking, *, saved: bool = False) -> None:
    """Run a job once the user agrees, print its totals, and raise whatever stopped it.

    With --dry-run only the estimate is printed, and the caller has no results. The totals go to stderr,
    unless the job is `saved` as LLM records, which makes them its result.
    """
    from idiomkit.chat.question import Watcher

    def show_all(outcome: Outcome) -> None:
        _show_outcome(outcome, saved)
        _show_leftovers(outcome)

    if asking.dry_run:
        _show_estimate(job, asking)
        return
    if not asking.yes and _show_estimate(job, asking) and not says_yes("Send them?"):
        raise StoppedError("Nothing was sent. To start without being asked, add --yes.")
    outcome = job(watcher=Watcher(progress_bar, say, show_all))
    show_all(outcome)
    if outcome.stopped:
        raise outcome.stopped


def carry_out_or_exit(job: Job, asking: Asking) -> None:
    """For a command that goes on with the job's results, of which --dry-run leaves it none."""
    carry_out(job, asking)
    if asking.dry_run:
        click.get_current_context().exit()


def _show_candidates(title: str, candidates: list[Candidate]) -> None:
    if candidates:
        show(f"  {title}")
    for rank, row in enumerate(candidates, 1):
        scores = {"faithfulness": row.faithfulness, "creativity": row.creativity}
        notes = [f"{name} {score:.1f}" for name, score in scores.items() if score] + row.strategies
        marked = row.translation.replace(row.span, f"[{row.span}]", 1) if row.span else row.translation
        show(f"    {rank}. {' '.join(marked.split())}\n       {', '.join(notes)}")


def show_suggestion(suggestion: Suggestion) -> None:
    show(suggestion.idiom)
    show("  Dictionary" if suggestion.dictionary else "  No dictionary translates it.")
    for entry in suggestion.dictionary:
        show(f"    {entry['text']} ({entry['source']})")
    _show_candidates("In your text", suggestion.translations)
    _show_candidates("In the dataset's sentences", suggestion.stored)
    show()
