from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from idiomkit.cli._scorer import scorer_options, scoring
from idiomkit.cli._shared import (
    TARGET,
    json_option,
    language_option,
    open_dataset,
    rules_option,
    say,
    show,
    show_json,
    show_table,
)

if TYPE_CHECKING:
    from idiomkit.evaluation.changes import Comparison

_OF_SNAPSHOTS = ("old", "new", "language", "source", "target", "scorer")  # the options
_CHANGES_SHOWN = 10  # so that the opening verdict stays in sight


@click.command("diff")
@click.argument("old", required=False)
@click.argument("new", required=False)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="Also write the changes as an HTML page."
)
@click.option("--list", "only_list", is_flag=True, help="List the snapshots.")
@click.option("--verbose", "-v", is_flag=True, help="List every change, not only the ten worst.")
@click.option(
    "--since", metavar="REVISION", help="Compare the dataset with a release, or a git tag or commit."
)
@language_option
@click.option("--source", metavar="NAME", help="Only the idioms of this dictionary.")
@click.option("--target", type=TARGET, help="Only translations into this language. Default: each in turn.")
@rules_option
@json_option
@scorer_options
def command(
    output: Path | None, only_list: bool, verbose: bool, since: str | None, as_json: bool, **options: Any
) -> None:
    """Say whether a refresh got better, and what changed.

    By default each engine's newest snapshot is compared with what came before it. OLD may name an engine,
    to see only that one, or a snapshot such as deepl/2026-12-25, to compare it with NEW or the newest.
    """
    from idiomkit.dataset.decisions import read_corrections, withdrawals
    from idiomkit.dataset.records import SNAPSHOTS
    from idiomkit.dataset.storage.files import refuse_own

    dataset = open_dataset()
    if since is not None:
        from idiomkit.releases.history import changes_since

        if output or only_list or options["asking"].model or any(options[name] for name in _OF_SNAPSHOTS):
            raise click.UsageError("--since compares the whole dataset, and goes only with --json.")
        changes = changes_since(dataset, since)
        if as_json:
            show_json(changes.as_json())
        else:
            show(changes.as_text())
        return
    if only_list:
        withdrawn = withdrawals(read_corrections(dataset))
        for snapshot in dataset.read(SNAPSHOTS):
            if options["target"] not in (None, snapshot.target):
                continue
            state = "finished" if snapshot.finished else "unfinished"
            if snapshot.id in withdrawn:
                state = "held" if withdrawn[snapshot.id].held else "withdrawn"
            cells = [snapshot.id, snapshot.method, state]
            if snapshot.target != "en":
                cells.append(snapshot.target)
            show("\t".join(cells))
        return

    from idiomkit.dataset.public import PublicDataset
    from idiomkit.dataset.public_fields import Disclosure
    from idiomkit.evaluation.changes import diff
    from idiomkit.report.quality.changes_page import language_prefix, write_changes

    if output:
        refuse_own(output)
        # The page names any foreign host beside the snapshot that it answered for.
        dataset = PublicDataset(dataset, Disclosure(other_hosts=True))
    with scoring(dataset, options) as (scorer, progress):
        comparisons = diff(
            dataset,
            options["old"],
            options["new"],
            rules=options["rules"],
            language=options["language"],
            source=options["source"],
            target=options["target"],
            scorer=scorer,
            progress=progress,
        )
    if not comparisons:
        say("There are no two snapshots to compare. `idiomkit collect ENGINE --refresh` makes a new one.")
    if output:
        write_changes(dataset, comparisons, output)
        say(f"Wrote {output}")
    if as_json:
        show_json([comparison.as_json() for comparison in comparisons])
    else:
        for comparison in comparisons:
            prefix = language_prefix(comparison, comparisons)
            show(f"{prefix}{comparison.verdict} {comparison.yardstick}".strip())
        for comparison in comparisons:
            _show_changes(comparison, language_prefix(comparison, comparisons), verbose)
    for warning in dict.fromkeys(warning for each in comparisons for warning in each.warnings):
        say(f"Warning: {warning}")


def _show_changes(comparison: Comparison, prefix: str, verbose: bool) -> None:
    from idiomkit.report.quality.changes_page import change_counts, shifts_table

    show(f"\n{prefix}{comparison.quality.first} -> {comparison.new.id}\n{comparison.routes}")
    show(change_counts(comparison))
    worst_first = sorted(comparison.changes, key=lambda change: change.gain or 0)
    shown = worst_first if verbose else worst_first[:_CHANGES_SHOWN]
    for change in shown:
        lines = [f"{change.kind} {change.idiom}"]
        lines += [f"  - {text}" for text in change.before if text not in change.after]
        lines += [f"  + {text}" for text in change.after if text not in change.before]
        if change.mark:
            lines.append(f"  (the same translations, {change.mark})")
        if change.gold:
            labels = " -> ".join(filter(None, dict.fromkeys([change.label_before, change.label_after])))
            gain = f", {change.gain:+.2f}" if change.gain else ""
            lines.append(f"  gold: {change.gold} [{labels}{gain}]")
        show("\n".join(lines))
    if unshown := len(worst_first) - len(shown):
        show(f"{unshown:,} more: --verbose lists them, and -o writes them as a page.")
    table = shifts_table(comparison)
    show(f"\n{table.title}")
    show_table(table.header, table.rows)
