"""An edit hits only what it names."""

import csv
import json

import pytest

from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.loading import load_catalogue


@pytest.fixture
def sheet(books, run, tmp_path):
    """A function that exports the dataset. It gives the rows, and a function that applies them as edited."""

    def export(*without):
        run(books, "export", "--format", "csv", "-o", path := tmp_path / "table.csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            table = [{name: row[name] for name in row if name not in without} for row in csv.DictReader(file)]

        def apply(code=0):
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, table[0])
                writer.writeheader()
                writer.writerows(table)
            return run(books, "correct", "--from", path, code=code).output

        return table, apply

    return export


def entries(dataset):
    return [(entry.source, entry.form, *entry.translations) for entry in load_catalogue(dataset).entries]


def test_an_export_without_ids_must_be_made_again(books, sheet, text_of):
    table, apply = sheet("row_id", "revision")
    table[0]["translation"], before = "overdo it", text_of(books)
    assert "export again" in apply(code=3)
    assert text_of(books) == before


@pytest.mark.parametrize("only_new", [True, False])
def test_a_new_row_adds_its_translation_and_details(books, sheet, only_new):
    table, apply = sheet()
    if only_new:
        table[:] = [dict.fromkeys(table[0], "")]
    new = {"idiom": "对牛弹琴", "translation": "talk to a wall", "note": "rude", "tags": "animals"}
    table += [new, new | {"translation": "waste words", "tags": "music", "examples": "别对牛弹琴。"}]
    assert "6 corrections, 0 refused" in apply()
    assert "0 corrections, 0 refused" in apply()
    entry = load_catalogue(books).entries[-1]
    assert entry.translations == ("waste one's breath", "talk to a wall", "waste words")
    assert (entry.note, entry.tags, len(entry.examples)) == ("rude", ("animals", "music"), 1)
    table.append(new | {"note": "polite"})
    assert "has another note" in apply()


def test_a_sheet_of_new_rows_needs_no_source(books, run, rows, tmp_path):
    (path := tmp_path / "new.csv").write_text("idiom,translation,row_id\n对牛弹琴,waste words,\n", "utf-8")
    run(books, "correct", "--from", path)
    assert rows(books)[-1][1] == ("waste one's breath", "waste words")


def test_a_removed_idioms_row_renames_no_twin(books, bring, run, sheet, text_of):
    bring("一板三眼,rigid\n版版六十四,rigid\n", "twins.csv")
    _, apply = sheet()
    run(books, "remove", "一板三眼", "--yes")
    before, printed = text_of(books), apply()
    assert "0 corrections, 1 refused" in printed and "一板三眼" in printed
    assert text_of(books) == before


def test_a_new_row_renames_nothing(books, sheet, text_of):
    table, apply = sheet()
    table.append({"idiom": "多此一举", "translation": "gild the lilv", "source": "book", "language": "zh"})
    before, printed = text_of(books), apply()
    assert f"0 applied, {len(table) - 1} unchanged, 1 refused" in printed and "idiomkit add" in printed
    assert text_of(books) == before


def test_a_doubled_or_unknown_id_is_refused_by_name(books, sheet):
    table, apply = sheet()
    table.append(table[0] | {"translation": "overdo it"})
    table[1] |= {"row_id": "t0123", "translation": "be lost"}
    printed = apply()
    assert "0 corrections, 3 refused" in printed
    assert "is in 2 rows" in printed and "No text has the row_id t0123" in printed


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "petci-raw"])
def test_an_unedited_export_after_a_respelling_corrects_nothing(books, run, tmp_path, format):
    run(books, "correct", "不知所措", "", "a note", "--field", "note")
    run(books, "correct", "不知所措", "不知所措", "画蛇添足")
    run(books, "correct", "对牛弹琴", "对牛弹琴", "弃车保帅")
    run(books, "export", "--format", format, "-o", path := tmp_path / f"table.{format}")
    assert "0 corrections, 0 refused" in run(books, "correct", "--from", path).stdout


def test_a_repeated_command_does_not_follow_a_moved_entry(dataset, bring, run, text_of):
    bring("守株待兔,trust to luck\n亡羊补牢,better late than never\n", "a.csv")
    bring("守株待兔,mend the pen\n", "b.csv")
    move = ["correct", "守株待兔", "守株待兔", "亡羊补牢", "--source", "b"]
    for command in (move, ["remove", "守株待兔", "--yes"]):
        run(dataset, *command)
        before = text_of(dataset)
        run(dataset, *command)
        assert text_of(dataset) == before
    assert entries(dataset) == [
        ("a", "亡羊补牢", "better late than never"),
        ("b", "亡羊补牢", "mend the pen"),
    ]


def test_a_join_hides_no_later_request(books, run, rows):
    run(books, "correct", "不知所措", "at aloss a friend's end", "at a loss for a friend")
    assert "has no text" in run(books, "correct", "不知所措", "nowhere", "there", code=3).stderr
    run(books, "correct", "不知所措", "friend", "word")
    assert rows(books)[3][1] == ("at a loss for a word",)


def test_an_engines_text_can_be_rejected_and_again(books, run, sheet, rows):
    table, apply = sheet()
    next(row for row in table if row["translation"] == "superfluous")["translation"] = ""
    assert "1 correction, 0 refused" in apply()
    assert "0 corrections, 0 refused" in apply()
    assert (
        "0 corrections" in run(books, "correct", "画蛇添足", "superfluous", "", "--source", "google").stdout
    )
    assert not any(rows(books)[0][2].values())


def test_parts_of_a_decision_keep_their_numbers(books, run, rows):
    run(books, "correct", "--replace", "aloss", "a loss")
    decision = list_decisions(books)[0].id
    run(books, "undo", f"{decision}.1")
    run(books, "undo", f"{decision}.2")
    assert (rows(books)[0][1][1], rows(books)[3][1][0]) == ("be at aloss", "at aloss")
    assert rows(books)[3][2] == {"google": ("at a loss",)}


def test_a_merge_survives_an_export_into_a_new_dataset(books, run, rows, tmp_path):
    run(books, "merge", "不知所措", "画蛇添足", "--yes")
    run(books, "export", "--format", "csv", "-o", path := tmp_path / "table.csv")
    run(".", "init", tmp_path / "new")
    run(tmp_path / "new", "import", path)
    assert rows(type(books)(tmp_path / "new")) == rows(books)


def test_errata_may_split_a_text(books, run, rows, tmp_path):
    errata = [{"idiom": "对牛弹琴", "old": "waste one's breath", "new": ["waste words", "talk to a wall"]}]
    (path := tmp_path / "errata.json").write_text(json.dumps(errata))
    assert "1 applied, 0 unchanged, 0 refused" in run(books, "correct", "--from", path).stdout
    assert rows(books)[4][1] == ("waste words", "talk to a wall")


@pytest.mark.parametrize(
    ("field", "first", "second"),
    [
        ("spelling", "對牛彈琴", "对牛鼓簧"),
        ("tag", "animals", "music"),
        ("note", "rude", "mildly rude"),
        ("reading", "dui niu", "duì niú tán qín"),
        ("frequency", "12", "13"),
        ("see_also", "画蛇添足", "不知所措"),
    ],
)
def test_any_field_is_added_corrected_and_removed(books, run, sheet, field, first, second):
    column = {"spelling": "spellings", "tag": "tags"}.get(field, field)
    for old, new in (("", first), (first, second), (second, "")):
        run(books, "correct", "对牛弹琴", old, new, "--field", field)
        assert sheet()[0][-1][column] == new


def test_entries_are_added_split_and_joined(books, run, text_of):
    start, before = entries(books), text_of(books)
    commands = [
        ["add", "守株待兔", "-t", "trust to luck", "--source", "book", "--after", "画蛇添足"],
        ["split", "画蛇添足", "be at aloss", "手足无措"],
        ["join", "弃车保帅", "--source", "book", "--entry", "2"],
    ]
    for command in commands:
        run(books, "entry", *command)
        assert "Nothing changed" in run(books, "entry", *command).stdout
    assert entries(books)[:4] == [
        ("book", "画蛇添足", "gild the lilv"),
        ("book", "手足无措", "be at aloss"),
        ("book", "守株待兔", "trust to luck"),
        ("book", "弃车保帅", "give up a rook", "lose a pawn"),
    ]
    assert run(books, "check").stdout == ""
    for _ in commands:
        run(books, "undo", list_decisions(books)[0].id)
    assert (entries(books), text_of(books)) == (start, before)


def test_a_decision_has_its_author_and_reason(books, run, git):
    git("config", "user.name", "A Maintainer")
    run(books, "merge", "不知所措", "画蛇添足", "--yes", "--reason", "one headword in print")
    listed = run(books, "decisions").stdout
    assert "A Maintainer" in listed and "one headword in print" in listed
