import json

import numpy as np
import pytest

from idiomkit.chat.settings import LlmSettings
from idiomkit.chat.unusable import BadReply
from idiomkit.dataset.loading import load_catalogue
from idiomkit.evaluation.items import Rendering
from idiomkit.evaluation.scoring.judge import Judge, read_judgement
from tests.evaluation.conftest import IDIOMS
from tests.evaluation.test_changes import store


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ("Span: add feet\nReason: Word for word.\nLabel: literal", ("literal", "add feet", "Word for word.")),
        ('**Label:** Good.\r\n**Span:** "overdo it"', ("good", "overdo it", "")),
        ('{\n"label": "omitted",\n"span": ""\n}', ("omitted", "", "")),
        ("Wrong", ("wrong", "", "")),
        ("Label: literal (the meaning is lost)", ("literal", "", "")),
    ],
)
def test_replies(reply, read):
    assert read_judgement(reply) == read


@pytest.mark.parametrize(
    "reply", ["Label: the label", "Label: good or literal", "Good question! Let me see.", "4"]
)
def test_replies_without_a_label(reply):
    with pytest.raises(BadReply):
        read_judgement(reply)


def test_the_judge_sees_the_meanings_and_is_paid_once(dataset, fill, tmp_path, server, run, evaluated):
    def answer(call):
        if "horse horse" in call.prompt:
            return "Hm."
        return f"Reason: So I say.\nLabel: {'good' if 'draw a snake' in call.prompt else 'wrong'}"

    fill(dataset, tmp_path)
    server.fault = answer
    options = ["--scorer", "llm", "--model", "m", "--base-url", server.url]
    assert "19 requests" in run(dataset, "evaluate", *options, "--dry-run").stdout and not server.calls
    result = evaluated(dataset, *options, "--yes")
    assert any("overdo it; add something superfluous" in call.prompt for call in server.calls)
    items = {item["translation"]: item for item in result["items"]}
    snake, unjudged = items["draw a snake and add feet"], items["horse horse tiger tiger"]
    assert (snake["label"], snake["reason"]) == ("good", "So I say.")
    assert snake["score"] > 0.5 > items["superfluous"]["score"]
    assert unjudged["label"] == "literal" and "The judge gave no label" in unjudged["reason"]
    asked = len(server.calls)
    assert evaluated(dataset, *options) == result and len(server.calls) == asked
    assert "scorer:llm-m" in result["signature"]


@pytest.mark.usefixtures("undrawn")
def test_the_judge_gives_the_verdict_of_diff_and_report_in_one_job(dataset, fill, tmp_path, server, run):
    fill(dataset, tmp_path)
    for engine in ("google", "deepl"):
        store(dataset, "2099-01-01", dict.fromkeys(IDIOMS, f"new from {engine}"), engine)
    server.fault = lambda call: f"Label: {'good' if 'new from' in call.prompt else 'wrong'}"
    options = ["--scorer", "llm", "--model", "m", "--base-url", server.url]
    estimate = run(dataset, "report", *options, "--dry-run").stdout
    assert estimate.count("Estimate") == 1 and "Estimate: 35 requests" in estimate
    assert not server.calls and not (dataset.folder / "report.html").exists()

    compared = run(dataset, "diff", *options, "--yes")
    assert compared.stdout.count("2099-01-01 is better than") == 2 and compared.stderr.count("Total:") == 1
    run(dataset, "report", *options)
    page = (dataset.folder / "report.html").read_text(encoding="utf-8")
    assert "scorer:llm-m" in page and "fails 100.0% of the dictionary" in page and len(server.calls) == 35


def test_a_capable_models_replies_agree_with_people(outside, petci, dataset, server):
    def rows(name):
        return list(map(json.loads, (outside / name).read_bytes().splitlines()))

    replies = {row["messages"][0]["content"]: row["reply"] for row in rows("replies/judge.jsonl")}
    server.fault = lambda call: replies[call.prompt]
    idioms = {idiom.form: idiom for idiom in load_catalogue(petci, machine=False).idioms.values()}
    rated = [
        row
        for row in rows("quality/people/feng-zhen.jsonl")
        if row["idiom"] in idioms and not row["sentence"]
    ]
    renderings = [Rendering(row["system"], idioms[row["idiom"]], row["translation"]) for row in rated]
    items = Judge(dataset, LlmSettings("m", base_url=server.url)).score(renderings, "en")
    scores = np.array([item.score for item in items])
    good = np.array([np.mean(row["idiom_meaning"]) >= 3.5 for row in rated])
    assert np.mean(scores[good, None] > scores[~good]) > 0.82
    assert not any("gave no label" in item.reason for item in items)
