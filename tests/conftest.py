import json
import os
import subprocess

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from benchmarks._measure import OUTSIDE_DATA
from idiomkit.cli import main
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from tests.fonts import hide_other_fonts
from tests.sample import sample_records

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def provided_fonts_only(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        hide_other_fonts(tmp_path_factory.mktemp("share"), patch)
        yield


def invoke(dataset, *arguments, code=0, input=None):
    """Run a command on a dataset (or folder) and assert its exit code. Gives `.stdout` and `.stderr`."""
    folder = getattr(dataset, "folder", dataset)
    arguments = ["-C", str(folder), *map(str, arguments)]
    result = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


@pytest.fixture(scope="session")
def run():
    return invoke


@pytest.fixture(scope="session")
def outside():
    """The folder of other people's data, which only measurements may need."""
    if not OUTSIDE_DATA.is_dir():
        reason = "measures other people's data; name its folder in IDIOMKIT_TEST_DATA"
        if os.environ.get("IDIOMKIT_ALL_TESTS"):
            pytest.fail(reason)
        pytest.skip(reason)
    return OUTSIDE_DATA


@pytest.fixture
def dataset(tmp_path):
    """An empty dataset."""
    return create_dataset(tmp_path / "dataset")


@pytest.fixture(scope="session")
def petci(outside, tmp_path_factory):
    """PETCI, imported once for all tests. Copy the folder before changing it."""
    dataset = create_dataset(tmp_path_factory.mktemp("petci"))
    invoke(dataset, "import", outside / "petci/raw.json")
    return dataset


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """About 5,000 idioms with two engines' answers, imported once. Copy the folder before changing it."""
    folder = tmp_path_factory.mktemp("sample")
    (folder / "raw.json").write_text(json.dumps(sample_records()))
    invoke(dataset := create_dataset(folder / "dataset"), "import", folder / "raw.json")
    return dataset


@pytest.fixture(scope="session")
def text_of():
    """A function that gives the bytes of a dataset's text, to show that a command changed nothing."""
    return lambda dataset: {
        str(path): path.read_bytes() for path in dataset.data.rglob("*") if path.is_file()
    }


@pytest.fixture
def bring(dataset, tmp_path):
    """A function that saves text or bytes under a name and imports the file into `dataset`."""

    def save_and_import(content, name, *options, code=0):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return invoke(dataset, "import", tmp_path / name, *options, code=code)

    return save_and_import


RECORDS = [
    {"id": 0, "chinese": "画蛇添足", "book": ["gild the lilv", "be at aloss"], "google": ["superfluous"]},
    {"id": 1, "chinese": "弃车保帅", "book": ["give up a rook"], "deepl": ["abandon the car"]},
    {"id": 2, "chinese": "弃车保帅", "book": ["lose a pawn"], "deepl": ["abandon the car"]},
    {"id": 3, "chinese": "不知所措", "book": ["at aloss", "a friend's end"], "google": ["at aloss"]},
]


@pytest.fixture
def books(dataset, bring):
    """A dictionary with a repeated headword and machine results, and a list that has that headword too."""
    bring(json.dumps(RECORDS), "book.json")
    bring("idiom,translation\n弃车保帅,cut one's losses\n对牛弹琴,waste one's breath\n", "list.csv")
    return dataset


@pytest.fixture
def rows():
    """A function that gives a dataset's rows as (form, dictionary translations, machine ones)."""
    return lambda dataset: [(row.idiom.form, row.book, row.machine) for row in load_catalogue(dataset).rows()]


@pytest.fixture
def git(dataset):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=dataset.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit():
        git("add", "-A")
        git("commit", "-qm", "Work")

    git("init", "-qb", "main")
    git.commit = commit
    return git
