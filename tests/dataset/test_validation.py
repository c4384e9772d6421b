import pytest

from idiomkit.dataset.records import ENTRIES, Entry
from tests.decisions import add_correction

GOOD = '{"idiom":"zh:画蛇添足","source":"book","form":"画蛇添足"}'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<<<<<<< HEAD", "merge conflict marker"),
        ('{"idiom":', "JSON"),
        (GOOD, "repeats data/zh/entries/book.jsonl:1"),
        (GOOD.replace('"form"', '"colour":1,"form"'), 'unknown field "colour"'),
        (GOOD.replace(',"form":"画蛇添足"', ""), '"form"'),
        (GOOD.replace("book", "other"), "not in data/sources/"),
        (GOOD.replace("zh:", "ja:"), "belongs in"),
    ],
)
def test_a_fault_has_its_file_and_line(dataset, bring, run, line, message):
    bring("画蛇添足,overdo it\n", "book.csv")
    (path,) = dataset.files(ENTRIES)
    with path.rename(path.with_name("book.jsonl")).open("a", encoding="utf-8") as file:
        file.write(line + "\n")
    output = run(dataset, "check", code=1).stdout
    assert output.startswith("data/zh/entries/book.jsonl:2: ")
    assert message in output


def test_other_commands_point_to_the_broken_line(dataset, bring, run):
    bring("画蛇添足,overdo it\n", "book.csv")
    (dataset.data / "zh/entries/book.jsonl").write_bytes(b"\xff\n")
    assert "book.jsonl:1" in run(dataset, "stats", code=3).stderr


def test_a_conflict_in_the_settings_and_a_stray_file_are_faults(dataset, run):
    dataset.data.mkdir()
    (dataset.data / "mine.csv").write_text("x")
    assert "data/mine.csv" in run(dataset, "check", code=1).stdout
    (dataset.folder / "idiomkit.toml").write_text("format = 1\n=======\n")
    assert "line 2" in run(dataset, "check", code=1).stdout


def test_an_orphaned_decision_is_a_fault_until_it_is_taken_back(dataset, bring, run):
    bring("画蛇添足,overdo it\n", "book.csv")
    add_correction(dataset, "zh:画蛇添足", "book", "translation", ("overdo lt",), ("overdo it",))
    fault = run(dataset, "check", code=1).stdout
    assert ".jsonl:1: this decision has lost" in fault and "overdo lt" in fault
    run(dataset, "add", "守株待兔")  # it holds up no other work
    run(dataset, "undo", fault.split()[-1])
    assert run(dataset, "check").stdout == ""


def test_petci_has_no_faults(petci, run):
    assert run(petci, "check").stdout == ""


@pytest.mark.parametrize(
    ("text", "warning"), [("tbd", "placeholder"), ("???", "placeholder"), ("多此一举", "not English")]
)
def test_a_contribution_that_is_no_translation_gets_a_warning(dataset, run, text, warning):
    with dataset.transaction() as transaction:
        transaction.add_contribution(Entry("zh:守株待兔", "contributed", "守株待兔", (text.upper(),)))
    assert warning in run(dataset, "check").stdout
    run(dataset, "correct", "守株待兔", text.upper(), "trust to luck")
    assert run(dataset, "check").stdout == ""


def test_what_file_managers_leave_is_no_fault(books, run):
    for name in ("desktop.ini", "zh/entries/Thumbs.db", "zh/.DS_Store", ".stfolder/marker", "~$notes.xlsx"):
        (books.data / name).parent.mkdir(exist_ok=True)
        (books.data / name).write_bytes(b"\xff\xfe")
    assert run(books, "check").stdout == ""


@pytest.mark.parametrize("folder", ["zh/entries", "sources", "decisions", "zh/machine/google"])
@pytest.mark.parametrize("mark", [" (1)", "-LAPTOP", ".sync-conflict-20260102", "-1"])
def test_a_copy_beside_a_file_is_named_and_never_exported(books, run, tmp_path, folder, mark):
    run(books, "correct", "画蛇添足", "lilv", "lily")
    path = min((books.data / folder).iterdir())
    copy = path.with_stem(path.stem + mark)
    copy.write_bytes(path.read_bytes())
    assert copy.name in run(books, "export", "--format", "csv", "-o", tmp_path / "out.csv", code=3).stderr
    (fault,) = run(books, "check", code=1).stdout.splitlines()
    assert copy.name in fault and "copy" in fault
