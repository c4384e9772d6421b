"""Against llama.cpp serving SmolLM2. The model is too small to translate, so this tests the protocol only."""

import json
import os
import socket
import subprocess
import time
from urllib.request import urlopen

import pytest
from click.testing import CliRunner

from idiomkit.chat.request import JOURNAL_JOB
from idiomkit.cli import main
from idiomkit.dataset.llm_records import REJECTIONS, TRANSLATIONS

pytestmark = pytest.mark.extras


@pytest.fixture(scope="module")
def llama():
    program, model = os.environ.get("IDIOMKIT_LLAMA_SERVER"), os.environ.get("IDIOMKIT_LLAMA_MODEL")
    if not (program and model):
        pytest.skip("needs llama.cpp and SmolLM2, which .ci/extras installs")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--alias smol --host 127.0.0.1 --port {port} -c 4096 -np 4 -t 1 --offline".split()
    with subprocess.Popen([program, "-m", model, *options], stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 180
            while not _is_ready(port):
                assert process.poll() is None and time.monotonic() < deadline, "llama-server did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_ready(port):
    try:
        with urlopen(f"http://127.0.0.1:{port}/health", timeout=10):
            return True
    except OSError:
        return False


def test_every_reply_is_journalled_counted_and_not_asked_for_again(llama, idioms, run, tmp_path):
    line = {
        "idiom": "画蛇添足",
        "sentence": "他画蛇添足。",
        "strategy": "mine",
        "translation": "He overdid it.",
    }
    (path := tmp_path / "one.jsonl").write_text(json.dumps(line), encoding="utf-8")
    run(idioms, "import", path)
    limits = "--max-tokens", "16", "--price", "1,2", "--max-cost", "1", "--keep-going"
    server = "--model", "smol", "--base-url", llama, *limits, "--yes"
    commands = [
        ["judge"],
        ["run", "--sentences", "1", "--strategies", "baseline"],
    ]
    for command in commands:
        result = CliRunner().invoke(main, ["-C", str(idioms.folder), "llm", *command, *server])
        assert result.exit_code == 0 or "all unusable" in result.stderr  # as this model's replies may well be
    with idioms.journal() as journal:
        bodies = {key: json.loads(entry["response"]) for key, entry in journal.items(JOURNAL_JOB)}
        spent = journal.spent(JOURNAL_JOB)
        assert not journal.attempts(JOURNAL_JOB)
    usages = [body["usage"] for body in bodies.values()]
    assert len(usages) >= 15 and all(0 < usage["completion_tokens"] <= 16 for usage in usages)
    assert spent == pytest.approx(sum(u["prompt_tokens"] + 2 * u["completion_tokens"] for u in usages) / 1e6)
    cut = {key for key, body in bodies.items() if body["choices"][0]["finish_reason"] == "length"}
    rejections = list(idioms.read(REJECTIONS))
    assert cut and cut == {row.reply for row in rejections if row.reason == "cut"}
    rows = list(idioms.read(TRANSLATIONS))
    scores = sum(bool(run) for row in rows for r in row.ratings for run in r.faithfulness + r.creativity)
    written = sum(origin.model == "smol" for row in rows for origin in row.origins)
    assert len(rejections) + scores + written + sum(bool(row.span) for row in rows) == len(bodies)
    for command in commands:
        assert "Total: 0 requests" in run(idioms, "llm", *command, *server).stdout
