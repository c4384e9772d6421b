"""A table as CSV, Markdown or LaTeX, with its signature. Whatever a cell holds stays text."""

import csv
import io
import re
from collections.abc import Sequence

from idiomkit._markdown import markdown_text
from idiomkit.formats.spreadsheets import spreadsheet_text
from idiomkit.languages.script import has_cjk
from idiomkit.report.tables import NOT_APPLICABLE, TextTable

_INTERVAL = "95% interval"
_TWO_NUMBERS = {  # how a cell shows them, and what each adds to its column's name
    r"(\S+)–(\S+)": (" from", " to"),
    r"(\S+) ± (\S+)": ("", " SD"),
    r"(\S+) \((\S+)%\)": ("", " %"),
}
_UNWRAPPED_CHARS = 40  # in a LaTeX column
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "—": "---", "–": "--", "\n": " "}
)


def _number_columns(name: str, cells: Sequence[str]) -> dict[str, list[str]]:
    """A column of figures as one of plain numbers, or as two where its cells hold two."""
    plain = ["" if cell == NOT_APPLICABLE else cell.replace(",", "") for cell in cells]
    for pattern, suffixes in _TWO_NUMBERS.items():
        matches = [re.fullmatch(pattern, cell) for cell in plain]
        if any(matches):
            pairs = [
                match.groups() if match else (cell, "") for match, cell in zip(matches, plain, strict=True)
            ]
            return {name + suffix: [pair[side] for pair in pairs] for side, suffix in enumerate(suffixes)}
    return {name: plain}


def as_csv(table: TextTable, signature: str) -> str:
    """With a distinct name for each column. An interval goes by the figure before it."""
    columns: dict[str, list[str]] = {}
    figure = ""
    for place, name in enumerate(table.header):
        cells = [row[place] for row in table.rows]
        if name == _INTERVAL:
            name = f"{figure}: {name}"
        else:
            figure = name
        if name in columns:
            name = f"{name} (column {place + 1})"
        if place < table.text_columns:
            columns[name] = [*map(spreadsheet_text, cells)]
        else:
            columns |= _number_columns(name, cells)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*map(spreadsheet_text, columns), "Signature"])
    writer.writerows([*row, signature] for row in zip(*columns.values(), strict=True))
    return out.getvalue()


def as_markdown(table: TextTable, signature: str) -> str:
    def line(row: list[str]) -> str:
        return "| " + " | ".join(map(markdown_text, row)) + " |"

    rule = "|" + "---|" * table.text_columns + "---:|" * (len(table.header) - table.text_columns)
    grid = "\n".join([line(table.header), rule, *map(line, table.rows)])
    return "\n\n".join(filter(None, [f"**{table.title}**", grid, table.note, f"`{signature}`\n"]))


def _latex_column(table: TextTable, place: int) -> str:
    if place >= table.text_columns:
        return "r"
    is_long = any(len(row[place]) > _UNWRAPPED_CHARS for row in table.rows)
    return r"p{0.25\linewidth}" if is_long else "l"


def as_latex(table: TextTable, signature: str) -> str:
    def line(row: list[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in row) + r" \\"

    columns = "".join(_latex_column(table, place) for place in range(len(table.header)))
    fonts = r"\usepackage[T1]{fontenc}"
    if any(has_cjk(cell) for row in table.rows for cell in row):
        fonts = r"\usepackage{xeCJK}, with XeLaTeX"
    caption = ". ".join(filter(None, [table.title, table.note])).translate(_LATEX)
    body = "\n".join([*map(line, table.rows), r"\bottomrule"])
    return rf"""% {signature}
% Needs \usepackage{{booktabs}} and {fonts}.
\begin{{table}}\centering\small
\begin{{tabular}}{{{columns}}}
\toprule
{line(table.header)}
\midrule
{body}
\end{{tabular}}
\caption{{{caption}}}
\end{{table}}
"""


WRITERS = {"csv": (".csv", as_csv), "markdown": (".md", as_markdown), "latex": (".tex", as_latex)}
