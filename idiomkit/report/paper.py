"""Every table and figure as files for a paper."""

from collections.abc import Iterable
from pathlib import Path

from idiomkit.dataset.storage.files import refuse_own, write_file
from idiomkit.report.plotting import Plot, render
from idiomkit.report.table_formats import WRITERS
from idiomkit.report.tables import TextTable


def write_exhibits(
    tables: Iterable[tuple[TextTable, str]], plots: Iterable[Plot], signature: str, folder: Path
) -> list[str]:
    """Write tables, each with its signature, as CSV, Markdown and LaTeX, and figures as SVG and PDF.

    Returns the files' names.
    """
    refuse_own(folder)
    files: dict[str, bytes | str] = {"signature.txt": signature + "\n"}
    for table, own_signature in tables:
        files |= {f"{table.name}{suffix}": write(table, own_signature) for suffix, write in WRITERS.values()}
    for plot in plots:
        files |= {f"{plot.name}.{format}": render(plot, format) for format in ("svg", "pdf")}
    for name, content in files.items():
        write_file(folder / name, content)
    return list(files)
