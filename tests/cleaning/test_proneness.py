from idiomkit.cleaning.audit.proneness import proneness, weighed
from idiomkit.dataset.records import Doubt


def test_a_large_source_with_few_slips_is_sound_and_a_small_one_is_not_known_to_be():
    assert proneness(slips=12, words=60_000) < 0.1
    assert proneness(slips=60, words=60_000) == 1
    assert proneness(slips=0, words=50) > 0.95


def test_a_sound_source_loses_faint_doubts_and_suggestions_of_words():
    def doubt(source, score, kind):
        return Doubt("zh:及时行乐", source, "translation", "carpe diem", "", score, "care diem", kind=kind)

    found = [doubt("typed", 0.3, "spelling"), doubt("typed", 0.9, "spelling"), doubt("typed", 0.9, "marks")]
    kept = weighed([*found, doubt("scanned", 0.3, "spelling")], {"typed": 0.1})
    assert [(each.score, each.suggestion) for each in kept] == [
        (0.09, None),
        (0.09, "care diem"),
        (0.3, "care diem"),
    ]
