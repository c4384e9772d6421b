import csv
from collections import Counter
from types import SimpleNamespace

import pytest
from openpyxl import Workbook, load_workbook

from idiomkit.dataset.evaluation_records import LABELLED, Drawn
from idiomkit.evaluation.people.sample import draw, randomly_drawn, row_id
from tests.evaluation.conftest import IDIOMS
from tests.evaluation.test_changes import store

GOOD = {good for _, good, _ in IDIOMS.values()}


@pytest.fixture
def sheet(dataset, fill, tmp_path, run):
    """The rows of a sheet of all sixteen translations, and a function that saves them."""
    assert run(fill(dataset, tmp_path), "evaluate", "--to-label", tmp_path / "blank.csv").stdout == ""
    with (tmp_path / "blank.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def save(name, label, labeller="", separator=",", encoding="utf-8", above=""):
        with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
            file.write(above)
            writer = csv.DictWriter(file, rows[0], delimiter=separator)
            writer.writeheader()
            for number, row in enumerate(rows):
                writer.writerow(row | {"label": label(row), "labeller": "" if number else labeller})
        return tmp_path / name

    return rows, save


def as_the_scorer(row):
    return "good" if row["translation"] in GOOD else "literal"


def test_the_sheet_is_blind_and_shuffled(sheet, tmp_path):
    rows, _ = sheet
    text = (tmp_path / "blank.csv").read_text(encoding="utf-8")
    assert len(rows) == 16 and not any(word in text for word in ("google", "deepl", "good", "literal"))
    labels = list(map(as_the_scorer, rows))
    assert labels not in (sorted(labels), sorted(labels, reverse=True))


def test_labels_are_stored_and_correct_the_rates(sheet, dataset, run, evaluated, text_of):
    _, save = sheet
    files = [
        "--labels",
        save("strict.csv", as_the_scorer),
        "--labels",
        save("b.csv", lambda row: "Good ", "Mild"),
    ]
    people = evaluated(dataset, *files)["people"]
    assert [
        (each["first"], each["second"], each["agreement_pct"], each["kappa"]) for each in people["agreement"]
    ] == [
        ("the scorer", "Mild", 50, 0),
        ("the scorer", "strict", 100, 1),
        ("Mild", "strict", 50, 0),
    ]
    assert [(each["system"], each["labelled"], each["error_pct"]) for each in people["corrected"]] == [
        ("deepl", 8, 0),
        ("google", 8, 50),
    ]
    stored = text_of(dataset)
    assert "Errors, corrected by people's labels" in run(dataset, "evaluate", *files).stdout
    assert text_of(dataset) == stored and evaluated(dataset)["people"] == people
    assert run(dataset, "check").stdout == ""


@pytest.mark.parametrize(
    "how",
    [
        {"separator": ";", "encoding": "gb18030"},
        {"separator": "\t", "encoding": "utf-16"},
        {"above": "Week 1\r\n\r\n"},
    ],
)
def test_a_sheet_as_people_save_it(sheet, dataset, evaluated, how):
    (agreement,) = evaluated(dataset, "--labels", sheet[1]("a.csv", as_the_scorer, **how))["people"][
        "agreement"
    ]
    assert (agreement["items"], agreement["kappa"]) == (16, 1)


def test_a_workbook_keeps_text_as_text_and_takes_a_column_for_each_labeller(
    dataset, bring, run, evaluated, tmp_path
):
    bring("画蛇添足,overdo it\n马马虎虎,so-so\n", "book.csv")
    store(dataset, "2026-01-01", {"画蛇添足": "=1+1", "马马虎虎": "so-so"})
    run(dataset, "evaluate", "--to-label", path := tmp_path / "sheet.xlsx")
    book = load_workbook(path)
    assert {(cell.value, cell.data_type) for cell in book.active["E"][1:]} == {("=1+1", "s"), ("so-so", "s")}
    for place, text in {
        "F1": "Label (one)",
        "F2": "good",
        "H1": "label two",
        "H2": "wrong",
        "H3": "good",
    }.items():
        book.active[place] = text
    book.save(path)
    agreement = evaluated(dataset, "--labels", path)["people"]["agreement"]
    assert [(each["second"], each["items"]) for each in agreement] == [("one", 1), ("two", 2), ("two", 1)]
    assert "already holds" in run(dataset, "evaluate", "--to-label", path, code=3).stderr


def test_a_faulty_sheet_stores_nothing(sheet, dataset, run, text_of, tmp_path):
    rows, save = sheet
    run(dataset, "evaluate", "--labels", save("a.csv", as_the_scorer))
    before = text_of(dataset)

    def refusal(path):
        return run(
            dataset, "evaluate", "--labels", save("sound.csv", as_the_scorer), "--labels", path, code=3
        ).stderr

    assert 'row 2: "fine" is no label' in refusal(save("b.csv", lambda row: "fine"))
    assert "no labels yet" in refusal(tmp_path / "blank.csv")
    assert "names no labeller" in refusal(save("a.csv", lambda row: "wrong"))
    assert "no table with a header" in refusal(tmp_path / "raw.json")
    (tmp_path / "other.csv").write_text("idiom,label\n画蛇添足,good\n", "utf-8")
    assert 'no "id" column' in refusal(tmp_path / "other.csv")
    assert "There is no file" in refusal(tmp_path / "missing.csv")
    (stray := tmp_path / "stray.csv").write_text(f"id,label\n{rows[0]['id']}0,good\n")
    assert "never drew" in refusal(stray)
    assert text_of(dataset) == before
    assert (
        "16 replace" in run(dataset, "evaluate", "--labels", save("a.csv", lambda row: "wrong", "a")).stderr
    )


def test_labels_correct_no_system_that_they_are_no_random_sample_of(sheet, dataset, evaluated):
    rows, save = sheet
    evaluated(dataset, "--labels", save("a.csv", as_the_scorer))
    last = next(row for row in reversed(rows))
    answers = {form: f"something else {number}" for number, form in enumerate(IDIOMS)}
    store(dataset, "2026-01-01", answers | {last["idiom"]: last["translation"]}, "later")
    result = evaluated(dataset)
    assert [each["system"] for each in result["people"]["corrected"]] == ["deepl", "google"]
    assert result["warnings"][-1].startswith("No corrected rate for later")


def labelled_by(dataset):
    return Counter(each.labeller for each in dataset.read(LABELLED))


def test_a_sheet_that_was_sorted_without_its_ids_is_refused(sheet, dataset, run):
    rows, save = sheet
    for row, other in zip(rows, [each["id"] for each in reversed(rows)], strict=True):
        row["id"] = other
    assert (
        "another row's" in run(dataset, "evaluate", "--labels", save("a.csv", as_the_scorer), code=3).stderr
    )


def test_every_worksheet_and_every_column_of_labels_counts(sheet, dataset, run, tmp_path):
    rows, book = sheet[0], Workbook()
    for page, own in zip([book.active, book.create_sheet()], [rows[:8], rows[8:]], strict=True):
        page.append(["id", "label (Dee)", "Fay's label"])
        for row in own:
            page.append([row["id"], "good", "wrong"])
    book.save(tmp_path / "both.xlsx")
    run(dataset, "evaluate", "--labels", tmp_path / "both.xlsx")
    assert labelled_by(dataset) == {"Dee": 16, "Fay": 16}


def test_two_nameless_columns_of_labels_are_refused(sheet, dataset, run, tmp_path):
    (tmp_path / "two.csv").write_text(f"id,label,label\n{sheet[0][0]['id']},good,wrong\n")
    assert "second label" in run(dataset, "evaluate", "--labels", tmp_path / "two.csv", code=3).stderr


def test_a_sheet_replaces_no_other_file(sheet, dataset, run, tmp_path):
    (corpus := tmp_path / "corpus.csv").write_text("就是画蛇添足。\n", "utf-8")
    run(dataset, "evaluate", "--to-label", corpus, code=3)
    run(dataset, "evaluate", "--to-label", tmp_path / "blank.csv")
    assert corpus.read_text("utf-8") == "就是画蛇添足。\n"


@pytest.mark.parametrize("seed", range(5))
def test_a_text_corrected_since_ends_no_sample_and_a_later_system_has_none(seed):
    def items(word):
        return [
            SimpleNamespace(idiom_id=f"zh:{number}", sentence="", translation=word) for number in range(200)
        ]

    first = items("first")
    drawn = [Drawn(row_id(item), "", "", seed=seed) for item in draw(first, 100, seed)]
    assert len(randomly_drawn([*first[:196], *items("corrected")[196:]], drawn)) >= 96
    assert len(randomly_drawn([*first[:60], *items("later")[60:]], drawn)) < 5
