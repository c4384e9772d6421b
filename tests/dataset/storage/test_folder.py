import sqlite3
import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.dataset.names import slug
from idiomkit.dataset.records import ENTRIES, SOURCES, Source
from idiomkit.errors import InputError


def test_init_keeps_what_is_there(run, tmp_path):
    (tmp_path / ".gitignore").write_text("notes.txt")
    run(tmp_path, "init", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    run(tmp_path, "init", tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    assert {"notes.txt", "/journal.sqlite*", "/evidence/"} < set(
        (tmp_path / ".gitignore").read_text().split()
    )
    assert "idiomkit add" in (tmp_path / "CONTRIBUTING.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command", [["check"], ["stats"], ["add", "画蛇添足"], ["import", "x.csv"], ["lookup", "a"]]
)
def test_a_folder_that_is_no_dataset(run, tmp_path, command):
    assert "idiomkit init" in run(tmp_path, *command, code=3).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("format = 5", "Upgrade"),
        ("format = 1\ngild = 'x'", '"gild"'),
        ("format = 1\ngold = 3", "must be"),
        ("[", "TOML"),
    ],
)
def test_bad_settings(dataset, run, settings, message):
    (dataset.folder / "idiomkit.toml").write_text(settings)
    assert message in run(dataset, "stats", code=3).stderr


def test_a_failed_transaction_writes_nothing(dataset):
    with pytest.raises(ZeroDivisionError), dataset.transaction() as transaction:
        transaction.add_source(Source("book", "2026-01-01", "import"))
        raise ZeroDivisionError
    assert list(dataset.read(SOURCES)) == []


def test_a_second_writer_is_told(dataset):
    command = [sys.executable, "-m", "idiomkit", "-C", dataset.folder, "add", "画蛇添足"]
    with dataset.lock():
        second = subprocess.run(command, capture_output=True, text=True)
    assert (second.returncode, "Another idiomkit command" in second.stderr) == (5, True)
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_evidence_is_named_by_its_hash(dataset):
    digest = dataset.keep_evidence(b"abc")
    assert digest.startswith("ba7816bf")
    assert dataset.evidence(digest).read_bytes() == b"abc"
    assert dataset.evidence("0" * 64) is dataset.evidence("../idiomkit") is None


def test_the_journal_keeps_results_attempts_and_cost(dataset):
    with dataset.journal() as journal:
        for number in range(1200):
            journal.put("job", f"{number:04}", {"n": number}, cost=0.5)
        journal.log_attempt("job", "0001", "timeout", cost=2)
    with dataset.journal() as journal:
        assert [value["n"] for _, value in journal.items("job")] == list(range(1200))
        assert [attempt.outcome for attempt in journal.attempts("job", "0001")] == ["timeout"]
        assert (journal.spent("job"), journal.get("other", "0001")) == (602, None)


def test_a_newer_or_damaged_journal_is_refused(dataset):
    path = dataset.folder / "journal.sqlite"
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="Upgrade"):
        dataset.journal()
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="backup"):
        dataset.journal()


def test_a_journal_that_cannot_be_opened_is_explained(dataset):
    (dataset.folder / "journal.sqlite").mkdir()
    with pytest.raises(InputError, match="permissions"):
        dataset.journal()


@pytest.mark.parametrize("own", ["journal.sqlite", "idiomkit.toml", "data/x.html", "evidence/x", "link/x"])
@pytest.mark.parametrize(
    "writer",
    [
        ["export", "--format", "csv", "-o"],
        ["report", "-o"],
        ["diff", "-o"],
        ["evidence", "pack"],
        ["stats", "--export"],
    ],
)
def test_no_writer_overwrites_a_datasets_own_files(dataset, run, own, writer, text_of):
    run(dataset, "add", "画蛇添足", "-t", "overdo it")
    (dataset.folder / "link").symlink_to(dataset.data)
    before = text_of(dataset), (dataset.folder / "idiomkit.toml").read_bytes()
    assert "own files" in run(dataset, *writer, dataset.folder / own, code=3).stderr
    assert (text_of(dataset), (dataset.folder / "idiomkit.toml").read_bytes()) == before


@given(st.lists(st.text("ab#+ &一", min_size=1).map(lambda end: "x" * 58 + end), min_size=2, max_size=2))
def test_different_names_stay_different(names):
    one, other = map(slug, names)
    assert (one == other) == (names[0].split() == names[1].split())
    assert slug(one) == one and len(one) <= 60


def test_init_writes_a_workflow_that_installs_from_the_named_url(run, tmp_path):
    run(tmp_path, "init")
    run(tmp_path, "init", "--install-from", "${{ secrets }}", code=2)
    run(tmp_path, "init", "--install-from", "https://example.org/idiomkit.git@v1")
    job = yaml.safe_load((tmp_path / ".github/workflows/idiomkit.yml").read_bytes())["jobs"]["check"]
    assert (job["env"]["IDIOMKIT_URL"], job["steps"][-1]) == (
        "https://example.org/idiomkit.git@v1",
        {"run": "idiomkit check"},
    )


@pytest.mark.parametrize("name", ["con", "NUL.v2", "com1"])
def test_no_file_has_a_name_that_windows_reserves(dataset, bring, run, name):
    bring("画蛇添足,gild the lily", "a.csv", "--source", name)
    bring("画蛇添足,draw a snake", "b.csv", "--engine", "aux")
    stems = {path.name.partition(".")[0] for path in dataset.data.rglob("*")}
    assert not stems & {"con", "nul", "com1", "aux"}
    assert run(dataset, "check").stdout == ""
    assert "gild the lily" in run(dataset, "lookup", "画蛇添足").stdout


def test_a_file_that_has_such_a_name_already_stays_the_sources_file(dataset, bring, run):
    bring("画蛇添足,gild the lily", "a.csv", "--source", "con")
    for path in list(dataset.data.rglob("con~+*.jsonl")):
        path.rename(path.with_name("con.jsonl"))
    (dataset.folder / "idiomkit.toml").write_text("format = 2")
    bring("守株待兔,trust to luck", "b.csv", "--source", "con")
    assert run(dataset, "check").stdout == ""
    run(dataset, "sources", "con", "--title", "A book")
    assert [path.name for path in dataset.data.glob("sources/*")] == ["con~.jsonl"]
    assert len(list(dataset.read(ENTRIES, source="con"))) == 2
