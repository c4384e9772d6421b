"""Dictionaries whose entries are records with several fields, and pages that could be read in two ways."""

import pytest
from PIL import Image, ImageOps

from benchmarks.ocr_records import print_books
from benchmarks.ocr_scores import pinned
from idiomkit.dataset.records import ENTRIES
from idiomkit.ocr.choosing.choice import sample_of
from idiomkit.ocr.job import read_scans
from idiomkit.ocr.proofing.refusals import unfit
from tests.ocr.conftest import INPUTS, pairs, right_entries, stored
from tests.ocr.typed import entries, page_of, parse

LABELLED = """
画蛇添足 huà shé tiān zú
Literal: draw a snake and add feet
Meaning: gild the lily; overdo a thing
Example: 最后一段是画蛇添足。 The last paragraph only weakens the essay.
Source: Strategies of the Warring States

守株待兔 shǒu zhū dài tù
Literal: guard a stump and wait for a hare
Meaning: trust to luck
Example: 找工作不能守株待兔。 A job will not come to those who wait.
Source: Han Feizi

井底之蛙 jǐng dǐ zhī wā
Literal: a frog at the bottom of a well
Meaning: a person of narrow views
Example: 他真是井底之蛙。 He has seen nothing of the world.
Source: Zhuangzi
"""
GLOSSES = {
    "画蛇添足": ["gild the lily", "overdo a thing"],
    "守株待兔": ["trust to luck"],
    "井底之蛙": ["a person of narrow views"],
}
CHINESE_LABELS = {
    "Literal: ": "【直译】",
    "Meaning: ": "【翻译】",
    "Example: ": "【例句】",
    "Source: ": "【出处】",
}


def test_labelled_fields_go_to_their_own_places():
    assert entries(LABELLED) == GLOSSES
    first = parse(LABELLED)[0]
    assert first.literal == "draw a snake and add feet"
    assert [(each.text, each.translation) for each in first.examples] == [
        ("最后一段是画蛇添足。", "The last paragraph only weakens the essay.")
    ]


def test_labels_may_be_chinese():
    text = LABELLED
    for english, chinese in CHINESE_LABELS.items():
        text = text.replace(english, chinese)
    assert entries(text) == GLOSSES


def test_a_record_goes_on_over_the_page():
    first, second = LABELLED.split("Meaning: trust")
    assert entries(first, "Meaning: trust" + second) == GLOSSES


def test_a_header_tells_the_literal_column_from_the_meaning():
    table = """
Idiom         Literal                       Meaning
画蛇添足      draw a snake and add feet     gild the lily; overdo a thing
守株待兔      wait by a stump for a hare    trust to luck
井底之蛙      a frog in a well              a person of narrow views
"""
    assert entries(table) == GLOSSES


def test_long_romanisations_beside_short_glosses_do_not_refuse_a_page():
    table = """
Pattern   Romanization                            Meaning
그런데    gago sipeoyo geureonde bappayo          but
그러면    baegopayo geureomyeon meogeoyo          then
한테      chingu-hante jeonhwahaeyo               to
보다      i chaegeun jeo chaekboda deo bissayo    than
"""
    assert entries(table, language="ko")["그러면"] == ["then"]
    assert unfit(parse(table, language="ko"), "ko") == ""


@pytest.mark.parametrize("pages_a_record", [2, 3, 4])
def test_the_sample_has_every_page_of_a_long_record(pages_a_record):
    for length in range(pages_a_record, 300):
        sample = sample_of(range(length))
        assert len(set(sample)) == len(sample) == min(16, length)
        assert {page % pages_a_record for page in sample} == set(range(pages_a_record))


@pytest.mark.parametrize("divider", [" / ", " // ", " ‖ "])
def test_senses_divided_by_another_sign(divider):
    senses = {form: [*own, "and so it goes"] for form, own in GLOSSES.items()}
    assert entries("\n".join(f"{form} {divider.join(own)}" for form, own in senses.items())) == senses


def test_a_headword_is_kept_whole():
    page = "（情绪）写在脸上 wear one's heart on one's sleeve\n"
    page += "不入虎穴，焉得虎子 nothing ventured, nothing gained\n"
    found = entries(page + "守株待兔 trust to luck")
    assert "写在脸上" in next(iter(found)) and "不入虎穴,焉得虎子" in (
        form.replace("，", ",") for form in found
    )


def test_made_up_dictionaries_of_every_kind(dataset, outside, tmp_path):
    for seed, book in print_books(range(12), tmp_path).items():
        read_scans(dataset, [tmp_path / f"{seed}.pdf"], language=book.language, source=f"book-{seed}")
        assert (
            right_entries(dataset, book.truth, source=f"book-{seed}")
            >= pinned("records")[f"{seed} {book.kind}"]
        )


@pytest.mark.parametrize(("name", "count"), [("spread-swapped.png", 40), ("spread-dropped.png", 16)])
def test_facing_pages_keep_their_own_glosses(dataset, tmp_path, name, count):
    with Image.open(INPUTS / name) as spread:
        spread.crop((0, 0, spread.width // 2, spread.height)).save(tmp_path / "left.png")
    read_scans(dataset, [tmp_path / "left.png"])
    left = stored(dataset)
    read_scans(dataset, [INPUTS / name], source="spread")
    both = [(each.form, list(each.translations)) for each in dataset.read(ENTRIES, source="spread")]
    assert len(both) == count and sum(entry not in both for entry in left) <= 1


def test_white_on_black(dataset, drawn, book):
    for number, image in enumerate(drawn[0], 1):
        ImageOps.invert(image.convert("L")).save(book / f"{number}.png")
    read_scans(dataset, [book])
    assert stored(dataset) == pairs(drawn[1])


def test_a_phone_s_photos_are_read_and_other_files_named(dataset, run, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for photo in (INPUTS / "photos").iterdir():
        (folder / photo.name).write_bytes(photo.read_bytes())
    (folder / "notes.docx").write_text("no scan")
    assert "notes.docx" in run(dataset, "ocr", folder).stderr
    assert len(stored(dataset)) == 16


def test_djvu_is_named_with_the_command_that_converts_it(dataset, run, tmp_path):
    (tmp_path / "book.djvu").write_bytes(b"AT&TFORM")
    assert "ddjvu -format=pdf" in run(dataset, "ocr", tmp_path / "book.djvu", code=3).stderr


IDIOMS = [
    ("画蛇添足", "huà shé tiān zú", "draw a snake and add feet", "gild the lily"),
    ("守株待兔", "shǒu zhū dài tù", "guard a stump and wait for a hare", "trust to luck"),
    ("井底之蛙", "jǐng dǐ zhī wā", "a frog at the bottom of a well", "a person of narrow views"),
    ("对牛弹琴", "duì niú tán qín", "play the zither to a cow", "cast pearls before swine"),
]


def book_of(record):
    """A page on which each idiom is set as `record`, a template."""
    names = ("form", "reading", "literal", "meaning")
    fields = [dict(zip(names, idiom, strict=True)) for idiom in IDIOMS]
    return "\n".join(record.format(number=number, **own) for number, own in enumerate(fields, 1))


@pytest.mark.parametrize(
    "record",
    [
        "{form} {reading} (lit. {literal}) {meaning}",
        '{reading} {form} – "{literal}" — {meaning}',
        "{form} {reading}\nMeaning: (lit. {literal}) {meaning}\n",
        "No. {number} {form} {reading} – {literal} → {meaning}",
        "{form} {reading}\n(lit. {literal}) {meaning} (p.\n23{number}) ◇ 他真是{form}。 He is like that.\n",
        "{form} {reading}\nWord for word: {literal}\nMeaning: {meaning} → 1{number}\n",
        "{form} {reading} '{literal}': {meaning}\n",
        '{form} {reading} {meaning}, literally "{literal}"',
        "{form} {reading} LITERAL {literal} MEANING {meaning}\n",
        "{form} {reading} 直译: {literal} 英译: {meaning}\n",
        "{form} {reading} id. {meaning} (lit. {literal})",
    ],
)
def test_the_literal_gloss_and_a_page_reference_stay_out_of_the_meaning(record):
    found = [each for each in parse(book_of(record)) if each.headword]
    read = [(each.headword.form, each.reading, each.literal, each.senses[0].text) for each in found]
    assert read == IDIOMS
    assert not any(each.is_doubtful for each in found)


def test_a_page_reference_before_an_example_is_no_part_of_the_sense():
    page = book_of("{form} {reading} {meaning} (p. 2{number}) ▶ 他真是{form}。 He is like that.")
    assert entries(page) == {form: [meaning] for form, _, _, meaning in IDIOMS}


def test_english_goes_to_the_headword_that_it_renders():
    page = "Animals\n" + book_of("{literal}\n{form} {reading}\nSource: Zhuangzi") + "\nPlants"
    assert list(entries(page).items())[1:] == [(form, [literal]) for form, _, literal, _ in IDIOMS[1:]]


def test_a_spelling_in_brackets_may_wrap():
    page = LABELLED.replace("守株待兔 shǒu zhū dài tù", "对牛弹琴 (對牛\n彈琴) duì niú tán qín")
    second = parse(page)[1]
    assert (second.headword.form, second.spellings) == ("对牛弹琴", ["對牛彈琴"])


def test_a_gloss_before_its_headword_keeps_its_article():
    found = entries(book_of("{number}. {meaning} {form} {reading}"), order=("gloss", "headword", "reading"))
    assert found == {form: [meaning] for form, _, _, meaning in IDIOMS}


def test_a_misread_marker_of_examples_is_no_part_of_the_sense():
    page = book_of("{form} {meaning} ◇ 他真是{form}。 He is like that.").replace("luck ◇", "luck 0")
    assert entries(page, order=("headword", "gloss"), examples="◇")["守株待兔"] == ["trust to luck"]


def test_italics_alone_may_set_off_the_literal_gloss():
    page = page_of(book_of("{form} {reading} {literal} {meaning}\n"))
    for line, (_, _, literal, _) in zip(page.lines, IDIOMS, strict=True):
        start = line.text.index(literal)
        line.italic = list(range(start, start + len(literal)))
    assert entries(page) == {form: [meaning] for form, _, _, meaning in IDIOMS}


def test_italics_set_off_the_literal_gloss_within_a_table_s_cell():
    page = page_of(book_of("{form}      {meaning}\n              {literal}\n"))
    for line in page.lines:
        if any(line.text == literal for _, _, literal, _ in IDIOMS):
            line.italic = list(range(len(line.text)))
    found = parse(page.model_copy(update={"exact": True}), layout="table")
    assert [(each.literal, [sense.text for sense in each.senses]) for each in found] == [
        (literal, [meaning]) for _, _, literal, meaning in IDIOMS
    ]


def test_a_column_of_definitions_is_not_taken_for_the_headwords():
    definition = ["形容心情", "十分急切", "使人难以", "捉摸不定"]
    rows = []
    for number, (form, _, _, meaning) in enumerate(IDIOMS):
        rows.append(f"{form}     {'甲乙丙丁戊己庚辛'[number]}比喻做     {meaning}")
        rows += [f"             {line}{'甲乙丙丁戊己庚辛'[number]}" for line in definition]
    assert entries("\n".join(rows)) == {form: [meaning] for form, _, _, meaning in IDIOMS}


def test_a_headword_may_have_an_ellipsis_or_be_glued_to_its_kana():
    assert "与……密不可分" in entries("道德 morality\n与……密不可分 be closely tied to\n电话 telephone")
    found = parse(
        "いっせきにちょう一石二鳥 two ends at once\nじごうじとく自業自得 just deserts", language="ja"
    )
    assert [(each.headword.form, each.reading) for each in found] == [
        ("一石二鳥", "いっせきにちょう"),
        ("自業自得", "じごうじとく"),
    ]


def test_a_sense_that_goes_on_after_a_short_line_is_doubted():
    page = """
画蛇添足 gild the lily
  a snake with feet
守株待兔 trust to luck and to a windfall, and do no work of any kind for
  a living
"""
    assert [each.is_doubtful for each in parse(page, order=("headword", "gloss"))] == [True, False]


def test_a_record_that_has_swallowed_the_next_is_doubted():
    merged = LABELLED + "かなうつ\nMeaning: a small pond\n"
    *others, last = parse(merged)
    assert '"かなうつ" may be the headword of the translation after it' in last.block.warnings
    assert not any(each.is_doubtful for each in others)
