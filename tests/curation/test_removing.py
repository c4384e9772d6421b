import pytest

from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.records import RESULTS, Result, Snapshot


@pytest.mark.parametrize(
    "command", [["remove", "弃车保帅"], ["remove", "--source", "book"], ["merge", "弃车保帅", "画蛇添足"]]
)
def test_each_asks_happens_once_and_can_be_taken_back(books, run, text_of, command):
    before = text_of(books)
    for answer in ("n\n", ""):
        assert "--yes" in run(books, *command, input=answer, code=5).stderr
        assert text_of(books) == before
    run(books, *command, input="y\n")
    after = text_of(books)
    assert "already" in run(books, *command, "--yes").stdout
    assert text_of(books) == after != before
    assert run(books, "check").stdout == ""
    run(books, "undo", list_decisions(books)[0].id)
    assert text_of(books) == before


def test_a_removed_idiom_stays_removed_until_it_is_added(books, run, rows, tmp_path):
    run(books, "add", "对牛弹琴", "-t", "a typo")
    run(books, "remove", "对牛弹琴", "--yes")
    run(books, "import", tmp_path / "list.csv")
    assert "对牛弹琴" not in [row[0] for row in rows(books)]
    run(books, "add", "对牛弹琴", "-t", "preach to deaf ears")
    assert rows(books)[-1][:2] == ("对牛弹琴", ("preach to deaf ears",))


def test_a_removed_source_leaves_the_text_and_can_be_imported_afresh(books, run, rows, text_of, tmp_path):
    whole = sorted(map(repr, rows(books)))
    run(books, "remove", "--source", "book", "--yes")
    assert [row[0] for row in rows(books)] == ["弃车保帅", "对牛弹琴"]
    assert not [text for text in text_of(books).values() if b"lilv" in text or b"superfluous" in text]
    run(books, "import", tmp_path / "book.json")
    assert len(rows(books)) == len(whole) - 1  # the list now leads 弃车保帅, with one row for its two
    assert "again" in run(books, "undo", list_decisions(books)[0].id, code=3).stderr


def test_a_merge_leaves_one_gold_and_all_machine_results(books, run, rows):
    run(books, "merge", "画蛇添足", "不知所措", "--yes")
    assert rows(books)[2] == (
        "不知所措",
        ("at aloss", "a friend's end", "gild the lilv", "be at aloss"),
        {"google": ("at aloss", "superfluous")},
    )
    assert len(rows(books)) == 4
    assert run(books, "lookup", "画蛇添足").stdout.startswith("不知所措")


def test_a_refresh_replaces_the_results_of_a_merged_idiom(books, run, rows):
    run(books, "merge", "画蛇添足", "不知所措", "--yes")
    result = Result("zh:不知所措", "google", "new", "不知所措", ("at a loss",), "web", "2099-01-01")
    with books.transaction() as transaction:
        transaction.save_snapshot(Snapshot("google", "new", "2099-01-01", "web"))
        transaction.write(RESULTS, [result], language="zh", engine="google", snapshot="new")
    assert rows(books)[2][2] == {"google": ("at a loss",)}


@pytest.mark.parametrize(
    "decision",
    [
        ["merge", "画蛇添足", "不知所措", "--yes"],
        ["merge", "对牛弹琴", "弃车保帅", "--yes"],
        ["correct", "弃车保帅", "弃车保帅", "舍车保帅", "--source", "list"],
        ["correct", "对牛弹琴", "对牛弹琴", "弃车保帅"],
        ["correct", "画蛇添足", "lilv", "lily"],
        ["remove", "弃车保帅", "--yes"],
    ],
)
def test_importing_the_same_files_again_undoes_no_decision(books, run, text_of, tmp_path, decision):
    run(books, *decision)
    before = text_of(books)
    for name in ("book.json", "list.csv"):
        run(books, "import", tmp_path / name)
    assert text_of(books) == before
