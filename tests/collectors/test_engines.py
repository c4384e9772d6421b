"""Which engine a name stands for, and a language model as an engine."""

from dataclasses import replace

import pytest

from idiomkit.dataset.hosts import own_hosts
from idiomkit.dataset.records import RESULTS, SNAPSHOTS
from idiomkit.demo.practice import practice_site
from tests.chat.server import error

PROFILE = """
origin = "{url}"
path = "/?sl={{source}}&tl={{target}}&text={{text}}"
settle = 0.2

[selectors]
source = ["textarea"]
result = ["div.lRu31"]
"""


def test_a_new_site_is_a_profile_and_has_no_api(idioms, answers, run, override, stored):
    with practice_site(answers) as site:
        assert "profiles" in run(idioms, "collect", "bing", code=2).stderr
        override(idioms, "Bing", PROFILE.format(url=site.url))
        assert (
            "no API" in run(idioms, "collect", "bing", "--via", "api", "--base-url", site.url, code=2).stderr
        )
        assert not site.queries
        run(idioms, "collect", "BING", "--limit", 1)
        assert stored(idioms, engine="bing") == {"一板三眼": ["A board with three eyes"]}

        [result] = idioms.read(RESULTS)
        assert result.visible is False
        idioms.files(RESULTS)[0].write_bytes(RESULTS.encode(replace(result, visible=True)))
        assert "results from a shown browser" in run(idioms, "collect", "bing", "--limit", 1).stderr


@pytest.fixture
def ask(idioms, run, server):
    server.fault = lambda call: f'Translation: "wording {call.number}"'

    def ask(*options, name="mine", model="m", code=0):
        how = "--via", "llm", "--model", model, "--base-url", server.url
        return run(idioms, "collect", name, *how, *options, code=code)

    return ask


def test_a_model_is_estimated_asked_once_and_refreshed(idioms, ask, server, text_of):
    before = text_of(idioms)
    assert "Estimate: 3 requests" in ask("--dry-run").stdout
    ask(code=5)
    assert (text_of(idioms), server.calls) == (before, [])
    ask("--yes")
    assert "Nothing to ask" in ask().stdout
    ask("--yes", "--refresh")
    ask("--yes", "--target", "fr", "--limit", 1)
    results = list(idioms.read(RESULTS))
    assert {row.translations for row in results} == {(f"wording {number}",) for number in range(7)}
    assert {(row.engine, row.method) for row in results} == {("mine", "LLM m")}
    assert server.calls[-1].prompt.startswith("Translate this Chinese idiom into French.")


def test_a_model_that_stops_or_refuses_leaves_the_snapshot_open(idioms, ask, server, stored):
    server.fault = lambda call: {0: "one", 1: error(402)}.get(call.number)
    assert "quota" in ask("--yes", "--concurrency", 1, code=5).stderr
    assert len(stored(idioms)) == 1
    server.fault = lambda call: "I cannot translate this." if "守株待兔" in call.prompt else "two"
    assert "守株待兔: no reply was usable (refusal)" in ask("--yes", code=5).stderr
    server.fault = lambda call: "three"
    ask("--yes", "--retry-failed")
    assert len(stored(idioms)) == 3 and [row.finished for row in idioms.read(SNAPSHOTS)] == [True]


def test_two_models_do_not_share_a_snapshot(ask):
    ask("--yes", "--limit", 1)
    assert "another model" in ask("--yes", model="other", code=2).stderr
    ask("--yes", "--refresh", model="other")


@pytest.mark.parametrize("name", ["List-ZH", "contributed", "google", "?"])
def test_a_name_that_is_taken_is_refused(ask, server, name):
    ask("--yes", name=name, code=2)
    assert not server.calls


@pytest.mark.parametrize(
    "options",
    [
        "--via llm",
        "--dry-run",
        "--max-cost 1",
        "--target zh --via api",
        "--target fr --read ocr",
    ],
)
def test_options_that_do_not_go_together(idioms, collect, options):
    with practice_site({}) as site:
        collect(idioms, site, "google", *options.split(), code=2)
    assert not site.queries


def test_a_page_with_one_model_takes_no_choice(idioms, collect):
    with practice_site({}) as site:
        assert "no choice of models" in collect(idioms, site, "deepl", "--model", "m", code=2).stderr


@pytest.mark.parametrize(
    ("engine", "options", "model"),
    [
        ("deepl", (), "quality_optimized"),
        ("deepl", ("--model", "latency_optimized"), "latency_optimized"),
        ("google", (), "general/nmt"),
        (
            "google",
            ("--model", "projects/mine/locations/global/models/general/translation-llm"),
            "general/translation-llm",
        ),
    ],
)
def test_an_apis_model_is_chosen_and_recorded(idioms, answers, collect, engine, options, model):
    with practice_site(answers) as site:
        collect(idioms, site, engine, "--via", "api", *options)
    assert {result.model for result in idioms.read(RESULTS)} == {model}


@pytest.mark.parametrize(
    ("target", "sent", "kept"),
    [
        ("fr-CA", "FR-CA", "fr-CA"),
        ("de-CH", "DE-CH", "de-CH"),
        ("ckb", "CKB", "ckb"),
        ("fr-FR", "FR", "fr-FR"),
        ("fr-BE", "FR", "fr"),
    ],
)
def test_what_is_stored_is_what_was_asked(idioms, answers, collect, target, sent, kept):
    with practice_site(answers) as site:
        collect(idioms, site, "deepl", "--via", "api", "--target", target)
    assert site.languages == {("ZH", sent)} and {each.target for each in idioms.read(RESULTS)} == {kept}


def test_deepls_regional_hosts_are_its_own(idioms):
    assert {"api-us.deepl.com", "api-jp.deepl.com"} < own_hosts(idioms, "deepl")
