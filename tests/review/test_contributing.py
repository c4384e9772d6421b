"""A contributor who has only a browser or a sheet, and the maintainer who takes her work in."""

import csv
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from idiomkit import audit, check
from idiomkit.dataset.contributors import credited_names
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import Doubt, Example
from idiomkit.review.queue import Choice, ReviewQueue
from tests.review.conftest import MARKUP, button, look
from tests.review.test_keeping_place import store


@pytest.fixture
def licensed(dataset, doubts):
    with (dataset.folder / "idiomkit.toml").open("a") as settings:
        settings.write('\nlicence = "CC-BY-4.0"\nrepository = "https://example.org/lab/idioms"\n')
    return dataset


def added(dataset):
    return {entry.form: entry for entry in load_catalogue(dataset).entries if entry.source == "contributed"}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_search_offers_near_matches_and_then_to_add_the_idiom(page, dataset):
    button(page, "Search").click()
    page.locator("#query").fill("画蛇填足")
    expect(page.locator("#results li").nth(1)).to_contain_text("画蛇添足")
    page.locator("#query").fill("亡羊补牢")
    button(page, "Add 亡羊补牢").click()
    page.get_by_label("Translations, one").fill("better late than never\nmend the fold")
    page.get_by_label("Example", exact=True).fill("亡羊补牢，为时未晚。")
    page.get_by_label("Its translation").first.fill("It is not too late.")
    page.reload()
    expect(page.get_by_label("Its translation").first).to_be_focused()
    look(page)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#idiom")).to_have_text("亡羊补牢")
    entry = added(dataset)["亡羊补牢"]
    assert entry.translations == ("better late than never", "mend the fold")
    assert entry.examples == (Example("亡羊补牢，为时未晚。", "It is not too late."),)
    assert check(dataset) == []
    look(page)
    button(page, "Undo my last").click()
    expect(page.locator("#message")).to_contain_text("Undone")
    assert added(dataset) == {}


def test_an_empty_search_lists_the_wanted_idioms(page, dataset):
    button(page, "Search").click()
    offer = button(page, "Translate ").first
    idiom = offer.inner_text().split()[1]
    offer.click()
    page.keyboard.type("something")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#idiom")).to_have_text(idiom)
    assert added(dataset)[idiom].translations == ("something",)


@pytest.fixture
def suggested(licensed, run, visit, tmp_path):
    """A report in which someone has made two suggestions, and is about to send them."""
    run(licensed, "report", "-o", tmp_path / "report.html")
    page = visit((tmp_path / "report.html").as_uri())
    page.fill("#search", "画蛇添足")
    page.locator("#results h3 a").click()
    button(page, "Suggest a correction").last.click()
    button(page, "Add to my suggestions").click()  # which is refused while nothing is changed
    page.get_by_label("What it should say").fill("gild the lily")
    page.get_by_label("Why").fill(MARKUP)
    button(page, "Add to my suggestions").click()
    page.goto((tmp_path / "report.html").as_uri())
    page.fill("#search", "亡羊补牢")
    button(page, "Add this idiom").click()
    page.get_by_label("Translations, one a line").fill("better late than never")
    button(page, "Add to my suggestions").click()
    button(page, "Send 2 suggestions").click()
    page.get_by_label("Your name").fill("A *reader*")
    return page


def test_suggestions_go_from_the_report_to_the_release(suggested, licensed, run, open_tab, book, tmp_path):
    suggested.get_by_label("CC-BY-4.0").check()
    with suggested.expect_download() as download:
        button(suggested, "Save as a file").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    before = book()
    run(licensed, "import", file)
    assert book() == before and credited_names(licensed) == []
    assert "2 unchanged" in run(licensed, "import", file).stdout

    page = open_tab("#kind=suggestion", queue=ReviewQueue(licensed))
    for left in (1, 0):
        expect(page.locator("#reason")).to_contain_text("A *reader* suggests this")
        look(page)
        page.keyboard.press("a")
        expect(page.locator("#count")).to_have_text(f"{left} of 2 open")
    assert (book()["画蛇添足"][0], book()["亡羊补牢"]) == ("gild the lily", ("better late than never",))
    run(licensed, "release", "1", "-o", tmp_path / "release")
    assert "- A \\*reader\\*" in (tmp_path / "release/LICENSES.md").read_text("utf-8")


def test_an_issue_is_prefilled_and_nothing_is_sent_without_consent(suggested):
    suggested.evaluate("() => { window.opened = []; window.open = (address) => opened.push(address) }")
    button(suggested, "Open an issue").click()
    assert suggested.evaluate("opened") == []
    suggested.get_by_label("CC-BY-4.0").check()
    suggested.get_by_label("Name me").uncheck()
    button(suggested, "Open an issue").click()
    (address,) = map(urlsplit, suggested.evaluate("opened"))
    assert (address.netloc, address.path) == ("example.org", "/lab/idioms/issues/new")
    sent = json.loads(parse_qs(address.query)["body"][0].split("```")[1].removeprefix("json"))
    assert (sent["name"], len(sent["suggestions"])) == ("", 2)


def suggestions(*each, **more):
    return json.dumps(
        {"name": "A reader", "consent": True, "licence": "CC-BY-4.0", "suggestions": each} | more
    )


NEW = {"idiom": "亡羊补牢", "translations": ["better late than never"]}


def test_a_declined_suggestion_changes_nothing_and_credits_nobody(licensed, bring, book):
    before = book()
    bring(suggestions(NEW, {"idiom": "画蛇添足", "old": "ruin it by", "new": "spoil"}), "suggestions.json")
    queue = ReviewQueue(licensed)
    queue.decide(*(Choice(key, "keep") for key, doubt in queue.doubts.items() if doubt.by))
    assert book() == before and credited_names(licensed) == []
    assert not any(doubt.by for doubt in audit(licensed))


def test_an_example_can_be_suggested_without_a_translation(licensed, bring, run):
    bring(suggestions({"idiom": "画蛇添足", "example": "别画蛇添足。"}), "suggestions.json")
    queue = ReviewQueue(licensed)
    queue.decide(*(Choice(key, "accept") for key, doubt in queue.doubts.items() if doubt.by))
    assert "别画蛇添足。" in run(licensed, "lookup", "画蛇添足").stdout


@pytest.mark.parametrize(
    ("change", "cause"), [({"consent": False}, "lacks its sender's consent"), ({"licence": "MIT"}, '"MIT"')]
)
def test_suggestions_need_consent_to_this_licence(licensed, bring, text_of, change, cause):
    before = text_of(licensed)
    assert cause in bring(suggestions(NEW, **change), "suggestions.json", code=3).stderr
    assert text_of(licensed) == before


@pytest.mark.parametrize(("answer", "credited"), [("Yes", ["A reader"]), ("", [])])
def test_the_wanted_sheet_asks_for_a_name_and_consent(licensed, run, tmp_path, answer, credited):
    run(licensed, "wanted", "-o", sheet := tmp_path / "week.csv")
    rows = rows_of(sheet)
    *_, name, consent = rows[0]
    assert consent.endswith("CC-BY-4.0")
    rows[0] |= {name: "A reader", consent: answer}
    rows[1]["translation"] = "something"
    save_rows(sheet, rows)
    run(licensed, "import", sheet)
    entries = [entry for entry in load_catalogue(licensed).entries if entry.source == "week"]
    assert [(each.form, each.translations) for each in entries] == [(rows[1]["wanted idiom"], ("something",))]
    assert credited_names(licensed) == credited


@pytest.mark.parametrize("name", ["doubts.csv", "doubts.xlsx"])
def test_the_sheet_of_doubts_is_applied_with_its_joins_and_merges(licensed, bring, run, book, tmp_path, name):
    store(
        licensed,
        Doubt("zh:画蛇添足", "book", "translation", "ruin it by", "cut", 1, "ruin it by adding too much"),
        Doubt("zh:守珠待兔", "book", "other", "both", "alike", 1, variant="zh:对牛弹琴"),
    )
    bring(suggestions(NEW), "suggestions.json")
    run(licensed, "audit", "-o", tmp_path / name)
    run(licensed, "correct", "--from", tmp_path / name)
    assert book()["画蛇添足"][1:] == ("ruin it by adding too much",)
    forms = {idiom.form for idiom in load_catalogue(licensed).idioms.values()}
    assert forms == {"画蛇添足", "对牛弹琴", "亡羊补牢"}
    assert credited_names(licensed) == ["A reader"]


def fill_in(sheet, answer):
    rows = rows_of(sheet)
    *_, name, consent = rows[0]
    rows[0] |= {"translation": "something", name: "A reader", consent: answer}
    save_rows(sheet, rows)


@pytest.mark.parametrize("options", [[], ["--update"]])
def test_consent_may_come_after_its_rows(licensed, run, text_of, tmp_path, options):
    run(licensed, "wanted", "-o", sheet := tmp_path / "week.csv")
    fill_in(sheet, "")
    run(licensed, "import", sheet)
    fill_in(sheet, "yes")
    run(licensed, "import", sheet, *options)
    before = text_of(licensed)
    run(licensed, "import", sheet, *options)
    assert credited_names(licensed) == ["A reader"] and text_of(licensed) == before


def test_a_release_keeps_to_the_licence_that_a_contributor_agreed_to(licensed, run, tmp_path):
    run(licensed, "wanted", "-o", sheet := tmp_path / "week.csv")
    fill_in(sheet, "yes")
    run(licensed, "import", sheet)
    settings = licensed.folder / "idiomkit.toml"
    settings.write_text(settings.read_text("utf-8").replace("CC-BY-4.0", "CC0-1.0"), "utf-8")
    said = run(licensed, "release", "1", "-o", tmp_path / "release", code=3).stderr
    assert "A reader contributed under CC-BY-4.0" in said
    sheet.write_bytes(sheet.read_bytes().replace(b"CC-BY-4.0", b"CC0-1.0"))
    run(licensed, "import", sheet)
    run(licensed, "release", "1", "-o", tmp_path / "release")
