import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.cli import models as command_line
from idiomkit.errors import InputError
from idiomkit.models.candidates import SIZES, TRAINING_SETS, Candidates, training_set
from idiomkit.models.learning.splits import read_split, stable_split
from idiomkit.models.settings import KINDS


def entries(numbers):
    return [Candidates(f"zh:{n}", str(n), "gold", ("human",), form=f"form {n}") for n in numbers]


@given(st.sets(st.integers(0, 500)), st.sets(st.integers(0, 500)))
def test_new_idioms_move_no_old_one(old, new):
    before, after = stable_split(entries(old)).idioms(), stable_split(entries(old | new)).idioms()
    assert all(set(before[part]) <= set(after[part]) for part in before)
    assert sum(map(len, after.values())) == len(old | new)


def test_the_parts_are_about_80_10_and_10_percent():
    sizes = [len(part) for part in stable_split(entries(range(5000))).idioms().values()]
    assert sizes == pytest.approx([4000, 500, 500], rel=0.1)


def test_a_split_file_never_puts_one_idiom_on_two_sides(tmp_path):
    path = tmp_path / "split.json"
    path.write_text(json.dumps({"train": [0, 1], "dev": ["form 2"], "test": [3, 9]}), encoding="utf-8-sig")
    split = read_split(path, [*entries(range(5)), Candidates("zh:1", "9", "its second entry")])
    assert split.idioms() == {"train": ["zh:0"], "dev": ["zh:2"], "test": ["zh:1", "zh:3"]}


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe", b"[1]", b'{"train": [0]}', b'{"train": [0], "dev": [1], "test": [77]}', b"[" * 9999],
)
def test_a_bad_split_file_is_explained(tmp_path, content):
    (tmp_path / "split.json").write_bytes(content)
    with pytest.raises(InputError, match="A split is JSON such as"):
        read_split(tmp_path / "split.json", entries(range(3)))


def texts(train, name, size):
    return [(entry.idiom_id, text) for entry in training_set(train, name, size) for text in entry.others]


def test_each_training_set_holds_the_one_below():
    train = [
        Candidates(str(n), "", "gold", (f"a{n}", f"b{n}", f"c{n}"), (f"x{n}", f"y{n}")) for n in range(20)
    ]
    assert [len(texts(train, "H", size)) for size in SIZES] == [20, 30, 40, 50, 60]
    assert sorted(texts(train, "HM", 3)) == sorted(texts(train, "H", 3) + texts(train, "M", 3))
    assert set(texts(train, "HM", 2)) < set(texts(train, "HM", 3))


def test_the_training_sets_have_the_sizes_in_the_paper(outside):
    published = json.loads((outside / "petci/filtered.json").read_bytes())
    ids = json.loads((outside / "petci/split.json").read_bytes())["train"]
    train = [
        Candidates(
            str(n), str(n), published[n]["gold"], tuple(published[n]["human"]), tuple(published[n]["machine"])
        )
        for n in ids
    ]

    assert [len(texts(train, "H", size)) for size in SIZES] == [3050, 4441, 5833, 7224, 8616]
    assert [len(texts(train, "M", size)) for size in SIZES] == [3419, 5265, 7112, 8958, 10805]


def test_the_command_line_offers_every_kind_and_set():
    assert tuple(command_line.KIND.choices) == KINDS
    options = {each.name: each.type for each in command_line.train.params}
    assert options["data"].choices == (*TRAINING_SETS, "all")
    assert options["size"].choices == (*map(str, SIZES), "all")


@pytest.mark.parametrize("arguments", [["train", "lstm"], ["evaluate", "bert"], ["rank", "画蛇添足", "x"]])
def test_without_the_extra_the_message_names_the_install(dataset, arguments):
    hidden = "import sys; sys.modules['torch'] = None; from idiomkit.cli import main; main()"
    command = [sys.executable, "-c", hidden, "-C", dataset.folder, "models", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, 'pip install ".[models]"' in result.stderr) == (4, True)
