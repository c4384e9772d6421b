import json
from collections import Counter

import pytest

from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.llm_records import PARETO, TRANSLATIONS

LINE = {
    "language": "zh",
    "idiom": "画蛇添足",
    "sentence": "他画蛇添足。",
    "strategy": "baseline",
    "translation": "He gilded\u2028the lily, again.",
    "span": "the lily",
    "faithfulness": 4.2,
    "creativity": None,
}


def save(path, *lines):
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")
    return path


def export(run, dataset, path, *options):
    run(dataset, "export", "--format", "contexts", "-o", path, *options)
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def as_exported(rows):
    return Counter(tuple(row.values())[:5] for row in rows)


def as_published(path):
    return Counter(
        (line["language"], line["idiom"], line["sentence"], strategy, text)
        for line in map(json.loads, path.read_bytes().splitlines())
        for strategy, text in zip(PARETO[-len(line["translations"]) :], line["translations"], strict=True)
    )


def test_gpt4s_translations_come_in_whole_and_named(dataset, run, tmp_path, text_of):
    chinese = {"language": "zh", "idiom": "画蛇添足", "sentence": "他画蛇添足。", "translations": [*"abcd"]}
    korean = {"language": "ko", "idiom": "일석이조", "sentence": "좋은 일이다.", "translations": [*"ef"]}
    path = save(tmp_path / "gpt4.jsonl", chinese, korean)
    assert run(dataset, "import", path).stdout.count("the sentence lacks") == 1
    rows = export(run, dataset, tmp_path / "out.jsonl")
    assert as_exported(rows) == as_published(path)
    assert {row["model"] for row in rows} == {"gpt-4-0125-preview"}
    assert len(export(run, dataset, tmp_path / "ko.jsonl", "--language", "ko")) == 2
    text = text_of(dataset)
    assert "6 unchanged" in run(dataset, "import", path).stdout
    assert text_of(dataset) == text and not run(dataset, "check").stdout


def test_all_of_the_published_translations_come_in(outside, dataset, run, tmp_path):
    path = outside / "gpt4/translations.jsonl"
    assert run(dataset, "import", path).stdout.count("the sentence lacks") == 17
    rows = export(run, dataset, tmp_path / "out.jsonl")
    assert len(rows) == 22_000 and as_exported(rows) == as_published(path)


def test_the_contract_keys_come_back_and_an_export_round_trips(dataset, run, tmp_path):
    judged = {"judge": "j", "faithfulness_runs": [4, None, 5], "metrics": {"kiwi": 0.5}, "target": "French"}
    others = [
        LINE | {"strategy": "Few-Shot"},
        LINE | judged | {"translation": "Il en fait trop.", "span": None},
    ]
    run(dataset, "import", save(tmp_path / "in.jsonl", LINE, *others))
    rows = export(run, dataset, first := tmp_path / "first.jsonl")
    assert [row["strategy"] for row in rows] == ["few-shot", "baseline", "baseline"]
    assert LINE.items() <= rows[1].items() and rows[2]["faithfulness"] == 4.5
    run(copy := create_dataset(tmp_path / "copy"), "import", first)
    export(run, copy, second := tmp_path / "second.jsonl")
    assert first.read_bytes() == second.read_bytes()
    assert "3 unchanged" in run(dataset, "import", first).stdout


def test_an_idiom_in_another_script_joins_the_datasets_own(dataset, run, tmp_path):
    run(dataset, "add", "畫蛇添足")
    assert "New idioms: 0" in run(dataset, "import", save(tmp_path / "in.jsonl", LINE)).stderr
    assert export(run, dataset, tmp_path / "out.jsonl")[0]["idiom"] == "畫蛇添足"


def test_bad_rows_are_refused_and_a_stray_span_is_left_out(dataset, run, tmp_path):
    lines = LINE | {"span": "a snake"}, LINE | {"sentence": " "}, LINE | {"language": "fr"}
    report = run(dataset, "import", save(tmp_path / "in.jsonl", *lines)).stdout
    assert "1 added" in report and "2 refused" in report and "span is not in" in report
    assert [row.span for row in dataset.read(TRANSLATIONS)] == [None]


@pytest.mark.parametrize(
    "lines",
    [
        [LINE, LINE | {"faithfulness": 9}],
        [LINE, ["a list"]],
        [LINE | {"idiom": ""}],
        [{"idiom": "画蛇添足", "sentence": "他画蛇添足。", "translations": ["a", "b", "c"]}],
    ],
)
def test_a_failed_import_changes_nothing(dataset, run, tmp_path, text_of, lines):
    run(dataset, "import", save(tmp_path / "in.jsonl", *lines), code=3)
    assert not text_of(dataset)


def test_a_dry_run_changes_nothing(dataset, run, tmp_path, text_of):
    assert "1 added" in run(dataset, "import", save(tmp_path / "in.jsonl", LINE), "--dry-run").stdout
    assert not text_of(dataset)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.csv",
            '\ufeffSentence,Translation,Score\r\n他画蛇添足。,"He gilded the lily, again.",0.8\r\n,,\r\n',
        ),
        ("a.csv", "sentence;translation;CometKiwi\n他画蛇添足。;He gilded the lily, again.;0,8\n"),
        ("a.tsv", "src\tmt\tscore\n他画蛇添足。\tHe gilded the lily, again.\t0.8\n别的\tOther\t0.1\n"),
        (
            "a.csv",
            "In May\n\nSentence;Translation;Score\n他画蛇添足。;He gilded the lily, again.;0,8\n",
        ),
        ("a.jsonl", json.dumps(LINE | {"cometkiwi": 0.8})),
        (
            "a.json",
            json.dumps({"mt.txt": [{"src": LINE["sentence"], "mt": LINE["translation"], "COMET": 0.8}]}),
        ),
    ],
)
def test_outside_scores(dataset, run, tmp_path, name, text):
    run(dataset, "import", save(tmp_path / "in.jsonl", LINE))
    (path := tmp_path / name).write_bytes(text.encode())
    assert "1 scores stored" in run(dataset, "llm", "import-scores", path, "--name", "CometKiwi").stdout
    assert [row.metrics for row in dataset.read(TRANSLATIONS)] == [{"cometkiwi": 0.8}]
    assert "faithfulness, against cometkiwi" in run(dataset, "llm", "stats").stdout


@pytest.mark.parametrize(
    "text", ["a,b\n1,2\n", "src,mt,score\n他,He,nan\n", "src,mt,score\n他,He,1\n", "{}", "[1]"]
)
def test_unusable_outside_scores(dataset, run, tmp_path, text):
    (path := tmp_path / "scores.txt").write_text(text, encoding="utf-8")
    run(dataset, "llm", "import-scores", path, "--name", "kiwi", code=3)
