"""A figure is about one language, and nothing else in the dataset moves it."""

import json
import random
from dataclasses import asdict, replace

import pytest

import idiomkit
from idiomkit.dataset.corpus_records import CORPORA, TEST_SETS, HeldLine, read_test_set
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.report.sections import SECTIONS
from idiomkit.stats.petci.summary import Study, StudyScope

CHINESE = {
    "画蛇添足": ["overdo it", "gild the lily"],
    "一石二鸟": ["two gains at once", "kill two birds with one stone"],
    "弱肉强食": ["the law of the jungle", "the strong prey on the weak"],
    "半途而废": ["give up halfway"],
    "小心翼翼": ["cautiously", "with great care"],
}
OTHERS = {
    "ja": {
        "一石二鳥": ["double gain"],
        "弱肉強食": ["survival of the fittest", "jungle law"],
        "必要条件": ["requirement"],
        "小心翼々": ["timid"],
        "油を売る": ["loaf"],
        "自業自得": ["paying for one's mistakes"],
    },
    "ko": {"일석이조": ["two birds"], "발이 넓다": ["know everyone", "be well connected"]},
}
TEXTS = {
    "zh": "这是必要条件。\n他们总是小心翼翼。\n這是一石二鳥的辦法。\n天晴了。\n",
    "ja": "それは一石二鳥だ。\n弱肉強食の世界だ。\n弱肉強食\n",
    "ko": "그는 발이 넓다.\n",
}


@pytest.fixture
def grow(dataset, bring, run, tmp_path):
    """Add one of the things that a dataset may have in a language."""

    def grow(kind, language, generator):
        book, option = OTHERS.get(language, CHINESE), ("--language", language)
        name = f"{kind}-{language}-{generator.randrange(10**6)}"
        if kind == "book":
            bring(
                "".join(f"{form},{','.join(texts)}\n" for form, texts in book.items()), f"{name}.csv", *option
            )
        elif kind == "counts":
            rows = (f"{form},{generator.randint(1, 999)}\n" for form in [*book, *WANTED[language]])
            bring("idiom,frequency\n" + "".join(rows), f"{name}.csv", *option)
        elif kind == "corpus":
            (tmp_path / name).write_text(TEXTS[language], "utf-8")
            run(dataset, "poi", tmp_path / name)
        else:
            rows = (
                f"{form},{generator.choice([*texts, 'a fish'])} {name[-2:]}\n" for form, texts in book.items()
            )
            bring("".join(rows), f"{name}.csv", "--engine", kind, *option)

    return grow


WANTED = {"zh": ["守株待兔", "对牛弹琴"], "ja": ["一期一会"], "ko": ["형설지공"]}


def chinese_figures(dataset, corpus):
    """Every measure, with no language named."""
    study, scorer = Study(dataset, StudyScope()), Scorer(dataset)
    sections = [kind(study, scorer) for kind in SECTIONS]
    return {
        "stats": idiomkit.statistics(dataset),
        "evaluate": idiomkit.evaluate(dataset).as_json(),
        "frequent": idiomkit.evaluate(dataset, frequent=2).as_json(),
        "diff": [each.as_json() for each in idiomkit.diff(dataset) if each.language == "zh"],
        "poi": idiomkit.count_in_corpora(dataset, corpus, keep=False),
        "gloss": [*map(asdict, idiomkit.gloss(dataset, TEXTS["zh"]).glosses)],
        "wanted": idiomkit.wanted(dataset, limit=2),
        **{
            section.id: (list(section.tables()), list(section.findings()), list(section.headlines()))
            for section in sections
            if not section.spans_languages
        },
    }


@pytest.mark.parametrize("seed", range(2))
def test_another_language_with_its_lists_corpora_and_engines_changes_no_figure(dataset, grow, tmp_path, seed):
    generator = random.Random(seed)
    for kind in ("book", "counts", "deepl", "deepl", "corpus"):
        grow(kind, "zh", generator)
    (corpus := tmp_path / "news").write_text(TEXTS["zh"], "utf-8")
    before = chinese_figures(dataset, corpus)
    assert before["diff"] and before["poi"]["corpora"][0]["with_idiom"] == 2

    additions = [(kind, code) for kind in ("counts", "deepl", "bing", "corpus") for code in OTHERS]
    generator.shuffle(additions)
    for kind, language in [("book", "ja"), ("book", "ko"), *additions]:
        grow(kind, language, generator)
    assert chinese_figures(dataset, corpus) == before
    assert idiomkit.statistics(dataset, language="ja")["subsets"]["deepl"]["total"] == 6


def test_another_corpus_or_engine_changes_no_figure_that_is_not_about_it(dataset, grow, tmp_path):
    generator = random.Random(0)
    for kind in ("book", "counts", "deepl", "deepl"):
        grow(kind, "zh", generator)
    (corpus := tmp_path / "news").write_text(TEXTS["zh"], "utf-8")
    before = chinese_figures(dataset, corpus)
    grow("corpus", "zh", generator)
    after = chinese_figures(dataset, corpus)
    assert [name for name in before if before[name] != after[name]] == ["corpora"]

    grow("bing", "zh", generator)
    after = chinese_figures(dataset, corpus)
    for name in ("dictionary", "gold", "human", "deepl"):
        assert after["stats"]["subsets"][name] == before["stats"]["subsets"][name]
    (deepl,) = (each for each in after["evaluate"]["systems"] if each["name"] == "deepl")
    for key in ("error_pct", "error_interval", "bands", "labels"):
        assert deepl[key] == before["evaluate"]["systems"][0][key]


@pytest.fixture
def both(dataset, grow):
    grow("book", "zh", random.Random(0))
    grow("book", "ja", random.Random(0))
    return dataset


def test_a_passage_has_only_the_idioms_of_its_language(both):
    for text, idioms in (
        ("这是必要条件，弱肉强食。", ["弱肉强食"]),
        ("必要条件は弱肉強食だ。", ["必要条件", "弱肉強食"]),
    ):
        assert [each.idiom for each in idiomkit.gloss(both, text).glosses] == idioms
        assert [each.idiom for each in idiomkit.suggest(both, text)] == idioms


def test_a_mixed_corpus_has_figures_for_each_language(both, tmp_path):
    (tmp_path / "mixed").write_text(TEXTS["zh"] + TEXTS["ja"].removesuffix("弱肉強食\n"), "utf-8")
    (corpus,) = idiomkit.count_in_corpora(both, tmp_path / "mixed")["corpora"]
    assert {code: own["poi_pct"] for code, own in corpus["languages"].items()} == {"zh": 50, "ja": 100}
    (forced,) = idiomkit.count_in_corpora(both, tmp_path / "mixed", language="ja", keep=False)["corpora"]
    assert forced["idioms"]["必要条件"] == 1


def test_a_spelling_names_the_idiom_that_is_spelt_so(both, run, tmp_path):
    assert "taken for Japanese" in run(both, "add", "弱肉強食", "-t", "eat or be eaten").stderr
    assert idiomkit.add_idiom(both, "弱肉强食", ["might is right"]).language == "zh"
    assert idiomkit.add_idiom(both, "自业自得").language == "zh"
    for forms, ids in (("弱肉強食 一石二鳥", {"ja"}), ("弱肉強食 畫蛇添足", {"zh"})):
        (tmp_path / "list.txt").write_text(forms.replace(" ", "\n"), "utf-8")
        run(
            both,
            "export",
            "--format",
            "jsonl",
            "--idioms",
            tmp_path / "list.txt",
            "-o",
            tmp_path / "out.jsonl",
        )
        lines = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
        assert {json.loads(line)["language"] for line in lines} == ids


def test_the_most_frequent_are_said_to_be_of_one_language_and_source(both, grow, run):
    for kind in ("counts", "corpus", "deepl"):
        grow(kind, "ja", random.Random(1))
    said = run(both, "evaluate", "--frequent", 2).stderr
    assert (
        "most frequent Japanese idioms are taken by count in counts-ja" in said
        and "then sentences in" in said
    )


def test_what_was_stored_across_languages_is_put_right_or_marked(both, run, tmp_path):
    (tmp_path / "news").write_text(TEXTS["zh"], "utf-8")
    run(both, "poi", tmp_path / "news")
    (counted,) = both.read(CORPORA)
    held = [HeldLine(key, "news", 1, "这是弱肉强食。") for key in ("ja:弱肉強食", "zh:弱肉强食")]
    with both.transaction() as transaction:
        mixed = replace(counted, written_in={}, languages={"ja": 3, "zh": 2}, with_idiom=3)
        transaction.write(CORPORA, [mixed], corpus="news")
        transaction.write(TEST_SETS, held, name="old")
    assert read_test_set(both, "old") == held[1:]
    assert "Run `idiomkit poi` on it again" in run(both, "stats", "--table", "corpora").stdout
    assert "no frequencies" in run(both, "llm", "sentences", "--model", "m", "--frequent", 1, code=3).stderr
