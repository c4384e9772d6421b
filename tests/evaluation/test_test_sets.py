"""A test set from `poi`, through `collect` and `llm`, to `evaluate`."""

import json

from idiomkit.demo.practice import practice_site
from tests.chat.server import serving

SENTENCES = {
    "他只会守株待兔。": "He only trusts to luck.",
    "今天下雨。": "It rains.",
    "别画蛇添足。": "Draw no snake feet.",
}


def test_a_site_a_model_and_a_file_are_compared_on_the_same_sentences(
    dataset, bring, run, tmp_path, monkeypatch
):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    bring("idiom,translation\n守株待兔,trust to luck\n画蛇添足,overdo it\n", "book.csv")
    (corpus := tmp_path / "news.zh").write_text("\n".join(SENTENCES), "utf-8")
    (output := tmp_path / "mine.en").write_text("He trusts to luck.\nDo not overdo it.\n")
    run(dataset, "poi", corpus, "--test-set", "news")
    with practice_site({text: [answer] for text, answer in SENTENCES.items()}) as site, serving() as server:
        run(
            dataset,
            "collect",
            "deepl",
            "--via",
            "api",
            "--base-url",
            site.url,
            "--sentences",
            "--test-set",
            "news",
        )
        model = [
            "--model",
            "writer",
            "--base-url",
            server.url,
            "--strategies",
            "zero-shot-creatively",
            "--yes",
        ]
        run(dataset, "llm", "translate", "--test-set", "news", *model)
    found = json.loads(
        run(dataset, "evaluate", "--test-set", "news", "--system", f"mine={output}", "--json").stdout
    )
    assert [system["items"] for system in found["systems"]] == [2, 2, 2]
    labels = {(item["system"], item["idiom"]): item["label"] for item in found["items"]}
    assert labels["mine", "画蛇添足"] == labels["deepl", "守株待兔"] == "good" != labels["deepl", "画蛇添足"]
    assert run(dataset, "check").stdout == ""
