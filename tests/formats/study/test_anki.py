import sqlite3
import zipfile
from contextlib import closing

import pytest


def notes(path):
    """Each note's fields and tags, by the id that Anki matches it with."""
    with zipfile.ZipFile(path) as package, closing(sqlite3.connect(":memory:")) as collection:
        collection.deserialize(package.read("collection.anki2"))
        assert (
            collection.execute("select count(*) from cards").fetchone()
            == collection.execute("select count(*) from notes").fetchone()
        )
        rows = collection.execute("select guid, flds, tags from notes order by id")
        return {guid: [*fields.split("\x1f"), tags.strip()] for guid, fields, tags in rows}


def test_a_note_an_idiom_with_dictionary_translations_only(exported):
    path, messages = exported("anki", "--notes")
    snake, hare, birds = notes(path).values()
    assert snake == [
        "画蛇添足",
        "huà shé tiān zú",
        "<div>overdo something &lt;a lot&gt; &amp; more</div><div>gild the lily</div>",
        "add feet",
        "别画蛇添足。<br>Stop.",
        "Mild",
        "战国策",
        "book, other",
        "zh",
        "HSK_6",
    ]
    assert (hare[1], birds[1]) == ("shǒu zhū dài tù", "いっせきにちょう")
    assert "Left out 1 idiom" in messages and "French" in messages


def test_machine_output_comes_when_asked_for_and_says_whose_it_is(exported):
    path, _ = exported("anki", "--role", "machine")
    assert [fields[2] for fields in notes(path).values()] == [
        "<div>Hua She [google]</div>",
        "<div>mend the pen [google]</div>",
    ]


def test_a_new_release_has_the_same_ids_and_another_target_has_others(studied, exported, run):
    before = notes(exported("anki")[0])
    run(studied, "correct", "守株待兔", "守株待兔", "守株待免")
    run(studied, "add", "一心一意", "-t", "with all one's heart")
    after = notes(exported("anki")[0])
    assert [after[guid][0] for guid in before] == ["画蛇添足", "守株待免", "一石二鳥"]
    assert not notes(exported("anki", "--target", "fr")[0]).keys() & after.keys()


@pytest.mark.parametrize(
    "text",
    [
        "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n"
        '"#x@7|b"\tBasic card\t常用成语\t画蛇添足\t"<div class=""en"">overdo it</div>"\tchengyu to-do\n',
        "#separator:Semicolon\n#columns:Back;Front;Tags\n#tags column:3\noverdo it;画蛇添足;chengyu to-do\n",
    ],
)
def test_its_plain_text_export_is_read_by_its_headers(gist, text):
    assert gist(text) == ["画蛇添足 | overdo it | tags=chengyu + to-do"]


def test_a_package_is_named_for_what_it_is(studied, exported, run):
    assert "Notes in Plain Text" in run(studied, "import", exported("anki")[0], code=3).stderr
