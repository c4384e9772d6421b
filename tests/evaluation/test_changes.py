import json

import pandas as pd
import pytest

import idiomkit
from idiomkit.dataset.records import RESULTS, SNAPSHOTS, Result, Snapshot
from idiomkit.demo.practice import practice_site
from idiomkit.evaluation.history import history_of
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.stats.petci.summary import Study, StudyScope
from tests.evaluation.conftest import IDIOMS


def store(dataset, date, answers, engine="deepl", **state):
    """A snapshot whose answers are texts by idiom, with | between alternatives."""
    target = state.get("target", "en")
    results = [
        Result(f"zh:{form}", engine, date, form, tuple(text.split("|")), "web", date, target=target)
        for form, text in answers.items()
    ]
    with dataset.transaction() as transaction:
        transaction.open_snapshot(Snapshot(engine, date, date, "web", **state))
        transaction.add_part(RESULTS, results, language="zh", engine=engine, snapshot=date)


@pytest.fixture
def book(dataset, bring):
    bring("画蛇添足,overdo it\n守株待兔,wait idly\n亡羊补牢,mend it\n对牛弹琴,waste words\n", "book.csv")
    store(dataset, "2026-01-01", OLD, finished=True)
    return dataset


OLD = {"画蛇添足": "add feet", "守株待兔": "wait", "亡羊补牢": "mend"}
NEW = {"画蛇添足": "add <b>two</b> feet", "守株待兔": "wait", "对牛弹琴": "play"}


def test_a_long_list_of_changes_is_left_to_an_option(dataset, bring, run):
    forms = [f"一心{char}意" for char in "甲乙丙丁戊己庚辛壬癸子丑"]
    bring("idiom,translation\n" + "".join(f"{form},overdo it\n" for form in forms), "book.csv")
    store(dataset, "2026-01-01", dict.fromkeys(forms, "add feet"))
    store(dataset, "2026-02-01", dict.fromkeys(forms, "add legs"))
    short, long = (run(dataset, "diff", *options).stdout for options in ([], ["--verbose"]))
    assert (short.count("+ add legs"), long.count("+ add legs")) == (10, 12)
    assert "2 more" in short


def test_changed_added_and_lost(book, run):
    assert "no two snapshots" in run(book, "diff").stderr
    store(book, "2026-02-01", NEW, refresh=True, finished=True)
    text = run(book, "diff").stdout
    assert text.startswith("No clear difference between deepl/2026-02-01 and deepl/2026-01-01")
    assert "changed 画蛇添足\n  - add feet\n  + add <b>two</b> feet\n  gold: overdo it" in text
    assert "lost 亡羊补牢\n  - mend\n" in text and "added 对牛弹琴\n  + play\n" in text
    (named,) = json.loads(run(book, "diff", "2026-01-01", "deepl/2026-02-01", "--json").stdout)
    assert named["statistics"]["chars"] == {"old": 6, "new": 11.5}
    assert "Choose from" in run(book, "diff", "2020", code=3).stderr


@pytest.mark.parametrize("state", [{"finished": False}, {"finished": True, "idioms": ("zh:画蛇添足",)}])
def test_what_was_not_asked_for_is_not_lost(book, run, state):
    store(book, "2026-02-01", NEW, refresh=True, **state)
    (changes,) = json.loads(run(book, "diff", "DeepL", "--json").stdout)
    assert [changes[key] for key in ("changed", "added", "lost", "unchanged", "pending")] == [1, 1, 0, 1, 1]


@pytest.mark.parametrize("engine", ["mine", "gold"])
def test_the_verdict(dataset, bring, engine):
    bring("".join(f"{form},{book[0]}\n" for form, (book, _, _) in IDIOMS.items()), "book.csv")
    for date, place in (("2026-01-01", 2), ("2026-02-01", 1)):
        store(dataset, date, {form: texts[place] for form, texts in IDIOMS.items()}, engine)
    (comparison,) = idiomkit.diff(dataset)
    assert comparison.verdict.startswith(f"{engine}/2026-02-01 is better than {engine}/2026-01-01")
    assert comparison.shifts["total"] == (8, 8) and (pd.DataFrame(comparison.changes).gain > 0).all()
    assert "2026-01-01 is worse than" in idiomkit.diff(dataset, "2026-02-01", "2026-01-01")[0].verdict
    assert idiomkit.diff(dataset, language="ja") == []


def test_the_verdict_comes_first_and_with_the_dictionarys_own_rate(dataset, fill, tmp_path, run):
    store(
        fill(dataset, tmp_path), "2099-01-01", {form: good for form, (_, good, _) in IDIOMS.items()}, "google"
    )
    opening = run(dataset, "diff", "google").stdout.splitlines()[0]
    assert opening.startswith("google/2099-01-01 is better than") and "The dictionary's own gold" in opening


def test_the_baseline_is_named_after_what_was_compared(book, run):
    store(book, "2026-02-01", {"画蛇添足": "feet"}, refresh=True)
    store(book, "2026-03-01", {"守株待兔": "idle", "亡羊补牢": "fix"}, refresh=True)
    (comparison,) = idiomkit.diff(book)
    assert comparison.old.id == comparison.quality.first == "deepl/2026-01-01"
    store(book, "2026-04-01", {"画蛇添足": "overdo", "守株待兔": "wait", "亡羊补牢": "mend"}, refresh=True)
    assert idiomkit.diff(book)[0].baseline == {"deepl/2026-02-01": 1, "deepl/2026-03-01": 2}
    assert "and deepl/2026-02-01 (1 idiom) with deepl/2026-03-01 (2 idioms):" in run(book, "diff").stdout


def test_a_sampled_refresh_asks_only_for_what_it_can_compare(dataset, bring, run, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    bring("".join(f"{form},{book[0]}\n" for form, (book, _, _) in IDIOMS.items()), "book.csv")
    earlier = dict.fromkeys(list(IDIOMS)[::3], "old")
    store(dataset, "2026-01-01", earlier, finished=True)
    with practice_site({form: ["new"] for form in IDIOMS}) as site:
        collect = "collect", "deepl", "--via", "api", "--base-url", site.url, "--sample", "3"
        run(dataset, *collect, "--refresh", "--limit", "1")
        run(dataset, *collect)
    assert {(change.idiom, change.kind) for change in idiomkit.diff(dataset)[0].changes} == {
        (form, "changed") for form in earlier
    }


def test_rows_that_were_only_reordered_or_recased(book):
    store(book, "2026-02-01", dict.fromkeys(OLD, "a|b"))
    store(book, "2026-03-01", dict(zip(OLD, ["b|a", "A|b", "a|c"], strict=True)))
    assert [change.mark for change in idiomkit.diff(book)[0].changes] == ["reordered", "recased", ""]


def test_an_idiom_that_two_branches_collected_counts_once(book):
    for text in ("overdo it", "overdo"):
        store(book, "2026-02-01", {"画蛇添足": text})
    (comparison,) = idiomkit.diff(book)
    assert (len(comparison.changes), comparison.quality.items, comparison.shifts["total"]) == (1, 1, (1, 1))


def test_two_targets_are_never_compared(book, run):
    store(book, "2026-02-01", {"画蛇添足": "pieds"}, target="fr")
    assert idiomkit.diff(book) == []
    assert "into French, not English" in run(book, "diff", "2026-01-01", "2026-02-01", code=2).stderr
    store(book, "2026-03-01", {"画蛇添足": "pattes"}, target="fr")
    assert [each.changes[0].before for each in idiomkit.diff(book)] == [("pieds",)]
    assert idiomkit.diff(book)[0].changes[0].label_after is None
    assert json.loads(run(book, "diff", "--target", "en", "--json").stdout) == []


def test_since_a_release(book, bring, run, tmp_path):
    run(book, "release", "1.0", "-o", tmp_path / "release")
    bring("马马虎虎,so-so\n", "more.csv")
    assert "马马虎虎" in run(book, "diff", "--since", "1.0").stdout
    assert "only with --json" in run(book, "diff", "deepl", "--since", "1.0", code=2).stderr


@pytest.mark.parametrize("options", ["--list --json", "--list deepl", "--since 1.0 -v", "--max-cost 1"])
def test_an_option_without_effect_is_refused(book, run, options):
    run(book, "diff", *options.split(), code=2)


def test_petcis_gold_is_measured_as_better_than_deepl(outside, dataset, bring, run):
    rows = [
        row for row in json.loads((outside / "petci/raw.json").read_bytes())[::25] if len(row["book"]) > 1
    ]
    golds = {row["chinese"]: row["book"].pop(0) for row in rows}
    bring(json.dumps(rows), "raw.json")
    store(dataset, "2099-01-01", golds, refresh=True, finished=True)
    opening = run(dataset, "diff", "deepl").stdout.splitlines()[0]
    assert opening.startswith("deepl/2099-01-01 is better than") and "The dictionary's own gold" in opening


def test_another_target_gets_agreement_in_wording_and_no_verdict(dataset, bring):
    bring("idiom,French\n画蛇添足,en faire trop\n", "livre.csv", "--target", "fr")
    store(dataset, "2026-01-01", {"画蛇添足": "pieds"}, target="fr")
    store(dataset, "2026-02-01", {"画蛇添足": "en faire trop"}, target="fr")
    (comparison,) = idiomkit.diff(dataset)
    assert comparison.verdict.startswith("No verdict") and "wording is 100.0% for" in comparison.verdict
    assert comparison.quality.second_error_pct is None


def test_an_import_of_a_few_answers_loses_no_other(dataset, fill, bring, run, tmp_path):
    fill(dataset, tmp_path)
    bring("画蛇添足\toverdo it\n", "few.tsv", "--engine", "deepl")
    (comparison,) = json.loads(run(dataset, "diff", "deepl", "--json").stdout)
    assert (comparison["changed"], comparison["lost"], comparison["pending"]) == (1, 0, 7)


def test_no_engine_is_scored_against_a_placeholder(dataset, bring):
    bring("idiom,translation\n画蛇添足,overdo it\n自相矛盾,TODO\n", "book.csv")
    store(dataset, "2026-01-01", {"画蛇添足": "overdo it", "自相矛盾": "contradict oneself"})
    assert [row["items"] for row in idiomkit.evaluate(dataset).as_json()["systems"]] == [1]


def test_history_scores_an_idioms_own_answer_after_a_merge(dataset, bring, run):
    bring("画蛇添足,overdo it\n画虵添足,overdo it\n", "book.csv")
    for date in ("2026-01-01", "2026-02-01"):
        store(dataset, date, {"画虵添足": "a purple banana", "画蛇添足": "overdo it"})
    run(dataset, "merge", "画虵添足", "画蛇添足", "--yes")
    history = history_of(Study(dataset, StudyScope()), list(dataset.read(SNAPSHOTS)), Scorer(dataset))
    assert {item.translation for item in history.scored.items} == {"overdo it"}
