import csv
import io

from tests.evaluation.conftest import engines, fill

__all__ = ["engines", "fill"]


def test_a_results_section_from_one_command(engines, run, tmp_path):
    printed = run(engines, "evaluate", "--format", "csv", "--export", tmp_path).stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [(row["System"], row["Cluster"], float(row["Errors, %"])) for row in rows] == [
        ("deepl", "1", 0),
        ("google", "2", 100),
        ("Dictionary", "", 0),
    ]
    assert printed.strip() == (tmp_path / "ranking.csv").read_text(encoding="utf-8").strip()
    for table in ("ranking", "breakdown", "examples", "pairs"):
        assert {".csv", ".md", ".tex"} <= {path.suffix for path in tmp_path.glob(f"{table}.*")}
    assert (tmp_path / "ranking.pdf").read_bytes().startswith(b"%PDF")
    assert ">google<" in (tmp_path / "ranking.svg").read_text(encoding="utf-8")
    assert "xeCJK" in (tmp_path / "examples.tex").read_text(encoding="utf-8")


def test_pairs_are_behind_an_option(engines, run):
    assert "Each pair" not in run(engines, "evaluate", "--format", "markdown").stdout
    assert "Holm's p" in run(engines, "evaluate", "--pairs").stdout
