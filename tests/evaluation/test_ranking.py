from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.evaluation.comparing import compare_systems, percent
from idiomkit.evaluation.ranking import Ranking
from idiomkit.evaluation.significance import holm, items_needed, sign_flip_p
from tests.evaluation.test_comparing import items


def ranked(**marks):
    return Ranking(list(marks), compare_systems([(name, items(own)) for name, own in marks.items()]))


def with_errors(count):
    return "-" * count + "+" * (100 - count)


@given(st.lists(st.integers(-3, 3), max_size=8))
def test_the_p_value_is_that_of_trying_every_sign(differences):
    totals = [sum(each) for each in product(*((size, -size) for size in differences))]
    as_large = sum(abs(total) >= abs(sum(differences)) for total in totals)
    assert sign_flip_p(differences) == pytest.approx(as_large / len(totals))


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_a_pair_that_is_apart_alone_is_not_among_many():
    assert ranked(a=with_errors(6), b=with_errors(0)).ranks == {"b": (1, 1, 1), "a": (2, 2, 2)}
    many = ranked(a=with_errors(6), b=with_errors(0), c=with_errors(3))
    assert many.order == ["b", "c", "a"] and set(many.ranks.values()) == {(1, 1, 3)}
    assert many.verdict == "No clear difference between the 3 systems."
    assert "too few items (100)" in many.too_few_items and "b from a (6.0 points)" in many.too_few_items


def test_a_cluster_ends_only_where_all_above_beat_all_below():
    apart = ranked(d=with_errors(60), b=with_errors(2), a=with_errors(0), c=with_errors(30))
    assert apart.ranks == {"a": (1, 1, 2), "b": (1, 1, 2), "c": (2, 3, 3), "d": (3, 4, 4)}
    assert apart.verdict.startswith("a, b lead together")
    chained = ranked(a=with_errors(0), b=with_errors(5), c=with_errors(10))
    assert chained.ranks == {"a": (1, 1, 2), "b": (1, 1, 3), "c": (1, 2, 3)}
    assert "only 1 of the 3 pairs" in chained.verdict


def test_a_system_gains_nothing_by_skipping_the_hard_items():
    assert ranked(partial="    -+++++++", whole="----++++++++").order == ["whole", "partial"]


def test_the_items_needed_are_those_of_mcnemars_test():
    assert items_needed([1] * 15 + [-1] * 10 + [0] * 75, 100, pairs=1) == 780
    assert items_needed([1, -1], 2, pairs=1) is None


def test_a_rate_is_rounded_once():
    assert f"{percent(16, 79):.1f}" == "20.3"
