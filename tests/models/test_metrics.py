import numpy as np
import pytest

from idiomkit.models.candidates import Candidates

pytest.importorskip("sklearn", reason='needs the "models" extra')

from idiomkit.models import metrics

pytestmark = pytest.mark.extras

ENTRIES = [
    Candidates("a", "", "gold", ("human", "human"), ("machine",)),
    Candidates("b", "", "gold", (), ("machine",)),
    Candidates("c", "", "gold"),
]


def scored(*rows):
    return metrics.Scored(ENTRIES, [np.array(row) for row in rows])


def test_figures_worked_out_on_paper():
    assert scored([2, 3, -1, -3], [-1, -2], [1]).figures() == pytest.approx(
        {
            "overall": 100 * 5 / 7,
            "gold": 100 * 2 / 3,
            "human": 50,
            "machine": 100,
            "balanced": (100 * 2 / 3 + 75) / 2,
            "auc": 8.5 / 12,
            "gold_first": 50,  # the entry with only gold does not count
            "dictionary_auc": 1,
            "dictionary_by_score_auc": 1,
        }
    )


def test_the_machine_output_answers_whether_a_text_is_a_dictionarys():
    entry = Candidates("a", "", "gold", ("human",), ("machine",))
    figures = metrics.Scored([entry], [np.array([1, -2, -1])], [np.array([1, 1, -1])]).figures()
    assert (figures["dictionary_auc"], figures["dictionary_by_score_auc"]) == (1, 0.5)


def test_the_baselines_are_at_chance():
    found = metrics.baselines(ENTRIES, ENTRIES)
    assert (found["never_gold"]["overall"], found["never_gold"]["gold"]) == pytest.approx((400 / 7, 0))
    assert (found["random"]["gold"], found["random"]["human"]) == pytest.approx((300 / 7, 400 / 7))
    for baseline in found.values():
        assert (baseline["balanced"], baseline["auc"], baseline["gold_first"]) == pytest.approx(
            (50, 0.5, 37.5)
        )


def test_a_missing_class_gives_no_figure():
    run = metrics.Scored([Candidates("a", "", "gold", ("human",))], [np.array([1, -1])])
    assert (run.figures()["machine"], run.figures()["dictionary_auc"]) == (None, None)
    assert metrics.intervals([run])["machine"] is None


def test_an_interval_is_as_wide_as_theory_says():
    entries = [Candidates(str(n), "", "gold", ("human",)) for n in range(400)]
    run = metrics.Scored(entries, [np.array([n % 2 - 0.5, -1]) for n in range(400)])
    assert metrics.intervals([run])["gold"] == pytest.approx([50 - 4.9, 50 + 4.9], abs=1)
