"""Books in many layouts and three languages: as PDFs with a text layer, as scans, and real ones."""

import json

import pytest

from benchmarks.ocr import LANGUAGES
from benchmarks.ocr_layouts import LAYOUTS, scanned, truth
from benchmarks.ocr_scores import pinned
from idiomkit.dataset.records import DOUBTS, ENTRIES, SOURCES, Example
from idiomkit.ocr.job import read_scans
from tests.ocr.conftest import INPUTS, right_entries, stored


def wanted(name):
    return [(entry["headword"], entry["glosses"]) for entry in truth(LAYOUTS[name])]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_inferred(dataset, printed, name):
    summary = read_scans(dataset, [printed / f"{name}.pdf"], language=LAYOUTS[name].language)
    assert stored(dataset) == wanted(name)
    assert [entry.reading for entry in dataset.read(ENTRIES)] == [
        entry["reading"] for entry in truth(LAYOUTS[name])
    ]
    assert summary.flagged <= 2 and not any(entry.repairs for entry in dataset.read(ENTRIES))


@pytest.mark.parametrize("name", ["kanji-column", "korean-running", "centred"])
def test_a_scan_is_read_as_its_text_layer_is(dataset, printed, tmp_path, run, name):
    scanned(printed / f"{name}.pdf")[0].save(tmp_path / "page.png")
    run(dataset, "ocr", tmp_path / "page.png", "--language", LAYOUTS[name].language)
    assert sum(entry not in stored(dataset) for entry in wanted(name)) <= 1
    assert {entry.idiom[:2] for entry in dataset.read(ENTRIES)} == {LAYOUTS[name].language}
    run(dataset, "check")


def test_examples_spellings_and_parts_of_speech_keep_their_fields(dataset, printed):
    for name in ("ruled", "textbook", "headword-last"):
        read_scans(dataset, [printed / f"{name}.pdf"])
    first = {
        name: next(dataset.read(ENTRIES, source=name)) for name in ("ruled", "textbook", "headword-last")
    }
    example = Example("他在图书馆看书。", "He is reading in the library.")
    assert first["ruled"].examples == first["headword-last"].examples == (example,)
    assert first["ruled"].spellings == ("圖書館",) and first["textbook"].tags == ("n.",)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("no-english", "the glosses are not English"),
        ("no-headwords", "no Chinese headword"),
        ("kana-brackets", "Give --language ja"),
        ("hanja", "Give --language ko"),
    ],
)
def test_a_book_that_gives_no_entries_is_refused_with_advice(dataset, printed, run, text_of, name, said):
    message = run(dataset, "ocr", printed / f"{name}.pdf", code=3).stderr
    assert said in message and "no text was found" not in message
    assert not text_of(dataset)


def test_high_agreement_vouches_for_a_page_of_much_prose(dataset, printed):
    read_scans(dataset, [printed / "mostly-prose.pdf"])
    assert stored(dataset) == wanted("textbook")


def test_such_a_page_is_not_stored_where_the_lexicon_cannot_check_it(dataset, printed, run, text_of):
    said = run(dataset, "ocr", printed / "korean-prose.pdf", "--language", "ko", code=3).stderr
    assert "belongs to no entry" in said and "--teach FILE" in said and not text_of(dataset)


def test_korean_in_serif_type_keeps_every_syllable(dataset):
    read_scans(dataset, [INPUTS / "17-korean-serif.png"], language="ko")
    found = list(dataset.read(ENTRIES))
    assert (found[0].form, found[0].reading) == ("그림의 떡", "")
    assert sum(entry.form.count("의") for entry in found) == 9


def test_a_refused_page_costs_no_other(dataset, printed, run):
    result = run(dataset, "ocr", printed / "textbook.pdf", printed / "no-english.pdf", "--source", "book")
    assert stored(dataset) == wanted("textbook") and "not English" in result.stderr
    assert [doubt.place for doubt in dataset.read(DOUBTS) if doubt.kind == "page"] == [
        "no-english.pdf page 1"
    ]


def test_overrides_are_remembered_until_forgotten(dataset, printed, run, text_of):
    book = printed / "kana-column.pdf"
    run(dataset, "ocr", book, "--language", "ja", "--senses", "none")
    assert ("高い", ["high; expensive"]) in stored(dataset)
    (source,) = dataset.read(SOURCES)
    assert source.settings["overrides"] == {"senses": ["none"]}
    assert source.settings["conventions"]["layout"] == "table"
    before, keys = text_of(dataset), [entry.key for entry in dataset.read(ENTRIES)]
    run(dataset, "ocr", book)
    assert text_of(dataset) == before
    run(dataset, "ocr", book, "--forget")
    assert stored(dataset) == wanted("kana-column") and keys == [entry.key for entry in dataset.read(ENTRIES)]


def test_taught_entries_decide_how_the_book_is_read(dataset, printed, run, tmp_path, text_of):
    typed = "idiom,translation\n图书馆,library\n买,to buy\n高兴,glad\n高兴,happy\n"
    (tmp_path / "typed.csv").write_text(typed, "utf-8")
    said = run(dataset, "ocr", printed / "two-glosses.pdf", "--teach", tmp_path / "typed.csv").stderr
    found = dict(stored(dataset))
    assert [found[form] for form in ("猫", "高兴", "电话")] == [
        ["cat"],
        ["glad", "happy"],
        ["telephone", "phone call"],
    ]
    assert "do not come out as taught" not in said
    before = text_of(dataset)
    run(dataset, "ocr", printed / "two-glosses.pdf")
    assert text_of(dataset) == before


def test_teaching_vouches_for_a_page_and_names_what_it_cannot_find(dataset, printed, run, tmp_path):
    (tmp_path / "absent.csv").write_text("idiom,translation\n画蛇添足,gild the lily\n", "utf-8")
    book = printed / "mostly-prose.pdf"
    assert (
        "None of the taught" in run(dataset, "ocr", book, "--teach", tmp_path / "absent.csv", code=3).stderr
    )
    (tmp_path / "some.csv").write_text("idiom,translation\n图书馆,library\n画蛇添足,gild the lily\n", "utf-8")
    assert "as taught: 画蛇添足." in run(dataset, "ocr", book, "--teach", tmp_path / "some.csv").stderr
    assert stored(dataset) == wanted("textbook")


@pytest.mark.parametrize(
    "name", ["ko1956", "hanyu-jiaocheng", "hsk6-list", "taekim2012", "korean6000", "nihongo-nouns"]
)
def test_real_books_keep_their_pinned_figures(dataset, outside, name):
    folder = outside / "books" / name
    read_scans(dataset, [folder], language=LANGUAGES.get(name, "zh"))
    assert right_entries(dataset, json.loads((folder / "truth.json").read_bytes())) >= pinned("books")[name]


def test_a_dictionary_of_proverbs_has_every_field(dataset, outside):
    folder = outside / "more-books/typeset-proverbs"
    read_scans(dataset, [folder], pages="1")
    third = list(dataset.read(ENTRIES))[2]
    assert (third.form, third.reading, third.literal) == ("若隐若现", "Ruò yǐn ruò xiàn", "Looming")
    assert third.translations == ("partly hidden and partly visible",) and third.note.startswith("Said of")
