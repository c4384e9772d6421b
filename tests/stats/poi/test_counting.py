import bz2
import gzip
import io
import json
import lzma
import random
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter

import pytest
import pyzstd
from hypothesis import given
from hypothesis import strategies as st

from idiomkit.dataset.corpus_records import CORPORA, read_test_set
from idiomkit.dataset.search.finder import squeeze
from idiomkit.stats.poi import reading
from idiomkit.stats.poi.counting import count_in_corpora
from idiomkit.stats.poi.matching import matcher_for
from idiomkit.stats.poi.plan import SearchPlan
from tests.sample import sample_records

TEXT = "他画蛇添足了，又画蛇添足。\n\n天晴了。\n別畫蛇添足"


def plan_of(forms):
    patterns = {form: [number] for number, form in enumerate(forms)}
    return json.dumps(SearchPlan([f"zh:{form}" for form in forms], forms, patterns, {})).encode()


def zipped(content, **others):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in {"texts/news.zh": content, **others}.items():
            archive.writestr(name, text)
    return packed.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("news.zh")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def as_array(content):
    return json.dumps(content.decode().split("\n"), indent=1).encode()


@pytest.fixture
def poi(dataset, bring, run, tmp_path):
    bring("画蛇添足\n人无远虑，必有近忧\n立于不败之地\n不败之地\n", "idioms.txt")

    def count(content, *options, code=0):
        (tmp_path / "corpus").write_bytes(content.encode() if isinstance(content, str) else content)
        result = run(dataset, "poi", "--json", tmp_path / "corpus", *options, code=code)
        return result.stderr if code else json.loads(result.stdout)["corpora"][0]

    return count


def test_exact_counts_equal_a_plain_search(sample, tmp_path):
    forms, generator = [record["chinese"] for record in sample_records()], random.Random(0)
    lines = [f"他说{''.join(generator.sample(forms, number % 3))}。" for number in range(300)]
    (tmp_path / "corpus").write_text("\n".join(lines), encoding="utf-8")
    (found,) = count_in_corpora(sample, tmp_path / "corpus", exact=True, keep=False)["corpora"]
    assert (found["sentences"], found["with_idiom"]) == (300, 200)
    assert found["idioms"] == Counter(form for line in lines for form in forms if form in line)


@pytest.mark.parametrize(
    "options", ["--target fr", "--no-keep --examples-in-git", "--idiom 画蛇添足 --examples 1"]
)
def test_an_option_without_effect_is_refused(poi, options):
    assert options.split()[0] in poi(TEXT, *options.split(), code=2)


def test_exact_counts_equal_the_oracle(petci, outside):
    folder = outside / "corpora"
    oracle = json.loads((folder / "poi-oracle.json").read_bytes())
    result = count_in_corpora(petci, [folder / name for name in oracle], exact=True, keep=False)
    for expected, found in zip(oracle.values(), result["corpora"], strict=True):
        assert (found["sentences"], found["with_idiom"]) == (expected["lines"], expected["lines_with_idiom"])
        assert found["idioms"] == expected["sentences_per_idiom"]


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, pyzstd.compress, zipped, tarred, as_array]
)
def test_files_and_standard_input_plain_or_compressed(poi, dataset, run, pack):
    piped = json.loads(run(dataset, "poi", "--json", "-", input=pack(TEXT.encode())).stdout)["corpora"][0]
    for found in (poi(pack(TEXT.encode())), piped):
        assert (found["sentences"], found["poi_pct"], found["per_million"]) == (4, 50, {"画蛇添足": 500_000})


@pytest.mark.parametrize(
    ("line", "idioms", "exactly"),
    [
        ("常言道人无远虑,必有近忧。", ["人无远虑，必有近忧"], []),
        ("人 無 遠慮 , 必\u3000有\u200b近憂", ["人无远虑，必有近忧"], []),
        ("我们立于不败之地", ["立于不败之地", "不败之地"], ["立于不败之地", "不败之地"]),
        ("画蛇\n添足", [], []),
    ],
)
def test_what_matches(poi, line, idioms, exactly):
    assert list(poi(line)["idioms"]) == idioms
    assert list(poi(line, "--exact")["idioms"]) == exactly


@pytest.mark.parametrize("separator", "\u2028\u2029\x85\r")
def test_only_a_newline_ends_a_sentence(poi, separator):
    found = poi(f"他画蛇添足{separator}了。\n天晴了。\n")
    assert (found["sentences"], found["poi_pct"]) == (2, 50)


def test_offsets_point_into_the_original_line(poi, dataset, run):
    run(dataset, "add", "一石二鳥", "--language", "ja")
    (usage,) = poi("なし\nこれ は 一石 \u200b 二鳥 だ\n")["concordance"]
    assert (usage["line"], usage["sentence"][usage["start"] : usage["end"]]) == (2, "一石 \u200b 二鳥")


@pytest.mark.parametrize("other", ["守株待兔", "油を売る"])
def test_radicals_from_a_pdf_stand_for_their_characters(poi, dataset, run, other):
    for idiom in ("一马当先", "水落石出", "一诺千金", other):
        run(dataset, "add", idiom)
    text = "他总是⼀⻢当先。\n事情终于⽔落⽯出。\n一诺千\uf90a\n⽔很深。\n"
    found = poi(text)
    assert (found["with_idiom"], poi(text, "--exact")["with_idiom"]) == (3, 0)
    assert {each["sentence"][each["start"] : each["end"]] for each in found["concordance"]} == {
        "⼀⻢当先",
        "⽔落⽯出",
        "一诺千\uf90a",
    }


@given(
    st.lists(
        st.sampled_from(
            ["画蛇", "添足", "蛇添足", "画", "⾜", "⽔" * 300, " ", "\u200b", "\u3000" * 300, "\n", "a"]
        )
    ).map("".join)
)
def test_the_matcher_agrees_with_a_plain_search(text):
    patterns = ["画蛇添足", "蛇添", "画"]
    searched, hits = matcher_for(plan_of(patterns), False).search(f"{text}\n".encode())
    lines = enumerate(squeeze(text).split("\n"))
    expected = {
        (line, number) for line, words in lines for number, form in enumerate(patterns) if form in words
    }
    assert {(searched.count(b"\n", 0, start), number) for start, number in hits} == expected


@pytest.mark.parametrize("span", [7, 40, 41, 1000])
def test_the_way_a_file_is_divided_changes_nothing(poi, monkeypatch, span):
    whole = poi(TEXT * 20, "--examples", "15")
    monkeypatch.setattr(reading, "SPAN_BYTES", span)
    monkeypatch.setattr(reading, "BLOCK_BYTES", 16)
    assert poi(TEXT * 20, "--examples", "15") == whole
    assert len(whole["concordance"]) == 15


def test_columns_fields_and_aligned_files(poi, tmp_path):
    (tmp_path / "english").write_text("Fine.\nHe overdid it.\n")
    pairs = [("天晴了", "Fine."), ("他画蛇添足", "He overdid it.")]
    table = "".join(f"不败之地\t{chinese}\t{english}\r\n" for chinese, english in pairs)
    lines = "".join(
        json.dumps({"id": "不败之地", "t": {"zh": chinese, "en": english}}) + "\n"
        for chinese, english in pairs
    )
    for found in (
        poi(table, "--column", "2", "--translation-column", "3"),
        poi("id\tZH\ten\n" + table, "--column", "zh", "--translation-column", "en"),
        poi(lines, "--field", "t.zh", "--translation-field", "t.en"),
        poi("天晴了\n他画蛇添足\n", "--aligned", tmp_path / "english"),
    ):
        assert (found["sentences"], found["idioms"]) == (2, {"画蛇添足": 1})
        assert found["concordance"][0]["translation"] == "He overdid it."
    assert "lack that column" in poi(table, "--column", "9", code=3)
    assert "has 2 lines" in poi(TEXT, "--aligned", tmp_path / "english", code=3)
    assert "--field" in poi(lines)["notes"][0]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le"])
def test_the_wrong_encoding_is_never_a_silent_zero(poi, dataset, encoding):
    if encoding == "utf-16-le":  # without its byte order mark
        assert "--encoding" in poi(TEXT.encode(encoding), code=3)
        assert list(dataset.read(CORPORA)) == []
    else:
        assert poi(TEXT.encode(encoding))["with_idiom"] == 2
    assert poi(TEXT.encode(encoding), "--encoding", encoding)["with_idiom"] == 2


def test_damaged_corpora(poi):
    assert poi(TEXT.encode() + b"\xff\n")["with_idiom"] == 2
    assert "cannot be unpacked" in poi(gzip.compress(TEXT.encode())[:-12], code=3)
    assert "cannot be unpacked" in poi(pyzstd.compress(TEXT.encode())[:-5], code=3)
    assert "empty" in poi("", code=3)
    assert "limit" in poi(b"a" * (reading.MAX_LINE_BYTES + 2 * reading.BLOCK_BYTES), code=3)


def test_counts_are_kept_and_follow_the_dataset(poi, dataset, run, text_of):
    poi(TEXT)
    before = text_of(dataset)
    poi(TEXT)
    assert text_of(dataset) == before
    run(dataset, "add", "天晴了")
    assert poi(TEXT)["with_idiom"] == 3
    assert "75.00" in run(dataset, "stats", "--table", "corpora").stdout


def test_what_is_kept_to_start_quickly_may_be_damaged(poi, dataset):
    expected = poi(TEXT)
    for damage in (lambda content: content, lambda content: content[:-9]):
        matcher_for(plan_of(["another"]), True)  # so that the one in memory is not used
        for path in dataset.derived.glob("poi*"):
            path.write_bytes(damage(path.read_bytes()))
        assert poi(TEXT) == expected


def test_a_dask_cluster_counts_the_same(poi, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(reading, "BLOCK_BYTES", 200)
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        assert poi(TEXT * 50, "--scheduler", cluster.scheduler_address) == poi(TEXT * 50)


@pytest.mark.parametrize(("encoding", "pack"), [("utf-8", bytes), ("utf-16", gzip.compress)])
def test_a_translation_memory_is_counted_by_its_units(poi, encoding, pack):
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv>\n<tuv xml:lang="zh-CN"><seg>{}</seg></tuv></tu>\n'
    units = unit.format("He overdid it.", "他<hi>画<hi>蛇</hi></hi><ph>&lt;b&gt;</ph>添足") + unit.format(
        "It rains.", "下雨"
    )
    tmx = f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4"><body>\n{units}</body></tmx>'
    found = poi(pack(tmx.encode(encoding)))
    assert (found["sentences"], found["with_idiom"]) == (2, 1)
    assert found["concordance"][0]["translation"] == "He overdid it."
    assert "cannot be unpacked" in poi(tmx[:-20].encode(encoding), code=3)


def test_other_files_are_named_for_what_they_are(poi):
    pair = zipped(TEXT, **{"texts/news.en": "He overdid it."})
    assert "texts/news.en" in poi(pair, code=3)
    assert poi(pair, "--member", "*.zh")["sentences"] == 4
    assert poi(json.dumps([{"zh": "画蛇添足"}, {"zh": "天晴"}]), "--field", "zh")["poi_pct"] == 50
    assert "Parquet" in poi(b"PAR1\x15", code=3)
    assert "XML" in poi("<?xml version='1.0'?>\n<doc>画蛇添足</doc>", code=3)


def test_inflected_idioms_count_unless_exact(poi, dataset, run):
    run(dataset, "add", "발이 넓다")
    run(dataset, "add", "油を売る")
    text = "그는 발이 정말 넓어요.\n신발이 넓다\u200b\n彼は油を売っていた。\n他画蛇添足\n"
    found = poi(text)
    spans = [usage["sentence"][usage["start"] : usage["end"]] for usage in found["concordance"]]
    assert spans == ["발이 정말 넓어요", "발이 넓다", "油を売っていた", "画蛇添足"]
    assert [corpus.languages for corpus in dataset.read(CORPORA)] == [{"ja": 1, "ko": 2, "zh": 1}]
    assert poi(text, "--exact")["with_idiom"] == 2


def test_files_of_one_name_stay_apart(poi, dataset, run, tmp_path, text_of):
    paths = [tmp_path / year / "zh/train.txt" for year in ("2021", "2022", "2023")]
    for lines, path in enumerate(paths, 1):
        path.parent.mkdir(parents=True)
        path.write_text("画蛇添足\n" * lines, encoding="utf-8")
    run(dataset, "poi", *paths[:2])
    run(dataset, "poi", paths[2])
    before = text_of(dataset)
    run(dataset, "poi", paths[1])
    assert text_of(dataset) == before
    stored = {corpus.name: corpus.sentences for corpus in dataset.read(CORPORA)}
    assert stored == {"2021-zh-train.txt": 1, "2022-zh-train.txt": 2, "train.txt": 3}


def test_a_test_set_has_every_line_with_an_idiom(poi, dataset):
    found = poi(
        "画蛇添足\tOverdone.\n天晴\tFine.\n" * 5,
        "--column",
        "1",
        "--translation-column",
        "2",
        "--test-set",
        "news",
    )
    lines = read_test_set(dataset, "news")
    assert [(line.line, line.reference) for line in lines] == [
        (number, "Overdone.") for number in (1, 3, 5, 7, 9)
    ]
    assert len(found["concordance"]) == 3


def test_workers_end_when_the_command_is_killed(poi, dataset):
    command = [sys.executable, "-m", "idiomkit", "-C", dataset.folder, "poi", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(TEXT.encode() * 200_000)  # more than it reads before its workers start
        process.kill()
        assert process.stdout.read() == b""  # which ends only once every worker has closed it
