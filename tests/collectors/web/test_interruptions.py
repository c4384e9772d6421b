"""The command as a process: killed, interrupted, or left without its programs."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error

from idiomkit.collectors.web.profile import load_profile
from idiomkit.collectors.web.session import BrowserSession
from idiomkit.dataset.records import RESULTS, SNAPSHOTS
from idiomkit.demo.practice import practice_site


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def living():
    """Process id -> (its parent's id, its command line)."""
    table = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], capture_output=True, text=True)
    rows = (line.split(None, 3) for line in table.stdout.splitlines())
    return {int(row[0]): (int(row[1]), row[-1]) for row in rows if not row[2].startswith("Z")}


def descendants(pid):
    table, found = living(), [pid]
    for parent in found:
        found += [child for child, (its_parent, _) in table.items() if its_parent == parent]
    return {child: table[child][1] for child in found[1:]}


@contextmanager
def collecting(dataset, site, *options):
    command = [sys.executable, "-m", "idiomkit", "-C", dataset.folder, "collect", "deepl", *options]
    command += ["--base-url", site.url, "--delay", "0", "--settle", "1"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background shells ignore it
    ) as process:
        try:
            wait_for(lambda: len(site.queries) >= 2)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_no_finished_result_is_lost_and_no_browser_is_left(idioms, answers, collect, stored, how):
    with practice_site(answers) as site:
        with collecting(idioms, site, "--refresh") as process:
            children = descendants(process.pid)
            if how == "kill":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGINT)
                assert "Traceback" not in process.communicate()[1]
                assert process.returncode == 5
                assert stored(idioms)["一板三眼"] == answers["一板三眼"]
        assert any("chrom" in command.lower() for command in children.values())
        wait_for(lambda: not children.keys() & living().keys())
        collect(idioms, site, "deepl")
    assert stored(idioms) == answers
    assert site.queries.count("一板三眼") == 1
    assert (Counter(site.queries) - Counter(list(answers))).total() <= 1
    assert {result.method for result in idioms.read(RESULTS)} == {"web page and OCR"}
    assert [snapshot.finished for snapshot in idioms.read(SNAPSHOTS)] == [True]


@pytest.mark.parametrize("victim", ["--remote-debugging-pipe", "--type=renderer"])
def test_a_crashed_browser_is_replaced(idioms, answers, stored, victim):
    with practice_site(answers) as site, collecting(idioms, site, "--read", "page") as process:
        victims = [pid for pid, command in descendants(process.pid).items() if victim in command]
        assert victims
        for pid in victims:
            subprocess.run(["kill", "-9", str(pid)], capture_output=True)
        errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert stored(idioms) == answers


@pytest.mark.parametrize(("read", "program"), [("both", "tesseract"), ("page", "chromium")])
def test_a_missing_program_gets_its_install_command(
    idioms, collect, text_of, monkeypatch, tmp_path, read, program
):
    before = text_of(idioms)
    monkeypatch.setattr("idiomkit.collectors.web.browser._PROGRAMS", ("chromium",))
    for variable in ("PATH", "PLAYWRIGHT_BROWSERS_PATH"):
        monkeypatch.setenv(variable, str(tmp_path))
    with practice_site({}) as site:
        message = collect(idioms, site, "google", "--read", read, code=4).stderr
    assert "install" in message
    assert program in message
    assert text_of(idioms) == before


def test_the_browser_setting_is_used(idioms, collect):
    with (idioms.folder / "idiomkit.toml").open("a") as settings:
        settings.write('browser = "/no/such/chromium"\n')
    with practice_site({}) as site:
        assert "/no/such/chromium" in collect(idioms, site, "google", code=4).stderr


def test_a_site_that_is_down_changes_nothing(idioms, collect, text_of):
    before = text_of(idioms)
    with practice_site({}) as site:
        pass
    assert "did not load" in collect(idioms, site, "google", code=5).stderr
    assert text_of(idioms) == before


def test_a_hung_browser_is_killed(tmp_path, monkeypatch):
    profile = load_profile("google", tmp_path)
    with BrowserSession(profile, "", visible=False) as session:
        monkeypatch.setattr("idiomkit.collectors.web.session._HUNG_SECONDS", 1 - profile.timeout)
        with pytest.raises(Error):
            session.result(session.submit(lambda: session.tab().page.evaluate("while (true) {}")))


def test_queries_are_paced_by_default(idioms, answers, run, monkeypatch):
    pauses = []
    monkeypatch.setattr(BrowserSession, "sleep", lambda self, seconds: pauses.append(seconds))
    with practice_site(answers) as site:
        run(idioms, "collect", "google", "--base-url", site.url, "--read", "page", "--limit", 2)
    assert pauses == [0, 5]


def test_the_browser_uses_the_proxy_that_every_command_uses(idioms, answers, collect, monkeypatch):
    monkeypatch.setattr("idiomkit.net.environment._LOCAL_HOSTS", ())
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
    with practice_site({}) as site, practice_site(answers) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removeprefix("http://"))
        collect(idioms, site, "google", "--read", "page", "--limit", 1)
    assert (site.queries, proxy.queries) == ([], ["一板三眼"])
