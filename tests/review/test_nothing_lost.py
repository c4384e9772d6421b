"""In either view, typing is never lost or taken for a command, and nothing happens unseen."""

import json
import threading
from contextlib import contextmanager
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import DOUBTS, PAGES, Doubt, Example
from idiomkit.ocr.job import read_scans
from idiomkit.review.books import Books
from idiomkit.review.queue import ReviewQueue
from idiomkit.review.server import listening
from idiomkit.review.views import details
from tests.review.conftest import PRINTED, button, look, press, print_pages
from tests.review.test_keeping_place import store
from tests.review.test_pages_view import choose, entry, key, outline_of


@pytest.fixture
def sheet(serve, visit, scanned):
    page = visit(serve(ReviewQueue(scanned), "pages"))
    page.locator("#pages a").first.click()
    expect(page.locator("#entries .form")).to_have_count(4)
    return page


def type_a_tag(sheet, form):
    outline_of(sheet, form)
    key(sheet, "e")
    sheet.get_by_label("Tags").fill("verb")


def is_in_sight(page, selector):
    """Whether both its top and its bottom are what the pointer would meet there."""
    return page.locator(selector).first.evaluate(
        """(shown) => {
            const { left, top, bottom } = shown.getBoundingClientRect();
            return [top + 3, bottom - 3].every((y) => shown.contains(document.elementFromPoint(left + 9, y)));
        }"""
    )


def test_an_open_form_saves_only_what_was_changed_in_it(sheet, scanned, run):
    type_a_tag(sheet, "买")
    run(scanned, "correct", "买", "to buy", "to purchase")
    sheet.reload()
    expect(sheet.get_by_label("Translations")).to_have_value("to purchase")
    expect(sheet.get_by_label("Tags")).to_be_focused()
    key(sheet, "Control+Enter")
    expect(sheet.locator("#message")).to_contain_text("Saved")
    assert (entry(scanned, "买").translations, entry(scanned, "买").tags) == (("to purchase",), ("verb",))


def test_a_field_that_changed_elsewhere_is_overwritten_only_on_insisting(sheet, scanned, run):
    outline_of(sheet, "买")
    key(sheet, "e")
    sheet.get_by_label("Translations").fill("to shop")
    run(scanned, "correct", "买", "to buy", "to purchase")
    sheet.reload()
    key(sheet, "Control+Enter")
    expect(sheet.locator("#message")).to_contain_text("to purchase")
    expect(sheet.get_by_label("Translations")).to_be_focused()
    assert entry(scanned, "买").translations == ("to purchase",)
    button(sheet, "Save anyway").click()
    expect(sheet.locator("#entries .selected .senses li")).to_have_text(["to shop"])


def test_an_open_form_does_not_bring_a_deleted_entry_back(sheet, scanned, run):
    type_a_tag(sheet, "买")
    run(scanned, "remove", "买", "--yes")
    sheet.reload()
    key(sheet, "Control+Enter")
    assert "买" not in [each.form for each in load_catalogue(scanned).entries]


@pytest.mark.parametrize("name", ["Decisions", "Search"])
def test_typing_a_search_decides_nothing(page, queue, name):
    look(page)
    button(page, name).click()
    page.keyboard.type("ro", delay=50)
    page.reload()
    expect(page.locator("#query")).to_be_focused()
    look(page)
    page.keyboard.type("ok", delay=300)
    expect(page.locator("#query")).to_have_value("rook")
    assert queue.decided == []


@contextmanager
def running(dataset):
    with listening(ReviewQueue(dataset)) as (server, access):
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield access
        server.shutdown()


def test_typing_outlives_a_restart_and_the_tab_warns_before_it_closes(dataset, doubts, visit, book):
    with running(dataset) as first:
        page = visit(first.address)
        press(page, "e", left=8)
        page.locator("#typed").fill("gild the rose")
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("may or may not be saved")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    with running(dataset) as second:
        assert second == first
        expect(page.locator("#message")).to_contain_text("Connected again")
        expect(page.locator("#typed")).to_be_focused()
        press(page, "Enter", left=7)
    assert book()["画蛇添足"][0] == "gild the rose"


def test_only_those_with_the_token_are_served(dataset, doubts):
    with running(dataset) as access:
        address = f"http://127.0.0.1:{access.port}/api/doubts"
        for query in ("", "?token=", "?token=guess"):
            with pytest.raises(HTTPError, match="403") as refusal:
                urlopen(address + query)
            refusal.value.close()
        with urlopen(Request(address, headers={"Authorization": f"token {access.token}"})) as answer:
            assert len(json.load(answer)["doubts"]) == len(doubts)
    assert (dataset.derived / "review.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("pressed", "kept"), [("a", "画蛇添足"), ("v", "守珠待兔")])
def test_a_variant_shows_both_idioms_and_either_can_be_kept(dataset, doubts, open_tab, pressed, kept):
    store(dataset, Doubt("zh:守珠待兔", "book", "other", "both", "alike", 1, variant="zh:画蛇添足"))
    page = open_tab(queue=ReviewQueue(dataset))
    expect(page.locator("#context")).to_contain_text("trust to luck")
    expect(page.locator("#context")).to_contain_text("gild the lity")
    key(page, pressed)
    assert {idiom.form for idiom in load_catalogue(dataset).idioms.values()} == {kept, "对牛弹琴"}


def test_a_join_and_an_edit_have_what_they_need_in_sight(open_tab, doubts):
    page = open_tab(f"#doubt={doubts['word'].id}")
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator("#after")).to_have_text("Next: ruin it by")
    assert is_in_sight(page, "#after")
    press(page, "e", left=8)
    page.locator("#typed").fill("gild the lily " * 40)
    assert is_in_sight(page, "#picture")


def test_no_box_of_a_form_hides_behind_the_save_bar(sheet):
    sheet.set_viewport_size({"width": 1280, "height": 720})
    outline_of(sheet, "买")
    key(sheet, "e")
    for _ in range(sheet.locator("#fields textarea").count()):
        assert is_in_sight(sheet, "#fields :focus")
        sheet.keyboard.press("Tab")


def test_a_doubt_of_the_audit_has_its_word_boxed(scanned, open_tab):
    doubt = Doubt(
        "zh:马马虎虎", "book", "translation", "neither good nor bad", "x", 1, "neither good nor sad"
    )
    page = open_tab(queue=ReviewQueue(scanned, stored=[doubt]))
    expect(page.locator("#canvas .box")).to_have_count(1)
    box, picture = (page.locator(part).bounding_box() for part in ("#canvas .box", "#picture"))
    assert box["width"] < picture["width"] / 5


def test_deciding_alike_puts_each_box_on_its_word(dataset, doubts, open_tab):
    word = replace(doubts["word"], suggestion=None)
    store(dataset, word, replace(word, idiom="zh:守珠待兔", text="trust to luck"))
    page = open_tab(queue=ReviewQueue(dataset))
    page.locator("#alike").click()
    row = page.locator("#pattern-rows li").first
    expect(row.locator("img")).to_have_js_property("complete", True)
    box, picture = (row.locator(part).bounding_box() for part in (".box", "img"))
    assert box["x"] == pytest.approx(picture["x"] + 0.1 * picture["width"], abs=4)


def test_marking_a_sentence_takes_its_translation_along(browser, dataset, serve, visit, tmp_path):
    records = (
        f"<p><big><b>{word['head']}</b></big> {word['reading']}<br>Meaning: {word['gloss']}<br>"
        "Usage: 他今天没有来。Stop waiting for him.</p>"
        for word in PRINTED[:4]
    )
    read_scans(dataset, [print_pages(browser, ["".join(records)], tmp_path / "book.pdf")])
    sheet = visit(serve(ReviewQueue(dataset), "pages"))
    sheet.locator("#pages a").first.click()
    outline_of(sheet, "马马虎虎")
    choose(sheet, "他", "him.")
    key(sheet, "t")
    assert entry(dataset, "马马虎虎").examples == ()
    expect(sheet.locator("#words span").get_by_text("Stop", exact=True)).to_be_visible()
    choose(sheet, "他", "。")
    key(sheet, "x")
    assert entry(dataset, "马马虎虎").examples == (Example("他今天没有来。", "Stop waiting for him."),)
    assert entry(dataset, "马马虎虎").translations == ("careless", "neither good nor bad")


def test_keys_at_a_steady_pace_are_not_dropped_without_end(page, queue):
    look(page)
    page.keyboard.press("q")  # no command, so the next key may be typing
    for _ in range(4):
        page.wait_for_timeout(500)
        page.keyboard.press("k")
    look(page)
    assert queue.decided


def test_a_join_does_not_reach_into_a_checked_page(sheet, scanned):
    key(sheet, "c", "ArrowRight")
    expect(sheet.locator("#place")).to_have_text("book.pdf page 2")
    before = load_catalogue(scanned).entries
    sheet.locator("#entries .form").first.click()
    key(sheet, "p")
    expect(sheet.locator("#message")).to_contain_text("checked")
    assert load_catalogue(scanned).entries == before


def test_a_join_takes_no_other_entry_than_the_one_shown(sheet, scanned, run):
    sheet.locator("#entries .form").nth(2).click()
    run(scanned, "remove", load_catalogue(scanned).entries[1].form, "--yes")
    before = load_catalogue(scanned).entries
    key(sheet, "p")
    expect(sheet.locator("#message")).to_contain_text("has changed since it was shown")
    assert load_catalogue(scanned).entries == before


def test_a_variant_whose_other_idiom_was_removed_is_gone(dataset, doubts, run):
    store(dataset, doubt := Doubt("zh:守珠待兔", "book", "other", "both", "alike", 1, variant="zh:画蛇添足"))
    queue = ReviewQueue(dataset)
    run(dataset, "remove", "画蛇添足", "--yes")
    [item] = (each for each in queue.all_items() if each.doubt.id == doubt.id)
    assert item.state == "gone"
    assert details(Books(dataset, queue.reload_doubts), item)["other_idiom"] is None


def test_pages_has_the_doubts_of_a_reading_made_while_it_runs(scanned, serve, visit):
    address = serve(ReviewQueue(scanned), "pages")
    pages = list(scanned.read(PAGES))
    doubts = [Doubt("zh:买", "book", "translation", "to buy", "odd", 1, place=pages[0].place)]
    with scanned.transaction() as text:
        text.write(DOUBTS, doubts, language="zh", source="book")
        text.write(
            PAGES, [replace(page, width=page.width + 1) for page in pages], language="zh", source="book"
        )
    sheet = visit(address)
    sheet.locator("#pages a").first.click()
    expect(button(sheet, "Mark checked")).to_contain_text("settling 1 doubt")


def test_checking_a_page_says_how_many_doubts_it_settles(scanned, serve, visit):
    place = next(iter(scanned.read(PAGES))).place
    doubts = [Doubt("zh:买", "book", "translation", "to buy", "odd", 1, place=place)]
    with scanned.transaction() as text:
        text.write(DOUBTS, doubts, language="zh", source="book")
    sheet = visit(serve(ReviewQueue(scanned), "pages"))
    sheet.locator("#pages a").first.click()
    expect(button(sheet, "Mark checked")).to_contain_text("settling 1 doubt")
    key(sheet, "c")
    expect(sheet.locator("#message")).to_contain_text("settles the page's 1 doubt")


def test_an_emptied_filter_says_how_many_doubts_are_open_elsewhere(open_tab):
    page = open_tab("#source=deepl")
    key(page, "k")
    expect(page.locator("#done h2")).to_have_text("No open doubts match this filter")
    button(page, "Show all 7 open doubts").click()
    expect(page.locator("#found")).to_have_text("gild the lity")


def test_a_search_goes_past_its_first_rows(dataset, doubts, bring, open_tab):
    forms = [f"一{first}{second}意" for first in "天地人山水火" for second in "甲乙丙丁戊己庚辛壬癸"]
    bring("idiom,translation\n" + "".join(f"{form},look-alike\n" for form in forms), "many.csv")
    page = open_tab()
    button(page, "Search").click()
    page.keyboard.type("look-alike")
    page.get_by_role("link", name="These are the first 50").click()
    expect(page.locator("#results a")).to_have_count(60)


def test_my_last_decision_can_be_undone_from_the_other_view(sheet, scanned):
    outline_of(sheet, "买")
    key(sheet, "r")
    sheet.get_by_role("link", name="Queue").click()
    expect(button(sheet, "Undo my last")).to_be_enabled()
    key(sheet, "u")
    assert entry(scanned, "买").translations == ("to buy",)


def test_every_key_is_on_screen(page, sheet):
    for view in (page, sheet):
        unnamed = view.locator("[data-key]:not(:has(kbd))").evaluate_all(
            "all => all.map((b) => b.dataset.key)"
        )
        assert set(unnamed) <= {"+", "-"}  # these are their buttons' labels
    expect(sheet.locator("#keys")).to_be_visible()
