"""Measure `idiomkit ocr`. Needs ../shared, and Debian's fonts-arphic-ukai and fonts-arphic-uming.

python -m benchmarks.ocr books [BOOK...]      # real pages; --teach shows it three entries of each
python -m benchmarks.ocr layouts [LAYOUT...]
python -m benchmarks.ocr accuracy [STYLE...]   # --reader also runs one engine, or a plain tool
python -m benchmarks.ocr speed [STYLE...]
python -m benchmarks.ocr real_speed [BOOK...]
python -m benchmarks.ocr memory
"""

import argparse
import csv
import json
import os
import runpy
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from unittest.mock import patch

import pypdfium2

from benchmarks import ocr_books, ocr_layouts, ocr_plain
from benchmarks._measure import IDIOMKIT, SHARED, measure
from benchmarks.ocr_pages import draw_book
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.records import DOUBTS, ENTRIES

SHARED_STYLES = ("clean", "worn", "poor")
SONG, SANS = "NotoSerifCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"
# Other books for make_pages.py, each as the style whose wear it has and what differs.
VARIANTS = {
    "circled": ("worn", {
        "first": 3400, "sep": "①", "brackets": "【{}】", "marker": "▶", "pinyin": None, "head": SANS,
        "en": "P052-Roman.otf", "ex": "P052-Italic.otf", "rule": False, "output": "png",
    }),
    "sense-lines": ("worn", {
        "first": 2700, "sep": "line", "marker": "e.g.", "pinyin": "[{}]", "head": SONG, "dpi": 240,
        "en": "URWBookman-Light.otf", "ex": "URWBookman-Light.otf", "output": "jpg",
    }),
    "small-print": ("poor", {
        "first": 0, "columns": 3, "pt": 7, "dpi": 300, "blur": 1.4, "pinyin": None, "brackets": "[{}]",
        "head": "NotoSerifCJK-Bold.ttc", "en": "NimbusSans-Regular.otf", "ex": "NimbusSans-Regular.otf",
    }),
}  # fmt: skip
ALL_STYLES = [*SHARED_STYLES, *VARIANTS, *ocr_books.STYLES]
BOOKS = SHARED / "data/books"
LANGUAGES = {
    "taekim2012": "ja",
    "aead-cards": "ja",
    "nihongo-nouns": "ja",
    "korean6000": "ko",
    "korean-patterns": "ko",
}
READERS = ("both", "rapidocr", "tesseract", "plain-tesseract", "plain-rapidocr")


def make_book(style, seed, pages, work):
    """The folder of a book's scans and truth.json, drawn unless `work` has it."""
    folder = work / f"{style}-{seed}-{pages}"
    if (folder / "truth.json").exists():
        return folder
    if style in ocr_books.STYLES:
        petci = json.loads((SHARED / "data/petci/raw.json").read_text("utf-8"))
        first = (seed * 530 + ALL_STYLES.index(style) * 610) % 3800
        items = ocr_books.with_examples(petci[first:], seed)
        images, truth = draw_book(items, ocr_books.STYLES[style], pages, seed)
        folder.mkdir(parents=True, exist_ok=True)
        for number, image in enumerate(images, 1):
            image.save(folder / f"page-{number}.png", compress_level=1)
        (folder / "truth.json").write_text(json.dumps(truth), "utf-8")
        return folder
    tool = runpy.run_path(str(SHARED / "tools/make_pages.py"))
    tool["STYLES"].update({name: tool["STYLES"][base] | rest for name, (base, rest) in VARIANTS.items()})
    arguments = ["", "--style", style, "--seed", seed, "--pages", pages, "--out", folder]
    with patch.object(sys, "argv", [*map(str, arguments)]), redirect_stdout(sys.stderr):
        tool["main"]()
    return folder


def read_book(folder, *options, language="zh"):
    """The petci-raw export of a fresh dataset that read a book, and for each entry whether it is flagged."""
    with tempfile.TemporaryDirectory() as temporary:
        dataset, export = create_dataset(temporary), Path(temporary) / "raw.json"
        language = ["--language", language]
        for command in (
            ["ocr", folder, *options, *language],
            ["export", "--format", "petci-raw", "-o", export, *language],
        ):
            subprocess.run([*IDIOMKIT, "-C", temporary, *command], check=True, stdout=subprocess.DEVNULL)
        doubted = {doubt.entry for doubt in dataset.read(DOUBTS)}
        return json.loads(export.read_bytes()), [entry.key in doubted for entry in dataset.read(ENTRIES)]


def accuracy(options, work):
    scorer = runpy.run_path(str(SHARED / "tools/score_ocr.py"))

    def whole(entry):
        return [scorer["normalise"](text) for text in (entry["chinese"], *entry["book"])]

    def report(name, books):
        weights = [len(truth) for truth, _, _ in books]
        scores = [scorer["score"](truth, result) for truth, result, _ in books]
        keys = "headword_recall", "headword_precision", "translation_exact", "english_cer"
        means = [
            sum(score[key] * n for score, n in zip(scores, weights, strict=True)) / sum(weights)
            for key in keys
        ]
        wrong, flags = [], [flag for _, _, flags in books for flag in flags]
        for truth, result, flagged in books:
            right = list(map(whole, truth))
            wrong += [flag for entry, flag in zip(result, flagged, strict=False) if whole(entry) not in right]
        doubts = f"{sum(wrong)}/{len(wrong)} | {sum(flags) / len(flags):.0%}" if flags else "|"
        print(
            f"| {name} | {sum(weights)} | {' | '.join(f'{mean:.2%}' for mean in means)} | {doubts} |",
            flush=True,
        )

    print("| Style | Entries | Recall | Precision | Exact | Character errors | Wrong flagged | All flagged |")
    books = {}
    for style in options.styles or ALL_STYLES:
        folder = make_book(style, options.seed, options.pages, work)
        truth = json.loads((folder / "truth.json").read_bytes())
        if options.reader.startswith("plain-"):
            books[style] = truth, ocr_plain.read(folder, options.reader.removeprefix("plain-")), []
        else:
            books[style] = truth, *read_book(folder, "--engine", options.reader)
        report(style, [books[style]])
    if others := [book for style, book in books.items() if style not in SHARED_STYLES]:
        report("others", others)
    report("all", list(books.values()))


def score_book(name, truth, result, flagged):
    """Print a row of scores. A true entry whose headword was misread is paired by its English."""
    scorer = runpy.run_path(str(SHARED / "tools/score_books.py"))
    pairs, flags = list(scorer["pair"](truth, result)), {True: [], False: []}
    spare = [found for found in result if all(found is not other for _, other in pairs)]
    for entry, found in pairs:
        alike = (
            each
            for each in spare
            if SequenceMatcher(None, str(each["book"]), str(entry["glosses"])).ratio() > 0.7
        )
        if paired := found or next(alike, None):
            flags[scorer["is_right"](entry, found)].append(flagged[result.index(paired)])
    score = scorer["score"](truth, result)
    shares = " | ".join(f"{sum(flags[right])} of {len(flags[right])}" for right in (False, True))
    print(
        f"| {name} | {len(truth)} | {score['headwords']:.0%} | {score['translations']:.0%} | {shares} |",
        flush=True,
    )


def real_books(options):
    return options.styles or sorted(path.name for path in BOOKS.iterdir() if path.is_dir())


def books(options, work):
    print("| Book | Entries | Headwords | Translations | Wrong entries flagged | Right entries flagged |")
    for name in real_books(options):
        truth = json.loads((BOOKS / name / "truth.json").read_bytes())
        with (work / "taught.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [(entry["headword"], gloss) for entry in truth[:3] for gloss in entry["glosses"]]
            csv.writer(file).writerows([("idiom", "translation"), *rows])
        teach = ["--teach", work / "taught.csv"] * options.teach
        score_book(name, truth, *read_book(BOOKS / name, *teach, language=LANGUAGES.get(name, "zh")))


def layouts(options, work):
    chosen = {name: ocr_layouts.LAYOUTS[name] for name in options.styles or ocr_layouts.LAYOUTS}
    ocr_layouts.print_books(chosen.items(), work)
    for name, layout in chosen.items():
        ocr_layouts.scanned(work / f"{name}.pdf", options.seed)[0].save(work / "scan.png")
        score_book(name, ocr_layouts.truth(layout), *read_book(work / "scan.png", language=layout.language))


def real_speed(options, work):
    """A scan against plain RapidOCR, and 50 pages with a text layer against plain Tesseract."""
    os.environ["OMP_THREAD_LIMIT"] = "1"
    for name in real_books(options):
        language = ["--language", LANGUAGES.get(name, "zh")]
        (folder := work / name).mkdir(exist_ok=True)
        images = ocr_plain.image_files(BOOKS / name, folder)
        if pdf := next((BOOKS / name).glob("*.pdf"), None):
            book = pypdfium2.PdfDocument.new()
            book.import_pages(pypdfium2.PdfDocument(pdf), [0] * 50)
            book.save(work / "50.pdf")
            models = "eng+jpn" if "ja" in language else "eng+chi_sim"
            ours, plain = (
                timed(work / "50.pdf", 1, *language),
                50 * measure("tesseract", images[0], "-", "-l", models).cpu,
            )
            print(f"{name}: {ours.cpu / plain:.2f} times plain Tesseract (target: at most 0.2)", flush=True)
            continue
        script = "import sys, benchmarks.ocr_plain as plain; [*map(plain.rapidocr_lines, sys.argv[1:])]"
        ours, plain = timed(BOOKS / name, 1, *language), measure(sys.executable, "-c", script, *images).cpu
        print(f"{name}: {ours.cpu / plain:.2f} times plain RapidOCR (target: at most 1.3)", flush=True)


def timed(scans, jobs, *options):
    with tempfile.TemporaryDirectory() as folder:
        create_dataset(folder)
        return measure(*IDIOMKIT, "-C", folder, "ocr", scans, "--jobs", jobs, *options)


def speed(options, work):
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Tesseract's threads cost it CPU time, so this is its best case
    for style in options.styles or SHARED_STYLES:
        folder = make_book(style, options.seed, options.pages, work)
        with tempfile.TemporaryDirectory() as temporary:
            images = ocr_plain.image_files(folder, Path(temporary))
            plain = sum(measure("tesseract", image, "-", "-l", "eng+chi_sim").cpu for image in images)
        one, two = timed(folder, 1), timed(folder, 2)
        print(
            f"{style}: {one.cpu / len(images):.2f} CPU seconds a page against Tesseract's "
            f"{plain / len(images):.2f}, {one.cpu / plain:.2f} times (target: at most 1.25); "
            f"two cores give {one.wall / two.wall:.2f} times one (target: at least 1.7)",
            flush=True,
        )


def memory(options, work):
    images, _ = draw_book(ocr_books.DEMO_ITEMS, replace(ocr_books.DEMO_STYLE, height=20, bilevel=True))
    images[0].save(work / "page.pdf")
    peaks = []
    for count in (20, 200):
        book = pypdfium2.PdfDocument.new()
        book.import_pages(pypdfium2.PdfDocument(work / "page.pdf"), [0] * count)
        book.save(work / f"{count}.pdf")
        peaks.append(timed(work / f"{count}.pdf", 2).megabytes)
    print(f"20 pages: {peaks[0]:.0f} MB; 200 pages: {peaks[1]:.0f} MB, {peaks[1] / peaks[0]:.2f} times")


if __name__ == "__main__":
    benchmarks = {
        function.__name__: function for function in (books, layouts, accuracy, speed, real_speed, memory)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("styles", nargs="*", metavar="STYLE", help=", ".join(ALL_STYLES))
    parser.add_argument("--reader", choices=READERS, default="both")
    parser.add_argument("--teach", action="store_true")
    parser.add_argument("--seed", type=int, default=12)
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the drawn books between runs")
    parsed = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        (parsed.keep or Path(scratch)).mkdir(exist_ok=True)
        benchmarks[parsed.benchmark](parsed, parsed.keep or Path(scratch))
