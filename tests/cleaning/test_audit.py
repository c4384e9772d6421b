import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.cleaning.audit import audit, translations
from idiomkit.cleaning.audit.marks import brackets
from idiomkit.cleaning.audit.misreadings import misreadings
from idiomkit.cleaning.audit.ngrams import English
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.records import DOUBTS, ENTRIES, Doubt, Entry, Source
from tests.decisions import add_correction

SOUND = {
    "画蛇添足": ["gild the lily", "ruin the effect by adding something needless"],
    "对牛弹琴": ["cast pearls before swine", "talk over somebody's head"],
    "亡羊补牢": ["better late than never", "it is not too late to mend"],
    "一石二鸟": ["kill two birds with one stone", "serve two (or more) ends at once"],
}


def fill(dataset, *entries):
    """A dictionary of the sound entries and these, each a headword with its translations."""
    rows = [*SOUND.items(), *entries]
    with dataset.transaction() as text:
        text.add_source(Source("book", "2020-01-01", "import"))
        records = [
            Entry(f"zh:{form}", "book", form, tuple(texts), key) for key, (form, texts) in enumerate(rows)
        ]
        text.write(ENTRIES, records, language="zh", source="book")
    return dataset


def test_sound_text_raises_no_doubt(dataset):
    assert audit(dataset) == []
    assert audit(fill(dataset)) == []


@pytest.mark.parametrize(
    ("texts", "reason", "suggestion"),
    [
        (["wait for a chance that will never cone again"], 'misreading of "come"', None),
        (["wait tor a chance"], "misreading", "wait for a chance"),
        (["trust to good fortvne"], "not a known word", "trust to good fortune"),
        (["a qzxwvk of luck"], "not a known word", None),
        (["wait bythe tree"], "lost a space", "wait by the tree"),
        (["wait for an oppor tunity"], "one word", "wait for an opportunity"),
        (["wait for an oppor-tunity"], "hyphen", "wait for an opportunity"),
        (["wait (or hope for luck"], "never closed", "wait (or hope for luck)"),
        (["wait for luck)"], "closes nothing", "wait for luck"),
        (["wait  for luck"], "doubled space", "wait for luck"),
        (["wait for the the hare"], "repeated word", "wait for the hare"),
        (["wait for | luck"], "symbol", None),
        (["sit by the stump and wait for the"], "cut short", None),
        (["wait (or", "hope) for luck"], "next translation", "wait (or hope) for luck"),
        (["trust to luck", "trust to luck"], "twice", None),
        (["luck " * 300], "characters long", None),
    ],
)
def test_each_kind_of_fault_is_found(dataset, texts, reason, suggestion):
    [doubt] = [d for d in audit(fill(dataset, ("守株待兔", texts))) if d.text == texts[0]]
    assert (doubt.idiom, doubt.source, doubt.field) == ("zh:守株待兔", "book", "translation")
    assert reason in doubt.reason
    assert doubt.suggestion == suggestion


def test_two_faults_in_one_text_are_one_doubt(dataset):
    [doubt] = audit(fill(dataset, ("守株待兔", ["wait bythe tree for good fortvne"])))
    assert doubt.suggestion == "wait by the tree for good fortune"


def test_merged_translations_are_found_by_the_habits_of_the_dictionary(dataset):
    moods = ["calm", "glad", "tired", "proud", "afraid", "silent", "angry", "ready", "happy", "sad"]
    usual = [
        (f"成语{chr(0x4E00 + n)}字", [f"be {mood}", f"feel very {mood}", f"be {mood} and {moods[n - 1]}"])
        for n, mood in enumerate(moods)
    ]
    doubts = audit(fill(dataset, *usual, ("守株待兔", ["feel very afraid feel very silent"])))
    assert [doubt.reason for doubt in doubts] == ['a second translation may start at "feel"']


def test_what_a_source_does_all_the_time_is_its_style(dataset):
    entries = [(f"成语{chr(0x4E00 + n)}字", [f"wait / hope for {n + 2} days"]) for n in range(30)]
    assert not [doubt for doubt in audit(fill(dataset, *entries)) if "stray" in doubt.reason]


def test_headwords(dataset):
    entries = [("守珠待兔", ["trust to luck"]), ("杯弓蛇影l", ["be jumpy"]), ("画蛇添足", ["overdo it"])]
    found = {doubt.text: doubt for doubt in audit(fill(dataset, *entries)) if doubt.field == "headword"}
    assert {form: doubt.suggestion for form, doubt in found.items()} == {
        "守珠待兔": "守株待兔",
        "杯弓蛇影l": "杯弓蛇影",
        "画蛇添足": None,
    }
    assert "2 entries" in found["画蛇添足"].reason


def test_traditional_script_is_no_typing_error(dataset):
    assert audit(fill(dataset, ("馬到成功", ["win at once"]))) == []


def test_stored_doubts_share_the_queue_until_they_are_settled(dataset, run, text_of):
    fill(dataset, ("守株待兔", ["wait bythe tree"]))
    stray = Doubt("", "book", "other", "— 12 —", "a stray line", 0.5, place="page 12")
    faint = Doubt("zh:守株待兔", "book", "translation", "wait bythe tree", "faint print", 0.3)
    with dataset.transaction() as text:
        text.write(DOUBTS, [stray, faint], language="zh", source="book")
    before = text_of(dataset)

    first, second = json.loads(run(dataset, "audit", "--json").stdout)
    assert {"idiom": "守株待兔", "source": "book", "suggestion": "wait by the tree"}.items() <= first.items()
    assert "lost a space" in first["reason"] and "faint print" in first["reason"]
    assert (second["idiom"], second["text"], second["suggestion"]) == ("", "— 12 —", None)
    assert "maybe: wait by the tree" in run(dataset, "audit").stdout
    assert text_of(dataset) == before

    add_correction(dataset, faint.idiom, "book", "translation", (faint.text,), (faint.text,), doubt=faint.id)
    assert audit(dataset) == [stray]


def test_a_rescorer_can_overrule_the_counts(dataset):
    fill(dataset, ("守株待兔", ["a chance that will never cone again"]))
    assert audit(dataset) != []
    assert audit(dataset, rescorer=lambda texts: [0 if "cone" in text else -50 for text in texts]) == []


def test_rescoring_without_the_extra_says_how_to_install_it(dataset, run, monkeypatch):
    monkeypatch.setattr("idiomkit.models.find_spec", lambda name: None)
    assert 'pip install ".[models]"' in run(dataset, "audit", "--rescore", code=4).stderr


@pytest.mark.parametrize(
    "text",
    [
        "the early bird catches the worm",
        "be gung-ho",
        "as strong as an ox",
        "do sth in vain",
        "shilly-shally",
    ],
)
def test_good_text_gets_no_suggestion(dataset, text):
    fill(dataset, ("守株待兔", ["the early bind catches the worm"]), ("捷足先登", [text]))
    assert [doubt.suggestion for doubt in audit(dataset) if doubt.text == text and doubt.suggestion] == []


def test_an_audit_after_small_changes_equals_a_fresh_one(dataset, run, monkeypatch):
    fill(dataset, ("守株待兔", ["wait bythe tree", "trust to good fortvne"]))
    audit(dataset)
    run(dataset, "add", "杯弓蛇影", "-t", "fear ashadow")
    run(dataset, "correct", "--replace", "bythe", "by the")
    examined, examine = [], translations._Auditor.examine
    monkeypatch.setattr(
        translations._Auditor, "examine", lambda self, one: examined.append(one.form) or examine(self, one)
    )
    doubts = audit(dataset)
    assert (examined, len(doubts)) == (["守株待兔", "杯弓蛇影"], 2)
    [memory] = dataset.derived.glob("audit-*")
    memory.write_text("[")
    assert audit(dataset) == doubts


def test_other_targets_are_not_read_as_english(dataset):
    with dataset.transaction() as text:
        text.add_source(Source("livre", "2020-01-01", "import"))
        entry = Entry("zh:画蛇添足", "livre", "画蛇添足", ("en faire trop inutilement",), target="fr")
        text.write(ENTRIES, [entry], language="zh", source="livre")
    assert audit(dataset) == []


def test_the_first_450_idioms_hold_most_known_errors(petci, outside, run):
    named = dict.fromkeys(doubt["idiom"] for doubt in json.loads(run(petci, "audit", "--json").stdout))
    first = set(list(named)[:450])
    forms = {row["id"]: row["chinese"] for row in json.loads((outside / "petci/raw.json").read_bytes())}
    wrong = {
        error["id"]
        for error in json.loads((outside / "petci/errata-sample.json").read_bytes())
        if error["certain"] and error["kind"] not in ("unexpanded-abbreviation", "cleaning-bug")
    }
    assert sum(forms[entry] in first for entry in wrong) / len(wrong) >= 0.70


@given(texts=st.lists(st.text("abehilnot's ()-.|,Ié中\t", max_size=30) | st.text(max_size=12), max_size=4))
def test_any_text_can_be_audited(tmp_path_factory, monkeypatch, texts):
    monkeypatch.setattr("idiomkit._cores.CAN_FORK", False)  # or a worker would load the word lists each time
    dataset = fill(create_dataset(tmp_path_factory.mktemp("audit")), ("守株待兔", texts))
    doubts = audit(dataset)
    assert [doubt.score for doubt in doubts] == sorted((doubt.score for doubt in doubts), reverse=True)
    assert all(0 < doubt.score <= 1 and doubt.reason and doubt.suggestion != doubt.text for doubt in doubts)


@given(st.text("ab ()[]", max_size=12))
def test_brackets_are_doubted_when_they_do_not_pair(text):
    def unpaired(text):
        return abs(text.count("(") - text.count(")")) + abs(text.count("[") - text.count("]"))

    if unpaired(text):
        assert list(brackets(text))
    assert not list(brackets(f"({text.translate(str.maketrans('', '', '()[]'))})"))


def test_a_text_cannot_vouch_for_itself():
    english = English(["a zorbly hare", "a tree"])
    english.leave_out("a zorbly hare", "a zorbly hare")
    english.leave_out("a zorbly hare", "an unknown text")
    assert (english.uses("zorbly"), english.uses("a")) == (0, 1)
    english.leave_out("a tree")
    assert (english.uses("zorbly"), english.uses("tree")) == (1, 0)


def test_spelling_and_endings_are_not_slips():
    assert not {"colors", "colour"} & misreadings("color").keys()
    assert misreadings("end")["and"] > misreadings("end")["send"]
