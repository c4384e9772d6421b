import hashlib
import sys
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.ocr_books import DEMO_ITEMS, DEMO_STYLE
from benchmarks.ocr_layouts import LAYOUTS, Layout, print_books
from benchmarks.ocr_pages import draw_book
from benchmarks.ocr_scores import score
from idiomkit.dataset.records import ENTRIES
from idiomkit.ocr.readers.picture import PictureReader

INPUTS = Path(__file__).parent / "inputs"  # made for this project
SMALL = replace(DEMO_STYLE, columns=1, width=26, height=19, wear=0.2)  # seven lines a page
PROSE = "<div>Read on. " + "Words are best learnt in use. " * 40 + "</div><br><br>"
ODD = {
    "no-english": Layout("zh", "{n}|{head}|{reading}|{other}", ""),
    "no-headwords": Layout("zh", "{reading} {gloss}. {english}", ""),
    "mostly-prose": Layout("zh", "{head} {gloss}", "", top=PROSE),
    "korean-prose": Layout("ko", "{head} {gloss}", "", top=PROSE),
    "two-glosses": Layout("zh", "{head}|{english}|{gloss} ({kind})", ""),
}


def draw(items, style, pages=1):
    try:
        return draw_book(items, style, pages)
    except OSError:
        if sys.platform == "linux":
            raise
        pytest.skip("needs Debian's Noto CJK, Liberation, DejaVu and URW fonts")


def pairs(truth):
    return [(entry["chinese"], entry["book"]) for entry in truth]


def stored(dataset):
    return [(entry.form, list(entry.translations)) for entry in dataset.read(ENTRIES)]


def right_entries(dataset, truth, **source):
    result = [{"chinese": each.form, "book": each.translations} for each in dataset.read(ENTRIES, **source)]
    return score(truth, result)["right"]


@pytest.fixture(scope="session")
def recognised():
    return {}


@pytest.fixture(autouse=True)
def each_picture_recognised_once(recognised, monkeypatch):
    """Many tests read the same pages, and the readers give the same boxes each time."""
    read = PictureReader.read

    def read_once(reader, scan, deadline):
        deadline.left()
        key = reader, scan.grey.shape, hashlib.sha256(scan.grey.tobytes()).digest()
        if key not in recognised:
            recognised[key] = read(reader, scan, deadline)
        return deepcopy(recognised[key])

    monkeypatch.setattr(PictureReader, "read", read_once)


@pytest.fixture(scope="session")
def drawn():
    return draw(DEMO_ITEMS, SMALL, 3)


@pytest.fixture
def book(drawn, tmp_path):
    """A folder of three small pages, with entries that cross from one to the next."""
    (folder := tmp_path / "book").mkdir()
    for number, image in enumerate(drawn[0], 1):
        image.save(folder / f"{number}.png")
    return folder


@pytest.fixture(scope="session")
def printed(tmp_path_factory):
    """A folder with a one-page PDF for each of the benchmark's layouts, and for each of `ODD`."""
    print_books((LAYOUTS | ODD).items(), folder := tmp_path_factory.mktemp("printed"))
    return folder
