import json

import pytest

from idiomkit.report import llm_lists


def test_each_line_names_its_model_and_strategy(report):
    assert report.search("형설지공") == ["형설지공"]
    lines = report.page.locator("#results details li")
    makers = [text.split(" · ")[0] for text in lines.locator("small").all_inner_texts()]
    assert sorted(makers) == ["large, baseline", "large, few-shot", "small, baseline"]
    assert lines.locator("mark").all_inner_texts() == ["toil"] * 3
    assert "Asked only to translate." in report.text("#contexts")
    findings = report.text("#contexts .findings")
    assert "on as few as 1 idiom" in findings and "also translated into French" in findings


def test_past_the_limit_each_idiom_shows_its_best(varied, view, monkeypatch, undrawn):
    monkeypatch.setattr(llm_lists, "MOST_TRANSLATIONS", 3)
    report = view(varied)
    assert "2 of 4 in all" in report.text("#contexts")
    assert report.search("large toil") and not report.search("small toil")
    assert "only some of the translations" in report.open("baseline (large) · Translations")


def test_a_tie_is_a_tie(dataset, bring, run, tmp_path):
    lines = [
        {"idiom": "画蛇添足", "sentence": "他画蛇添足。", "translation": name, "strategy": name}
        | {"faithfulness": score, "creativity": 3, "score": score}
        for name, score in (("a", 4), ("b", 4), ("c", 2))
    ]
    bring("\n".join(map(json.dumps, lines)), "in.jsonl")
    run(dataset, "llm", "import-scores", tmp_path / "in.jsonl", "--name", "kiwi")
    text = run(dataset, "llm", "stats").stdout
    assert text.count("a = b > c") == 2 and "a = b = c" in text and "on as few as 1 idiom" in text


@pytest.mark.parametrize(
    ("weaker", "finding"),
    [
        ({"faithfulness": 2, "creativity": 4}, "first is the most faithful"),
        ({"faithfulness": 4, "creativity": 4}, "No strategy is clearly the most faithful"),
        ({}, "No strategy is called best, since 1 of 2 lack scores"),
    ],
)
def test_a_winner_needs_every_score_and_intervals_apart(dataset, bring, view, undrawn, weaker, finding):
    lines = []
    for place, idiom in enumerate(["画蛇添足", "守株待兔", "对牛弹琴"]):
        asked = {"idiom": idiom, "sentence": "这句话没有成语。"}
        scores = {"faithfulness": 5 if place else 3, "creativity": 4}
        lines.append(asked | {"strategy": "first", "translation": "One."} | scores)
        lines.append(asked | {"strategy": "second", "translation": "Two."} | weaker)
    bring("\n".join(map(json.dumps, lines)), "contexts.jsonl")
    report = view(dataset)
    assert finding in report.text("#contexts .findings")
    report.search("画蛇添足")
    assert "the sentence lacks the idiom" in report.text("#results article")
