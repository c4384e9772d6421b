"""What spreadsheets do to cells: run text as a formula, and respell numbers."""

import re

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_ERROR_VALUE = re.compile(r"#(?:N/A|NAME\?|ERROR!|(?:VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC)!)")


def error_value_in(cell: str) -> str | None:
    """Why a cell cannot be stored, if a spreadsheet has put an error in place of its text."""
    if _ERROR_VALUE.fullmatch(cell):
        return f"{cell} is a spreadsheet's error; type the text again, after an apostrophe"
    return None


def spreadsheet_text(cell: str) -> str:
    """A CSV cell with an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_spreadsheet_text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def whole_number(cell: str) -> int | None:
    """The count in a cell, however a spreadsheet groups its digits."""
    if re.fullmatch(r"\d(\.\d+)?[eE]\+?0?\d", cell := cell.strip()):  # as it shows a large number
        return round(float(cell))
    digits = re.sub(r"[,.'\s](?=\d{3}\b)|[.,]00?$", "", cell)
    return int(digits) if digits.isdecimal() and len(digits) < 18 else None
