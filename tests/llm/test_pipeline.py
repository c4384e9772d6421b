import asyncio
import json
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from idiomkit.chat.settings import LlmSettings
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.llm_records import DRAWS, SENTENCES, TRANSLATIONS
from idiomkit.dataset.llm_store import sentences_by_idiom, translations_by_idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import SENTENCE_RESULTS, Result, Snapshot
from idiomkit.llm.pipeline import translate_in_context
from tests.llm.model import POSITIONS, numbered, score

pytestmark = pytest.mark.usefixtures("idioms")
ONE = "--idiom 画蛇添足 --sentences 1"


def test_all_strategies_make_25_translations_in_18_calls(llm, server, exported, run, dataset):
    result = llm("run --strategies all --sentences 1 --judge-model judge")
    rows, kinds = exported(), server.kinds()
    assert Counter(row["sentence"] for row in rows).most_common()[-1][1] == 25
    assert len(rows) == 75 and len({row["strategy"] for row in rows}) == 14
    assert (kinds["sentences"], kinds["faithfulness"], kinds["creativity"], kinds["span"]) == (
        3,
        375,
        375,
        75,
    )
    assert len(server.calls) == 3 + 3 * 18 + 750 + 75 and not server.repeats()
    for row in rows:
        assert (row["model"], row["judge"], row["span_model"]) == ("writer", "judge", "writer")
        assert row["span"] in row["translation"] and "\n" not in row["translation"]
        for aspect in ("faithfulness", "creativity"):
            assert row[aspect] == pytest.approx(fmean(score(aspect, row["translation"], n) for n in range(5)))
    assert "882 requests" in result.stdout and "judged by judge" in result.stdout
    run(dataset, "check")


def test_later_turns_carry_the_actual_reply(llm, server):
    llm(f"run {ONE} --strategies diversity-dialog,two-step")
    turns = {call.kind: call.body["messages"] for call in server.calls}
    assert [message["role"] for message in turns["two-step"]] == ["user", "assistant", "user"]
    assert turns["two-step"][1]["content"] == "他做了多余的事。"
    assert turns["diversity-dialog"][1]["content"].startswith("Here they are:\n\n1. The")


def test_finished_work_sends_nothing_even_in_a_fresh_clone(llm, server, dataset, text_of):
    llm("run --sentences 2")
    sent, text = len(server.calls), text_of(dataset)
    llm("run --sentences 2")
    (dataset.folder / "journal.sqlite").unlink()
    llm("run --sentences 2", yes=False)
    assert (len(server.calls), text_of(dataset)) == (sent, text)


def test_more_sentences_strategies_or_idioms_cost_only_their_own_requests(llm, server, run, dataset):
    llm("run --sentences 1 --strategies baseline")
    steps = [("--sentences 2 --strategies baseline", 3), ("--sentences 2 --strategies baseline,succinct", 6)]
    for options, translations in steps:
        server.calls.clear()
        llm(f"run {options}")
        assert len(server.calls) == 12 * translations
    run(dataset, "add", "亡羊补牢")
    server.calls.clear()
    llm("run --sentences 2 --strategies baseline,succinct")
    assert len(server.calls) == 1 + 4 * 12 and all("亡羊补牢" in call.prompt for call in server.calls)


def test_a_clone_continues_a_dialogue_from_the_text(llm, server, dataset, exported):
    llm(f"run {ONE} --strategies diversity-explicit")
    first = [row["translation"] for row in exported()]
    (dataset.folder / "journal.sqlite").unlink()
    server.calls.clear()
    llm(f"translate {ONE} --strategies diversity-dialog")
    assert [call.body["messages"][1]["content"] for call in server.calls] == [numbered(first)]


def test_identical_translations_are_judged_once(llm, server, exported):
    server.fault = lambda call: "He gilded the lily again." if call.kind == "context-explicit" else None
    llm(f"run {ONE} --strategies context-explicit")
    assert server.kinds() == {
        "sentences": 1,
        "context-explicit": 4,
        "faithfulness": 5,
        "creativity": 5,
        "span": 1,
    }
    assert len({row["genre"] for row in exported() if row["faithfulness"]}) == 4


def test_examples_are_creative_shared_stored_and_never_hold_the_idiom(llm, server, dataset, run):
    both = [f"他{place}次对牛弹琴，真是畫蛇添足。" for place in range(10)]
    server.fault = lambda call: numbered(both) if call.fields.get("idiom") == "对牛弹琴" else None
    llm("run --sentences 4 --strategies zsc,ac,few-shot")
    draws = list(dataset.read(DRAWS))
    assert len(draws) == 12
    for draw in draws:
        assert len(set(draw.examples)) == 5
        for source, text in draw.examples:
            assert draw.idiom[3:] not in source.replace("畫", "画")
            assert 5 in [score("creativity", text, seed) for seed in range(5)]
    before = {
        call.fields["sentence"]: call.fields["examples"] for call in server.calls if call.kind == "few-shot"
    }
    run(dataset, "add", "亡羊补牢")
    llm("run --sentences 4")
    after = {
        c.fields["sentence"]: c.fields["examples"] for c in server.calls if c.kind == "few-shot-creatively"
    }
    assert len(after) == 16 and before.items() <= after.items()


def test_few_shot_waits_for_the_pool(llm, server, exported):
    assert "wait for 1 sentences" in llm(f"run {ONE}").stderr
    assert {row["strategy"] for row in exported()} == set(POSITIONS[:2])
    assert "wait" not in llm("run --sentences 3").stderr
    assert len(exported()) == 36


def test_each_step_is_a_command(llm, exported):
    assert "llm sentences" in llm("translate", code=3).stderr
    llm("sentences --sentences 1")
    llm("translate --strategies baseline")
    assert [(row["span"], row["creativity"]) for row in exported()] == [(None, None)] * 3
    llm("judge", model="judge")
    llm("spans")
    assert all(row["span"] and row["judge"] == "judge" for row in exported())


def test_other_languages_targets_and_models_are_kept_apart(llm, server, run, dataset, exported):
    run(dataset, "add", "一石二鳥", "--language", "ja")
    run(dataset, "add", "일석이조", "--language", "ko")
    llm("run --sentences 1 --strategies baseline --target fr")
    asked = {
        (c.fields["language"], c.fields["target"]) for c in server.calls if c.kind in ("baseline", "span")
    }
    assert asked == {(language, "French") for language in ("Chinese", "Japanese", "Korean")}
    llm("run --sentences 1 --strategies baseline --language ko", model="other")
    korean = {(row["target"], row["model"]) for row in exported() if row["language"] == "ko"}
    assert korean == {("French", "writer"), ("English", "other")}
    assert "already Korean" in llm("run --target ko", code=2).stderr


def test_engines_join_with_their_newest_translation(llm, server, dataset, exported):
    llm(f"sentences {ONE}")
    [sentence] = dataset.read(SENTENCES)
    result = Result(sentence.idiom, "google", "", sentence.text, (), "web", "2026-01-01")
    for name, text in (
        ("2026-01-01", "He drew feet on a snake."),
        ("2026-02-01", "He overdid it once more."),
    ):
        with dataset.transaction() as transaction:
            transaction.save_snapshot(Snapshot("google", name, name, "web"))
            row = replace(result, snapshot=name, translations=(text, "An alternative."))
            transaction.write(SENTENCE_RESULTS, [row], language="zh", engine="google", snapshot=name)
        llm(f"run {ONE} --strategies baseline")
        google = [row for row in exported() if row["strategy"] == "google"]
        assert [(row["translation"], row["model"]) for row in google] == [(text, "google")]
        assert google[0]["faithfulness"]


@pytest.mark.parametrize("removed", ["--snapshot=google/1", "--source=google"])
def test_an_engines_translation_goes_with_its_result(llm, server, dataset, exported, run, removed):
    llm(f"sentences {ONE}")
    [sentence] = dataset.read(SENTENCES)
    result = Result(sentence.idiom, "google", "1", sentence.text, ("He drew feet.",), "web", "2026-01-01")
    with dataset.transaction() as transaction:
        transaction.save_snapshot(Snapshot("google", "1", "2026-01-01", "web"))
        transaction.write(SENTENCE_RESULTS, [result], language="zh", engine="google", snapshot="1")
    llm(f"run {ONE} --strategies baseline --judge-runs 1")
    judged = exported()
    run(dataset, "remove", removed, "--yes")
    assert [row["strategy"] for row in exported()] == ["baseline"]
    assert "Estimate: 2 requests" in llm(f"judge {ONE} --judge-runs 2 --dry-run").stdout
    run(dataset, "undo", read_corrections(dataset)[-1].decision)
    assert exported() == judged


def test_merged_idioms_have_their_translations_together(llm, dataset, run):
    llm("run --sentences 1 --strategies baseline --judge-runs 1")
    run(dataset, "merge", "画蛇添足", "对牛弹琴", "--yes")
    groups = translations_by_idiom(dataset, load_catalogue(dataset))
    assert [len(rows) for idiom, rows in groups if idiom.form == "对牛弹琴"] == [2]


def test_no_engine_is_asked_for_a_sentence_that_lacks_its_idiom(llm, dataset, run):
    llm(f"sentences {ONE}")
    run(dataset, "correct", "画蛇添足", "画蛇添足", "画龙点睛")
    assert not sentences_by_idiom(dataset, load_catalogue(dataset), None)


def test_a_dataset_adds_its_own_strategy(llm, dataset, exported):
    path = dataset.folder / "strategies.toml"
    path.write_text('[poet]\nprompt = "In the voice of a poet: {sentence}"\n', encoding="utf-8")
    llm(f"run {ONE} --strategies poet")
    assert [row["strategy"] for row in exported()] == ["poet"]
    path.write_text('[poet]\nprompt = "As a poet: {sentence}"\n', encoding="utf-8")
    assert "new name" in llm(f"run {ONE} --strategies poet", code=3).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[poet]\nprompt = "{sentence.__class__}"', "may use only"),
        ('[poet]\nprompt = "No sentence here"', "must use"),
        ('[poet]\nprompt = "{sentence"', "expected '}'"),
        ('[poet]\nprompt = "{sentence}"\noutput = 2', "output"),
        ('[poet]\nprompt = "More"\nafter = "nothing"', "not defined"),
        ('[baseline]\nprompt = "{sentence}"', "new name"),
        ("[poet", "strategies.toml"),
    ],
)
def test_a_faulty_strategy_file_is_refused(llm, server, dataset, text, cause):
    (dataset.folder / "strategies.toml").write_text(text, encoding="utf-8")
    assert cause in llm("run", code=3).stderr
    assert not server.calls


def test_a_sample_is_seeded(llm, server):
    llm("sentences --sample 2 --seed 7")
    llm("sentences --sample 2 --seed 7")
    assert len(server.calls) == 2


def test_the_library_runs_inside_a_notebooks_event_loop(dataset, server):
    async def cell():
        return translate_in_context(
            dataset, llm=LlmSettings("writer", base_url=server.url), steps="sentences"
        )

    assert asyncio.run(cell()).added == {"sentences": 30}


def test_replaying_gpt4_gives_back_its_translations(llm, server, outside, run, dataset, exported):
    server.model.replay(outside / "gpt4/translations.jsonl")
    for form in ("雷霆万钧", "弱肉强食"):
        run(dataset, "add", form)
    run(dataset, "add", "年百年中", "--language", "ja")
    result = llm("run --idiom 雷霆万钧 --idiom 弱肉强食 --idiom 年百年中")
    rows = exported()
    assert Counter(row["idiom"] for row in rows) == {"雷霆万钧": 36, "弱肉强食": 40}  # one sentence has 钣
    for row in rows:
        assert row["translation"] in server.model.translations[row["strategy"], row["sentence"]]
        assert "\n" not in row["translation"] and not row["translation"].startswith(('"', "English:"))
    assert "idiom missing 3" in result.stdout
    assert sum(bool(row.span) for row in dataset.read(TRANSLATIONS)) > 70
    noise = json.loads(run(dataset, "llm", "stats", "--json").stdout)["noise"]["zh"]
    assert (noise["sentences"], noise["sentences_with_idiom"]) == (20, 19)
    server.calls.clear()
    llm("run --idiom 雷霆万钧 --idiom 弱肉强食 --idiom 年百年中")
    assert not server.calls


def test_more_runs_of_the_judge_cost_only_themselves(llm, server, exported, dataset, run):
    def strategy_score():
        figures = json.loads(run(dataset, "llm", "stats", "--json").stdout)
        return figures["comparisons"][0]["strategies"][0]["creativity"]["mean"]

    assert "Estimate: 5 requests" in llm(f"run {ONE} --strategies baseline --judge-runs 1 --dry-run").stdout
    llm(f"run {ONE} --strategies baseline --judge-runs 1")
    [row] = exported()
    scores = [score("creativity", row["translation"], seed) for seed in range(7)]
    assert (len(server.calls), row["creativity_runs"], strategy_score()) == (5, scores[:1], scores[0])
    (dataset.folder / "journal.sqlite").unlink()
    for option, further, held in (("", 4, 5), ("--judge-runs 2", 0, 5), ("--judge-runs 7", 2, 7)):
        server.calls.clear()
        llm(f"judge {ONE} {option}")
        assert len(server.calls) == 2 * further
        assert exported()[0]["creativity_runs"] == scores[:held]
        assert strategy_score() == pytest.approx(fmean(scores[:held]))


def test_an_imported_mean_is_not_taken_for_one_run(llm, server, dataset, run, tmp_path):
    line = {"language": "zh", "idiom": "画蛇添足", "sentence": "他画蛇添足了。", "strategy": "baseline"}
    line |= {"translation": "He overdid it.", "judge": "writer", "faithfulness": 4, "creativity": 2.4}
    (path := tmp_path / "theirs.jsonl").write_text(json.dumps(line), encoding="utf-8")
    run(dataset, "import", path)
    llm("judge")
    assert not server.calls
