import subprocess

import pytest

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import ADDED, Example


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("画蛇添足", "畫蛇添足"),
        ("畫蛇添足", "画蛇添足"),
        ("旋乾转坤", "旋乾轉坤"),
        ("一诺千金", "\u2f00诺千\uf90a"),
        ("人无远虑，必有近忧", "人无远虑, 必有近忧"),
    ],
)
def test_another_spelling_is_the_same_idiom(dataset, run, text_of, stored, typed):
    run(dataset, "add", stored, "-t", "first")
    before = text_of(dataset)
    assert f"already exists as {stored}" in run(dataset, "add", typed, "-t", "First").stdout
    assert text_of(dataset) == before
    run(dataset, "add", typed, "-t", "second")
    (entry,) = dataset.read(ADDED)
    assert entry.translations == ("first", "second")


def test_an_entry_takes_its_details_and_each_target_once(dataset, run, text_of):
    options = [
        "--literal",
        "add feet",
        "--example",
        "别画蛇添足。 Do not.",
        "--note",
        "Mild",
        "--tag",
        "HSK 6",
    ]
    run(dataset, "add", "画蛇添足（畫蛇添足）", "-t", "overdo it", *options)
    assert "citation" in run(dataset, "add", "画蛇添足", "--citation", "战国策").stdout
    run(dataset, "add", "画蛇添足", "-t", "en faire trop", "--target", "fr")
    english, french = dataset.read(ADDED)
    assert (english.spellings, english.literal, english.tags) == (("畫蛇添足",), "add feet", ("HSK 6",))
    assert (english.examples, english.citation) == ((Example("别画蛇添足。", "Do not."),), "战国策")
    assert (french.target, french.translations) == ("fr", ("en faire trop",))
    before = text_of(dataset)
    assert "Nothing changed" in run(dataset, "add", "画蛇添足", *options).stdout
    assert "idiomkit correct" in run(dataset, "add", "画蛇添足", "--literal", "add legs").stderr
    assert text_of(dataset) == before


def test_what_was_removed_can_be_added_again(dataset, run):
    run(dataset, "add", "画蛇添足", "-t", "wrong")
    run(dataset, "remove", "画蛇添足", "--yes")
    run(dataset, "add", "画蛇添足", "-t", "overdo it")
    assert [entry.translations for entry in load_catalogue(dataset).entries] == [("overdo it",)]


def test_a_near_miss_is_added_with_a_warning(dataset, run):
    assert run(dataset, "add", "强弩之末").stderr == ""
    warning = run(dataset, "add", "張弩之末").stderr
    assert "near miss of 强弩之末" in warning and "idiomkit remove 張弩之末" in warning
    assert run(dataset, "add", "画蛇添足").stderr == ""


@pytest.mark.parametrize("idiom", ["", "gild the lily", "蛇" * 65, "推xian让能", "画蛇添足2"])
def test_what_is_no_idiom_is_refused(dataset, run, text_of, idiom):
    assert "Cannot add" in run(dataset, "add", idiom, code=3).stderr
    assert text_of(dataset) == {}


@pytest.mark.parametrize("start", ["", "亡羊补牢,mend the fence\n"])
def test_two_branches_merge_cleanly(dataset, bring, run, start):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=dataset.folder, check=True, capture_output=True, text=True
        ).stdout

    def commit():
        git("add", "-A")
        git("commit", "-m", "change")

    if start:
        bring(start, "book.csv")
    git("init", "-b", "main")
    commit()
    for branch, idiom in (("one", "画蛇添足"), ("two", "画龙点睛")):
        git("switch", "-c", branch, "main")
        run(dataset, "add", idiom, "-t", "a translation")
        commit()
        assert git("diff", "--shortstat", "main").strip() == "1 file changed, 1 insertion(+)"
    git("merge", "one", "-m", "merge")
    run(dataset, "check")
    assert run(dataset, "lookup", "画").stdout.count("a translation") == 2
