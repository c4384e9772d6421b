"""`--reader llm` against a server on loopback."""

import io
import json

import pytest
from PIL import Image

from benchmarks.ocr_layouts import LAYOUTS, truth
from idiomkit.dataset.records import DOUBTS, ENTRIES
from tests.llm.conftest import environment, server
from tests.ocr.conftest import stored

__all__ = ["environment", "server"]


@pytest.fixture
def page():
    """What a faithful model says of the page."""
    return [
        {"headword": entry["headword"], "reading": entry["reading"], "translations": entry["glosses"]}
        for entry in truth(LAYOUTS["centred"])
    ]


@pytest.fixture
def ask(dataset, run, printed, server):
    def ask(reply, *options, **expected):
        server.fault = lambda _: reply if isinstance(reply, str) else json.dumps({"entries": reply})
        model = ["--reader", "llm", "--model", "m", "--base-url", server.url]
        return run(dataset, "ocr", printed / "centred.pdf", *model, *(options or ["--yes"]), **expected)

    return ask


def test_a_faithful_reply_is_stored_without_doubts_and_paid_for_once(
    ask, page, dataset, server, run, printed, text_of
):
    page[0]["translations"] = "library"
    ask(f"Here they are:\n```json\n{json.dumps(page)}\n```")
    assert stored(dataset) == [(entry["headword"], entry["glosses"]) for entry in truth(LAYOUTS["centred"])]
    assert not list(dataset.read(DOUBTS))
    assert all(entry.reading and dataset.evidence(entry.evidence) for entry in dataset.read(ENTRIES))
    assert max(Image.open(io.BytesIO(server.calls[0].image)).size) == 2048

    before = text_of(dataset)
    ask(page)
    run(dataset, "ocr", printed / "centred.pdf")
    assert len(server.calls) == 1 and text_of(dataset) == before


def test_what_is_not_on_the_page_is_flagged(ask, page, dataset):
    page[0]["translations"].append("a place of quiet study")
    page[1]["translations"][1] = "neither good or bad"
    page[2]["translations"], page[4]["translations"] = page[4]["translations"], page[2]["translations"]
    page[5]["reading"] = "zǎojiùshuōguò"
    page[6]["headword"] = "半途而费"
    del page[9]
    ask(
        [
            *page,
            {"headword": "画蛇添足", "translations": ["gild the lily"]},
            {"headword": "p. 4", "translations": []},
        ]
    )
    doubts = {doubt.text: doubt for doubt in dataset.read(DOUBTS)}
    for text, reason in {
        "a place of quiet study": "not on the page",
        "neither good or bad": "the page seems to have",
        "cat": "beside another headword",
        "already": 'the reading "zǎojiùshuōguò" is not on the page',
        "半途而费": "半途而",
        "画蛇添足": "not on the page",
    }.items():
        assert reason in doubts[text].reason
    assert doubts["neither good or bad"].boxes and "library" not in doubts
    assert any("lute" in text and "left them out" in doubt.reason for text, doubt in doubts.items())
    assert "p. 4" not in dict(stored(dataset))


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, but I can't help with that.",
        '{"entries": [{"headword": "猫", "translations": ["cat"',
        '{"entries": [{"headword": 3}]}',
        "[" * 5000,
        [{"headword": "画蛇添足", "translations": ["gild the lily"]}],
        [],
    ],
    ids=["refusal", "cut", "types", "nested", "invented", "none"],
)
def test_an_unusable_reply_stores_nothing(ask, dataset, text_of, reply):
    said = ask(reply, code=5 if isinstance(reply, str) else 3).stderr
    assert "--retry-failed" in said or "not on the page" in said or "no Chinese entry" in said
    assert not text_of(dataset)


def test_nothing_is_sent_for_an_estimate_without_consent_or_past_the_cap(ask, page, dataset, server, text_of):
    assert "Estimate" in ask(page, "--dry-run", "--price", "1,2").stdout
    ask(page, "--price", "1,2", code=5, input="n\n")
    ask(page, "--yes", "--price", "1000,1000", "--max-cost", "0.01", code=5)
    assert not server.calls and not text_of(dataset)
