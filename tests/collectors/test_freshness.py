"""Refreshing without a person: what is asked, what is held back, and what `status` says."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
import yaml

import idiomkit
from benchmarks import year
from idiomkit.dataset.records import SNAPSHOTS
from idiomkit.demo.practice import practice_site
from idiomkit.errors import ExitCode
from tests.evaluation.conftest import IDIOMS

GOOD = {form: [good] for form, (_, good, _) in IDIOMS.items()}
JUNK = {form: [f"Special offer {number}"] for number, form in enumerate(IDIOMS)}


@pytest.fixture
def book(dataset, bring):
    """Its DeepL results are old, and have an alternative each."""
    rows = [
        {"id": number, "chinese": form, "book": book, "deepl": [literal, f"other {number}"]}
        for number, (form, (book, _, literal)) in enumerate(IDIOMS.items())
    ]
    with year.on_day(-3000):
        bring(json.dumps(rows), "raw.json")
    return dataset


@pytest.fixture
def refresh(book, collect):
    def refresh(answers, *options, code=0):
        with practice_site(answers) as site:
            result = collect(book, site, "deepl", "--via", "api", "--older-than", 30, *options, code=code)
        return site.queries, result

    return refresh


def exported(dataset, run):
    run(dataset, "export", "--format", "csv", "-o", path := dataset.folder.with_name("export.csv"))
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def test_a_year_of_daily_runs(tmp_path):
    dataset, codes = year.simulate(tmp_path / "dataset", "api")
    assert ExitCode.STOPPED in codes and ExitCode.SITE_CHANGED in codes and idiomkit.check(dataset) == []
    assert len(list(dataset.read(SNAPSHOTS))) == 7  # six passes, and one for the month of junk
    idiomkit.write_report(dataset, page := tmp_path / "report.html")
    text = page.read_text(encoding="utf-8")
    assert "errors by snapshot" in text and "model became quality_optimized" in text
    assert "Special offer" not in str(idiomkit.lookup(dataset, "画蛇添足", history=True))


def test_a_pass_goes_on_and_then_does_nothing(book, refresh, text_of):
    asked = [refresh(GOOD, "--limit", 3)[0] for _ in range(3)]
    assert (
        sorted(form for day in asked for form in day) == sorted(IDIOMS)
        and len(list(book.read(SNAPSHOTS))) == 2
    )
    before = text_of(book)
    queries, result = refresh(GOOD)
    assert not queries and "Nothing to ask" in result.stdout and text_of(book) == before


def test_an_idiom_that_always_fails_holds_up_no_later_pass(book, refresh):
    for day in (0, 40):
        with year.on_day(day):
            assert len(refresh(GOOD | {"画蛇添足": []}, code=5)[0]) == 8
    assert "1 got no result" in idiomkit.status(book)["engines"][0]["failure"]["message"]


def test_junk_is_used_by_nothing_until_a_person_keeps_it(book, refresh, run, tmp_path):
    run(book, "lookup", "画蛇添足")
    message = refresh(JUNK, code=6)[1].stderr
    (held,) = idiomkit.status(book)["engines"][0]["held"]
    assert held in message and held in run(book, "status").stdout and idiomkit.diff(book) == []
    run(book, "release", "1.0", "-o", tmp_path / "release")
    assert not any(b"Special" in path.read_bytes() for path in (tmp_path / "release").rglob("*.*"))
    assert "Special" not in run(book, "lookup", "画蛇添足").stdout
    assert "held back" in run(book, "evaluate", "--snapshot", held, code=3).stderr
    run(book, "undo", idiomkit.list_decisions(book)[0].id)
    assert "Special" in run(book, "lookup", "画蛇添足").stdout and not refresh(GOOD)[0]


def test_paraphrases_are_no_junk(refresh):
    free = ["go too far", "waste your breath", "be fully prepared", "sloppy", "packed with folk"]
    free += ["hope for a windfall", "things of no importance", "ugly thugs"]
    refresh({form: [text] for form, text in zip(IDIOMS, free, strict=True)})


def test_a_snapshot_is_withdrawn_asked_anew_and_brought_back(book, refresh, run):
    before = exported(book, run)
    refresh(GOOD)
    after, snapshot = exported(book, run), list(book.read(SNAPSHOTS))[-1]
    decision = idiomkit.remove(book, snapshot=snapshot.id)
    assert exported(book, run) == before and idiomkit.remove(book, snapshot=snapshot.id) == ""
    assert "withdrawn" in run(book, "diff", "--list").stdout and idiomkit.check(book) == []
    idiomkit.undo(book, decision)
    assert exported(book, run) == after
    run(book, "remove", "--snapshot", snapshot.id, "--yes")
    assert len(refresh(GOOD)[0]) == 8


def test_an_api_replaces_only_the_main_translation(book, refresh, run):
    idiomkit.correct(book, "画蛇添足", "other 0", "another")
    refresh(GOOD)
    idiomkit.correct(book, "画蛇添足", "another", "one more")
    old, new = book.read(SNAPSHOTS)
    rows = [row for row in exported(book, run) if (row["idiom"], row["source"]) == ("画蛇添足", "deepl")]
    assert [(row["translation"], row["date"], row["snapshot"]) for row in rows] == [
        ("superfluous", new.date, new.name),
        ("one more", old.date, old.name),
    ]
    (comparison,) = idiomkit.diff(book)
    assert comparison.shifts["total"] == (8, 8) and comparison.changes[0].before == (
        "draw a snake and add feet",
    )
    assert "Before: import. After: API with the model quality_optimized from 127.0.0.1" in comparison.routes
    history = run(book, "lookup", "画蛇添足", "--history").stdout
    assert history.index(f"{old.date}: draw a snake") < history.index(f"{new.date}: superfluous")


def test_status_names_the_next_step(dataset, book, refresh, run, tmp_path):
    found = json.loads(run(book, "status", "--json").stdout)
    assert (found["idioms"], found["translations"], found["unreleased"]) == (8, 27, 8)
    assert found["next"] == "idiomkit collect deepl --older-than 30"
    refresh(GOOD)
    assert idiomkit.status(book)["next"].startswith("idiomkit release")
    run(book, "release", "1.0", "-o", tmp_path / "release", "--other-hosts")
    assert idiomkit.status(book)["unreleased"] == 0
    idiomkit.add_idiom(book, "一石二鸟", "a double gain")
    found = idiomkit.status(book)
    assert found["unreleased"] == 1 and found["next"].endswith("--via api")
    assert idiomkit.status(idiomkit.create_dataset(tmp_path / "empty"))["next"] == "idiomkit import petci"


def test_the_scheduled_workflow_opens_a_pull_request_with_the_verdict(book, git, tmp_path):
    """Its script runs as it is, with a stand-in for `gh` and the practice site for DeepL."""
    workflow = yaml.safe_load((book.folder / ".github/workflows/refresh.yml").read_text(encoding="utf-8"))
    job = workflow["jobs"]["refresh"]
    assert all(step["if"] == "env.ENGINES" for step in job["steps"])
    git.commit()
    git("init", "-q", "--bare", tmp_path / "origin")
    git("remote", "add", "origin", tmp_path / "origin")
    with practice_site(GOOD) as site:
        stand_ins = f"""
            gh() {{ if [ "$2" = list ]; then echo 0; else echo "$@" >"$RUNNER_TEMP/gh"; fi; }}
            idiomkit() {{
                if [ "$1" = collect ]; then set -- "$@" --base-url {site.url}; fi
                "$PYTHON" -m idiomkit "$@"
            }}
        """
        settings = {name: str(value) for name, value in job["env"].items()} | {"ENGINES": "deepl "}
        settings |= {"RUNNER_TEMP": str(tmp_path), "PYTHON": sys.executable}
        script = stand_ins + job["steps"][-1]["run"]
        subprocess.run(["bash", "-ec", script], cwd=book.folder, env=os.environ | settings, check=True)
    assert (tmp_path / "gh").read_text(encoding="utf-8").startswith("pr create")
    assert "is better than" in (tmp_path / "body.md").read_text(encoding="utf-8").splitlines()[0]
    assert "refresh-translations" in git("ls-remote", "origin")


def test_a_release_with_splits_leaves_nothing_unreleased(book, run, tmp_path):
    run(book, "release", "1.0", "-o", tmp_path / "out", "--splits", "50,25,25")
    assert idiomkit.status(book)["unreleased"] == 0
    idiomkit.add_idiom(book, "人艰不拆", "life is hard enough, so spare me the truth")
    assert idiomkit.status(book)["unreleased"] == 1
