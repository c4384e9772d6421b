import re
import socket
import threading
import time

import pytest

from idiomkit.chat.request import JOURNAL_JOB, Request
from idiomkit.dataset.llm_records import SENTENCES
from idiomkit.dataset.loading import load_catalogue
from tests.chat.server import DROP, Response, completion, error

pytestmark = pytest.mark.usefixtures("idioms")
ONE = "sentences --idiom 画蛇添足"
SMALL = "run --sentences 1 --strategies baseline"


def attempts(dataset):
    with dataset.journal() as journal:
        return journal.attempts(JOURNAL_JOB)


def billed(server, price_in, price_out):
    return (
        sum(u["prompt_tokens"] * price_in + u["completion_tokens"] * price_out for u in server.billed) / 1e6
    )


def test_every_part_of_a_request_is_in_its_key():
    hello = (("user", "Hello"),)
    keys = {
        Request("a", hello, 9).key("url", {}),
        Request("a", hello, 9).key("other", {}),
        Request("a", hello, 9).key("url", {"temperature": 0.5}),
        Request("b", hello, 9).key("url", {}),
        Request("a", (("user", "Hi"),), 9).key("url", {}),
        Request("a", hello, 9, run=1).key("url", {}),
        Request("a", hello, 9, attempt=1).key("url", {}),
    }
    assert len(keys) == 7


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (error(500), "not billed"),
        (error(429, code="rate_limit_exceeded"), "not billed"),
        (Response([{"error": {"message": "Busy"}}], 503), "not billed"),
        (Response("<html>Bad gateway</html>", 502), "not billed"),
        (Response("<html>Sign in</html>"), "possibly billed"),
        (Response({}), "possibly billed"),
        (DROP, "possibly billed"),
    ],
)
def test_a_passing_failure_is_retried_and_logged(llm, server, dataset, response, outcome):
    server.fault = lambda call: response if call.number == 0 else None
    llm(ONE)
    assert len(server.calls) == 2 and len(list(dataset.read(SENTENCES))) == 10
    assert [attempt.outcome for attempt in attempts(dataset)] == [outcome]


def test_there_is_one_retry_layer_and_the_next_run_sends_only_what_failed(llm, server, exported):
    server.fault = lambda call: error(500) if call.fields.get("idiom") == "对牛弹琴" else None
    assert "1 of the requests got no reply" in llm(SMALL, code=5).stderr
    assert server.kinds()["sentences"] == 2 + 5 and len(exported()) == 2
    server.fault = lambda call: None
    server.calls.clear()
    llm(SMALL)
    assert len(server.calls) == 13


def test_a_timeout_is_sent_twice_at_most_and_counted_as_possibly_billed(llm, server, dataset):
    release = threading.Event()
    server.fault = lambda call: release.wait(60) and None
    result = llm(f"{ONE} --timeout 0.5 --price 1,1", code=5)
    release.set()
    assert "no reply within 0.5 seconds" in result.stderr and len(server.calls) <= 2
    assert [(attempt.outcome, attempt.cost > 0) for attempt in attempts(dataset)] == [
        ("possibly billed", True)
    ] * 2


@pytest.mark.parametrize(
    ("response", "code", "advice"),
    [
        (error(429, type="insufficient_quota", code="credit_balance_exhausted"), 5, "quota"),
        (error(401, code="invalid_api_key"), 5, "OPENAI_API_KEY"),
        (error(429, headers={"Retry-After": "3600"}), 5, "3,600 seconds"),
        (error(404, code="model_not_found"), 3, "no such model"),
    ],
)
def test_a_lasting_error_stops_at_once_and_keeps_the_work(llm, server, exported, response, code, advice):
    server.fault = lambda call: response if call.number >= 10 else None
    assert advice in llm(f"{SMALL} --concurrency 4", code=code).stderr
    assert len(server.calls) <= 14 and len(exported()) == 3
    server.fault = lambda call: None
    server.calls.clear()
    llm(SMALL)
    assert len(server.calls) == 39 - 10


def test_a_server_that_fails_everything_stops_the_job(llm, server):
    llm("sentences")
    server.fault = lambda call: error(400, "Bad request")
    assert "keep failing (HTTP 400: Bad request)" in llm("run --concurrency 2", code=5).stderr
    assert len(server.calls) < 15


def test_no_server(run, dataset):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        result = run(dataset, "llm", "run", "--model", "writer", "--base-url", url, "--yes", code=5)
    assert "cannot connect" in result.stderr


def test_retry_after_holds_back_every_request(llm, server):
    server.fault = lambda call: error(429, headers={"retry-after-ms": "400"}) if call.number == 0 else None
    llm("sentences --concurrency 1")
    assert server.calls[1].time - server.calls[0].time >= 0.4


@pytest.mark.parametrize("limit", ["--rpm 200", "--tpm 200000"])
def test_pacing_spaces_requests(llm, server, limit):
    start = time.monotonic()
    llm(f"sentences {limit}")
    assert server.calls[2].time - start >= 0.6


def test_concurrency_is_reached_and_not_passed(llm, server):
    together = threading.Barrier(5, timeout=60)

    def fault(call):
        if call.kind in ("faithfulness", "creativity"):
            together.wait()

    server.fault = fault
    llm(f"{SMALL} --concurrency 5")
    assert server.most_at_once == 5


def test_refused_parameters_are_dropped(llm, server):
    def fault(call):
        if "seed" in call.body:
            return Response([{"error": {"message": 'Unknown name "seed": Cannot find field.'}}], 400)
        refused = [name for name in ("temperature", "max_tokens") if name in call.body]
        return error(400, code="unsupported_parameter", param=refused[0]) if refused else None

    server.fault = fault
    llm("sentences --concurrency 1 --param top_p=0.9")
    assert len(server.calls) == 6
    assert set(server.calls[-1].body) == {"model", "messages", "max_completion_tokens", "top_p"}


def test_openai_models_get_openais_parameters(llm, server):
    llm(ONE, model="gpt-6-luna")
    assert set(server.calls[0].body) == {"model", "messages", "max_completion_tokens", "seed"}


def test_the_key_is_sent_and_never_stored_or_shown(llm, server, dataset, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "made-up-key-for-this-test")
    server.fault = lambda call: error((500, 401)[call.number], f"Incorrect key {key}")
    assert key not in llm(ONE, code=5).output
    assert server.keys == {f"Bearer {key}"}
    assert not any(key.encode() in path.read_bytes() for path in dataset.folder.rglob("*") if path.is_file())


def test_a_dry_run_counts_what_the_run_sends_and_changes_nothing(llm, server, dataset):
    files = set(dataset.folder.rglob("*"))
    estimate = llm("run --sentences 3 --dry-run", model="gpt-4-0125-preview").stdout
    assert not server.calls and set(dataset.folder.rglob("*")) == files
    assert re.search(r"Estimate: 435 requests, \$0\.\d+", estimate)
    total = llm("run --sentences 3", model="gpt-4-0125-preview").stdout
    assert len(server.calls) == 435 and f"Total: 435 requests, ${billed(server, 10, 30):.4f}" in total
    assert "Estimate: 0 requests" in llm("run --sentences 3 --dry-run", model="gpt-4-0125-preview").stdout


def test_a_large_estimate_is_scaled_from_a_sample(run, sample, server):
    result = run(sample, "llm", "run", "--model", "writer", "--base-url", server.url, "--dry-run")
    assert f"Estimate: {len(load_catalogue(sample).idioms) * 481:,} requests, cost unknown" in result.stdout


def test_nothing_is_sent_without_consent(llm, server):
    assert "--yes" in llm(ONE, yes=False, code=5).stderr
    llm(ONE, yes=False, input="n\n", code=5)
    assert not server.calls
    assert "Estimate: 1 requests" in llm(ONE, yes=False, input="y\n").stderr
    assert len(server.calls) == 1


@pytest.mark.parametrize("ignores_limit", [False, True])
@pytest.mark.parametrize("cap", [0, 0.05, 0.2])
def test_the_cap_holds_with_requests_in_flight(llm, server, cap, ignores_limit):
    def fault(call):
        usage = (100, 900) if ignores_limit else (len(call.prompt.encode()), call.body["max_tokens"])
        return completion(server.model.answer(call.kind, call.fields, call.body), usage=usage)

    server.fault, server.delay = fault, 0.01
    assert "spending cap" in llm(f"run --concurrency 32 --price 10,30 --max-cost {cap}", code=5).stderr
    assert cap - 0.05 <= billed(server, 10, 30) <= cap
    llm(SMALL)
    assert not server.repeats()


def test_a_reply_without_token_counts_is_charged_in_full(llm, server):
    server.fault = lambda call: completion(server.model.answer(call.kind, call.fields, call.body), usage=None)
    assert "no token counts" in llm("sentences --price 0,1000 --max-cost 2.5", code=5).stderr
    assert len(server.calls) == 2


def test_a_cap_needs_a_price(llm, server):
    assert '"judge"' in llm("run --max-cost 1 --price writer=1,2 --judge-model judge", code=2).stderr
    assert not server.calls
    assert "no known price" in llm(ONE).stdout


@pytest.mark.parametrize(
    "options",
    [
        "--strategies nothing",
        "--price 1",
        "--price a,b",
        "--max-cost nan",
        "--param n=5",
        "--target xx",
        "--rpm 0",
    ],
)
def test_wrong_options(llm, server, options):
    llm(f"run {options}", code=2)
    assert not server.calls


@pytest.mark.parametrize("url", ["127.0.0.1/v1", "http://127.0.0.1:x/v1", "http://me:secret@127.0.0.1/v1"])
def test_wrong_addresses(run, dataset, url):
    result = run(dataset, "llm", "run", "--model", "writer", "--base-url", url, "--dry-run", code=2)
    assert "--base-url" in result.stderr and "secret" not in result.stderr


def test_endless_throttling_stops_the_job(llm, server):
    llm("sentences")
    server.fault = lambda call: error(429, headers={"retry-after-ms": "1"})
    assert "--rpm" in llm("translate --strategies baseline", code=5).stderr
    server.fault = lambda call: error(429, headers={"retry-after-ms": "1"}) if call.number % 3 else None
    assert "translations 30" in llm("translate --strategies baseline --concurrency 1").stdout
