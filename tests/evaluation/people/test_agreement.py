import numpy as np
import pytest

from idiomkit.evaluation.people.agreement import agreement_of, corrected_rate


def test_cohens_kappa():
    pairs = (
        [("good", "good")] * 20
        + [("good", "wrong")] * 5
        + [("wrong", "good")] * 10
        + [("literal", "wrong")] * 15
    )
    found = agreement_of("a", "b", pairs)
    assert (found.agreement_pct, found.kappa, found.same_label_pct) == pytest.approx((70, 0.4, 40))
    assert agreement_of("a", "b", pairs[:3]).kappa is None


def test_the_corrected_interval_covers_a_rate_that_the_scorer_misses():
    generator, covered = np.random.default_rng(0), []
    for _ in range(60):
        truth = generator.random(300) < 0.15
        said = generator.random(300) < np.where(truth, 0.8, 0.25)  # which makes its own rate 33%
        found = np.where(np.arange(300) < 60, truth, np.nan)
        _, low, high = corrected_rate(np.arange(300), said, found)
        covered.append(low < 0.15 < high < low + 0.25)
    assert np.mean(covered) > 0.88


def test_few_labels_that_all_agree_leave_a_wide_interval():
    said = np.arange(100) % 4 == 0
    rate, low, high = corrected_rate(np.arange(100), said, np.where(np.arange(100) < 8, said, np.nan))
    assert rate == 0.25 and high - low > 0.25
