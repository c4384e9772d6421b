"""Proofreading a scanned book through the server's routes."""

import shutil
from random import Random

import pytest

from benchmarks.proofreader import Proofreader
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.pages import Errors
from idiomkit.dataset.records import PAGES
from idiomkit.ocr.keeping.evidence import PAGE_BYTES
from idiomkit.proofreading.error_rate import error_rate
from tests.review.conftest import ENTRIES_A_PAGE, PRINTED, print_pages

SENTENCES = {word["head"]: (word["english"].rstrip("."),) for word in PRINTED}


@pytest.fixture
def reader(scanned):
    return Proofreader(scanned, "book")


@pytest.fixture
def keys(reader):
    return [page["key"] for page in reader.pages()["pages"]]


def entries_of(dataset):
    return {entry.form: entry.translations for entry in load_catalogue(dataset).entries}


def take_sentences_for_translations(reader, key):
    for entry in reader.entries(key):
        reader.decide(key, entry, "edit", translation=list(SENTENCES[entry["form"]["headword"][0]]), note=[])
    reader.check(key)


def test_a_checked_page_teaches_the_others_once_the_change_is_stored(scanned, reader, keys, text_of):
    take_sentences_for_translations(reader, keys[0])
    before = text_of(scanned)
    reader.post("/api/rereading")
    preview = reader.get("/api/rereading")
    assert (preview["pages"], preview["changed"], preview["added"], preview["removed"]) == (2, 8, 0, 0)
    assert text_of(scanned) == before
    reader.post("/api/rereading/store")
    assert entries_of(scanned) == SENTENCES


def test_ocr_learns_from_the_same_pages_in_a_fresh_clone(scanned, reader, keys, scan, run):
    take_sentences_for_translations(reader, keys[0])
    shutil.rmtree(scanned.folder / "evidence")
    for journal in scanned.folder.glob("journal.sqlite*"):
        journal.unlink()
    assert "1 checked page" in run(scanned, "ocr", scan, "--again").stdout
    assert entries_of(scanned) == SENTENCES


def test_a_page_that_was_read_rightly_changes_no_other(reader, keys):
    reader.check(keys[1])
    assert reader.reread()["changes"] == []


def test_rereading_spares_checked_pages_and_decided_entries(scanned, reader, keys):
    first, second, *_ = reader.entries(keys[1])
    reader.decide(keys[1], first, "edit", translation=["a small tiger"])
    reader.decide(keys[1], second, "delete")
    take_sentences_for_translations(reader, keys[0])
    reader.reread()
    expected = SENTENCES | {"猫": ("a small tiger",)}
    del expected["已经"]
    assert entries_of(scanned) == expected


def test_a_rereading_that_is_out_of_date_is_not_stored(reader, keys):
    take_sentences_for_translations(reader, keys[0])
    reader.post("/api/rereading")
    reader.get("/api/rereading")
    reader.decide(keys[1], reader.entries(keys[1])[0], "delete")
    with pytest.raises(RuntimeError, match="has changed since"):
        reader.post("/api/rereading/store")


def test_loose_text_becomes_an_entry_in_its_place_with_its_crop(scanned, reader, keys, run):
    before = entries_of(scanned)
    reader.decide(keys[1], reader.entries(keys[1])[1], "delete")
    words = [number for passage in reader.page(keys[1])["loose"] for number in passage["words"]]
    form = reader.post("/api/page/prefill", page=keys[1], words=words)["form"]
    assert (form["headword"], form["reading"]) == (["已经"], ["yǐjīng"])
    form["translation"] = ["already"]
    added = reader.post("/api/page/entries", page=keys[1], form=form, words=words)
    assert list(entries_of(scanned).items()) == list(before.items())
    (entry,) = load_catalogue(scanned).idioms["zh:已经"].entries
    assert entry.places == ("book.pdf page 2",) and scanned.evidence(entry.evidence)
    assert not reader.page(keys[1])["loose"]
    run(scanned, "check")
    run(scanned, "undo", added["decision"])
    assert "已经" not in entries_of(scanned)


def test_a_decision_on_an_entry_that_has_changed_is_refused(reader, keys):
    entry, revision = reader.entries(keys[0])[0], reader.page(keys[0])["revision"]
    reader.decide(keys[0], entry, "edit", tag=["place"], spelling=["圖書館"])
    with pytest.raises(RuntimeError, match="has changed since"):
        reader.decide(keys[0], entry, "delete")
    with pytest.raises(RuntimeError, match="has changed since"):
        reader.post("/api/page/check", page=keys[0], revision=revision)


def test_the_error_rate_is_of_the_pages_before_correction(scanned, reader, keys, run, tmp_path):
    reader.decide(keys[0], reader.entries(keys[0])[0], "edit", translation=["a house of books"])
    check = reader.check(keys[0])
    listing = reader.pages()
    assert [page["state"] for page in listing["pages"]] == ["checked", "read", "read"]
    assert (listing["error_rate"]["wrong"], listing["error_rate"]["entries"]) == (1, ENTRIES_A_PAGE)
    assert listing["next"] in keys[1:]
    run(scanned, "release", "1", "-o", tmp_path / "release")
    card = (tmp_path / "release/README.md").read_text("utf-8")
    assert "1 of 3" in card and "25.0%" in card
    reader.post("/api/undo", decision=check["decision"])
    assert reader.pages()["error_rate"] is None and not list(scanned.data.glob("zh/checked/*/*"))


def test_a_checked_page_teaches_any_field_and_each_counts_as_an_error(scanned, reader, keys):
    for entry in reader.entries(keys[0]):
        reader.decide(keys[0], entry, "edit", literal=entry["form"]["note"], note=[])
    reader.check(keys[0])
    assert reader.pages()["error_rate"]["wrong"] == ENTRIES_A_PAGE
    assert reader.reread()["fields"] == {"literal": 8, "note": 8}
    found = [(entry.reading, entry.literal) for entry in load_catalogue(scanned).entries]
    assert found == [(word["reading"], word["english"].rstrip(".")) for word in PRINTED]


def test_errors_that_gather_on_one_page_widen_the_interval():
    spread = error_rate([Errors(2, 20)] * 5)
    gathered = error_rate([Errors(10, 20), *[Errors(0, 20)] * 4])
    # Wilson's, for a tenth of 100 × (1.960 / 2.776)² entries
    assert (spread.low, spread.high) == pytest.approx((0.043, 0.214), abs=0.001)
    assert gathered.low < spread.low and gathered.high > 2 * spread.high


@pytest.mark.parametrize("checked", [2, 3, 5, 20])
def test_the_interval_holds_the_true_rate_though_pages_differ(checked):
    random, held = Random(checked), 0
    for _ in range(1000):
        rates = [random.betavariate(1, 9) for _ in range(checked)]  # a tenth on average
        rate = error_rate([Errors(sum(random.random() < each for _ in range(30)), 30) for each in rates])
        held += rate.low <= 0.1 <= rate.high
    assert held >= 935


def test_page_pictures_are_packed_and_made_again_from_the_scan(scanned, reader, keys, scan, run, tmp_path):
    pictures = [page.picture for page in scanned.read(PAGES)]
    assert all(scanned.evidence(each).stat().st_size <= PAGE_BYTES for each in pictures)
    run(scanned, "evidence", "pack", tmp_path / "evidence.zip")
    shutil.rmtree(scanned.folder / "evidence")
    assert reader.page(keys[0])["picture"] is None
    run(scanned, "evidence", "unpack", tmp_path / "evidence.zip")
    assert reader.page(keys[0])["picture"] == pictures[0] and reader.page(keys[0])["words"]

    shutil.rmtree(scanned.folder / "evidence")
    scanned.files(PAGES)[0].unlink()  # as in a dataset of an older format
    (scanned.folder / "idiomkit.toml").write_text("format = 2")
    before = entries_of(scanned)
    assert "3 pages" in run(scanned, "ocr", scan, "--pictures").stdout
    assert reader.page(keys[0])["picture"] and entries_of(scanned) == before


def test_a_refused_book_can_be_typed_in(browser, dataset, run, tmp_path):
    halves = PRINTED[:6], PRINTED[6:]  # whose glosses are Vietnamese
    pages = ["".join(f"<p>{word['head']} {word['other']}</p>" for word in half) for half in halves]
    refused = run(dataset, "ocr", print_pages(browser, pages, tmp_path / "book.pdf"), code=3)
    assert "Pages" in refused.stderr and not entries_of(dataset)
    reader = Proofreader(dataset, "book")
    first, _ = reader.pages()["pages"]
    assert first["state"] == "refused"
    typed = [{"headword": word["head"], "glosses": [word["other"]]} for word in halves[0]]
    reader.proofread(first["key"], typed, lambda *pair: True)
    reader.reread()
    assert list(entries_of(dataset)) == [word["head"] for word in PRINTED]


def test_a_checked_page_of_one_entry_does_no_harm_to_a_real_book(dataset, outside, run):
    """Each card has variants beside its one entry, which a parser that was taught takes for more."""
    run(dataset, "ocr", outside / "books/aead-cards", "--language", "ja", "--pages", "2-9", "--take", "1")
    reader = Proofreader(dataset, "aead-cards")
    reader.check(reader.pages()["pages"][3]["key"])
    assert len(entries_of(dataset)) == 4 and reader.reread()["changes"] == []
