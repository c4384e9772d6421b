import json

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import idiomkit

IDIOMS = (
    "language,idiom,reading,meaning,note\n"
    "zh,画蛇添足,,overdo it,my secret\nzh,一石二鸟,,two birds,\n"
    "zh,九牛二虎之力,,all one's might,\nzh,九牛二虎,,might,\nzh,守株待兔,,,\n"
    "ja,一石二鳥,いっせきにちょう,double gain,\nja,油を売る,,loaf,\nko,발이 넓다,,know everyone,\n"
)


@pytest.fixture(scope="module")
def idioms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gloss")
    (folder / "book.csv").write_text(IDIOMS, "utf-8")
    idiomkit.import_file(dataset := idiomkit.create_dataset(folder / "dataset"), folder / "book.csv")
    idiomkit.add_idiom(dataset, "画蛇添足", ["gild <b>the</b> *lily*"])
    return dataset


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("𠀀他畫蛇添足，又画蛇添⾜。", [("画蛇添足", "畫蛇添足"), ("画蛇添足", "画蛇添⾜")]),
        ("他又画蛇\r\n添足了。\r\n画蛇\r\n\r\n添足", [("画蛇添足", "画蛇\r\n添足")]),
        ("费了九牛二虎之力。", [("九牛二虎之力", "九牛二虎之力")]),
        ("這是一石二鳥的辦法。それは一石二鳥だ。", [("一石二鸟", "一石二鳥"), ("一石二鳥", "一石二鳥")]),
        (
            "一石二鳥\n\nまた油を売っていた。困った。",
            [("一石二鳥", "一石二鳥"), ("油を売る", "油を売っていた")],
        ),
        ("그는 발이 정말 넓어요.", [("발이 넓다", "발이 정말 넓어요")]),
        ("中国では「画蛇添足」と言う。", [("画蛇添足", "画蛇添足")]),
    ],
)
def test_each_idiom_is_found_where_it_stands(idioms, text, expected):
    assert [
        (each.idiom, text[each.start : each.end]) for each in idiomkit.gloss(idioms, text).glosses
    ] == expected


def test_json_from_standard_input_stores_nothing(idioms, run, text_of):
    before = text_of(idioms)
    result = run(
        idioms, "gloss", "-", "--json", "--senses", 1, input="别畫蛇添足，別對牛彈琴，也别滥用职权。"
    )
    assert json.loads(result.stdout) == [
        {
            "idiom": "画蛇添足",
            "start": 1,
            "end": 5,
            "reading": "huà shé tiān zú",
            "translations": ["overdo it"],
        }
    ]
    assert "the dataset lacks: 对牛弹琴." in result.stderr
    assert text_of(idioms) == before and not (idioms.folder / "journal.sqlite").exists()


def test_a_likely_japanese_idiom_is_named(idioms):
    assert idiomkit.gloss(idioms, "日本経済には臨機応変な対応が一石二鳥だ。").lacking == ["臨機応変"]


def test_the_terminal_has_each_note_once_under_its_paragraph(idioms, run, tmp_path):
    (path := tmp_path / "story.txt").write_bytes(
        "他守株待兔。\r\n她也守株待兔，想一石二鸟。".encode("gb18030")
    )
    assert run(idioms, "gloss", path).stdout == (
        "他【守株待兔】[1]。\n  [1] 守株待兔 shǒu zhū dài tù: (no translation)\n\n"
        "她也【守株待兔】[1]，想【一石二鸟】[2]。\n  [2] 一石二鸟 yī shí èr niǎo: two birds\n"
    )


MARKUP = [
    "<script>x</script>",
    "# ",
    "- ",
    "1. ",
    "    ",
    "*",
    "`",
    "![a](b)",
    "&amp;",
    "\\",
    "{{ 1 }}",
    "=",
    "|",
]


@pytest.mark.parametrize("suffix", [".html", ".md"])
@settings(max_examples=30)
@given(pieces=st.lists(st.sampled_from([*MARKUP, "画蛇添足", "好。", "\n", "\n\n"])))
def test_the_passage_and_the_meanings_stay_text(idioms, tmp_path_factory, suffix, pieces):
    text, path = "".join([*pieces, "画蛇添足"]), tmp_path_factory.mktemp("page") / f"handout{suffix}"
    idiomkit.gloss(idioms, text).write(path, title="<i>")
    written = path.read_text("utf-8")
    body = lxml.html.document_fromstring(MarkdownIt().render(written) if suffix == ".md" else written).body
    own = {"body", "h1", "p", "br", "mark", "strong", "sup", "a", "ol", "ul", "li", "b", "span", "footer"}
    assert {element.tag for element in body.iter()} <= own
    shown = "".join(each.text_content() for each in body.findall("p")).removesuffix("Meanings from book")
    shown = shown.replace("画蛇添足[1]" if suffix == ".md" else "画蛇添足1", "画蛇添足")
    assert "".join(shown.split()) == "".join(text.split())
    assert "gild <b>the</b> *lily*" in body.text_content() and "my secret" not in written


@pytest.mark.parametrize("name", ["list.txt", "list.csv", "list.xlsx"])
def test_its_list_chooses_the_idioms_of_an_export(idioms, run, tmp_path, name):
    run(idioms, "gloss", "-", "--list", tmp_path / name, input="一石二鳥だ。別畫蛇添足。")
    run(idioms, "export", "--format", "jsonl", "--idioms", tmp_path / name, "-o", out := tmp_path / "out")
    rows = map(json.loads, out.read_text("utf-8").splitlines())
    assert {row["idiom_id"] for row in rows} == {"ja:一石二鳥", "zh:画蛇添足"}


@pytest.mark.parametrize(
    ("content", "output", "code", "message"),
    [
        (b"PK\3\4", "a.html", 3, "plain text"),
        ("画蛇添足".encode(), "a.pdf", 2, ".html"),
        ("画蛇添足".encode(), "story.md", 2, "would be lost"),
        (b"a" * 5_000_001, "a.html", 3, "past the limit"),
    ],
    ids=["document", "format", "itself", "size"],
)
def test_a_refusal_names_its_cause(idioms, run, tmp_path, content, output, code, message):
    (path := tmp_path / "story.md").write_bytes(content)
    assert message in run(idioms, "gloss", path, "-o", tmp_path / output, code=code).stderr
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]


def test_a_later_passage_sees_each_change_to_the_dataset(dataset, run):
    def glossed():
        handout = idiomkit.gloss(dataset, "他们杞人之忧，又画蛇添足，真是对牛弹琴。")
        return [(each.idiom, each.translations) for each in handout.glosses], handout.lacking

    run(dataset, "add", "画蛇添脚", "-t", "gild the lily")
    run(dataset, "add", "杞人之忧", "-t", "groundless fears")
    assert glossed() == ([("杞人之忧", ["groundless fears"])], ["画蛇添足", "对牛弹琴"])
    run(dataset, "correct", "画蛇添脚", "画蛇添脚", "画蛇添足", "--field", "headword")
    run(dataset, "add", "杞人忧天", "-t", "needless worry")
    run(dataset, "merge", "杞人之忧", "杞人忧天", "--yes")
    found = [("杞人忧天", ["needless worry", "groundless fears"]), ("画蛇添足", ["gild the lily"])]
    assert glossed() == glossed() == (found, ["对牛弹琴"])
