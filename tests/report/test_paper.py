import csv
import re

from idiomkit.report.table_formats import as_csv, as_latex, as_markdown
from idiomkit.report.tables import TextTable


def test_table_formats_keep_text_as_text():
    table = TextTable("t", "T", ["Text", "N"], [["<script> 100% & $x_1$ \\ |", "1,000"], ["=1+1", "—"]])
    assert (
        r"\textless{}script\textgreater{} 100\% \& \$x\_1\$ \textbackslash{} \textbar{} & 1,000 \\"
        in as_latex(table, "sig")
    )
    assert r"| \<script\> 100% \& \$x\_1\$ \\ \| | 1,000 |" in as_markdown(table, "sig")
    assert as_csv(table, "sig").endswith("|,1000,sig\n'=1+1,,sig\n")


def test_files_for_a_paper_are_the_same_on_every_run(dataset, bring, run, tmp_path):
    bring("画蛇添足,overdo it,gild the lily\n守株待兔,wait and see\n", "a.csv")
    folders = []
    for name in ("one", "two"):
        run(dataset, "stats", "--export", tmp_path / name)
        folders.append({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()})
    assert folders[0] == folders[1]
    assert folders[0]["lengths.pdf"].startswith(b"%PDF") and b"<svg" in folders[0]["lengths.svg"]
    assert all(b"clean:default" in folders[0][f"translations.{ending}"] for ending in ("csv", "md", "tex"))


def test_every_csv_has_distinct_columns_and_plain_numbers(varied, run, tmp_path, undrawn):
    run(varied, "stats", "--export", tmp_path)
    figures = re.compile(r"[\d.,]+(–[\d.,]+| ± [\d.]+| \([\d.]+%\))|\d+,\d{3}")
    for path in tmp_path.glob("*.csv"):
        header, *rows = csv.reader(path.read_text("utf-8").splitlines())
        assert len(set(header)) == len(header)
        assert [cell for row in rows for cell in row if figures.fullmatch(cell)] == []
    assert "% errors: 95% interval" in (tmp_path / "quality.csv").read_text("utf-8")
