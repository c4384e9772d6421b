"""Decisions that meet other decisions, later imports and other branches."""

import json

import pytest

from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import ENTRIES
from idiomkit.demo.practice import practice_site
from idiomkit.errors import InputError

LIST = "idiom,translation\n画蛇添足,gild the lily\n守株待兔,wait for windfalls\n对牛弹琴,waste words\n"
MERGE = ["merge", "守株待兔", "画蛇添足", "--yes"]
RESPELL = ["correct", "守株待兔", "守株待兔", "亡羊补牢"]


@pytest.fixture
def said(dataset, bring):
    """With `LIST` imported as the source "a", a function that gives each idiom's translations."""
    bring(LIST, "a.csv")

    def said():
        idioms = load_catalogue(dataset).idioms.values()
        assert len({idiom.form for idiom in idioms}) == len(idioms)
        return {
            idiom.form: [text for each in idiom.entries for text in each.translations] for idiom in idioms
        }

    return said


@pytest.fixture
def decide(dataset, run):
    """A function that runs a command, and gives the id of its decision."""

    def decide(*command):
        run(dataset, *command)
        return list_decisions(dataset)[0].id

    return decide


@pytest.mark.parametrize("way", ["add", "a.csv", "b.csv", "entry", "one row"])
@pytest.mark.parametrize(
    ("command", "form"),
    [(MERGE, "守株待兔"), (MERGE, "画蛇添足"), (RESPELL, "亡羊补牢"), (RESPELL, "守株待兔")],
)
def test_an_addition_stays_with_its_spelling(dataset, said, decide, run, bring, command, form, way):
    first, decision = said(), decide(*command)
    if way == "add":
        run(dataset, "add", form, "-t", "something new")
    elif way == "one row":
        bring(f"{form},something new\n", "more.csv", "--source", "a")
    elif way == "entry":
        run(dataset, "entry", "add", form, "-t", "something new", "--source", "a", "--after", "对牛弹琴")
    else:
        bring(f"{LIST if way == 'a.csv' else ''}{form},something new\n", way)
    assert len(said()) <= 4 and any("something new" in texts for texts in said().values())
    run(dataset, "undo", decision)
    assert said() == first | {form: [*first.get(form, ()), "something new"]}
    assert run(dataset, "check").stdout == ""
    assert "something new" in run(dataset, "lookup", form).stdout


def test_adding_to_a_respelt_contribution_leaves_its_gold(dataset, run, rows):
    run(dataset, "add", "张弩之末", "-t", "a spent force")
    run(dataset, "correct", "张弩之末", "张弩之末", "一弩之末")
    run(dataset, "add", "一弩之末", "-t", "played out")
    assert rows(dataset) == [("一弩之末", ("a spent force", "played out"), {})]


def test_an_answer_to_a_spelling_goes_when_that_is_taken_back(dataset, said, decide, run, rows, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    decision = decide(*RESPELL)
    with practice_site({"亡羊补牢": ["mend the pen"]}) as site:
        run(dataset, "collect", "deepl", "--via", "api", "--base-url", site.url, "--idiom", "亡羊补牢")
    assert rows(dataset)[1][2] == {"deepl": ("mend the pen",)}
    run(dataset, "undo", decision)
    assert rows(dataset)[1] == ("守株待兔", ("wait for windfalls",), {})


def test_respelling_onto_an_idiom_says_so_and_leaves_its_gold(dataset, said, run, rows):
    assert "is an idiom already" in run(dataset, "correct", "画蛇添足", "画蛇添足", "对牛弹琴").stdout
    assert rows(dataset)[-1] == ("对牛弹琴", ("waste words", "gild the lily"), {})
    (found,) = json.loads(run(dataset, "lookup", "--json", "对牛弹琴").stdout)
    assert found["aliases"] == []


def test_a_join_follows_the_texts_of_both_entries(dataset, said, decide, run, bring):
    edit = decide("correct", "守株待兔", "wait for windfalls", "a wrong edit")
    join = decide("entry", "join", "守株待兔")
    run(dataset, "undo", edit)
    bring(LIST + "守株待兔,trust to luck\n", "a.csv")
    assert said()["画蛇添足"] == ["gild the lily", "wait for windfalls", "trust to luck"]
    assert "0 changed, 0 removed" in bring(LIST + "守株待兔,trust to luck\n", "a.csv", "--update").stdout
    later = decide("correct", "画蛇添足", "windfalls", "a hare")
    assert later in run(dataset, "undo", join, code=3).stderr


@pytest.mark.parametrize("first", ["ours", "theirs"])
def test_two_branches_join_neighbours(dataset, said, git, run, first):
    git.commit()
    for branch in sorted(["ours", "theirs"], key=first.__ne__):
        git("checkout", "-qb", branch, "main")
        if branch != first:  # so that its join comes later
            run(dataset, "correct", "对牛弹琴", "words", "breath")
        run(dataset, "entry", "join", "守株待兔" if branch == "ours" else "对牛弹琴")
        git.commit()
    git("merge", "--no-edit", first)
    assert said() == {"画蛇添足": ["gild the lily", "wait for windfalls", "waste breath"]}
    assert run(dataset, "check").stdout == ""


def test_an_entry_stays_if_another_branch_removed_its_host(dataset, said, git, run):
    git.commit()
    for branch, command in (
        ("theirs", ["remove", "画蛇添足", "-y"]),
        ("ours", ["entry", "join", "守株待兔"]),
    ):
        git("checkout", "-qb", branch, "main")
        run(dataset, *command)
        git.commit()
    git("merge", "--no-edit", "theirs")
    assert said()["守株待兔"] == ["wait for windfalls"]
    assert "contradicts" in run(dataset, "check", code=1).stdout


@pytest.mark.parametrize(
    "command",
    [
        MERGE,
        RESPELL,
        ["entry", "join", "守株待兔"],
        ["entry", "add", "多此一举", "-t", "idle", "--source", "a"],
    ],
)
def test_what_two_branches_both_did_is_done_and_undone_once(dataset, said, git, run, command):
    git.commit()
    first = said()
    for branch in ("theirs", "ours"):
        git("checkout", "-qb", branch, "main")
        run(dataset, *command, "--reason", branch)
        git.commit()
    once = said()
    git("merge", "--no-edit", "theirs")
    assert (said(), run(dataset, "check").stdout) == (once, "")
    run(dataset, "undo", list_decisions(dataset)[0].id)
    assert said() == first


def test_an_added_entry_takes_only_its_own_texts_back(dataset, said, decide, run, bring):
    decision = decide("entry", "add", "手足无措", "-t", "a wrong text", "--source", "a")
    bring(LIST + "手足无措,helpless\n", "a.csv")
    assert said()["手足无措"] == ["a wrong text", "helpless"]
    run(dataset, "undo", decision)
    assert said()["手足无措"] == ["helpless"]


def test_the_decisions_about_a_source_go_and_come_back_with_it(dataset, said, decide, run, bring):
    decide("remove", "对牛弹琴", "--yes")
    decide("entry", "add", "手足无措", "-t", "be at a loss", "--source", "a")
    decide(*MERGE)
    decided = said()
    assert "3 decisions" in run(dataset, "remove", "--source", "a", input="y\n").stderr
    run(dataset, "undo", list_decisions(dataset)[0].id)
    assert said() == decided
    decide("remove", "--source", "a", "--yes")
    bring(LIST, "a.csv")
    assert list(said()) == ["画蛇添足", "守株待兔", "对牛弹琴"] and run(dataset, "check").stdout == ""


def test_no_write_takes_an_entry_unasked(dataset, said, text_of):
    before = text_of(dataset)
    with pytest.raises(InputError, match="守株待兔 in a"), dataset.transaction() as transaction:
        transaction.delete(ENTRIES, source="a")
    assert text_of(dataset) == before


def test_a_new_frequency_leaves_a_corrected_one(dataset, bring, run):
    bring("画蛇添足\t5\n守株待兔\t9\n", "list.txt")
    run(dataset, "correct", "画蛇添足", "5", "50", "--field", "frequency")
    bring("画蛇添足\t6\n守株待兔\t10\n", "list.txt")
    assert [entry.frequency for entry in load_catalogue(dataset).entries] == [50, 10]


def test_no_source_is_ranked_above_the_one_that_the_settings_name(books, run):
    (books.folder / "idiomkit.toml").write_text('format = 4\ngold = "list"\n')
    assert "`gold`" in run(books, "sources", "book", "--before", "list", code=3).stderr
    listed = run(books, "sources").stdout
    assert listed.index("list") < listed.index("book")


def test_a_corrected_detail_is_unreleased(books, run, tmp_path):
    run(books, "release", "1", "-o", tmp_path / "release")
    run(books, "correct", "对牛弹琴", "", "play to a cow", "--field", "literal")
    assert "Unreleased: 1 idiom" in run(books, "status").stdout
