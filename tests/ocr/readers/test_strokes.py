"""What the readers pass over, and the picture shows."""

from dataclasses import replace

import pytest

from benchmarks.ocr_books import DEMO_ITEMS, STYLES
from idiomkit.ocr.job import read_scans
from tests.ocr.conftest import draw, pairs, stored


@pytest.mark.parametrize("style", ["learner", "one-a-line"])
def test_senses_are_divided_at_white_numbers_on_black_discs(dataset, tmp_path, style):
    with_discs = replace(STYLES[style], label="{disc}", height=24, head_font="NotoSansCJK-Bold.ttc")
    (image,), truth = draw(DEMO_ITEMS, with_discs)
    image.save(tmp_path / "page.png")
    read_scans(dataset, tmp_path / "page.png")
    assert stored(dataset) == pairs(truth)
