"""Printing what a decision changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from idiomkit._plural import counted
from idiomkit.cli._shared import say, show

if TYPE_CHECKING:
    from idiomkit.curation.corrections.drafts import Change, Corrected


def show_changes(changes: list[Change]) -> None:
    for change in changes:
        show(f"{change.idiom} · {change.source} · {change.field}")
        show("\n".join(f"  {sign} {text}" for sign, text in (("-", change.old), ("+", change.new)) if text))


def show_corrected(done: Corrected, *, from_file: bool = False, dry_run: bool = False) -> None:
    show_changes(done.changes)
    for note in done.notes:
        show(note)
    for place, reason in done.refused:
        show(f"refused {place}: {reason}")
    counts = counted(len(done.changes), "correction")
    if from_file:
        show(f"Rows: {done.applied:,} applied, {done.unchanged:,} unchanged, {len(done.refused):,} refused.")
        counts += f", {len(done.refused):,} refused"
    if done.decision:
        show(f"{counts}.")
        say(f"To take this back: idiomkit undo {done.decision}")
    else:
        show(f"{counts}. " + ("Dry run: nothing was written." if dry_run else "Nothing changed."))
