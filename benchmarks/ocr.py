"""Measure `idiomkit ocr`. Needs the outside data, and Debian's fonts-arphic-ukai and fonts-arphic-uming.

python -m benchmarks.ocr books [BOOK...]      # real pages; --teach types five entries, and scores the rest
python -m benchmarks.ocr more_books [BOOK...] # other real pages
python -m benchmarks.ocr replies [BOOK...]    # a model's stored replies, through --reader llm
python -m benchmarks.ocr records [SEED...]     # made-up idiom dictionaries; also --scans and --teach
python -m benchmarks.ocr handbooks [SEED...]   # the same, of another family
python -m benchmarks.ocr tables [SEED...]      # the same, as tables
python -m benchmarks.ocr editions [NAME...]    # in the manner of published ones; "unseen" names the newest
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
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import pypdfium2

from benchmarks import (
    ocr_books,
    ocr_editions,
    ocr_handbooks,
    ocr_layouts,
    ocr_plain,
    ocr_records,
    ocr_scores,
    ocr_tables,
    ocr_worn,
)
from benchmarks._measure import IDIOMKIT, OUTSIDE_DATA, measure
from benchmarks.ocr_pages import draw_book
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.records import DOUBTS, ENTRIES
from idiomkit.ocr.vision.asking import read_reply
from tests.chat.server import serving

SHARED_STYLES = ("clean", "worn", "poor")
SONG, SANS = "NotoSerifCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"
# Other books for ocr_worn.py, each as the style whose wear it has and what differs.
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
BOOKS, MORE_BOOKS = OUTSIDE_DATA / "books", OUTSIDE_DATA / "more-books"
LANGUAGES = {
    "taekim2012": "ja",
    "aead-cards": "ja",
    "nihongo-nouns": "ja",
    "aead-labelled": "ja",
    "genki-app": "ja",
    "genki-kanji": "ja",
    "henshall1988": "ja",
    "korean6000": "ko",
    "korean-patterns": "ko",
}
TAUGHT = 5  # entries
SEEDS = range(5000, 5036)  # of the generated books
READERS = ("both", "rapidocr", "tesseract", "plain-tesseract", "plain-rapidocr")


def make_book(style, seed, pages, work):
    """The folder of a book's scans and truth.json, drawn unless `work` has it."""
    folder = work / f"{style}-{seed}-{pages}"
    if (folder / "truth.json").exists():
        return folder
    if style in ocr_books.STYLES:
        petci = json.loads((OUTSIDE_DATA / "petci/raw.json").read_text("utf-8"))
        first = (seed * 530 + ALL_STYLES.index(style) * 610) % 3800
        items = ocr_books.with_examples(petci[first:], seed)
        images, truth = draw_book(items, ocr_books.STYLES[style], pages, seed)
        folder.mkdir(parents=True, exist_ok=True)
        for number, image in enumerate(images, 1):
            image.save(folder / f"page-{number}.png", compress_level=1)
        (folder / "truth.json").write_text(json.dumps(truth), "utf-8")
        return folder
    base, changes = VARIANTS.get(style, (style, {}))
    ocr_worn.write_book(style, ocr_worn.STYLES[base] | changes, seed, pages, folder)
    return folder


def read_book(folder, *options, language="zh"):
    """The entries of a fresh dataset that read a book, which are flagged, and whether the check stopped it.

    Of a book that was stopped, they are those of the first reading that was offered.
    """
    with tempfile.TemporaryDirectory() as temporary:
        dataset = create_dataset(temporary)
        command = [*IDIOMKIT, "-C", temporary, "ocr", folder, *options, "--language", language]
        said = subprocess.run(command, check=False, capture_output=True, stdin=subprocess.DEVNULL).stderr
        if is_stopped := b"--take" in said:
            subprocess.run([*command, "--take", "1"], check=False, capture_output=True)
        entries = list(dataset.read(ENTRIES))
        doubted = {doubt.entry for doubt in dataset.read(DOUBTS)}
        result = [{"chinese": entry.form, "book": list(entry.translations)} for entry in entries]
        return result, [entry.key in doubted for entry in entries], is_stopped


def accuracy(options, work):
    def report(name, books):
        weights = [len(truth) for truth, _, _ in books]
        scores = [ocr_scores.exact_score(truth, result) for truth, result, _ in books]
        keys = "headword_recall", "headword_precision", "translation_exact", "english_cer"
        means = [
            sum(score[key] * n for score, n in zip(scores, weights, strict=True)) / sum(weights)
            for key in keys
        ]
        wrong, flags = [], [flag for _, _, flags in books for flag in flags]
        for truth, result, flagged in books:
            right = list(map(ocr_scores.exact_texts, truth))
            wrong += [
                flag
                for entry, flag in zip(result, flagged, strict=False)
                if ocr_scores.exact_texts(entry) not in right
            ]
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
            books[style] = truth, *read_book(folder, "--reader", options.reader)[:2]
        report(style, [books[style]])
    if others := [book for style, book in books.items() if style not in SHARED_STYLES]:
        report("others", others)
    report("all", list(books.values()))


class BookScore(NamedTuple):
    entries: int
    shares: list[float]  # of headwords, translations and whole entries
    wrong: list[bool]  # whether each such entry is flagged
    right: list[bool]
    stopped: int  # books that the check did not store

    def print(self, name):
        shares = " | ".join(f"{share:.0%}" for share in self.shares)
        flagged = " | ".join(f"{sum(flags)} of {len(flags)}" for flags in (self.wrong, self.right))
        print(f"| {name} | {self.entries} | {shares} | {flagged} | {self.stopped} |", flush=True)


def score_book(truth, result, flagged, is_stopped):
    """A true entry whose headword was misread is paired by its English."""
    pairs, flags = list(ocr_scores.pair(truth, result)), {True: [], False: []}
    spare = [found for found in result if all(found is not other for _, other in pairs)]
    for entry, found in pairs:
        alike = (
            each
            for each in spare
            if SequenceMatcher(None, str(each["book"]), str(entry["glosses"])).ratio() > 0.7
        )
        if paired := found or next(alike, None):
            flags[ocr_scores.is_right(entry, found)].append(flagged[result.index(paired)])
    score = ocr_scores.score(truth, result)
    shares = [score[key] for key in ("headwords", "translations", "whole_entries")]
    return BookScore(len(truth), shares, flags[False], flags[True], int(is_stopped))


def score_books(books, options, work):
    """Print a row for each name, path, language and truth, and then the mean."""
    print("| Book | Entries | Headwords | Translations | Whole | Wrong flagged | Right flagged | Stopped |")
    scores = {}
    for name, path, language, truth in books:
        teaching, scored = [], truth
        if options.teach:
            with (work / "taught.csv").open("w", encoding="utf-8", newline="") as file:
                rows = [(entry["headword"], gloss) for entry in truth[:TAUGHT] for gloss in entry["glosses"]]
                csv.writer(file).writerows([("idiom", "translation"), *rows])
            teaching, scored = ["--teach", work / "taught.csv"], truth[TAUGHT:]
        scores[name] = score_book(scored, *read_book(path, *teaching, language=language))
        scores[name].print(name)
    _print_mean(list(scores.values()))
    _compare_with_pins({name: round(each.shares[2] * each.entries) for name, each in scores.items()}, options)


def _compare_with_pins(right, options):
    """No book may have fewer entries wholly right than it had."""
    flags = [f"--{name}" for name in ("scans", "teach") if getattr(options, name)]
    benchmark = " ".join([options.benchmark, *flags])
    pins = ocr_scores.pinned(benchmark)
    if options.pin:
        every = json.loads(ocr_scores.PINS.read_bytes()) | {benchmark: pins | right}
        lines = (f"{json.dumps(name)}: {json.dumps(counts)}" for name, counts in sorted(every.items()))
        ocr_scores.PINS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    elif worse := [name for name, count in right.items() if count < pins.get(name, 0)]:
        sys.exit(f"Worse than pinned: {', '.join(worse)}")


def _print_mean(scores):
    BookScore(
        sum(score.entries for score in scores),
        [fmean(shares) for shares in zip(*(score.shares for score in scores), strict=True)],
        [flag for score in scores for flag in score.wrong],
        [flag for score in scores for flag in score.right],
        sum(score.stopped for score in scores),
    ).print("Mean")


def real_books(options, folder=BOOKS):
    return options.styles or sorted(path.name for path in folder.iterdir() if path.is_dir())


def books(options, work, folder=BOOKS):
    real = []
    for name in real_books(options, folder):
        truth = json.loads((folder / name / "truth.json").read_bytes())
        real.append((name, folder / name, LANGUAGES.get(name, "zh"), truth))
    score_books(real, options, work)


def more_books(options, work):
    books(options, work, MORE_BOOKS)


def replies(options, work):
    """Of the true entries that a reply has rightly, those that are not stored, and those that are flagged."""
    by_book = defaultdict(list)
    for line in (OUTSIDE_DATA / "replies/pages.jsonl").read_bytes().splitlines():
        by_book[json.loads(line)["book"]].append(json.loads(line)["reply"])
    print("| Book | Right in the replies | Lost | Flagged | Sent as pictures |")
    for name in options.styles or by_book:
        with serving() as server:
            server.fault = lambda _, texts=iter(by_book[name]): next(texts)  # noqa: B008
            model = [
                "--reader",
                "llm",
                "--model",
                "m",
                "--base-url",
                server.url,
                "--concurrency",
                "1",
                "--yes",
            ]
            result, flagged, _ = read_book(MORE_BOOKS / name, *model, language=LANGUAGES.get(name, "zh"))
        given = [
            {"chinese": each.headword, "book": each.translations}
            for text in by_book[name]
            for each in read_reply(text)
        ]
        truth = json.loads((MORE_BOOKS / name / "truth.json").read_bytes())
        right = [entry for entry, found in ocr_scores.pair(truth, given) if ocr_scores.is_right(entry, found)]
        kept = [
            found
            for entry, found in ocr_scores.pair(_apart(right), result)
            if ocr_scores.is_right(entry, found)
        ]
        doubts = sum(flagged[result.index(found)] for found in kept)
        pictures = f"{sum(bool(call.image) for call in server.calls)} of {len(server.calls)}"
        print(
            f"| {name} | {len(_apart(right))} | {len(_apart(right)) - len(kept)} | {doubts} | {pictures} |",
            flush=True,
        )


def _apart(truth):
    """A true entry of two phrases with a translation each, as 我认为 / 我不认为, should be stored as two."""
    entries = []
    for entry in truth:
        forms = entry["headword"].split("/")
        if len(forms) == len(entry["glosses"]):
            entries += (
                {"headword": form, "glosses": [gloss]}
                for form, gloss in zip(forms, entry["glosses"], strict=True)
            )
        else:
            entries.append(entry)
    return entries


def scan_of(pdf, seed):
    """A folder of the PDF's pages as worn pictures."""
    (folder := pdf.with_suffix("")).mkdir(exist_ok=True)
    for number, image in enumerate(ocr_layouts.scanned(pdf, seed), 1):
        image.save(folder / f"{number}.png", compress_level=1)
    return folder


def records(options, work, make=ocr_records.make_book, seeds=()):
    made = []
    seeds = seeds or map(int, options.styles or SEEDS)
    for seed, book in ocr_records.print_books(seeds, work, make=make).items():
        path = scan_of(work / f"{seed}.pdf", options.seed) if options.scans else work / f"{seed}.pdf"
        made.append((f"{seed} {book.kind}".strip(), path, book.language, book.truth))
    score_books(made, options, work)


def handbooks(options, work):
    records(options, work, make=ocr_handbooks.make_handbook)


def tables(options, work):
    records(options, work, make=ocr_tables.make_table)


def editions(options, work):
    names = options.styles or ocr_editions.EDITIONS
    if options.styles == ["unseen"]:
        names = [name for name, edition in ocr_editions.EDITIONS.items() if edition.unseen]
    records(options, work, ocr_editions.make_edition, names)


def layouts(options, work):
    chosen = {name: ocr_layouts.LAYOUTS[name] for name in options.styles or ocr_layouts.LAYOUTS}
    ocr_layouts.print_books(chosen.items(), work)
    scans = (
        (name, scan_of(work / f"{name}.pdf", options.seed), layout.language, ocr_layouts.truth(layout))
        for name, layout in chosen.items()
    )
    score_books(scans, options, work)


def real_speed(options, work):
    """A scan against plain RapidOCR, and 50 pages with a text layer against plain Tesseract."""
    os.environ["OMP_THREAD_LIMIT"] = "1"
    for name in real_books(options):
        language = ["--language", LANGUAGES.get(name, "zh")]
        (folder := work / name).mkdir(exist_ok=True)
        images = ocr_plain.image_files(BOOKS / name, folder)
        if pdf := next((BOOKS / name).glob("*.pdf"), None):
            book, printed = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(pdf)
            book.import_pages(printed, [number % len(printed) for number in range(50)])
            book.save(work / "50.pdf")
            models = "eng+jpn" if "ja" in language else "eng+chi_sim"
            ours = timed(work / "50.pdf", 1, *language)
            plain = 50 * fmean(measure("tesseract", image, "-", "-l", models).cpu for image in images[:5])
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
            f"{plain / len(images):.2f}, {one.cpu / plain:.2f} times (target: at most 1.4); "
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
        function.__name__: function
        for function in (
            books,
            more_books,
            replies,
            records,
            handbooks,
            tables,
            editions,
            layouts,
            accuracy,
            speed,
            real_speed,
            memory,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("styles", nargs="*", metavar="STYLE", help=", ".join(ALL_STYLES))
    parser.add_argument("--reader", choices=READERS, default="both")
    parser.add_argument("--teach", action="store_true")
    parser.add_argument("--scans", action="store_true")
    parser.add_argument("--pin", action="store_true", help="keep each book's figure as its least")
    parser.add_argument("--seed", type=int, default=12)
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the drawn books between runs")
    parsed = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        (parsed.keep or Path(scratch)).mkdir(exist_ok=True)
        benchmarks[parsed.benchmark](parsed, parsed.keep or Path(scratch))
