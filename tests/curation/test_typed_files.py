"""What people type or save into a table is stored whole, or refused by its row."""

import openpyxl
import pytest

import idiomkit
from idiomkit.dataset.loading import load_catalogue

BOOK = "idiom,meaning\n井底之蛙,narrow views\n亡羊补牢,better late than never\n"
CHINESE = ["守株待兔", "井底之蛙", "杯弓蛇影", "自相矛盾", "胸有成竹"]


def golds(dataset):
    return [idiom.lead.translations for idiom in load_catalogue(dataset).idioms.values()]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("井底之蛙,narrow views,a narrow, provincial person", "4 cells for 3 columns"),
        ("井底之蛙,narrow views,#NAME?", "a spreadsheet's error"),
    ],
)
def test_a_damaged_erratum_changes_nothing(dataset, bring, run, text_of, tmp_path, row, cause):
    bring(BOOK, "book.csv")
    before = text_of(dataset)
    (errata := tmp_path / "errata.csv").write_text(f"idiom,old,new\n{row}\n", "utf-8")
    assert cause in run(dataset, "correct", "--from", errata, code=3).stderr
    assert text_of(dataset) == before


def test_a_spreadsheets_error_is_no_translation(dataset, bring):
    assert "refused row 4: #REF!" in bring(BOOK + "守株待兔,#REF!\n", "book.csv").stdout
    assert golds(dataset) == [("narrow views",), ("better late than never",)]


def test_a_formula_without_its_value_empties_no_cell(dataset, bring, run, tmp_path):
    bring(BOOK, "book.csv")
    run(dataset, "export", "--format", "xlsx", "-o", path := tmp_path / "all.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["C2"] = '=UPPER("x")'
    book.save(path)
    assert "formula in C2" in run(dataset, "correct", "--from", path, code=3).stderr


def test_one_japanese_row_leaves_the_others_chinese(dataset, bring):
    rows = "".join(f"{form},a saying\n" for form in [*CHINESE, "猫に小判"])
    bring(f"idiom,meaning\n{rows}", "list.csv")
    assert set(load_catalogue(dataset).idioms) == {*(f"zh:{form}" for form in CHINESE), "ja:猫に小判"}


def test_rows_that_repeat_an_idiom_lose_no_note(dataset, bring, text_of):
    rows = "idiom,meaning,note\n守株待兔,trust to luck,Formal\n守株待兔,wait idly,Of a farmer\n"
    bring(rows, "book.csv")
    assert [entry.note for entry in load_catalogue(dataset).entries] == ["Formal; Of a farmer"]
    before = text_of(dataset)
    assert "warning" not in bring(rows, "book.csv").stdout + bring(rows, "book.csv", "--update").stdout
    assert text_of(dataset) == before


def test_an_export_of_two_entries_of_one_spelling_loses_no_note(dataset, bring, tmp_path):
    bring("idiom,meaning,note\n守株待兔,trust to luck,Formal\n守珠待兔,wait idly,Of a farmer\n", "book.csv")
    idiomkit.correct(dataset, "守珠待兔", "守珠待兔", "守株待兔")
    idiomkit.export(dataset, tmp_path / "all.csv", format="csv")
    idiomkit.import_file(copy := idiomkit.create_dataset(tmp_path / "copy"), tmp_path / "all.csv")
    (entry,) = load_catalogue(copy).entries
    assert (entry.translations, entry.note) == (("trust to luck", "wait idly"), "Formal; Of a farmer")
