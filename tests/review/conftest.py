import io
import shutil
import threading
from contextlib import ExitStack

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from benchmarks.ocr_layouts import FIELDS, WORDS
from idiomkit.collectors.web.browser import chromium
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import DOUBTS, ENTRIES, RESULTS, Doubt, Entry, Result, Snapshot, Source
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.ocr.job import read_scans
from idiomkit.review.queue import ReviewQueue
from idiomkit.review.server import listening

expect.set_options(timeout=20_000)

LISTENING = """async () => {
  const [intent, { pause }] = await Promise.all([import("/static/intent.js"), import("/static/server.js")]);
  do await pause(100); while (!intent.isListening() || document.body.ariaBusy === "true");
}"""
PRINTED = [dict(zip(FIELDS, line.split("|"), strict=True)) for line in WORDS["zh"].split("\n")]
ENTRIES_A_PAGE = 4
RECORD = "<p><big><b>{head}</b></big> {reading}<br>Meaning: {gloss}<br>Usage: {english}</p>"

MARKUP = '<img src=x onerror="document.title=1"> luck'
BOOK = {
    "画蛇添足": ("gild the lity", "ruin it by", "adding too much"),
    "对牛弹琴": ("cast pearls before swine waste one's breath", MARKUP),
    "守珠待兔": ("trust to luck",),
}


@pytest.fixture
def doubts(dataset):
    """A small dataset, and its stored doubts by name, in the order of the queue."""
    crop, picture = io.BytesIO(), Image.new("RGB", (320, 40), "white")
    ImageDraw.Draw(picture).text((10, 12), "gild the lily; ruin it by adding too much", "black")
    picture.save(crop, "PNG")
    evidence = dataset.keep_evidence(crop.getvalue())

    def doubt(form, text, suggestion=None, field="translation", source="book", **more):
        return Doubt(f"zh:{form}", source, field, text, "it looks wrong", 0.9, suggestion, **more)

    named = {
        "word": doubt(
            "画蛇添足", "gild the lity", "gild the lily", evidence=evidence, boxes=((0.1, 0.2, 0.2, 0.8),)
        ),
        "half": doubt("画蛇添足", "ruin it by", "ruin it by adding too much"),
        "rest": doubt("画蛇添足", "adding too much"),
        "two": doubt("对牛弹琴", BOOK["对牛弹琴"][0], "cast pearls before swine; waste one's breath"),
        "markup": doubt("对牛弹琴", MARKUP),
        "headword": doubt("守珠待兔", "守珠待兔", "守株待兔", "headword"),
        "machine": doubt(
            "画蛇添足", "draw asnake", "draw a snake", source="deepl", place="deepl/first", kind="readings"
        ),
        "stray": Doubt("", "book", "other", "— 12 —", "a stray line", 0.5, place="page 12"),
    }
    with dataset.transaction() as text:
        text.add_source(Source("book", "2020-01-01", "ocr"))
        entries = [Entry(f"zh:{form}", "book", form, texts) for form, texts in BOOK.items()]
        text.write(ENTRIES, entries, language="zh", source="book")
        text.save_snapshot(Snapshot("deepl", "first", "2020-01-02", "web page", finished=True))
        result = Result(
            "zh:画蛇添足", "deepl", "first", "画蛇添足", ("draw asnake",), "web page and OCR", "2020-01-02"
        )
        text.write(RESULTS, [result], language="zh", engine="deepl", snapshot="first")
        text.write(DOUBTS, named.values(), language="zh", source="book")
    return named


@pytest.fixture
def queue(dataset, doubts):
    return ReviewQueue(dataset)


@pytest.fixture
def book(dataset):
    """A function that gives the dictionary as every other command now reads it."""
    return lambda: {entry.form: entry.translations for entry in load_catalogue(dataset).entries}


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def serve():
    """A function that serves a queue, and gives its address."""

    def serve(queue, view=""):
        server, access = servers.enter_context(listening(queue))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.callback(server.shutdown)
        return access.address.replace("?", f"{view}?")

    with ExitStack() as servers:
        yield serve


@pytest.fixture
def visit(browser, serve):
    """A function that opens an address in one more tab of the same browser. No script may fail there."""
    errors = []

    def visit(url, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", errors.append)
        page.goto(url)
        return page

    with browser.new_context() as context:
        yield visit
    assert errors == []


@pytest.fixture
def open_tab(serve, visit, queue):
    def open_tab(place="", width=1280, queue=queue):
        page = visit(serve(queue) + place, width)
        expect(page.locator("#doubt")).to_be_visible()
        return page

    return open_tab


@pytest.fixture
def page(open_tab):
    return open_tab()


def look(page):
    """Take the time that a person needs to see what is on show."""
    page.evaluate(LISTENING)


def press(page, *keys, left):
    look(page)
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#count")).to_have_text(f"{left} of 8 open")


def button(page, name):
    return page.get_by_role("button", name=name)


def print_pages(browser, pages, path):
    page = browser.new_page()
    sheets = "".join(f"<div style='break-after: page'>{html}</div>" for html in pages)
    page.set_content(f"<body lang=zh style='font: 12pt/1.5 Noto Serif, Noto Serif CJK SC'>{sheets}")
    page.pdf(path=path, format="A5", margin=dict.fromkeys(("top", "right", "bottom", "left"), "15mm"))
    page.close()
    return path


@pytest.fixture(scope="module")
def scan(browser, tmp_path_factory):
    """A dictionary of three pages, in which each entry has a meaning and a sentence."""
    records = [RECORD.format(**word) for word in PRINTED]
    starts = range(0, len(records), ENTRIES_A_PAGE)
    pages = ("".join(records[start : start + ENTRIES_A_PAGE]) for start in starts)
    return print_pages(browser, pages, tmp_path_factory.mktemp("scan") / "book.pdf")


@pytest.fixture(scope="module")
def _read_once(scan):
    read_scans(dataset := create_dataset(scan.parent / "dataset"), [scan])
    return dataset


@pytest.fixture
def scanned(_read_once, tmp_path):
    """A dataset that has read `scan` as the source "book"."""
    return Dataset(shutil.copytree(_read_once.folder, tmp_path / "scanned"))
