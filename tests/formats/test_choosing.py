"""Exporting some idioms only, and some of their senses."""

import json
import zipfile

import pytest

from idiomkit.dataset.records import SNAPSHOTS
from idiomkit.formats.registry import EXPORTERS, SENTENCE_FORMATS


def all_text(path):
    if path.is_dir():
        return "".join(all_text(each) for each in path.rglob("*") if each.is_file())
    if not zipfile.is_zipfile(path):
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


@pytest.mark.parametrize("format", [name for name in EXPORTERS if name not in SENTENCE_FORMATS])
def test_every_format_takes_a_list_and_senses_and_keeps_the_licence(studied, exported, run, tmp_path, format):
    run(studied, "sources", "book", "--licence", "CC-BY-4.0")
    (listed := tmp_path / "week.txt").write_text("1. 畫蛇添足\n2. 半途而废\n", "utf-8")
    path, messages = exported(format, "--idioms", listed, "--senses", 1)
    text = all_text(path)
    assert "overdo" in text and not any(other in text for other in ("gild", "Hua She", "idly", "two birds"))
    assert "lacks 1 idiom" in messages and "半途而废" in messages
    assert "CC-BY-4.0" in text + messages


def test_senses_run_from_gold_to_machine_in_each_target(exported):
    def texts(*options):
        path, _ = exported("jsonl", "--tag", "hsk6", *options)
        return {json.loads(line)["translation"] for line in path.read_text("utf-8").splitlines()}

    assert texts("--senses", 2) == {"overdo sth. <a lot> & more", "gild the lily", "en faire trop"}
    assert texts("--senses", 3) - texts("--senses", 2) == {"Hua She"}
    assert texts("--senses", 1, "--source", "other") == {"gild the lily"}


@pytest.mark.parametrize("format", ["anki", "pleco", "yomitan", "tbx"])
def test_a_card_has_no_note_unless_asked(exported, format):
    assert "Mild" not in all_text(exported(format)[0])
    assert "Mild" in all_text(exported(format, "--notes")[0])


def test_sentences_are_chosen_by_their_idioms(studied, exported, bring):
    lines = (
        json.dumps({"idiom": idiom, "sentence": f"别{idiom}。", "strategy": "plain", "translation": "Stop."})
        for idiom in ("画蛇添足", "守株待兔")
    )
    bring("\n".join(lines), "sentences.jsonl")
    text = all_text(exported("contexts", "--tag", "HSK 6")[0])
    assert "画蛇添足" in text and "守株待兔" not in text


def test_a_choice_of_nothing_is_an_error(studied, run, tmp_path):
    (listed := tmp_path / "week.txt").write_text("半途而废\n", "utf-8")
    export = ["export", "--format", "csv", "-o", tmp_path / "out.csv"]
    assert "HSK 6" in run(studied, *export, "--tag", "HSK 5", code=3).stderr
    assert "Import it first" in run(studied, *export, "--idioms", listed, code=3).stderr


def test_a_release_has_the_same_filters(studied, run, tmp_path):
    run(studied, "release", "1", "-o", tmp_path / "one", "--tag", "HSK 6")
    run(studied, "add", "半途而废", "-t", "give up halfway")
    run(studied, "release", "2", "-o", tmp_path / "two", "--tag", "HSK 6", "--senses", 1)
    text = all_text(tmp_path / "two")
    assert "overdo" in text and not any(other in text for other in ("gild", "idly", "半途而废"))


@pytest.mark.parametrize("format", ["pleco", "jsonl"])
def test_a_sense_counts_once_with_or_without_to(dataset, bring, run, tmp_path, format):
    bring("守株待兔,to wait idly\n", "one.csv")
    bring("守株待兔,wait idly,trust to luck\n", "two.csv")
    run(dataset, "export", "--format", format, "--senses", 2, "-o", path := tmp_path / "out")
    assert "trust to luck" in path.read_text("utf-8")


def test_a_rows_tag_holds_in_each_of_its_targets(dataset, bring, run, tmp_path):
    rows = "画蛇添足,overdo it,en faire trop,week 1\n守株待兔,idle,attendre,\n"
    bring("idiom,English,French,tags\n" + rows, "book.csv")
    run(dataset, "export", "--format", "csv", "--tag", "week 1", "--target", "fr", "-o", tmp_path / "fr.csv")
    text = all_text(tmp_path / "fr.csv")
    assert "en faire trop" in text and "attendre" not in text


def test_a_snapshot_of_another_target_is_refused(dataset, bring, run, tmp_path):
    bring("画蛇添足,en faire trop\n", "marian.csv", "--engine", "marian", "--target", "fr")
    [snapshot] = dataset.read(SNAPSHOTS)
    options = "--format", "csv", "--target", "en", "--snapshot", snapshot.id, "-o", tmp_path / "en.csv"
    assert "translates into French" in run(dataset, "export", *options, code=2).stderr
