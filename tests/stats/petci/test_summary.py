import json
import sys

import pytest

from idiomkit.dataset.records import ENTRIES, Entry, Source
from idiomkit.languages.english import tokenise
from idiomkit.stats.petci.tagging import has_pinyin_name

SUBSETS = ("dictionary", "gold", "human", "machine", "google", "deepl")
# Table 4 of the PETCI paper, with the tolerance for each row. 31.14 stands for the misprinted 34.14.
PAPER = {
    "total": (0, [14997, 4310, 10687, 14939, 4310, 10629]),
    "tokens": (0.03, [5.03, 4.97, 5.06, 3.72, 2.81, 4.09]),
    "chars": (0.005, [27.14, 27.15, 27.14, 19.99, 15.72, 21.72]),
    "longer_tokens_pct": (0.5, [None, None, 47.33, 25.44, 11.39, 31.14]),
    "shorter_tokens_pct": (0.5, [None, None, 33.16, 54.75, 71.07, 48.13]),
    "longer_chars_pct": (0.005, [None, None, 56.04, 30.05, 14.80, 36.23]),
    "shorter_chars_pct": (0.005, [None, None, 40.57, 63.82, 78.52, 57.86]),
    "cc_pct": (0.1, [39.72, 18.26, 31.00, 32.44, 9.84, 30.32]),
    "edit_distance": (0.03, [5.24, None, None, None, None, 2.45]),
    "single_edit_pct": (0.1, [0.83, None, None, None, None, 27.20]),
}


@pytest.fixture(scope="module")
def figures(petci, run):
    return json.loads(run(petci, "stats", "--rules", "petci", "--json").stdout)


@pytest.mark.parametrize("key", PAPER)
def test_table_4(figures, key):
    tolerance, expected = PAPER[key]
    assert [figures["subsets"][name][key] for name in SUBSETS] == pytest.approx(expected, abs=tolerance)


def test_idioms_names_and_intervals(figures):
    keys = ("count", "distinct", "mean_length", "four_character_pct", "jieba_atomic_pct")
    assert [figures["idioms"][key] for key in keys] == pytest.approx(
        [4310, 4306, 4.30, 91.42, 93.64], abs=0.005
    )
    google, gold = figures["subsets"]["google"], figures["subsets"]["gold"]
    assert (google["pinyin_name_pct"], gold["pinyin_name_pct"]) == pytest.approx((3.4, 0.1), abs=0.05)
    # For a share, the normal approximation gives 3.41 ± 0.54.
    assert google["intervals"]["pinyin_name_pct"] == pytest.approx([2.87, 3.95], abs=0.1)
    assert (figures["alternatives"]["dictionary"]["0"], figures["alternatives"]["deepl"]["0"]) == (512, 1043)


def test_findings_do_not_rest_on_the_number_of_alternatives(figures):
    deepl = {each["measure"]: each for each in figures["contrasts"] if each["engine"] == "deepl"}
    assert figures["subsets"]["deepl"]["cc_pct"] < figures["subsets"]["dictionary"]["cc_pct"]
    assert deepl["cc_pct"]["all"] == pytest.approx({"engine": 20.6, "dictionary": 17.7}, abs=0.05)
    assert (deepl["cc_pct"]["verdict"], deepl["tokens"]["verdict"]) == ("higher", "mixed")


def test_tokens():
    assert tokenise("I cannot, won't: one's well-being... 10,000") == [
        *("I", "can", "not", ",", "wo", "n't", ":", "one", "'s", "well-being", "...", "10,000")
    ]


@pytest.mark.parametrize(
    ("text", "flagged"),
    [("Xiao Gui rules", True), ("Caosui", True), ("xiao gui", False), ("Follow Han", False)],
)
def test_pinyin_names(text, flagged):
    assert has_pinyin_name(text, "萧规曹随") is flagged


def test_a_language_a_source_or_a_snapshot_can_be_measured_alone(dataset, bring, run):
    def stats(*options):
        return json.loads(run(dataset, "stats", "--json", *options).stdout)

    bring("画蛇添足,overdo it,gild the lily\n", "one.csv")
    bring("画蛇添足,Gild the lily\n守株待兔,wait\n", "two.csv")
    bring("画蛇添足,overdo it\n", "old.csv", "--source", "google")
    bring("画蛇添足,add some feet\n", "new.csv", "--source", "google")
    run(dataset, "add", "일석이조", "-t", "two birds")
    whole = stats()
    assert (whole["idioms"]["count"], whole["subsets"]["google"]["gold_distance"]) == (2, 3)
    assert whole["idioms"]["languages"] == {"zh": 2} and stats("--language", "ko")["idioms"]["count"] == 1
    assert (whole["overlap"]["one"]["two"], whole["overlap"]["two"]["one"]) == (50, 100)
    assert stats("--source", "two")["subsets"]["dictionary"]["total"] == 2
    assert stats("--language", "ko")["idioms"]["jieba_atomic_pct"] is None
    snapshot = run(dataset, "diff", "--list").stdout.split()[0]
    old = stats("--snapshot", snapshot)
    assert "Add --target en" in run(dataset, "stats", "--snapshot", snapshot, "--target", "fr", code=2).stderr
    assert old["overlap"]["google"]["gold"] == 100
    assert len({whole["signature"], old["signature"], stats("--rules", "petci")["signature"]}) == 3


def test_json_has_no_tables_to_choose(dataset, run):
    assert "'--table' has no effect" in run(dataset, "stats", "--json", "--table", "idioms", code=2).stderr


def test_stanza_is_an_extra(dataset, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    run(dataset, "add", "对牛弹琴", "-t", "cast pearls before swine")
    assert '".[stanza]"' in run(dataset, "stats", "--tagger", "stanza", code=4).stderr


def test_shares_are_of_the_entries_that_a_source_covers(dataset, bring, run):
    def shares():
        subsets = json.loads(run(dataset, "stats", "--json").stdout)["subsets"]
        return [subsets[name]["cc_pct"] for name in ("dictionary", "gold", "human", "machine", "google")]

    bring("画蛇添足,overdo it,gild and spoil\n守株待兔,wait\n", "book.csv")
    bring("画蛇添足,snakes and feet\n", "answers.csv", "--source", "google")
    assert shares() == [50, 0, 50, 100, 100]
    run(dataset, "add", "일석이조")
    assert shares() == [50, 0, 50, 100, 100]


@pytest.mark.parametrize(
    ("target", "text", "tokens", "skipped"), [("fr", "sb et Hua", 3, 3), ("ja", "蛇足をする", None, 9)]
)
def test_another_target_skips_what_is_not_defined_for_it(dataset, run, target, text, tokens, skipped):
    with dataset.transaction() as transaction:
        transaction.add_source(Source("book", "2026", "import"))
        entry = Entry("zh:画蛇添足", "book", "画蛇添足", (text,), target=target)
        transaction.write(ENTRIES, [entry], language="zh", source="book")
    result = run(dataset, "stats", "--json", "--target", target)
    figures = json.loads(result.stdout)
    gold = figures["subsets"]["gold"]
    assert (gold["chars"], gold["tokens"], gold["cc_pct"], gold["pinyin_name_pct"]) == (
        len(text),
        tokens,
        None,
        None,
    )
    assert len(figures["skipped"]) == skipped and "are skipped: " in result.stderr
    assert f"target:{target}" in figures["signature"]
    assert f"--target also takes {target}" in run(dataset, "stats").stderr
