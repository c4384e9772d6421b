"""The sheet that people label: writing it, reading it back, and storing both in the dataset."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.evaluation_records import DRAWN, LABELLED, Drawn, Labelled
from idiomkit.dataset.names import digest, slug
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.evaluation.items import LABEL_MEANINGS, LABELS, ScoredItem
from idiomkit.evaluation.people.sample import row_id
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.formats.reading import read_grids
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.spreadsheets import from_spreadsheet_text
from idiomkit.formats.tables import delimited
from idiomkit.formats.tables.xlsx import add_sheet, new_workbook
from idiomkit.languages.script import fold

_WIDTHS = {
    "id": 15,
    "idiom": 14,
    "meaning": 40,
    "sentence": 45,
    "translation": 55,
    "label": 10,
    "labeller": 14,
}
_MEANINGS_SHOWN = 4  # of the dictionary's
_GUIDE = (
    "Label how each translation renders the idiom, and nothing else of the sentence.",
    "Put your name in the labeller column, once.",
)
_LABEL_COLUMN = re.compile(r"label(?:[\W_]+(.*?)\)?)?", re.IGNORECASE)  # "label", or "label (Name)"


def _write_workbook(rows: Sequence[Sequence[str]], path: Path) -> None:
    """With a list to pick each label from, and a second sheet that explains them."""
    with new_workbook(path) as book:
        sheet = add_sheet(book, "sample", list(_WIDTHS), rows, text_wrap=True, valign="top")
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width)
        labels = list(_WIDTHS).index("label")
        sheet.data_validation(1, labels, len(rows), labels, {"validate": "list", "source": [*LABEL_MEANINGS]})
        add_sheet(book, "guide", _GUIDE[:1], [_GUIDE[1:], *LABEL_MEANINGS.items()])


def write_sheet(
    dataset: Dataset, catalogue: Catalogue, items: Sequence[ScoredItem], seed: int, path: Path
) -> None:
    """It names no system and no score. The dataset keeps its rows, so that any clone can read it back."""
    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise UsageError(f"--to-label writes a spreadsheet. End {path.name} in .xlsx, .csv or .tsv.")
    if path.is_file() and path.stat().st_size and _has_labels(path):
        raise InputError(f"{path} already holds somebody's labels. Name another file.")
    rows, drawn = [], []
    for item in items:
        meanings = dictionary_translations(catalogue.idioms[item.idiom_id], catalogue.target)
        meaning = "; ".join(meanings[:_MEANINGS_SHOWN])
        rows.append([row_id(item), item.idiom, meaning, item.sentence, item.translation, "", ""])
        drawn.append(Drawn(row_id(item), item.idiom, item.translation, item.sentence, seed))
    with dataset.transaction() as transaction:
        transaction.write(DRAWN, drawn, name=digest(b"".join(map(DRAWN.encode, drawn))))
        if path.suffix.lower() == ".xlsx":
            _write_workbook(rows, path)
        else:
            delimited.write_rows(_WIDTHS, rows, path, "\t" if path.suffix.lower() == ".tsv" else ",")


def _label_cells(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """The place, row id, labeller and text of each cell in a column of labels."""
    if not path.exists():
        raise InputError(f"There is no file {path}. Name a sheet that --to-label wrote.")
    _, grids = read_grids(SourceFile(path))
    for grid in grids:
        header: list[str] = []
        for place, cells in grid.rows:
            cells = [from_spreadsheet_text(cell).strip() for cell in cells]
            if not header:
                if "id" in map(str.lower, cells):
                    header = cells
                continue
            by_name = dict(zip(map(str.lower, header), cells, strict=False))
            for name in header:
                if column := _LABEL_COLUMN.fullmatch(name):
                    labeller = column[1] or by_name.get("labeller") or by_name.get("labeler", "")
                    yield place, by_name.get("id", "").lower(), labeller, by_name.get(name.lower(), "")
        if header:
            return
    raise InputError(f'{path} has no "id" column. Name a sheet that --to-label wrote, with its header row.')


def _has_labels(path: Path) -> bool:
    with suppress(InputError):  # it is no such sheet
        return any(text for *_, text in _label_cells(path))
    return False


def _read_sheet(path: Path, drawn: set[str]) -> list[Labelled]:
    """A labeller who is named on one row stands for all. With no name at all, the labeller is empty."""
    cells = list(_label_cells(path))
    named = {labeller for _, _, labeller, _ in cells if labeller}
    labels = []
    for place, row, labeller, text in cells:
        if not text:
            continue
        label = next((each for each in LABELS if each == fold(text)), None)
        if label is None:
            raise InputError(
                f'{path} {place}: "{text}" is no label. Use {", ".join(LABELS)}, or leave it empty.'
            )
        if row not in drawn:
            raise InputError(
                f'{path} {place}: this dataset never drew a row "{row}". Restore the id, or get the '
                "data/labels/samples/ of whoever ran --to-label."
            )
        if not labeller and len(named) > 1:
            raise InputError(f"{path} {place} names no labeller, and other rows name several. Fill it in.")
        labels.append(Labelled(row, labeller or next(iter(named), ""), label))
    if not labels:
        raise InputError(f'{path} has no labels yet. Fill in its "label" column with {", ".join(LABELS)}.')
    return labels


def store_labels(dataset: Dataset, paths: Sequence[str | os.PathLike[str]]) -> list[str]:
    """Keep the sheets' labels, all or none, and say what was kept. A named labeller may change a label."""
    notes = []
    with dataset.transaction() as transaction:
        drawn = {row.id for row in transaction.read(DRAWN)}
        stored: dict[str, dict[str, Labelled]] = defaultdict(dict)
        for each in transaction.read(LABELLED):
            stored[slug(each.labeller)][each.id] = each
        for path in map(Path, paths):
            labels = _read_sheet(path, drawn)
            changed = 0
            for each in labels:
                own = stored[slug(each.labeller or path.stem)]
                name = next((earlier.labeller for earlier in own.values()), each.labeller or path.stem)
                differs = each.id in own and own[each.id].label != each.label
                if differs and not each.labeller:
                    raise InputError(
                        f'{path} names no labeller, and "{name}" has other labels for its rows. Put a name '
                        f'in its "labeller" column: "{name}" to replace those, or another to keep both.'
                    )
                changed += differs
                own[each.id] = Labelled(each.id, name, each.label)
            replaced = f", of which {changed:,} replace earlier ones" if changed else ""
            notes.append(f"Stored {counted(len(labels), 'label')} from {path}{replaced}.")
        for labeller, own in stored.items():
            transaction.write(LABELLED, (own[key] for key in sorted(own)), labeller=labeller)
    return notes
