"""The Pages view in a browser."""

import pytest
from playwright.sync_api import expect

from idiomkit.dataset.loading import load_catalogue
from idiomkit.review.queue import ReviewQueue
from tests.review.conftest import button, look


@pytest.fixture
def page(serve, visit, scanned):
    page = visit(serve(ReviewQueue(scanned), "pages"))
    page.locator("#pages a").first.click()
    expect(page.locator("#entries .form")).to_have_text(["图书馆", "马马虎虎", "买", "入乡随俗"])
    return page


def key(page, *keys):
    for each in keys:
        look(page)
        page.keyboard.press(each)
    look(page)


def entry(dataset, form):
    return next(each for each in load_catalogue(dataset).entries if each.form == form)


def choose(page, first, last):
    for word in (first, last):
        page.locator("#words span").get_by_text(word, exact=True).first.click()


def outline_of(page, form):
    page.locator("#entries > li", has_text=form).locator(".form").click()
    return page.locator("#outlines .selected").bounding_box()


def test_selecting_one_side_marks_the_other_and_keys_step_through(page):
    box = outline_of(page, "买")
    key(page, "ArrowUp")
    expect(page.locator("#entries .selected .form")).to_have_text("马马虎虎")
    page.mouse.click(box["x"] + 10, box["y"] + 5)
    expect(page.locator("#entries .selected .form")).to_have_text("买")
    key(page, "+")
    assert page.locator("#outlines .selected").bounding_box()["width"] > 1.4 * box["width"]
    key(page, "ArrowRight")
    expect(page.locator("#place")).to_have_text("book.pdf page 2")


def test_a_box_round_loose_text_makes_a_prefilled_entry(page, scanned):
    box = outline_of(page, "买")
    key(page, "r")
    expect(page.locator("#entries .loose").first).to_contain_text("买")
    page.mouse.move(box["x"] - 3, box["y"] - 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 3, box["y"] + box["height"] + 3)
    page.mouse.up()
    expect(page.get_by_label("Headword")).to_have_value("买")
    page.get_by_label("Translations").fill("<i>to buy</i>\nto shop")
    page.get_by_label("Tags").fill("verb")
    page.reload()
    expect(page.get_by_label("Tags")).to_have_value("verb")
    key(page, "Control+Enter")
    expect(page.locator("#entries .form")).to_have_text(["图书馆", "马马虎虎", "买", "入乡随俗"])
    expect(page.locator("#entries .selected .senses li")).to_have_text(["<i>to buy</i>", "to shop"])
    assert entry(scanned, "买").tags == ("verb",)


def test_entries_are_joined_split_and_marked_and_each_step_can_be_undone(page, scanned):
    outline_of(page, "买")
    key(page, "p")
    assert entry(scanned, "马马虎虎").translations[-1] == "to buy"
    outline_of(page, "马马虎虎")
    page.locator("#words span", has_text="买").click()
    key(page, "s")
    expect(page.get_by_label("Headword")).to_have_value("买")
    key(page, "Control+Enter")
    expect(page.locator("#entries .form")).to_have_count(4)
    assert entry(scanned, "马马虎虎").translations == ("careless", "neither good nor bad")

    outline_of(page, "马马虎虎")
    choose(page, "neither", "bad")
    key(page, "o")
    assert entry(scanned, "马马虎虎").translations == ("careless",)
    choose(page, "He", "works")
    key(page, "t")
    assert entry(scanned, "马马虎虎").translations == ("careless", "He works")
    key(page, "u", "u")
    assert entry(scanned, "马马虎虎").translations == ("careless", "neither good nor bad")


def test_a_checked_page_offers_to_read_the_others_again(page):
    key(page, "c")
    expect(page.locator("#rate")).to_contain_text("1 of 3. Their error rate before correction: 0.0%")
    button(page, "Read the unchecked pages again").click()
    expect(page.locator("#rereading-summary")).to_contain_text("2 unchecked pages read again")
    button(page, "Store this reading").click()
    expect(page.locator("#message")).to_contain_text("Saved")
    look(page)
    page.get_by_role("button", name="Uncheck", exact=True).click()
    expect(page.locator("#state")).to_have_text("read")
