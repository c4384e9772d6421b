import json

import datasets
import pytest
import yaml

import idiomkit
from idiomkit.dataset.loading import load_catalogues
from idiomkit.releases.splits import DEFAULT_SHARES, assign_splits, fixed_by_file, placed_before

PAPER = {"dev": 834, "test": 992}  # an id in each of these parts of PETCI's split
TWINS = [
    ("杞人之忧", "groundless fears"),
    ("杞国之忧", "groundless fears"),
    ("心猿意马", "restless"),
    ("意马心猿", "to be restless"),
]


def table(folder):
    return [json.loads(line) for line in (folder / "data/translations.jsonl").read_bytes().splitlines()]


def parts(folder):
    return {row["idiom"]: row["split"] for row in table(folder)}


@pytest.fixture
def many(dataset, bring):
    """Sixty idioms that have nothing in common, some variants, and an idiom in three languages."""
    forms = ["".join(chr(0x4E00 + 37 * (4 * number + place)) for place in range(4)) for number in range(60)]
    rows = [*((form, f"meaning number {number}") for number, form in enumerate(forms)), *TWINS]
    bring("idiom,translation\n" + "".join(f"{form},{text}\n" for form, text in rows), "book.csv")
    bring(
        "處之泰然 处之泰然 [chu3] /(idiom) see 泰然處之|泰然处之[tai4 ran2]/\n"
        "泰然處之 泰然处之 [tai4] /to keep calm (idiom)/\n一石二鳥 一石二鸟 [yi1] /two birds (idiom)/\n",
        "cedict.u8",
    )
    bring("一石二鳥,killing two birds with one stone\n", "japanese.csv", "--language", "ja")
    return dataset


@pytest.mark.parametrize("shares", ["34,33,33", "50,0,50", "10,45,45", "20,60,20"])
def test_variants_and_cognates_share_a_split(many, run, tmp_path, shares):
    run(many, "release", "1", "-o", tmp_path / "out", "--splits", shares)
    part = parts(tmp_path / "out")
    twins = [
        ("杞人之忧", "杞国之忧"),
        ("心猿意马", "意马心猿"),
        ("处之泰然", "泰然处之"),
        ("一石二鸟", "一石二鳥"),
    ]
    assert [part[one] for one, _ in twins] == [part[other] for _, other in twins]
    assert len(set(part.values())) == 3 - shares.count(",0,")


def test_the_splits_load_as_the_card_counts_them(many, run, bring, tmp_path):
    bring("杞人之忧\t12\n守株待兔\t30\n", "counts.txt")
    run(many, "release", "1", "-o", out := tmp_path / "out", "--splits", "60,20,20")
    loaded = datasets.load_dataset(str(out), cache_dir=tmp_path / "cache")
    card = (out / "README.md").read_text("utf-8")
    assert list(loaded) == ["train", "dev", "test"]
    for part, rows in loaded.items():
        assert set(rows["split"]) == {part}
        assert f"| {part} | {len(rows)} | {len(set(rows['idiom_id']))} |" in card
    assert [row["idiom"] for row in table(out) if not row["translation"]] == ["处之泰然", "守株待兔"]
    assert "67 English translations of 67 idioms" in card and "69 rows in all" in card
    assert yaml.safe_load(card.split("---")[1])["license_name"] == "per-source"


def test_new_idioms_and_filters_move_no_old_one(many, run, bring, tmp_path):
    run(many, "release", "1", "-o", tmp_path / "one", "--splits", "34,33,33")
    before = parts(tmp_path / "one")
    # Each is a variant of an old idiom, and their source comes to lead.
    bring(
        "".join(f"{form[:3]}龟,meaning number {number}\n" for number, form in enumerate(list(before)[:60])),
        "new.csv",
    )
    run(many, "sources", "new", "--before", "book")
    run(many, "release", "2", "-o", tmp_path / "two", "--splits", "34,33,33")
    after = parts(tmp_path / "two")
    assert before.items() < after.items()
    assert all(after[form[:3] + "龟"] == before[form] for form in list(before)[:60])
    run(many, "release", "3", "-o", tmp_path / "three", "--splits", "34,33,33", "--language", "ja")
    assert parts(tmp_path / "three") == {"一石二鳥": before["一石二鳥"]}


def test_a_file_fixes_some_idioms_and_their_twins_follow(many, run, tmp_path):
    (file := tmp_path / "split.json").write_text(
        json.dumps({"train": ["心猿意马"], "dev": ["杞人之忧", "无此成语"], "test": ["意马心猿"]})
    )
    said = run(many, "release", "1", "-o", tmp_path / "out", "--split", file, "--splits", "100,0,0").stderr
    assert {form: part for form, part in parts(tmp_path / "out").items() if part != "train"} == {
        "杞人之忧": "dev",
        "杞国之忧": "dev",
        "意马心猿": "test",
    }
    assert "无此成语" in said and "divide 1 group" in said
    assert "心猿意马 and 意马心猿" in (tmp_path / "out/README.md").read_text("utf-8")


def test_petcis_own_split_is_kept(petci, outside):
    """By its file, and by the seed of its paper."""
    path, catalogues = outside / "petci/split.json", load_catalogues(petci)
    own, earlier = json.loads(path.read_bytes()), placed_before(petci, catalogues, [], DEFAULT_SHARES)
    for fixed in ({}, fixed_by_file(path, catalogues[0], [])):
        part_of = assign_splits(catalogues, DEFAULT_SHARES, fixed, earlier).part_of
        entries = catalogues[0].entries
        tested = {entry.key for entry in entries if part_of[catalogues[0].id_of(entry)] == "test"}
        # The others repeat a headword that PETCI has in test.
        assert set(own["test"]) <= tested and len(tested) <= len(own["test"]) + 4


def test_a_dictionary_with_petcis_ends_gets_the_papers_parts_by_id(dataset, bring, run, tmp_path):
    forms = {0: "一波未平，一波又起", 4309: "龙争虎斗", PAPER["dev"]: "画蛇添足", PAPER["test"]: "守株待兔"}
    records = [{"id": key, "chinese": form, "book": [f"meaning {key}"]} for key, form in forms.items()]
    bring(json.dumps(records), "any-name.json")
    run(dataset, "release", "1", "-o", tmp_path / "out", "--splits", "80,10,10")
    assert [parts(tmp_path / "out")[form] for form in ("画蛇添足", "守株待兔")] == ["dev", "test"]


@pytest.mark.parametrize("shares", ["80,20", "80,10,20", "a,b,c", "110,-5,-5"])
def test_shares_must_be_three_percentages(books, run, tmp_path, shares):
    assert "sum to 100" in run(books, "release", "1", "-o", tmp_path / "o", "--splits", shares, code=2).stderr


def placing(folder, **parts):
    (file := folder / "split.json").write_text(json.dumps(parts))
    return "--split", file


def test_a_release_keeps_the_last_ones_splits_until_they_are_ended(many, run, tmp_path):
    run(many, "release", "1", "-o", out := tmp_path / "out", "--splits", "34,33,33")
    first = parts(out)
    run(many, "release", "2", "-o", out)
    assert parts(out) == first
    run(many, "release", "3", "-o", out, "--splits", "none")
    run(many, "release", "4", "-o", out)
    assert "split" not in table(out)[0] and not (out / "data/test.jsonl").exists()


def test_what_was_in_test_stays_under_other_shares_and_files(many, run, tmp_path):
    run(many, "release", "1", "-o", out := tmp_path / "out", "--splits", "34,33,33")
    tested = [form for form, part in parts(out).items() if part == "test"]
    said = run(many, "release", "2", "-o", out, "--splits", "100,0,0", *placing(tmp_path, train=tested[:1]))
    assert {form: part for form, part in parts(out).items() if part != "train"} == dict.fromkeys(
        tested, "test"
    )
    assert f"overruled for 1 idiom, such as {tested[0]}" in said.stderr


def test_an_idiom_keeps_its_part_in_the_other_script(dataset, bring, run, tmp_path):
    bring("一本正经,in all seriousness\n一贫如洗,penniless\n一本万利,big profits\n", "simplified.csv")
    fixed = placing(tmp_path, train=["一贫如洗"], dev=["一本万利"], test=["一本正经"])
    run(dataset, "release", "1", "-o", out := tmp_path / "out", *fixed)
    run(dataset, "remove", "--source", "simplified", "--yes")
    bring(
        "一本正經,in all seriousness\n一貧如洗,penniless\n一本萬利,big profits\n",
        "other.csv",
        "--language",
        "zh",
    )
    run(dataset, "release", "2", "-o", out)
    assert parts(out) == {"一本正經": "test", "一貧如洗": "train", "一本萬利": "dev"}


@pytest.mark.parametrize("pair", [("不知所措", "画蛇添足"), ("画蛇添足", "不知所措")])
def test_test_wins_a_merge_and_its_undoing(books, run, tmp_path, pair):
    out, placed = tmp_path / "out", placing(tmp_path, train=["画蛇添足"], test=["不知所措"])
    run(books, "release", "1", "-o", out, *placed)
    decision = idiomkit.merge(books, *pair)
    run(books, "release", "2", "-o", out)
    assert parts(out)["画蛇添足"] == parts(out)["不知所措"] == "test"
    changes = (out / "CHANGES.md").read_text("utf-8")
    assert "test wins" in changes and f"| {pair[1]} | train | test |" in changes
    idiomkit.undo(books, decision)
    run(books, "release", "3", "-o", out)
    assert parts(out)["画蛇添足"] == parts(out)["不知所措"] == "test"


def test_test_wins_where_a_respelling_joins_two_parts(books, run, tmp_path):
    out, placed = tmp_path / "out", placing(tmp_path, train=["画蛇添足"], test=["弃车保帅"])
    run(books, "release", "1", "-o", out, *placed)
    run(books, "correct", "弃车保帅", "弃车保帅", "画蛇添足", "--source", "list")
    run(books, "release", "2", "-o", out)
    assert {row["split"] for row in table(out) if row["translation"] == "cut one's losses"} == {"test"}


@pytest.mark.parametrize(
    "move",
    [["entry", "join", "半途而废"], ["entry", "split", "半途而废", "fall by the wayside", "自相矛盾"]],
)
def test_a_translation_that_was_in_test_takes_its_new_idiom_there(dataset, bring, run, tmp_path, move):
    bring("自相矛盾,contradict oneself\n半途而废,give up halfway,fall by the wayside\n", "book.csv")
    out, placed = tmp_path / "out", placing(tmp_path, train=["自相矛盾"], test=["半途而废"])
    run(dataset, "release", "1", "-o", out, *placed)
    run(dataset, *move)
    run(dataset, "release", "2", "-o", out)
    assert parts(out)["自相矛盾"] == "test"
    assert "| 自相矛盾 | train | test |" in (out / "CHANGES.md").read_text("utf-8")


def test_an_imported_petci_has_the_papers_split(dataset, bring, run, tmp_path):
    """These are PETCI's ids. The paper has 992 in test, 834 in dev and 2122 in train."""
    forms = {0: "一波未平，一波又起", 834: "画蛇添足", 992: "对牛弹琴", 2122: "守株待兔", 4309: "龙争虎斗"}
    bring(
        json.dumps([{"id": key, "chinese": forms[key], "book": [f"sense {key}"]} for key in forms]),
        "raw.json",
    )
    run(dataset, "release", "1", "-o", out := tmp_path / "out", "--splits", "80,10,10")
    assert [parts(out)[forms[key]] for key in (992, 834, 2122)] == ["test", "dev", "train"]


def test_translations_in_context_load_with_their_idioms_splits(books, bring, run, tmp_path):
    lines = [
        {"idiom": "画蛇添足", "translation": "Stop."},
        {
            "idiom": "对牛弹琴",
            "translation": "Save it.",
            "judge": "critic",
            "faithfulness_runs": [4, None, 5],
        },
        {"idiom": "对牛弹琴", "translation": "Hush.", "metrics": {"comet: kiwi": 0.5}},
    ]
    shared = {"strategy": "baseline", "model": "mine"}
    bring(
        "\n".join(json.dumps(each | shared | {"sentence": f"别{each['idiom']}。"}) for each in lines),
        "llm.jsonl",
    )
    run(
        books,
        "release",
        "1",
        "-o",
        out := tmp_path / "out",
        *placing(tmp_path, train=["画蛇添足"], test=["对牛弹琴"]),
    )
    loaded = datasets.load_dataset(str(out), "contexts", cache_dir=tmp_path / "cache")
    assert list(loaded["train"]["translation"]) == ["Stop."]
    assert {row["translation"]: (row["faithfulness"], row["metrics"]) for row in loaded["test"]} == {
        "Save it.": (4.5, None),
        "Hush.": (None, {"comet: kiwi": 0.5}),
    }
    assert list(datasets.load_dataset(str(out), cache_dir=tmp_path / "cache")["test"]["idiom"]) == [
        "对牛弹琴"
    ]
    card = " ".join((out / "README.md").read_text("utf-8").split())
    assert "3 translations of 2 sentences" in card and "scores are a model's" in card and "by critic" in card
    assert "| mine |" in (out / "LICENSES.md").read_text("utf-8")
