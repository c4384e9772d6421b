"""The stage as a notebook uses it."""

import inspect
import json

import pytest

import idiomkit
from idiomkit.cli.llm import command
from idiomkit.errors import StoppedError, UsageError

pytestmark = pytest.mark.usefixtures("idioms")


@pytest.fixture
def settings(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    return idiomkit.LlmSettings("writer")


def test_the_functions_do_what_the_commands_do(dataset, settings, server, llm, run):
    chosen = {"llm": settings, "names": "画蛇添足"}
    assert idiomkit.translate_in_context(dataset, **chosen, dry_run=True).requests and not server.calls
    assert idiomkit.translate_in_context(dataset, **chosen).added["translations"] == 20
    idiomkit.translate_paragraphs(dataset, **chosen, strategies=["baseline"])
    idiomkit.mine_idioms(dataset, llm=settings, initials=["an", "bai"], check=2)
    [suggestion] = idiomkit.suggest(dataset, "别画蛇添足了。", llm=settings)
    assert len(suggestion.translations) == 2
    server.calls.clear()
    llm("run --idiom 画蛇添足")
    llm("paragraphs --idiom 画蛇添足 --strategies baseline")
    llm("mine --initials an,bai --check 2")
    [printed] = json.loads(llm("suggest 别画蛇添足了。 --json").stdout)
    assert printed["translations"][0]["translation"] == suggestion.translations[0].translation
    assert not server.calls
    printed = json.loads(run(dataset, "llm", "stats", "--json").stdout)
    assert idiomkit.summarise_llm(dataset).signature == printed["signature"]


@pytest.mark.parametrize(
    ("name", "function"),
    [
        *((name, "translate_in_context") for name in ("run", "sentences", "translate", "judge", "spans")),
        ("paragraphs", "translate_paragraphs"),
        ("mine", "mine_idioms"),
        ("suggest", "suggest"),
    ],
)
def test_every_option_is_a_keyword_or_a_setting_with_the_same_default(name, function):
    keywords = inspect.signature(getattr(idiomkit, function)).parameters
    settings = inspect.signature(idiomkit.LlmSettings).parameters
    for option in command.commands[name].params:
        if option.name in settings or option.name in ("yes", "as_json", "dry_run"):
            continue
        default = keywords[option.name].default
        if isinstance(option.default, int | str) and default is not None:
            assert option.default == default


def test_a_stop_is_raised_and_its_work_is_kept(dataset, server):
    settings = idiomkit.LlmSettings("writer", base_url=server.url, prices={"": (0, 1000)}, max_cost=1.015)
    with pytest.raises(StoppedError, match="spending cap"):
        idiomkit.translate_in_context(dataset, llm=settings, steps="sentences")
    assert idiomkit.summarise_llm(dataset).noise["zh"].sentences == 20


@pytest.mark.parametrize("wrong", [{"steps": "score"}, {"judge_runs": 0}, {"sentences": 0}, {"sample": -1}])
def test_wrong_keywords_are_refused(dataset, settings, server, wrong):
    with pytest.raises(UsageError):
        idiomkit.translate_in_context(dataset, llm=settings, **wrong)
    assert not server.calls


def test_the_public_judge_is_a_scorer(dataset, settings, server, tmp_path):
    (path := tmp_path / "google.csv").write_text(
        "idiom,translation\n画蛇添足,superfluous\n", encoding="utf-8"
    )
    idiomkit.import_file(dataset, path, engine="google")
    server.fault = lambda call: "Label: wrong"
    items = idiomkit.evaluate(dataset, scorer=idiomkit.Judge(dataset, settings)).items
    assert [item.label for item in items if item.system == "google"] == ["wrong"]
