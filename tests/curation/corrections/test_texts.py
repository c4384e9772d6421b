import csv
import json

import pytest

from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.loading import load_catalogue


def test_one_text_is_corrected_once_and_taken_back(books, run, rows, text_of):
    before = text_of(books)
    run(books, "correct", "畫蛇添足", "gild the lilv", "gild the lily", "--dry-run")
    assert text_of(books) == before
    run(books, "correct", "畫蛇添足", "gild the lilv", "gild the lily")
    assert rows(books)[0][1] == ("gild the lily", "be at aloss")
    after = text_of(books)
    assert before.items() < after.items()
    assert "Nothing changed" in run(books, "correct", "画蛇添足", "gild the lilv", "gild the lily").stdout
    assert text_of(books) == after
    run(books, "undo", run(books, "decisions", "lilv").stdout.split()[0])
    assert text_of(books) == before


@pytest.mark.parametrize(
    ("old", "new", "book"),
    [
        ("gild the lilv", "", ("be at aloss",)),
        ("gild the lilv be at aloss", "overdo it", ("overdo it",)),
        ("lilv", "lily", ("gild the lily", "be at aloss")),
        ("Gild the lilv.", "overdo it", ("overdo it", "be at aloss")),
        ("be at aloss", "gild the lilv", ("gild the lilv",)),
    ],
)
def test_what_old_and_new_may_be(books, run, rows, old, new, book):
    for _ in range(2):
        run(books, "correct", "画蛇添足", old, new)
        assert rows(books)[0][1] == book


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["画蛇添足", "gild a lily", "x"], 'nearest is "gild the lilv"'),
        (["守株待兔", "a", "b"], "not in the dataset"),
        (["弃车保帅", "弃车保帅", "舍车保帅"], "book entry 1; book entry 2; list"),
        (["画蛇添足", "画蛇添足", "画she添足"], "cannot be the headword"),
        (["画蛇添足", "lilv", "lily", "--source", "other"], "The sources are"),
    ],
)
def test_a_correction_that_fits_no_one_text_is_refused(books, run, text_of, arguments, message):
    before = text_of(books)
    assert message in run(books, "correct", *arguments, code=3).stderr
    assert text_of(books) == before


def test_a_headword_moves_only_its_own_entry(books, run, rows):
    run(books, "correct", "弃车保帅", "弃车保帅", "丢车保帅", "--source", "list")
    for _ in range(2):
        run(books, "correct", "弃车保帅", "弃车保帅", "丢卒保车", "--source", "book", "--entry", "2")
    assert rows(books)[1:3] == [
        ("弃车保帅", ("give up a rook",), {"deepl": ("abandon the car",)}),
        ("丢卒保车", ("lose a pawn",), {}),
    ]
    assert ("丢车保帅", ("cut one's losses",), {}) in rows(books)
    run(books, "add", "丢车保帅", "-t", "make a sacrifice")
    assert ("丢车保帅", ("cut one's losses", "make a sacrifice"), {}) in rows(books)
    assert run(books, "check").stdout == ""


def test_an_engines_text_is_corrected_only_when_it_is_meant(books, run, rows):
    for _ in range(2):
        run(books, "correct", "不知所措", "at aloss", "at a loss")
        assert rows(books)[3][1:] == (("at a loss", "a friend's end"), {"google": ("at aloss",)})
    run(books, "correct", "不知所措", "at aloss", "at a loss", "--source", "google")
    assert rows(books)[3][2] == {"google": ("at a loss",)}


def test_a_reading_is_corrected(dataset, bring, run):
    bring("idiom,pinyin,translation\n指鹿为马,zhǐ lù wéi má,lie\n", "list.csv")
    run(dataset, "correct", "指鹿为马", "zhǐ lù wéi má", "zhǐ lù wéi mǎ")
    assert load_catalogue(dataset).entries[0].reading == "zhǐ lù wéi mǎ"


def test_whole_words_are_replaced_everywhere_as_one_decision(books, run, rows):
    run(books, "correct", "--replace", "at aloss", "at a loss")
    for _ in range(2):
        run(books, "correct", "--replace", "end", "end of the road")
    assert rows(books)[3] == (
        "不知所措",
        ("at a loss", "a friend's end of the road"),
        {"google": ("at a loss",)},
    )
    last, first = list_decisions(books)
    assert (len(first.corrections), len(last.corrections)) == (3, 1)
    run(books, "undo", f"{first.id}.1")
    assert (rows(books)[0][1][1], rows(books)[3][1][0]) == ("be at aloss", "at a loss")


def test_a_decision_that_another_builds_on_waits_for_it(books, run):
    run(books, "correct", "画蛇添足", "lilv", "lilly")
    run(books, "correct", "画蛇添足", "lilly", "lily")
    assert "Undo that first" in run(books, "undo", list_decisions(books)[1].id, code=3).stderr


def test_a_table_of_errata(books, run, rows, tmp_path, text_of):
    (path := tmp_path / "errata.csv").write_text(
        "Errata;;;\n\nIdiom;Source;Old;New\n画蛇添足;book;lilv;lily\n画蛇添足;;be at aloss;\n"
        "不知所措;Google;at aloss;lost\n"
        "对牛弹琴;list;no such text;x\n",
        encoding="utf-8-sig",
    )
    assert "3 corrections, 1 refused" in run(books, "correct", "--from", path).stdout
    assert (rows(books)[0][1], rows(books)[3][2]) == (("gild the lily",), {"google": ("lost",)})
    before = text_of(books)
    assert "0 corrections, 1 refused" in run(books, "correct", "--from", path).stdout
    assert text_of(books) == before


def test_an_edited_export_that_was_sorted_and_cut(books, run, rows, tmp_path):
    run(books, "export", "--format", "csv", "-o", path := tmp_path / "table.csv")
    assert "0 corrections, 0 refused" in run(books, "correct", "--from", path).stdout
    run(
        books, "correct", "弃车保帅", "give up a rook", "give up a castle"
    )  # after the export, so it must stand
    with path.open(encoding="utf-8-sig", newline="") as file:
        table = [row for row in csv.DictReader(file) if row["translation"] != "be at aloss"]
    edits = {"gild the lilv": "overdo it", "a friend's end": "", "superfluous": "needless"}
    for row in table:
        row["translation"] = edits.get(row["translation"], row["translation"])
        row["idiom"] = row["idiom"].replace("对牛弹琴", "对驴弹琴")
    with path.open("w", encoding="utf-8", newline="") as file:
        (writer := csv.DictWriter(file, table[0])).writeheader()
        writer.writerows(table[::-1])
    printed = run(books, "correct", "--from", path).stdout
    assert "4 corrections, 1 refused" in printed and '"give up a castle", has changed since' in printed
    assert rows(books)[0] == ("画蛇添足", ("overdo it", "be at aloss"), {"google": ("needless",)})
    assert [row[1][0] for row in rows(books)[1:4]] == ["give up a castle", "lose a pawn", "at aloss"]
    assert (rows(books)[3][1], rows(books)[4][0]) == (("at aloss",), "对驴弹琴")
    assert "0 corrections" in run(books, "correct", "--from", path).stdout


def test_an_edited_petci_file(books, run, rows, tmp_path):
    run(books, "export", "--format", "petci-raw", "-o", path := tmp_path / "raw.json")
    path.write_bytes(path.read_bytes().replace(b"lilv", b"lily"))
    assert "1 correction, 0 refused" in run(books, "correct", "--from", path).stdout
    assert rows(books)[0][1][0] == "gild the lily"


def test_errata_may_name_an_entry_by_its_id_alone(books, run, rows, tmp_path):
    errata = [{"id": 3, "field": "book", "found": "aloss", "should_be": "a loss"}]
    (path := tmp_path / "errata.json").write_text(json.dumps(errata))
    assert "2 corrections, 0 refused" in run(books, "correct", "--from", path, "--all").stdout
    assert rows(books)[3] == ("不知所措", ("at a loss", "a friend's end"), {"google": ("at a loss",)})


def test_all_is_refused_where_it_would_change_nothing(books, run, tmp_path):
    run(books, "export", "--format", "csv", "-o", path := tmp_path / "table.csv")
    for arguments in (["--from", path], ["--replace", "aloss", "a loss"]):
        assert "--all" in run(books, "correct", *arguments, "--all", code=2).stderr


def test_the_known_errata_of_petci_apply(petci, outside, run, tmp_path):
    errata = json.loads((outside / "petci/errata-sample.json").read_bytes())
    as_read = [each for each in errata if each["kind"] not in ("unexpanded-abbreviation", "cleaning-bug")]
    (path := tmp_path / "errata.json").write_text(json.dumps(as_read))
    assert ", 0 refused" in run(petci, "correct", "--from", path, "--all", "--dry-run").stdout


def test_an_export_made_before_a_merge_has_no_edits(books, run, tmp_path):
    run(books, "export", "--format", "csv", "-o", path := tmp_path / "table.csv")
    run(books, "merge", "对牛弹琴", "弃车保帅", "--yes")
    run(books, "merge", "画蛇添足", "不知所措", "--yes")
    assert "0 corrections, 0 refused" in run(books, "correct", "--from", path).stdout


def test_details_are_corrected_in_an_export(dataset, bring, run, tmp_path):
    bring(
        "idiom,translation,literal,example\n画蛇添足,overdo it,draw a "
        "snak,别再画蛇添足了。\n对牛弹琴,waste words,,\n",
        "list.csv",
    )
    run(dataset, "export", "--format", "jsonl", "-o", path := tmp_path / "table.jsonl")
    edited = (
        path.read_text("utf-8")
        .replace("snak", "snake")
        .replace("别再", "不要")
        .replace('"note": ""', '"note": "old"', 1)
    )
    path.write_text(edited, "utf-8")
    assert "correct --from" in run(dataset, "import", path, code=3).stderr
    for count in (3, 0):
        assert f"{count} corrections, 0 refused" in run(dataset, "correct", "--from", path).stdout
    entry = load_catalogue(dataset).entries[0]
    assert (entry.literal, entry.note, entry.examples[0].text) == ("draw a snake", "old", "不要画蛇添足了。")
