import json
import zipfile


def test_the_archive_has_an_index_and_terms_of_format_3(exported, gist):
    path, _ = exported("yomitan", "--language", "zh")
    with zipfile.ZipFile(path) as archive:
        index, terms = (json.loads(archive.read(name)) for name in ("index.json", "term_bank_1.json"))
    assert (
        index.items()
        >= {"title": "dataset", "format": 3, "sourceLanguage": "zh", "targetLanguage": "en"}.items()
    )
    assert terms[1:] == [["守株待兔", "shǒu zhū dài tù", "idiom", "", 0, ["wait idly"], 2, ""]]
    assert terms[0][5][1:3] == ["gild the lily", "Literally: add feet"]
    assert gist(path.read_bytes(), "a.zip")[1] == "守株待兔 | wait idly | reading=shǒu zhū dài tù"
    assert path.read_bytes() == exported("yomitan", "--language", "zh")[0].read_bytes()


def test_a_term_bank_gives_its_tagged_idioms(gist):
    glossary = {
        "tag": "ul",
        "data": {"content": "glossary"},
        "content": [{"tag": "li", "content": text} for text in ("to each his own", "tastes differ")],
    }
    structured = [
        {"tag": "span", "data": {"code": "yoji"}, "content": "4-char"},
        glossary,
        {"tag": "a", "content": "JMdict"},
    ]
    bank = [
        [
            "一石二鳥",
            "いっせきにちょう",
            "n yoji",
            "",
            5,
            ["two birds", {"type": "text", "text": "double gain"}],
            1,
            "P",
        ],
        [
            "十人十色",
            "じゅうにんといろ",
            None,
            "",
            0,
            [{"type": "structured-content", "content": structured}],
            2,
            "",
        ],
        ["石", "いし", "n", "", 0, ["stone"], 3, ""],
    ]
    assert gist(bank, "term_bank_1.json") == [
        "一石二鳥 | two birds | double gain | reading=いっせきにちょう | language=ja",
        "十人十色 | to each his own | tastes differ | reading=じゅうにんといろ | language=ja",
    ]


def test_definitions_in_japanese_are_no_translations(gist):
    bank = [["一石二鳥", "いっせきにちょう", "", "", 0, ["一つの行為で二つの利益を得ること。"], 1, ""]]
    assert gist(bank, "term_bank_1.json") == [
        "一石二鳥 | reading=いっせきにちょう | language=ja | note=一つの行為で二つの利益を得ること。"
    ]


def test_terms_name_their_conjugation_so_that_yomitan_finds_them_inflected(dataset, run, tmp_path):
    rules = {
        "腹が立つ": "v5",
        "声を掛ける": "v1",
        "気にする": "vs",
        "頭に来る": "vk",
        "顔が広い": "adj-i",
        "歯が立たない": "adj-i",
        "猫に小判": "",
        "발이 넓다": "v adj",
        "금상첨화": "",
    }
    for form in rules:
        run(dataset, "add", form, "-t", "some meaning")
    run(dataset, "export", "--format", "yomitan", "-o", tmp_path / "terms.zip")
    with zipfile.ZipFile(tmp_path / "terms.zip") as archive:
        assert {term[0]: term[3] for term in json.loads(archive.read("term_bank_1.json"))} == rules
