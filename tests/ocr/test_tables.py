"""A table's rows are found alike for both parsers, however its cells are aligned and wrapped."""

import random

import pytest

from idiomkit.collectors.web.browser import chromium
from idiomkit.ocr.choosing.meaning import agreement_of
from idiomkit.ocr.job import read_scans
from idiomkit.ocr.keeping.evidence import Crop
from idiomkit.ocr.overrides import Overrides
from tests.ocr.conftest import stored
from tests.ocr.typed import entries, parse

ROWS = [
    ("画蛇添足", "畫蛇添足", "gild the lily"),
    ("塞翁失马，焉知非福", "塞翁失馬，焉知非福", "a blessing in disguise; a loss may prove to be a gain"),
    ("对牛弹琴", "對牛彈琴", "preach to deaf ears; address the wrong audience; cast pearls before swine"),
    ("井底之蛙", "井底之蛙", "a person of narrow views"),
    ("有钱能使鬼推磨", "有錢能使鬼推磨", "money talks; with money you can get anything done"),
    ("亡羊补牢", "亡羊補牢", "better late than never"),
    ("一举两得", "一舉兩得", "kill two birds with one stone; do two things at a stroke; gain twice"),
    ("半途而废", "半途而廢", "give up halfway; leave a thing unfinished"),
    ("马到成功", "馬到成功", "win instant success"),
    ("守口如瓶", "守口如瓶", "keep one's mouth shut; guard a secret closely; breathe not a word"),
]  # fmt: skip
GLOSSES = {form: gloss.split("; ") for form, _, gloss in ROWS}
HEADWORD_CELLS = {
    "wrapped": "<div style='width: 5.5em'>{form}</div>",
    "named twice": "<nobr>{form}<br>{traditional}</nobr>",
}
BY_THE_RULES = Overrides(order=("headword", "gloss"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def printed(browser, path, headword, alignment, **size):
    cells = (
        f"<tr><td>{number}<td>{headword.format(form=form, traditional=traditional)}<td width=170>{gloss}"
        for number, (form, traditional, gloss) in enumerate(ROWS, 1)
    )
    page = browser.new_page()
    css = f"td {{ padding: .3em .9em; vertical-align: {alignment}; font: 10pt/1.4 'Noto Serif CJK SC' }}"
    page.set_content(f"<meta charset=utf-8><style>{css}</style><table>{''.join(cells)}</table>")
    page.pdf(path=path, **size)
    return path


@pytest.mark.parametrize("overrides", [None, BY_THE_RULES], ids=["either parser", "rules"])
@pytest.mark.parametrize("alignment", ["top", "middle", "bottom"])
@pytest.mark.parametrize("headword", HEADWORD_CELLS)
def test_each_headword_gets_its_own_cell(dataset, browser, tmp_path, headword, alignment, overrides):
    book = printed(browser, tmp_path / "table.pdf", HEADWORD_CELLS[headword], alignment)
    read_scans(dataset, book, overrides=overrides)
    assert stored(dataset) == list(GLOSSES.items())


def test_a_row_goes_on_over_the_page():
    first = """
Idiom       Literal               Meaning
画蛇添足    add feet to a snake   gild the lily
守株待兔    wait for a hare       trust to luck
对牛弹琴    play to a cow         preach to deaf ears; address
"""
    second = """
                                  the wrong audience
井底之蛙    a frog in a well      a person of narrow views
亡羊补牢    mend the fold         better late than never
"""
    found = entries(first, second)
    assert found["对牛弹琴"] == ["preach to deaf ears", "address the wrong audience"]
    assert found["井底之蛙"] == ["a person of narrow views"]


def test_the_crop_of_a_row_that_goes_on_has_all_its_cells():
    first = """
Idiom       Meaning                        Note
画蛇添足    gild the lily                  common
对牛弹琴    preach to deaf ears; address   rude
"""
    second = """
            the wrong audience
井底之蛙    a person of narrow views       common
亡羊补牢    better late than never         formal
"""
    (row,) = (each for each in parse(first, second) if each.headword and each.headword.form == "对牛弹琴")
    on_first, on_second = Crop(row.block.cells).parts.values()
    assert on_first[0] == 0 < on_second[0] < on_second[2] < on_first[2]


def test_the_longest_headword_of_a_list_does_not_swallow_the_next():
    words = {
        "光的反射定律": "the laws of reflection",
        "入射光线": "incident ray",
        "镜子": "mirror",
        "透镜": "lens",
    }
    page = "\n".join(f"{form}{'  ' * (8 - len(form))}{gloss}" for form, gloss in words.items())
    assert entries(page) == {form: [gloss] for form, gloss in words.items()}


def test_a_column_of_wrapped_examples_is_not_taken_for_the_headwords():
    rows = {
        "형설지공": "hard study",
        "안분지족": "being content",
        "전광석화": "in a flash",
        "사면초가": "surrounded",
    }
    example = ["그는 오랜 세월", "끝에 마침내 뜻을", "이루었다."]
    page = "".join(
        f"{form}   {gloss:<16}{form} 끝에\n" + "".join(f"{'':<27}{line}\n" for line in example)
        for form, gloss in rows.items()
    )
    assert entries(page, language="ko") == {form: [gloss] for form, gloss in rows.items()}


def test_two_spellings_of_a_headword_agree_once():
    assert agreement_of(parse("图书馆 library\n圖書館 library\n电话 telephone"), "zh") == (2, 2, 2)


@pytest.mark.parametrize("seed", range(20))
def test_no_line_of_a_table_is_lost_or_read_twice(seed):
    chance, lines = random.Random(seed), []
    for form, _, gloss in chance.sample(ROWS, 6):
        words = gloss.split()
        cell = [" ".join(words[start : start + 3]) for start in range(0, len(words), 3)]
        level = chance.randrange(len(cell))
        for at, line in enumerate(cell):
            head = form if at == level else ""
            lines.append(f"{head}{'  ' * (11 - len(head))}{line}")
    page = "\n".join(lines)
    read = [cell.text for each in parse(page, layout="table") for cell in each.block.cells]
    assert sorted("".join(read).replace(" ", "")) == sorted("".join(page.replace("，", ",").split()))
