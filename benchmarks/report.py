"""The time of `report` against that of `check`, and its memory and its page at twelve times PETCI.

Usage: python benchmarks/report.py [--small]
"""

import sys
import tempfile
import time
from pathlib import Path

from _measure import IDIOMKIT, measure
from dataset import WORDS, write_copies

from idiomkit.collectors.web.browser import chromium


def filled(folder, copies):
    write_copies(file := folder.with_name("raw.json"), copies)
    measure(*IDIOMKIT, "init", folder)
    measure(*IDIOMKIT, "-C", folder, "import", file)
    return lambda *command, **options: measure(*IDIOMKIT, "-C", folder, *command, **options)


def on_petci(folder):
    run = filled(folder, 1)
    check, first = run("check", repeats=3), run("report")
    run("add", "人艰不拆", "-t", "life is hard enough, so spare me the truth")
    again = run("report")
    print(f"The first report: {first.wall:.1f} s, {first.wall / check.wall:.1f} times check")
    print(f"After one add: {again.wall:.1f} s, {again.wall / check.wall:.1f} times check (target: 8)")


def seconds_to_open_and_search(path):
    with chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("#results article", state="attached")
        opened = time.perf_counter()
        page.fill("#search", "frog well")
        page.wait_for_selector("#results .picked", state="attached")
        return opened - start, time.perf_counter() - opened


def on_twelve_times(folder):
    run = filled(folder, len(WORDS))
    for command in ("report", "evaluate"):
        for scores in folder.glob("derived/scores-*"):
            scores.unlink()
        done = run(command)
        print(f"{command} at twelve times: {done.wall:.0f} s, {done.megabytes:.0f} MB (target: 1,000)")
    page = folder / "report.html"
    opening, searching = seconds_to_open_and_search(page)
    megabytes = page.stat().st_size / 2**20
    print(f"Its page of {megabytes:.0f} MB opens in {opening:.1f} s, and is searched in {searching:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        on_petci(Path(scratch) / "small")
        if "--small" not in sys.argv:
            on_twelve_times(Path(scratch) / "large")
