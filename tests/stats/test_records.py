import json
import re
from pathlib import Path

import pandas as pd
import pytest

import idiomkit
from tests.sample import sample_records

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8"), re.DOTALL
)


@pytest.fixture
def follow_examples(tmp_path, monkeypatch):
    """Run the examples of the docs beside the two files that they read. Gives the names that they define."""

    def follow(entries, frequencies):
        (tmp_path / "raw.json").write_text(json.dumps(entries), encoding="utf-8")
        (tmp_path / "THUOCL_chengyu.txt").write_text("".join(frequencies), encoding="utf-8")
        monkeypatch.chdir(tmp_path)
        names = {}
        for example in EXAMPLES:
            exec(example, names)
        assert len(names["google"]) == len(frequencies)
        return names

    return follow


def test_the_examples_in_the_docs(follow_examples, capsys):
    entries = sample_records()[:4000:200]
    follow_examples(entries, [f"{each['chinese']} \t {each['id'] + 5}\n" for each in entries])
    assert "Spearman's rho" in capsys.readouterr().out


def test_google_is_better_on_petcis_commoner_idioms(outside, follow_examples):
    entries = json.loads((outside / "petci/raw.json").read_text(encoding="utf-8"))[:300]
    forms = {entry["chinese"] for entry in entries}
    with (outside / "lists/THUOCL_chengyu.txt").open(encoding="utf-8") as file:
        names = follow_examples(entries, [line for line in file if line.split()[0] in forms])
    assert names["rho"] > 0.28
    assert names["by_quarter"].good["commonest"] > names["by_quarter"].good["rarest"]


def test_records_are_flat_and_agree_with_the_statistics(dataset, bring):
    bring("画蛇添足,overdo it (much),gild and spoil\n一石二鸟,two birds\n", "book.csv")
    bring("画蛇添足,Hua She,add feet\n", "answers.csv", "--source", "deepl")
    idiomkit.add_idiom(dataset, "一石二鳥", language="ja")
    idioms = pd.DataFrame(idiomkit.idiom_records(dataset)).set_index("id")
    assert idioms.cognate_key["ja:一石二鳥"] == idioms.cognate_key["zh:一石二鸟"]
    assert list(idioms.loc["zh:画蛇添足", ["reading", "reading_generated"]]) == ["huà shé tiān zú", True]

    texts = pd.DataFrame(idiomkit.translation_records(dataset))
    assert texts[["source", "role", "first", "text", "pinyin_name"]].values.tolist()[:4] == [
        ["book", "gold", True, "overdo it", False],
        ["book", "human", False, "gild and spoil", False],
        ["deepl", "machine", True, "Hua She", True],
        ["deepl", "machine", False, "add feet", False],
    ]
    assert texts.date.all() and texts.raw[0] == "overdo it (much)"
    subsets = idiomkit.statistics(dataset)["subsets"]
    assert all(subsets[role]["chars"] == mean for role, mean in texts.groupby("role").chars.mean().items())


def test_audit_correct_and_diff_in_a_notebook(dataset, bring):
    bring("画蛇添足,gild the 1ily\n", "book.csv")
    bring("画蛇添足,draw a snake\n", "old.csv", "--source", "deepl")
    bring("画蛇添足,gild the lily\n", "new.csv", "--source", "deepl")
    assert "gild the 1ily" in list(pd.DataFrame(idiomkit.audit(dataset)).text)
    assert (
        len(pd.DataFrame(idiomkit.correct(dataset, "画蛇添足", "gild the 1ily", "gild the lily").changes))
        == 1
    )
    [comparison] = idiomkit.diff(dataset)
    assert pd.DataFrame(comparison.changes)[["gold", "label_after"]].values.tolist() == [
        ["gild the lily", "good"]
    ]
