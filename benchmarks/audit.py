"""How many of PETCI's known errors the audit puts first, and how many of its suggestions are right.

    python benchmarks/audit.py [--rescore] [--beside LIST]

The errata are model-labelled and cover about half of the known errors. Unexpanded abbreviations and
the published cleaning's bug are left out, since the cleaning rules deal with those.
"""

import argparse
import json
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from _measure import OUTSIDE_DATA
from click.testing import CliRunner

from idiomkit.cleaning.audit import audit
from idiomkit.cli import main as command_line
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import digest

PETCI = OUTSIDE_DATA / "petci"
FIRST = 450


def imported(folder, *paths):
    dataset = create_dataset(folder)
    for path in paths:
        CliRunner().invoke(command_line, ["-C", str(folder), "import", str(path)], catch_exceptions=False)
    return dataset


def print_recall(dataset, doubts):
    idiom_of = {entry.key: entry.idiom for entry in load_catalogue(dataset, source="petci").entries}
    named = list(dict.fromkeys(doubt.idiom for doubt in doubts))
    first = set(named[:FIRST])
    kinds = defaultdict(set)
    for error in json.loads((PETCI / "errata-sample.json").read_bytes()):
        if error["certain"] and error["kind"] not in ("unexpanded-abbreviation", "cleaning-bug"):
            kinds[error["kind"]].add(error["id"])
            kinds["all"].add(error["id"])
    print("Doubts by source:", dict(Counter(doubt.source for doubt in doubts if doubt.kind != "variant")))
    print(f"{len(doubts)} doubts in {len(named)} idioms. Entries with an error among the first {FIRST}:")
    for kind, entries in sorted(kinds.items(), key=lambda pair: -len(pair[1])):
        found = sum(idiom_of[entry] in first for entry in entries)
        print(f"  {kind:22}{found:4} of {len(entries):3}  {found / len(entries):6.1%}")


def print_precision(doubts):
    labels = json.loads(Path(__file__).with_name("audit_labels.json").read_bytes())
    keys = [digest(f"{doubt.text}\t{doubt.suggestion}") for doubt in doubts if doubt.suggestion is not None][
        :100
    ]
    right, wrong = (sum(key in labels[name] for key in keys) for name in ("right", "wrong"))
    print(
        f"Of the first {len(keys)} suggestions: {right} right, {wrong} wrong, "
        f"{len(keys) - right - wrong} unlabelled"
    )


def timed(dataset, **options):
    start = time.process_time()
    return audit(dataset, **options), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rescore", action="store_true", help="also with distilgpt2 (the models extra)")
    parser.add_argument("--beside", type=Path, nargs="*", default=[], metavar="LIST", help="import these too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        dataset = imported(work / "whole", PETCI / "raw.json", *options.beside)
        doubts, seconds = timed(dataset)
        print(f"Without extras: {seconds:.1f} CPU s")
        print_recall(dataset, doubts)
        print_precision(doubts)

        if options.rescore:
            from idiomkit.models.fluency import Fluency

            doubts, seconds = timed(dataset, rescorer=Fluency(dataset.derived))
            print(f"With --rescore: {seconds:.1f} CPU s")
            print_recall(dataset, doubts)
            print_precision(doubts)


if __name__ == "__main__":
    main()
