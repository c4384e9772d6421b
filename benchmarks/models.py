"""Train the models on the published PETCI data and the paper's split, and print their figures.

    python benchmarks/models.py WORK [KIND...] [--seeds N] [--test]

Without --test the figures are the dev set's, which is the one to tune on. WORK keeps the models,
so a stopped run goes on and a finished one is only measured again.
"""

import argparse
import json
import time
from pathlib import Path

from idiomkit.dataset.text import idiom_id
from idiomkit.models.candidates import Candidates
from idiomkit.models.runs import Run
from idiomkit.models.settings import DEFAULTS, KINDS
from idiomkit.models.splits import read_split
from idiomkit.models.train import train_run

PETCI = Path(__file__).resolve().parents[2] / "shared/data/petci"


def published_entries():
    return [
        Candidates(idiom_id("zh", row["chinese"]), str(row["id"]), row["gold"], *others)
        for row in json.loads((PETCI / "filtered.json").read_bytes())
        for others in [(tuple(row["human"]), tuple(row["machine"]))]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("kinds", nargs="*", default=KINDS)
    options = parser.parse_args()
    split = read_split(PETCI / "split.json", published_entries())
    for kind in options.kinds:
        start = time.process_time()
        card = train_run(options.work, Run(kind), split, DEFAULTS[kind])
        print(kind, f"{time.process_time() - start:.0f} CPU s", card.steps, card.checks, flush=True)


if __name__ == "__main__":
    main()
