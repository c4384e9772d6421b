import pytest

from idiomkit.curation.decisions import undo
from idiomkit.dataset.corpus_records import CORPORA, COUNTS, Corpus, Count
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.storage.folder import Dataset
from tests.decisions import add_correction


def books(dataset):
    return [(row.idiom.form, *row.book) for row in load_catalogue(dataset).rows()]


def test_the_first_dictionary_gives_gold_unless_a_setting_says_otherwise(dataset, bring):
    bring("画蛇添足\n", "list.txt")
    bring("画蛇添足,overdo it\n", "one.csv")
    bring("畫蛇添足,gild the lily\n畫蛇添足,Overdo it\n", "two.csv")
    assert books(dataset) == [("画蛇添足", "overdo it", "gild the lily")]
    (dataset.folder / "idiomkit.toml").write_text('format = 1\ngold = "two"')
    assert books(Dataset(dataset.folder))[0][1:] == ("gild the lily", "Overdo it")


@pytest.mark.parametrize(
    ("found", "text", "expected"),
    [
        (["bb"], ["xx"], "aa xx cc"),
        (["bb"], ["xx", "yy"], "aa xx yy cc"),
        (["aa", "bb"], ["xx"], "xx cc"),
        (["aa"], [], "bb cc"),
    ],
)
def test_corrections_survive_a_rerun_and_can_be_undone(dataset, bring, found, text, expected):
    bring("画蛇添足,aa,bb,cc\n", "book.csv")
    correction = add_correction(dataset, "zh:画蛇添足", "book", "translation", found, text)
    bring("画蛇添足,aa,bb,cc\n", "book.csv")
    assert books(dataset) == [("画蛇添足", *expected.split())]
    undo(dataset, correction.decision)
    assert books(dataset) == [("画蛇添足", "aa", "bb", "cc")]


def test_a_corrected_spelling_keeps_the_id_and_is_no_spelling(dataset, bring, run):
    bring("张弩之末,a spent force\n", "book.csv")
    add_correction(dataset, "zh:张弩之末", "book", "headword", ("张弩之末",), ("强弩之末",))
    run(dataset, "add", "强弩之末", "-t", "on its last legs")
    (idiom,) = load_catalogue(dataset).idioms.values()
    assert (idiom.id, idiom.form, idiom.aliases) == ("zh:张弩之末", "强弩之末", ())
    assert books(dataset) == [("强弩之末", "a spent force", "on its last legs")]


def test_a_headword_corrected_to_a_known_idiom_joins_it(dataset, bring):
    bring("强弩之末,a spent force\n", "one.csv")
    bring("张弩之末,on its last legs\n", "two.csv")
    add_correction(dataset, "zh:张弩之末", "two", "headword", ("张弩之末",), ("强弩之末",))
    assert books(dataset) == [("强弩之末", "a spent force", "on its last legs")]


def test_selection(dataset, bring):
    bring("画蛇添足\t5\n守株待兔\t9\n亡羊补牢\t7\n", "list.txt")
    catalogue = load_catalogue(dataset)

    def chosen(**options):
        return [idiom.form for idiom in select_idioms(dataset, catalogue, **options)]

    assert chosen(names=["亡羊補牢"]) == ["亡羊补牢"]
    assert chosen(frequent=2) == ["守株待兔", "亡羊补牢"]
    assert chosen(sample=2)[:1] == chosen(sample=1)
    with dataset.transaction() as transaction:
        transaction.write(CORPORA, [Corpus("news", 1, 1, True, 3, written_in={"zh": 1})], corpus="news")
        transaction.write(COUNTS, [Count("news", "zh:画蛇添足", 1)], corpus="news")
    assert chosen(frequent=1) == ["守株待兔"]
    with (dataset.folder / "idiomkit.toml").open("a") as settings:
        settings.write('\nfrequencies = "news"\n')
    dataset = Dataset(dataset.folder)
    assert chosen(frequent=1) == ["画蛇添足"]
