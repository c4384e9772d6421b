from tests.evaluation.test_changes import store

MARKUP = "<img src=x onerror='window.ran = 1'>"
CHANGES = {  # gold, before and after
    "马马虎虎": ("so-so", "so-so|careless", "So-so|Careless"),
    "画蛇添足": ("overdo it", "draw a snake and add feet", "overdo it"),
    "人山人海": ("huge crowds", "huge crowds", "person mountain person sea"),
    "守株待兔": ("trust to luck", "rabbit|tree", "tree|rabbit"),
    "对牛弹琴": ("waste words", None, MARKUP),
}


def test_the_verdict_search_filter_and_sorting(dataset, bring, run, show, tmp_path):
    bring("".join(f"{form},{texts[0]}\n" for form, texts in CHANGES.items()), "book.csv")
    for place, date in ((1, "2026-01-01"), (2, "2026-02-01")):
        store(dataset, date, {form: texts[place] for form, texts in CHANGES.items() if texts[place]})
    run(dataset, "diff", "-o", tmp_path / "changes.html")
    page = show(tmp_path / "changes.html").page

    def rows():
        return page.locator(".rows tbody b").all_inner_texts()

    assert page.inner_text("main").startswith("No clear difference")
    assert set(rows()[:2]) == {"画蛇添足", "人山人海"}
    assert page.locator("tr:has-text('对牛弹琴') ins").inner_text() == MARKUP and not page.evaluate(
        "window.ran"
    )
    assert "only recased" in page.inner_text("tr:has-text('马马虎虎')")
    for order, first in (("gain", "画蛇添足"), ("loss", "人山人海"), ("place", "马马虎虎")):
        page.select_option("[name=order]", order)
        assert (rows()[0], rows()[-1]) == (first, "对牛弹琴")
    for view, found in (("worse", ["人山人海"]), ("reordered", ["守株待兔"]), ("", list(CHANGES))):
        page.select_option("[name=view]", view)
        assert rows() == found
    for query, found in (("LUCK trust", ["守株待兔"]), ("蛇", ["画蛇添足"]), ("literal", [])):
        page.fill("[name=query]", query)
        assert rows() == found
    assert page.inner_text("[role=status]") == "0 of 5."


def test_the_address_keeps_the_choices_and_the_rows_can_be_saved(dataset, bring, run, show, tmp_path):
    bring("卧薪尝胆,endure hardship\n画蛇添足,overdo it\n", "book.csv")
    store(dataset, "2026-01-01", {"卧薪尝胆": "endure|suffer", "画蛇添足": "add feet"})
    store(dataset, "2026-02-01", {"卧薪尝胆": "endure|taste gall", "画蛇添足": "overdo it"})
    run(dataset, "diff", "-o", tmp_path / "changes.html")
    report = show(tmp_path / "changes.html")
    page = report.page
    assert {"Reworded (1)", "Only alternatives changed (1)"} < set(page.locator("option").all_inner_texts())
    page.fill("[name=query]", "臥薪嘗膽")
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("[name=query]") == "臥薪嘗膽"
    assert page.locator(".rows tbody b").all_inner_texts() == ["卧薪尝胆"]
    (row,) = report.download("[name=csv]")
    assert (row["after"], row["only"], row["gain"]) == ("endure; taste gall", "alternatives", "0")
