import signal
import subprocess
import sys
import threading

import pytest

pytestmark = pytest.mark.usefixtures("idioms")
RUN = "run --sentences 2 --strategies pareto,two-step --concurrency 4"
REQUESTS = 3 + 6 * 6 + 30 * 11


@pytest.fixture
def start(dataset, server):
    """Start a command as a process of its own."""
    processes = []

    def start(command):
        options = ["--model", "writer", "--base-url", server.url, "--yes"]
        arguments = [
            sys.executable,
            "-m",
            "idiomkit",
            "-C",
            dataset.folder,
            "llm",
            *command.split(),
            *options,
        ]
        processes.append(
            subprocess.Popen(
                arguments,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: signal.signal(
                    signal.SIGINT, signal.SIG_DFL
                ),  # a background job ignores it
            )
        )
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_after_each_kill_only_the_requests_in_flight_are_repeated(start, llm, server, exported, run, dataset):
    repeats = 0
    for kind, count in (("sentences", 2), ("two-step", 3), ("creativity", 30), ("few-shot", 3), ("span", 9)):
        process = start(RUN)

        def fault(call, process=process, kind=kind, count=count):
            if call.kind == kind and server.kinds()[kind] >= count:
                process.kill()

        server.fault = fault
        assert process.wait(300) == -signal.SIGKILL
        assert server.repeats() - repeats <= 4
        repeats = server.repeats()
    server.fault = lambda call: None
    llm(RUN)
    assert server.repeats() - repeats <= 4 and len(server.calls) - server.repeats() == REQUESTS
    assert len(exported()) == 30
    run(dataset, "check")


def test_ctrl_c_saves_and_a_second_writer_is_told(start, llm, server, exported):
    reached, release = threading.Event(), threading.Event()

    def fault(call):
        if call.kind == "creativity":
            reached.set()
            release.wait(300)

    server.fault = fault
    process = start(RUN)
    assert reached.wait(300)
    assert "Another idiomkit command" in llm(RUN, code=5).stderr
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=300)
    release.set()
    assert process.returncode == 5 and "Interrupted" in errors and "Traceback" not in errors
    assert len(exported()) == 18


@pytest.mark.parametrize("hook", ["after_create", "finish_batch"])
def test_a_batch_survives_a_kill(start, llm, server, hook):
    usual, process = getattr(server, hook), start("sentences --batch")
    setattr(server, hook, lambda *_: process.kill())
    assert process.wait(300) == -signal.SIGKILL
    setattr(server, hook, usual)
    assert "--batch" in llm("sentences", code=5).stderr
    assert "sentences 30" in llm("sentences --batch").stdout
    assert len(server.batches) == 1 and len(server.calls) == 3
