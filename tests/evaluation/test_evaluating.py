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


def test_targets_stay_apart(dataset, bring, evaluated, run):
    bring("画蛇添足,overdo it\n", "book.csv")
    with dataset.transaction() as transaction:
        transaction.add_source(Source("livre", "2026-01-01", "import"))
        entry = Entry("zh:画蛇添足", "livre", "画蛇添足", ("en faire trop",), target="fr")
        transaction.write(ENTRIES, [entry], language="zh", source="livre")
    store(dataset, "2026-01-01", {"画蛇添足": "En faire trop"}, "mine", target="fr")
    store(dataset, "2026-01-01", {"画蛇添足": "add feet"})
    result = evaluated(dataset, "--target", "French")
    assert [(each["name"], each["error_pct"], each["wording_pct"]) for each in result["systems"]] == [
        ("mine", None, 100)
    ]
    assert result["verdict"].startswith("No verdict") and "French" in result["verdict"]
    printed = run(dataset, "evaluate", "--target", "fr", "--export", dataset.folder / "out").stdout
    assert "Agreement with the dictionary's wording" in printed and "Errors" not in printed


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
        ("--max-cost 1", "free"),
        ("--sentences", "--test-set"),
        ("--sentences --test-set news --pairs", "'--pairs' has no effect"),
        ("--json --format csv", "'--format' has no effect"),
        ("--list all --pairs", "'--pairs' has no effect"),
        ("--seed 3", "without --sample"),
    ],
)
def test_options_that_do_not_go_together(engines, run, options, message):
    assert message in run(engines, "evaluate", *options.split(), code=2).stderr


def test_a_system_that_paraphrases_beats_one_that_has_the_dictionarys_words(dataset, bring, evaluated):
    bring("".join(f"{form},{book[0]}\n" for form, (book, _, _) in IDIOMS.items()), "book.csv")
    free = {"人山人海": "packed with people", "马马虎虎": "sloppy", "鸡毛蒜皮": "things of no importance"}
    opposite = {"人山人海": "no crowds", "马马虎虎": "never careless", "鸡毛蒜皮": "far from trifles"}
    store(dataset, "2026-01-01", free, "free")
    store(dataset, "2026-01-01", opposite, "opposite")
    result = evaluated(dataset)
    assert [(each["name"], each["error_pct"]) for each in result["systems"]] == [
        ("free", 0),
        ("opposite", 100),
    ]
    assert result["warnings"] == [] and result["human"] is None
    assert evaluated(dataset, "--scorer", "model") == result


def test_the_dictionary_is_scored_with_its_gold_left_out(dataset, bring):
    bring(
        "甲乙丙丁,very happy,a wooden spoon\n子丑寅卯,very happy,full of joy\n",
        "book.csv",
    )
    store(dataset, "2026-01-01", {"甲乙丙丁": "very happy", "子丑寅卯": "very happy"})
    evaluation = idiomkit.evaluate(dataset)
    assert [(each.name, each.error_pct) for each in evaluation.rates] == [("deepl", 0), ("Dictionary", 50)]


def test_a_dictionary_that_a_system_copies_raises_nobodys_bleu(dataset, fill, tmp_path, bring):
    long = {
        form: f"{good}, as anybody who has looked it up will know" for form, (_, good, _) in IDIOMS.items()
    }
    fill(dataset, tmp_path)
    bring("idiom\ttranslation\n" + "".join(f"{form}\t{text}\n" for form, text in long.items()), "online.tsv")
    store(dataset, "2026-01-01", long, "parrot")

    def figures(**options):
        return {each.name: (each.chrf, each.bleu) for each in idiomkit.evaluate(dataset, **options).systems}

    assert figures() == figures(source="raw")
    (copying,) = idiomkit.evaluate(dataset, names=["画蛇添足"]).copying
    assert (copying.system, copying.sources) == ("parrot", ["online"])


def test_idioms_without_a_frequency_are_a_group_of_their_own(dataset, fill, tmp_path, bring, run):
    fill(dataset, tmp_path)
    bring(
        "".join(f"{form} \t {900 - 11 * place**2}\n" for place, form in enumerate(list(IDIOMS)[:6])),
        "THUOCL.txt",
    )
    bands = idiomkit.evaluate(dataset).systems[0].bands
    assert (bands[-1].name, bands[-1].items, sum(band.items for band in bands)) == ("unknown", 2, 8)
    assert "Unknown: items" in run(dataset, "evaluate").stdout


def test_scores_are_kept_until_what_they_rest_on_changes(dataset, fill, tmp_path, run, monkeypatch):
    first = idiomkit.evaluate(fill(dataset, tmp_path))
    examined = []
    examine = scorer.examine_rendering
    monkeypatch.setattr(scorer, "examine_rendering", lambda *given: examined.append(given) or examine(*given))
    assert idiomkit.evaluate(dataset) == first and not examined

    run(dataset, "add", "画蛇添足", "-t", "draw a snake and add feet")
    assert idiomkit.evaluate(dataset).systems[1].labels["good"] == 1 and len(examined) == 3

    (kept,) = dataset.derived.glob("scores-*")
    kept.write_bytes(b"damaged" * 1000)
    assert idiomkit.evaluate(dataset).systems[1].labels["good"] == 1 and len(examined) == 22
