import gzip

import pytest

from idiomkit.dataset.llm_records import Origin, Translation
from idiomkit.dataset.llm_store import LlmStore
from idiomkit.dataset.records import SENTENCE_RESULTS, Result, Snapshot

SOURCE = ["今天下雨。", "最后一章是畫蛇添足。", "", "广场上人山人海，他们为鸡毛蒜皮吵架，人山人海。"]
GOOD = [
    "It rains\u2028today.",
    "The last chapter is superfluous.",
    "",
    "There were huge crowds in the square, and they quarrelled over trivial matters.",
]
POOR = ["It rains.", "The last chapter is drawing a snake and adding feet.", "", ""]


@pytest.fixture
def save(tmp_path):
    def save(name, lines, encoding="utf-8", newline="\n", end="\n"):
        content = (newline.join(lines) + end).encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return save


def labels(result):
    return [(item["system"], item["line"], item["idiom"], item["label"]) for item in result["items"]]


def test_each_idiom_of_each_line_is_scored(engines, evaluated, save):
    options = [
        "--corpus",
        save("zh", SOURCE),
        "--system",
        f"a={save('a', GOOD)}",
        "--system",
        f"b={save('b', POOR)}",
    ]
    result = evaluated(engines, *options)
    assert labels(result) == [
        ("a", 2, "画蛇添足", "good"),
        ("a", 4, "人山人海", "good"),
        ("a", 4, "鸡毛蒜皮", "good"),
        ("b", 2, "画蛇添足", "literal"),
        ("b", 4, "人山人海", "omitted"),
        ("b", 4, "鸡毛蒜皮", "omitted"),
    ]
    assert "huge crowds" in result["items"][1]["span"] and "trivial" not in result["items"][1]["span"]
    assert result["verdict"].startswith("No clear difference") and result["systems"][0]["chrf"] is None
    referred = evaluated(engines, *options, "--reference", save("reference", GOOD))
    copied, other = (each["chrf"] for each in referred["systems"])
    assert copied is None and 0 < other < 50 and referred["signature"] != result["signature"]
    assert result["human"]["name"] == "Dictionary"
    assert [referred["human"][key] for key in ("name", "items", "error_pct")] == ["Human reference", 3, 0]
    assert referred["warnings"][0].startswith("a seems to have copied a reference: for 2 idioms")


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a", {"encoding": "utf-8-sig", "newline": "\r\n"}),
        ("a", {"end": ""}),
        ("a", {"end": "\n\n\n"}),
        ("a.gz", {}),
    ],
)
def test_files_as_people_save_them(engines, evaluated, save, name, how):
    plain = evaluated(engines, "--corpus", save("zh", SOURCE), "--system", f"a={save('plain', GOOD)}")
    corpus = ["--corpus", save("zh", SOURCE, "gb18030"), "--encoding", "gb18030"]
    assert evaluated(engines, *corpus, "--system", f"a={save(name, GOOD, **how)}") == plain


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        (SOURCE, GOOD[:3], "a has 3 lines, and the corpus"),
        (SOURCE, [*GOOD, "More."], "a has 5 lines, and the corpus"),
        (GOOD, SOURCE, "holds none of the dataset's idioms"),
        (SOURCE, ["", "word " * 5000, "", ""], "line 2 is past the limit"),
    ],
)
def test_files_that_do_not_fit(engines, run, save, source, output, message):
    options = ["--corpus", save("zh", source), "--system", f"a={save('a', output)}"]
    assert message in run(engines, "evaluate", *options, code=3).stderr


def test_sites_models_and_files_meet_on_a_test_set(dataset, fill, tmp_path, run, evaluated, save):
    run(fill(dataset, tmp_path), "poi", save("news.txt", SOURCE), "--test-set", "news")
    assert "Nothing has translated" in run(dataset, "evaluate", "--test-set", "news", code=3).stderr
    assert run(dataset, "evaluate", "--test-set", "news", "--sentences").stdout.split() == SOURCE[1::2]
    for date, text, target in (("01", GOOD[1], "en"), ("02", POOR[1], "en"), ("03", "Superflu.", "fr")):
        with dataset.transaction() as transaction:
            transaction.open_snapshot(Snapshot("site", date, date, "web", sentences=True, target=target))
            results = [Result("zh:画蛇添足", "site", date, SOURCE[1], (text,), "web", date, target=target)]
            transaction.write(SENTENCE_RESULTS, results, language="zh", engine="site", snapshot=date)
    store = LlmStore(dataset)
    store.translations.put(Translation("zh:人山人海", SOURCE[3], GOOD[3], (Origin("baseline", "m"),)))
    store.save()
    files = ["--system", f"short={save('short', GOOD[1::2])}", "--system", f"whole={save('whole', GOOD)}"]
    result = evaluated(dataset, "--test-set", "news", *files)
    assert [(each["name"], each["items"], each["error_pct"]) for each in result["systems"]] == [
        ("short", 3, 0),
        ("whole", 3, 0),
        ("m/baseline", 2, 0),
        ("site", 1, 100),
    ]
    assert "no clear difference" in run(dataset, "evaluate", "--test-set", "news", *files, "--pairs").stdout
    wrong = run(dataset, "evaluate", "--test-set", "news", "--system", f"a={save('a', ['x'] * 3)}", code=3)
    assert "has 3 lines, and the test set has 2 sentences" in wrong.stderr


def test_an_idiom_is_matched_only_in_its_own_language(dataset, bring, run, evaluated, save):
    bring("小心翼翼,carefully\n", "zh.csv")
    bring("小心翼々,timid\n", "ja.csv", "--language", "ja")
    corpus = save(
        "mixed.txt", ["他小心翼翼地开门。", "彼は小心翼々としている。", "他们这样小心翼翼。", "小心翼翼。"]
    )
    system = f"a={save('a', ['He opened the door carefully.', 'He is timid.', 'Carefully.', 'Carefully.'])}"
    run(dataset, "poi", corpus, "--test-set", "mixed")
    for given in (["--corpus", corpus], ["--test-set", "mixed"]):
        chinese, japanese = (
            evaluated(dataset, *given, "--system", system, *chosen) for chosen in ([], ["--language", "ja"])
        )
        items = [*chinese["items"], *japanese["items"]]
        assert [(item["line"], item["idiom_id"][:2]) for item in items] == [
            (1, "zh"),
            (3, "zh"),
            (4, "zh"),
            (2, "ja"),
        ]
        assert (chinese["language"], japanese["language"]) == ("zh", "ja")


def test_subword_pieces_are_joined(dataset, bring, evaluated, save):
    bring("画蛇添足,to overdo it\n", "zh.csv")
    corpus = save("source", ["再加一段就是画蛇添足。"])
    for pieces in ("That would be over@@ doing it.", "▁That ▁would ▁be ▁over doing ▁it ."):
        (item,) = evaluated(dataset, "--corpus", corpus, "--system", f"a={save('a', [pieces])}")["items"]
        assert item["translation"] == "That would be overdoing it."


NEWS = """\
经理说这份报告的最后一章是画蛇添足。 The manager said that the last chapter of this report is superfluous.
昨天晚上火车站前面的广场人山人海。 Last night there were huge crowds in the square by the railway station.
我的邻居每天为鸡毛蒜皮和妻子吵架。 My neighbour quarrels with his wife over trifles every day.
这家饭店的牛肉和啤酒都马马虎虎。 The beef and the beer at this restaurant are so-so.
医生对明天的心脏手术胸有成竹。 The doctor has a well-thought-out plan for tomorrow's heart surgery.
农民不能守株待兔，春天必须种植小麦。 Farmers cannot trust to luck, and must plant wheat in spring.
老师给孩子讲数学和历史是对牛弹琴。 Teaching the children maths and history is talking to deaf ears.
警察在银行门口逮捕了几个牛头马面。 The police arrested several hideous ruffians at the door of the bank.
"""


def test_a_file_that_slips_a_line_is_warned_of(engines, evaluated, save):
    source, lines = zip(*(pair.split(" ", 1) for pair in 2 * NEWS.splitlines()), strict=True)
    slipped = save("slipped", [*lines[:6], *lines[7:], ""])
    systems = "--system", f"a={save('a', lines)}", "--system", f"b={slipped}"
    result = evaluated(engines, "--corpus", save("news.zh", source), *systems)
    (warning,) = result["warnings"]
    assert warning.startswith("b seems to be out of step") and "line 7" in warning
    passed = [line for system, line, _, label in labels(result) if (system, label) == ("b", "good")]
    assert passed and max(passed) <= 6


def test_a_slip_is_found_in_wmt22_and_nowhere_else(petci, outside, evaluated, save):
    lines = (outside / "quality/wmt22/Online-B.en").read_text(encoding="utf-8").split("\n")[:-1]
    slipped = save("slipped", [*lines[:900], *lines[901:], ""])
    corpus = outside / "corpora/wmt22/generaltest2022.zh-en.src.zh"
    result = evaluated(
        petci, "--corpus", corpus, "--system", f"a={save('a', lines)}", "--system", f"b={slipped}"
    )
    (warning,) = result["warnings"]
    assert warning.startswith("b seems to be out of step")
    passed = [item["line"] for item in result["items"] if (item["system"], item["label"]) == ("b", "good")]
    assert passed and max(passed) <= 900


@pytest.mark.usefixtures("undrawn")
def test_stored_outputs_stay_with_their_test_set(dataset, fill, tmp_path, run, evaluated, save, text_of):
    run(fill(dataset, tmp_path), "poi", save("news.txt", SOURCE), "--test-set", "news")
    save("hyp.Good.en", GOOD)
    save("hyp.Poor.en", POOR)
    options = "--test-set", "news", "--systems", tmp_path / "hyp.*.en"
    given = evaluated(dataset, *options)
    assert evaluated(dataset, *options, "--store") == given == evaluated(dataset, "--test-set", "news")
    stored = text_of(dataset)
    run(dataset, "evaluate", *options, "--store")
    assert (
        "too like"
        in run(
            dataset, "evaluate", *options[:2], "--system", f"good={save('a', GOOD)}", "--store", code=2
        ).stderr
    )
    run(dataset, "evaluate", *options[:2], "--system", f"Good={save('short', ['x'])}", "--store", code=3)
    assert text_of(dataset) == stored and run(dataset, "check").stdout == ""
    run(dataset, "report")
    assert "Systems on news, best first" in (dataset.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("header", [[], ["en"]])
def test_a_test_set_from_a_table_is_aligned_without_its_header(
    dataset, fill, tmp_path, run, evaluated, save, header
):
    table = save("pairs.csv", ["zh,en", *(f"{line},x" for line in SOURCE)])
    run(fill(dataset, tmp_path), "poi", table, "--column", "zh", "--test-set", "news")
    items = evaluated(dataset, "--test-set", "news", "--system", f"a={save('a.en', [*header, *GOOD])}")[
        "items"
    ]
    assert {(item["sentence"], item["translation"]) for item in items} == {
        (SOURCE[1], GOOD[1]),
        (SOURCE[3], GOOD[3]),
    }
    run(dataset, "poi", save("other.zh", SOURCE[:1]), "--test-set", "news", code=3)
    assert SOURCE[1] in run(dataset, "evaluate", "--test-set", "news", "--sentences").stdout
