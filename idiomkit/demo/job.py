"""The main job from end to end, against a practice site on this machine."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from idiomkit._progress import Progress
from idiomkit.collectors.run import collect
from idiomkit.collectors.web.browser import chromium
from idiomkit.curation.importing import import_file
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.records import SOURCES, Source, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.demo.practice import practice_site
from idiomkit.errors import InputError
from idiomkit.ocr.job import read_scans
from idiomkit.ocr.readers import tesseract
from idiomkit.report.page import write_report

TITLE = "Demo: made-up answers from a practice site"
_HERE = Path(__file__).parent
_SCAN, _STARTER = "demo-scan", "demo-starter"
# The page whose markup is practised on, and the name that its made-up answers are stored under.
_ENGINES = {"google": "practice-single", "deepl": "practice-multi"}


def _demo_dataset(folder: Path) -> Dataset:
    dataset = create_dataset(folder, title=TITLE)
    sources = {source.name for source in dataset.read(SOURCES)}
    if dataset.title != TITLE and any(dataset.data.glob("*")) and _SCAN not in sources:
        raise InputError(f"{folder} holds a dataset, and the demo's answers are made up. Name a new folder.")
    return dataset


def run_demo(
    folder: Path, step: Callable[[str], AbstractContextManager[Progress]], notify: Callable[[str], None]
) -> Path:
    """Build the demo dataset, or finish one that was stopped, and return the report's path.

    `step` is entered with a description of each step, and gives the function that takes its progress.
    """
    tesseract.require(("eng", "chi_sim"))
    dataset = _demo_dataset(folder)
    with chromium(dataset.settings.browser):
        pass  # a missing browser should show now, not after the scan

    with dataset.lock():
        with dataset.transaction() as transaction:
            transaction.add_source(Source(_SCAN, today(), "ocr", "A sample page made for the demo"))
            transaction.add_source(Source(_STARTER, today(), "import", "Starter idioms written for the demo"))
        with step("Reading the sample scan") as progress:
            read_scans(dataset, [_HERE / "sample-scan.png"], source=_SCAN, progress=progress)
        with step("Importing the starter idioms"):
            import_file(dataset, _HERE / "starter.csv", source=_STARTER)

        with (_HERE / "answers.jsonl").open(encoding="utf-8") as lines:
            answers = [json.loads(line) for line in lines]
        single, multi = ({each["idiom"]: each[page] for each in answers} for page in ("single", "multi"))
        with practice_site(multi, single_answers=single) as site:
            for engine, name in _ENGINES.items():
                with step(f"Asking {name} in Chromium") as progress:
                    collect(
                        dataset,
                        engine,
                        base_url=site.url,
                        delay=0,
                        settle=0.2,
                        store_as=name,
                        progress=progress,
                    )

        with step("Cleaning, scoring and writing the report") as progress:
            write_report(dataset, folder / "report.html", progress=progress, notify=notify)
    return folder / "report.html"
