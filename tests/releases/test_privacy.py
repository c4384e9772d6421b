"""Only what was meant is published: a secret is planted in every private field, and every byte searched."""

import json
import shutil
import zipfile
from dataclasses import fields, replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import idiomkit
from idiomkit.dataset import corpus_records as corpora
from idiomkit.dataset import decision_records as decisions
from idiomkit.dataset import evaluation_records as evaluation
from idiomkit.dataset import llm_records as llm
from idiomkit.dataset import records
from idiomkit.dataset.create import create_dataset
from idiomkit.dataset.public import PublicDataset, without_folders
from idiomkit.dataset.public_fields import Disclosure, public_fields
from idiomkit.dataset.storage.table import Record
from idiomkit.dataset.validation import TABLES
from idiomkit.demo.practice import practice_site
from idiomkit.errors import InputError
from idiomkit.formats.registry import EXPORTERS, WORKING_FORMATS
from idiomkit.report import paper, plotting
from tests.chat.server import serving
from tests.evaluation.conftest import IDIOMS

# With `public_fields`, this accounts for every field. The other kinds of record are private as a whole.
DECISION = "author reason"
PRIVATE = {
    records.Source: "settings",
    records.Entry: "places evidence confidence raw repairs note regions",
    records.SourcePage: "place state reason picture text width height scan",
    records.Result: "host evidence visible",
    decisions.Correction: DECISION,
    decisions.Edit: f"{DECISION} regions sheet",
    decisions.Respelling: f"{DECISION} regions sheet",
    decisions.NewEntry: f"{DECISION} sheet",
    decisions.Join: DECISION,
    decisions.Merge: DECISION,
    decisions.SourceRemoval: f"{DECISION} source",
    decisions.Withdrawal: DECISION,
    corpora.Corpus: "origin content header_lines",
    evaluation.Drawn: "form translation sentence",
    evaluation.Labelled: "labeller",
    llm.Rejection: "reply",
}
SECRET = "SECRET"
PUBLIC_FORMATS = [name for name in EXPORTERS if name not in WORKING_FORMATS]


def kinds_of(base):
    return {kind for each in base.__subclasses__() for kind in (each, *kinds_of(each))}


def everything(path):
    """Each name and byte of a file or a folder, unpacked."""
    if path.is_dir():
        return "".join(each.name + everything(each) for each in path.iterdir())
    if not zipfile.is_zipfile(path):
        return path.read_bytes().decode(errors="ignore")
    with zipfile.ZipFile(path) as archive:
        return "".join(name + archive.read(name).decode(errors="ignore") for name in archive.namelist())


def with_secrets(record):
    planted = {}
    for field in fields(record):
        value, secret = getattr(record, field.name), f"{SECRET}-{field.name}"
        if isinstance(value, Record):
            planted[field.name] = with_secrets(value)
        elif field.name not in PRIVATE.get(type(record), "").split():
            continue
        elif field.name == "host" and record.engine in records.PETCI_ENGINES:
            continue  # another host than its own would make it a stand-in
        elif field.type is str:
            planted[field.name] = secret
        elif field.type == tuple[str, ...]:
            planted[field.name] = (secret,)
        elif isinstance(value, dict):
            planted[field.name] = {"path": secret}
    return replace(record, **planted)


def plant(dataset):
    for table in TABLES:
        for path in dataset.files(table):
            path.write_bytes(b"".join([table.encode(with_secrets(each)) for each in table.read(path)]))


@pytest.fixture(scope="module")
def server():
    with pytest.MonkeyPatch.context() as patch, serving() as server:
        patch.delenv("OPENAI_API_KEY", raising=False)
        yield server


@pytest.fixture(scope="module")
def planted(run, server, tmp_path_factory):
    """A dataset that every stage has worked on, and that was released before."""
    folder = tmp_path_factory.mktemp("planted")
    dataset = idiomkit.create_dataset(folder / "dataset")
    rows = [
        {"id": number, "chinese": form, "book": book, "google": [literal], "deepl": [good]}
        for number, (form, (book, good, literal)) in enumerate(IDIOMS.items())
    ]
    (folder / "book.json").write_text(json.dumps(rows))
    run(dataset, "import", folder / "book.json")
    run(dataset, "add", "猫の手も借りたい", "-t", "very busy", "--note", "a note")
    run(dataset, "release", "1", "-o", folder / "first")
    run(dataset, "correct", "画蛇添足", "overdo it", "overdo things", "--reason", "a reason")
    run(dataset, "correct", "对牛弹琴", "", f"{SECRET}-note", "--field", "note")
    idiomkit.add_entry(dataset, "半途而废", "give up halfway", source="book")
    run(dataset, "add", "一心一意", "-t", f"TODO {SECRET}-placeholder")

    (folder / "news.zh").write_text(f"他在{SECRET}-corpus的会上画蛇添足了。\n", "utf-8")
    (folder / "news.en").write_text(f"He overdid it at the {SECRET}-corpus meeting.\n", "utf-8")
    run(dataset, "poi", folder / "news.zh", "--aligned", folder / "news.en", "--test-set", "news")
    model = "--model", f"/home/{SECRET}-path/m.gguf", "--base-url", server.url, "--yes"
    run(dataset, "llm", "translate", "--test-set", "news", "--strategies", "baseline", *model)
    run(dataset, "llm", "run", "--idiom", "守株待兔", "--sentences", 1, "--strategies", "baseline", *model)
    with dataset.transaction() as text:
        text.open_snapshot(records.Snapshot("mine", "one", "2026-01-01", "llm", finished=True))
        method = records.LLM_METHOD + model[1]
        result = records.Result("zh:画蛇添足", "mine", "one", "画蛇添足", ("too much",), method, "2026-01-01")
        text.write(records.RESULTS, [result], language="zh", engine="mine", snapshot="one")
        doubt = records.Doubt("zh:画蛇添足", "book", "other", f"{SECRET}-doubt", f"{SECRET}-doubt", 0.5)
        text.write(records.DOUBTS, [doubt], language="zh", source="book")

    run(dataset, "evaluate", "--to-label", sheet := folder / "sheet.csv")
    header, *lines = sheet.read_text("utf-8-sig").splitlines()
    sheet.write_text("\n".join([header, *(line.removesuffix(",") + "good,Ann" for line in lines)]), "utf-8")
    run(dataset, "evaluate", "--labels", sheet)
    plant(dataset)
    return dataset


@pytest.fixture
def undrawn(monkeypatch):
    """A figure's texts are those of the tables, and drawing it takes most of the time."""
    for module in (plotting, paper):
        monkeypatch.setattr(module, "render", lambda plot, format: b"")


@pytest.mark.parametrize("kind", sorted(kinds_of(Record), key=str), ids=lambda kind: kind.__name__)
def test_each_field_of_a_published_record_was_decided_on(kind):
    """A new field is private until `public_fields` lists it. If it is to stay so, add it to PRIVATE."""
    public = public_fields(kind, Disclosure(corpus_text=True))
    private = set(PRIVATE.get(kind, "").split())
    assert public.isdisjoint(private)
    assert public | private in (set(), {field.name for field in fields(kind)})


def test_the_view_gives_no_secret(planted):
    def read(dataset):
        return str([list(dataset.read(table)) for table in TABLES if table.record is not records.Entry])

    for name in ("author", "reason", "host", "evidence", "labeller", "path", "corpus", "doubt", "origin"):
        assert f"{SECRET}-{name}" in read(planted)
    assert SECRET not in read(PublicDataset(planted))


@pytest.mark.parametrize(
    "command",
    [
        *(
            ["export", "--role", "gold", "--role", "machine", "--format", name, "-o"]
            for name in PUBLIC_FORMATS
        ),
        ["release", "2", "--again", "--splits", "80,10,10", "-o"],
        ["report", "--no-corpus-text", "-o"],
        ["stats", "--export"],
        ["diff", "mine/one", "mine/one", "-o"],
        ["evaluate", "--export"],
        ["evaluate", "--test-set", "news", "--export"],
    ],
    ids=" ".join,
)
def test_no_writer_publishes_a_secret(planted, run, undrawn, tmp_path, command):
    run(planted, *command, tmp_path / "out")
    published = everything(tmp_path / "out")
    assert published and SECRET not in published


def test_labellers_and_ones_own_model_are_still_there(planted, run, undrawn, tmp_path):
    run(planted, "evaluate", "--export", tmp_path / "paper")
    assert "labeller 1,the scorer" in (tmp_path / "paper/agreement.csv").read_text("utf-8")
    run(planted, "release", "2", "--again", "-o", tmp_path / "out")
    lines = map(json.loads, (tmp_path / "out/data/contexts.jsonl").read_bytes().splitlines())
    assert {(each["idiom"], each["model"], each["judge"]) for each in lines} == {
        ("守株待兔", "m.gguf", "m.gguf")
    }


@pytest.mark.parametrize(
    ("option", "kind"), [("notes", "note"), ("reasons", "reason"), ("corpus-text", "corpus")]
)
def test_each_option_publishes_its_own_kind_and_no_other(planted, run, tmp_path, option, kind):
    assert (
        f"(--{option})"
        in run(planted, "release", "2", "--again", "--dry-run").stdout.partition("Leaves out")[2]
    )
    said = run(planted, "release", "2", "--again", "-o", tmp_path / "out", f"--{option}").stdout
    published = everything(tmp_path / "out")
    assert published.count(SECRET) == published.count(f"{SECRET}-{kind}") > 0
    assert f"(--{option})" not in said
    assert all(
        ("news.zh" in everything(tmp_path / "out" / name)) == (kind == "corpus")
        for name in ("README.md", "LICENSES.md")
    )


def test_the_owners_report_says_at_its_top_that_it_quotes_a_corpus(planted, run, undrawn, tmp_path):
    run(planted, "report", "-o", tmp_path / "report.html")
    page = everything(tmp_path / "report.html")
    assert page.count(SECRET) == page.count(f"{SECRET}-corpus") > 0
    assert "It may show sentences of corpora" in page.partition("</header>")[0]


def test_the_working_copy_stays_whole(planted, run, tmp_path):
    run(planted, "export", "--format", "csv", "-o", tmp_path / "table.csv")
    assert all(f"{SECRET}-{kind}" in everything(tmp_path / "table.csv") for kind in ("note", "placeholder"))


FORMS = ["画蛇添足", "对牛弹琴", "守株待兔"]
SECRET_FORM = "不可告人"
STEPS = ["note", "deleted note", "draft", "mended", "withheld", "removed source", "removed idiom", "release"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.sampled_from(FORMS)), min_size=3, max_size=8))
def test_no_history_brings_out_what_no_release_held(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("history")
    dataset, numbers = idiomkit.create_dataset(folder / "dataset"), count(1)
    (folder / "book.csv").write_text("".join(f"{form},meaning\n" for form in FORMS), "utf-8")
    idiomkit.import_file(dataset, folder / "book.csv")
    withheld, notes = [], {}
    for step, form in [("release", ""), *steps, ("release", "")]:
        number = next(numbers)
        secret = f"{SECRET} {number}"
        if step in ("note", "deleted note"):
            idiomkit.correct(dataset, form, notes.pop(form, ""), secret, field="note", source="book")
            notes[form] = secret
            if step == "deleted note":
                idiomkit.correct(dataset, form, notes.pop(form), "", field="note", source="book")
        elif step in ("draft", "mended"):
            idiomkit.correct(dataset, form, "", secret, source="book", reason=secret)
            idiomkit.correct(
                dataset, form, secret, f"sense {number}" if step == "mended" else "", source="book"
            )
        elif step == "withheld":
            (folder / "list.csv").write_text(f"{form},{secret}\n{SECRET_FORM},{secret}\n", "utf-8")
            withheld.append(f"secret-{number}")
            idiomkit.import_file(dataset, folder / "list.csv", source=withheld[-1])
        elif step == "removed source" and withheld:
            idiomkit.remove(dataset, source=withheld.pop())
        elif step == "removed idiom":
            idiomkit.add_entry(dataset, "秘而不宣" + "一二三四五六七八九十"[number], secret, source="book")
            idiomkit.remove(dataset, "秘而不宣" + "一二三四五六七八九十"[number])
        elif step == "release":
            idiomkit.release(dataset, str(number), folder / "out", source="book", splits="80,10,10")
            published = everything(folder / "out")
            assert not any(word in published for word in (SECRET, "secret-", SECRET_FORM, "秘而不宣"))
    shutil.rmtree(folder)


def test_a_placeholder_is_no_translation_unless_it_was_filled_in(dataset, run, bring, tmp_path):
    for form in FORMS:
        run(dataset, "add", form, "-t", "?")
    run(dataset, "add", FORMS[0], "-t", "overdo it")
    run(dataset, "correct", FORMS[1], "?", "waste one's breath")
    said = run(dataset, "release", "1", "-o", tmp_path / "out").stdout
    rows = map(json.loads, (tmp_path / "out/data/translations.jsonl").read_bytes().splitlines())
    assert {row["idiom"]: (row["role"], row["translation"]) for row in rows} == {
        FORMS[0]: ("gold", "overdo it"),
        FORMS[1]: ("gold", "waste one's breath"),
        FORMS[2]: ("", ""),
    }
    assert '"?"' not in everything(tmp_path / "out") and '2 placeholders, such as "?"' in said


def test_concordance_lines_stay_out_of_git_unless_asked(books, run, git, tmp_path):
    (corpus := tmp_path / "news.txt").write_text(f"他在{SECRET}的会上画蛇添足了。\n", "utf-8")
    for options, is_committed in ([], False), (["--examples-in-git"], True), ([], False):
        run(books, "poi", corpus, *options)
        git.commit()
        assert (
            SECRET in "".join(everything(books.folder / name) for name in git("ls-files").split())
        ) is is_committed
        assert [each.line for each in corpora.read_usages(books, "news.txt")] == [1]
        assert run(books, "check").stdout == ""


@pytest.fixture
def stood_in(books, run, monkeypatch):
    """DeepL's results are imported, but for one from the practice site, which a person has corrected."""
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    with practice_site({"对牛弹琴": ["play to a cov"]}) as site:
        run(books, "collect", "deepl", "--via", "api", "--base-url", site.url, "--idiom", "对牛弹琴")
    run(books, "correct", "对牛弹琴", "cov", "cow")
    return books


def test_a_stand_in_has_its_own_name_on_cards_and_in_the_report(stood_in, run, undrawn, tmp_path):
    run(stood_in, "export", "--format", "pleco", "--role", "machine", "-o", tmp_path / "cards.txt")
    cards = everything(tmp_path / "cards.txt")
    assert "play to a cow [deepl-stand-in]" in cards and "abandon the car [deepl]" in cards
    run(stood_in, "report", "-o", page := tmp_path / "report.html")
    assert "“DeepL stand-in” is another host" in everything(page).partition("</header>")[0]
    assert "DeepL stand-in, snapshot" in everything(page) and "127.0.0.1" not in everything(page)
    run(stood_in, "report", "-o", page, "--other-hosts")
    assert "in the name of DeepL came from 127.0.0.1" in everything(page).partition("</header>")[0]


def test_the_page_of_changes_has_no_stand_ins_address(stood_in, run, tmp_path):
    run(stood_in, "diff", "-o", page := tmp_path / "changes.html")
    assert "from another host" in everything(page) and "127.0.0.1" not in everything(page)


def test_an_engine_with_only_a_stand_in_is_chosen_by_that_name(stood_in, run, tmp_path):
    imported = next(each for each in stood_in.read(records.SNAPSHOTS) if each.engine == "deepl")
    run(stood_in, "remove", "--source", imported.source, "--yes")
    export = "export", "--format", "tmx", "--source", "deepl", "-o", tmp_path / "deepl.tmx"
    assert "deepl-stand-in" in run(stood_in, *export, code=3).stderr


def test_the_hubs_folder_refuses_a_stand_in_as_a_release_does(stood_in, run, tmp_path):
    export = "export", "--format", "hf", "-o", tmp_path / "hub"
    assert "1 result of deepl came from 127.0.0.1" in run(stood_in, *export, code=3).stderr
    imported = next(each for each in stood_in.read(records.SNAPSHOTS) if each.engine == "deepl")
    run(stood_in, *export, "--snapshot", imported.id)
    assert "abandon the car" in everything(tmp_path / "hub") and "cow" not in everything(tmp_path / "hub")
    run(stood_in, *export, "--other-hosts")
    assert "not from that engine's own host" in everything(tmp_path / "hub/README.md")


def test_another_servers_replies_are_not_a_vendors_models(books, run, server, undrawn, tmp_path):
    options = "--sentences", 1, "--strategies", "baseline", "--base-url", server.url, "--yes"
    run(books, "llm", "run", "--idiom", "画蛇添足", "--model", "gpt-4", *options)
    with pytest.raises(InputError, match="1 result of gpt-4 came from another server"):
        idiomkit.release(books, "1", tmp_path / "out")
    idiomkit.write_report(books, page := tmp_path / "report.html")
    assert '"gpt-4-stand-in"' in everything(page) and '"gpt-4"' not in everything(page)
    idiomkit.release(books, "1", tmp_path / "out", other_hosts=True)
    assert "gpt-4 came from another server" in everything(tmp_path / "out/README.md")


def test_a_stand_ins_sentences_are_not_the_engines(books, run, server, monkeypatch, tmp_path):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "practice")
    model = "--idiom", "画蛇添足", "--model", "mine", "--base-url", server.url, "--yes"
    run(books, "llm", "sentences", "--sentences", 1, *model)
    [sentence] = books.read(llm.SENTENCES)
    with practice_site({sentence.text: ["He added feet."]}) as site:
        run(books, "collect", "deepl", "--sentences", "--via", "api", "--base-url", site.url)
    run(books, "llm", "run", "--sentences", 1, "--strategies", "baseline", *model)
    origins = {each.model for row in PublicDataset(books).read(llm.TRANSLATIONS) for each in row.origins}
    assert origins == {"mine", "deepl-stand-in"}
    assert "of deepl came from 127.0.0.1" in run(books, "release", "1", "--dry-run", code=3).stderr
    assert "in context: mine 1\n" in run(books, "release", "1", "--dry-run", "--source", "book").stdout


def test_a_corpus_sentence_stays_private_in_a_dataset_that_imports_it(books, run, server, tmp_path):
    with books.transaction() as text:
        text.write(
            corpora.TEST_SETS,
            [corpora.HeldLine("zh:画蛇添足", "c", 1, "机密文件里他画蛇添足了。")],
            name="news",
        )
    model = "--model", "mine", "--base-url", server.url, "--yes"
    run(books, "llm", "translate", "--test-set", "news", "--strategies", "baseline", *model)
    run(books, "export", "--format", "contexts", "-o", tmp_path / "contexts.jsonl")
    other = create_dataset(tmp_path / "other")
    run(other, "import", tmp_path / "contexts.jsonl")
    assert list(other.read(llm.TRANSLATIONS))
    assert not list(PublicDataset(other).read(llm.TRANSLATIONS))
    run(other, "check")


@pytest.mark.parametrize(
    ("stored", "published"),
    [
        ("../private/m.gguf", "m.gguf"),
        ("private/m.gguf#cold", "m.gguf#cold"),
        (r"C:\Users\ann\m.gguf", "m.gguf"),
        ("/srv/ann/checkpoint-5/", "checkpoint-5"),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B"),
        ("llama3.2:3b", "llama3.2:3b"),
    ],
)
def test_a_model_is_named_without_its_folders(stored, published):
    assert without_folders(stored) == published


def test_two_models_with_one_file_name_stay_two(books):
    sentences = [llm.Sentence("zh:画蛇添足", run, f"/runs/{run}/m.gguf") for run in ("one", "two")]
    with books.transaction() as text:
        text.write(llm.SENTENCES, sentences, language="zh")
    first, second = (each.model for each in PublicDataset(books).read(llm.SENTENCES))
    assert first == "m.gguf" and second.startswith("m.gguf#")
