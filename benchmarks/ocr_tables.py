"""Made-up tables of idioms, each with a random choice of columns and alignment. Needs the outside data."""

import random
from dataclasses import replace

from benchmarks.ocr_editions import Edition, set_in
from benchmarks.ocr_records import Book

HEADWORD_CELLS = {
    "zh": ["{form}", "{form}", "{form}<br>{traditional}", "{form}<br><small>{reading}</small>"],
    "ja": ["{form}", "{form}<br><small>{reading}</small>"],
    "ko": ["{form}"],
}
OTHER_COLUMNS = {
    "zh": {"Literal": "{literal}", "Example": "{example}", "释义": "{definition}", "Source": "{citation}"},
    "ja": {"Example": "{example}"},
    "ko": {"Example": "{example}"},
}


def make_table(seed: int, entries: int) -> Book:
    chance = random.Random(seed)
    language = chance.choice(["zh", "zh", "zh", "ja", "ko"])
    headword = chance.choice(HEADWORD_CELLS[language])
    others = list(OTHER_COLUMNS[language].items())
    later = [("Meaning", "{meaning}"), *chance.sample(others, chance.randint(0, min(2, len(others))))]
    chance.shuffle(later)
    columns = [("Idiom", f"<div>{headword}</div>"), *later]
    if language != "ko" and "{reading}" not in headword and chance.random() < 0.7:
        columns.insert(1, ("Reading", "{reading}"))
    if chance.random() < 0.4:
        columns.insert(0, ("No.", "{n}"))

    alignment = chance.choice(["top", "top", "middle", "middle", "bottom"])
    padding = chance.choice([0, 0.15, 0.3, 0.5])
    css = (
        "table { border-collapse: collapse; font-size: 9pt } th { text-align: left }"
        f"td, th {{ padding: {padding}em .6em; vertical-align: {alignment} }}"
        f"td, th {{ border: {chance.choice(['none', '1px solid'])} }}"
        f"tr {{ break-inside: {chance.choice(['avoid', 'auto'])} }}"
        f"div {{ {chance.choice(['white-space: nowrap', 'width: 5.5em'])} }}"
    )
    row = "<tr>" + "".join(f"<td>{cell}" for _, cell in columns)
    book = set_in(Edition(row, language, css=css), chance, entries)
    if chance.random() < 0.5:
        return book
    header = "<tr>" + "".join(f"<th>{name}" for name, _ in columns)
    return replace(book, html=book.html.replace("<table>", f"<table>{header}"))
