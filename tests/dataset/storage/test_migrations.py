"""The folders beside this file were written by the release and stand for users' data.

Never regenerate them.
"""

import errno
import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from idiomkit.dataset.records import RESULTS, SNAPSHOTS
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.demo.practice import practice_site


def copy_of(name, tmp_path):
    return Dataset(shutil.copytree(Path(__file__).with_name(name), tmp_path / "old"))


def exported(run, dataset, format):
    run(dataset, "export", "--format", format, "-o", path := dataset.folder.with_name("export"))
    return path.read_bytes()


RELEASES = ["58680a3", "aeabbbd", "a5c6c34"]


def unpacked(outside, release, tmp_path):
    with tarfile.open(outside / f"released/{release}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Dataset(tmp_path / "dataset")


@pytest.fixture(params=RELEASES)
def released(outside, tmp_path, request):
    """What a release made of other people's data."""
    return unpacked(outside, request.param, tmp_path)


@pytest.fixture(params=["format-1", "format-2", "format-3", *RELEASES])
def older(tmp_path, request):
    """Our own folder in each older format, and then those of `released`."""
    if request.param in RELEASES:
        return unpacked(request.getfixturevalue("outside"), request.param, tmp_path)
    return Dataset(shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "dataset"))


def hidden_alternatives(released):
    """By form, the imported alternatives that the release hid once DeepL's API had answered."""
    results = list(released.read(RESULTS, engine="deepl"))
    asked = {result.idiom for result in results if result.method == "API"}
    imported = [result for result in results if result.method == "import"]
    return {result.query: result.translations[1:] for result in imported if result.idiom in asked}


def expected_petci(released):
    """The release's own export, with the alternatives that it hid."""
    rows = json.loads((released.folder.with_name("expected") / "raw.json").read_bytes())
    hidden = hidden_alternatives(released)
    for row in rows:
        row["deepl"] += hidden.get(row["chinese"], ())
    return json.dumps(rows, ensure_ascii=False, indent=4).encode()


def test_a_folder_in_format_1_opens_whole(run, tmp_path):
    old = copy_of("format-1", tmp_path)
    assert run(old, "check").stdout == ""
    run(old, "export", "--format", "petci-raw", "-o", tmp_path / "raw.json")
    assert json.loads((tmp_path / "raw.json").read_bytes()) == [
        {
            "id": 7,
            "chinese": "画蛇添足",
            "book": ["gild the lily", "overdo it"],
            "google": ["superfluous"],
            "deepl": [],
        },
        {"id": 8, "chinese": "일석이조", "book": ["two birds with one stone"], "google": [], "deepl": []},
    ]


@pytest.mark.parametrize("name", ["format-2", "format-3"])
def test_a_later_format_opens_whole_and_keeps_its_decisions_when_upgraded(run, tmp_path, text_of, name):
    old = copy_of(name, tmp_path)
    before, table, listed = text_of(old), exported(run, old, "jsonl"), run(old, "decisions").stdout
    then, now = ((old.folder / "table.jsonl").read_bytes().splitlines(), table.splitlines())
    assert all(
        json.loads(one).items() <= json.loads(other).items() for one, other in zip(then, now, strict=True)
    )
    assert (text_of(old), run(old, "check").stdout) == (before, "")
    assert "Upgraded" in run(old, "release", "2.0", "-o", tmp_path / "release").stderr
    assert (exported(run, old, "jsonl"), run(old, "decisions").stdout) == (table, listed)
    assert run(old, "check").stdout == ""


def test_only_a_real_change_raises_the_format(run, tmp_path, text_of):
    old = copy_of("format-1", tmp_path)
    before, table = text_of(old), exported(run, old, "jsonl")
    for command in (["lookup", "lily"], ["decisions"], ["sources", "book"], ["add", "일석이조"]):
        run(old, *command)
    assert (text_of(old), Dataset(old.folder).settings.format) == (before, 1)
    listed = run(old, "decisions").stdout
    assert "Upgraded from format 1 to format 4" in run(old, "sources", "book", "--title", "A book").stderr
    assert "Upgraded" not in run(old, "sources", "book", "--title", "A book").stderr
    assert (Dataset(old.folder).settings.format, list(old.data.glob("*.jsonl"))) == (4, [])
    assert (exported(run, old, "jsonl"), run(old, "decisions").stdout, run(old, "check").stdout) == (
        table,
        listed,
        "",
    )


def test_an_old_headword_correction_still_moves_the_whole_idiom(dataset, bring, run):
    bring("张弩之末,a spent force\n强弩之末,be exhausted\n", "one.csv")
    bring("张弩之末,played out\n", "two.csv")
    old = {
        "idiom": "zh:张弩之末",
        "source": "one",
        "field": "headword",
        "found": ["张弩之末"],
        "text": ["强弩之末"],
    }
    (dataset.data / "corrections.jsonl").write_text(json.dumps(old))
    [idiom] = json.loads(run(dataset, "lookup", "--json", "之末").stdout)
    assert [each["text"] for each in idiom["translations"]] == ["a spent force", "be exhausted", "played out"]


def test_llm_records_and_the_journal_are_not_paid_for_again(run, tmp_path):
    old = copy_of("format-1-llm", tmp_path)
    with closing(sqlite3.connect(old.folder / "journal.sqlite")) as journal:
        journal.executescript((old.folder / "journal.sql").read_text())
        endpoint = json.loads(journal.execute("SELECT value FROM results").fetchone()[0])["endpoint"]
    assert exported(run, old, "contexts") == (old.folder / "contexts.jsonl").read_bytes()
    options = [
        "--model",
        "writer",
        "--base-url",
        endpoint,
        "--sentences",
        1,
        "--strategies",
        "zero-shot-creatively",
    ]
    done = run(old, "llm", "run", *options, "--dry-run").output
    shutil.rmtree(old.data / "zh/llm")
    assert run(old, "llm", "run", *options, "--dry-run").output == done
    (old.folder / "journal.sqlite").unlink()
    assert run(old, "llm", "run", *options, "--dry-run").output != done


def test_the_released_dataset_opens_whole_and_unchanged(released, run, text_of, tmp_path):
    before, expected = text_of(released), tmp_path / "expected"
    assert run(released, "check").stdout == ""
    assert exported(run, released, "petci-raw") == expected_petci(released)
    hidden = {(form, text) for form, texts in hidden_alternatives(released).items() for text in texts}
    for format, name in (("jsonl", "table.jsonl"), ("contexts", "contexts.jsonl")):
        old_rows = map(json.loads, (expected / name).read_bytes().splitlines())
        new_rows = map(json.loads, exported(run, released, format).splitlines())
        shown_before = (
            row
            for row in new_rows
            if row.get("source") != "deepl" or (row["idiom"], row["translation"]) not in hidden
        )
        assert all(old.items() <= new.items() for old, new in zip(old_rows, shown_before, strict=True))
    assert text_of(released) == before


def test_a_snapshot_that_format_1_left_unfinished_is_resumed(run, tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    old = copy_of("format-1", tmp_path)
    with (old.data / "snapshots.jsonl").open("a") as file:
        file.write('{"engine":"deepl","name":"2026-12-26","date":"2026-12-26","method":"api"}\n')
    with practice_site({"画蛇添足": ["needless"], "일석이조": ["two birds"]}) as site:
        run(old, "collect", "deepl", "--via", "api", "--base-url", site.url)
    snapshots = {snapshot.id: snapshot.finished for snapshot in old.read(SNAPSHOTS)}
    assert snapshots == {"google/2026-12-25": True, "deepl/2026-12-26": True}
    assert run(old, "check").stdout == ""


def test_an_open_dataset_sees_a_checkout_of_an_older_format(dataset):
    assert not list(dataset.read(SNAPSHOTS))
    shutil.copytree(Path(__file__).with_name("format-1"), dataset.folder, dirs_exist_ok=True)
    assert [snapshot.id for snapshot in dataset.read(SNAPSHOTS)] == ["google/2026-12-25"]


def test_the_released_dataset_resumes_its_snapshot(released, run, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    monkeypatch.setenv("GOOGLE_TRANSLATE_API_KEY", "practice")
    rows = json.loads(exported(run, released, "petci-raw"))
    snapshots = [snapshot.id for snapshot in released.read(SNAPSHOTS)]
    with practice_site({row["chinese"]: row["book"][:1] or ["an answer"] for row in rows}) as site:
        [engine] = [snapshot.engine for snapshot in released.read(SNAPSHOTS) if not snapshot.finished]
        run(released, "collect", engine, "--via", "api", "--base-url", site.url)
    assert {snapshot.id: snapshot.finished for snapshot in released.read(SNAPSHOTS)} == dict.fromkeys(
        snapshots, True
    )
    assert run(released, "check").stdout == ""


def test_an_older_dataset_keeps_its_decisions_when_it_is_upgraded(older, run, tmp_path):
    table, listed = exported(run, older, "jsonl"), run(older, "decisions").stdout
    run(older, "release", "9.0", "-o", tmp_path / "out", "--other-hosts", "--splits", "80,10,10")
    assert Dataset(older.folder).settings.format == 4
    assert (exported(run, older, "jsonl"), run(older, "decisions").stdout) == (table, listed)
    assert run(older, "check").stdout == ""


def test_an_older_dataset_is_read_without_a_byte_written(older, run, monkeypatch):
    """File modes do not bind root, so each way of writing to the folder is refused here."""

    def refusing(write):
        def refuse(path, *arguments, **options):
            is_read = write is opening and not set("wax+") & set(options.get("mode", [*arguments, "r"][0]))
            if path.is_relative_to(older.folder) and not is_read:
                raise PermissionError(errno.EROFS, "Read-only file system", str(path))
            return write(path, *arguments, **options)

        return refuse

    expected = exported(run, older, "petci-raw")
    opening, files = Path.open, sorted(older.folder.rglob("*"))
    for name in ("open", "mkdir", "rename", "replace", "unlink"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    assert run(older, "check").stdout == ""
    assert "idiomkit undo" in run(older, "decisions").stderr
    form = json.loads(expected)[0]["chinese"]
    assert form in run(older, "lookup", form[:2]).stdout
    assert exported(run, older, "petci-raw") == expected
    assert sorted(older.folder.rglob("*")) == files


def test_two_branches_of_an_older_dataset_upgrade_and_merge(older, git, run):
    decision = run(older, "decisions").stdout.split()[0]
    git.commit()
    for branch, command in (
        ("theirs", ["undo", decision]),
        ("ours", ["add", "亡羊补牢", "-t", "mend it late"]),
    ):
        git("checkout", "-qb", branch, "main")
        assert "Upgraded" in run(older, *command).stderr
        git.commit()
    git("merge", "--no-edit", "theirs")
    assert decision not in run(older, "decisions").stdout
    assert run(older, "check").stdout == ""


def test_a_broken_line_of_an_old_format_is_a_fault(run, tmp_path):
    old = copy_of("format-1", tmp_path)
    (old.data / "corrections.jsonl").write_text("<<<<<<< HEAD\n")
    assert run(old, "check", code=1).stdout == "data/corrections.jsonl:1: merge conflict marker\n"


def test_trained_models_leave_what_is_safe_to_delete(dataset, git):
    (former := dataset.derived / "models/lstm").mkdir(parents=True)
    (former / "weights").write_text("trained")
    git.commit()
    models = Dataset(dataset.folder).models
    shutil.rmtree(dataset.derived)
    assert (models / "lstm/weights").read_text() == "trained" and git("status", "--short") == ""


def test_an_old_correction_goes_and_comes_back_with_its_source(dataset, bring, run, rows):
    bring("画蛇添足,gild the lilv\n", "book.csv")
    removal = run(dataset, "remove", "--source", "book", "--yes").stdout.split()[-1]
    shutil.rmtree(dataset.data / "decisions")
    entry = {"idiom": "zh:画蛇添足", "source": "book", "entry": ""}
    lines = [
        entry
        | {"field": "translation", "found": ["gild the lilv"], "text": ["gild the lily"], "decision": "a1"},
        entry | {"idiom": "", "field": "source", "found": ["book"], "text": [], "decision": removal},
    ]
    (dataset.data / "corrections").mkdir()
    for order, line in enumerate(lines, 1):
        (dataset.data / f"corrections/{line['decision']}.jsonl").write_text(
            json.dumps(line | {"order": order})
        )
    assert run(dataset, "check").stdout == "" and "lily" not in run(dataset, "decisions").stdout
    run(dataset, "undo", removal)
    assert rows(dataset) == [("画蛇添足", ("gild the lily",), {})]
