"""`poi` against ripgrep on 1 GB of Chinese news, and its memory as the corpus grows.

Usage: python benchmarks/poi.py
"""

import random
import tempfile
from pathlib import Path

from _measure import IDIOMKIT, OUTSIDE_DATA, measure

CORPORA = OUTSIDE_DATA / "corpora"


def write_corpus(path, size):
    """WMT's Chinese sentences, shuffled again for each repeat."""
    lines = [
        line + b"\n"
        for file in sorted(CORPORA.glob("wmt*/*.zh"))
        for line in file.read_bytes().split(b"\n")[:-1]
    ]
    generator = random.Random(0)
    with path.open("wb") as file:
        while file.tell() < size:
            generator.shuffle(lines)
            file.write(b"".join(lines))


with tempfile.TemporaryDirectory() as scratch:
    dataset, small, large = (Path(scratch) / name for name in ("dataset", "small.txt", "large.txt"))
    measure(*IDIOMKIT, "init", dataset)
    measure(*IDIOMKIT, "-C", dataset, "import", OUTSIDE_DATA / "petci/raw.json")
    write_corpus(small, 10**8)
    write_corpus(large, 10**9)
    runs = {
        "rg -cFf, 1 GB": measure("rg", "-cFf", CORPORA / "idioms.txt", large, repeats=3),
        "poi, first run": measure(*IDIOMKIT, "-C", dataset, "poi", "--json", large),
        "poi, 1 GB": measure(*IDIOMKIT, "-C", dataset, "poi", "--json", large, repeats=3),
        "poi, 100 MB": measure(*IDIOMKIT, "-C", dataset, "poi", "--json", small, repeats=3),
    }
for name, run in runs.items():
    print(
        f"{name:14} {run.wall:6.2f} s wall {run.cpu:6.2f} s CPU {run.megabytes:5.0f} MB in the "
        "largest process"
    )
print(f"poi is {runs['rg -cFf, 1 GB'].wall / runs['poi, 1 GB'].wall:.2f} times as fast (target 3.5)")
