"""How `import`, `check`, `stats` and `lookup` scale from PETCI to ten times PETCI.

Usage: python benchmarks/dataset.py
"""

import json
import tempfile
from pathlib import Path

from _measure import IDIOMKIT, SHARED, measure


def write_copies(path, copies):
    """PETCI with one more character on each copy's idioms and one more word on its translations."""
    records = json.loads((SHARED / "data/petci/raw.json").read_bytes())
    words = ["", " now", " too", " again", " here", " then", " still", " once", " soon", " also"]
    many = [
        {
            "id": copy * len(records) + record["id"],
            "chinese": record["chinese"] + "甲乙丙丁戊己庚辛壬癸"[copy],
        }
        | {key: [text + words[copy] for text in record[key]] for key in ("book", "google", "deepl")}
        for copy in range(copies)
        for record in records
    ]
    path.write_text(json.dumps(many, ensure_ascii=False), encoding="utf-8")


runs = {}
with tempfile.TemporaryDirectory() as scratch:
    for copies in (1, 10):
        folder, file = Path(scratch) / f"x{copies}", Path(scratch) / "raw.json"
        write_copies(file, copies)
        measure(*IDIOMKIT, "init", folder)
        for command in (["import", file], ["check"], ["stats"], ["lookup", "index"]):
            runs[command[0], copies] = measure(*IDIOMKIT, "-C", folder, *command)
    print(f"{'':14} {'1x':>7} {'10x':>7} {'ratio':>6} {'10x memory':>11}")
    for name, title in {"import": "import", "check": "check", "stats": "stats", "lookup": "indexing"}.items():
        one, ten = runs[name, 1], runs[name, 10]
        print(
            f"{title:14} {one.wall:6.1f}s {ten.wall:6.1f}s {ten.wall / one.wall:6.1f} {ten.megabytes:8.0f} MB"
        )

    baseline = measure(*IDIOMKIT, "--help", repeats=9).wall
    print(f"--help {baseline * 1000:.0f} ms; lookup on 10x, as a multiple of that (target 2):")
    for query in ("畫蛇添足", "蛇", "hua she tian zu", "gild the lily", "the"):
        print(
            f"  {measure(*IDIOMKIT, '-C', folder, 'lookup', query, repeats=9).wall / baseline:.2f}  {query}"
        )
