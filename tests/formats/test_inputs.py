"""Small files in the shapes of real ones, each of a kind that is easy to misread."""

from pathlib import Path

import pytest

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import ENTRIES, Example
from idiomkit.errors import InputError

INPUTS = Path(__file__).parent / "inputs"
CHINESE = [
    ("zh:守株待兔", "trust to luck"),
    ("zh:亡羊补牢", "better late than never"),
    ("zh:对牛弹琴", "talk to deaf ears"),
]
EDICT = [
    ("ja:一石二鳥", "two birds with one stone", "double gain"),
    ("ja:十人十色", "to each his own", "tastes differ"),
    ("ja:自業自得", "reap what you sow"),
]
KANA = {"reading": "いっせきにちょう"}


@pytest.mark.parametrize(
    ("name", "language", "entries", "first_has"),
    [
        ("initials.txt", "zh", [each[:1] for each in CHINESE], {"reading": "shǒu zhū dài tù"}),
        ("kana-readings.csv", "ja", [each[:2] for each in EDICT], KANA),
        (
            "shift-jis.csv",
            "ja",
            [
                EDICT[0][:2],
                ("ja:猿も木から落ちる", "even experts slip"),
                ("ja:油を売る", "loaf on the job"),
                EDICT[1][:2],
            ],
            {},
        ),
        (
            "hanja-in-brackets.json",
            "ko",
            [
                ("ko:유비무환", "better safe than sorry"),
                ("ko:동문서답", "an answer beside the point"),
                ("ko:자업자득", "reap what you sow"),
            ],
            {"form": "유비무환", "reading": "有備無患"},
        ),
        ("prefixed-edict.txt", "ja", EDICT, KANA),
        (
            "sentences.csv",
            "ko",
            [("ko:발이넓다",), ("ko:손을씻다",)],
            {
                "examples": (
                    Example(
                        "그는 발이 넓어서 모르는 사람이 없다.",
                        "He gets around so much that there is nobody he does not know.",
                    ),
                    Example(
                        "우리 이모는 동네에서 발이 넓다.", "My aunt knows everyone in the neighbourhood."
                    ),
                )
            },
        ),
        ("cc-canto.u8", "zh", CHINESE, {"source": "cc-canto"}),
        ("anki.txt", "zh", CHINESE, {"tags": ("chengyu", "hsk6")}),
        ("edict-cells.csv", "ja", EDICT, KANA),
        ("markup.tsv", "zh", CHINESE, {"form": "守株待兔"}),
        ("merged-cells.xlsx", "zh", [(*CHINESE[0], "wait for a windfall"), CHINESE[1]], {}),
        (
            "french.csv",
            "zh",
            [("zh:人山人海", "une marée humaine"), ("zh:画蛇添足", "en faire trop")],
            {"target": "fr"},
        ),
        (
            "fields.csv",
            "zh",
            [("zh:画蛇添足", "gild the lily")],
            {
                "literal": "draw a snake and add feet",
                "examples": (Example("你再解释就是画蛇添足了。"),),
                "citation": "战国策",
            },
        ),
    ],
)
def test_each_is_stored_as_what_it_is(dataset, run, text_of, name, language, entries, first_has):
    assert "0 refused" in run(dataset, "import", INPUTS / name).stdout
    stored = list(dataset.read(ENTRIES))
    assert [(entry.idiom, *entry.translations) for entry in stored] == entries
    assert {field: getattr(stored[0], field) for field in first_has} == first_has
    before = text_of(dataset)
    run(dataset, "import", INPUTS / name, "--language", language, "--source", stored[0].source)
    assert text_of(dataset) == before


@pytest.mark.parametrize(
    ("name", "cause"), [("ragged.csv", "4 cells for 3 columns"), ("idioms.db", "SQLite")]
)
def test_the_others_are_refused_with_their_cause(dataset, run, name, cause):
    assert cause in run(dataset, "import", INPUTS / name, code=3).stderr
    assert not load_catalogue(dataset).idioms


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("pleco.xml", 2, "门可罗雀 | have few visitors | reading=men2ke3luo2que4 | spellings=門可羅雀"),
        (
            "pleco-run-on.txt",
            2,
            "一马当先 | take the lead | reading=yi1ma3dang1xian1 | "
            "examples=比赛中, 他一马当先。 > He led the race.",
        ),
        ("full-stops.csv", 5, "远亲不如近邻 | A neighbour beats a far relative."),
        (
            "notes.md",
            3,
            "우물 안 개구리 | A person of narrow outlook | language=ko | literal=A frog in a well | "
            "examples=나는 우물 안 개구리였어요. > I knew little of the world.",
        ),
        (
            "example-romaji.json",
            3,
            "鬼に金棒 | doubly strong | language=ja | examples=君が来れば鬼に金棒だ。",
        ),
        ("glued-kana.txt", 4, "臨機応変 | reading=りんきおうへん | language=ja"),
    ],
)
def test_each_field_is_read_as_what_it_is(gist, name, count, last):
    items = gist((INPUTS / name).read_bytes(), name)
    assert (len(items), items[-1]) == (count, last)


@pytest.mark.parametrize("name", ["Source", "Dictionary"])
def test_titles_of_books_are_no_idioms_and_the_advised_option_is_right(gist, name):
    text = (INPUTS / "wrong-column.csv").read_text("utf-8").replace("Source", name)
    with pytest.raises(InputError, match="--idiom-column"):
        gist(text, "list.csv")
    items = gist(text, "list.csv", idiom_column="1")
    assert len(items) == 6 and items[3].startswith("그림의 떡 | language=ko | note=가질 수 없는 것.")
