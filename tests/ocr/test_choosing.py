"""The check of a reading by its meaning: a better one overrules, and a wrong one is not stored."""

import pytest

from idiomkit.collectors.web.browser import chromium
from idiomkit.dataset.records import ENTRIES
from idiomkit.ocr.choosing.meaning import agreement_of
from idiomkit.ocr.choosing.taught import Examples
from idiomkit.ocr.choosing.verdict import objection
from idiomkit.ocr.job import read_scans
from idiomkit.ocr.keeping.refused import refused_books
from tests.ocr.conftest import stored
from tests.ocr.typed import entries, page_of, parse

WORDS = {
    "图书馆": "library", "电话": "telephone", "老师": "teacher", "医院": "hospital", "飞机": "airplane",
    "苹果": "apple", "朋友": "friend", "学校": "school", "银行": "bank", "天气": "weather",
}  # fmt: skip
GLOSSES = list(WORDS.values())
SHIFTED = dict(zip(WORDS, [*GLOSSES[1:], GLOSSES[0]], strict=True))
KOREAN = {
    "그림의 떡": ("rice cake in a picture", "pie in the sky"),
    "식은 죽 먹기": ("eating cold porridge", "a piece of cake"),
    "새 발의 피": ("blood from a bird's foot", "a drop in the bucket"),
    "독 안의 쥐": ("a rat in a jar", "with no way out"),
}


def listing(words):
    return "\n".join(f"{form} {gloss}" for form, gloss in words.items())


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    rivals = (f"<b>{form}</b><br>[P] {first}<br>[Q] {second}" for form, (first, second) in KOREAN.items())
    texts = {"right": listing(WORDS).split("\n"), "shifted": listing(SHIFTED).split("\n"), "rivals": rivals}
    with chromium() as browser:
        page = browser.new_page()
        for name, paragraphs in texts.items():
            page.set_content('<meta charset="utf-8"><p>' + "<p>".join(paragraphs))
            page.pdf(path=folder / f"{name}.pdf")
    return folder


def test_agreement_counts_listed_headwords_synonyms_and_cognates():
    assert agreement_of(parse(listing(WORDS)), "zh") == (10, 10, 10)
    assert agreement_of(parse("高兴 joyful\n电话 strokes\n猫狗鱼 pets"), "zh") == (2, 1, 0)
    assert agreement_of(parse("図書館 library\nたべる to eat", language="ja"), "ja") == (1, 1, 1)


def test_the_lexicon_finds_the_field_of_the_translations():
    page = "\n".join(f"{form}\n[P] {SHIFTED[form]}\n[Q] {gloss}\n" for form, gloss in WORDS.items())
    assert entries(page) == {form: [gloss] for form, gloss in WORDS.items()}
    assert not any(each.is_doubtful for each in parse(page))


def objection_to(words, *, is_second_best=False):
    found = parse(page_of(listing(words)).model_copy(update={"exact": True}), order=("headword", "gloss"))
    assert agreement_of(found, "zh").passes
    return objection(found, agreement_of(found, "zh"), Examples(), is_second_best=is_second_best)


def test_translations_with_another_field_joined_on_are_not_stored():
    assert '"Tip:"' in objection_to({form: f"{gloss} Tip: common" for form, gloss in WORDS.items()})
    assert '"means"' in objection_to({form: f'means "{gloss}"' for form, gloss in WORDS.items()})
    assert not objection_to(WORDS | {"电话": "telephone Tip: common", "银行": "bank Tip: common"})


def test_a_bracketed_label_is_another_field_too():
    assert '"[Image]"' in objection_to({form: f"{gloss}; [Image] a thing" for form, gloss in WORDS.items()})


def test_translations_that_break_off_are_doubted_and_several_stop_the_book():
    one = WORDS | {"电话": "telephone; to call on the"}
    assert [each.headword.form for each in parse(listing(one)) if each.is_doubtful] == ["电话"]
    assert not objection_to(one)
    said = objection_to(one | {"银行": "bank; keeper of one's"})
    assert said == '2 of 10 entries break off, as in "to call on the"'


def test_agreement_does_not_vouch_for_entries_that_are_mostly_in_doubt():
    assert "in doubt" in objection_to({form: f"{gloss} (as" for form, gloss in WORDS.items()})


def test_a_reading_that_replaces_a_failed_one_needs_high_agreement():
    barely = WORDS | dict(list(SHIFTED.items())[:4])
    assert not objection_to(barely) and not objection_to(WORDS, is_second_best=True)
    assert "only 6" in objection_to(barely, is_second_best=True)


def test_a_right_book_is_stored_with_its_agreement(dataset, books, run):
    assert "agrees with 10 of the 10" in run(dataset, "ocr", books / "right.pdf").stdout


def test_a_wrong_reading_is_shown_and_not_stored(dataset, books, run, text_of):
    said = run(dataset, "ocr", books / "shifted.pdf", code=3).stderr
    assert all(part in said for part in ("图书馆: telephone", "--take", "--teach", "--reader llm"))
    assert not text_of(dataset) and refused_books(dataset) == ["shifted"]


def test_a_wrong_volume_changes_nothing_of_its_source(dataset, books, text_of):
    read_scans(dataset, [books / "right.pdf"], source="book")
    before = text_of(dataset)
    summary = read_scans(dataset, [books / "shifted.pdf"], source="book")
    assert summary.objection and summary.offers and text_of(dataset) == before


def test_an_offered_reading_is_stored_as_shown_and_kept_until_forgotten(dataset, books, run, text_of):
    book = [books / "rivals.pdf", "--language", "ko"]
    summary = read_scans(dataset, book[:1], language="ko")
    assert "in doubt" in summary.objection
    meanings = [(form, [meaning]) for form, (_, meaning) in KOREAN.items()]
    number = [offer.first for offer in summary.offers].index(meanings) + 1
    assert "lists too few" in run(dataset, "ocr", *book, "--take", number).stderr
    assert stored(dataset) == meanings
    before = text_of(dataset)
    run(dataset, "ocr", *book)
    run(dataset, "ocr", *book, "--forget", code=3)
    run(dataset, "ocr", *book, "--take", "9", code=2)
    assert text_of(dataset) == before


def test_a_person_at_a_terminal_is_asked(dataset, books, run, monkeypatch, tmp_path):
    monkeypatch.setattr("idiomkit.cli.ocr._has_terminal", lambda: True)
    run(dataset, "ocr", books / "shifted.pdf", input="stop\n", code=3)
    run(dataset, "ocr", books / "shifted.pdf", input="1\n")
    assert stored(dataset) == [(form, [gloss]) for form, gloss in SHIFTED.items()]
    (typed := tmp_path / "typed.csv").write_text("idiom,translation\n그림의 떡,pie in the sky\n", "utf-8")
    run(dataset, "ocr", books / "rivals.pdf", "--language", "ko", input=f"teach\n{typed}\n")
    assert list(dataset.read(ENTRIES, source="rivals"))[-1].translations == ("with no way out",)
