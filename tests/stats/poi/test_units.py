"""A sentence is a sentence, however its file lays it out."""

import json
import random
import textwrap
import zipfile

import pytest

import idiomkit

WITH_IDIOM = ["再加一段就是画蛇添足。", "他说：“我们不能半途而废！”", "桌上的那封信让他莫名其妙。"]
WITHOUT = ["天亮了。", "他起床以后先去厨房烧水。", "窗外没有人吗？", "中午下了一场不大不小的雨。", "“走吧。”"]


@pytest.fixture(scope="module")
def idioms(tmp_path_factory):
    dataset = idiomkit.create_dataset(tmp_path_factory.mktemp("units") / "dataset")
    for form in ("画蛇添足", "半途而废", "莫名其妙", "油を売る", "匙を投げる", "발이 넓다"):
        idiomkit.add_idiom(dataset, form)
    return dataset


@pytest.fixture
def count(idioms, tmp_path):
    def count(text, name="corpus.txt", **options):
        (tmp_path / name).write_text(text, "utf-8")
        (corpus,) = idiomkit.count_in_corpora(idioms, tmp_path / name, keep=False, **options)["corpora"]
        return corpus["with_idiom"], corpus["sentences"], corpus["unit"]

    return count


def paragraphs(sentences, generator):
    while sentences:
        size = generator.randint(2, 9)
        yield "".join(sentences[:size])
        sentences = sentences[size:]


def cue(number, text, mark=","):
    return f"{number}\n00:00:01{mark}000 --> 00:00:02{mark}500\n<i>{text[:3]}</i>\n{text[3:]}\n\n"


LAYOUTS = {
    "lines": lambda texts, _: "\n".join(texts),
    "paragraphs": lambda texts, chance: "\n".join(f"　　{each}" for each in paragraphs(texts, chance)),
    "spaced": lambda texts, chance: "\r\n\r\n".join(paragraphs(texts, chance)),
    "wrapped": lambda texts, chance: "\n\n".join(
        textwrap.fill(each, 30) for each in paragraphs(texts, chance)
    ),
    "one line": lambda texts, _: "".join(texts),
    "srt": lambda texts, _: "".join(cue(*each) for each in enumerate(texts, 1)),
    "vtt": lambda texts, _: "WEBVTT\n\n" + "".join(cue(*each, ".") for each in enumerate(texts, 1)),
    "ass": lambda texts, _: (
        "[Events]\n"
        + "".join(f"Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{{\\an8}}{text}\n" for text in texts)
    ),
    "bpe": lambda texts, _: "\n".join("@@ ".join(text) for text in texts),
    "sentencepiece": lambda texts, _: "\n".join(" ▁".join(text) for text in texts),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_counts(count, layout):
    for seed in range(4):
        generator = random.Random(seed)
        texts = generator.choices(WITH_IDIOM + 3 * WITHOUT, k=200)
        with_idiom = sum(text in WITH_IDIOM for text in texts)
        assert count(LAYOUTS[layout](texts, generator))[:2] == (with_idiom, 200)


def test_the_unit_is_stated_and_can_be_given(count, idioms, run, tmp_path):
    text = "天亮了。桌上的信让他莫名其妙。他把信放回去。\n下雨了。邻居来借伞。\n"
    assert (count(text), count(text, unit="line")) == ((1, 5, "sentence"), (1, 2, "line"))
    assert "Chinese, counted by sentence." in run(idioms, "poi", tmp_path / "corpus.txt", "--no-keep").stdout


def test_an_aligned_corpus_goes_by_its_lines(count, tmp_path):
    (tmp_path / "corpus.en").write_text("Dawn. He was baffled.\n", "utf-8")
    assert count("天亮了。他莫名其妙。\n", aligned=tmp_path / "corpus.en") == (1, 1, "line")


def test_documents_in_a_field_are_split(count):
    assert count('{"text": "天亮了。他莫名其妙。\\n下雨了。"}\n', field="text") == (1, 3, "sentence")


def test_japanese_and_korean_prose(count):
    assert count("「もう行く。」と彼は言った。店先で油を売っていた。雨だ。\n") == (1, 3, "sentence")
    assert count("그는 발이 넓다. 3.5배나 된다. 비가 온다.\n") == (1, 3, "sentence")


def test_ruby_hides_no_idiom(count, idioms):
    text = "店先で｜油《あぶら》を売《う》っていた。\n匙《さじ》［＃「匙」に傍点］を投げた。\n今日は雨だ。\n"
    assert count(text) == (2, 3, "line")
    spans = [text[each.start : each.end] for each in idiomkit.gloss(idioms, text).glosses]
    assert spans == ["油《あぶら》を売《う》っていた", "匙《さじ》［＃「匙」に傍点］を投げた"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("column", ["SRC", "1"])
def test_a_column_of_a_table_is_counted_without_its_header(count, separator, column):
    rows = [
        "src,dst",
        "就是画蛇添足。,就多余了。",
        "他奇怪地笑了。,他莫名其妙地笑了。",
        "今天下雨。,今天有雨。",
    ]
    assert count("\n".join(rows).replace(",", separator), "pairs.csv", column=column) == (1, 3, "line")


@pytest.mark.parametrize("rows", [20, 20_000])
def test_a_stray_quote_costs_no_other_row(count, rows):
    text = 'zh,en\n"他半途而废,He quit\n' + '就是画蛇添足。,"Too much, really"\n' * rows
    assert count(text, "pairs.csv", column="zh") == (rows + 1, rows + 1, "line")
    assert count(text.replace('"Too much, really"', "No"), "pairs.csv", column="zh")[0] == rows + 1


@pytest.mark.parametrize("title", ["", "My corpus\n\n"])
@pytest.mark.parametrize("separator", ";|\t")
def test_a_table_is_divided_by_the_sign_that_all_its_rows_have(count, separator, title):
    rows = [("English, as sent, in full", "zh"), ("Well, no", "就是画蛇添足。"), ("Rain", "今天下雨。")]
    text = title + "\n".join(map(separator.join, rows))
    assert count(text, "pairs.csv", column="2") == count(text, "pairs.csv", column="zh") == (1, 2, "line")


PAIRS = [("就是画蛇添足。", "Too much. Really."), ("今天下雨。", "Rain."), ("他半途而废。", "He quit.")]
LINES = "".join(f"{zh}\n" for zh, _ in PAIRS)
TABLE = "".join(f"{en},{zh}\n" for zh, en in PAIRS)
CUES = [f"{number}\n00:00:0{number},000 --> 00:00:09,000\n{zh}\n" for number, (zh, _) in enumerate(PAIRS, 1)]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("mac.txt", LINES.replace("\n", "\r"), {}),
        ("plain.csv", LINES, {}),
        ("unnamed.csv", f"en,zh\n{TABLE}", {}),
        ("chinese.csv", f"英文,中文\n{TABLE}", {"column": "2"}),
        ("pandas.csv", ",en,zh\n" + textwrap.indent(TABLE, "0,"), {"column": "3"}),
        ("pairs.json", json.dumps(PAIRS, ensure_ascii=False, indent=1), {"unit": "line"}),
        ("tight.srt", "".join(CUES), {}),
    ],
)
def test_a_corpus_as_people_save_it(count, name, text, options):
    assert count(text, name, **options)[:2] == (2, 3)


def test_a_json_object_is_not_counted_by_its_lines(count):
    with pytest.raises(idiomkit.IdiomkitError, match="JSON object"):
        count(json.dumps({"data": PAIRS}, indent=1), "data.json")


@pytest.mark.parametrize("text", [LINES, "\n".join(CUES)])
def test_each_file_of_an_archive_has_its_own_encoding_and_end(idioms, tmp_path, text):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for encoding in ("utf-8", "utf-16", "gb18030"):
            archive.writestr(f"{encoding}.txt", text.encode(encoding))
    (corpus,) = idiomkit.count_in_corpora(idioms, tmp_path / "all.zip", member="*", keep=False)["corpora"]
    assert (corpus["with_idiom"], corpus["sentences"]) == (6, 9)


def test_a_merged_spelling_is_still_counted_and_as_one_idiom(dataset, run, tmp_path):
    (corpus := tmp_path / "news.txt").write_text("他守株候兔。\n不能守株待兔。\n天气好。\n", "utf-8")
    for form in ("守株待兔", "守株候兔"):
        idiomkit.add_idiom(dataset, form, "trust to luck")
    idiomkit.count_in_corpora(dataset, corpus)
    idiomkit.merge(dataset, "守株候兔", "守株待兔")
    before_recount = run(dataset, "stats", "--table", "corpora").stdout
    assert idiomkit.count_in_corpora(dataset, corpus)["corpora"][0]["idioms"] == {"守株待兔": 2}
    assert run(dataset, "stats", "--table", "corpora").stdout == before_recount
