import json

import pytest

from idiomkit.cleaning.audit import audit
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, StoppedError
from idiomkit.review.choices import Spot
from idiomkit.review.queue import Choice, ReviewQueue
from idiomkit.review.views import idiom_page

WHOLE = "ruin it by adding too much"


@pytest.mark.parametrize(
    ("name", "action", "typed", "after"),
    [
        ("word", "accept", [], ("gild the lily", "ruin it by", "adding too much")),
        ("word", "keep", [], ("gild the lity", "ruin it by", "adding too much")),
        ("word", "edit", [" paint the\nlily "], ("paint the lily", "ruin it by", "adding too much")),
        ("word", "split", ["gild ", "the lily"], ("gild", "the lily", "ruin it by", "adding too much")),
        ("word", "split", ["gild", ", the lily"], ("gild", "the lily", "ruin it by", "adding too much")),
        ("word", "reject", [], ("ruin it by", "adding too much")),
        ("half", "accept", [], ("gild the lity", WHOLE)),
        ("half", "merge", [], ("gild the lity", WHOLE)),
        ("rest", "merge-previous", [], ("gild the lity", WHOLE)),
        ("rest", "accept", [], ("gild the lity", "ruin it by", "adding too much")),
    ],
)
def test_a_decision_is_saved_and_undone(dataset, queue, doubts, book, text_of, name, action, typed, after):
    before = text_of(dataset)
    queue.decide(Choice(doubts[name].id, action, typed))
    assert book()["画蛇添足"] == after
    assert before.items() <= text_of(dataset).items(), "the text as read stays"
    assert doubts[name].id not in [doubt.id for doubt in audit(dataset)]
    assert [each.doubt for each in queue.undo(queue.decided[-1].decision)] == [doubts[name].id]
    assert text_of(dataset) == before


def test_accepting_a_suggested_semicolon_splits(queue, doubts, book):
    queue.decide(Choice(doubts["two"].id, "accept"))
    assert book()["对牛弹琴"][:2] == ("cast pearls before swine", "waste one's breath")


def test_a_machine_result_is_corrected(dataset, queue, doubts):
    queue.decide(Choice(doubts["machine"].id, "accept"))
    assert load_catalogue(dataset).idioms["zh:画蛇添足"].results["deepl"][0].translations == ("draw a snake",)


def test_headword_decisions(queue, doubts, book):
    doubt = doubts["headword"].id
    queue.decide(Choice(doubt, "accept"))
    assert book()["守株待兔"] == ("trust to luck",)
    queue.undo(queue.decided[-1].decision)
    queue.decide(Choice(doubt, "add", ["wait for windfalls"]))
    assert book()["守珠待兔"] == ("trust to luck", "wait for windfalls")
    queue.undo(queue.decided[-1].decision)
    queue.decide(Choice(doubt, "reject"))
    assert list(book()) == ["画蛇添足", "对牛弹琴"]


def test_a_merge_takes_the_next_translation_as_it_now_reads(queue, doubts, book):
    queue.decide(Choice(doubts["rest"].id, "edit", ["adding feet"]))
    queue.decide(Choice(doubts["half"].id, "accept"))
    assert book()["画蛇添足"] == ("gild the lity", "ruin it by adding feet")
    with pytest.raises(InputError, match="Undo that first"):
        queue.undo(queue.decided[0].decision)


def test_a_merge_settles_the_doubt_about_the_other_half(queue, doubts):
    queue.decide(Choice(doubts["half"].id, "merge"))
    assert [item.state for item in queue.all_items()][:3] == ["open", "decided", "gone"]
    with pytest.raises(InputError, match="has changed"):
        queue.decide(Choice(doubts["rest"].id, "reject"))


@pytest.mark.parametrize(
    ("name", "action", "typed", "message"),
    [
        ("word", "edit", ["  "], "empty"),
        ("word", "edit", ["x" * 2001], "at most"),
        ("word", "split", ["gild the lily", ""], "cursor"),
        ("word", "merge-previous", [], "does not apply"),
        ("rest", "merge", [], "does not apply"),
        ("stray", "reject", [], "does not apply"),
        ("headword", "edit", ["hare"], "script"),
        ("headword", "edit", ["推xian让能"], "xian"),
        ("word", "edit", ["tbd"], "placeholder"),
    ],
)
def test_a_bad_decision_changes_nothing(dataset, queue, doubts, text_of, name, action, typed, message):
    before = text_of(dataset)
    with pytest.raises(InputError, match=message):
        queue.decide(Choice(doubts[name].id, action, typed))
    assert text_of(dataset) == before


def test_a_second_writer_is_told_to_wait(dataset, queue, doubts):
    with Dataset(dataset.folder).lock(), pytest.raises(StoppedError):
        queue.decide(Choice(doubts["word"].id, "accept"))
    assert queue.decided == []


def test_a_repeated_headword_is_mended_in_one_entry(dataset, bring):
    records = [
        {"id": key, "chinese": "弃车保帅", "book": [text]} for key, text in enumerate(["give up", "lose"])
    ]
    bring(json.dumps(records), "twice.json")
    queue = ReviewQueue(dataset, lambda: audit(dataset))
    queue.wait_for_audit()
    first, second = sorted(queue.doubts.values(), key=lambda doubt: doubt.entry)
    queue.decide(Choice(second.id, "edit", ["丢卒保车"]))
    assert [entry.form for entry in load_catalogue(dataset).entries] == ["弃车保帅", "丢卒保车"]
    assert [item.state for item in queue.items([first.id, second.id])] == ["open", "decided"]


def test_an_approved_text_stays_settled(dataset, queue):
    spot = Spot("zh:守珠待兔", "book", "", "en", "translation", "trust to luck")
    queue.decide(Choice(spot, "edit", ["trust to good fortvne"]))
    assert "trust to good fortvne" not in [doubt.text for doubt in audit(dataset)]


def test_the_first_of_two_equal_translations_is_the_one_edited(dataset, bring, book):
    bring(
        json.dumps([{"id": 1, "chinese": "不知所云", "book": ["unclear", "vague", "unclear"]}]), "book.json"
    )
    spots = idiom_page(dataset, "zh:不知所云")["holders"][0]["spots"]
    ReviewQueue(dataset).decide(Choice(spots[0], "edit", ["obscure"]))
    assert book()["不知所云"] == ("obscure", "vague", "unclear")
