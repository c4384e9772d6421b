import json
import random

import pytest

from idiomkit.dataset.create import create_dataset

ANIMALS = [
    "horse",
    "tiger",
    "snake",
    "fish",
    "bird",
    "wolf",
    "sheep",
    "monkey",
    "rabbit",
    "dog",
    "crane",
    "fox",
]
PLACES = ["river", "mountain", "cloud", "forest", "field", "well", "road", "wall", "moon", "sea"]
MOODS = ["bold", "calm", "proud", "quick", "wise", "timid", "busy", "poor"]


@pytest.fixture(scope="session")
def rows():
    """PETCI-like entries in which each class has a style of its own, so a brief training can learn it."""
    pick = random.Random(0).choice
    return [
        {
            "id": number,
            "chinese": f"成语{chr(0x4E00 + number)}字",
            "book": [f"be as {mood} as a {animal}", f"a {animal} that lives near the {place}"],
            "google": [f"{animal} {place}".title()],
            "deepl": [f"{place} and {animal}", f"{mood} {animal} {place}"][: 1 + number % 2],
        }
        for number in range(100)
        for animal, place, mood in [(pick(ANIMALS), pick(PLACES), pick(MOODS))]
    ]


@pytest.fixture(scope="session")
def make_dataset(rows, run):
    def make(folder, count=None):
        dataset = create_dataset(folder / "dataset")
        (folder / "raw.json").write_text(json.dumps(rows[:count]), encoding="utf-8")
        run(dataset, "import", folder / "raw.json")
        return dataset

    return make


@pytest.fixture
def toy(make_dataset, tmp_path):
    return make_dataset(tmp_path)


@pytest.fixture(scope="session")
def glove(tmp_path_factory):
    """A file in GloVe's format, with the oddities of the real one."""
    draw = random.Random(0)
    words = [*ANIMALS, *PLACES, *MOODS, "Be", ". . .", "as", "a", "that", "the", "and", "unseen"]
    path = tmp_path_factory.mktemp("glove") / "glove.txt"
    lines = (f"{word} {' '.join(f'{draw.gauss(0, 0.4):.3f}' for _ in range(16))}\n" for word in words)
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def one_thread():
    """Small batches gain nothing from threads, which on a busy machine wait for each other."""
    torch = pytest.importorskip("torch", reason='needs the "models" extra')
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
