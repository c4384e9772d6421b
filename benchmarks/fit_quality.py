"""Fit the weights of `idiomkit evaluate` to the labelled translations in ../shared/data/quality.

    python benchmarks/fit_quality.py

It needs the `models` extra, and rewrites idiomkit/evaluation/scoring/weights.json.
"""

import json
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from _measure import IDIOMKIT, SHARED, measure
from sklearn.linear_model import LogisticRegression

from idiomkit.dataset.catalogue import load_catalogue
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Rendering
from idiomkit.evaluation.scoring import weights
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD
from idiomkit.evaluation.scoring.scorer import IN_SENTENCE, examine_rendering
from idiomkit.evaluation.scoring.spans import word_signals
from idiomkit.evaluation.scoring.weights import Linear, Weights
from idiomkit.evaluation.sentences import from_corpus

LABELLED = SHARED / "data/quality"
WMT22 = SHARED / "data/corpora/wmt22/generaltest2022.zh-en"
# The weights for other targets are fitted to the same English texts, taken as an undetermined language.
TARGETS = {"english": "en", "other": "und", "model": "en"}
STRENGTH = 0.1  # scikit-learn's C, on standardised signals
DELETED_WEIGHT = 0.1  # of an omission that is made by deleting a span, beside a labelled example


class Example(NamedTuple):
    rendering: Rendering
    meaning: Meaning
    label: str
    span: str
    words: dict  # the signals of each word of a sentence


@cache
def petci():
    """A folder with PETCI imported, which lasts as long as the process."""
    folder = tempfile.TemporaryDirectory()
    measure(*IDIOMKIT, "init", folder.name)
    measure(*IDIOMKIT, "-C", folder.name, "import", SHARED / "data/petci/raw.json")
    return folder


@cache
def catalogue():
    return load_catalogue(Dataset(Path(petci().name)))


def idioms_by_form():
    return {form: idiom for idiom in catalogue().idioms.values() for form in (idiom.form, *idiom.aliases)}


def _rows(name):
    with (LABELLED / name).open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def labelled(target):
    idioms = idioms_by_form()
    meaning = cache(lambda form: Meaning(idioms[form], target))
    examples = [
        Example(
            Rendering(row["system"], idioms[form], row["translation"]), meaning(form), row["label"], "", {}
        )
        for row in _rows("idioms.jsonl")
        for form in [row["idiom"]]
    ]
    systems = {path.stem: path for path in sorted((LABELLED / "wmt22").iterdir())}
    found = from_corpus(catalogue(), f"{WMT22}.src.zh", systems, f"{WMT22}.ref.A.en", None)
    by_place = {(each.system, each.context.line, each.idiom.id): each for each in found}
    for row in _rows("wmt22.jsonl"):
        rendering = by_place[row["system"], row["line"], idioms[row["idiom"]].id]
        words = word_signals(meaning(row["idiom"]), rendering.context, rendering.translation)
        examples.append(Example(rendering, meaning(row["idiom"]), row["label"], row["span"], words))
    return examples


def in_span(translation, span):
    start = translation.find(span)
    return np.array([start <= word.start() < start + len(span) for word in WORD.finditer(translation)])


def without_span(example):
    """Real omissions are too few to learn from, so each labelled span is deleted to make one more."""
    translation = example.rendering.translation.replace(example.span, "")
    return example._replace(rendering=example.rendering._replace(translation=translation), label="omitted")


def _regression(columns, truth, counts=None):
    """NaN stands for a signal that was not measured."""
    table = np.array(list(columns.values()), dtype=float).T
    means, spreads = np.nanmean(table, axis=0), np.nanstd(table, axis=0)
    model = LogisticRegression(C=STRENGTH, max_iter=1000)
    model.fit(np.nan_to_num((table - means) / spreads), truth, counts)
    terms = zip(means.round(4).tolist(), (model.coef_[0] / spreads).round(4).tolist(), strict=True)
    return Linear(bias=round(float(model.intercept_[0]), 4), terms=dict(zip(columns, terms, strict=True)))


def _classifier(signals, truth, real, eligible):
    """It says yes of as many `eligible` real examples as are true, among bare idioms and in sentences alike.

    A cut at even odds would miss most of a rare class, and so understate every system's rate.
    """
    in_sentence = np.array([IN_SENTENCE in row for row in signals])
    names = sorted({name for row in signals for name in row} - {IN_SENTENCE})
    columns = {name: [row.get(name, np.nan) for row in signals] for name in names}
    mixed = {} if in_sentence.all() else {IN_SENTENCE: in_sentence}
    linear = _regression(columns | mixed, truth, np.where(real, 1, DELETED_WEIGHT))
    linear.terms.pop(IN_SENTENCE, None)
    odds = np.array([linear.log_odds(row) for row in signals])
    cuts = [
        np.quantile(odds[part & eligible], max(0, 1 - truth[part].sum() / (part & eligible).sum()))
        for part in (real & ~in_sentence, real & in_sentence)
        if part.any()
    ]
    shift = dict.fromkeys(mixed, (0.0, round(float(cuts[0] - cuts[-1]), 4)))
    return Linear(bias=round(linear.bias - float(cuts[0]), 4), terms=linear.terms | shift)


@cache
def encoder(name):
    """What the weights of this name are used with. Its vectors are kept, since folds meet the same texts."""
    if name != "model":
        return None
    from idiomkit.models.encoder import Encoder

    encode, known = Encoder(), {}

    def remembering(texts):
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts])

    return remembering


def fit(examples, encode=None):
    sentences = [each for each in examples if each.words]
    span = _regression(
        {name: np.concatenate([each.words[name] for each in sentences]) for name in sentences[0].words},
        np.concatenate([in_span(each.rendering.translation, each.span) for each in sentences]),
    )
    everything = [*examples, *(without_span(each) for each in sentences if each.span)]
    examined = [examine_rendering(each.meaning, each.rendering, span, encode) for each in everything]
    likeliest = np.array([each.candidates[0].signals for each in examined])
    labels = np.array([each.label for each in everything])
    real, part = np.arange(len(labels)) < len(examples), np.array([bool(each.words) for each in everything])

    def says_yes(linear, signals):
        return np.array([linear.log_odds(row) >= 0 for row in signals])

    # The span that is scored depends on the weights, so those fitted to the likeliest spans choose it first.
    good = _classifier(likeliest, labels == "good", real, real)
    for _ in range(2):
        best = [each.best(good).signals for each in examined]
        good = _classifier(best, labels == "good", real, real)
    errors = ~says_yes(good, best)
    omitted = _classifier(likeliest[part], labels[part] == "omitted", real[part], errors[part])
    left = errors & ~(part & says_yes(omitted, likeliest))
    literal = _classifier(likeliest[real], labels[real] == "literal", real[real], left[real])
    return Weights(span=span, good=good, literal=literal, omitted=omitted)


def main():
    fitted = {name: fit(labelled(target), encoder(name)) for name, target in TARGETS.items()}
    text = json.dumps(weights.WEIGHT_SETS.dump_python(fitted), indent=1)
    compact = text.replace("[\n     ", "[").replace(",\n     ", ", ").replace("\n    ]", "]")
    Path(str(weights.FILE)).write_text(compact + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
