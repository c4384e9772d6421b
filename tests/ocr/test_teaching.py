"""What a person has typed of a book decides how it is read, now and later."""

import shutil

import pypdfium2
import pytest

from idiomkit.collectors.web.browser import chromium
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.pages import Book
from idiomkit.dataset.records import ENTRIES, LESSONS, SOURCES, TypedEntry
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.ocr.job import read_scans
from idiomkit.ocr.pages.scans import list_pages
from idiomkit.ocr.teaching.lessons import typed_entries
from idiomkit.proofreading import decisions
from idiomkit.proofreading.pages import OpenPage
from tests.ocr.typed import entries, parse

# Nothing on the page says which of the two English lines is wanted
RECORDS = [
    ("画蛇添足", "gild the lily", "spoil a thing by adding to it"),
    ("守株待兔", "trust to luck", "wait for gains without working"),
    ("井底之蛙", "a big fish in a small pond", "someone who has seen little"),
    ("对牛弹琴", "cast pearls before swine", "talk to the wrong audience"),
    ("亡羊补牢", "better late than never", "act to prevent a further loss"),
    ("一石二鸟", "two birds with one stone", "gain two ends by a single act"),
    ("入乡随俗", "when in Rome", "follow the customs of a place"),
    ("半途而废", "throw in the towel", "leave a task unfinished"),
    ("雪中送炭", "a friend in need", "give help when it is needed"),
    ("熟能生巧", "practice makes perfect", "grow skilled by repetition"),
]
FIRST, SECOND = RECORDS[:6], RECORDS[6:]


@pytest.fixture(scope="module")
def volumes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("volumes")
    with chromium() as browser:
        page = browser.new_page()
        for name, records in {"1.pdf": FIRST, "2.pdf": SECOND}.items():
            printed = (f"<p><b>{form}</b><br>[P] {first}<br>[Q] {second}" for form, first, second in records)
            page.set_content('<html lang="zh"><meta charset="utf-8">' + "".join(printed))
            page.pdf(path=folder / name)
    for column in (1, 2):
        rows = "".join(f"{record[0]},{record[column]}\n" for record in FIRST[:3])
        (folder / f"{column}.csv").write_text("idiom,translation\n" + rows, "utf-8")
    return folder


def read(dataset):
    return [(entry.form, *entry.translations) for entry in dataset.read(ENTRIES, source="book")]


def column_of(records, column):
    return [(record[0], record[column]) for record in records]


@pytest.mark.parametrize("column", [1, 2])
def test_the_typed_field_becomes_the_translation(dataset, volumes, run, column):
    said = run(dataset, "ocr", volumes / "1.pdf", "--source", "book", "--teach", volumes / f"{column}.csv")
    assert read(dataset) == column_of(FIRST, column)
    assert "nearest to 3 typed entries" in said.stdout
    run(dataset, "check")


@pytest.mark.parametrize("column", [1, 2])
def test_a_fresh_clone_reads_a_later_volume_as_taught(dataset, volumes, tmp_path_factory, column):
    read_scans(dataset, [volumes / "1.pdf"], source="book", teach=volumes / f"{column}.csv")
    folder = tmp_path_factory.mktemp("clone") / "dataset"
    shutil.copytree(dataset.folder, folder, ignore=shutil.ignore_patterns("journal.*", "evidence", "derived"))
    read_scans(clone := Dataset(folder), [volumes / "2.pdf"], source="book")
    assert read(clone) == column_of(RECORDS, column)


def test_forgetting_reads_the_book_as_if_untaught(dataset, volumes):
    read_scans(dataset, [volumes / "1.pdf"], source="book")
    untaught = read(dataset)
    for column in (1, 2):
        read_scans(dataset, [volumes / "1.pdf"], source="book", teach=volumes / f"{column}.csv")
        read_scans(dataset, [volumes / "1.pdf"], source="book", forget=True)
        assert read(dataset) == untaught and not list(dataset.read(LESSONS))


def test_lessons_go_with_their_source(dataset, volumes, run):
    read_scans(dataset, [volumes / "1.pdf"], source="book", teach=volumes / "2.csv")
    assert list(dataset.read(LESSONS))
    run(dataset, "remove", "--source", "book", "--yes")
    assert not list(dataset.read(LESSONS))


def test_typed_translations_may_be_word_for_word(tmp_path):
    words = {"天气": "weather", "下雪": "to snow", "公园": "public park", "明天": "tomorrow", "冷": "cold"}
    rows = "".join(f"{form},{gloss}\n" for form, gloss in words.items())
    (typed := tmp_path / "typed.csv").write_text("idiom,translation\n" + rows, "utf-8")
    assert {entry.form: entry.translations[0] for entry in typed_entries(typed, "zh")} == words


def test_a_part_of_a_line_is_learnt():
    text = "\n".join(f"{form} {first} = {second}" for form, first, second in RECORDS)
    typed = [TypedEntry(form, (second,)) for form, _, second in RECORDS[:4]]
    assert entries(text, typed=typed) == {form: [second] for form, _, second in RECORDS}


@pytest.mark.parametrize("detail", ["literal", "note", "citation"])
@pytest.mark.parametrize(
    "record",
    [
        "{form} {other}; {gloss}",
        "{form} {gloss} <{other}>",
        "{form} {gloss} @ {other}",
        "{form}\n[P] {other}\n[Q] {gloss}\n",
    ],
)
def test_any_field_is_learnt_however_it_is_set(record, detail):
    text = "\n".join(record.format(form=form, other=other, gloss=gloss) for form, other, gloss in RECORDS)
    typed = [TypedEntry(form, (gloss,), **{detail: other}) for form, other, gloss in RECORDS[:4]]
    found = parse(text, typed=typed)
    assert [
        (each.headword.form, getattr(each, detail), *(s.text for s in each.senses)) for each in found
    ] == RECORDS


def test_a_taught_field_leaves_the_others_as_they_were_read():
    text = "\n".join(
        f"{form} (lit) {literal}; (fig) {gloss}. [From a tale of the Han.]"
        for form, literal, gloss in RECORDS
    )
    typed = [
        TypedEntry(form, (gloss,), literal=literal, citation="From a tale of the Han")
        for form, literal, gloss in RECORDS[:4]
    ]
    found = [(each.literal, each.note, each.citation) for each in parse(text, typed=typed)]
    assert found == [(literal, "", "From a tale of the Han") for _, literal, _ in RECORDS]


def test_a_reading_that_reproduces_no_typed_entry_is_not_stored(dataset, volumes, run, tmp_path, text_of):
    (typed := tmp_path / "typed.csv").write_text(
        "idiom,translation\n画蛇添足,a thing by\n守株待兔,gains without\n", "utf-8"
    )
    said = run(dataset, "ocr", volumes / "1.pdf", "--teach", typed, code=3).stderr
    assert "none of the typed entries" in said and not text_of(dataset)


def undo_the_last(dataset, run):
    run(dataset, "undo", read_corrections(dataset)[-1].decision)


def test_undo_brings_back_what_was_taught_or_forgotten(dataset, volumes, run):
    book = "ocr", volumes / "1.pdf", "--source", "book"
    run(dataset, *book, "--teach", volumes / "2.csv")
    for change in (["--teach", volumes / "1.csv"], ["--forget"]):
        lessons = list(dataset.read(LESSONS))
        run(dataset, *book, *change)
        assert read(dataset) != column_of(FIRST, 2)
        undo_the_last(dataset, run)
        assert list(dataset.read(LESSONS)) == lessons
        run(dataset, *book)
        assert read(dataset) == column_of(FIRST, 2)


def test_undo_leaves_the_settings_that_a_later_run_gave(dataset, volumes, run):
    for column in (1, 2):
        run(dataset, "ocr", volumes / "1.pdf", "--source", "book", "--teach", volumes / f"{column}.csv")
    run(dataset, "ocr", volumes / "2.pdf", "--source", "book", "--senses", "none")
    undo_the_last(dataset, run)
    [source] = dataset.read(SOURCES)
    assert source.settings["overrides"] == {"senses": ["none"]}


def test_a_source_has_one_language(dataset, volumes, run):
    run(dataset, "ocr", volumes / "1.pdf", "--source", "book")
    refused = run(dataset, "ocr", volumes / "2.pdf", "--source", "book", "--language", "ja", code=2)
    assert "was read as Chinese" in refused.stderr


def test_volumes_of_one_name_are_told_apart(volumes, tmp_path):
    for number in "12":
        (tmp_path / number).mkdir()
        shutil.copy(volumes / f"{number}.pdf", tmp_path / number / "book.pdf")
    pages = list_pages([tmp_path / "1/book.pdf", tmp_path / "2/book.pdf", tmp_path / "2/book.pdf"])
    assert [page.place for page in pages] == ["1/book.pdf page 1", "2/book.pdf page 1"]


def test_a_page_that_was_scanned_twice_loses_no_line(dataset, volumes, run, tmp_path):
    book = pypdfium2.PdfDocument.new()
    for name in ("1.pdf", "2.pdf", "2.pdf"):
        book.import_pages(pypdfium2.PdfDocument(volumes / name))
    book.save(tmp_path / "book.pdf")
    run(dataset, "ocr", tmp_path / "book.pdf", "--teach", volumes / "2.csv")
    assert set(read(dataset)) == set(column_of(RECORDS, 2))


def test_a_page_that_one_branch_checked_and_another_read_anew_is_a_fault(dataset, volumes, run, git):
    def check_the_page():
        book = Book.load(dataset, "book", "zh")
        decisions.check(OpenPage(dataset, book, next(iter(book.pages))))

    teach = "ocr", volumes / "1.pdf", "--source", "book", "--teach"
    run(dataset, *teach, volumes / "1.csv")
    git.commit()
    git("checkout", "-qb", "checked")
    check_the_page()
    git.commit()
    git("checkout", "-q", "main")
    run(dataset, *teach, volumes / "2.csv")
    git.commit()
    git("merge", "--no-edit", "checked")
    fault = run(dataset, "check", code=1).stdout
    assert "1.pdf page 1 was decided in two ways" in fault
    run(dataset, "undo", fault.partition("undo ")[2].partition(",")[0])
    check_the_page()
    assert run(dataset, "check").stdout == ""
