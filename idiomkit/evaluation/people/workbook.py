"""The sample as an Excel workbook, with a list to pick each label from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from idiomkit.dataset.storage.files import replacing
from idiomkit.evaluation.items import LABEL_MEANINGS


def write_workbook(widths: Mapping[str, int], rows: Sequence[Sequence[str]], path: Path) -> None:
    """`widths` has each column's, in characters, by its name. A second sheet explains the labels."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "sample", "A2"
    for number, row in enumerate([list(widths), *rows], 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text) or None)
            cell.data_type, cell.quotePrefix = "s", text.startswith(("=", "+", "-", "@"))  # never a formula
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.font = Font(bold=number == 1)
    letters = {name: get_column_letter(column) for column, name in enumerate(widths, 1)}
    for name, width in widths.items():
        sheet.column_dimensions[letters[name]].width = width

    choices = DataValidation(type="list", formula1=f'"{",".join(LABEL_MEANINGS)}"', allow_blank=True)
    choices.add(f"{letters['label']}2:{letters['label']}{len(rows) + 1}")
    sheet.add_data_validation(choices)

    guide = book.create_sheet("guide")
    guide.append(["Label how each translation renders the idiom, and nothing else of the sentence."])
    guide.append(["Put your name in the labeller column, once."])
    for label, meaning in LABEL_MEANINGS.items():
        guide.append([label, meaning])
    with replacing(path) as temporary:
        book.save(temporary)
