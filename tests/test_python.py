"""The rules that hold for every public function, checked over all of `idiomkit.__all__`."""

import errno
import inspect
import pickle
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

import idiomkit
from idiomkit.collectors.options import Options
from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.errors import UsageError

PUBLIC = {name: getattr(idiomkit, name) for name in idiomkit.__all__}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if inspect.isfunction(each)}
SENTENCE = "他们只好弃车保帅，别再画蛇添足了。"
ESTIMATE = {"llm": idiomkit.LlmSettings("m", base_url="http://127.0.0.1:9"), "dry_run": True}

# What a function needs beside the dataset, in a folder with corpus.txt and more.csv.
NEEDS = {
    "add_entry": {"idiom": "守株待兔", "translations": ["trust to luck"], "source": "my-book"},
    "add_idiom": {"idiom": "守株待兔", "translations": ["trust to luck"]},
    "correct": {"idiom": "画蛇添足", "old": "overdo it", "new": "overdo things"},
    "count_in_corpora": {"corpora": ["corpus.txt"]},
    "edit_source": {"source": "my-book", "licence": "CC0-1.0"},
    "export": {"path": "out.csv", "format": "csv"},
    "gloss": {"text": SENTENCE},
    "import_file": {"path": "more.csv"},
    "join_entry": {"idiom": "弃车保帅"},
    "lookup": {"query": "lily"},
    "merge": {"idiom": "弃车保帅", "into": "画蛇添足"},
    "mine_idioms": ESTIMATE,
    "release": {"version": "1.0", "path": "out"},
    "remove": {"idiom": "画蛇添足"},
    "split_entry": {"idiom": "画蛇添足", "text": "overdo it", "headword": "多此一举"},
    "suggest": {"text": SENTENCE},
    "translate_in_context": ESTIMATE | {"sentences": 1},
    "translate_paragraphs": ESTIMATE,
    "write_report": {"path": "out.html"},
}
# These need a translator or a scan to give a result, and are only asked to refuse.
NEEDS_TO_START = {
    "collect": {"engine": "deepl", "base_url": "http://127.0.0.1:9"},
    "read_scans": {"paths": []},
}
ONE_ITEM = {
    "aligned": "corpus.txt",
    "corpora": "corpus.txt",
    "examples": SENTENCE,
    "initials": "an",
    "names": "画蛇添足",
    "roles": "gold",
    "source": "my-book",
    "sources": "my-book",
    "steps": "sentences",
    "strategies": "baseline",
    "tags": "fables",
    "translation_columns": "translation",
    "translations": "trust to luck",
}
CHOICES = {"format": "csv", "roles": "gold", "rules": "petci", "scorer": "default", "tagger": "pattern"}


def parameters(name):
    return inspect.signature(FUNCTIONS[name]).parameters


def taking(argument):
    return [name for name in FUNCTIONS if argument in parameters(name) and name not in NEEDS_TO_START]


def list_arguments():
    for name in FUNCTIONS.keys() - NEEDS_TO_START.keys():
        for argument, parameter in parameters(name).items():
            kind = str(parameter.annotation)
            is_list = ("Sequence[" in kind or "Iterable[" in kind) and "Callable" not in kind
            if is_list and argument not in ("labels", "splits"):  # sheets and shares have tests of their own
                yield name, argument


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    files = {
        "book.csv": "idiom,translation,tags\n画蛇添足,gild the lily,fables\n画蛇添足,overdo it,\n"
        "弃车保帅,give up a rook,\n",
        "google.csv": "idiom,translation\n画蛇添足,superfluous\n弃车保帅,abandon the car\n",
        "more.csv": "idiom,translation\n对牛弹琴,waste one's breath\n",
        "corpus.txt": SENTENCE + "\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    dataset = idiomkit.create_dataset(folder / "dataset")
    idiomkit.import_file(dataset, folder / "book.csv", source="My Book")
    idiomkit.import_file(dataset, folder / "google.csv", engine="google")
    return folder


@pytest.fixture
def call(original, tmp_path_factory, monkeypatch):
    """Call a function on a fresh copy of the dataset. Gives its result, and the idioms afterwards."""

    def call_on_copy(name, **arguments):
        folder = shutil.copytree(original, tmp_path_factory.mktemp("copy"), dirs_exist_ok=True)
        monkeypatch.chdir(folder)
        dataset = idiomkit.Dataset("dataset")
        result = FUNCTIONS[name](dataset, **(NEEDS | NEEDS_TO_START).get(name, {}) | arguments)
        written = Path("out.csv").read_bytes() if name == "export" else None
        if name in ("merge", "remove"):  # a decision's id is new each time
            result = bool(result)
        result = getattr(result, "changes", result)
        idiomkit.export(dataset, "after.json", format="petci-raw")
        return repr(result) if name != "gloss" else result.glosses, written, Path("after.json").read_bytes()

    return call_on_copy


@pytest.mark.parametrize("name", taking("language"))
def test_a_language_may_be_given_by_its_name(call, name):
    assert call(name, language="Chinese") == call(name, language="zh")


@pytest.mark.parametrize("name", [*taking("language"), *NEEDS_TO_START])
def test_an_unknown_language_is_refused(call, name):
    with pytest.raises(UsageError, match="Klingon"):
        call(name, language="Klingon")


@pytest.mark.parametrize("name", taking("target"))
def test_a_target_may_be_given_by_its_name(call, name):
    assert call(name, target="English") == call(name, target="en")


@pytest.mark.parametrize("name", taking("source"))
def test_a_source_may_be_named_as_it_was_typed(call, name):
    assert call(name, source="My Book") == call(name, source="my-book")


@pytest.mark.parametrize(
    ("name", "argument"), [(name, argument) for argument in CHOICES for name in taking(argument)]
)
def test_a_choice_may_be_given_in_capitals(call, name, argument):
    assert call(name, **{argument: CHOICES[argument].upper()}) == call(name, **{argument: CHOICES[argument]})


@pytest.mark.parametrize(("name", "argument"), sorted(list_arguments()))
def test_one_text_is_one_item_of_a_list(call, original, name, argument):
    [snapshot] = snapshots_by_age(idiomkit.Dataset(original / "dataset"))
    item = (ONE_ITEM | {"snapshots": snapshot.id})[argument]
    assert call(name, **{argument: item}) == call(name, **{argument: [item]})


def test_one_path_is_one_scan(dataset, tmp_path):
    (tmp_path / "book.pdf").write_bytes(b"")
    summary = idiomkit.read_scans(dataset, str(tmp_path / "book.pdf"))
    with pytest.raises(idiomkit.IdiomkitError, match=r"book\.pdf"):
        summary.raise_for_failure()


def test_a_missing_file_is_our_error_and_still_the_systems(dataset, tmp_path):
    with pytest.raises(idiomkit.IdiomkitError, match=r"absent\.csv: No such file.*Check the path") as caught:
        idiomkit.import_file(dataset, tmp_path / "absent.csv")
    assert isinstance(caught.value, FileNotFoundError)
    assert caught.value.errno == errno.ENOENT
    from_a_worker = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(from_a_worker, FileNotFoundError)
    assert str(from_a_worker) == str(caught.value)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_typed_and_described_and_explains_file_errors(name):
    function = FUNCTIONS[name]
    assert function.__doc__
    assert function.__annotations__.keys() == {*parameters(name), "return"}
    assert "Any" not in str(function.__annotations__["return"])
    assert hasattr(function, "__wrapped__")
    assert pickle.loads(pickle.dumps(function)) is function


def test_no_two_classes_share_a_name():
    sources = (path.read_text("utf-8") for path in Path(idiomkit.__file__).parent.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", source))
    assert [name for name, count in names.items() if count > 1] == []


def test_an_options_object_may_stand_for_its_keywords(dataset):
    with pytest.raises(UsageError, match="--dry-run goes with"):
        idiomkit.collect(dataset, Options("deepl", dry_run=True))
    with pytest.raises(TypeError, match="limits"):
        idiomkit.collect(dataset, "deepl", limits=1)


def test_a_page_reader_is_no_engine():
    with pytest.raises(UsageError, match='no reader "google"'):
        idiomkit.read_scans(None, [], reader="google")
