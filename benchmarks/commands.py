"""Commands and their functions, as multiples of `check` on the same dataset.

Usage: python benchmarks/commands.py [--large] [JOB...]

The dataset is PETCI, or with --large twelve times that. Each figure is the faster of two runs, so caches are
warm, but for the first audit, and a function pays for no import. `ocr`, `collect`, `llm`, `models` and
`review` spend their time on other things than the dataset, and have benchmarks of their own.
With --large, the first `evaluate` or `diff` scores every translation, which takes over ten minutes.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from _measure import IDIOMKIT, measure
from dataset import WORDS, write_copies

import idiomkit
from idiomkit.curation.corrections.errata import correct_from
from idiomkit.curation.corrections.texts import CorrectOptions

LINE = "他这样做真是画蛇添足。"
IDIOM, OTHER, TEXT = "画蛇添足", "守株待兔", "add what is not needed"


class Job(NamedTuple):
    command: list
    function: Callable
    target: float | None = None
    prepare: Callable = lambda: None  # before each run


def everyday_jobs(dataset, scratch):
    passage, workbook, table = scratch / "line.txt", scratch / "all.xlsx", scratch / "all.csv"
    passage.write_text(LINE, encoding="utf-8")
    idiomkit.export(dataset, workbook, format="xlsx")
    release, page, archive = scratch / "release", scratch / "report.html", scratch / "evidence.zip"
    return {
        "check": Job(["check"], idiomkit.check),
        "status": Job(["status"], idiomkit.status),
        "lookup": Job(["lookup", "lily"], lambda each: idiomkit.lookup(each, "lily")),
        "import-again": Job(
            ["import", scratch / "raw.json"], lambda each: idiomkit.import_file(each, scratch / "raw.json")
        ),
        "first-audit": Job(["audit"], idiomkit.audit, 10, lambda: shutil.rmtree(dataset.derived, True)),
        "audit": Job(["audit"], idiomkit.audit),
        "correct-from": Job(
            ["correct", "--from", workbook], lambda each: correct_from(each, workbook, CorrectOptions()), 5
        ),
        "export-xlsx": Job(
            ["export", "--format", "xlsx", "-o", workbook],
            lambda each: idiomkit.export(each, workbook, format="xlsx"),
            4,
        ),
        "export-csv": Job(
            ["export", "--format", "csv", "-o", table],
            lambda each: idiomkit.export(each, table, format="csv"),
        ),
        "release": Job(
            ["release", "1", "--again", "-o", release],
            lambda each: idiomkit.release(each, "1", release, again=True),
            None,
            lambda: shutil.rmtree(release, ignore_errors=True),
        ),
        "stats": Job(["stats"], idiomkit.statistics, 2),
        "wanted": Job(["wanted"], idiomkit.wanted, 1.5),
        "gloss": Job(["gloss", passage], lambda each: idiomkit.gloss(each, LINE), 1),
        "evaluate": Job(["evaluate"], idiomkit.evaluate, 3),
        "report": Job(["report", "-o", page], lambda each: idiomkit.write_report(each, page)),
        "sources": Job(["sources"], idiomkit.list_sources),
        "decisions": Job(["decisions"], idiomkit.list_decisions),
        "evidence": Job(["evidence", "pack", archive], lambda each: idiomkit.pack_evidence(each, archive)),
    }


def changing_jobs(dataset, scratch):
    """Each starts from the dataset as it was imported."""
    imported, refresh, corpus = scratch / "imported", scratch / "refresh.csv", scratch / "corpus.txt"
    shutil.copytree(dataset.data, imported)
    refresh.write_text(f"idiom,translation\n{IDIOM},overdo it\n{OTHER},trust to luck\n", encoding="utf-8")
    corpus.write_text(f"{LINE}\n" * 1000, encoding="utf-8")

    def restore():
        shutil.rmtree(dataset.data)
        shutil.copytree(imported, dataset.data)

    def remove():
        restore()
        return idiomkit.remove(dataset, IDIOM)

    def collect_again():
        restore()
        idiomkit.import_file(dataset, refresh, engine="google")

    decision = remove()  # whose id comes from what it decides, and so is the same each time
    restore()
    calls = {
        "add": (["add", IDIOM, "-t", TEXT], lambda each: idiomkit.add_idiom(each, IDIOM, TEXT)),
        "correct": (["correct", IDIOM, "", TEXT], lambda each: idiomkit.correct(each, IDIOM, "", TEXT)),
        "remove": (["remove", IDIOM, "--yes"], lambda each: idiomkit.remove(each, IDIOM)),
        "merge": (["merge", IDIOM, OTHER, "--yes"], lambda each: idiomkit.merge(each, IDIOM, OTHER)),
        "poi": (["poi", corpus], lambda each: idiomkit.count_in_corpora(each, corpus)),
    }
    return {name: Job(*call, prepare=restore) for name, call in calls.items()} | {
        "undo": Job(["undo", decision], lambda each: idiomkit.undo(each, decision), prepare=remove),
        "diff": Job(["diff"], idiomkit.diff, prepare=collect_again),
    }


def seconds(job, dataset):
    """Of the command and of the function, each the faster of two runs."""
    by_command, by_function = [], []
    for _ in range(2):
        job.prepare()
        by_command.append(measure(*IDIOMKIT, "-C", dataset.folder, *job.command).wall)
        job.prepare()
        start = time.perf_counter()
        job.function(dataset)
        by_function.append(time.perf_counter() - start)
    return min(by_command), min(by_function)


def main(options, scratch):
    write_copies(scratch / "raw.json", len(WORDS) if options.large else 1)
    dataset = idiomkit.create_dataset(scratch / "dataset")
    idiomkit.import_file(dataset, scratch / "raw.json")
    every = everyday_jobs(dataset, scratch) | changing_jobs(dataset, scratch)
    unit = measure(*IDIOMKIT, "-C", dataset.folder, "check", repeats=5).wall
    print(f"`check` takes {unit:.2f} s.\n| Job | Command | Function | Target |")
    for name in options.names or every:
        command, function = seconds(every[name], dataset)
        print(
            f"| {name} | {command / unit:.1f} | {function / unit:.1f} | {every[name].target or ''} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="JOB")
    parser.add_argument("--large", action="store_true")
    with tempfile.TemporaryDirectory() as name:
        main(parser.parse_args(), Path(name))
