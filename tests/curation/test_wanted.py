import json
from dataclasses import astuple

import openpyxl
import pytest

from idiomkit import Dataset, wanted
from idiomkit.dataset.records import ENTRIES

COUNTS = (
    "滥用职权\t900\n出人意料\t800\n價廉物美\t700\n对牛弹琴\t500\n守株待兔\t600\n画蛇添足\t400\n亡羊补牢\t10\n"
)


@pytest.fixture
def counted(dataset, bring):
    bring("畫蛇添足,overdo it\n出人意表,unexpected\n物美价廉,good and cheap\n", "book.csv")
    bring(COUNTS, "counts.txt")
    return dataset


def test_collocations_variants_and_translated_idioms_are_left_out(counted, run, bring):
    bring("对牛弹琴,play the lute to a cow\n", "output.csv", "--engine", "marian")
    listed = {"frequency_source": "counts", "frequency_unit": "count"}
    assert json.loads(run(counted, "wanted", "--json").stdout) == [
        {"idiom": "守株待兔", "language": "zh", "frequency": 600, **listed},
        {"idiom": "对牛弹琴", "language": "zh", "frequency": 500, **listed},
        {"idiom": "亡羊补牢", "language": "zh", "frequency": 10, **listed},
    ]
    assert "畫蛇添足" in [each.idiom for each in wanted(counted, target="fr")]


def test_a_corpus_outranks_a_list_only_if_the_settings_name_it(counted, run, tmp_path):
    (tmp_path / "news.txt").write_text("亡羊补牢。\n亡羊補牢吧。\n对牛弹琴。\n", "utf-8")
    run(counted, "poi", tmp_path / "news.txt")
    assert [each.frequency for each in wanted(counted)] == [600, 500, 10]
    with (counted.folder / "idiomkit.toml").open("a", encoding="utf-8") as settings:
        settings.write('frequencies = "news.txt"\n')
    assert [astuple(each) for each in wanted(Dataset(counted.folder))] == [
        ("亡羊补牢", "zh", 2, "news.txt", "sentences"),
        ("对牛弹琴", "zh", 1, "news.txt", "sentences"),
        ("守株待兔", "zh", 600, "counts", "count"),
    ]


def test_without_counts_they_are_jiebas(dataset, run):
    first, second, *_ = found = wanted(dataset, limit=None)
    forms, counts = {each.idiom for each in found}, [each.frequency for each in found]
    assert {"画蛇添足", "守株待兔"} <= forms and not {"滥用职权", "降龙十八掌", "土耳其人"} & forms
    assert counts == sorted(counts, reverse=True)
    run(dataset, "add", first.idiom, "-t", "some words")
    assert wanted(dataset, limit=1) == [second]
    assert wanted(dataset, language="ko") == []


def test_its_sheet_imports_with_only_the_rows_that_were_filled_in(dataset, run, tmp_path):
    for idiom in (["一期一会", "--language", "ja"], ["그림의 떡"], ["温故知新", "--language", "ja"]):
        run(dataset, "add", *idiom)
    run(dataset, "wanted", "--target", "fr", "-o", path := tmp_path / "wanted.xlsx")
    assert "no row is filled in" in run(dataset, "import", path, code=3).stderr
    book = openpyxl.load_workbook(path)
    names = [cell.value for cell in book.active[1]]
    (row,) = (row for row in book.active.rows if "一期一会" in [cell.value for cell in row])
    row[names.index("translation")].value = "une seule fois"
    book.save(path)
    assert "may have been filled in" in run(dataset, "wanted", "-o", path, code=3).stderr
    run(dataset, "import", path)
    assert [(each.idiom, each.target, each.translations) for each in dataset.read(ENTRIES)] == [
        ("ja:一期一会", "fr", ("une seule fois",))
    ]
    assert {each.idiom for each in wanted(dataset, target="fr")} == {"그림의 떡", "温故知新"}


def test_a_sheet_that_was_rearranged_still_brings_only_filled_rows(dataset, bring):
    bring("Translation,WANTED IDIOM,Language\noverdo it,画蛇添足,zh\n,守株待兔,zh\n", "wanted.csv")
    assert [each.form for each in dataset.read(ENTRIES)] == ["画蛇添足"]


def test_a_placeholder_is_no_translation(counted, bring):
    bring("守株待兔,TODO\n", "begun.csv")
    assert wanted(counted)[0].idiom == "守株待兔"
