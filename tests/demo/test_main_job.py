"""The main job: read a scan, decide a doubt, collect translations, score them and report.

.ci/wheel runs this against the built wheel too.
"""

import json
import subprocess
import sys
from importlib.resources import files

from PIL import Image, ImageFilter
from playwright.sync_api import expect

from benchmarks import ocr_scores
from idiomkit.collectors.web.browser import chromium
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import DOUBTS
from idiomkit.demo.practice import practice_site

MENDED = "as the reviewer read it"


def mend_in_review(dataset, doubt):
    """Start `idiomkit review`, see the doubt's crop in Chromium, and send an edit as the page does."""
    command = [sys.executable, "-m", "idiomkit", "-C", dataset.folder, "review", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, chromium() as browser:
        try:
            page = browser.new_page()
            page.goto(server.stdout.readline().strip())
            expect(page.locator("#doubt")).to_be_visible(timeout=60_000)
            origin = page.evaluate("location.origin")
            queue = page.request.get(f"{origin}/api/doubts").json()["doubts"]
            queued = next(each for each in queue if each["text"] == doubt.text)
            assert page.request.get(f"{origin}/evidence/{doubt.evidence}").body().startswith(b"\x89PNG")
            edit = {"action": "edit", "texts": [MENDED]}
            assert page.request.post(f"{origin}/api/doubts/{queued['id']}", data=edit).ok
        finally:
            server.terminate()


def blotted_scan(path):
    """The demo's page, with the middle of "understand" blurred."""
    page = Image.open(files("idiomkit.demo") / "sample-scan.png").convert("L")
    blot = (580, 912, 630, 946)
    page.paste(page.crop(blot).filter(ImageFilter.GaussianBlur(5)), blot)
    page.save(path)
    return path


def test_eitels_pages_are_read_once_and_for_all(dataset, outside, run, text_of, tmp_path):
    book = outside / "books/eitel1910"
    assert "order: headword,reading,gloss" in run(dataset, "ocr", book).stdout
    run(dataset, "export", "--format", "petci-raw", "-o", tmp_path / "raw.json")
    truth, result = (json.loads(path.read_bytes()) for path in (book / "truth.json", tmp_path / "raw.json"))
    score = ocr_scores.score(truth, result)
    assert score["headwords"] >= 0.88 and score["translations"] >= 0.85
    before = text_of(dataset)
    run(dataset, "ocr", book)
    assert text_of(dataset) == before


def test_from_a_scan_to_a_report(dataset, run, text_of, tmp_path):
    book = blotted_scan(tmp_path / "blotted.png")
    assert "14 entries with 32 translations" in run(dataset, "ocr", book).stdout

    doubt = next(doubt for doubt in dataset.read(DOUBTS) if doubt.field == "translation" and doubt.boxes)
    mend_in_review(dataset, doubt)

    before = text_of(dataset)
    run(dataset, "ocr", book)
    assert text_of(dataset) == before

    form = load_catalogue(dataset).idioms[doubt.idiom].form
    answers = {form: ["a bowl of cold rice"], "熟能生巧": ["practice makes perfect"]}
    with practice_site(answers) as site:
        quickly = ["--base-url", site.url, "--delay", 0, "--settle", 0.2]
        run(dataset, "collect", "deepl", *quickly, "--idiom", form, "--idiom", "熟能生巧")
    (row,) = (row for row in load_catalogue(dataset).rows() if row.idiom.form == form)
    assert any(MENDED in entry.translations for entry in row.idiom.entries)
    assert list(row.machine["deepl"]) == ["a bowl of cold rice"]

    items = json.loads(run(dataset, "evaluate", "--json").stdout)["items"]
    is_good = {item["translation"]: item["label"] == "good" for item in items}
    assert is_good == {"a bowl of cold rice": False, "practice makes perfect": True}

    run(dataset, "report", "-o", tmp_path / "report.html")
    run(dataset, "check")
    assert "blotted" in (tmp_path / "report.html").read_text("utf-8")
