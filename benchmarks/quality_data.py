"""The translations that the scorer is fitted to and measured on, all of PETCI's idioms."""

import csv
import json
import random
import tempfile
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from _measure import OUTSIDE_DATA

import idiomkit
from idiomkit.dataset.loading import load_catalogue
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.sentences import from_corpus

LABELLED = OUTSIDE_DATA / "quality"
WMT22 = OUTSIDE_DATA / "corpora/wmt22/generaltest2022.zh-en"
FEW_SHOT = 2  # its place among the translations of a sentence by GPT-4


class Example(NamedTuple):
    kind: str
    rendering: Rendering
    label: str
    span: str = ""


@cache
def _folder():
    return tempfile.TemporaryDirectory()


@cache
def petci():
    """A dataset that lasts as long as the process."""
    dataset = idiomkit.create_dataset(_folder().name)
    idiomkit.import_file(dataset, OUTSIDE_DATA / "petci/raw.json")
    return dataset


@cache
def catalogue():
    return load_catalogue(petci())


@cache
def idioms_by_form():
    return {form: idiom for idiom in catalogue().idioms.values() for form in (idiom.form, *idiom.aliases)}


def rows(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def lines_of(name):
    return (OUTSIDE_DATA / "corpora" / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def _is_unseen(idiom):
    """Nothing is fitted to the gold or the GPT-4 sentences of half of the idioms."""
    return zlib.crc32(idiom.form.encode()) % 2 == 1


def _bare(kind, form, text, label):
    return Example(kind, Rendering(kind, idioms_by_form()[form], text), label)


def machines():
    """Google's and DeepL's translations of bare idioms."""
    labelled = rows(LABELLED / "idioms.jsonl")
    return [_bare(row["system"], row["idiom"], row["translation"], row["label"]) for row in labelled]


def probes():
    """Translations that were written to mislead a count of words."""
    return [
        _bare(row["kind"], row["idiom"], row["translation"], "good" if row["good"] else "wrong")
        for row in rows(LABELLED / "probes.jsonl")
    ]


def _own_rows(name):
    """They are model-labelled, and nothing is fitted to them."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def unseen_machines():
    examples = []
    for row in _own_rows("quality_labels.tsv"):
        for engine in ("google", "deepl"):
            text = idioms_by_form()[row["idiom"]].results[engine][0].translations[0]
            kind = f"{engine}'s {'good ones' if row[engine] == 'good' else 'errors'}"
            examples.append(_bare(kind, row["idiom"], text, row[engine]))
    return examples


def unseen_probes():
    return [
        _bare(kind, row["idiom"], row[kind], "good" if kind == "paraphrase" else "wrong")
        for row in _own_rows("quality_probes.tsv")
        for kind in ("paraphrase", "opposite", "near-miss")
    ]


def golds(count, *, unseen):
    examples = []
    for idiom in catalogue().idioms.values():
        gold, *others = dictionary_translations(idiom, "en") or [""]
        if others and _is_unseen(idiom) == unseen:
            examples.append(Example("gold", Rendering("gold", idiom, gold, is_gold=True), "good"))
    return random.Random(0).sample(examples, count)


def news():
    """Five online systems' translations of WMT22, with its reference."""
    systems = {path.stem: path for path in sorted((LABELLED / "wmt22").iterdir())}
    found = from_corpus(catalogue(), f"{WMT22}.src.zh", systems, f"{WMT22}.ref.A.en", None)
    by_place = {(each.system, each.context.line, each.idiom.id): each for each in found}
    examples = []
    for row in rows(LABELLED / "wmt22.jsonl"):
        rendering = by_place[row["system"], row["line"], idioms_by_form()[row["idiom"]].id]
        examples.append(Example("news", rendering, row["label"], row["span"]))
    return examples


def few_shot(count, *, unseen):
    """GPT-4's few-shot translations of sentences, nearly all of which are faithful."""
    examples = []
    for row in rows(OUTSIDE_DATA / "gpt4/translations.jsonl"):
        idiom, start = idioms_by_form().get(row["idiom"]), row["sentence"].find(row["idiom"])
        if row["language"] == "zh" and idiom and start >= 0 and _is_unseen(idiom) == unseen:
            context = Context(row["sentence"], start, start + len(row["idiom"]))
            rendering = Rendering("few-shot", idiom, row["translations"][FEW_SHOT], context)
            examples.append(Example("few-shot", rendering, "good"))
    return random.Random(0).sample(examples, count)


def without_reference(example):
    context = example.rendering.context._replace(reference="")
    return example._replace(rendering=example.rendering._replace(context=context))


def with_span_replaced(example, text, kind, label):
    translation = example.rendering.translation.replace(example.span, text)
    return Example(kind, example.rendering._replace(translation=translation), label)


def negated(gold):
    """To be scored against the whole dictionary."""
    return _bare("negated", gold.rendering.idiom.form, f"not {gold.rendering.translation}", "wrong")
