"""The queue keeps a person's place and typing, shows what a decision needs, and says what became of it."""

from dataclasses import replace

from playwright.sync_api import expect

from idiomkit.cleaning.audit import audit
from idiomkit.dataset.records import DOUBTS, Doubt
from idiomkit.review.queue import ReviewQueue
from tests.review.conftest import button, look, press


def store(dataset, *doubts):
    with dataset.transaction() as text:
        text.write(DOUBTS, doubts, language="zh", source="book")


def test_a_request_that_the_server_never_had_is_not_called_saved(page, queue, dataset, run):
    page.route("**/api/**", lambda route: route.abort())
    press(page, "a", left=8)
    expect(page.locator("#message")).to_contain_text("may or may not be saved")
    run(dataset, "correct", "画蛇添足", "gild the lity", "paint the lily")  # so the doubt is no longer open
    page.unroute("**/api/**")
    expect(page.locator("#message")).to_contain_text("no record of your decision")
    assert queue.decided == []


def test_a_draft_outlasts_a_change_made_elsewhere(page, dataset, run):
    press(page, "e", left=8)
    page.locator("#typed").fill("gild the rose")
    run(dataset, "correct", "画蛇添足", "gild the lity", "paint the lily")
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("changed")
    look(page)
    expect(page.locator("#typed")).to_have_value("gild the rose")


def test_boxes_stay_when_the_audit_joins_a_doubt(dataset, doubts, open_tab):
    store(dataset, replace(doubts["word"], score=0.2))
    queue = ReviewQueue(dataset, lambda: audit(dataset))
    queue.wait_for_audit()
    page = open_tab(f"#doubt={doubts['word'].id}", queue=queue)
    expect(page.locator("#reason")).to_contain_text("lity")
    expect(page.locator("#canvas .box")).to_have_count(1)


def test_a_doubtful_word_is_marked_without_a_suggestion(dataset, doubts, open_tab):
    store(dataset, replace(doubts["word"], suggestion=None, reason='"lity" is not a known word'))
    expect(open_tab(queue=ReviewQueue(dataset)).locator("#found mark")).to_have_text("lity")


def test_mending_a_neighbour_or_adding_returns_to_the_doubt(open_tab, doubts):
    page = open_tab(f"#doubt={doubts['two'].id}")
    press(page, "t", left=8)
    page.locator("#typed").fill("talk to a wall")
    press(page, "Enter", left=8)
    expect(page.locator("#message")).to_contain_text("This doubt is still open")
    page.locator("#context").get_by_role("link", name="talk to a wall").click()
    expect(page.locator("#found")).to_have_text("talk to a wall")
    press(page, "e", left=8)
    page.locator("#typed").fill("talk to the wall")
    press(page, "Enter", left=8)
    expect(page.locator("#found")).to_contain_text("cast pearls")
    press(page, "ArrowRight", left=8)
    expect(page.locator("#found")).to_contain_text("luck")


def test_on_a_phone_each_doubt_starts_at_its_top_above_a_low_footer(open_tab):
    page = open_tab(width=390)
    page.set_viewport_size({"width": 390, "height": 500})
    assert page.locator("#doubt").evaluate("shown => (shown.scrollTop = 999, shown.scrollTop)") > 0
    button(page, "Next").first.click()
    expect(page.locator("#found")).to_have_text("ruin it by")
    expect(page.locator("#doubt")).to_have_js_property("scrollTop", 0)
    assert page.locator("footer").bounding_box()["height"] < 70


def test_the_edit_box_grows_and_save_stays_in_sight(page):
    press(page, "e", left=8)
    low = page.locator("#typed").bounding_box()["height"]
    page.locator("#typed").fill("gild the lily " * 25)
    assert page.locator("#typed").bounding_box()["height"] > 2 * low
    save = page.locator("#editor [type=submit]").bounding_box()
    assert save["y"] + save["height"] <= page.locator("footer").bounding_box()["y"]


def test_a_reload_keeps_the_cut_of_a_split(page):
    press(page, "s", "End", *["ArrowLeft"] * 8, left=8)
    expect(page.locator("#preview li")).to_have_text(["gild", "the lity"])
    page.reload()
    expect(page.locator("#preview li")).to_have_text(["gild", "the lity"])


def test_deciding_alike_shows_crops_and_ticks_none_that_is_unseen(dataset, doubts, open_tab):
    def hard_to_read(form, evidence):
        reason = "the headword is hard to read"
        return Doubt(f"zh:{form}", "book", "headword", form, reason, 0.5, None, evidence, kind="headword")

    store(dataset, hard_to_read("画蛇添足", doubts["word"].evidence), hard_to_read("对牛弹琴", "0" * 64))
    page = open_tab(queue=ReviewQueue(dataset))
    button(page, "Decide all 2").click()
    seen, unseen = (page.locator("#pattern li", has_text=form) for form in ("画蛇添足", "对牛弹琴"))
    expect(seen.locator("img")).to_be_visible()
    expect(seen.get_by_role("checkbox")).to_be_checked()
    expect(unseen.get_by_role("checkbox")).not_to_be_checked()


def test_a_dropped_click_is_told_and_rows_take_a_new_spelling(open_tab, doubts):
    page = open_tab(f"#doubt={doubts['headword'].id}")
    look(page)
    button(page, "Accept").dblclick()
    expect(page.locator("#dropped")).to_be_visible()
    expect(page.locator("#queue")).to_contain_text("守株待兔")
    expect(page.locator("#queue")).not_to_contain_text("守珠待兔")


def test_a_scanned_entry_goes_by_its_page_and_links_to_it(scanned, open_tab):
    page = open_tab("#idiom=zh:猫", queue=ReviewQueue(scanned))
    expect(page.locator("#context")).to_contain_text("book, book.pdf page 2")
    page.locator("#context").get_by_role("link", name="cat", exact=True).click()
    page.get_by_role("link", name="Show on its page").click()
    expect(page.locator("#entries .selected .form")).to_have_text("猫")
