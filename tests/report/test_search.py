"""The pages' one search finds what `lookup` finds."""

import json
import re
import sqlite3
from importlib.resources import files

import pytest

import idiomkit
from idiomkit.languages.cedict import listed_phrases
from idiomkit.languages.glossary import marked_idioms
from idiomkit.languages.lexicon import english_words

BOOK = """
卧薪尝胆,endure hardship for the sake of revenge
休戚相关,share joys and sorrows
井底之蛙,a frog in a well
坐井观天,"view the sky from a well, like frogs"
胆小如鼠,timid as a rat
老鼠过街,be hated like rats that cross the street
处心积虑,deliberately; with great preparation
倚老卖老,presume on one's old age
挥金如土,spend gold like dirt
臭味相投,birds of a feather
"""


@pytest.fixture(scope="module")
def book(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    (folder / "book.csv").write_text(BOOK, "utf-8")
    idiomkit.import_file(dataset := idiomkit.create_dataset(folder / "dataset"), folder / "book.csv")
    run(dataset, "report")
    return dataset


@pytest.fixture
def report(book, show):
    return show(book.folder / "report.html")


def test_the_page_and_lookup_find_the_same_in_the_same_order(book, report):
    for query, found in {
        "臥薪嘗膽": ["卧薪尝胆"],
        "休戚相關": ["休戚相关"],
        "嘗膽": ["卧薪尝胆"],
        "frog well": ["井底之蛙", "坐井观天"],
        '"in a well"': ["井底之蛙"],
        "rat": ["胆小如鼠", "老鼠过街"],
        "Sharing JOY": ["休戚相关"],
        "chòu wèi xiāng tóu": ["臭味相投"],
    }.items():
        assert report.search(query) == [each["idiom"] for each in idiomkit.lookup(book, query)] == found
    assert report.search("hardsh") == ["卧薪尝胆"]  # while it is being typed
    report.search("臭味相投")
    assert "chòu wèi xiāng tóu" in report.text("#results article")


def test_every_traditional_spelling_in_cc_cedict_is_found(dataset, bring, view, undrawn):
    listed = (listed_phrases()[form] for form in sorted(marked_idioms()) if form in listed_phrases())
    spellings = {each.traditional: each.simplified for each in listed if each.traditional != each.simplified}
    bring(json.dumps([{"idiom": form} for form in spellings.values()]), "idioms.json", "--language", "zh")
    known = {each.idiom for each in idiomkit.idiom_records(dataset)}
    pairs = [pair for pair in spellings.items() if pair[1] in known]
    missed = view(dataset).page.evaluate(
        """(pairs) => {
            const names = new Map(recordsOf("idioms").map((idiom) => [idiom.idiom, idiom._names]));
            const rankOf = ([typed, form]) => new Search(typed).rankOfNames(names.get(form));
            return pairs.filter((pair) => rankOf(pair) > OTHER_NAME);
        }""",
        pairs,
    )
    assert len(pairs) > 4000 and missed == []


def test_the_page_stems_words_as_sqlite_does(browser):
    words = [word for word in list(english_words())[:30_000] if re.fullmatch("[a-z]+", word)]
    with sqlite3.connect(":memory:") as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'porter unicode61')")
        index.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(texts, instance)")
        index.executemany("INSERT INTO texts VALUES (?)", zip(words))
        stems = [stem for (stem,) in index.execute("SELECT term FROM terms ORDER BY doc")]
    page = browser.new_page()
    page.add_script_tag(content=files("idiomkit.report").joinpath("templates/stemming.js").read_text("utf-8"))
    ours = page.evaluate("(words) => words.map(stemOf)", words)
    page.close()
    assert [each for each in zip(words, stems, ours, strict=True) if each[1] != each[2]] == []


def test_a_filter_goes_by_the_words_on_show(report):
    report.open("Total · Gold")
    report.page.fill("#filter", "old")
    assert report.page.locator("#behind h3 a").all_inner_texts() == ["倚老卖老"]
    assert [row["idiom"] for row in report.download("#behind >> text=CSV of translations")] == ["倚老卖老"]
    report.page.fill("#filter", "gold")
    assert report.page.locator("#behind h3 a").all_inner_texts() == ["挥金如土"]


def test_a_link_keeps_the_search_after_a_section_link_and_needs_no_clipboard(report):
    report.search("frog")
    report.page.click("nav >> text=Sources")
    report.page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    report.page.click("#results >> text=Copy link")
    assert report.page.input_value(".link-to-copy").endswith("report.html#q=frog")


def test_a_card_has_a_link_and_a_way_back_that_keeps_the_focus(report):
    page = report.page
    report.open("Total · Gold")
    page.click("#behind h3 >> text=胆小如鼠")
    page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    page.click("#behind >> text=Copy link")
    assert "#idiom=zh%3A" in page.input_value(".link-to-copy")
    page.click("#behind >> text=Back")
    page.wait_for_selector("#filter")
    assert page.evaluate("document.activeElement.textContent") == "胆小如鼠"
