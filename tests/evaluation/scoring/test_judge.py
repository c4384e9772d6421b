import pytest

from idiomkit.chat.unusable import BadReply
from idiomkit.evaluation.scoring.judge import read_judgement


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
    assert "16" in run(dataset, "evaluate", *options, "--dry-run").stdout and not server.calls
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
