import inspect
import json
import subprocess
import sys
from pathlib import Path

import click

import idiomkit
from idiomkit.cli import main


def test_help_loads_no_large_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "idiomkit", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "lookup" in done.stdout and "click" in loaded
    assert not loaded & {
        "cv2",
        "PIL",
        "rapidocr",
        "playwright",
        "matplotlib",
        "numpy",
        "torch",
        "pydantic",
        "openai",
    }


def test_every_public_name_loads():
    assert all(getattr(idiomkit, name) for name in idiomkit.__all__)


def test_a_missing_file_is_a_message(dataset, run):
    assert "nothing.csv: No such file" in run(dataset, "import", "nothing.csv", code=3).stderr


def test_users_text_cannot_steer_the_terminal(dataset, run):
    run(dataset, "add", "画蛇添足", "-t", "overdo \x1b]0;title\x07 it")
    assert "overdo  ]0;title  it" in run(dataset, "lookup", "画蛇").stdout


# Each has its upgrade step in the changelog.
WITHDRAWN = {
    "ocr": {"--engine"},
    "read_scans": {"engine", "model", "layout", "columns"},
    "export": {"sources"},
    "Overrides": {"headword_band", "gloss_band", "sayings"},
}


def test_every_released_flag_and_argument_is_still_there():
    released = json.loads(Path(__file__).with_name("released_interface.json").read_bytes())
    for path, flags in released["commands"].items():
        command = main
        for word in path.split():
            command = command.get_command(click.Context(command), word)
        assert set(flags) - WITHDRAWN.get(path, set()) <= {
            flag for option in command.params for flag in (*option.opts, *option.secondary_opts)
        }, path
    for name, arguments in released["python"].items():
        kept = set(arguments) - WITHDRAWN.get(name, set())
        assert kept <= inspect.signature(getattr(idiomkit, name)).parameters.keys(), name
