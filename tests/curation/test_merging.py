"""What an import does with what the dataset has already."""

import pytest

from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import SNAPSHOTS, SOURCES

BOOK = (
    "idiom,en,google\n画蛇添足,overdo it,add feet\n畫蛇添足,gild it,\n"
    "守株待免,wait idly,keep plants\n亡羊补牢,mend it,pen\n"
)
DECISIONS = [
    ["correct", "画蛇添足", "overdo it", "go too far"],
    ["correct", "画蛇添足", "gild it", ""],
    ["correct", "画蛇添足", "add feet", "add legs"],
    ["correct", "守株待免", "守株待免", "守株待兔"],
    ["remove", "画蛇添足", "--yes"],
    ["merge", "守株待免", "亡羊补牢", "--yes"],
]


@pytest.mark.parametrize("decision", DECISIONS, ids=lambda decision: decision[0])
def test_no_file_brings_back_what_a_person_decided(dataset, bring, run, text_of, tmp_path, decision):
    bring(BOOK, "book.csv")
    run(dataset, "export", "--format", "csv", "-o", tmp_path / "before.csv")
    run(dataset, *decision)
    run(dataset, "export", "--format", "csv", "-o", tmp_path / "after.csv")
    decided = text_of(dataset)
    assert "0 added, 0 merged" in bring(BOOK, "book.csv", "--source", "book").stdout
    bring(BOOK, "copy.csv")
    for name in ("before.csv", "after.csv"):
        run(dataset, "import", tmp_path / name)
    assert text_of(dataset) == decided


@pytest.mark.parametrize("format", ["csv", "petci-raw"])
@pytest.mark.parametrize(
    ("old", "new"), [("wait idly", "wait in vain"), ("keep plants", "guard"), ("守株待免", "守株待兔")]
)
def test_an_edited_export_is_sent_to_correct(dataset, bring, run, text_of, tmp_path, format, old, new):
    bring(
        '[{"id":0,"chinese":"守株待免","book":["wait idly"],"google":["keep plants"]},'
        '{"id":1,"chinese":"亡羊补牢","book":["mend it"]}]',
        "book.json",
    )
    run(dataset, "export", "--format", format, "-o", tmp_path / "export")
    before = text_of(dataset)
    edited = (tmp_path / "export").read_text(encoding="utf-8").replace(old, new, 1)
    assert "idiomkit correct --from" in bring(edited, "edited", code=3).stderr
    assert text_of(dataset) == before


def test_another_datasets_export_is_no_edit(dataset, run, tmp_path):
    other = create_dataset(tmp_path / "other")
    run(dataset, "add", "画蛇添足", "-t", "overdo it")
    run(other, "add", "画蛇添足", "-t", "gild the lily")
    run(other, "export", "--format", "csv", "-o", tmp_path / "other.csv")
    run(dataset, "import", tmp_path / "other.csv")
    assert load_catalogue(dataset).entries[0].translations == ("overdo it", "gild the lily")


def test_a_frequency_list_can_keep_to_the_known_idioms(dataset, bring, run, tmp_path):
    bring("画蛇添足,overdo it\n", "book.csv")
    assert (
        "1 row of other idioms"
        in bring("畫蛇添足\t120\n守株待兔\t90\n", "counts.txt", "--only-existing").stdout
    )
    assert [(idiom.form, idiom.frequency) for idiom in load_catalogue(dataset).idioms.values()] == [
        ("画蛇添足", 120)
    ]
    run(dataset, "export", "--format", "jsonl", "--source", "book", "-o", tmp_path / "a")
    assert '"frequency": 120' in (tmp_path / "a").read_text(encoding="utf-8")


def test_any_engine_in_any_target(dataset, bring):
    bring("画蛇添足,ajouter des pieds\n", "out.csv", "--engine", "My MT", "--target", "French")
    (row,) = load_catalogue(dataset, target="fr").rows()
    assert (row.book, row.machine) == ((), {"my-mt": ("ajouter des pieds",)})
    assert [each.target for each in dataset.read(SNAPSHOTS)] == ["fr"]
    assert not load_catalogue(dataset).engines


@pytest.mark.parametrize(
    ("options", "code", "advice"),
    [
        (["--source", "Bing"], 2, "--engine bing"),
        (["--source", "google translate"], 2, "--engine google"),
        (["--source", "GPT-4o"], 2, "--engine gpt-4o"),
        (["--source", "marian"], 2, "--engine marian"),
        (["--engine", "book"], 3, "both a dictionary and an engine"),
    ],
)
def test_an_engine_and_a_dictionary_never_share_a_name(dataset, bring, text_of, options, code, advice):
    bring("画蛇添足,overdo it\n", "book.csv")
    bring("画蛇添足,add feet\n", "out.csv", "--engine", "marian")
    before = text_of(dataset)
    assert advice in bring("画蛇添足,superfluous\n", "new.csv", *options, code=code).stderr
    assert text_of(dataset) == before


def test_long_names_that_differ_at_the_end_stay_two_sources(dataset, bring):
    for edition in "12":
        bring(f"画蛇添足,overdo it {edition}\n", "a.csv", "--source", "a very long title " * 4 + edition)
    assert len(list(dataset.read(SOURCES))) == 2


def test_a_detail_that_differs_is_reported_and_not_replaced(dataset, bring):
    bring("idiom,literal\n画蛇添足,add feet\n", "a.csv")
    assert "has another literal" in bring("idiom,literal\n画蛇添足,add legs\n", "a.csv").stdout
    assert load_catalogue(dataset).entries[0].literal == "add feet"
