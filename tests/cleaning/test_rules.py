import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.cleaning.filtering import filter_row
from idiomkit.cleaning.rules import RuleChange, clean
from idiomkit.dataset.loading import load_catalogue


@pytest.mark.parametrize(
    ("text", "default", "petci"),
    [
        ("a good husband", "a good husband", "a good husomebodyand"),
        ("burn sth. down", "burn something down", "burn something. down"),
        ("at sb's call", "at somebody's call", "at somebody's call"),
        ("Sb. else's", "Somebody else's", "Sb. else's"),
        ("lit. eat (idiom); fig. live", "eat; live", "eat ; live"),
        ("split. Then join", "split. Then join", "sp Then join"),
        ("not worth a fig. Truly", "not worth a fig. Truly", "not worth a Truly"),
        ("The lamp was lit. He left.", "The lamp was lit. He left.", "The lamp was He left."),
        (
            "He ate the ripe fig. It was sweet",
            "He ate the ripe fig. It was sweet",
            "He ate the ripe It was sweet",
        ),
        ("lit. and fig. to sink", "to sink", "and to sink"),
        ("lit., guard a stump; fig.: idle", "guard a stump; idle", ", guard a stump; : idle"),
        ("Fig. 3 shows it", "Fig. 3 shows it", "Fig. 3 shows it"),
        ("He hit sb. Then he ran", "He hit somebody. Then he ran", "He hit somebody. Then he ran"),
        ("a (b (c) d) e", "a e", "a d) e"),
        ("an (unmatched one", "an (unmatched one", "an (unmatched one"),
        ("like a 蛇, or天鹅wings", "like a she, or tian e wings", "like a she, or tian e wings"),
    ],
)
def test_rule_sets(text, default, petci):
    assert (clean(text), clean(text, "petci")) == (default, petci)


def test_japanese_characters_do_not_become_pinyin():
    assert clean("the 鳥", language="ja") == "the 鳥"


@pytest.mark.parametrize("rules", ["default", "petci"])
def test_rules_about_english_skip_other_targets(rules):
    assert clean("招かれざる客  (俗)", rules, target="ja") == "招かれざる客"
    assert clean("lit. de mort", rules, target="fr") == "lit. de mort"


def test_each_change_names_its_rule():
    trace = []
    clean("lit. help sb.", trace=trace)
    assert trace == [
        RuleChange("labels", "lit. help sb.", (" help sb.",)),
        RuleChange("abbreviations", " help sb.", (" help somebody",)),
        RuleChange("spaces", " help somebody", ("help somebody",)),
    ]


@given(
    st.lists(st.sampled_from(["(", ")", " ", "sb", "sth.", "lit.", "word", ";", "蛇", "\n", ","])).map(
        "".join
    )
)
def test_the_trace_leads_from_the_text_to_its_cleaned_form(text):
    trace = []
    cleaned = clean(text, trace=trace)
    steps = [text, *(change.after[0] for change in trace)]
    assert [change.before for change in trace] == steps[:-1]
    assert steps[-1] == cleaned == " ".join(cleaned.split())
    assert "蛇" not in cleaned


def test_a_row_is_split_and_loses_what_the_dictionary_has(dataset, run, tmp_path):
    record = {
        "chinese": "画蛇添足",
        "book": ["(old)", "a; b", "c; d"],
        "google": ["C"],
        "deepl": ["e; E", "(x)"],
    }
    (tmp_path / "raw.json").write_text(json.dumps([record]))
    run(dataset, "import", tmp_path / "raw.json")
    gold, human, machine, changes = filter_row(next(load_catalogue(dataset).rows()))
    assert (gold, human, machine) == ("a; b", ["c", "d"], ["e"])
    assert {RuleChange("in-dictionary", "C", ()), RuleChange("repeated", "E", ())} < set(changes)
