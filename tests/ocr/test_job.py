"""`idiomkit ocr` on real images, with the real readers."""

import json
import shutil
import signal
import struct
import subprocess
import sys
import tarfile
import time
import zlib
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageFilter

from benchmarks.ocr_books import DEMO_ITEMS, STYLES
from benchmarks.ocr_pages import Item
from benchmarks.ocr_scores import exact_score
from idiomkit.dataset.records import DOUBTS, ENTRIES, PAGES
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.ocr.job import Overrides, read_scans
from idiomkit.ocr.readers import rapid, tesseract
from tests.ocr.conftest import INPUTS, SMALL, draw, pairs, stored


def test_the_demo_scan_is_read_with_its_evidence(dataset, run):
    result = run(dataset, "ocr", files("idiomkit.demo") / "sample-scan.png")
    assert stored(dataset) == [(item.headword, item.senses) for item in DEMO_ITEMS]
    assert "columns: 2, brackets: none, pinyin: yes, senses: semicolons" in result.stdout
    for entry in dataset.read(ENTRIES):
        assert entry.places == ("sample-scan.png",) and 0 < entry.confidence <= 1
        assert entry.raw and entry.reading
        with Image.open(dataset.evidence(entry.evidence)) as crop:
            assert crop.width > crop.height
    run(dataset, "check")


@pytest.mark.parametrize("name", STYLES)
def test_other_conventions(dataset, tmp_path, name):
    fonts = {"head_font": "NotoSerifCJK-Bold.ttc", "chinese_font": "NotoSerifCJK-Regular.ttc"}
    style = replace(STYLES[name], height=32, wear=0.15, bilevel=False, **fonts)
    (image,), truth = draw(DEMO_ITEMS, style)
    image.save(tmp_path / "page.png")
    read_scans(dataset, [tmp_path / "page.png"])
    found = stored(dataset)
    assert [form for form, _ in found] == [entry["chinese"] for entry in truth]
    assert sum(entry not in found for entry in pairs(truth)) <= 1


@pytest.mark.parametrize("turn", [90, 180, 270, 7])
def test_a_turned_page(dataset, tmp_path, turn):
    (image,), truth = draw(DEMO_ITEMS, SMALL)
    image.rotate(turn, Image.Resampling.BICUBIC, expand=True).save(tmp_path / "page.png")
    read_scans(dataset, [tmp_path / "page.png"], reader="rapidocr")
    assert stored(dataset) == pairs(truth)


def test_two_tables_side_by_side(dataset, tmp_path, run):
    style = replace(SMALL, table=True, columns=2, width=54, height=22, stop=".")
    (image,), truth = draw(DEMO_ITEMS, style)
    image.save(tmp_path / "page.png")
    run(dataset, "ocr", tmp_path / "page.png")
    assert stored(dataset) == pairs(truth)


def test_tesseract_alone(dataset, book, drawn, run):
    run(dataset, "ocr", book, "--reader", "tesseract")
    assert sum(entry in stored(dataset) for entry in pairs(drawn[1])) >= len(drawn[1]) - 2


def test_pages_read_apart_join_up_and_a_repeat_changes_nothing(dataset, book, drawn, run, text_of):
    run(dataset, "ocr", book, "--pages", "2")
    assert any(doubt.kind == "stray lines" for doubt in dataset.read(DOUBTS))
    assert "belong to no entry" in run(dataset, "audit", "--json").stdout
    assert read_scans(dataset, [book]).read_now == 2
    assert stored(dataset) == pairs(drawn[1])
    assert any(len(entry.places) == 2 for entry in dataset.read(ENTRIES))
    assert all(doubt.idiom for doubt in dataset.read(DOUBTS))

    before = text_of(dataset)
    assert read_scans(dataset, [book]).read_now == 0
    assert read_scans(dataset, [book], pages="2").read_now == 0
    assert text_of(dataset) == before
    (dataset.folder / "journal.sqlite").unlink()
    shutil.rmtree(dataset.folder / "evidence")
    assert "3 pages already in the dataset" in run(dataset, "ocr", book).stderr
    assert text_of(dataset) == before
    run(dataset, "ocr", book, "--again", "--pages", "2")
    assert text_of(dataset) == before


def test_a_new_scan_of_a_page_replaces_the_old(dataset, book, drawn):
    read_scans(dataset, [book], reader="rapidocr")
    drawn[0][1].point(lambda grey: grey - grey // 20).save(book / "2.png")
    assert read_scans(dataset, [book], reader="rapidocr").read_now == 1
    assert stored(dataset) == pairs(drawn[1])


def test_a_killed_run_resumes(dataset, book, drawn):
    def pages_done():
        with dataset.journal() as journal:
            return len(journal.done("ocr/book"))

    assert pages_done() == 0
    command = [sys.executable, "-m", "idiomkit", "-C", dataset.folder, "ocr", book, "--jobs", "1"]
    with subprocess.Popen(command) as process:
        while not pages_done() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    done = pages_done()
    assert done and read_scans(dataset, [book]).read_now == 3 - done
    assert stored(dataset) == pairs(drawn[1])


def test_a_preview_adds_nothing(dataset, book, run, text_of, tmp_path):
    run(dataset, "ocr", book, "--pages", "1", "--preview", tmp_path / "preview")
    with Image.open(tmp_path / "preview/book-0001.png") as picture:
        colours = {colour for _, colour in picture.getcolors(2**24)}
    assert (0x1F, 0x6F, 0xD6) in colours and (0x11, 0x89, 0x3B) in colours
    assert not text_of(dataset)


def huge_png(path):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 13_000, 13_000, 1, 0, 0, 0, 0))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(99))) + chunk(b"IEND", b"")
    )


def encrypted_pdf(path):
    Image.new("L", (50, 50)).save(path)
    keys = (
        f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<33> <33>]"
    )
    start, trailer, end = path.read_bytes().rpartition(b"trailer\n<<")
    path.write_bytes(start + trailer + keys.encode() + end)


def photo(path):
    noise = np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8)
    Image.fromarray(noise).resize((1200, 900), Image.Resampling.BICUBIC).filter(ImageFilter.DETAIL).save(path)


def cut_short(path):
    photo(path)
    path.write_bytes(path.read_bytes()[:20_000])


BAD_FILES = {
    "empty.png": (lambda path: path.touch(), "the file is empty"),
    "text.png": (lambda path: path.write_text("no image"), "not a readable PNG"),
    "short.jpg": (cut_short, "the image is damaged"),
    "short.pdf": (cut_short, "the PDF is damaged or cut short"),
    "locked.pdf": (encrypted_pdf, "the PDF is encrypted"),
    "huge.png": (huge_png, "past the limit of 150 million pixels"),
    "photo.jpg": (photo, "no text was found"),
    "blank.png": (lambda path: Image.new("L", (900, 1200), 235).save(path), "the page is blank"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_its_message_and_changes_nothing(dataset, tmp_path, run, text_of, name):
    make, message = BAD_FILES[name]
    make(tmp_path / name)
    said = run(dataset, "ocr", tmp_path / name, code=3).stderr
    assert name in said and message in said
    assert not text_of(dataset) and not (dataset.folder / "evidence").exists()


def test_bad_files_cost_no_other_page(dataset, book, drawn, run):
    for name, (make, _) in BAD_FILES.items():
        make(book / name)
    said = run(dataset, "ocr", book, code=3).stderr
    assert all(message in said for _, message in BAD_FILES.values())
    assert stored(dataset) == pairs(drawn[1])
    assert {doubt.text for doubt in dataset.read(DOUBTS) if not doubt.idiom} == set(BAD_FILES) - {"blank.png"}


def test_a_page_that_times_out_is_not_empty(dataset, book, drawn, run):
    run(dataset, "ocr", book, "--pages", "1-2")
    assert "3.png: not read within" in run(dataset, "ocr", book, "--timeout", "1e-6", code=5).stderr
    assert "3.png" in [doubt.text for doubt in dataset.read(DOUBTS)]
    run(dataset, "ocr", book)
    assert "3.png" not in [doubt.text for doubt in dataset.read(DOUBTS)]
    assert stored(dataset) == pairs(drawn[1])


def test_a_missing_tesseract_or_language_names_its_install(dataset, book, run, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert tesseract.install_command(["eng"]) in run(dataset, "ocr", book, code=4).stderr
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Tesseract is not installed" in run(dataset, "ocr", book, code=4).stderr
    run(dataset, "ocr", book, "--reader", "rapidocr", "--pages", "1")


def test_tesseract_reports_a_timeout_and_a_crash(drawn):
    with pytest.raises(tesseract.TesseractError, match="did not finish"):
        tesseract.read_words(drawn[0][0], timeout=1e-4)
    with pytest.raises(tesseract.TesseractError, match="failed"):
        tesseract.read_words(drawn[0][0], ["no-such-language"])


@pytest.mark.parametrize(
    "options",
    [
        ["--pages", "9"],
        ["--senses", "often"],
        ["--brackets", "["],
        ["--source", "deepl"],
        ["--order", "gloss"],
        ["--reader", "llm"],
        ["--model", "m"],
        ["--send", "text"],
        ["--language", "ko", "--reader", "rapidocr"],
    ],
)
def test_wrong_usage(dataset, book, run, text_of, options):
    run(dataset, "ocr", book, *options, code=2)
    assert not text_of(dataset)


@pytest.mark.parametrize(("style", "exact"), [("clean", 0.99), ("worn", 0.99), ("poor", 0.96)])
def test_the_sample_books(dataset, outside, run, tmp_path, style, exact):
    folder = outside / "scans" / style
    run(dataset, "ocr", folder)
    run(dataset, "export", "--format", "petci-raw", "-o", tmp_path / "raw.json")
    truth, result = (json.loads(path.read_bytes()) for path in (folder / "truth.json", tmp_path / "raw.json"))
    score = exact_score(truth, result)
    assert min(score["headword_recall"], score["headword_precision"]) >= 0.98
    assert score["translation_exact"] >= exact and score["english_cer"] < 0.001


def test_the_foochow_table(dataset, outside):
    folder = outside / "scans/foochow"
    read_scans(dataset, [folder])
    rows = [row.split("\t") for row in (folder / "rows.tsv").read_text("utf-8").strip().split("\n")]
    found = [(form, "; ".join(senses)) for form, senses in stored(dataset)]
    right = [any(form.startswith(start) and gloss in text for form, text in found) for start, gloss in rows]
    assert sum(right) >= 24  # of 30


def test_pixels_that_are_not_square(dataset):
    read_scans(dataset, [INPUTS / "300x150dpi.tif"])
    assert [len(senses) for _, senses in stored(dataset)] == [2] * 6


def test_a_source_that_format_1_wrote_is_neither_read_again_nor_doubled(outside, run, tmp_path):
    with tarfile.open(outside / "released/58680a3.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    dataset = Dataset(tmp_path / "dataset")
    before = [(entry.key, entry.form) for entry in dataset.read(ENTRIES, source="book")]
    page = [outside / "scans/poor/page-01.jpg"]
    assert read_scans(dataset, page, source="book").held == 1
    summary = read_scans(dataset, page, source="book", overrides=Overrides(pinyin=True))
    assert summary.entries and not summary.read_now
    assert [(entry.key, entry.form) for entry in dataset.read(ENTRIES, source="book")] == before
    run(dataset, "check")


def test_a_source_of_format_1_is_neither_read_again_nor_doubled(dataset, book, run):
    """It listed no pages, its entries had no regions, and its journal had only the boxes of lines."""
    read_scans(dataset, [book])
    entries = [replace(entry, regions=()) for entry in dataset.read(ENTRIES)]
    with dataset.transaction() as transaction:
        transaction.write(ENTRIES, entries, language="zh", source="book")
        transaction.write(PAGES, [], language="zh", source="book")
    with dataset.journal() as journal:
        pages = {key.split()[0]: journal.get("ocr/book", key)["page"] for key in journal.done("ocr/book")}
    (dataset.folder / "journal.sqlite").unlink()
    with dataset.journal() as journal:
        for key, page in pages.items():
            lines = [{name: value for name, value in line.items() if name != "xs"} for line in page["lines"]]
            former = {"lines": lines, "size": page["size"], "picture": page["picture"]}
            settings = "Settings(engine='both', table=False, columns=None)"
            journal.put("ocr/book", key, {"settings": settings, "page": former})

    assert read_scans(dataset, [book]).held == 3
    summary = read_scans(dataset, [book], overrides=Overrides(pinyin=True))
    assert summary.entries and not summary.read_now
    assert [(each.key, each.form) for each in dataset.read(ENTRIES)] == [
        (each.key, each.form) for each in entries
    ]
    run(dataset, "check")


def test_missing_evidence_loses_no_link(dataset, book, text_of):
    read_scans(dataset, [book], reader="rapidocr")
    before = text_of(dataset)
    shutil.rmtree(dataset.folder / "evidence")
    assert not read_scans(dataset, [book]).read_now and text_of(dataset) == before
    read_scans(dataset, [book], again=True, pages="1")
    assert text_of(dataset) == before and dataset.evidence(next(dataset.read(ENTRIES)).evidence)


def test_a_doubt_names_its_entry_and_boxes_its_word(dataset, tmp_path):
    (image,), _ = draw([Item("画蛇添足", ["gild the lily", "add feet to a zorble"])], SMALL)
    image.save(tmp_path / "page.png")
    read_scans(dataset, [tmp_path / "page.png"], reader="rapidocr")
    (entry,), (doubt,) = dataset.read(ENTRIES), dataset.read(DOUBTS)
    assert (doubt.entry, doubt.kind, len(doubt.boxes)) == (entry.key, "misreading", 1)
    with Image.open(dataset.evidence(doubt.evidence)) as crop:
        word = crop.convert("L").crop(np.multiply(doubt.boxes[0], crop.size * 2).tolist())
    assert rapid.read_line(np.array(word), word.height / 2.4).line.text == "zorble"


def test_a_spending_cap_is_refused_where_no_model_is_asked(dataset, run, tmp_path):
    (scan := tmp_path / "book.pdf").write_bytes(b"")
    assert "--max-cost is only for --reader llm" in run(dataset, "ocr", scan, "--max-cost", 1, code=2).stderr
