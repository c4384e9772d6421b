import csv
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomkit import add_idiom, create_dataset, export, import_file
from idiomkit.dataset.records import SNAPSHOTS

AWKWARD = [
    "- in vain",
    "=1+1",
    "'tis folly",
    "'=quoted",
    "@home",
    "007",
    "two\nlines",
    '<b> & "c"',
    " NaN or so",
    "007",
]


@pytest.fixture
def filled(dataset, bring, run):
    records = [
        {"id": 4, "chinese": "画蛇添足", "book": AWKWARD, "google": ["+1"], "deepl": ["a (b)", "c"]},
        {"id": 9, "chinese": "画蛇添足", "book": ["again"], "google": ["other"], "deepl": ["c"]},
    ]
    bring(json.dumps(records), "book.json")
    bring("idiom,pinyin,frequency\n守株待兔,shou zhu dai tu,12\n", "list.csv")
    run(dataset, "add", "일석이조", "-t", "two birds")
    return dataset


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "jsonl"])
def test_a_release_imports_back_unchanged(filled, run, text_of, tmp_path, format):
    run(filled, "export", "--format", format, "-o", tmp_path / f"release.{format}")
    copy = create_dataset(tmp_path / "copy")
    run(copy, "import", tmp_path / f"release.{format}")
    for view in ("jsonl", "petci-raw"):
        run(filled, "export", "--format", view, "-o", tmp_path / "first")
        run(copy, "export", "--format", view, "-o", tmp_path / "second")
        assert (tmp_path / "second").read_bytes() == (tmp_path / "first").read_bytes()
    assert run(copy, "check").stdout == ""
    before = text_of(filled)
    run(filled, "import", tmp_path / f"release.{format}")
    assert text_of(filled) == before


def test_spreadsheets_hold_no_formula_and_the_dataset_no_escape(filled, run, tmp_path):
    run(filled, "export", "--format", "xlsx", "-o", tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["C"][1:11]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in AWKWARD]
    assert [cell.value for cell in cells if cell.quotePrefix] == ["- in vain", "=1+1", "@home"]
    run(filled, "export", "--format", "csv", "-o", tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0][0] == "\ufefflanguage"
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    assert '"=1+1"' in next(filled.data.glob("zh/entries/book+*")).read_text(encoding="utf-8")


def test_the_hugging_face_folder_of_any_dataset_loads(books, run, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    run(books, "export", "--format", "huggingface", "-o", tmp_path / "release")
    rows = datasets.load_dataset(str(tmp_path / "release"), cache_dir=tmp_path / "cache")["train"]
    assert len(rows) == 12
    assert (rows[0]["translation"], rows[0]["role"], rows[0]["entry"]) == ("gild the lilv", "gold", "0")


def test_an_export_destroys_nothing(filled, run, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    run(filled, "export", "--format", "huggingface", "-o", tmp_path, code=3)
    run(filled, "export", "--format", "jsonl", "-o", filled.data / "sources.jsonl", code=3)
    assert (tmp_path / "README.md").read_text() == "mine"
    assert run(filled, "check").stdout == ""


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


ODD = st.text(
    st.sampled_from([*"a 0=',;|\"\t\n\r\0\x0b\x85\u2028\ufeff\ufdd0\uffff<&#蛇😀", *"_x0041_"]), max_size=8
)
TEXTS = ODD | st.sampled_from(["_x0041_", "_x005F_", "<b>a</b>", "N/A", "1e5", "2026-01-02", "['a']"])
RECORDS = st.fixed_dictionaries(
    {
        "id": st.none() | st.integers(-2, 2) | st.sampled_from(["a 1", "=b"]),
        "chinese": st.sampled_from(["画蛇添足", "畫蛇添足", " 守株待兔", "阿Q精神", "#一心一意"]),
        "book": st.lists(TEXTS, max_size=3) | st.just([f"text {number}" for number in range(201)]),
        "google": st.lists(TEXTS, max_size=2),
    }
)


@settings(max_examples=25)
@given(
    records=st.lists(RECORDS, min_size=1, max_size=3),
    details=st.fixed_dictionaries(
        {
            "literal": TEXTS,
            "note": TEXTS,
            "tags": st.lists(TEXTS, max_size=2),
            "examples": st.lists(st.tuples(TEXTS, TEXTS), max_size=2),
        }
    ),
    target=st.sampled_from(["en", "pt-BR"]),
    format=st.sampled_from(["csv", "tsv", "xlsx", "jsonl"]),
)
def test_whatever_can_be_stored_comes_back_unchanged(tmp_path_factory, records, details, target, format):
    folder = tmp_path_factory.mktemp("round")
    first, second = create_dataset(folder / "first"), create_dataset(folder / "second")
    (folder / "book.json").write_text(json.dumps(records))
    import_file(first, folder / "book.json")
    add_idiom(first, "画蛇添足", ["overdo it"], target=target, **details)
    export(first, folder / f"release.{format}", format=format)
    import_file(second, folder / f"release.{format}")
    for dataset in (first, second):
        export(dataset, dataset.folder / "table.jsonl", format="jsonl")
    tables = [rows_of(dataset.folder / "table.jsonl") for dataset in (first, second)]
    for row in tables[0] + tables[1]:
        del row["row_id"]  # which names a text within its own dataset
    assert tables[0] == tables[1]


def test_a_row_has_its_date_snapshot_target_and_details(exported):
    snake, machine = rows_of(exported("jsonl")[0])[:2]
    assert list(snake)[8:12] == ["frequency", "date", "snapshot", "target"]
    assert [snake[name] for name in ("target", "literal", "examples", "example_translations", "tags")] == [
        "en",
        "add feet",
        "别画蛇添足。",
        "Stop.",
        "HSK 6",
    ]
    assert (machine["snapshot"], machine["literal"]) == (f"{machine['date']}-book", "")


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        (["--target", "fr"], ["en faire trop"]),
        (["--source", "Other"], ["gild the lily"]),
        (["--source", "google", "--source", "contributed"], ["Hua She", "mend the pen", "two birds"]),
        (["--role", "human"], ["gild the lily"]),
        (
            ["--role", "gold", "--source", "book", "--target", "en"],
            ["overdo sth. <a lot> & more", "wait idly"],
        ),
    ],
)
def test_filters_keep_the_same_translations_in_every_format(exported, options, texts):
    assert [row["translation"] for row in rows_of(exported("jsonl", *options)[0])] == texts
    records = json.loads(exported("petci-raw", *options)[0].read_bytes())
    assert [text for record in records for text in record["book"] + record["google"]] == texts


@pytest.mark.parametrize(
    ("option", "known"), [(["--source", "bok"], "book, other"), (["--target", "de"], "en, fr")]
)
def test_a_filter_that_names_nothing_lists_what_there_is(studied, run, tmp_path, option, known):
    assert known in run(studied, "export", "--format", "csv", "-o", tmp_path / "a", *option, code=3).stderr


def test_the_card_counts_only_idioms_with_translations(studied, exported, run):
    run(studied, "add", "一心一意")
    card = (exported("huggingface")[0] / "README.md").read_text(encoding="utf-8")
    assert "7 English, French translations of 4 idioms" in card and "\n- fr\n" in card


def test_another_dataset_keeps_the_date_and_snapshot_of_machine_output(dataset, bring):
    header = "language,idiom,translation,role,source,date,snapshot\n"
    assert (
        "year-month-day"
        in bring(header + "zh,画蛇添足,feet,machine,bing,2/3/2022,old", "a.csv", code=3).stderr
    )
    bring(header + "zh,画蛇添足,feet,machine,bing,2022/2/3,old", "a.csv")
    assert [(each.id, each.date) for each in dataset.read(SNAPSHOTS)] == [("bing/old", "2022-02-03")]


def test_a_workbook_states_its_size_and_keeps_numbers_and_its_header(filled, run, tmp_path):
    run(filled, "export", "--format", "xlsx", "-o", path := tmp_path / "a.xlsx")
    sheet, streamed = (openpyxl.load_workbook(path, read_only=each).active for each in (False, True))
    assert (streamed.max_row, streamed.max_column) == (sheet.max_row, sheet.max_column) == (19, 23)
    assert (sheet["I1"].value, sheet["I1"].font.b, sheet.freeze_panes) == ("frequency", True, "A2")
    assert [cell.value for cell in sheet["I"][1:] if cell.value is not None] == [12]


@pytest.mark.parametrize(
    ("format", "option"),
    [
        ("contexts", ["--senses", 1]),
        ("paragraphs", ["--snapshot", "google/old"]),
        ("petci-raw", ["--rules", "petci"]),
        ("csv", ["--notes"]),
        ("tmx", ["--notes"]),
        ("xlsx", ["--other-hosts"]),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(dataset, run, tmp_path, format, option):
    said = run(dataset, "export", "--format", format, "-o", tmp_path / "a", *option, code=2).stderr
    assert f"{option[0]} changes nothing" in said and not (tmp_path / "a").exists()
