import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.records import Entry
from idiomkit.evaluation.evaluating import evaluate
from idiomkit.evaluation.items import LABELS, Context, Rendering
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Words
from idiomkit.evaluation.scoring.scorer import Scorer


def idiom(form, *translations, language="zh", reading=""):
    key = f"{language}:{form}"
    return Idiom(key, form, entries=[Entry(key, "book", form, translations, reading=reading)])


SNAKE = idiom("画蛇添足", "overdo it", "ruin it by adding sth. superfluous (of writing)")
SENTENCE = "经理昨天说，这份报告的最后一章是画蛇添足。"
FRAME = "The manager said yesterday that the last chapter of the report {}."


def bare(text, of=SNAKE, target="en"):
    return Scorer().score([Rendering("mine", of, text)], target)[0]


def in_sentence(text, reference=""):
    context = Context(SENTENCE, 16, 20, 1, reference=reference)
    return Scorer().score([Rendering("mine", SNAKE, text, context)], "en")[0]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Overdo It!", "good"),
        ("superfluous", "good"),
        ("lit. draw legs on a snake (idiom); fig. to overdo it", "good"),
        ("paint a snake and add feet", "literal"),
        ("Hua She Tian Zu", "pinyin"),
        ("huàshétiānzú", "pinyin"),
        ("Huashe adds feet", "pinyin"),
        ("画蛇添足", "pinyin"),
        ("", "omitted"),
        (" … ", "omitted"),
        ("the weather is nice", "wrong"),
        ("not overdo it", "wrong"),
        ("don't overdo it", "wrong"),
        ("it overdo", "wrong"),
        ("superfluous by it something ruin adding", "wrong"),
        ("not overdo it; superfluous", "good"),
    ],
)
def test_labels_of_a_bare_idiom(text, label):
    item = bare(text)
    assert (item.label, item.score >= 0.5, item.line) == (label, label == "good", None)


def test_the_reason_names_the_glossed_characters():
    reason = bare("paint a snake and add feet").reason
    assert '蛇 as "snake"' in reason and '足 as "feet"' in reason and '"overdo it"' in reason
    assert "add" not in reason  # the dictionary has it too
    assert {"snake", "foot"} <= set(words := Meaning(SNAKE, "en").literal_words()) and "add" not in words


@pytest.mark.parametrize(
    ("known", "text", "label"),
    [
        ("without doubt", "no doubt", "good"),
        ("without doubt", "not without doubt", "wrong"),
        ("know no fear", "fear", "wrong"),
        ("strong outside but weak inside", "not strong outside but weak inside", "wrong"),
        ("sad and angry", "angry and sad", "good"),
    ],
)
def test_negation_and_order_are_judged_against_the_dictionary(known, text, label):
    assert bare(text, idiom("甲乙丙丁", known)).label == label


def test_a_negation_in_a_sentence_counts_unless_the_source_has_it():
    item = in_sentence(FRAME.format("was not superfluous"))
    assert (item.label, item.span) == ("wrong", "not superfluous")
    denied = Context(SENTENCE.replace("是", "不是"), 17, 21, 1)
    (item,) = Scorer().score([Rendering("mine", SNAKE, FRAME.format("was not superfluous"), denied)], "en")
    assert item.label == "good"


def test_a_sentence_that_translates_another_line_fails_whatever_its_words():
    item = in_sentence("Heavy snow closed the mountain roads, so buying superfluous tickets would overdo it.")
    assert (item.label, item.reason) == ("wrong", "The sentence seems to translate another line.")


def test_a_name_that_the_dictionary_has_and_english_that_looks_like_pinyin_are_not_pinyin():
    assert bare("learn to walk in Handan", idiom("邯郸学步", "learn the Handan walk")).label == "good"
    assert bare("a long man", idiom("龙漫天下", "be everywhere")).label != "pinyin"


@pytest.mark.parametrize(
    ("words", "label", "span"),
    [
        ("was superfluous", "good", "superfluous"),
        ("was painting a snake and adding feet", "literal", "snake and adding feet"),
        ("was hua she tian zu", "pinyin", "hua she tian zu"),
        ("was", "omitted", ""),
    ],
)
@pytest.mark.parametrize("reference", ["", FRAME.format("was superfluous")])
def test_labels_and_spans_in_a_sentence(words, label, span, reference):
    item = in_sentence(FRAME.format(words), reference)
    assert item.label == label and span in item.span and item.span in words


def test_cognates_have_glosses():
    japanese = idiom("一石二鳥", "a double gain", language="ja")
    korean = idiom("마이동풍", "fall on deaf ears", language="ko", reading="馬耳東風")
    assert '鸟 as "birds"' in bare("one stone two birds", japanese).reason
    assert bare("horse ear east wind", korean).label == "literal"


def test_a_target_that_the_model_does_not_know_gets_no_label():
    french = idiom("画蛇添足", "en faire trop", "ajouter du superflu")
    same, other = (bare(text, french, "fr") for text in ("En faire trop.", "dessiner un serpent à pattes"))
    assert (same.label, other.label, same.score) == (None, None, 1) and other.score < 0.1
    assert bare("蛇足", idiom("画蛇添足", "蛇足を加える", "蛇足"), "ja").score == 1


def test_a_negation_may_be_right():
    fond = idiom(
        "爱不释手", "be so fond of sth. that one will not let it go", "love sth. too much to part with it"
    )
    assert bare("Can't put it down", fond).label == "good"


def test_a_sentence_that_says_something_else_in_the_idioms_place_has_not_omitted_it():
    assert in_sentence(FRAME.format("was a delicious purple sandwich")).label == "wrong"


def test_a_score_does_not_depend_on_what_is_scored_with_it():
    texts = ["gild the lily", "go too far", "draw a cat", "add too much", "do too little", "spoil the broth"]
    together = Scorer().score([Rendering("mine", SNAKE, text) for text in texts], "en")
    assert together == [bare(text) for text in texts]


def test_gold_is_not_scored_against_itself_in_the_dictionary_that_it_came_from():
    listed = idiom("画蛇添足", "ruin the effect by adding sth superfluous", "to overdo it")
    assert list(Meaning(listed, "en", without_gold=True).senses) == ["to overdo it"]


@settings(max_examples=25)
@given(st.text() | st.text("画蛇 huashetin.(),;'İß\u0301"))
def test_any_text_gets_a_score_and_a_span_of_its_own(text):
    for item in (bare(text), in_sentence(text, text)):
        assert 0 <= item.score <= 1 and 0 <= item.literal <= 1 and item.label in LABELS and item.span in text


def test_meaning_counts_and_not_wording():
    careful = idiom("一丝不苟", "be meticulous", "attend to every detail")
    texts = {
        "take great pains over the smallest things": "good",
        "neglect every detail": "wrong",
        "not be meticulous": "wrong",
        "the weather is nice": "wrong",
        "": "omitted",
    }
    items = Scorer().score([Rendering("mine", careful, text) for text in texts], "en")
    assert {item.translation: item.label for item in items} == texts


def test_the_weights_fit_the_labelled_data(petci, outside):
    """They were fitted to it, so this only shows that weights and signals belong together."""
    lines = (outside / "quality/idioms.jsonl").read_text(encoding="utf-8").strip().split("\n")
    truth = {(row["system"], row["idiom"]): row["label"] == "good" for row in map(json.loads, lines)}
    items = evaluate(petci, names=[form for _, form in truth]).items
    agreed = [truth[key] != item.is_error for item in items if (key := (item.system, item.idiom)) in truth]
    assert len(agreed) > 390 and sum(agreed) / len(agreed) > 0.83


@pytest.mark.parametrize("install", ["plain", pytest.param("models", marks=pytest.mark.extras)])
def test_words_have_the_same_vectors_with_either_installs_tokenizers(install):
    assert Words(["superfluous", "snake"]).weights == pytest.approx([19.95, 25.92], abs=0.01)
