import json

import pytest

import idiomkit
from idiomkit.languages import han, source_language


def pairs(dataset, kind):
    return [
        (each.idiom, each.other_idiom) for each in idiomkit.relation_records(dataset) if each.kind == kind
    ]


def test_cognates_come_most_divergent_first_in_any_order_of_characters(dataset, bring):
    bring("一举两得,kill two birds with one stone\n落花流水,utterly routed\n心猿意马,restless\n", "zh.csv")
    japanese = "一挙両得,killing two birds with one stone\n落花流水,mutual love\n意馬心猿,restless passions\n"
    bring(japanese, "ja.csv", "--language", "ja")
    assert pairs(dataset, "cognate") == [
        ("落花流水", "落花流水"),
        ("心猿意马", "意馬心猿"),
        ("一举两得", "一挙両得"),
    ]
    first, reordered, _ = idiomkit.relation_records(dataset)
    assert (first.meaning, first.other_meaning) == ("utterly routed", "mutual love")
    assert "reordered" in reordered.basis


def test_one_shared_word_makes_no_synonyms(dataset, bring):
    rows = [
        "出类拔萃,outstanding",
        "鹤立鸡群,outstanding",
        "杞人忧天,have groundless fears",
        "杞国忧天,have groundless fears",
        "对牛弹琴,to waste one's breath",
        "白费口舌,waste one's breath",
        "惜字如金,not waste one's breath",
    ]
    bring("\n".join(rows), "book.csv")
    assert pairs(dataset, "variant") == [("杞人忧天", "杞国忧天")]
    assert pairs(dataset, "synonym") == [("对牛弹琴", "白费口舌")]


@pytest.mark.parametrize(
    ("name", "least_matched"), [("edict-sample.euc-jp", 100), ("libhangul-hanja-sample.txt", 100)]
)
def test_cognate_keys_of_real_lists_are_in_simplified_characters(shared, dataset, name, least_matched):
    idiomkit.import_file(dataset, shared / "data/lists" / name)
    keys = {each.cognate_key for each in idiomkit.idiom_records(dataset)}
    # Where Chinese has an everyday form of a character, no key keeps another.
    for char in set("".join(keys)):
        forms = {han.convert(char, *route, "t2s") for route in ([], ["jp2t"], ["t2jp"])}
        assert char.encode("gb2312", "ignore") or not any(each.encode("gb2312", "ignore") for each in forms)
    chinese = (shared / "data/lists/THUOCL_chengyu.txt").read_text("utf-8").split()[::2]
    assert len(keys & set(map(source_language("zh").cognate_key, chinese))) > least_matched


def test_literalness_is_measured_alike_for_the_dictionary_and_an_engine(dataset, bring):
    record = {"chinese": "人山人海", "book": ["huge crowds"], "google": ["person mountain person sea"]}
    bring(json.dumps([record]), "a.json")
    assert [each.literalness for each in idiomkit.translation_records(dataset)] == [0, 1]


def test_one_idioms_whole_concordance_has_its_renderings_marked(dataset, bring, run, text_of, tmp_path):
    bring("守株待兔,trust to luck\n画蛇添足,overdo it\n", "book.csv")
    (tmp_path / "news.zh").write_text("我们不能守株待兔。\n" * 5 + "别画蛇添足。\n", "utf-8")
    (tmp_path / "news.en").write_text("We cannot just trust to luck.\n" * 5 + "Don't.\n", "utf-8")
    before = text_of(dataset)
    shown = run(
        dataset, "poi", tmp_path / "news.zh", "--aligned", tmp_path / "news.en", "--idiom", "守株待兔"
    )
    assert shown.stdout.count("【守株待兔】") == shown.stdout.count("trust to luck】") == 5
    assert "画蛇添足" not in shown.stdout and text_of(dataset) == before
