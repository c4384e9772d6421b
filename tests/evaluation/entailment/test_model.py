import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest

from idiomkit.evaluation.entailment import files
from idiomkit.evaluation.entailment.model import TextPair, entailment
from idiomkit.report import page
from tests.evaluation.conftest import IDIOMS
from tests.evaluation.test_changes import store

QUESTIONS = [
    TextPair("a man is eating pizza", "a man eats something"),
    TextPair("be meticulous", "neglect every detail"),
    TextPair("he stood out from the crowd", "he was tall"),
]


def test_the_three_classes():
    answers = entailment().answers([*QUESTIONS, TextPair("long " * 500, "长 " * 500)])
    assert [np.argmax(answers[each]) for each in QUESTIONS] == [1, 0, 2]


@pytest.mark.extras
def test_the_answers_are_those_of_transformers():
    transformers = pytest.importorskip("transformers", reason='needs the "models" extra')
    classify = transformers.pipeline("text-classification", files.MODEL, revision=files.REVISION, top_k=None)
    for question, answer in entailment().answers(QUESTIONS).items():
        theirs = classify({"text": question.premise, "text_pair": question.hypothesis})
        for each in theirs:
            assert np.exp(getattr(answer, each["label"])) == pytest.approx(each["score"], abs=0.03)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder that is named as the model's."""
    (folder := tmp_path / "model").mkdir()
    entailment.cache_clear()
    monkeypatch.setenv(files.FOLDER_VARIABLE, str(folder))
    return folder


@pytest.fixture
def refreshed(dataset, fill, tmp_path):
    store(fill(dataset, tmp_path), "2099-01-01", dict.fromkeys(IDIOMS, "new"))
    return dataset


def test_a_folder_that_the_user_names_is_checked(refreshed, folder, run, monkeypatch):
    assert f"has no {files.WEIGHTS}" in run(refreshed, "evaluate", code=4).stderr
    (folder / files.WEIGHTS).write_bytes(b"other")
    assert "SHA-256" in run(refreshed, "diff", code=4).stderr
    (folder / files.WEIGHTS).unlink()
    with monkeypatch.context() as unset:
        unset.delenv(files.FOLDER_VARIABLE)
        for name in (files.WEIGHTS, files.TOKENIZER):
            (folder / name).symlink_to(files.checked_file(name))
    assert "is worse than" in run(refreshed, "diff").stdout


def test_without_the_model_the_report_has_all_but_the_verdict(refreshed, folder, run, undrawn):
    assert files.FOLDER_VARIABLE in run(refreshed, "report").stderr
    text = (refreshed.folder / "report.html").read_text(encoding="utf-8")
    assert "No verdict" in text and "Idioms by what a snapshot did" in text
    assert not any(words in text for words in ("% errors", "is better than", "is worse than", str(folder)))


def test_a_large_report_scores_a_stated_sample(refreshed, run, monkeypatch, undrawn):
    monkeypatch.setattr(page, "MOST_SCORED", 10)
    run(refreshed, "report")
    text = (refreshed.folder / "report.html").read_text(encoding="utf-8")
    assert text.count("with seed 0: 10 of 16 translations") == 3  # Quality, Changes and History


class _WrongHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for name, value in {"ETag": '"e"', "X-Repo-Commit": files.REVISION, "Content-Length": "5"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"other")

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(("offline", "message"), [("0", "another SHA-256"), ("1", "could not be downloaded")])
def test_a_hub_that_fails(refreshed, tmp_path, offline, message):
    with ThreadingHTTPServer(("127.0.0.1", 0), _WrongHub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": offline}
        settings |= {"HF_HUB_CACHE": str(tmp_path / "hub"), files.FOLDER_VARIABLE: ""}
        command = [sys.executable, "-m", "idiomkit", "-C", refreshed.folder, "evaluate"]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        hub.shutdown()
    assert done.returncode == 4 and message in done.stderr and "Traceback" not in done.stderr
