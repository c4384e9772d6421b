import json
import re

import pytest

from tests.sample import sample_records, word_for_word

MARKUP = ["</script><script>window.ran = 1</script>", "<img src=x onerror='window.ran = 1'>", "=100% & $x_1$"]


def test_a_report_on_hundreds_of_idioms(dataset, bring, view, tmp_path):
    # Google renders two characters of each idiom, and takes one idiom for a name.
    records = [each | {"google": [word_for_word(each["chinese"][:2])]} for each in sample_records()[:4340:14]]
    records[0]["google"] = ["Sansan"]
    bring(json.dumps(records), "a.json")
    report = view(dataset)
    page = report.page
    assert (tmp_path / "report.html").stat().st_size < 1_000_000
    headlines = page.locator("#findings li").all_inner_texts()
    assert 3 <= len(headlines) <= 5 and "DeepL is better than Google, by " in headlines[1]
    assert "of the Chinese idioms" in headlines[1]
    assert "Google is shorter than the dictionary" in report.text("#engines")
    picture = page.locator("#findings img").bounding_box()
    assert picture["y"] + picture["height"] < page.viewport_size["height"]
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 10
    assert report.check_every_cell() > 170
    assert report.open("Total · Google").startswith("310 of ")

    # Reloading keeps the length of a list and the place in it.
    page.click("#behind >> text=Show all")
    page.evaluate("document.getElementById('behind').scrollTop = 3000")
    page.wait_for_function("() => history.state?.scrolled === 3000")
    page.reload()
    assert page.locator("#behind article").count() == 310
    assert page.evaluate("document.getElementById('behind').scrollTop") == 3000


def test_every_number_opens_what_it_counts(report):
    assert report.check_every_cell() > 200
    plain = report.page.locator("td.number:not(:has(a))").evaluate_all(
        "cells => cells.filter(cell => /\\d/.test(cell.textContent)).map(cell => cell.closest('table').id)"
    )
    assert set(plain) == {
        "table-sizes",
        "table-sizes-ja",
        "table-sizes-ko",
    }  # other datasets' published sizes
    assert report.open("% single edit · bing") == "2 of 6 pairs (33.33%)."
    assert report.page.locator("#behind .lines li").count() == 2
    report.page.go_back()
    assert report.open("list · In book") == "1 of 2 translations (50.00%)."
    assert report.page.locator("#behind .picked span").all_inner_texts() == ["gild the lily"]


def test_a_card_has_all_that_is_known(report):
    assert report.search("画蛇添足") == ["画蛇添足"]
    card = report.text("#results article")
    known = (
        "huà shé tiān zú",
        "frequency 1,234",
        "draw a snake",
        "Leave well alone.",
        "reproach",
        "战国策",
        "fable",
    )
    traced = (
        "Google: good",
        "before: Hua She feet",
        "book; list",
        "2025-03-04",
        "2026-02-01",
        "as read: gild the lily (and",
        "large, few-shot",
        "昨天他",
    )
    assert [text for text in (*known, *traced) if text not in card] == []
    report.search("isseki")
    assert report.search("いっせき") == ["一石二鳥"]
    report.page.click("#results details:has-text('Related idioms') a")
    assert "yī shí èr niǎo (generated)" in report.text("#behind article")


def test_one_search_for_everything(report):
    for query, found in {
        "畫蛇": ["画蛇添足"],
        "hua4 she2 tian1 zu2": ["画蛇添足"],
        "Shǒuzhū": ["守株待兔"],
        "one’s LUCK": ["守株待兔"],
        "can't stop": ["형설지공", "画蛇添足"],
        "형설지공": ["형설지공"],
        "一石二鸟": ["一石二鸟", "一石二鳥"],
        "feng hua": ["风花雪雨"],
        "reproach": ["画蛇添足"],
        "?!": [],
    }.items():
        assert report.search(query) == found, query


def test_a_list_can_be_filtered_saved_and_linked_to(report):
    page = report.page
    report.open("Total · Dictionary")
    page.fill("#filter", "shouzhu")
    assert report.text("#behind [role=status]").endswith("The filter keeps 3.")
    rows = report.download("#behind >> text=CSV of translations")
    assert [(row["idiom"], row["role"], row["tokens"]) for row in rows][:2] == [
        ("守株待兔", "gold", "5"),
        ("守株待兔", "human", "5"),
    ]
    assert len(rows) == 3 and rows[0]["signature"].startswith("data:")
    page.check("#rest")
    page.reload()
    assert page.input_value("#filter") == "shouzhu"
    assert page.locator("#behind .picked span").all_inner_texts() == ["wait", "wait"]
    page.keyboard.press("Escape")
    page.wait_for_url(lambda url: "#" not in url)
    assert page.is_hidden("#behind")
    assert report.download("a[download='translations.csv']")[0]["Dictionary"] == "7"
    assert report.download("a[download='translations-ja.csv']")[0]["Dictionary"] == "1"


def test_back_and_reload_keep_a_search(report):
    page = report.page
    report.search("luck")
    page.click("#results h3 a")
    page.wait_for_selector("#behind article")
    page.reload()
    assert "trust to chance" in report.text("#behind")
    page.go_back()
    page.wait_for_selector("#behind", state="hidden")
    page.reload()
    assert (page.input_value("#search"), report.text("#results [role=status]")) == ("luck", "1 of 6 idioms.")


def test_a_phone_and_the_dark_theme(report):
    page = report.page
    assert not page.locator("#translations .scroll.wide").count()
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_selector("#translations .scroll.wide")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 25, 30)"


@pytest.mark.parametrize(
    ("options", "kept", "gone"),
    [
        (
            ["--language", "ja"],
            ["一石二鳥", "kill two birds"],
            ["画蛇", "old.txt", "toil", "bing", "zh:", "-zh-"],
        ),
        (
            ["--source", "book"],
            ["画蛇添足", "toil"],
            ["형설지공", "Korean to", "风花雪雨", "kill two", "Plausible"],
        ),
        (["--snapshot", "google/2026-01-01"], ["Hua She feet"], ["Overdo it", "2026-02-01"]),
        (["--target", "fr"], ["deux coups", "exagère", "not defined for French"], ["toil", "overdo", "bing"]),
    ],
)
def test_every_section_honours_every_filter(varied, view, run, tmp_path, undrawn, options, kept, gone):
    report = view(varied, *options)
    report.check_every_cell()
    everything = report.text("body") + "".join(report.page.locator("script.data").all_text_contents())
    assert [text for text in kept if text not in everything] == []
    run(varied, "stats", "--export", tmp_path / "paper", *options)
    everything += "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("paper/*.md"))
    everything += " ".join(path.name for path in tmp_path.glob("paper/*"))
    assert [text for text in gone if text in everything] == []


def test_text_stays_text(dataset, bring, run, view, tmp_path):
    bring(json.dumps([{"chinese": "画蛇添足", "book": MARKUP, "deepl": MARKUP}]), "a.json")
    line = {"idiom": "画蛇添足", "sentence": "他画蛇添足。", "translation": MARKUP[0], "model": MARKUP[1]}
    bring(
        json.dumps(line | {"strategy": "baseline", "judge": "$j$", "faithfulness": 3, "creativity": 3}),
        "b.jsonl",
    )
    (tmp_path / "news.txt").write_text(f"{MARKUP[1]}画蛇添足\n", encoding="utf-8")
    run(dataset, "poi", tmp_path / "news.txt")
    report = view(dataset)
    report.check_every_cell()
    assert all(text in report.text("#results") for text in MARKUP)
    assert report.page.evaluate("window.ran") is None
    saved = report.download("#results button:text-is('CSV of translations')")
    assert [row["text"] for row in saved[:3]] == [*MARKUP[:2], f"'{MARKUP[2]}"]


@pytest.mark.parametrize(
    ("records", "finding"),
    [
        ([], "no idioms yet"),
        ([{"chinese": "画蛇添足", "book": ["overdo it"]}], "1 Chinese idiom, with 1 dictionary translation"),
        (
            [{"chinese": "画蛇添足", "book": [], "google": ["Hua"]}, {"chinese": "守株待兔", "book": []}],
            "only a part of the 2 entries (Dictionary 0, Google 1)",
        ),
    ],
)
def test_small_datasets(dataset, bring, run, view, records, finding):
    if records:
        bring(json.dumps(records), "a.json")
    text = view(dataset).text("body") + run(dataset, "stats", "--table", "all").stdout
    assert finding in text and "In context" not in text
    assert not re.search(r"\b(nan|None|null|undefined|inf)\b", text, re.IGNORECASE)


def test_a_language_without_translations_has_no_table_of_them(dataset, run):
    run(dataset, "add", "일석이조")
    printed = run(dataset, "stats")
    assert printed.stdout.startswith("The idioms themselves") and "table of translations" in printed.stderr


def test_each_language_has_tables_of_its_own(report):
    assert report.page.locator("nav a").all_inner_texts()[-3:] == ["Japanese", "Korean", "Search"]
    assert report.text("#title-translations-ja") == "Japanese idioms: Translations by source"
    report.page.locator("#table-translations-ja a.cell").first.click()
    assert report.page.locator("#behind h3 a").all_inner_texts() == ["一石二鳥"]


def test_katakana_finds_hiragana(report):
    assert report.search("イッセキ") == ["一石二鳥"]


def test_the_menu_covers_no_heading(report):
    report.page.set_viewport_size({"width": 980, "height": 700})
    for link in report.page.locator("nav a").all():
        link.click()
        menu, heading = (report.page.locator(each).bounding_box() for each in ("nav", ":target h2"))
        assert heading["y"] >= menu["y"] + menu["height"]


def test_no_two_buttons_of_a_list_share_a_name(report):
    report.page.locator("#table-quality-pairs a.cell").first.click()
    names = report.page.locator("#behind-rows .bar button:visible").all_inner_texts()
    assert len(set(names)) == len(names) == 3
