"""Every command that writes is killed at each of its renames and deletions in turn."""

import json
import os
import shutil
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.ocr_books import DEMO_ITEMS
from idiomkit.cli import main
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.demo.practice import practice_site
from tests.chat.server import serving
from tests.ocr.conftest import SMALL, draw

KILLED = 99
PETCI = [{"id": 0, "chinese": "守株待兔", "book": ["trust to luck"], "google": ["wait"], "deepl": ["idle"]}]
GPT4 = {"idiom": "守株待兔", "sentence": "他守株待兔。", "translations": ["He waits.", "He idles."]}
COMMANDS = {
    "import": ["import", "raw.json"],
    "import sentences": ["import", "gpt4.jsonl"],
    "add": ["add", "对牛弹琴", "-t", "waste words"],
    "correct": ["correct", "画蛇添足", "overdo it", "overdo things"],
    "remove": ["remove", "画蛇添足", "--yes"],
    "remove source": ["remove", "--source", "book", "--yes"],
    "merge": ["merge", "이심전심", "일석이조", "--yes"],
    "undo": ["undo", "{decision}"],
    "sources": ["sources", "book", "--licence", "CC0-1.0"],
    "poi": ["poi", "corpus.txt", "--test-set", "news"],
    "ocr": ["ocr", "scan.png"],
    "release": ["release", "1.0", "-o", "release", "--other-hosts"],
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """A dataset in format 1, so that each command raises the format too, and files to bring into it."""
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "raw.json": json.dumps(PETCI),
        "gpt4.jsonl": json.dumps(GPT4),
        "corpus.txt": "别画蛇添足",
    }.items():
        Path(name).write_text(text, encoding="utf-8")
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "start")
    with (folder / "data/ko/contributed/991a427dec83b5fb.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps({"idiom": "ko:이심전심", "source": "contributed", "form": "이심전심"}) + "\n")
    return folder


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    """A reader that is killed leaves its upgraded copy there."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def text(folder):
    """The text as the next command finds it."""
    paths = [folder / "idiomkit.toml", *Dataset(folder).data.rglob("*")]
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.is_file()}


def fresh(start):
    shutil.rmtree(start.with_name("copy"), ignore_errors=True)
    return shutil.copytree(start, start.with_name("copy"))


def killed_at(step, folder, command):
    """Run a command in a child that dies before its nth change to the folder. False if it ends sooner."""
    if pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert code in (0, KILLED)
        return code == KILLED
    steps = count(1)

    def dying(call):
        return lambda *paths, **more: (
            os._exit(KILLED)
            if str(paths[-1]).startswith(str(folder)) and next(steps) == step
            else call(*paths, **more)
        )

    os.replace, os.rename, os.unlink = map(dying, (os.replace, os.rename, os.unlink))
    try:
        command()
        os._exit(0)
    finally:
        os._exit(1)


def kills(start, run, arguments):
    """The dataset after each kill, and what a quiet run makes of it."""
    run(folder := fresh(start), *arguments)
    quiet = text(folder)
    assert quiet != text(start)
    for step in count(1):
        if not killed_at(step, fresh(start), lambda: run(folder, *arguments)):
            assert step > 3
            return
        yield folder, quiet


@pytest.mark.parametrize("name", COMMANDS)
def test_a_killed_command_has_changed_everything_or_nothing(start, run, name):
    decision = run(start, "decisions").stdout.split()[0]
    arguments = [word.format(decision=decision) for word in COMMANDS[name]]
    if name == "ocr":
        (page,), _ = draw(DEMO_ITEMS, SMALL)
        page.save("scan.png")
        run(start, *arguments, "--preview", "look")  # so that the journal has the page, for all runs
    for folder, quiet in kills(start, run, arguments):
        if (found := text(folder)) != quiet:
            assert found == text(start)
            last = shutil.copytree(folder, folder.with_name("last"), dirs_exist_ok=True)
    resumed = fresh(last)  # where the quiet run was, since a release is named after its folder
    run(resumed, *arguments)
    assert text(resumed) == quiet


@pytest.mark.parametrize("job", ["collect", "llm"])
def test_a_killed_job_is_sound_and_ends_like_a_quiet_one(start, run, monkeypatch, job):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    with practice_site({"画蛇添足": ["needless"]}) as site, serving() as server:
        arguments = {
            "collect": ["collect", "deepl", "--via", "api", "--base-url", site.url],
            "llm": ["llm", "sentences", "--model", "writer", "--base-url", server.url, "--yes"],
        }[job] + ["--language", "zh"]
        for folder, quiet in kills(start, run, arguments):
            run(folder, "check")
            run(folder, *arguments)
            assert text(folder) == quiet


def test_a_folder_that_cannot_be_written_to_leaves_nothing_changed(start, run):
    (start / "data/zh/machine/deepl").touch()  # in the way of the import's last folder, even for root
    before = text(start)
    assert "deepl" in run(start, "import", "raw.json", code=3).stderr
    assert text(start) == before


@pytest.mark.parametrize("options", [["-u"], []])
def test_a_killed_write_that_git_stashed_is_never_taken_for_whole(books, git, run, tmp_path, options):
    git.commit()
    (tmp_path / "more.json").write_text(json.dumps(PETCI))
    arguments = ["import", tmp_path / "more.json", "--source", "list"]
    for folder, quiet in kills(books.folder, run, arguments):
        git("-C", folder, "stash", *options)
        CliRunner().invoke(main, ["-C", str(folder), "check"])
        if git("-C", folder, "stash", "list"):
            git("-C", folder, "stash", "pop")
        checked = CliRunner().invoke(main, ["-C", str(folder), "check"])
        assert text(folder) in (quiet, text(books.folder)) or "a command was killed" in checked.stdout
