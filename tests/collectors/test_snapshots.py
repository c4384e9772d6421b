"""Snapshots, whichever route fills them, and the journal behind them."""

import subprocess

import pytest

from idiomkit.collectors.answer_store import AnswerStore
from idiomkit.collectors.run import collect as collect_results
from idiomkit.dataset.corpus_records import TEST_SETS, HeldLine
from idiomkit.dataset.llm_records import SENTENCES, Sentence
from idiomkit.dataset.records import DOUBTS, RESULTS, SENTENCE_RESULTS, SNAPSHOTS, Snapshot, today
from idiomkit.demo.practice import practice_site

API = "--via", "api"


def test_snapshots_continue_and_refresh(idioms, answers, collect, stored, text_of):
    with practice_site(answers) as site:
        collect(idioms, site, "google", *API, "--limit", 2)
        collect(idioms, site, "google", *API)
        before = text_of(idioms)
        (idioms.folder / "journal.sqlite").unlink()
        assert "Nothing to ask" in collect(idioms, site, "google", *API).stdout
        assert text_of(idioms) == before
        assert site.queries == list(answers)

        site.answers = {idiom: ["new"] for idiom in answers}
        collect(idioms, site, "google", *API, "--refresh", "--limit", 1)
        collect(idioms, site, "google", *API)
    old, new = idioms.read(SNAPSHOTS)
    assert (old.name, old.finished, new.name, new.finished) == (today(), True, f"{today()}.2", True)
    assert stored(idioms, snapshot=old.name)["守株待兔"] == ["wait for a windfall"]
    assert stored(idioms, snapshot=new.name) == site.answers
    assert len(site.queries) == 6


def test_a_refresh_of_a_selection_resumes_as_that_selection(idioms, answers, collect, stored):
    with practice_site(answers, block_after=0) as site:
        collect(
            idioms, site, "deepl", *API, "--refresh", "--idiom", "画蛇添足", "--idiom", "守株待兔", code=5
        )
        site.block_after = None
        collect(idioms, site, "deepl", *API)
    assert set(stored(idioms)) == {"画蛇添足", "守株待兔"}
    assert [snapshot.finished for snapshot in idioms.read(SNAPSHOTS)] == [True]


@pytest.mark.parametrize(("engine", "via"), [("deepl", "web"), ("google", "web"), ("deepl", "api")])
def test_sentences_are_kept_apart_from_idioms(idioms, collect, stored, engine, via):
    answers = {
        "他画蛇添足/多此一举 #1 &50%。": ["He overdid it. That was too many requests."],
        "他又画蛇添足了。" * 40: ["He gilded the lily, as he had so often done before. " * 5 + "Sadly."],
    }
    with practice_site(answers) as site:
        assert "no sentences" in collect(idioms, site, engine, "--sentences", code=3).stderr
        with idioms.transaction() as text:
            text.write(SENTENCES, [Sentence("zh:画蛇添足", one, "m") for one in answers], language="zh")
        for _ in range(2):
            collect(idioms, site, engine, "--sentences", "--via", via)
    assert stored(idioms, SENTENCE_RESULTS) == answers
    assert site.queries == list(answers)
    assert not stored(idioms)


def test_results_can_be_stored_under_another_name(idioms, answers):
    with practice_site(answers) as site:
        collected = collect_results(idioms, "deepl", via="api", base_url=site.url, store_as="practice-multi")
    assert (len(collected.answers), collected.remaining) == (3, 0)
    assert {result.engine for result in idioms.read(RESULTS)} == {"practice-multi"}


@pytest.mark.parametrize(("engine", "via"), [("deepl", "api"), ("google", "web")])
def test_each_target_has_snapshots_and_results_of_its_own(idioms, answers, collect, stored, engine, via):
    french = {idiom: [f"ajouter des pattes au serpent {place}"] for place, idiom in enumerate(answers)}
    with practice_site(answers, other_targets={"fr": french}) as site:
        collect(idioms, site, engine, *API, "--limit", 2)
        collect(idioms, site, engine, "--via", via, "--target", "French")
        collect(idioms, site, engine, *API)
    assert stored(idioms, snapshot=f"{today()}-fr") == french and len(site.queries) == 6
    assert {(row.snapshot, row.target) for row in idioms.read(RESULTS)} == {
        (today(), "en"),
        (f"{today()}-fr", "fr"),
    }
    assert not idioms.files(DOUBTS) and all(snapshot.finished for snapshot in idioms.read(SNAPSHOTS))


def test_a_line_of_a_test_set_is_asked_once_for_all_its_idioms(idioms, collect):
    line = "守株待兔，又画蛇添足。"
    with idioms.transaction() as text:
        text.write(
            TEST_SETS,
            [HeldLine(f"zh:{form}", "c", 1, line) for form in ("守株待兔", "画蛇添足")],
            name="news",
        )
    with practice_site({line: ["Idle, then overdone."]}) as site:
        assert "news" in collect(idioms, site, "deepl", *API, "--test-set", "nws", code=3).stderr
        collect(idioms, site, "deepl", *API, "--sentences", "--test-set", "news")
    assert site.queries == [line]
    assert [(row.idiom, row.query) for row in idioms.read(SENTENCE_RESULTS)] == [
        ("zh:守株待兔", line),
        ("zh:画蛇添足", line),
    ]


@pytest.fixture
def git(idioms):
    def git(*words):
        who = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
        subprocess.run(["git", *who, *words], cwd=idioms.folder, check=True, capture_output=True)

    git("init", "-b", "main")
    git("add", "-A")
    git("commit", "-m", "Start")
    return git


@pytest.mark.parametrize("options", [(), ("--refresh",)])
def test_what_git_takes_back_is_not_paid_for_again(idioms, answers, collect, text_of, git, options):
    with practice_site(answers) as site:
        collect(idioms, site, "deepl", *API, *options)
        before = text_of(idioms)
        git("stash", "-u")
        assert "3 answers from the journal" in collect(idioms, site, "deepl", *API, *options).stderr
        assert (len(site.queries), text_of(idioms)) == (3, before)
        collect(idioms, site, "deepl", *API, "--refresh")
        assert len(site.queries) == 6
        git("stash", "-u")
        with practice_site(answers) as another:
            collect(idioms, another, "deepl", *API)
    assert len(another.queries) == 3


def test_a_refresh_that_replaces_an_empty_one_is_not_taken_for_the_next(idioms, answers, collect):
    with practice_site(answers, block_after=0) as site:
        collect(idioms, site, "deepl", *API, "--refresh", code=5)
        site.block_after = None
        for _ in range(2):
            collect(idioms, site, "deepl", *API, "--refresh")
    assert len(site.queries) == 6


@pytest.mark.parametrize("begun", [False, True])
def test_two_branches_that_collect_on_one_day_merge(idioms, answers, collect, stored, run, git, begun):
    with practice_site(answers) as site:
        if begun:
            collect(idioms, site, "deepl", *API, "--limit", 1)
            git("add", "-A")
            git("commit", "-m", "Begin")
        for branch, options in (("one", ["--idiom", "守株待兔"]), ("two", [])):
            git("switch", "-c", branch, "main")
            (idioms.folder / "journal.sqlite").unlink(missing_ok=True)
            collect(idioms, site, "deepl", *API, *options)
            git("add", "-A")
            git("commit", "-m", branch)
        git("merge", "one")
        run(idioms, "check")
        assert "Nothing to ask" in collect(idioms, site, "deepl", *API).stdout
    assert set(stored(idioms)) == set(answers)


def test_a_killed_run_ends_as_a_quiet_one(idioms, answers, collect, text_of, git, monkeypatch):
    with practice_site(answers) as site:
        collect(idioms, site, "deepl", *API)
        quiet = text_of(idioms)
        git("stash", "--all")
        with monkeypatch.context() as killed:
            killed.setattr(AnswerStore, "merge", lambda *_: [])
            killed.setattr(AnswerStore, "drop_if_empty", lambda _: False)
            collect(idioms, site, "deepl", *API, "--limit", 2)
        collect(idioms, site, "deepl", *API)
    assert (text_of(idioms), len(site.queries)) == (quiet, 6)


@pytest.mark.parametrize("stashed", [False, True])
def test_an_older_journal_that_holds_half_an_emoji_recovers(idioms, answers, collect, stored, stashed):
    if not stashed:
        with idioms.transaction() as text:
            text.open_snapshot(Snapshot("deepl", "2026-01-01", "2026-01-01", "api"))
    with practice_site(answers) as site:
        answer = {"query": ["zh:守株待兔", "守株待兔"], "translations": ["half \ud83d"], "method": "API"}
        with idioms.journal() as journal:
            host = site.url.removeprefix("http://")
            journal.put("collect/deepl/2026-01-01", "zh:守株待兔", answer | {"host": host})
        collect(idioms, site, "deepl", *API)
    assert stored(idioms)["守株待兔"] == ["half \ufffd"] and len(site.queries) == 2
