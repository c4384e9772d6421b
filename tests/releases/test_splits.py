import json
import shutil

import datasets
import pytest
import yaml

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


def test_petcis_own_split_is_kept(petci, shared, run, tmp_path):
    folder = shutil.copytree(petci.folder, tmp_path / "petci")
    run(folder, "release", "1", "-o", tmp_path / "out", "--split", shared / "data/petci/split.json")
    own = json.loads((shared / "data/petci/split.json").read_bytes())
    tested = {int(row["entry"]) for row in table(tmp_path / "out") if row["split"] == "test"}
    # The others repeat a headword that PETCI has in test.
    assert set(own["test"]) <= tested and len(tested) <= len(own["test"]) + 4


@pytest.mark.parametrize("shares", ["80,20", "80,10,20", "a,b,c", "110,-5,-5"])
def test_shares_must_be_three_percentages(books, run, tmp_path, shares):
    assert "sum to 100" in run(books, "release", "1", "-o", tmp_path / "o", "--splits", shares, code=2).stderr
