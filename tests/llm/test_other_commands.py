"""Paragraphs, mining and suggestions."""

import json
from collections import Counter

import pytest

from idiomkit.dataset.corpus_records import TEST_SETS, HeldLine
from idiomkit.dataset.llm_records import PARAGRAPH_TRANSLATIONS, PARAGRAPHS
from idiomkit.dataset.loading import load_catalogue
from idiomkit.demo.practice import practice_site
from idiomkit.llm.steps.mining import syllables

pytestmark = pytest.mark.usefixtures("idioms")
MINE = "mine --initials hua,luo --runs 2 --explain 1"


def test_paragraphs_in_four_genres_by_ten_prompts(llm, server, dataset, run, tmp_path):
    assert "Estimate: 48 requests" in llm("paragraphs --idiom 画蛇添足 --dry-run").stdout
    llm("paragraphs --idiom 画蛇添足")
    assert server.kinds() == {
        "sentences": 1,
        "paragraph": 4,
        "instructions": 3,
        "paragraph-baseline": 4,
        "paragraph-simple": 16,
        "paragraph-cot": 12,
        "paragraph-creative": 4,
        "paragraph-theme": 4,
    }
    for call in server.calls:
        assert len(call.body["messages"]) == {"paragraph-creative": 3, "paragraph-theme": 5}.get(call.kind, 1)
        if call.kind == "paragraph-cot":
            assert ("faithfully" in call.prompt) == call.fields["instructions"].endswith("is faithful.")
    (dataset.folder / "journal.sqlite").unlink()
    llm("paragraphs --idiom 画蛇添足")
    assert len(server.calls) == 48
    run(dataset, "check")
    run(dataset, "export", "--format", "paragraphs", "-o", path := tmp_path / "paragraphs.jsonl")
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert len({(row["genre"], row["strategy"]) for row in rows if "画蛇添足" in row["paragraph"]}) == 40


def test_a_paragraph_without_the_idiom_is_not_translated(llm, server, dataset, run):
    texts = {"a news report": "今天天气很好。", "a history book": "古人画蛇添足。"}
    server.fault = lambda call: texts.get(call.fields["genre"]) if call.kind == "paragraph" else None
    llm("paragraphs --idiom 画蛇添足 --strategies baseline")
    assert len(list(dataset.read(PARAGRAPHS))) == len(list(dataset.read(PARAGRAPH_TRANSLATIONS))) == 3
    noise = json.loads(run(dataset, "llm", "stats", "--json").stdout)["noise"]["zh"]
    assert [noise[f"paragraphs{part}"] for part in ("", "_with_idiom", "_with_sentence")] == [5, 3, 2]


def test_mining_keeps_plausible_idioms_apart(llm, server, dataset, run, exported):
    llm(MINE)
    llm(MINE)
    assert server.kinds() == {"mine": 4, "verify": 3, "explain": 1}
    mined = json.loads(run(dataset, "llm", "mined", "--json").stdout)
    statuses = {
        "画蛇添足": "real",
        "落翅螳螂": "plausible",
        "春荷秋菊": "plausible",
        "半导体照明": "rejected",
    }
    assert {row["form"]: row["status"] for row in mined} == statuses
    assert sum("lost cause" in row["explanation"] for row in mined) == 1
    llm("run --plausible --sentences 1 --strategies baseline")
    assert Counter(row["language"] for row in exported()) == {"zh-plausible": 2}
    assert len(load_catalogue(dataset).idioms) == 3
    assert "Plausible Chinese to English" in run(dataset, "llm", "stats").stdout
    assert not run(dataset, "check").stdout


def test_initials(llm):
    assert {"a", "zhuang", "lü", "er"} < set(syllables()) and 400 < len(syllables()) < 430
    assert "not a pinyin syllable" in llm("mine --initials xyz", code=2).stderr
    assert "llm mine" in llm("run --plausible", code=3).stderr


def test_suggest_ranks_translations_of_a_sentence_beside_the_dictionarys(llm, server, dataset, text_of, run):
    llm("run --sentences 3")
    text, sentence = text_of(dataset), "别再畫蛇添足了。"
    [found] = json.loads(llm("suggest --json", sentence).stdout)
    assert (found["idiom"], found["start"], found["end"]) == ("画蛇添足", 2, 6)
    assert found["dictionary"] == [{"text": "gild the lily", "source": "book"}]
    merits = [2 * row["faithfulness"] + row["creativity"] for row in found["translations"]]
    assert len(merits) == 4 and merits == sorted(merits, reverse=True) and len(found["stored"]) == 5
    assert text_of(dataset) == text
    run(dataset, "add", "亡羊补牢")
    llm("run --sentences 3")
    server.calls.clear()
    assert f"[{found['translations'][0]['span']}]" in llm("suggest", sentence).stdout
    assert not server.calls


def test_suggest_takes_a_paragraph_from_standard_input(llm, server):
    found = json.loads(llm("suggest - --json", input="他在对牛弹琴。我们不要守株待兔。\n").stdout)
    assert [(row["idiom"], len(row["translations"])) for row in found] == [("对牛弹琴", 4), ("守株待兔", 4)]
    assert server.kinds()["paragraph-baseline"] == 1


def test_suggest_can_retry_what_failed(llm, server):
    server.fault = lambda call: "" if call.kind == "baseline" else None
    command = "suggest 这是画蛇添足。 --json --strategies baseline"
    assert "--retry-failed" in llm(command, code=5).stderr
    assert not json.loads(llm(command).stdout)[0]["translations"]
    server.fault = lambda call: None
    assert json.loads(llm(f"{command} --retry-failed").stdout)[0]["translations"]


def test_suggest_without_a_model(run, dataset):
    assert "gild the lily (book)" in run(dataset, "llm", "suggest", "这是画蛇添足。").stdout
    assert "goes with --model" in run(dataset, "llm", "suggest", "画蛇添足", "--max-cost", 1, code=2).stderr
    assert "none of" in run(dataset, "llm", "suggest", "你好。").stderr
    assert "limit" in run(dataset, "llm", "suggest", "好" * 5001, code=3).stderr


def test_suggest_finds_the_idioms_of_every_language_in_a_mixed_text(run, dataset):
    for form, language in (("油を売る", "ja"), ("温故知新", "ja"), ("温故知新", "zh")):
        run(dataset, "add", form, "--language", language)

    def found(text):
        rows = json.loads(run(dataset, "llm", "suggest", text, "--json").stdout)
        return [(row["language"], row["idiom"]) for row in rows]

    assert found("彼は「画蛇添足」と言って油を売っていた。") == [("zh", "画蛇添足"), ("ja", "油を売る")]
    assert found("我们要温故知新。温故知新が大切だ。") == [("zh", "温故知新"), ("ja", "温故知新")]
    assert found("温故知新が大切だ。") == [("ja", "温故知新")]


def test_a_test_set_is_translated_and_judged_beside_an_engine(
    llm, run, dataset, server, exported, monkeypatch
):
    lines = {"zh:画蛇添足": "此举纯属画蛇添足。", "zh:守株待兔": "不能守株待兔。"}
    with dataset.transaction() as text:
        text.write(TEST_SETS, [HeldLine(idiom, "c", 1, line) for idiom, line in lines.items()], name="news")
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    with practice_site({line: ["Ce geste est de trop ici."] for line in lines.values()}) as site:
        how = "--via", "api", "--base-url", site.url
        run(dataset, "collect", "deepl", *how, "--test-set", "news", "--target", "fr")
    assert "Estimate: 2 requests" in llm("translate --test-set news --strategies baseline --dry-run").stdout
    for step in ("translate --strategies baseline", "judge", "spans"):
        llm(f"{step} --test-set news --target fr")
    rows = exported()
    assert {(row["sentence"], row["strategy"]) for row in rows} == {
        (line, strategy) for line in lines.values() for strategy in ("baseline", "deepl")
    }
    assert all(row["span"] and row["creativity"] and row["target"] == "French" for row in rows)
    assert "baseline" in llm("run --test-set news --strategies baseline --sample 1").stdout
    assert not server.kinds()["sentences"] and not run(dataset, "check").stdout
    assert "no line" in llm("translate --test-set news --idiom 对牛弹琴", code=3).stderr
