import json

import pytest

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import SOURCES
from idiomkit.errors import InputError


@pytest.mark.parametrize(
    ("glosses", "translations", "details"),
    [
        ("lit. add feet (idiom)/fig. overdo it/gild it", ("overdo it", "gild it"), {"literal": "add feet"}),
        ("lit. add feet (idiom); overdo it", ("overdo it",), {"literal": "add feet"}),
        ("add feet (idiom); fig. overdo it", ("overdo it",), {"literal": "add feet"}),
        ("(lit.) add feet (idiom)", ("add feet",), {"literal": "add feet"}),
        ("(idiom) overdo (a job; a joke); gild it", ("overdo (a job; a joke)", "gild it"), {}),
        ("overdo it (idiom, from Zhanguo Ce)/also written 蛇足", ("overdo it",), {"citation": "Zhanguo Ce"}),
        ("act like Liu Bang 劉邦|刘邦[Liu2 Bang1] (idiom)", ("act like Liu Bang",), {}),
    ],
)
def test_cedicts_gold_is_the_figurative_sense(listing_of, glosses, translations, details):
    (item,) = listing_of(f"畫蛇添足 画蛇添足 [hua4 she2 tian1 zu2] /{glosses}/\n蛇 蛇 [she2] /snake/").items
    assert (item.translations, item.spellings) == (translations, ("畫蛇添足",))
    assert {name: getattr(item, name) for name in details} == details


def test_cedicts_format_in_another_language_is_neither_english_nor_cc_cedict(listing_of):
    line = "一石二鳥 一石二鸟 [yi1 shi2 er4 niao3] /zwei Fliegen mit einer Klappe schlagen (Sprichw)/"
    listing = listing_of(line)
    assert (listing.items[0].target, listing.source) == ("de", None)


def test_edict2_has_several_forms_in_an_entry(listing_of):
    line = (
        "１歩１歩;一歩一歩(P) [いっぽいっぽ(P)] /(n) (yoji) (1) step by step/(2) by degrees/(P)/EntL1166380X/"
    )
    listing = listing_of(line.encode("euc_jp"))
    (item,) = listing.items
    assert (item.form, item.spellings, item.reading) == ("一歩一歩", ("１歩１歩",), "いっぽいっぽ")
    assert (item.translations, listing.source.licence) == (("step by step", "by degrees"), "CC BY-SA 4.0")


def test_a_dictionary_of_ordinary_words_only_adds_to_known_idioms(dataset, run, bring):
    words = "蛇 蛇 [she2] /snake/\n足 足 [zu2] /foot/\n畫蛇添足 画蛇添足 [hua4 she2 tian1 zu2] /overdo it/\n"
    assert "Import a list of idioms first" in bring(words, "words.u8", code=3).stderr
    run(dataset, "add", "画蛇添足")
    bring(words, "words.u8")
    assert [(row.idiom.form, row.book) for row in load_catalogue(dataset).rows()] == [
        ("画蛇添足", ("overdo it",))
    ]


def test_jieba_and_rime_give_counts_and_no_translations(gist):
    assert gist("画蛇添足 120 i\n画家 900 n\nT恤 4 n\n") == ["画蛇添足 | frequency=120"]
    rime = (
        '# Rime\n---\nname: idioms\nversion: "1"\n...\n画蛇添足\thua she tian zu\t120\n守株待兔\tpstq\t5%\n'
    )
    assert gist(rime, "idioms.dict.yaml") == [
        "画蛇添足 | reading=hua she tian zu | frequency=120",
        "守株待兔",
    ]


def test_kaikki_gives_the_idioms_of_our_languages(gist, listing_of):
    words = [
        {
            "word": "畫蛇添足",
            "lang_code": "zh",
            "pos": "phrase",
            "literal_meaning": "add feet",
            "forms": [{"form": "画蛇添足", "tags": ["Simplified-Chinese"]}],
            "sounds": [{"ipa": "/xu̯ä/"}, {"zh_pron": "huàshétiānzú", "tags": ["Mandarin", "Pinyin"]}],
            "senses": [
                {
                    "glosses": ["to overdo it"],
                    "tags": ["idiomatic"],
                    "examples": [{"text": "別畫蛇添足。", "english": "Stop."}],
                },
                {"glosses": ["Alternative form of 蛇足"], "tags": ["alt-of"]},
            ],
        },
        {
            "word": "一石二鳥",
            "lang_code": "ja",
            "forms": [{"form": "isseki nichō"}, {"form": "いっせきにちょう"}],
            "senses": [{"glosses": ["two birds"], "categories": [{"name": "Japanese yojijukugo"}]}],
        },
        {"word": "蛇", "lang_code": "zh", "pos": "noun", "senses": [{"glosses": ["snake"]}]},
        {
            "word": "gild the lily",
            "lang_code": "en",
            "senses": [{"glosses": ["overdo"], "tags": ["idiomatic"]}],
        },
    ]
    assert gist("\n".join(map(json.dumps, words)), "kaikki.jsonl") == [
        "畫蛇添足 | to overdo it | reading=huàshétiānzú | spellings=画蛇添足 | "
        "literal=add feet | examples=別畫蛇添足。 > Stop.",
        "一石二鳥 | two birds | reading=いっせきにちょう | language=ja",
    ]
    with pytest.raises(InputError, match="line 2"):
        listing_of(json.dumps(words[0]) + '\n{"senses": 3}', "kaikki.jsonl")


@pytest.mark.parametrize("options", [[], ["--only-existing"]])
def test_untagged_entries_of_known_idioms_are_taken_and_no_other_is_refused(dataset, run, bring, options):
    run(dataset, "add", "一本正經")
    words = (
        "一本正經 一本正经 [yi1 ben3 zheng4 jing1] /deadpan/\nT恤 T恤 [T xu4] /T-shirt/\n"
        "畫蛇添足 画蛇添足 [hua4 she2 tian1 zu2] /overdo it (idiom)/\n"
    )
    assert "0 refused" in bring(words, "words.u8", *options).stdout
    books = [row.book for row in load_catalogue(dataset).rows()]
    assert books == ([("deadpan",)] if options else [("deadpan",), ("overdo it",)])


def test_the_installed_cedict_makes_a_dataset_offline(dataset, run):
    run(dataset, "add", "一本正经")
    assert "0 refused" in run(dataset, "import", "cc-cedict").stdout
    idioms = load_catalogue(dataset).idioms
    assert len(idioms) > 5_600 and "deadpan" in idioms["zh:一本正经"].lead.translations
    golds = [
        entry.translations[0] for idiom in idioms.values() for entry in idiom.entries if entry.translations
    ]
    assert len(golds) > 5_600
    assert not [gold for gold in golds if gold.startswith(("lit. ", "(lit.) ", "fig. ", "(fig.) "))]
    assert [(source.name, source.licence) for source in dataset.read(SOURCES)] == [
        ("cc-cedict", "CC BY-SA 4.0")
    ]
