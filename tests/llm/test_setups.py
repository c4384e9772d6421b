"""Results of another server, parameter or prompt are never taken for a model's own."""

import shutil

import pytest

import idiomkit
from idiomkit.collectors import model as model_route
from idiomkit.dataset.llm_records import SETUPS
from idiomkit.dataset.records import RESULTS
from idiomkit.llm.prompts.fixed import PROMPTS
from tests.chat.server import error, serving

pytestmark = pytest.mark.usefixtures("idioms")
RUN = "run --idiom 画蛇添足 --sentences 1 --strategies baseline"
COLD = "--param", "temperature=0"


@pytest.mark.parametrize(
    "command",
    [
        RUN,
        "sentences",
        "translate --strategies baseline",
        "judge",
        "spans",
        "paragraphs --idiom 画蛇添足 --strategies baseline",
        "mine --initials an --runs 1 --check 1",
    ],
)
def test_other_parameters_stop_each_command(llm, server, command):
    llm(RUN)
    llm(command)
    server.calls.clear()
    assert "other --param values" in llm(command, *COLD, code=2).stderr
    assert "other --param values" in llm(command, *COLD, "--dry-run", code=2).stderr
    assert not server.calls


def test_a_tag_keeps_results_apart_and_is_not_sent(llm, server, exported, run, dataset):
    llm(RUN)
    server.calls.clear()
    llm(RUN, *COLD, "--price", "writer=1,1", "--max-cost", 1, model="writer#cold")
    assert server.kinds()["baseline"] == 1
    assert {call.body["model"] for call in server.calls} == {"writer"}
    assert {row["model"] for row in exported()} == {"writer", "writer#cold"}
    run(dataset, "check")


def test_another_server_stops_a_clone_until_it_is_called_the_same(llm, run, dataset, server):
    llm(RUN)
    (dataset.folder / "journal.sqlite").unlink()
    with serving() as moved:
        command = "llm", *RUN.split(), "--model", "writer", "--base-url", moved.url, "--yes"
        assert "another server" in run(dataset, *command, code=2).stderr
        run(dataset, *command, "--same-model")
        run(dataset, *command)
        assert not moved.calls
    assert not any(b"127.0.0.1" in path.read_bytes() for path in dataset.files(SETUPS))


def test_another_prompt_stops_its_own_step_only(llm, monkeypatch):
    llm(RUN)
    monkeypatch.setitem(PROMPTS, "creativity", PROMPTS["creativity"] + "Be strict.")
    llm("spans")
    assert '"scores: creativity" were made with another prompt' in llm("judge", code=2).stderr


def test_an_edit_to_an_earlier_turn_is_another_prompt(llm, server, dataset):
    llm("sentences --sentences 1")
    server.fault = lambda call: f"He overdid it {call.number} times."
    text = '[first]\nprompt = "{} {{sentence}}"\n[second]\nafter = "first"\nprompt = "Shorter, now."\n'
    (dataset.folder / "strategies.toml").write_text(text.format("As a poet:"), encoding="utf-8")
    llm("translate --strategies second")
    (dataset.folder / "strategies.toml").write_text(text.format("As a judge:"), encoding="utf-8")
    assert "another prompt" in llm("translate --strategies second", code=2).stderr


def test_results_without_a_setup_are_still_used(llm, server, dataset):
    llm(RUN)
    shutil.rmtree(dataset.data / "llm-setups")
    server.calls.clear()
    llm(RUN, *COLD)
    assert not server.calls


def test_a_run_without_results_binds_no_later_one(llm, server):
    server.fault = lambda call: error(401)
    llm(RUN, *COLD, code=5)
    server.fault = lambda call: None
    assert "translations 1" in llm(RUN).stdout


def test_suggest_minds_the_setup_only_for_a_stored_sentence(llm, exported):
    llm(RUN)
    llm("suggest 别画蛇添足了。 --strategies baseline", *COLD)
    llm("suggest --strategies baseline", exported()[0]["sentence"], *COLD, code=2)


@pytest.fixture
def collect(run, dataset, server):
    server.fault = lambda call: f"wording {call.number}"

    def collect(*options, url=server.url, code=0):
        how = "--via", "llm", "--model", "m", "--base-url", url, "--yes"
        return run(dataset, "collect", "mine", *how, *options, code=code)

    return collect


def test_collect_fills_no_gaps_with_another_setup(collect, server, dataset, monkeypatch, run):
    collect("--limit", 1)
    assert "other --param values" in collect(*COLD, code=2).stderr
    assert "another server" in collect(url=server.url.replace("127.0.0.1", "localhost"), code=2).stderr
    monkeypatch.setattr(model_route, "PROMPT", "Briefly. " + model_route.PROMPT)
    assert "another prompt" in collect(code=2).stderr
    assert len(server.calls) == 1
    collect("--refresh", "--limit", 1)
    collect()
    assert len(list(dataset.read(RESULTS))) == len(server.calls) == 4
    run(dataset, "check")


def test_collect_goes_on_from_results_without_a_setup(collect, server, dataset):
    collect("--limit", 1)
    shutil.rmtree(dataset.data / "llm-setups")
    collect(*COLD)
    assert len(list(dataset.read(RESULTS))) == len(server.calls) == 3


def test_collect_does_not_pass_over_a_server_named_beside_the_settings(dataset, server):
    settings = idiomkit.LlmSettings("m", base_url=server.url)
    with pytest.raises(idiomkit.IdiomkitError, match="LlmSettings"):
        idiomkit.collect(dataset, "mine", via="llm", llm=settings, base_url="http://localhost:9")
    assert not server.calls
