import pytest

from tests.chat.server import DROP, completion, error

pytestmark = pytest.mark.usefixtures("idioms")
SMALL = "run --sentences 1 --strategies baseline"


def test_batches_give_the_same_dataset_at_half_price(llm, server, dataset, exported):
    result = llm(
        "run --sentences 3 --strategies pareto,two-step --batch --judge-model judge --price 1000,1000"
    )
    assert len(exported()) == 45 and all(row["span"] and row["creativity"] for row in exported())
    assert len(server.batches) == 7 and not server.repeats()
    assert f"${len(server.calls) * 30 * 1000 / 2e6:.2f}" in result.stdout
    rows, sent = exported(), len(server.calls)
    for path in (dataset.data / "zh/llm/translations").iterdir():
        path.unlink()
    llm("run --sentences 3 --strategies pareto,two-step --judge-model judge")
    assert (exported(), len(server.calls)) == (rows, sent)


def test_the_finished_part_of_an_expired_batch_is_kept(llm, server, exported):
    server.finish_batch = lambda batch, lines: (
        ("expired", 12) if len(lines) > 12 else ("completed", len(lines))
    )
    assert "expired with 12 of 30 answered" in llm(f"{SMALL} --batch").stderr
    assert len(server.calls) == 39 and all(None not in row["creativity_runs"] for row in exported())


@pytest.mark.parametrize(("ending", "batches"), [("cancelled", 1), ("failed", 1), ("expired", 3)])
def test_a_fruitless_batch_stops_the_job(llm, server, ending, batches):
    server.finish_batch = lambda batch, lines: (ending, 0)
    assert ending in llm("sentences --batch", code=5).stderr
    assert len(server.batches) == batches


def test_failed_lines_and_bad_replies_go_into_the_next_batch(llm, server, exported):
    faults = {0: error(500), 1: completion("", finish="length")}
    server.fault = lambda call: faults.get(call.number)
    llm(f"{SMALL} --batch")
    assert len(exported()) == 3 and len(server.calls) == 41


def test_a_line_that_always_fails_is_given_up(llm, server):
    server.fault = lambda call: error(500) if call.fields["idiom"] == "对牛弹琴" else None
    assert "1 of the requests got no reply" in llm("sentences --batch", code=5).stderr
    assert len(server.calls) == 5


def test_a_lost_answer_does_not_create_a_second_batch(llm, server):
    server.after_create = lambda batch: DROP
    llm("sentences --batch")
    assert len(server.batches) == 1


def test_a_batch_over_the_queue_limit_is_halved(llm, server):
    def finish(batch, lines):
        if len(lines) > 10:
            batch["errors"] = {"data": [{"code": "token_limit_exceeded", "message": "Too many tokens"}]}
            return "failed", 0
        return "completed", len(lines)

    server.finish_batch = finish
    llm(f"{SMALL} --batch")
    assert len(server.calls) == 39


def test_the_cap_limits_a_batch(llm, server):
    server.fault = lambda call: completion(
        server.model.answer(call.kind, call.fields, call.body), usage=(9, 1000)
    )
    llm("sentences --batch --price 0,1000 --max-cost 1.2", code=5)
    assert len(server.calls) == 2


def test_only_the_first_request_can_pass_the_cap(llm, server):
    server.fault = lambda call: completion(
        server.model.answer(call.kind, call.fields, call.body), usage=(30_000, 10)
    )
    llm("sentences --batch --price 100,1 --max-cost 1", code=5)
    assert len(server.calls) == 1


def test_a_batch_that_was_never_created_holds_nothing_up(llm, server):
    server.after_create = lambda batch: server.batches.clear() or error(400, "This model takes no batches")
    assert "takes no batches" in llm("sentences --batch", code=5).stderr
    assert "sentences 30" in llm("sentences").stdout
