"""Random sequences of a maintainer's commands, with the promises about them checked after each.

The few forms and texts collide all the time. Set IDIOMKIT_SEEDS for a longer run.
"""

import csv
import json
import os
import random
import shutil
from collections import defaultdict

import pytest
from click.testing import CliRunner

from idiomkit.cli import main
from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.search.lookup import lookup
from idiomkit.formats.excerpt import open_excerpt

FORMS = ["画蛇添足", "畫蛇添足", "守株待兔", "亡羊补牢", "一板三眼", "版版六十四", "多此一举"]
TEXTS = ["rigid", "overdo it", "trust to luck", "better late", "in vain"]
STEPS = 14


def table(dataset):
    """The dictionaries' rows and the engines', by id. A result that stands under two entries counts once."""
    return {line.row_id: line for line in open_excerpt(dataset).lines() if "." not in line.row_id}


def texts(rows):
    """What each dictionary says, apart from the grouping into idioms."""
    return {
        key: (row.source, row.idiom, row.translation)
        for key, row in rows.items()
        if row.role in ("gold", "human")
    }


def idioms(rows):
    """Each idiom's dictionary rows, without the ids."""
    found = defaultdict(set)
    for row in rows.values():
        if row.role in ("gold", "human"):
            found[row.idiom_id].add((row.source, row.translation))
    return sorted(map(sorted, found.values()))


class Maintainer:
    """Each action gives a command, and the dictionaries' texts after it, or None if it only adds."""

    def __init__(self, dataset, folder, seed, git):
        self.dataset, self.folder, self.git = dataset, folder, git
        self.random, self.count = random.Random(seed), 0

    def run(self, *arguments, dataset=None):
        words = ["-C", str((dataset or self.dataset).folder), *map(str, arguments)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        print(*arguments, "->", result.exit_code, result.output[-300:])
        assert result.exit_code in (0, 3)
        return result

    def bytes(self):
        return {path: path.read_bytes() for path in self.dataset.data.rglob("*") if path.is_file()}

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def some_row(self, rows):
        return rows[self.random.choice(sorted(texts(rows)))]

    def importing(self, rows):
        records = [
            {
                "id": number,
                "chinese": self.random.choice(FORMS),
                "book": self.random.sample(TEXTS, self.random.randint(1, 2)),
                "google": self.random.sample(TEXTS, self.random.randint(0, 1)),
            }
            for number in range(3)
        ]
        (path := self.folder / "book.json").write_text(json.dumps(records))
        return ["import", path, "--source", self.fresh("book")], None

    def adding(self, rows):
        return ["add", self.random.choice(FORMS), "-t", self.random.choice(TEXTS)], None

    def _of_entry(self, rows, row):
        """The rows of the entry that --source and --entry name, and those options."""
        same = {
            key: each
            for key, each in rows.items()
            if key in texts(rows)
            and (each.idiom_id, each.source) == (row.idiom_id, row.source)
            and row.entry in ("", each.entry)
        }
        return same, ["--source", row.source, *(["--entry", row.entry] if row.entry else [])]

    def correcting(self, rows):
        row, new = self.some_row(rows), self.random.choice(["", self.fresh("text ")])
        same, options = self._of_entry(rows, row)
        last = [key for key, each in same.items() if each.translation == row.translation][-1]
        wanted = texts(rows) | {last: (row.source, same[last].idiom, new)}
        return ["correct", row.idiom_id, row.translation, new, *options], wanted

    def respelling(self, rows):
        row, form = self.some_row(rows), self.random.choice(FORMS)
        same, options = self._of_entry(rows, row)
        moved = {
            key: (row.source, form, each.translation) for key, each in same.items() if each.idiom == row.idiom
        }
        return ["correct", row.idiom_id, row.idiom, form, *options], texts(rows) | moved

    def removing(self, rows):
        row = self.some_row(rows)
        wanted = {key: text for key, text in texts(rows).items() if rows[key].idiom_id != row.idiom_id}
        return ["remove", self.random.choice([row.idiom_id, row.idiom]), "--yes"], wanted

    def merging(self, rows):
        return ["merge", self.some_row(rows).idiom_id, self.some_row(rows).idiom_id, "--yes"], texts(rows)

    def editing_an_export(self, rows):
        row, new = self.some_row(rows), self.fresh("cell ")
        lines = [line._asdict() for line in rows.values()]
        next(line for line in lines if line["row_id"] == row.row_id)["translation"] = new
        self.random.shuffle(lines)
        with (path := self.folder / "edited.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, lines[0])
            writer.writeheader()
            writer.writerows(lines)
        return ["correct", "--from", path], texts(rows) | {row.row_id: (row.source, row.idiom, new)}

    def act(self):
        """Run one command, and check what it changed, its repeat and its undo."""
        rows, before, decisions = table(self.dataset), self.bytes(), list_decisions(self.dataset)
        actions = [self.importing, self.adding]
        if len(texts(rows)) > 3:
            actions += [
                self.removing,
                self.merging,
                self.editing_an_export,
                *[self.correcting, self.respelling] * 2,
            ]
        command, wanted = self.random.choice(actions)(rows)
        if self.run(*command).exit_code or self.bytes() == before:
            assert self.bytes() == before
            return
        now, after = texts(table(self.dataset)), self.bytes()
        if wanted is None:
            assert texts(rows).items() <= now.items()
        else:
            assert now == {key: text for key, text in wanted.items() if text[2]}
        self.run(*command)
        assert self.bytes() == after
        if len(list_decisions(self.dataset)) > len(decisions) and self.random.random() < 0.3:
            assert self.run("undo", list_decisions(self.dataset)[0].id).exit_code == 0
            assert (self.bytes(), table(self.dataset)) == (before, rows)

    def undo_any(self):
        if decisions := list_decisions(self.dataset):
            self.run("undo", self.random.choice(decisions).id)

    def export_and_import(self):
        rows, before = table(self.dataset), self.bytes()
        if not rows:
            return
        for format in ("petci-raw", "csv"):
            self.run("export", "--format", format, "-o", path := self.folder / f"export.{format}")
            assert "0 corrections, 0 refused" in self.run("correct", "--from", path).output
        self.run("import", path)
        assert self.bytes() == before
        other = create_dataset(self.folder / self.fresh("copy"))
        assert self.run("import", path, dataset=other).exit_code == 0
        # An undo or a branch can leave two idioms with one spelling, which an import takes for one.
        assert idioms(table(other)) == idioms(rows) or "try: idiomkit merge" in self.check()

    def compare_with_a_cold_copy(self):
        cold = create_dataset(self.folder / self.fresh("cold"))
        shutil.copytree(self.dataset.data, cold.data, dirs_exist_ok=True)
        for query in (self.random.choice(FORMS), self.random.choice(TEXTS)):
            assert lookup(self.dataset, query) == lookup(cold, query)

    def merge_two_branches(self):
        """Git merges any two commands, and a text that neither touched stays."""
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", "Start")
        start, ends, names = texts(table(self.dataset)), [], [self.fresh("branch"), self.fresh("branch")]
        for name in names:
            self.git("branch", name)
        for name in names:
            self.git("checkout", "-q", name)
            self.act()
            ends.append(texts(table(self.dataset)))
            self.git("add", "-A")
            self.git("commit", "--allow-empty", "-qm", "Work")
        self.git("merge", "--no-edit", names[0])
        assert start.items() & ends[0].items() & ends[1].items() <= texts(table(self.dataset)).items()
        while faults := [line for line in self.check().splitlines() if "contradicts" in line]:
            assert self.run("undo", faults[0].split()[-1]).exit_code == 0

    def check(self):
        return (
            CliRunner().invoke(main, ["-C", str(self.dataset.folder), "check"], catch_exceptions=False).stdout
        )


@pytest.mark.parametrize("seed", range(int(os.environ.get("IDIOMKIT_SEEDS", 12))))
def test_random_work_keeps_the_promises(dataset, git, run, tmp_path, seed):
    maintainer = Maintainer(dataset, tmp_path, seed, git)
    checks = [
        maintainer.undo_any,
        maintainer.export_and_import,
        maintainer.compare_with_a_cold_copy,
        maintainer.merge_two_branches,
    ]
    for _ in range(STEPS):
        maintainer.act()
        maintainer.random.choice(checks)()
    run(dataset, "check")
