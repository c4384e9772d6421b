from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from idiomkit.cli._measuring import refuse_given
from idiomkit.cli._scorer import scorer_options, scoring
from idiomkit.cli._shared import (
    TARGET,
    gathered,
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
    from idiomkit.cli._llm_options import Asking
    from idiomkit.dataset.storage.folder import Dataset
    from idiomkit.evaluation.changes import Comparison, DiffOptions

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
@gathered("options", "idiomkit.evaluation.changes:DiffOptions")
def command(
    options: DiffOptions,
    asking: Asking,
    output: Path | None,
    only_list: bool,
    verbose: bool,
    since: str | None,
    as_json: bool,
) -> None:
    """Say whether a refresh got better, and what changed.

    By default each engine's newest snapshot is compared with what came before it. OLD may name an engine,
    to see only that one, or a snapshot such as deepl/2026-12-25, to compare it with NEW or the newest.
    """
    from idiomkit.dataset.public import PublicDataset
    from idiomkit.dataset.public_fields import Disclosure
    from idiomkit.dataset.storage.files import refuse_own
    from idiomkit.evaluation.changes import diff
    from idiomkit.report.changes_page import language_prefix, write_changes

    dataset = open_dataset()
    if since is not None:
        from idiomkit.releases.history import changes_since

        refuse_given("on --since, which goes only with --json.", but=["since", "as_json"])
        changes = changes_since(dataset, since)
        if as_json:
            return show_json(changes.as_json())
        return show(changes.as_text())
    if only_list:
        refuse_given("on --list, which goes only with --target.", but=["only_list", "target"])
        return _list_snapshots(dataset, options.target)
    if output:
        refuse_own(output)
        # A stand-in keeps the engine's name, so that it is compared with the engine's earlier results.
        dataset = PublicDataset(dataset, Disclosure(other_hosts=True, addresses=False))
    with scoring(dataset, options, asking):
        comparisons = diff(dataset, options)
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


def _list_snapshots(dataset: Dataset, target: str | None) -> None:
    from idiomkit.dataset.decisions import read_corrections, withdrawals
    from idiomkit.dataset.records import SNAPSHOTS

    withdrawn = withdrawals(read_corrections(dataset))
    for snapshot in dataset.read(SNAPSHOTS):
        if target not in (None, snapshot.target):
            continue
        state = "finished" if snapshot.finished else "unfinished"
        if snapshot.id in withdrawn:
            state = "held" if withdrawn[snapshot.id].held else "withdrawn"
        other_target = "" if snapshot.target == "en" else f"\t{snapshot.target}"
        show(f"{snapshot.id}\t{snapshot.method}\t{state}{other_target}")


def _show_changes(comparison: Comparison, prefix: str, verbose: bool) -> None:
    from idiomkit.report.changes_page import change_counts, shifts_table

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
