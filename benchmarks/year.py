"""A year of daily `collect --older-than` against the practice site, with blocks, kills, a redesign and junk.

    python -m benchmarks.year FOLDER [web|api]

It stops at the first day on which an answer is lost or asked for twice, or `status` is untrue.
"""

import json
import os
import random
import signal
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import idiomkit
from idiomkit.collectors.web.finding import KNOWN_SENTENCE
from idiomkit.dataset import records
from idiomkit.demo.practice import Fault, practice_site
from idiomkit.errors import ExitCode

DEMO = Path(idiomkit.__file__).with_name("demo")
START = date(2030, 1, 1)
OLDER_THAN, LIMIT, IDIOMS = 60, 10, 30
BLOCKED_DAYS, KILLED_DAYS, JUNK_DAYS = {1, 63, 270}, {2, 124, 271}, range(180, 210)
REDESIGN_DAY, NEW_MODEL_DAY = 300, 240


def on_day(day):
    class Then(datetime):
        @classmethod
        def now(cls, zone=UTC):
            return datetime.combine(START + timedelta(day), datetime.min.time(), zone)

    return patch.object(records, "datetime", Then)


def run_on(day, folder, url, via):
    """One day's run, and its exit code."""
    model = "latency_optimized" if via == "api" and day < NEW_MODEL_DAY else None
    how = {"via": via, "base_url": url, "delay": 0, "settle": 0.15, "read": "page", "model": model}
    try:
        with on_day(day):
            idiomkit.collect(idiomkit.Dataset(folder), "deepl", older_than=OLDER_THAN, limit=LIMIT, **how)
    except idiomkit.IdiomkitError as error:
        return error.exit_code
    return ExitCode.DONE


def _killed_run(day, folder, site, via):
    """Kill it once the site has had three queries. Gives whether it was still running."""
    script = "import sys; from benchmarks.year import run_on; run_on(int(sys.argv[1]), *sys.argv[2:])"
    process = subprocess.Popen(
        [sys.executable, "-c", script, str(day), folder, site.url, via], start_new_session=True
    )
    while process.poll() is None and len(site.queries) < 3:
        time.sleep(0.002)
    if is_running := process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    return is_running


def _dataset(folder):
    answers = [json.loads(line) for line in (DEMO / "answers.jsonl").read_bytes().splitlines()]
    dataset = idiomkit.create_dataset(folder)
    translated = (DEMO / "starter.csv").read_text(encoding="utf-8")
    chosen = [each for each in answers if each["idiom"] in translated][:IDIOMS]
    idiomkit.import_file(dataset, DEMO / "starter.csv")
    for idiom in idiomkit.idiom_records(dataset):
        if idiom.idiom not in {each["idiom"] for each in chosen}:
            idiomkit.remove(dataset, idiom.id)
    (dataset.folder / "profiles").mkdir()
    (dataset.folder / "profiles/deepl.toml").write_text("timeout = 2\n", encoding="utf-8")
    return dataset, chosen


def simulate(folder, via, days=365):
    """Gives the dataset, and each day's exit code."""
    dataset, chosen = _dataset(folder)
    early, late = ({each["idiom"]: each[page] for each in chosen} for page in ("single", "multi"))
    junk = {form: [f"Special offer number {number}"] for number, form in enumerate(early)}
    answered, in_flight, codes = {}, set(), []  # the day on which each idiom last got a usable answer
    with practice_site(early, pause=0.01) as site:
        for day in range(days):
            site.queries.clear()
            site.answers = junk if day in JUNK_DAYS else (early if day < NEW_MODEL_DAY else late)
            site.faults = {Fault.REBUILT} if day >= REDESIGN_DAY else ()
            site.block_after = random.Random(day).choice([0, 4]) if day in BLOCKED_DAYS else None
            was_killed = day in KILLED_DAYS and _killed_run(day, str(folder), site, via)
            if was_killed:  # only what was in flight may be asked again
                in_flight = set(site.queries[-1:] if via == "web" else site.queries)
            asked_before = list(site.queries)
            code = (
                ExitCode.DONE if day in KILLED_DAYS and not was_killed else run_on(day, folder, site.url, via)
            )
            codes.append(code)

            asked = [text for text in dict.fromkeys(site.queries) if text != KNOWN_SENTENCE]
            assert set(asked_before) & set(site.queries[len(asked_before) :]) <= in_flight, day
            assert all(day - answered.get(form, -999) > OLDER_THAN for form in asked), day
            if day not in JUNK_DAYS:
                answered |= dict.fromkeys(asked[: site.block_after if via == "web" else None], day)
            _check_status(dataset, day, answered, code)
    return dataset, codes


def _check_status(dataset, day, answered, code):
    with on_day(day):
        (engine,) = idiomkit.status(dataset)["engines"]
    dates = [(START + timedelta(each)).isoformat() for each in answered.values()]
    assert (engine["results"], engine["oldest"], engine["newest"]) == (len(dates), min(dates), max(dates)), (
        day
    )
    assert bool(engine["failure"]) == (code != ExitCode.DONE), day
    assert len(engine["held"]) == (1 if engine["held"] or code == ExitCode.SITE_CHANGED else 0), day


if __name__ == "__main__":
    os.environ["DEEPL_AUTH_KEY"] = "practice"
    dataset, codes = simulate(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "web")
    print({code.name: codes.count(code) for code in set(codes)})
    idiomkit.write_report(dataset, dataset.folder / "report.html")
