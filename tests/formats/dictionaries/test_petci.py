import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from idiomkit.dataset.records import SOURCES

RECORDS = [
    {
        "id": 0,
        "chinese": "夫唱妇随",
        "book": ["follow one's husband", "obey sb"],
        "google": ["sing"],
        "deepl": [],
    },
    {"id": 1, "chinese": "弃车保帅", "book": ["give up a rook"], "google": [], "deepl": ["abandon the car"]},
    {"id": 2, "chinese": "弃车保帅", "book": ["lose a pawn"], "google": [], "deepl": ["abandon the car"]},
]
RAW = json.dumps(RECORDS, ensure_ascii=False, indent=4).encode()


def exported(run, dataset, path, *options):
    run(dataset, "export", "-o", path, "--format", *options)
    return path.read_bytes()


def test_both_published_files_come_out_byte_for_byte(petci, run, outside, tmp_path):
    published = outside / "petci"
    assert [source.name for source in petci.read(SOURCES)] == ["petci"]
    assert exported(run, petci, tmp_path / "a", "petci-raw") == (published / "raw.json").read_bytes()
    filtered = exported(run, petci, tmp_path / "b", "petci-filtered", "--rules", "petci")
    assert filtered == (published / "filtered.json").read_bytes()


def test_the_published_filtered_file_comes_back_byte_for_byte(dataset, run, outside, tmp_path):
    run(dataset, "import", outside / "petci/filtered.json")
    again = exported(run, dataset, tmp_path / "a", "petci-filtered", "--rules", "petci")
    assert again == (outside / "petci/filtered.json").read_bytes()


def test_a_raw_file_comes_out_byte_for_byte(dataset, bring, run, tmp_path):
    bring(RAW, "raw.json")
    assert exported(run, dataset, tmp_path / "a", "petci-raw") == RAW


def test_the_default_rules_leave_husband_alone(dataset, bring, run, tmp_path):
    bring(RAW, "raw.json")
    assert b"husomebodyand" in exported(run, dataset, tmp_path / "a", "petci-filtered", "--rules", "petci")
    text = exported(run, dataset, tmp_path / "a", "petci-filtered")
    assert b"one's husband" in text and b"obey somebody" in text


def test_importing_again_under_any_name_changes_no_byte(dataset, bring, text_of):
    bring(RAW, "raw.json")
    before = text_of(dataset)
    assert "3 unchanged" in bring(RAW, "raw.json", "--source", "raw").stdout
    assert "3 unchanged" in bring(json.dumps(RECORDS), "copy.json").stdout
    assert text_of(dataset) == before


def test_the_filtered_file_imports_without_naming_an_engine(dataset, bring, run, tmp_path):
    record = {"id": 0, "chinese": "画蛇添足", "gold": "overdo it", "human": ["gild"], "machine": ["add feet"]}
    bring(json.dumps([record]), "filtered.json")
    assert json.loads(exported(run, dataset, tmp_path / "a", "petci-filtered")) == [record]
    [raw] = json.loads(exported(run, dataset, tmp_path / "b", "petci-raw"))
    assert not raw["google"] and not raw["deepl"]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """It serves our records, which stand for the published file."""
    monkeypatch.setattr("idiomkit.formats.dictionaries.petci.SHA256", hashlib.sha256(RAW).hexdigest())
    (tmp_path / "raw.json").write_bytes(RAW)
    (tmp_path / "other.json").write_text(json.dumps(RECORDS))
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_the_download_is_checked_against_its_hash_and_credited(dataset, run, mirror, text_of, tmp_path):
    download = partial(run, dataset, "import", "petci", "--url")
    assert "SHA-256" in download(f"{mirror}/other.json", code=3).stderr
    assert "could not be downloaded" in download(f"{mirror}/gone", code=3).stderr
    assert text_of(dataset) == {}
    assert "2 added" in download(f"{mirror}/raw.json").stdout
    run(dataset, "export", "--format", "huggingface", "-o", tmp_path / "hub")
    card = (tmp_path / "hub/README.md").read_text(encoding="utf-8")
    for part in ("Kenan Tang", "Apache-2.0", "2022-02", "clean:default", "restrict training"):
        assert part in card
