"""`import --update`: the source comes to say what its edited sheet says."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import idiomkit
from idiomkit.curation.decisions import list_decisions, undo
from idiomkit.dataset.loading import load_catalogue, load_catalogues
from idiomkit.dataset.records import ENTRIES

SHEET = "Class notes.csv"
FIRST = "idiom,meaning,note\n画蛇添足,overdo it,week 1\n守株待兔,wait idly,\n对牛弹琴,waste words,\n"
EDITED = "idiom,meaning,note\n画蛇添足,gild the lily,\n亡羊补牢,mend it late,\n对牛弹琴,waste words,\n"


def said(dataset):
    """What the entries say, whichever way they came to."""
    return {
        (entry.form, entry.target): (entry.translations, entry.note, entry.tags, entry.examples)
        for catalogue in load_catalogues(dataset)
        for entry in catalogue.entries
        if entry.translations
    }


def meanings(dataset):
    return {form: texts[0] for (form, _), texts in said(dataset).items()}


def test_it_is_one_decision_to_preview_repeat_and_undo(dataset, bring, run, text_of):
    bring(FIRST, SHEET)
    before = text_of(dataset)
    preview = bring(EDITED, SHEET, "--update", "--dry-run").stdout
    assert preview.startswith("1 added, 1 changed, 1 removed, 1 unchanged, 0 refused. Dry run")
    assert all(line in preview for line in ("removed 守株待兔", "- overdo it\n  + gild the lily", "- week 1"))
    assert text_of(dataset) == before

    bring(EDITED, SHEET, "--update", "--reason", "week 2")
    assert list(meanings(dataset).items()) == [
        ("画蛇添足", ("gild the lily",)),
        ("亡羊补牢", ("mend it late",)),
        ("对牛弹琴", ("waste words",)),
    ]
    assert "gild the lily" in run(dataset, "lookup", "画蛇添足").stdout and run(dataset, "check").stdout == ""
    after = text_of(dataset)
    bring(EDITED, SHEET, "--update")
    assert "--update" not in bring(EDITED, SHEET).stdout
    assert text_of(dataset) == after

    (decision,) = list_decisions(dataset)
    assert decision.reason == "week 2"
    run(dataset, "undo", decision.id)
    assert text_of(dataset) == before


def test_a_plain_import_points_to_it_and_it_then_drops_the_old_meaning(dataset, bring):
    bring(FIRST, SHEET)
    assert "--update" not in bring(FIRST + "一心一意,wholeheartedly,\n", SHEET).stdout
    assert "--update" in bring(EDITED, SHEET).stdout.splitlines()[1]
    assert meanings(dataset)["画蛇添足"] == ("overdo it", "gild the lily")
    bring(EDITED, SHEET, "--update")
    assert meanings(dataset).keys() == {"画蛇添足", "亡羊补牢", "对牛弹琴"}
    assert meanings(dataset)["画蛇添足"] == ("gild the lily",)


def test_decisions_made_by_hand_hold_until_their_cell_is_edited(dataset, bring, run):
    bring(FIRST, SHEET)
    run(dataset, "correct", "画蛇添足", "overdo it", "overdo things")
    run(dataset, "correct", "对牛弹琴", "", "talk to a wall")
    run(dataset, "remove", "守株待兔", "--yes")
    kept = meanings(dataset)
    output = bring(FIRST, SHEET, "--update").stdout
    assert '"overdo it" was corrected' in output and "守株待兔 was removed" in output
    assert meanings(dataset) == kept
    bring(FIRST.replace("overdo it", "gild the lily"), SHEET, "--update")
    assert meanings(dataset) == kept | {"画蛇添足": ("gild the lily",)}


def test_updates_go_and_come_back_with_their_source(dataset, bring, run):
    bring(FIRST, SHEET)
    first = meanings(dataset)
    bring(EDITED, SHEET, "--update")
    edited = meanings(dataset)
    run(dataset, "undo", run(dataset, "remove", "--source", "class-notes", "--yes").stdout.split()[-1])
    assert meanings(dataset) == edited
    run(dataset, "remove", "--source", "class-notes", "--yes")
    bring(FIRST, SHEET)
    assert meanings(dataset) == first and run(dataset, "check").stdout == ""


def test_a_refused_row_removes_nothing(dataset, bring):
    bring(FIRST, SHEET)
    assert "No entry is removed" in bring(FIRST.replace("守株待兔", "守株待tu"), SHEET, "--update").stderr
    assert len(meanings(dataset)) == 3


@pytest.mark.parametrize(
    ("content", "name", "advice"),
    [(FIRST, "Class notes (1).csv", "--source"), ("一心一意,wholeheartedly\n", SHEET, "nothing in common")],
)
def test_another_file_is_a_question(dataset, bring, text_of, content, name, advice):
    bring(FIRST, SHEET)
    before = text_of(dataset)
    assert advice in bring(content, name, "--update", code=3).stderr
    assert text_of(dataset) == before


def test_two_peoples_sheets_of_one_name_merge_and_are_updated_apart(dataset, bring, git, run):
    theirs = "idiom,meaning\n一心一意,wholeheartedly\n半途而废,give up halfway\n守株待兔,trust to luck\n"
    git.commit()
    for branch, content in (("theirs", theirs), ("ours", FIRST)):
        git("checkout", "-qb", branch, "main")
        if branch == "theirs":  # so that the source gets another rank there
            bring("杯弓蛇影,be jumpy\n", "other.csv")
        bring(content, SHEET)
        git.commit()
    git("merge", "--no-edit", "theirs")
    assert run(dataset, "check").stdout == ""
    assert set(meanings(dataset)["守株待兔"]) == {"wait idly", "trust to luck"}
    assert bring(theirs, SHEET, "--update").stdout.startswith("0 added, 0 changed, 0 removed")

    bring(EDITED, SHEET, "--update")
    bring(theirs.replace("半途而废,give up halfway\n", ""), SHEET, "--update")
    assert meanings(dataset) == {
        "画蛇添足": ("gild the lily",),
        "亡羊补牢": ("mend it late",),
        "对牛弹琴": ("waste words",),
        "一心一意": ("wholeheartedly",),
        "守株待兔": ("trust to luck",),
        "杯弓蛇影": ("be jumpy",),
    }


def test_two_branches_may_update_one_sheet(dataset, bring, git, run):
    bring(FIRST, SHEET)
    git.commit()
    for branch, old, new in (
        ("theirs", "overdo it", "gild the lily"),
        ("ours", "wait idly", "trust to luck"),
    ):
        git("checkout", "-qb", branch, "main")
        bring(FIRST.replace(old, new) + f"一心一意,devoted to {branch},\n", SHEET, "--update")
        git.commit()
    git("merge", "--no-edit", "theirs")
    assert run(dataset, "check").stdout == ""
    found = {record.text for record in idiomkit.translation_records(dataset)}
    assert found == {"gild the lily", "trust to luck", "waste words", "devoted to ours", "devoted to theirs"}


ROWS = st.dictionaries(
    st.sampled_from(["画蛇添足", "守株待兔", "对牛弹琴", "亡羊补牢"]),
    st.tuples(
        st.lists(st.sampled_from(["overdo it", "wait idly", "waste words"]), min_size=1, unique=True),
        st.sampled_from(["", "en faire trop", "attendre"]),
        st.sampled_from(["", "mild", "formal use"]),
        st.sampled_from(["", "week1", "week2;week1"]),
        st.sampled_from(["", "别再～了。 Stop it.", "他总是～。"]),
    ),
    min_size=1,
)


@settings(max_examples=10)
@given(versions=st.lists(ROWS, min_size=2, max_size=4))
def test_any_versions_end_as_a_first_import_would_and_undo_retraces_them(tmp_path_factory, versions):
    folder = tmp_path_factory.mktemp("versions")
    dataset, path, steps = idiomkit.create_dataset(folder / "dataset"), folder / "sheet.tsv", []
    for number, rows in enumerate(versions):
        lines = ("\t".join([form, text, *rest]) for form, (texts, *rest) in rows.items() for text in texts)
        path.write_text("idiom\tEnglish\tFrench\tnote\ttags\texample\n" + "\n".join(lines), "utf-8")
        before = said(dataset)
        decision = idiomkit.import_file(dataset, path, source="sheet", update=number > 0).decision
        idiomkit.import_file(fresh := idiomkit.create_dataset(folder / f"fresh{number}"), path)
        assert said(dataset) == said(fresh) and not idiomkit.check(dataset)
        assert not idiomkit.import_file(dataset, path, source="sheet", update=True).decision
        if decision:
            steps.append((decision, before))
    for decision, before in reversed(steps):
        undo(dataset, decision)
        assert said(dataset) == before


@pytest.mark.parametrize("shared_row", ["", "对牛弹琴,waste words,\n"])
def test_namesakes_in_two_folders_are_updated_apart(dataset, bring, tmp_path, shared_row):
    (tmp_path / "two").mkdir()
    theirs = "idiom,meaning,note\n画蛇添足,spoil it,\n守株待兔,trust to luck,\n"
    bring(FIRST, SHEET)
    first = meanings(dataset)
    assert "--sheet ID" in bring(theirs + shared_row, f"two/{SHEET}", "--update", code=3).stderr
    bring(theirs + shared_row, f"two/{SHEET}")
    bring(FIRST.replace("对牛弹琴,waste words,\n", ""), SHEET, "--update")
    assert ("对牛弹琴" in meanings(dataset)) == bool(shared_row)
    bring(theirs.replace("spoil it", "ruin it") + "对牛弹琴,waste words,\n", f"two/{SHEET}", "--update")
    both = {"画蛇添足": ("overdo it", "ruin it"), "守株待兔": ("wait idly", "trust to luck")}
    assert meanings(dataset) == first | both


def test_another_persons_file_at_the_same_path_is_a_question_once(dataset, bring, git):
    git("config", "user.name", "One")
    bring(FIRST, SHEET)
    git("config", "user.name", "Two")
    sheet = bring(EDITED, SHEET, "--update", code=3).stderr.split("from: ")[1].split()[0]
    bring(EDITED, SHEET, "--update", "--sheet", sheet)
    assert "1 changed" in bring(EDITED.replace("lily", "rose"), SHEET, "--update").stdout


@pytest.mark.parametrize("update", [["--update"], []])
def test_a_sheet_is_read_as_it_was(dataset, bring, update):
    sheet = "idiom,draft,final\n弱肉強食,jungle,la loi du plus fort\n一期一会,once,une seule rencontre\n"
    options = ["--language", "ja", "--target", "fr", "--translation-column", "final", "--encoding", "cp932"]
    bring(sheet.encode("cp932"), SHEET, *options)
    for encoding, form in (("cp932", "以心伝心"), ("utf-8", "自画自賛")):
        sheet += f"{form},rough,sans un mot\n"
        assert bring(sheet.encode(encoding), SHEET, *update).stdout.startswith("1 added, 0 ")
    assert {(entry.idiom[:2], entry.target) for entry in load_catalogues(dataset)[1].entries} == {
        ("ja", "fr")
    }
    assert meanings(dataset)["自画自賛"] == ("sans un mot",)


def test_an_update_finds_the_source_that_the_file_went_into(dataset, bring):
    bring(FIRST, SHEET, "--source", "course")
    assert bring(EDITED, SHEET, "--update").stdout.startswith("1 added, 1 changed, 1 removed")


def test_a_mended_headword_keeps_its_entry_and_corrections(dataset, bring, run, text_of):
    typed = FIRST.replace("画蛇添足,overdo it", "画蛇添脚,overdo lt")
    bring(typed, SHEET)
    run(dataset, "correct", "画蛇添脚", "overdo lt", "overdo it")
    assert "0 added, 1 changed, 0 removed" in bring(typed.replace("脚", "足"), SHEET, "--update").stdout
    assert meanings(dataset)["画蛇添足"] == ("overdo it",)
    before = text_of(dataset)
    bring(typed.replace("脚", "足"), SHEET, "--update")
    assert text_of(dataset) == before


def test_a_row_does_not_take_a_correction_with_it(dataset, bring, run, text_of):
    bring(FIRST, SHEET)
    run(dataset, "correct", "守株待兔", "idly", "in vain")
    before = text_of(dataset)
    assert list_decisions(dataset)[0].id in bring(EDITED, SHEET, "--update", code=3).stderr
    assert text_of(dataset) == before
    run(dataset, "remove", "守株待兔", "--yes")
    bring(EDITED, SHEET, "--update")


def test_a_headword_that_was_mended_by_hand_first_is_still_its_row(dataset, bring, run):
    bring(FIRST.replace("足", "脚"), SHEET)
    run(dataset, "correct", "画蛇添脚", "画蛇添脚", "画蛇添足")
    assert (
        "0 added, 1 changed, 0 removed" in bring(FIRST.replace("overdo", "spoil"), SHEET, "--update").stdout
    )
    assert meanings(dataset)["画蛇添足"] == ("spoil it",)


def test_an_entry_that_was_added_by_hand_outlasts_a_row(dataset, bring, run):
    bring(FIRST, SHEET)
    run(dataset, "entry", "add", "一心一意", "-t", "devoted", "--source", "class-notes")
    bring(FIRST + "一心一意,wholehearted,\n", SHEET, "--update")
    bring(FIRST, SHEET, "--update")
    assert meanings(dataset)["一心一意"] == ("devoted",)


def test_files_that_an_older_format_stored_as_one_are_updated_apart(dataset, bring):
    bring(FIRST, SHEET)
    bring("idiom,meaning\n一心一意,devoted\n", "more.csv", "--source", "class-notes")
    parts = dataset.files(ENTRIES)
    parts[0].with_name("class-notes.jsonl").write_bytes(b"".join(path.read_bytes() for path in parts))
    for path in [*parts, *dataset.data.glob("sheets/*")]:
        path.unlink()
    bring("idiom,meaning\n半途而废,give up\n", "other.csv", "--source", "class-notes", "--update", code=3)
    bring(EDITED, SHEET, "--update")
    assert meanings(dataset).keys() == {"画蛇添足", "亡羊补牢", "对牛弹琴", "一心一意"}


@pytest.mark.parametrize("options", [[], ["--update"]])
def test_lines_that_were_stored_as_one_translation_keep_their_correction(dataset, bring, run, options):
    bring("杯弓蛇影,be jumpy see dangers evrywhere\n", "book.csv")
    run(dataset, "correct", "杯弓蛇影", "evrywhere", "everywhere")
    bring('杯弓蛇影,"be jumpy\nsee dangers evrywhere"\n', "book.csv", *options)
    [entry] = load_catalogue(dataset).entries
    assert entry.translations == ("be jumpy see dangers everywhere",)


def test_an_update_divides_a_translation_that_nobody_corrected(dataset, bring, run):
    bring("杯弓蛇影,be jumpy see dangers\n", "book.csv")
    bring('杯弓蛇影,"be jumpy\nsee dangers"\n', "book.csv", "--update")
    [entry] = load_catalogue(dataset).entries
    assert entry.translations == ("be jumpy", "see dangers")
