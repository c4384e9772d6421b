import io

import pytest
from PIL import Image

from idiomkit.chat.job import ask_all
from idiomkit.chat.picture import Picture
from idiomkit.chat.question import Question
from idiomkit.chat.request import Request, said
from idiomkit.chat.settings import LlmSettings, target_name
from idiomkit.chat.unusable import NO_SCORE, BadReply
from idiomkit.errors import UsageError
from tests.chat.server import completion, error


def number(reply):
    if not reply.isdigit():
        raise BadReply(NO_SCORE)
    return int(reply)


def questions(count):
    return [Question("doubles", said(f"Double {n}"), 10, number) for n in range(count)]


def double(call):
    return str(2 * int(call.prompt.split()[1]))


def png(shade):
    Image.effect_noise((64, 64), shade).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.fixture
def ask(dataset, server):
    server.fault = double

    def ask(questions, dry_run=False, **settings):
        settings = LlmSettings("m", base_url=server.url, **settings)
        answers, outcome = ask_all(dataset, settings, questions, dry_run=dry_run)
        return [answer and answer.value for answer in answers], outcome

    return ask


@pytest.mark.parametrize("batch", [False, True])
def test_answers_come_in_order_and_are_paid_for_once(ask, server, batch):
    server.fault = lambda call: "Hm" if call.prompt == "Double 1" or call.number == 0 else double(call)
    for _ in range(2):
        values, outcome = ask(asked := questions(3), batch=batch, concurrency=1)
        assert values == [0, None, 4] and len(server.calls) == 5 and not outcome.stopped
        assert outcome.given_up == {asked[1].subject: NO_SCORE}
    server.fault = double
    assert ask(questions(3), batch=batch, retry_failed=True)[0] == [0, 2, 4]


def test_an_estimate_counts_what_the_journal_lacks(ask, server):
    ask(questions(2))
    values, outcome = ask(questions(5), dry_run=True)
    assert (values, outcome.requests, len(server.calls)) == ([None] * 5, 3, 2)


def test_a_stop_keeps_the_answers_so_far(ask):
    values, outcome = ask(questions(9), prices={"": (0, 1000)}, max_cost=0.035)
    assert values[:4] == [0, 2, 4, None] and "spending cap" in str(outcome.stopped)


@pytest.mark.parametrize("batch", [False, True])
def test_a_picture_is_sent_and_only_its_digest_is_kept(ask, server, dataset, tmp_path, batch):
    (path := tmp_path / "page.png").write_bytes(png(50))
    pictures = [Picture.of(first := png(90)), Picture.of(path)]
    server.fault = lambda call: str(int(call.image == first))
    asked = [Question("pages", said("Read it"), 10, number, picture=picture) for picture in pictures]
    assert ask(asked, batch=batch)[0] == ask(asked)[0] == [1, 0] and len(server.calls) == 2
    kept = (dataset.folder / "journal.sqlite").read_bytes()
    assert pictures[0].digest.encode() in kept and b"base64" not in kept


def test_keys_in_existing_journals_still_match():
    assert Request("a", said("Hello"), 9, 1).key("url", {"top_p": 1}).startswith("60d8b9ee51327c6f")


def test_mostly_unusable_replies_stop_the_job_early(ask, server):
    server.fault = lambda call: "Hm" if call.number % 5 else double(call)
    assert "unusable (no score" in str(ask(questions(200))[1].stopped) and len(server.calls) < 60
    assert not ask(questions(200), keep_going=True)[1].stopped


def test_a_minority_of_unusable_replies_stops_nothing(ask, server):
    server.fault = lambda call: "Hm" if call.number % 5 < 2 else double(call)
    assert not ask(questions(200))[1].stopped


def test_a_run_with_no_usable_reply_fails(ask, server):
    server.fault = lambda call: "Hm"
    assert "2 replies, all unusable (no score 2)" in str(ask(questions(1))[1].stopped)


@pytest.mark.parametrize(
    ("given", "name"),
    [("fr", "French"), ("bn", "Bengali"), ("sv", "Swedish"), ("plain  english", "Plain English")],
)
def test_target_names(given, name):
    assert target_name(given) == name


def pages(count):
    """Questions on pictures of a page's size, which gpt-4o-mini bills as six tiles."""
    Image.new("L", (1448, 2048)).save(content := io.BytesIO(), "PNG")
    picture = Picture.of(content.getvalue())
    return [Question("pages", said(f"Read page {n}"), 10, number, picture=picture) for n in range(count)]


def test_an_estimate_knows_that_gpt_4o_mini_bills_by_the_tile(dataset):
    _, outcome = ask_all(dataset, LlmSettings("gpt-4o-mini"), pages(1), dry_run=True)
    assert outcome.totals["pages", "gpt-4o-mini"].prompt_tokens == pytest.approx(2833 + 6 * 5667, abs=20)


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize(("tokens_a_page", "cap"), [(36_835, 0.01), (36_835, 0.2), (90_000, 0.2)])
def test_the_cap_holds_however_pictures_are_billed(ask, server, batch, tokens_a_page, cap):
    server.fault = lambda call: completion("1", usage=(tokens_a_page, 1))
    _, outcome = ask(pages(20), batch=batch, prices={"": (1, 1)}, max_cost=cap)
    assert "spending cap" in str(outcome.stopped)
    assert cap - 0.1 < outcome.cost <= cap


def test_the_limit_is_lowered_to_fit_vllms_context(ask, server):
    def fault(call):
        if (limit := call.body["max_tokens"]) > 4096:
            return error(
                400, f"max_tokens={limit} cannot be greater than max_model_len=4096.", param="max_tokens"
            )
        return "1"

    server.fault = fault
    assert ask([Question("pages", said("Read it"), 8000, number)])[0] == [1]


def test_cut_replies_name_the_servers_context_as_a_cause(ask, server):
    server.fault = lambda call: completion("", finish="length")
    assert "the server's context is full" in str(ask(questions(1))[1].stopped)


def test_python_takes_the_server_from_the_environment_as_the_commands_do(dataset, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    server.fault = double
    settings = LlmSettings("m")
    assert settings.base_url == server.url
    _, outcome = ask_all(dataset, settings, questions(1))
    assert outcome.requests == len(server.calls) == 1


def test_a_named_server_comes_before_the_environments_and_openai_last(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert LlmSettings("m", base_url="http://127.0.0.1:2/v1").base_url == "http://127.0.0.1:2/v1"
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert LlmSettings("m").base_url == "https://api.openai.com/v1"


def test_a_bad_address_in_the_environment_is_refused_by_its_name(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "localhost:8080")
    with pytest.raises(UsageError, match="OPENAI_BASE_URL must be a web address"):
        LlmSettings("m")


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("cap", [0.04, 0.08, 0.2, 0.3])
def test_the_cap_holds_when_prompts_are_written_to_the_cache(ask, server, batch, cap):
    tokens = 36_835

    def fault(call):
        response = completion("1", usage=(tokens, 0))
        response.body["usage"]["prompt_tokens_details"] = {"cache_write_tokens": tokens}
        return response

    server.fault = fault
    _, outcome = ask(pages(20), batch=batch, prices={"": (1, 1)}, max_cost=cap)
    billed = len(server.calls) * tokens * 1.25 / 1e6 * (0.5 if batch else 1)
    assert "spending cap" in str(outcome.stopped)
    assert outcome.cost == pytest.approx(billed)
    assert cap - 0.05 < billed <= cap
