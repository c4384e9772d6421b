import shutil

import pytest

import idiomkit
from idiomkit.dataset.loading import load_catalogue
from idiomkit.formats.cells import glosses

DICTIONARY = """\
嫁雞隨雞 嫁鸡随鸡 [jia4 ji1 sui2 ji1] /marry a chicken, follow the chicken (idiom); to obey a husband/
落葉歸根 落叶归根 [Luo4 ye4 gui1 gen1] /Getting Home, 2007 PRC comedy-drama film/
落葉歸根 落叶归根 [luo4 ye4 gui1 gen1] /lit. a leaf returns to the roots (idiom)/fig. to return home/
巴山夜雨 巴山夜雨 [Ba1 shan1 ye4 yu3] /lonely in a strange land (idiom)/Evening Rain, 1980 movie about a boat/
拋磚引玉 抛砖引玉 [pao1 zhuan1 yin3 yu4] /(humble expr.) to set a ball rolling (idiom)/often used in talks/
多才多藝 多才多艺 [duo1 cai2 duo1 yi4] /multitalented/
蘋果 苹果 [ping2 guo3] /apple/
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "cedict.u8").write_text(DICTIONARY, "utf-8")
    (tmp_path / "book.csv").write_text("多才多艺,versatile\n落叶归根,go home\n", "utf-8")
    return tmp_path / "cedict.u8", tmp_path / "book.csv"


def entries(dataset):
    found = load_catalogue(dataset).entries
    return {(each.source, each.form): (each.translations, each.literal, each.note) for each in found}


def test_gold_is_the_meaning(dataset, files):
    idiomkit.import_file(dataset, files[0])
    assert {form: texts for (_, form), texts in entries(dataset).items()} == {
        "嫁鸡随鸡": (("to obey a husband",), "marry a chicken, follow the chicken", ""),
        "落叶归根": (("to return home",), "a leaf returns to the roots", ""),
        "巴山夜雨": (("lonely in a strange land",), "", "Evening Rain, 1980 movie about a boat"),
        "抛砖引玉": (("to set a ball rolling",), "", "humble expr.; often used in talks"),
    }


def test_the_order_of_imports_changes_no_entry(dataset, files, tmp_path):
    other = idiomkit.create_dataset(tmp_path / "other")
    for path in files:
        idiomkit.import_file(dataset, path)
    for path in reversed(files):
        idiomkit.import_file(other, path)
    assert entries(dataset) == entries(other) and ("cc-cedict", "多才多艺") in entries(dataset)
    assert idiomkit.import_file(dataset, files[0]).unchanged == 5


def test_a_copy_without_the_evidence_says_what_to_import_again(dataset, files):
    idiomkit.import_file(dataset, files[0])
    shutil.rmtree(dataset.folder / "evidence")
    assert "Import cedict.u8 again" in " ".join(idiomkit.import_file(dataset, files[1]).notes)


def test_importing_again_gives_the_new_golds_once(dataset, files, monkeypatch, text_of):
    with monkeypatch.context() as earlier:
        earlier.setattr(glosses, "_has_literal_half", lambda form, senses: False)
        idiomkit.import_file(dataset, files[0])
    assert entries(dataset)["cc-cedict", "嫁鸡随鸡"][0][0].startswith("marry a")
    assert idiomkit.import_file(dataset, files[0]).decision
    assert entries(dataset)["cc-cedict", "嫁鸡随鸡"][0] == ("to obey a husband",)
    before = text_of(dataset)
    idiomkit.import_file(dataset, files[0])
    assert text_of(dataset) == before
