"""A page keeps its id, and all work on it, whatever becomes of its file."""

import shutil
from dataclasses import replace

import pytest

from benchmarks.proofreader import Proofreader
from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import DOUBTS, PAGES, SOURCES, Doubt, Region
from idiomkit.dataset.storage.folder import Dataset
from tests import pages


def entries(dataset):
    return {entry.id: (entry.form, entry.translations) for entry in load_catalogue(dataset).entries}


def states(dataset):
    return [(page["place"], page["state"]) for page in Proofreader(dataset, "book").pages()["pages"]]


@pytest.fixture
def ocr(dataset, run, bound, tmp_path):
    """A function that reads a file into the source "book", after saving any pages in it."""

    def ocr(names, *options, file="book.pdf"):
        path = bound(names.split(), tmp_path / file) if names else tmp_path / file
        return run(dataset, "ocr", path, "--source", "book", "--jobs", 1, *options)

    return ocr


@pytest.fixture
def worked(dataset, ocr, run):
    """Two pages with decisions of each kind. The second is checked."""
    ocr("A B")
    run(dataset, "correct", "画蛇添足", "overdo it", "overdo things")
    run(dataset, "remove", "手足无措", "--yes")
    run(dataset, "entry", "join", "半途而废")
    run(dataset, "entry", "add", "多此一举", "-t", "needless", "--source", "book", "--after", "守株待兔")
    reader = Proofreader(dataset, "book")
    reader.check(reader.pages()["pages"][1]["key"])
    return entries(dataset)


@pytest.mark.parametrize(
    ("names", "file", "expected"),
    [
        ("A B", "book.pdf", ["read", "checked"]),
        ("A2 B2", "second scan.pdf", ["read", "checked"]),
        ("A C B", "book.pdf", ["read", "read", "checked"]),
        ("B2 A", "book.pdf", ["checked", "read"]),
    ],
)
def test_pages_that_are_saved_again_moved_or_renamed(
    dataset, worked, ocr, run, text_of, names, file, expected
):
    assert "2 pages recognised" in ocr(names, file=file).stderr
    now = entries(dataset)
    assert worked.items() <= now.items()
    assert {now[key][0] for key in now.keys() - worked.keys()} == set(
        pages.PAGES["C"] if "C" in names else ()
    )
    assert states(dataset) == [(f"{file} page {number}", state) for number, state in enumerate(expected, 1)]
    places = {place for entry in load_catalogue(dataset).entries for place in entry.places}
    assert places == {place for place, _ in states(dataset)}
    assert run(dataset, "check").stdout == ""
    before = text_of(dataset)
    ocr("", file=file)
    assert text_of(dataset) == before


def test_a_new_scan_may_be_read_in_parts_and_in_a_clone(dataset, worked, ocr):
    shutil.rmtree(dataset.folder / "evidence")
    (dataset.folder / "journal.sqlite").unlink()
    ocr("A2 B2", "--pages", "2")
    ocr("")
    assert entries(dataset) == worked and [state for _, state in states(dataset)] == ["read", "checked"]


def test_a_renamed_scan_takes_a_new_reading_which_can_be_undone(dataset, worked, ocr, run, tmp_path, text_of):
    (tmp_path / "book.pdf").rename(tmp_path / "001.pdf")
    ocr("", file="001.pdf")
    before = text_of(dataset)
    decision = ocr("", "--senses", "none", file="001.pdf").stderr.split("idiomkit undo ")[1].split()[0]
    read_anew = dict(entries(dataset).values())
    assert read_anew["守株待兔"] == ("wait for windfalls; trust to luck",)
    assert read_anew["画蛇添足"] == ("gild the lily", "overdo things")
    clone = Dataset(shutil.copytree(dataset.folder, tmp_path / "clone", ignore=lambda *_: ["journal.sqlite"]))
    run(clone, "undo", decision)
    assert entries(clone) == worked

    run(dataset, "correct", "守株待兔", "luck", "chance")
    assert "chance" in run(dataset, "undo", decision, code=3).stderr
    run(dataset, "undo", list_decisions(dataset)[0].id)
    reader = Proofreader(dataset, "book")
    check = reader.check(reader.pages()["pages"][0]["key"])["decision"]
    assert "checked 001.pdf page 1" in run(dataset, "undo", decision, code=3).stderr
    run(dataset, "undo", check)
    run(dataset, "undo", decision)
    assert text_of(dataset) == before


def test_a_rereading_in_pages_is_a_decision(dataset, ocr):
    ocr("A B", "--senses", "none")
    reader = Proofreader(dataset, "book")
    first = reader.pages()["pages"][0]["key"]
    truth = [{"headword": form, "glosses": text.split("; ")} for form, text in pages.PAGES["A"].items()]
    reader.proofread(first, truth, lambda *_: False)
    with dataset.transaction() as transaction:  # so that only the checked page says how senses are divided
        transaction.save_source(replace(next(dataset.read(SOURCES)), settings={}))
    before = entries(dataset)
    assert reader.reread()["changed"] == 4 and entries(dataset) != before
    assert "read 1 of the pages" in reader.post("/api/undo")["said"]
    assert entries(dataset) == before


def test_a_volume_with_the_same_file_names_leaves_the_first_its_doubts(dataset, ocr):
    ocr("A", file="one/1.pdf")
    (page,) = dataset.read(PAGES)
    stray = Doubt(
        "", "book", "other", "a stray", "?", 0.5, place=page.place, regions=(Region(page.key, 0, 0, 9, 9),)
    )
    with dataset.transaction() as transaction:
        transaction.write(DOUBTS, [stray], language="zh", source="book")
    ocr("B", file="two/1.pdf")
    assert stray in dataset.read(DOUBTS) and len(entries(dataset)) == 8


def test_an_update_leaves_scanned_entries(dataset, ocr, bring):
    ocr("A")
    scanned = entries(dataset)
    bring(
        "idiom,translation\n一心一意,devoted\n画蛇添足,spoil it\n守株待兔,trust to luck\n",
        "extra.csv",
        "--source",
        "book",
    )
    reader = Proofreader(dataset, "book")
    reader.check(reader.pages()["pages"][0]["key"])
    ocr("")
    bring("idiom,translation\n一心一意,wholehearted\n", "extra.csv", "--source", "book", "--update")
    now = entries(dataset)
    assert scanned.items() <= now.items() and ("一心一意", ("wholehearted",)) in now.values()


def test_a_renamed_file_is_no_second_source(dataset, worked, run, tmp_path):
    assert '"book"' in run(dataset, "ocr", (tmp_path / "book.pdf").rename(tmp_path / "new name.pdf")).stdout
    assert entries(dataset) == worked


def test_entries_that_were_typed_in_do_not_hide_a_page(dataset, ocr, run):
    ocr("A")
    for form in (*pages.PAGES["B"], *pages.PAGES["C"]):
        run(dataset, "entry", "add", form, "-t", "as the errata slip has it", "--source", "book")
    assert "1 page recognised" in ocr("A2").stderr


def test_a_checked_page_of_joined_entries_does_not_teach_that_there_are_none(dataset, ocr, run):
    ocr("C", "--senses", "semicolons")
    run(dataset, "entry", "join", "一石二鸟")
    run(dataset, "entry", "join", "杯弓蛇影")
    run(dataset, "correct", "井底之蛙", "a narrow mind", "of narrow outlook")
    reader = Proofreader(dataset, "book")
    reader.check(reader.pages()["pages"][0]["key"])
    ocr("C B")
    assert pages.PAGES["B"].keys() <= {form for form, _ in entries(dataset).values()}


def test_a_checked_page_without_entries_is_recognised_by_its_own_text_alone(dataset, ocr):
    ocr("A preface")
    reader = Proofreader(dataset, "book")
    reader.check(reader.pages()["pages"][1]["key"])
    assert "2 pages recognised" in ocr("A2 preface2").stderr
    ocr("A B")
    assert [state for _, state in states(dataset)] == ["read", "read", "checked"]
    assert pages.PAGES["B"].keys() <= {form for form, _ in entries(dataset).values()}
