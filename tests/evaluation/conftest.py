import json

import pytest

from idiomkit.dataset.create import create_dataset
from tests.llm.conftest import environment, server
from tests.report.conftest import undrawn

__all__ = ["environment", "server", "undrawn"]

# Each idiom's dictionary translations, a good rendering and a literal one
IDIOMS = {
    "画蛇添足": (["overdo it", "add something superfluous"], "superfluous", "draw a snake and add feet"),
    "对牛弹琴": (["talk to deaf ears"], "talking to deaf ears", "play the zither to a cow"),
    "胸有成竹": (["have a well-thought-out plan"], "a well thought out plan", "have bamboo in the chest"),
    "马马虎虎": (["careless", "so-so"], "So-so", "horse horse tiger tiger"),
    "人山人海": (["huge crowds"], "a huge crowd", "person mountain person sea"),
    "守株待兔": (["trust to luck"], "trusting to luck", "guard the tree trunk and await a rabbit"),
    "鸡毛蒜皮": (["trifles", "trivial matters"], "trivial matter", "chicken hair garlic skin"),
    "牛头马面": (["hideous ruffians"], "hideous ruffian", "cow head horse face"),
}


@pytest.fixture(scope="session")
def fill(run):
    """A function that gives a dataset the idioms. DeepL renders all of them well, and Google literally."""

    def fill(dataset, folder):
        rows = [
            {"id": number, "chinese": form, "book": book, "google": [literal], "deepl": [good, literal]}
            for number, (form, (book, good, literal)) in enumerate(IDIOMS.items())
        ]
        (folder / "raw.json").write_text(json.dumps(rows), encoding="utf-8")
        run(dataset, "import", folder / "raw.json")
        return dataset

    return fill


@pytest.fixture(scope="session")
def engines(fill, tmp_path_factory):
    """Such a dataset, for tests that do not change it."""
    folder = tmp_path_factory.mktemp("engines")
    return fill(create_dataset(folder / "dataset"), folder)


@pytest.fixture
def evaluated(run):
    return lambda dataset, *options: json.loads(run(dataset, "evaluate", "--json", *options).stdout)
