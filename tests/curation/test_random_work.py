"""Random sequences of a maintainer's commands, with the promises about them checked after each.

The few forms and texts collide all the time. Set IDIOMKIT_SEEDS for a longer run.
"""

import csv
import json
import os
import random
import shutil
from collections import Counter, defaultdict

import pytest
from click.testing import CliRunner

from benchmarks.proofreader import Proofreader
from idiomkit.cli import main
from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.pages import Book
from idiomkit.dataset.search.lookup import lookup
from idiomkit.dataset.spellings import spells
from idiomkit.dataset.texts import entry_name
from idiomkit.formats.excerpt import Filters, open_excerpt

FORMS = ["画蛇添足", "畫蛇添足", "守株待兔", "亡羊补牢", "一板三眼", "版版六十四", "多此一举"]
TEXTS = ["rigid", "overdo it", "trust to luck", "better late", "in vain"]
STEPS = 14
NOT_SCANNED = ("text", "cell", "one", "two", "added")  # how the texts that an `Editor` brings start


def table(dataset):
    """The dictionaries' rows and the engines', by id. A result that stands under two entries counts once."""
    return {line.row_id: line for line in open_excerpt(dataset, Filters()).lines() if "." not in line.row_id}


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
        lines = [dict(vars(line)) for line in rows.values()]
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
        (cold.folder / "evidence").symlink_to(self.dataset.folder / "evidence")
        for query in (self.random.choice(FORMS), self.random.choice(TEXTS)):
            found = repr(lookup(cold, query)).replace(str(cold.folder), str(self.dataset.folder))
            assert repr(lookup(self.dataset, query)) == found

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


class Editor(Maintainer):
    """Also scans, keeps two sheets of one name, and mends entries and pages.

    Each text that it brings is new, and starts with its origin. "text" and "cell" were typed in a decision.
    """

    def __init__(self, dataset, folder, seed, git, bound):
        super().__init__(dataset, folder, seed, git)
        self.bound, self.may_scan = bound, True
        self.sheets = {"one": {}, "two": {}}
        self.spelt = {}  # each text that was added, and the headword that it was given for

    def said(self, *prefixes):
        found = (text for _, _, text in texts(table(self.dataset)).values())
        return Counter(text for text in found if text.startswith(prefixes or ""))

    def book(self):
        return Book.load(self.dataset, "book", "zh")

    def new_text(self, prefix, form):
        self.spelt[text := self.fresh(f"{prefix} ")] = form
        return text

    def scan(self):
        if not self.may_scan:
            return
        names = [
            name + self.random.choice(["", "2"])
            for name in self.random.sample("ABC", self.random.randint(1, 3))
        ]
        path = self.bound(names, self.folder / self.random.choice(["book.pdf", "other.pdf"]))
        others = self.said(*NOT_SCANNED)
        checked = self.checked_entries()
        senses = self.random.choice(["none", "semicolons"])
        assert self.run("ocr", path, "--source", "book", "--senses", senses, "--jobs", 1).exit_code == 0
        assert self.checked_entries() == checked and self.said(*NOT_SCANNED) == others
        assert len(self.book().pages) <= 3

    def checked_entries(self):
        book = self.book()
        return {
            key: [each.translations for each in book.standing_on(key) if each.page] for key in book.checks
        }

    def edit_a_sheet(self):
        """Both go into the scanned source."""
        name = self.random.choice(sorted(self.sheets))
        rows = {form: text for form, text in self.sheets[name].items() if self.random.random() < 0.8}
        form = self.random.choice(FORMS[2:])
        rows[form] = self.new_text(name, form)
        (path := self.folder / name / "notes.csv").parent.mkdir(exist_ok=True)
        path.write_text("idiom,translation\n" + "".join(f"{form},{text}\n" for form, text in rows.items()))
        before, others = self.bytes(), self.said() - self.said(name, "text", "cell")
        if self.run(
            "import", path, "--source", "book", *(["--update"] if self.sheets[name] else [])
        ).exit_code:
            assert self.bytes() == before
            return
        self.sheets[name] = rows
        assert not others - self.said()

    def add_a_text(self):
        form = self.random.choice(FORMS)
        where = self.random.choice([["add", form], ["entry", "add", form, "--source", "book"]])
        self.run(*where, "-t", self.new_text("added", form))

    def join_or_split(self):
        entries = [each for each in load_catalogue(self.dataset).entries if each.source == "book"]
        if not entries:
            return
        entry, before = self.random.choice(entries), self.said()
        name = [
            load_catalogue(self.dataset).idiom_of(entry).id,
            "--source",
            "book",
            "--entry",
            entry_name(entry.id),
        ]
        if self.random.random() < 0.7 or not entry.translations:
            self.run("entry", "join", *name)
        else:
            self.run("entry", "split", name[0], entry.translations[-1], self.random.choice(FORMS), *name[1:])
        assert self.said() == before

    def check_a_page(self):
        book = self.book()
        if unchecked := [key for key in book.pages if book.state(key) == "read"]:
            Proofreader(self.dataset, "book").check(self.random.choice(unchecked))

    def undo_any(self):
        """What a decision typed goes, and what the others typed stays unless they built on it."""
        if not (decisions := list_decisions(self.dataset)):
            return
        decision, before = self.random.choice(decisions), self.bytes()
        if decision.corrections[0].kind == "rereading" and not self.may_scan:
            return
        own = {text for each in decision.corrections for text in each.summary.text}
        own -= {text for each in decision.corrections for text in each.summary.found}
        typed = self.said("text", "cell")
        if self.run("undo", decision.id).exit_code:
            assert self.bytes() == before
            return
        assert self.said("text", "cell").keys() >= typed.keys() - own
        assert not own & self.said("text", "cell").keys()

    def work(self):
        mine = [self.scan, self.edit_a_sheet, self.add_a_text, self.join_or_split, self.check_a_page]
        self.random.choice([*mine, self.edit_a_sheet, self.undo_any, self.act, self.act, self.act])()

    def merge_two_branches(self):
        """A text that neither branch took stays, unless `check` asks about it. Only one of the two scans."""
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", "Start")
        start, ends, names = self.said(), [], [self.fresh("branch"), self.fresh("branch")]
        for name in names:
            self.git("branch", name)
        for name in names:
            self.git("checkout", "-q", name)
            self.may_scan = name == names[1]
            self.work()
            ends.append(self.said())
            self.git("add", "-A")
            self.git("commit", "--allow-empty", "-qm", "Work")
        self.git("merge", "--no-edit", names[0])
        assert (start & ends[0] & ends[1]).keys() <= self.said().keys() or self.faults()
        while faults := self.faults():
            assert self.run("undo", faults[0].split()[-1]).exit_code == 0

    def faults(self):
        return [line for line in self.check().splitlines() if "warning:" not in line]

    def undo_all(self):
        """Then each text that is left translates the headword that it was given for."""
        while decisions := list_decisions(self.dataset):
            assert any(self.run("undo", each.id).exit_code == 0 for each in decisions)
        for idiom in load_catalogue(self.dataset).idioms.values():
            for text in (text for entry in idiom.entries for text in entry.translations):
                assert spells(self.spelt.get(text, idiom.form), idiom.form, "zh"), (text, idiom.form)


@pytest.mark.parametrize("seed", range(int(os.environ.get("IDIOMKIT_SEEDS", 5))))
def test_random_work_on_scans_and_sheets_loses_nothing(dataset, git, bound, tmp_path, seed):
    editor = Editor(dataset, tmp_path, seed, git, bound)
    editor.scan()
    for _ in range(STEPS):
        editor.work()
        assert not editor.faults()
        editor.random.choice([editor.work, editor.merge_two_branches, editor.compare_with_a_cold_copy])()
    editor.undo_all()
