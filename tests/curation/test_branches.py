"""Two people's work merges in plain git."""

import shutil
from pathlib import Path

import pytest

from idiomkit.demo.practice import practice_site


@pytest.fixture
def merged(dataset, git, run):
    """A function that runs two lists of commands on two branches, and merges them."""

    def merged(ours, theirs):
        git.commit()
        for branch, commands in (("theirs", theirs), ("ours", ours)):
            git("checkout", "-qb", branch, "main")
            (dataset.folder / "journal.sqlite").unlink(missing_ok=True)
            for command in commands:
                run(dataset, *command)
            git.commit()
        git("merge", "--no-edit", "theirs")

    return merged


def test_corrections_additions_and_imports(books, merged, run, rows, tmp_path):
    def work(name, idiom, old, new):
        (path := tmp_path / f"{name}.csv").write_text(
            f"idiom,translation,google\n{idiom},do as {name} does,{name} text\n"
        )
        same = ["correct", "对牛弹琴", "breath", "words"]
        return [
            ["import", path],
            ["correct", "画蛇添足", old, new],
            same,
            ["add", "亡羊补牢", "-t", f"mend {name}"],
        ]

    merged(work("one", "守株待兔", "lilv", "lily"), work("two", "杯弓蛇影", "aloss", "a loss"))
    assert run(books, "check").stdout == ""
    found = {form: book for form, book, _ in rows(books)}
    assert (found["画蛇添足"], found["对牛弹琴"]) == (
        ("gild the lily", "be at a loss"),
        ("waste one's words",),
    )
    assert sorted(found["亡羊补牢"]) == ["mend one", "mend two"] and {"守株待兔", "杯弓蛇影"} < found.keys()


def test_collecting_from_one_engine_on_one_day(books, merged, run, rows, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    answers = {"画蛇添足": ["needless"], "对牛弹琴": ["futile"], "不知所措": ["lost"]}
    with practice_site(answers) as site:
        collect = ["collect", "deepl", "--via", "api", "--base-url", site.url]
        merged([[*collect, "--idiom", "对牛弹琴"]], [[*collect, "--limit", 1]])
        assert run(books, "check").stdout == ""
        run(books, *collect)
    assert {form: list(machine["deepl"]) for form, _, machine in rows(books) if form in answers} == answers
    assert "unfinished" not in run(books, "diff", "--list").stdout


def test_contradictory_decisions_are_a_fault_until_one_is_taken_back(books, merged, run, rows):
    merged(*([["correct", "画蛇添足", "gild the lilv", new]] for new in ("gild the lily", "")))
    fault = run(books, "check", code=1).stdout
    assert "contradicts" in fault
    run(books, "undo", fault.split()[-1])
    assert run(books, "check").stdout == ""


def test_two_branches_may_both_raise_the_format(dataset, merged, run):
    shutil.copytree(
        Path(__file__).parents[1] / "dataset/storage/format-1", dataset.folder, dirs_exist_ok=True
    )
    merged([["correct", "画蛇添足", "overdo it", "overdo things"]], [["add", "守株待兔"]])
    assert run(dataset, "check").stdout == ""


def test_an_old_correction_that_one_branch_took_back_stays_so(dataset, merged, run):
    shutil.copytree(
        Path(__file__).parents[1] / "dataset/storage/format-1", dataset.folder, dirs_exist_ok=True
    )
    decision = run(dataset, "decisions").stdout.split()[0]
    merged([["undo", decision]], [["add", "守株待兔"]])
    assert decision not in run(dataset, "decisions").stdout
    assert run(dataset, "check").stdout == ""


def test_a_tie_for_the_lead_is_named_until_it_is_settled(dataset, merged, run, rows, tmp_path):
    for name in ("alpha", "beta"):
        (tmp_path / f"{name}.csv").write_text(f"画蛇添足,as {name} has it\n")
    merged([["import", tmp_path / "alpha.csv"]], [["import", tmp_path / "beta.csv"]])
    assert "alpha and beta tie for the lead" in run(dataset, "check").stdout
    run(dataset, "sources", "beta", "--before", "alpha")
    assert (run(dataset, "check").stdout, rows(dataset)[0][1][0]) == ("", "as beta has it")
