import json
import re

import numpy as np
import pytest

import idiomkit
from idiomkit.curation.corrections.drafts import Draft
from idiomkit.languages import han, source_language
from idiomkit.languages.cedict import cedict_text
from idiomkit.languages.glossary import literalness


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


def test_cognate_keys_are_in_simplified_characters(dataset, bring):
    bring(
        "idiom,translation\n弱肉強食,jungle law\n天変地異,disasters\n自業自得,just deserts\n",
        "a.csv",
        "--language",
        "ja",
    )
    bring("idiom,hanja,translation\n마이동풍,馬耳東風,deaf ears\n", "b.csv")
    keys = [each.cognate_key for each in idiomkit.idiom_records(dataset)]
    assert keys == ["弱肉强食", "天变地异", "自业自得", "马耳东风"]


@pytest.mark.parametrize(
    ("name", "least_matched"), [("edict-sample.euc-jp", 275), ("libhangul-hanja-sample.txt", 505)]
)
def test_cognate_keys_of_real_lists_are_in_simplified_characters(outside, dataset, name, least_matched):
    idiomkit.import_file(dataset, outside / "lists" / name)
    keys = {each.cognate_key for each in idiomkit.idiom_records(dataset)}
    # Where Chinese has an everyday form of a character, no key keeps another.
    for char in set("".join(keys)):
        forms = {han.convert(char, *route, "t2s") for route in ([], ["jp2t"], ["t2jp"])}
        assert char.encode("gb2312", "ignore") or not any(each.encode("gb2312", "ignore") for each in forms)
    chinese = (outside / "lists/THUOCL_chengyu.txt").read_text("utf-8").split()[::2]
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
    (tmp_path / "news.en").write_text("We cannot.\n" * 6, "utf-8")
    omitted = run(
        dataset, "poi", tmp_path / "news.zh", "--aligned", tmp_path / "news.en", "--idiom", "守株待兔"
    )
    assert omitted.stdout.count("      We cannot.\n") == 5


def test_variants_agree_in_form_and_meaning_and_the_commoner_is_kept(dataset, bring):
    rows = [
        "无微不至,meticulously,lavish every care on,in every possible way",
        "无所不至,in every possible way,penetrate everywhere,be capable of anything",
        "心惊胆战,tremble with fear",
        "胆战心惊,be prostrate with fear",
        "杞国忧天,groundless fears",
        "杞人忧天,groundless fears",
    ]
    bring("\n".join(rows), "book.csv")
    japanese = "idiom,reading,meaning\n悪戯坊主,いたずらぼうず,imp\nいたずら坊主,いたずらぼうず,imp\n"
    bring(japanese, "ja.csv", "--language", "ja")
    bring("idiom,frequency\n心惊胆战,5\n胆战心惊,9\n", "counts.csv")
    assert sorted(pairs(dataset, "variant")) == [
        ("悪戯坊主", "いたずら坊主"),
        ("杞人忧天", "杞国忧天"),
        ("胆战心惊", "心惊胆战"),
    ]


def test_a_dismissed_merge_stays_so_when_the_pair_turns_round(dataset, bring):
    bring("心惊胆战,tremble with fear\n胆战心惊,tremble with fear\n", "book.csv")
    bring("idiom,frequency\n心惊胆战,5\n胆战心惊,9\n", "counts.csv")
    (doubt,) = (each for each in idiomkit.audit(dataset) if each.kind == "variant")
    assert "merge 心惊胆战 胆战心惊" in doubt.reason
    with dataset.lock():
        (draft := Draft(dataset)).dismiss(doubt)
        draft.finish()
    bring("idiom,frequency\n心惊胆战,50\n胆战心惊,9\n", "counts.csv")
    assert not [each for each in idiomkit.audit(dataset) if each.kind == "variant"]


def test_another_wording_of_one_meaning_does_not_diverge(dataset, bring):
    bring(
        "富国强兵,enrich the nation and increase its military power\n一长一短,talking endlessly\n", "zh.csv"
    )
    bring(
        '富国強兵,"enrich the country, strengthen the army"\n一長一短,merits and demerits\n',
        "ja.csv",
        "--language",
        "ja",
    )
    false_friend, same = idiomkit.relation_records(dataset)
    assert (false_friend.idiom, false_friend.divergence > 0.7, same.divergence < 0.1) == (
        "一长一短",
        True,
        True,
    )


def test_one_word_renders_one_character():
    assert literalness("罪孽深重", "sinful") < literalness("火中取栗", "pull chestnuts out of the fire")


def test_literalness_tells_the_literal_senses_of_cc_cedict_from_the_figurative():
    """The measure knows only single characters' glosses, so these senses are held out of it."""
    entries = re.findall(r"(?m)^\S+ (\S{4,}) \[.*?\] /lit\. ([^/;]+)[/;] ?fig\. ([^/;]+)", cedict_text())
    literal = np.array([literalness(form, sense) for form, sense, _ in entries])[:, None]
    figurative = np.array([literalness(form, sense) for form, _, sense in entries])
    assert len(entries) > 800
    assert (literal > figurative).mean() + (literal == figurative).mean() / 2 > 0.92
