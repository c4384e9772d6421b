"""The sheet that people label: writing it, reading it back, and storing both in the dataset."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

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
# "label", "label (Ann)" or "Ann's label"
_LABEL_COLUMN = re.compile(r"(?:(.+?)(?:['’]s)?[\W_]+)?label(?:[\W_]+(.*?)\)?)?", re.IGNORECASE)


class _LabelCell(NamedTuple):
    place: str
    row: str  # its id
    translation: str
    labeller: str
    text: str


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
    if path.is_file() and path.stat().st_size and not _is_blank_sheet(path):
        raise InputError(f"{path} already holds somebody's labels, or other work. Name another file.")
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


def _label_cells(path: Path) -> Iterator[_LabelCell]:
    """Each cell in a column of labels, of every worksheet."""
    if not path.exists():
        raise InputError(f"There is no file {path}. Name a sheet that --to-label wrote.")
    has_header = False
    for grid in read_grids(SourceFile(path))[1]:
        header: list[str] = []
        for place, cells in grid.rows:
            cells = [from_spreadsheet_text(cell).strip() for cell in cells]
            if not header:
                if "id" in map(str.lower, cells):
                    header, has_header = cells, True
                continue
            by_name = defaultdict(str, zip(map(str.lower, header), cells, strict=False))
            for name, text in zip_longest(header, cells, fillvalue=""):
                if column := _LABEL_COLUMN.fullmatch(name):
                    labeller = column[2] or column[1] or by_name["labeller"] or by_name["labeler"]
                    yield _LabelCell(place, by_name["id"].lower(), by_name["translation"], labeller, text)
    if not has_header:
        raise InputError(f'{path} has no "id" column. Name a sheet that --to-label wrote, with its header.')


def _is_blank_sheet(path: Path) -> bool:
    with suppress(InputError):  # it is no such sheet
        cells = list(_label_cells(path))
        return bool(cells) and not any(cell.text for cell in cells)
    return False


def _fault(cell: _LabelCell, translations: Mapping[str, str]) -> str | None:
    """`translations` are those that were drawn, folded, by the ids of their rows."""
    if fold(cell.text) not in LABELS:
        return f'"{cell.text}" is no label. Use {", ".join(LABELS)}, or leave it empty'
    if cell.row not in translations:
        return (
            f'this dataset never drew a row "{cell.row}". Restore the id, or get the data/labels/samples/ '
            "of whoever ran --to-label"
        )
    shown = fold(cell.translation)
    if shown and shown != translations[cell.row] and shown in translations.values():
        return "its id is another row's, as after sorting only some columns. Restore their order"
    return None


def _read_sheet(path: Path, translations: Mapping[str, str]) -> list[Labelled]:
    """A labeller who is named on one row stands for all. With no name at all, the labeller is empty."""
    cells = list(_label_cells(path))
    named = {cell.labeller for cell in cells if cell.labeller}
    labels: dict[tuple[str, str], Labelled] = {}
    for cell in (cell for cell in cells if cell.text):
        if fault := _fault(cell, translations):
            raise InputError(f"{path} {cell.place}: {fault}.")
        if not cell.labeller and len(named) > 1:
            raise InputError(f"{path} {cell.place} names no labeller, and others name several. Fill it in.")
        label = next(each for each in LABELS if each == fold(cell.text))
        labelled = Labelled(cell.row, cell.labeller or next(iter(named), ""), label)
        if labels.setdefault((labelled.id, labelled.labeller), labelled) != labelled:
            raise InputError(f'{path} {cell.place} has a second label. Head each column "label (NAME)".')
    if not labels:
        raise InputError(f'{path} has no labels yet. Fill in its "label" column with {", ".join(LABELS)}.')
    return list(labels.values())


def store_labels(dataset: Dataset, paths: Sequence[str | os.PathLike[str]]) -> list[str]:
    """Keep the sheets' labels, all or none, and say what was kept. A named labeller may change a label."""
    notes = []
    with dataset.transaction() as transaction:
        drawn = {row.id: fold(row.translation) for row in transaction.read(DRAWN)}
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
