import json

import pandas as pd
import pytest
import sacrebleu

import idiomkit
from idiomkit.dataset.records import ENTRIES, Entry, Source
from idiomkit.evaluation.scoring import scorer
from tests.evaluation.conftest import IDIOMS
from tests.evaluation.test_changes import store


def test_the_engines_are_scored_and_compared(engines, evaluated, run):
    result = evaluated(engines)
    rates = {each["name"]: (each["items"], each["error_pct"]) for each in result["systems"]}
    assert rates == {"google": (8, 100), "deepl": (8, 0)} and result["systems"][1]["literal_pct"] > 80
    assert {"system", "idiom", "line", "translation", "span", "score", "literal", "label"} <= set(
        result["items"][0]
    )
    assert result["verdict"].startswith("deepl is better than google") and result["warnings"] == []
    assert sum(band["items"] for band in result["systems"][0]["bands"]) == 8
    text = run(engines, "evaluate").stdout
    assert text.startswith(result["verdict"]) and text.endswith(result["signature"] + "\n")
    assert "google, literal: " in text
    listed = run(engines, "evaluate", "--list", "errors", "--idiom", "馬馬虎虎").stdout
    assert listed.startswith("马马虎虎  google, literal") and listed.count("\n") == 2


def test_the_usual_metrics_take_every_dictionary_translation(engines):
    evaluation = idiomkit.evaluate(engines)
    texts = [good for _, good, _ in IDIOMS.values()]
    references = [[[*book, None][place] for book, _, _ in IDIOMS.values()] for place in (0, 1)]
    expected = sacrebleu.CHRF(lowercase=True).corpus_score(texts, references).score
    assert evaluation.systems[0].chrf == pytest.approx(expected, abs=0.01)
    assert "nrefs:var" in evaluation.sacrebleu["bleu"]
    assert pd.DataFrame(evaluation.items).groupby("system").size().to_dict() == {"deepl": 8, "google": 8}


def test_a_copied_reference_is_warned_of(dataset, bring, evaluated):
    rows = [
        {
            "id": 0,
            "chinese": "画蛇添足",
            "book": ["overdo it"],
            "google": ["feet"],
            "deepl": ["a", "b (idiom); c"],
        },
        {"id": 1, "chinese": "马马虎虎", "book": ["so-so"], "google": ["horse"], "deepl": ["so-so"]},
        {"id": 2, "chinese": "人山人海", "book": [], "google": ["sea"], "deepl": ["crowd"]},
    ]
    bring(json.dumps(rows), "raw.json")
    copied, unscored = evaluated(dataset)["warnings"]
    assert copied.startswith("deepl seems to have copied a reference: for 1 idiom") and "0.0%" in copied
    assert unscored.endswith("dictionary translation: 1 idiom.")


def test_targets_stay_apart(dataset, bring, evaluated):
    bring("画蛇添足,overdo it\n", "book.csv")
    with dataset.transaction() as transaction:
        transaction.add_source(Source("livre", "2026-01-01", "import"))
        entry = Entry("zh:画蛇添足", "livre", "画蛇添足", ("en faire trop",), target="fr")
        transaction.write(ENTRIES, [entry], language="zh", source="livre")
    store(dataset, "2026-01-01", {"画蛇添足": "En faire trop"}, "mine", target="fr")
    store(dataset, "2026-01-01", {"画蛇添足": "add feet"})
    result = evaluated(dataset, "--target", "French")
    assert [(each["error_pct"], each["literal_pct"]) for each in result["systems"]] == [(0, None)]
    assert "Chinese to French are rough" in result["warnings"][0]


def test_nothing_to_score(dataset, bring, run):
    assert "no dictionary translations" in run(dataset, "evaluate", code=3).stderr
    bring("画蛇添足,overdo it\n", "book.csv")
    assert "no machine translations" in run(dataset, "evaluate", code=3).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--corpus a", "at least one --system"),
        ("--system a=b", "need the --corpus"),
        ("--corpus a --system b", "a name and a file"),
        ("--corpus a --system b=c --system b=d", "given twice"),
        ("--store", "with a --test-set"),
        ("stray.en", "extra argument"),
        ("--to-label sheet.docx", ".xlsx, .csv or .tsv"),
        ("--scorer llm", "go together"),
        ("--dry-run", "free"),
        ("--sentences", "--test-set"),
    ],
)
def test_options_that_do_not_go_together(engines, run, options, message):
    assert message in run(engines, "evaluate", *options.split(), code=2).stderr


def test_a_paraphrasing_system_is_pointed_to_the_model(dataset, bring, evaluated):
    bring("".join(f"{form},{book[0]}\n" for form, (book, _, _) in IDIOMS.items()), "book.csv")
    store(
        dataset,
        "2026-01-01",
        {"画蛇添足": "gild the lily", "守株待兔": "hope for a windfall", "鸡毛蒜皮": "small beer"},
    )
    (warning,) = evaluated(dataset)["warnings"]
    assert "may be unfair to deepl (3 of 3 items)" in warning and "--scorer model" in warning


def test_scores_are_kept_until_what_they_rest_on_changes(dataset, fill, tmp_path, run, monkeypatch):
    first = idiomkit.evaluate(fill(dataset, tmp_path))
    examined = []
    examine = scorer.examine_rendering
    monkeypatch.setattr(scorer, "examine_rendering", lambda *given: examined.append(given) or examine(*given))
    assert idiomkit.evaluate(dataset) == first and not examined

    run(dataset, "add", "画蛇添足", "-t", "draw a snake and add feet")
    assert idiomkit.evaluate(dataset).systems[1].labels["good"] == 1 and len(examined) == 2

    (kept,) = dataset.derived.glob("scores-*")
    kept.write_bytes(b"damaged" * 1000)
    assert idiomkit.evaluate(dataset).systems[1].labels["good"] == 1 and len(examined) == 18
