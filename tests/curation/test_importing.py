import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.curation.importing import import_file
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from idiomkit.formats.source_file import MAX_FILE_BYTES

ROWS = [
    ("画蛇添足", "gild the lily; overdo it"),
    ("人无远虑，必有近忧", 'plan ahead, or "worry"'),
    ("守株待兔", "wait idly"),
]


def books(dataset):
    return [(row.idiom.form, *row.book) for row in load_catalogue(dataset).rows()]


@given(
    separator=st.sampled_from(",;\t|"),
    header=st.sampled_from(
        [
            None,
            ("idiom", "translation"),
            (" IDIOM ", "Translations"),
            ("成语", "英文翻译"),
            ("Chinese", "English"),
        ]
    ),
    title=st.sampled_from([None, "My idioms, 2026", "Idioms", "常用成语表"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    flags=st.tuples(*[st.booleans()] * 4),
)
def test_every_ordinary_saving_of_a_table_reads_the_same(
    tmp_path_factory, separator, header, title, encoding, ending, flags
):
    numbered, swapped, gaps, quoted = flags
    rows = [[*row] for row in ([header] if header else []) + ROWS]
    rows = [row[::-1] if swapped else row for row in rows]
    if numbered:
        rows = [["No." if header and not place else place + 1, *row] for place, row in enumerate(rows)]
    if gaps:
        rows = [each for row in rows for each in (row, [], ["", ""])]
    out = io.StringIO()
    writer = csv.writer(
        out,
        delimiter=separator,
        lineterminator=ending,
        quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL,
    )
    writer.writerows([[title], *rows] if title else rows)
    dataset = create_dataset(tmp_path_factory.mktemp("table"))
    (dataset.folder / "list.csv").write_bytes(out.getvalue().encode(encoding))
    import_file(dataset, dataset.folder / "list.csv")
    assert books(dataset) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("gbk.csv", bytes.fromhex("BBADC9DFCCEDD7E3") + b",gild the lily", [("画蛇添足", "gild the lily")]),
        (
            "utf16.txt",
            bytes.fromhex("FFFE004EF3778C4E1F9E") + "\ttwo birds\r\n".encode("utf-16-le"),
            [("一石二鸟", "two birds")],
        ),
        ("bom.txt", "\ufeff守株待兔\r\n亡羊补牢\r\n", [("守株待兔",), ("亡羊补牢",)]),
        ("comma.txt", "人无远虑,必有近忧\n画蛇添足\n", [("人无远虑,必有近忧",), ("画蛇添足",)]),
        ("spaced.txt", "对 牛 弹琴 play the lute to a cow", [("对牛弹琴", "play the lute to a cow")]),
        (
            "typed.txt",
            "# mine\n1. 画蛇添足：overdo it\n- 守株待兔 — wait, idly",
            [("画蛇添足", "overdo it"), ("守株待兔", "wait, idly")],
        ),
        ("twice.csv", "杯弓蛇影,be jumpy\n杯弓蛇影,fear shadows", [("杯弓蛇影", "be jumpy", "fear shadows")]),
        ("separator.csv", "画蛇添足,over\u2028do it\n", [("画蛇添足", "over do it")]),
        ("pinyin.tsv", "画蛇添足\thuà shé tiān zú\toverdo it\t2026-01-02\n", [("画蛇添足", "overdo it")]),
        ("quote.tsv", '画蛇添足\t"Gild" the lily\n', [("画蛇添足", '"Gild" the lily')]),
        ("wide.csv", "Idiom,Meaning 1,Meaning 2,Notes\n画蛇添足,aa,bb,checked\n", [("画蛇添足", "aa", "bb")]),
        ("unknown.csv", "a,b\n画蛇添足,overdo it\n", [("画蛇添足", "overdo it")]),
        ("chinese.csv", "成语,释义,英文\n画蛇添足,比喻多此一举,overdo it\n", [("画蛇添足", "overdo it")]),
        (
            "lines.jsonl",
            '{"Idiom":"画蛇添足","translations":["aa","bb"]}\r\n\r\n{"idiom":"守株待兔"}',
            [("画蛇添足", "aa", "bb"), ("守株待兔",)],
        ),
        ("wrapped.json", '{"data":[{"成语":"画蛇添足","英文":"aa"}]}', [("画蛇添足", "aa")]),
        (
            "mapping.json",
            '{"画蛇添足":["aa","bb"],"守株待兔":"cc"}',
            [("画蛇添足", "aa", "bb"), ("守株待兔", "cc")],
        ),
        ("upper.json", '[{"ID":3,"Chinese":"画蛇添足","Book":["aa"],"Google":null}]', [("画蛇添足", "aa")]),
    ],
)
def test_files_as_people_bring_them(dataset, bring, name, content, expected):
    bring(content, name)
    assert books(dataset) == expected


def test_the_summary_names_the_encoding_and_reports_by_row(dataset, bring, text_of):
    bring("杯弓蛇影,be jumpy\n", "old.csv")
    before = text_of(dataset)
    content = (
        "idiom,english\n画蛇添足,overdo it\n杯弓蛇影,fear shadows\nhello,world\n守株待兔,wait, idly\n,lost\n"
    )
    assert "3 of its 5 rows" in bring(content.encode("gbk"), "new.csv", code=3).stderr
    content += "杯弓蛇影,be jumpy\n"
    result = bring(content.encode("gbk"), "new.csv", "--dry-run")
    assert "gb18030" in result.stderr and "画蛇添足, 杯弓蛇影" in result.stderr
    counts, *kinds = [line.partition(":")[0] for line in result.stdout.splitlines()]
    assert result.output.startswith(counts) and counts.startswith(
        "1 added, 2 merged, 0 unchanged, 3 refused."
    )
    assert kinds == [
        "refused row 4",
        "refused row 5",
        "refused row 6",
        "added row 2",
        "merged row 3",
        "merged row 7",
    ]
    assert text_of(dataset) == before


def test_encoding_can_be_named(dataset, bring):
    bring("畫蛇添足,overdo it".encode("big5"), "one.csv", "--encoding", "big5")
    assert books(dataset) == [("畫蛇添足", "overdo it")]


def test_repeated_rows_are_both_remembered_and_a_second_import_changes_nothing(dataset, bring, text_of):
    bring("杯弓蛇影,be jumpy\n杯弓蛇影,fear shadows\n", "a.csv")
    assert load_catalogue(dataset).entries[0].places == ("a.csv row 1", "a.csv row 2")
    before = text_of(dataset)
    bring("idiom;english\n杯弓蛇影;be jumpy\n杯弓蛇影;fear shadows\n", "a.csv", "--source", "a")
    assert text_of(dataset) == before


def test_korean_is_composed_and_keeps_its_spaces(dataset, bring):
    content = "\u110b\u1175\u11af\u1109\u1165\u11a8\u110b\u1175\u110c\u1169\n그림의 떡\n"
    assert "--language ko" in bring(content, "ko.txt", "--language", "zh", code=3).stderr
    assert "Korean idioms" in bring(content, "ko.txt").stderr
    assert books(dataset) == [("일석이조",), ("그림의 떡",)]


def test_dirty_pinyin_is_tidied_or_reported(dataset, bring):
    result = bring("idiom,pinyin\n守株待兔,shǒu\u3000zhū\u00a0dài  tù\n亡羊补牢,wáng yáng bǔ\n", "p.csv")
    assert [entry.reading for entry in load_catalogue(dataset).entries] == ["shǒu zhū dài tù", ""]
    assert "row 3: 亡羊补牢: the pinyin has 3 syllables for 4 characters" in result.stdout


def test_machine_translations_are_never_gold(dataset, bring):
    bring("idiom,english,DeepL translation\n画蛇添足,overdo it,add feet\n", "a.csv")
    bring("画蛇添足,superfluous\n守株待兔,wait\n", "b.csv", "--source", "Google")
    rows = [(row.book, row.machine) for row in load_catalogue(dataset).rows()]
    assert rows == [
        (("overdo it",), {"google": ("superfluous",), "deepl": ("add feet",)}),
        ((), {"google": ("wait",)}),
    ]


def test_a_file_name_does_not_make_an_engine(dataset, bring):
    bring("画蛇添足,overdo it\n", "Google.csv")
    assert load_catalogue(dataset).entries[0].source == "google-list"


def test_a_workbook_with_a_cover_sheet_and_a_title(dataset, bring):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this workbook"])
    sheet = book.create_sheet("list")
    for row in [["我的成语"], [], [None, "序号", "成语", "English"], *([None, 1.0, *row] for row in ROWS)]:
        sheet.append(row)
    book.save(content := io.BytesIO())
    bring(content.getvalue(), "book.xlsx")
    assert books(dataset) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"chinese": "画蛇添足", "book": ["a"]},', "not valid JSON"),
        ("a.json", '[{"chinese": "画蛇添足", "book": ["a"]}, {"chinese": 1}]', "item 2"),
        ("a.json", '[{"chinese": "画蛇添足", "book": "a"}]', '"book"'),
        ("a.json", '{"a": 1}', "no idiom column"),
        ("a.json", "[]", "no idiom"),
        ("a.json", "[" * 100_000, "recursion"),
        ("a.jsonl", '{"idiom": "画蛇添足"}\n{"idiom"\n', "line 2"),
        ("a.csv", "", "empty"),
        ("a.csv", "a,b\n1,2\n", 'no idiom column among "a" (1), "b" (2)'),
        ("a.csv", "idiom,x,y\n画蛇添足,overdo it,checked twice\n", "--translation-column"),
        ("a.csv", bytes(range(256)), "a.csv"),
        ("a.xlsx", b"PK\3\4broken", "not a readable XLSX"),
        ("a.pdf", b"%PDF-1.4", "idiomkit ocr"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_gets_one_message_and_changes_nothing(dataset, bring, text_of, name, content, message):
    result = bring(content, name, code=3)
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert text_of(dataset) == {}


def test_a_file_past_the_limit_is_refused_unread(dataset, run, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "256 MB" in run(dataset, "import", tmp_path / "huge.csv", code=3).stderr


@pytest.mark.parametrize(
    ("name", "options", "count", "idiom", "detail"),
    [
        ("THUOCL_chengyu.txt", [], 8519, "zh:坚定不移", 54113),
        ("cedict-sample.u8", [], 5621, "zh:拾人涕唾", ("to plagiarize",)),
        ("edict-sample.euc-jp", [], 3166, "ja:一歩一歩", ("step by step", "by degrees")),
        ("libhangul-hanja-sample.txt", ["--language", "ko"], 1123, "ko:흥미진진", "興味津津"),
    ],
)
def test_published_lists(dataset, run, outside, name, options, count, idiom, detail):
    assert "0 refused" in run(dataset, "import", outside / "lists" / name, *options).stdout
    idioms = load_catalogue(dataset).idioms
    entry = idioms[idiom].entries[0]
    assert len(idioms) == count
    assert detail in (entry.frequency, entry.translations, entry.reading)


def test_json_from_lookup_imports(dataset, bring):
    bring(
        json.dumps(
            [{"idiom": "一石二鳥", "language": "ja", "translations": [{"text": "aa", "source": "x"}]}]
        ),
        "a.json",
    )
    assert load_catalogue(dataset).idioms["ja:一石二鳥"].entries[0].translations == ("aa",)


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ("畫蛇添足 画蛇添足 [hua4 she2 tian1 zu2] /overdo it (idiom)/", ["--idiom-column", "2"]),
        ('{"idiom": "画蛇添足", "sentence": "别画蛇添足。", "translations": ["a", "b"]}', ["--update"]),
        ('{"suggestions": [], "consent": true}', ["--translation-column", "2"]),
        ("画蛇添足", ["--encoding", "big5", "--format", "xlsx"]),
    ],
)
def test_an_option_that_the_format_has_no_use_for_is_refused(bring, content, option):
    assert f"{option[0]} has no effect" in bring(content, "file.txt", *option, code=2).stderr
