"""How well `idiomkit evaluate` agrees with the labelled translations, and how long it takes.

    python benchmarks/quality.py [english] [other] [model] [blacklist] [speed] [model-speed]

The first three are the default scorer, its weights for other targets, and `--scorer model`. They are
cross-validated by idiom: an item is scored with weights,
for spans too, that were fitted without any item of its idiom.
"""

import sys
import zlib
from collections import defaultdict
from functools import partial

import numpy as np
from _measure import IDIOMKIT, SHARED, measure
from fit_quality import (
    TARGETS,
    entailment_model,
    fit,
    fit_entailed,
    idioms_by_form,
    in_span,
    labelled,
    petci,
    probes,
    without_span,
)
from sklearn.metrics import f1_score, roc_auc_score

from idiomkit._bootstrap import middle_95, resampled_weights
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Words
from idiomkit.evaluation.scoring.scorer import ModelScorer, Scorer

FOLDS = 5
DELETED = "Sentences whose labelled span is deleted"


def _variants(example):
    if not (context := example.rendering.context):
        return {"Bare idioms": example}
    alone = example._replace(rendering=example.rendering._replace(context=context._replace(reference="")))
    deleted = {DELETED: without_span(alone)} if example.span else {}
    return {"Sentences": alone, "Sentences with references": example, **deleted}


def _fold(example):
    return zlib.crc32(example.meaning.idiom.id.encode()) % FOLDS


def _scorer_without(fold, examples, with_model):
    kept = [each for each in examples if _fold(each) != fold]
    weights, scorer = fit(kept), Scorer()
    if with_model:
        fit_entailed(kept, [each for each in probes() if _fold(each) != fold], weights)
        scorer = ModelScorer()
        scorer.entails = entailment_model()
    scorer.weights = lambda target: weights
    return scorer


def cross_validated(examples, with_model):
    """By setting, each example with its item."""
    settings = defaultdict(list)
    for fold in range(FOLDS):
        scorer = _scorer_without(fold, examples, with_model)
        held = [pair for each in examples if _fold(each) == fold for pair in _variants(each).items()]
        items = scorer.score([each.rendering for _, each in held], examples[0].meaning.target)
        for (title, each), item in zip(held, items, strict=True):
            settings[title].append((each, item))
    return settings


def _auc(truth, scores, idioms):
    groups = np.unique(idioms, return_inverse=True)[1]
    draws = np.concatenate(list(resampled_weights(groups.max() + 1)))[:300]
    low, high = middle_95([roc_auc_score(truth, scores, sample_weight=draw[groups]) for draw in draws])
    return f"{roc_auc_score(truth, scores):.3f} ({low:.2f}–{high:.2f})"


def show_agreement(title, pairs):
    truth = np.array([example.label for example, _ in pairs])
    said, systems, idioms, scores, literal = (
        np.array([getattr(item, name) for _, item in pairs])
        for name in ("label", "system", "idiom_id", "score", "literal")
    )
    print(f"\n{title}: {len(pairs)} items of {len(set(idioms))} idioms")
    print("  AUC, good against the rest   ", _auc(truth == "good", scores, idioms))
    if literal.any():
        print("  AUC, literal against the rest", _auc(truth == "literal", literal, idioms))
    print(
        f"  F1 of the error detector {f1_score(truth != 'good', said != 'good'):.2f}; of each label:", end=""
    )
    print("".join(f" {name} {f1_score(truth == name, said == name):.2f}" for name in sorted(set(truth))))
    if spans := [(each.span, item) for each, item in pairs if each.span]:
        hits = [
            (in_span(item.translation, span) & in_span(item.translation, item.span)).any()
            for span, item in spans
        ]
        print(f"  Spans that overlap the labelled one: {np.mean(hits):.0%}")
    for system in sorted(set(systems)):
        own = systems == system
        print(
            f"  {system}: errors {np.mean(said[own] != 'good'):.1%} "
            f"(labelled {np.mean(truth[own] != 'good'):.1%}), "
            f"literal {np.mean(said[own] == 'literal'):.1%} "
            f"(labelled {np.mean(truth[own] == 'literal'):.1%})"
        )


def agreement(name):
    settings = cross_validated(labelled(TARGETS.get(name, "en")), with_model=name == "model")
    labels = np.array([item.label for _, item in settings.pop(DELETED)])
    for title, pairs in settings.items():
        show_agreement(f"{title} ({name} weights)", pairs)
    print(
        f"\n{DELETED}: {np.mean(labels != 'good'):.0%} are errors, {np.mean(labels == 'omitted'):.0%} omitted"
    )


def blacklist():
    idioms, covered, ours = idioms_by_form(), [], []
    records = (SHARED / "data/corpora/cibb/list_idiom_blacklist.txt").read_text(encoding="utf-8").strip()
    for form, _, _, listed in (record.split("\n") for record in records.split("\n\n")):
        if form in idioms:
            meaning, theirs = Meaning(idioms[form], "en"), Words(listed.removeprefix("X:").split()).stems
            ours.append(stems := set(Words(meaning.literal_words()).stems))
            covered += [(stem in stems, stem in meaning.glosses.stems) for stem in theirs]
    literal, glossed = np.sum(covered, axis=0)
    print(
        f"\nOf CIBB's {len(covered)} blacklist words for the {len(ours)} idioms in PETCI, "
        "our literal words cover "
        f"{literal} ({literal / len(covered):.0%}). {glossed - literal} more gloss a character but are in a "
        f"dictionary translation. We list {np.mean(list(map(len, ours))):.0f} words an idiom."
    )


def speed():
    stats, ours = (measure(*IDIOMKIT, "-C", petci().name, name, "--json") for name in ("stats", "evaluate"))
    print(
        f"\nAll of PETCI: {ours.cpu:.1f} CPU s and {ours.megabytes:.0f} MB, "
        f"{ours.cpu / stats.cpu:.2f} times `stats`"
    )


def model_speed():
    """A thousand items, with the start of the program and the loading of the model."""
    command = [*IDIOMKIT, "-C", petci().name, "evaluate", "--scorer", "model", "--sample", "500", "--json"]
    first, again = measure(*command), measure(*command)
    print(
        f"\n1,000 items with the model: {first.cpu:.1f} CPU s, and {again.cpu:.1f} once their scores are kept"
    )


if __name__ == "__main__":
    parts = {name: partial(agreement, name) for name in (*TARGETS, "model")}
    parts |= {"blacklist": blacklist, "speed": speed, "model-speed": model_speed}
    for name in sys.argv[1:] or parts:
        parts[name]()
