import pytest

from idiomkit.evaluation.comparing import compare_systems
from idiomkit.evaluation.items import ScoredItem


def items(marks, idiom=str):
    """An item for each mark: + is good, - is wrong, and a space is not translated."""
    return [
        ScoredItem(
            "",
            "",
            line,
            "",
            "",
            float(mark == "+"),
            0,
            "good" if mark == "+" else "wrong",
            "",
            "",
            idiom(line),
        )
        for line, mark in enumerate(marks)
        if mark != " "
    ]


def compare(first, second, **how):
    return compare_systems([("a", items(first, **how)), ("b", items(second, **how))])[0]


@pytest.mark.parametrize(
    ("first", "second", "better"),
    [
        ("-" * 12 + "+" * 20, "+" * 32, "b"),
        ("+" * 32, "-" * 12 + "+" * 20, "a"),
        ("+-" * 20 + "-", "-+" * 20 + "+", None),
        ("+-" * 20, "+-" * 20, None),
        ("---", "+++", None),
        ("-" * 5 + "+" * 95, "+" * 100, None),
    ],
)
def test_verdicts(first, second, better):
    paired = compare(first, second)
    assert paired.better == better and paired.verdict.startswith("No clear difference") == (better is None)


def test_only_shared_items_count():
    paired = compare("-+-+" + "-" * 50, "++--")
    assert (paired.items, paired.wins, paired.losses, paired.difference) == (4, 1, 1, 0)
    assert [pair[0].line for pair in paired.win_examples + paired.loss_examples] == [0, 3]
    assert "share nothing" in compare("+ ", " +").verdict


def test_one_idiom_in_many_lines_is_one_piece_of_evidence():
    first, second = "-" * 20 + "+" * 20, "+" * 40
    assert compare(first, second).better == "b"
    assert compare(first, second, idiom=lambda line: str(max(line, 19))).better is None


def test_the_interval_is_the_binomial_one():
    low, high = compare("+" * 400, "-" * 80 + "+" * 320).interval
    assert (low, high) == pytest.approx((20 - 3.92, 20 + 3.92), abs=0.5)
