"""Made-up idiom dictionaries in the manner of published ones, with one layout each. Needs the outside data.

The layouts are in ocr_editions.toml. The Korean ones pair Korean idioms with the English of Chinese ones.
"""

import json
import random
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from html import escape
from pathlib import Path

from benchmarks._measure import OUTSIDE_DATA
from benchmarks.ocr_handbooks import STORIES
from benchmarks.ocr_records import CITATIONS, DEFINITIONS, FONTS, USAGES, Book, Idiom, idioms_of, sentences_of
from idiomkit.languages.glossary import glosses
from idiomkit.languages.han import convert

LOOKS = {
    "hanging": "p { padding-left: 1.2em; text-indent: -1.2em; margin: .15em 0 }",
    "columns": "main { columns: 2; column-gap: 1.8em }",
    "justified": "body { text-align: justify; hyphens: auto }",
    "sections": "p { margin: 0 } section { margin: .7em 0 }",
    "ruled": "td { border: 1px solid; padding: .2em .4em; font-size: 9pt; vertical-align: top }"
    "table { border-collapse: collapse } tr { break-inside: avoid }",
}
NUMBERS = {"①": list("①②③④⑤⑥"), "1.": [f"{number}." for number in range(1, 7)]}
REGIONS = {"zh": "SC", "ja": "JP", "ko": "KR"}


@dataclass
class Edition:
    entry: str
    language: str = "zh"
    divider: str = "; "
    looks: list[str] = field(default_factory=list)
    css: str = ""
    unseen: bool = False


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
EDITIONS = {name: Edition(**values) for name, values in _LISTED.items()}


@cache
def _idioms(language: str) -> list[Idiom]:
    """The Chinese ones have up to six of PETCI's translations, with their remarks and capitals."""
    if language == "ja":
        return idioms_of("ja")
    if language == "ko":
        forms = dict.fromkeys(each["idiom"] for each in sentences_of("ko"))
        return [replace(idiom, form=form) for form, idiom in zip(forms, idioms_of("zh"), strict=False)]
    senses = {}
    for each in json.loads((OUTSIDE_DATA / "petci/raw.json").read_bytes()):
        senses[each["chinese"]] = [text for text in each["book"] if not set(text) & set(";/")][:6]
    return [replace(idiom, senses=senses.get(idiom.form) or idiom.senses) for idiom in idioms_of("zh")]


def _meaning(senses: list[str], divider: str) -> str:
    if divider in NUMBERS and len(senses) > 1:
        return " ".join(map(" ".join, zip(NUMBERS[divider], senses, strict=False)))
    return divider.join(senses)


def _fields(idiom: Idiom, edition: Edition, chance: random.Random) -> dict[str, object]:
    sentence = chance.choice(sentences_of(edition.language))
    meaning = escape(_meaning(idiom.senses, edition.divider))
    characters = [char for char in idiom.form if char.isalpha()]
    syllables = zip(characters, idiom.reading.split(), strict=False)
    return {
        "form": idiom.form,
        "traditional": convert(idiom.form, "s2t"),
        "reading": idiom.reading,
        "ruby": "".join(f"<ruby>{char}<rt>{syllable}</rt></ruby>" for char, syllable in syllables),
        "meaning": meaning,
        "meaning_capital": meaning[0].upper() + meaning[1:],
        "first": escape(idiom.senses[0]),
        "items": "".join(f"<li>{escape(sense)}" for sense in idiom.senses),
        "literal": idiom.literal,
        "literal_capital": idiom.literal.capitalize(),
        "characters": " – ".join(sense for char in characters for sense in glosses(char)[:1]),
        "example": sentence["sentence"].replace(sentence["idiom"], idiom.form),
        "tilde": sentence["sentence"].replace(sentence["idiom"], "～"),
        "english": escape(sentence["translations"][0]),
        "others": [each.form for each in chance.sample(_idioms(edition.language), 3)],
        "definition": chance.choice(DEFINITIONS),
        "usage": chance.choice(USAGES),
        "story": chance.choice(STORIES),
        "citation": chance.choice(CITATIONS[:4]),
        "leader": "." * 200,
    }


def _truth(idiom: Idiom, edition: Edition) -> dict[str, object]:
    """The headword is the first that is printed, and the translations are all that is set as one."""
    has_traditional_first = "{traditional}" in edition.entry.partition("{form}")[0]
    senses = idiom.senses
    if "{first}" in edition.entry:
        senses = senses[:1]
    elif edition.divider == ", ":
        senses = [", ".join(senses)]
    elif "{literal_capital}; {meaning}" in edition.entry:
        senses = [idiom.literal, *senses]
    return {
        "headword": convert(idiom.form, "s2t") if has_traditional_first else idiom.form,
        "glosses": senses,
    }


def make_edition(name: str, entries: int) -> Book:
    return set_in(EDITIONS[name], random.Random(name), entries)


def set_in(edition: Edition, chance: random.Random, entries: int) -> Book:
    idioms = chance.sample(_idioms(edition.language), entries)
    body = "".join(
        edition.entry.format(n=number, **_fields(idiom, edition, chance))
        for number, idiom in enumerate(idioms, 1)
    )
    if body.startswith("<tr>"):
        body = f"<table>{body}</table>"
    font = chance.choice(FONTS).format(REGIONS[edition.language])
    css = "".join([f"body {{ font: 10pt/1.4 {font} }}", *map(LOOKS.get, edition.looks), edition.css])
    html = f'<html lang="{edition.language}"><meta charset="utf-8"><style>{css}</style><main>{body}</main>'
    return Book(edition.language, "", html, [_truth(idiom, edition) for idiom in idioms])
