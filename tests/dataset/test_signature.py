from importlib import metadata

import pytest

from idiomkit import __version__
from idiomkit._build import build_signature
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.signature import signature


def test_a_signature_changes_with_a_library_that_shapes_results(monkeypatch):
    before, installed = build_signature(), metadata.version
    assert before.endswith(f"|version:{__version__}")
    monkeypatch.setattr(metadata, "version", lambda name: "0" if name == "textblob" else installed(name))
    assert build_signature.__wrapped__() != before


@pytest.mark.parametrize("more", ["idiom,frequency\n画蛇添足,120", "idiom,pinyin\n画蛇添足,huà shé tiān zú"])
def test_a_signature_changes_with_whatever_figures_are_made_from(dataset, bring, more):
    bring("画蛇添足,gild the lily", "book.csv")
    before = signature(load_catalogue(dataset), "default")
    bring(more, "more.csv")
    assert signature(load_catalogue(dataset), "default") != before
