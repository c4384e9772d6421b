"""How well the scorers of `idiomkit evaluate` agree with the two sets that people labelled.

    python benchmarks/people.py

It needs the `models` extra. Nothing was fitted to them.
An idiom that PETCI lacks has no dictionary translation, and is left out.
"""

import json
import tempfile

import numpy as np
from _measure import SHARED
from sacrebleu import sentence_chrf

import idiomkit
from idiomkit._bootstrap import middle_95
from idiomkit.dataset.catalogue import load_catalogue
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import ModelScorer, Scorer

GOOD_RATING = 3.5  # of 5, as the annotators' mean
FLAGS_FOR_BAD = 2  # of three raters
RESAMPLES = 1000


def labelled_sets():
    """By the set's name, its rows, each with whether people found the translation good."""
    feng, mqm = (
        list(map(json.loads, (SHARED / "data/quality/people" / name).read_bytes().splitlines()))
        for name in ("feng-zhen.jsonl", "mqm-wmt23-zhen-idioms.jsonl")
    )
    rated = [(row, np.mean(row["idiom_meaning"]) >= GOOD_RATING) for row in feng]
    return {
        "Feng, bare idioms": [(row, good) for row, good in rated if not row["sentence"]],
        "Feng, sentences": [(row, good) for row, good in rated if row["sentence"]],
        "MQM, WMT23": [(row, row["raters_flagging"] < FLAGS_FOR_BAD) for row in mqm],
    }


def rendering(row, idiom):
    if not (sentence := row["sentence"]):
        return Rendering(row["system"], idiom, row["translation"])
    start = max(sentence.find(row["idiom"]), 0)
    return Rendering(
        row["system"], idiom, row["translation"], Context(sentence, start, start + len(row["idiom"]))
    )


def auc(good, scores):
    return (np.sign(scores[good, None] - scores[~good]).mean() + 1) / 2


def with_interval(good, scores, idioms):
    """The AUC, and its 95% interval from resampling the idioms."""
    random = np.random.default_rng(0)
    groups = [np.flatnonzero(idioms == idiom) for idiom in np.unique(idioms)]
    resampled = []
    for _ in range(RESAMPLES):
        draw = np.concatenate([groups[at] for at in random.integers(len(groups), size=len(groups))])
        if good[draw].any() and not good[draw].all():
            resampled.append(auc(good[draw], scores[draw]))
    low, high = middle_95(resampled)
    return f"{auc(good, scores):.2f} ({low:.2f}–{high:.2f})"


def chrf(each):
    return sentence_chrf(each.translation, dictionary_translations(each.idiom, "en")).score


def petci_idioms():
    with tempfile.TemporaryDirectory() as folder:
        dataset = idiomkit.create_dataset(folder)
        idiomkit.import_file(dataset, SHARED / "data/petci/raw.json")
        return {idiom.form: idiom for idiom in load_catalogue(dataset).idioms.values()}


if __name__ == "__main__":
    by_form, scorers = petci_idioms(), [Scorer(), ModelScorer()]
    print("| Set | Items | Idioms | AUC | With the model | chrF's AUC |")
    for name, pairs in labelled_sets().items():
        known = [(row, good) for row, good in pairs if row["idiom"] in by_form]
        renderings = [rendering(row, by_form[row["idiom"]]) for row, _ in known]
        good = np.array([good for _, good in known])
        idioms = np.array([row["idiom"] for row, _ in known])
        ours = " | ".join(
            with_interval(good, np.array([item.score for item in scorer.score(renderings, "en")]), idioms)
            for scorer in scorers
        )
        baseline = auc(good, np.array([chrf(each) for each in renderings]))
        print(f"| {name} | {len(known)} | {len(set(idioms))} | {ours} | {baseline:.2f} |")
