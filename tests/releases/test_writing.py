import hashlib
import json
import zipfile
from dataclasses import replace

import yaml

from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import DOUBTS, RELEASED, Doubt
from idiomkit.demo.practice import practice_site
from idiomkit.releases.history import changes_since


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_release_can_be_cited_verified_and_repeated(books, run, tmp_path, text_of):
    with (books.folder / "idiomkit.toml").open("a") as settings:
        settings.write('authors = "Tang, Kenan; The PETCI team"\n')
    run(books, "sources", "book", "--licence", "Apache-2.0", "--title", "A <b>book")
    assert "list has no licence" in run(books, "release", "2.0", "-o", tmp_path / "out").stderr
    files, text = contents(tmp_path / "out"), text_of(books)
    sums = dict(line.split()[::-1] for line in files["SHA256SUMS"].decode().splitlines())
    assert sums == {name: hashlib.sha256(files[name]).hexdigest() for name in files if name != "SHA256SUMS"}
    assert {"README.md", "CHANGES.md", "data/translations.jsonl", "data/raw.json"} < sums.keys()
    citation = yaml.safe_load(files["CITATION.cff"])
    assert (citation["version"], citation["authors"][0]["family-names"]) == ("2.0", "Tang")
    linked = "[Apache-2.0](https://www.apache.org/licenses/LICENSE-2.0)"
    assert f"| book | A \\<b\\>book | {linked} |" in files["LICENSES.md"].decode()
    run(books, "release", "2.0", "-o", tmp_path / "out")
    assert (contents(tmp_path / "out"), text_of(books)) == (files, text)


def test_the_next_release_says_what_changed(books, run, tmp_path, git):
    run(books, "release", "1.0", "-o", tmp_path / "one")
    git.commit()
    git("tag", "v1")
    run(books, "correct", "画蛇添足", "lilv", "lily")
    run(books, "add", "守株待兔", "-t", "trust to luck")
    run(books, "remove", "对牛弹琴", "--yes")
    assert "--again" in run(books, "release", "1.0", "-o", tmp_path / "two", code=3).stderr
    assert (
        "1 idiom added, 1 removed, 1 changed" in run(books, "release", "2.0", "-o", tmp_path / "two").stdout
    )
    changes = (tmp_path / "two/CHANGES.md").read_text(encoding="utf-8")
    assert "| 画蛇添足 | book | gild the lilv / be at aloss | gild the lily / be at aloss |" in changes
    since = changes_since(books, "v1")
    assert (since.added, since.removed) == (["守株待兔"], ["对牛弹琴"])
    assert "  - gild the lilv\n  + gild the lily" in since.as_text()
    assert json.loads(json.dumps(since.as_json()))["changed"][0]["source"] == "book"


def test_a_release_overwrites_nothing_else(books, run, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/README.md").write_text("mine")
    for folder in (tmp_path / "notes", books.folder, books.data / "out"):
        assert "Name a" in run(books, "release", "1", "-o", folder, code=3).stderr


def test_evidence_travels_verified(books, run, tmp_path):
    digest = books.keep_evidence(b"a crop")
    with books.transaction() as text:
        text.write(
            DOUBTS,
            [Doubt("", "book", "other", "x", "why", 0.5, evidence=digest)],
            language="zh",
            source="book",
        )
    run(books, "evidence", "pack", pack := tmp_path / "evidence.zip")
    other = create_dataset(tmp_path / "other")
    with zipfile.ZipFile(forged := tmp_path / "forged.zip", "w") as archive:
        archive.writestr(f"{digest}.png", b"another crop")
    assert "does not match" in run(other, "evidence", "unpack", forged, code=3).stderr
    assert "not a whole" in run(other, "evidence", "unpack", tmp_path / "list.csv", code=3).stderr
    assert other.evidence(digest) is None
    run(other, "evidence", "unpack", pack)
    assert other.evidence(digest).read_bytes() == b"a crop"


def test_a_version_never_gets_other_bytes_unasked(books, run, tmp_path):
    run(books, "release", "1.0", "-o", out := tmp_path / "out")
    first = contents(out)
    run(books, "correct", "画蛇添足", "", "from a fable", "--field", "citation")
    assert "data/translations.jsonl" in run(books, "release", "1.0", "-o", out, code=3).stderr
    assert contents(out) == first
    run(books, "release", "1.0", "-o", out, "--again")
    assert b"from a fable" in contents(out)["data/translations.csv"]


def test_the_changes_open_with_the_corrections_and_show_a_respelling_as_one(books, run, tmp_path):
    run(books, "correct", "画蛇添足", "lilv", "lily")
    run(books, "release", "1", "-o", tmp_path / "one")
    run(books, "correct", "对牛弹琴", "对牛弹琴", "对驴弹琴", "--reason", "as printed")
    run(books, "correct", "弃车保帅", "弃车保帅", "丢车保帅", "--source", "list")
    run(books, "merge", "不知所措", "画蛇添足", "--yes")
    said = run(books, "release", "2", "-o", tmp_path / "two", "--reasons").stdout
    assert "0 idioms added, 0 removed, 4 changed" in said
    changes = (tmp_path / "two/CHANGES.md").read_text("utf-8")
    assert changes.index("3 corrections") < changes.index("## Corrections") < changes.index("## Changed")
    assert "| 对驴弹琴 | list | headword | 对牛弹琴 | 对驴弹琴 | as printed |" in changes
    assert "| 丢车保帅 | headword | 弃车保帅 | 丢车保帅 |" in changes and "lilv" not in changes


def test_a_filtered_release_names_and_holds_only_what_passes(books, run, tmp_path):
    run(books, "release", "1", "-o", tmp_path / "one")
    run(books, "correct", "对牛弹琴", "waste one's breath", "a private text")
    run(books, "add", "油を売る", "-t", "a private text")
    said = run(books, "release", "2", "-o", tmp_path / "two", "--source", "book").stderr
    assert "Left out data/raw.json" in said and "Left out data/contexts.jsonl" in said
    everything = b"".join(contents(tmp_path / "two").values()).decode()
    assert not any(
        word in everything for word in ("private", "对牛弹琴", "superfluous", "| list", "| google")
    )


def test_results_from_another_host_are_refused_or_named(books, run, tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    with practice_site({"对牛弹琴": ["play to a cow"]}) as site:
        run(books, "collect", "deepl", "--via", "api", "--base-url", site.url, "--idiom", "对牛弹琴")
    assert (
        "1 result of deepl came from 127.0.0.1"
        in run(books, "release", "1", "-o", tmp_path / "o", code=3).stderr
    )
    run(books, "release", "1", "-o", tmp_path / "people", "--role", "gold")
    run(books, "release", "2", "-o", tmp_path / "all", "--other-hosts")
    assert "not from that engine's own host" in (tmp_path / "all/README.md").read_text("utf-8")


def test_the_card_and_the_citation_credit_as_given(books, run, tmp_path):
    with (books.folder / "idiomkit.toml").open("a") as settings:
        settings.write(
            'authors = "Kim, Sa-rang; {Words, Words}; 张三"\n'
            'licence = "CC BY 4.0"\ndescription = "For class."\n'
        )
    run(books, "sources", "book", "--citation", "A. Writer (1929). A Book.")
    run(books, "release", "1", "-o", tmp_path / "out")
    files = contents(tmp_path / "out")
    assert yaml.safe_load(files["CITATION.cff"])["authors"] == [
        {"family-names": "Kim", "given-names": "Sa-rang"},
        {"name": "Words, Words"},
        {"family-names": "张三"},
    ]
    assert yaml.safe_load(files["CITATION.cff"])["license"] == "CC-BY-4.0"
    _, front, card = files["README.md"].decode().split("---\n", 2)
    assert yaml.safe_load(front)["license"] == "cc-by-4.0"
    assert all(part in card for part in ("For class.", "A. Writer (1929)", "## Limits", "load_dataset("))


def test_checksums_hold_in_a_clone_that_converts_line_ends(books, run, git, tmp_path):
    (out := books.folder / "out").mkdir()
    (out / ".gitattributes").write_text("*.parquet filter=lfs")
    run(books, "release", "1", "-o", out)
    git.commit()
    git("-c", "core.autocrlf=true", "clone", "-q", ".", tmp_path / "clone")
    assert contents(tmp_path / "clone/out") == contents(out)
    assert (out / ".gitattributes").read_text() == "*.parquet filter=lfs\n* -text\n"


def test_a_dry_run_prints_the_contents_and_writes_nothing(books, run, text_of, tmp_path):
    run(books, "add", "守株待兔", "-t", "trust to luck", "--note", "ask Li")
    before = text_of(books)
    preview = run(books, "release", "1", "-o", tmp_path / "out", "--source", "book", "--dry-run").stdout
    assert preview.splitlines() == [
        "Holds:",
        "  3 idioms: zh 3",
        "  6 translations: book 6",
        "  licences: none recorded",
        "Leaves out:",
        "  1 note (--notes)",
        "  2 idioms, by the filters",
        "  all translations of contributed, deepl, google, list",
    ]
    assert text_of(books) == before and not (tmp_path / "out").exists()
    assert run(books, "release", "1", "-o", tmp_path / "out", "--source", "book").stdout.startswith(preview)
    assert "--dry-run" in run(books, "release", "2", code=2).stderr


def test_the_changes_are_those_between_two_releases(books, run, git, tmp_path):
    git.commit()
    git("tag", "unreleased")
    run(books, "release", "1", "-o", out := tmp_path / "out", "--source", "book")
    git.commit()
    git("tag", "v1")
    run(books, "correct", "画蛇添足", "lilv", "lily")
    run(books, "release", "2", "-o", out)
    changes = (out / "CHANGES.md").read_text("utf-8")
    assert "1 idiom added" in changes and "| 弃车保帅 | list |  | cut one's losses |" in changes
    assert "| 画蛇添足 | book | translation | gild the lilv | gild the lily |\n" in changes
    assert "Since 1: 1 idiom added" in run(books, "release", "3", "-o", out, "--since", "v1").stdout
    assert "no release" in run(books, "release", "4", "-o", out, "--since", "unreleased", code=3).stderr
    assert "leaves out 6 translations" in run(books, "release", "4", "-o", out, "--source", "book").stdout


def test_an_older_record_of_a_release_brings_out_no_withheld_source(books, run, tmp_path):
    run(books, "release", "1", "-o", out := tmp_path / "out", "--source", "book")
    with books.transaction() as text:
        text.write(RELEASED, [replace(each, published={}) for each in text.read(RELEASED)], version="1")
    run(books, "remove", "--source", "list", "--yes")
    run(books, "remove", "不知所措", "--yes")
    run(books, "release", "2", "-o", out, "--source", "book")
    changes = (out / "CHANGES.md").read_text("utf-8")
    assert "- 不知所措" in changes and "对牛弹琴" not in changes and "list" not in changes


def test_a_released_row_is_corrected_without_the_note_that_it_lacks(dataset, run, tmp_path):
    run(dataset, "add", "守株待兔", "-t", "trust to luck", "--note", "ask Li")
    run(dataset, "release", "1", "-o", tmp_path / "out")
    row = json.loads((tmp_path / "out/data/translations.jsonl").read_bytes())
    (edited := tmp_path / "edited.jsonl").write_text(json.dumps(row | {"tags": "fable"}))
    run(dataset, "correct", "--from", edited)
    [entry] = load_catalogue(dataset).entries
    assert (row["note"], entry.note, entry.tags) == ("", "ask Li", ("fable",))
