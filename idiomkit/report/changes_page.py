"""The verdict on each comparison of snapshots and its changes, as one offline HTML file."""

from collections.abc import Sequence
from pathlib import Path

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import language_of
from idiomkit.dataset.storage.files import write_file
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.changes import KINDS, Comparison, IdiomChange
from idiomkit.evaluation.items import LABEL_MEANINGS
from idiomkit.languages import LANGUAGES
from idiomkit.report.cards import character_forms, searchable
from idiomkit.report.drawing import render_page
from idiomkit.report.tables import NOT_APPLICABLE, TextTable, number
from idiomkit.stats.petci.measures import MEASURES

_VIEWS = {
    "better": "Became good",
    "worse": "Stopped being good",
    "reworded": "Reworded",
    "alternatives": "Only alternatives changed",
    "reordered": "Only reordered",
    "recased": "Only recased",
    "added": "Added",
    "lost": "Lost",
}
_TERMS = {
    "Snapshot": "One pass of an engine over the idioms.",
    "Gold": "The dictionary's first translation of the idiom.",
    "Main translation": "An engine's first. Its others are alternatives, in small type, and are not scored.",
    "Gain": "The main translation's score after, less that before. A score runs from 0 to 1, and is good "
    "from 0.5 up.",
    "Added, Lost": "Only the new snapshot has the idiom, or only the old one has.",
    **{name.capitalize(): meaning for name, meaning in LABEL_MEANINGS.items()},
}


def shifts_table(comparison: Comparison) -> TextTable:
    titles = {"total": "Total"} | {measure.key: measure.label for measure in MEASURES}

    def shift(old: float | None, new: float | None) -> str:
        if old is None or new is None:
            return NOT_APPLICABLE
        return f"{new - old:+,}" if isinstance(old, int) else f"{new - old:+.2f}"

    rows = [
        [titles[key], number(old), number(new), shift(old, new)]
        for key, (old, new) in comparison.shifts.items()
    ]
    title = "Statistics over the idioms in both snapshots"
    return TextTable("shifts", title, ["Measure", "Before", "After", "Shift"], rows)


def language_prefix(comparison: Comparison, every: Sequence[Comparison]) -> str:
    """What tells a comparison from those of other languages, if there are any."""
    is_alone = all(other.language == comparison.language for other in every)
    return "" if is_alone else f"{LANGUAGES[comparison.language]} idioms: "


def change_counts(comparison: Comparison) -> str:
    counts = [f"{comparison.count(kind):,} {kind}" for kind in KINDS]
    pending = f", {comparison.pending:,} not asked for again" if comparison.pending else ""
    turned, quality = "", comparison.quality
    if quality.items:
        turned = f" {quality.wins:,} became good, and {quality.losses:,} stopped being good."
    return f"Idioms: {', '.join(counts)}, {comparison.unchanged:,} unchanged{pending}.{turned}"


def _only(change: IdiomChange) -> str:
    """What alone has changed, where the main translation is not reworded."""
    if not change.mark and change.before[:1] == change.after[:1]:
        return "alternatives"
    return change.mark


def _views_of(change: IdiomChange) -> list[str]:
    """The choices of the page's filter that show this change."""
    if change.kind != "changed":
        return [change.kind]
    return [view for view in (_only(change) or "reworded", change.became) if view]


def _views(comparison: Comparison) -> list[tuple[str, str]]:
    found = [view for change in comparison.changes for view in _views_of(change)]
    return [(view, f"{title} ({found.count(view):,})") for view, title in _VIEWS.items() if view in found]


def write_changes(dataset: Dataset, comparisons: Sequence[Comparison], path: Path) -> None:
    changed = {change.idiom_id for comparison in comparisons for change in comparison.changes}
    idioms = load_catalogue(dataset, machine=False, only=changed).idioms.values()
    page = render_page(
        "changes.html.j2",
        names={record.id: " ".join(names) for record, names in searchable(dataset, idioms)},
        character_forms=character_forms(dataset),
        title=f"{dataset.title}: what changed",
        comparisons=comparisons,
        shifts_table=shifts_table,
        change_counts=change_counts,
        language_prefix=language_prefix,
        terms=_TERMS,
        measure_terms={measure.label: measure.definition for measure in MEASURES},
        views=_views,
        views_of=_views_of,
        only=_only,
        language_of=language_of,
    )
    write_file(path, page)
