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
from idiomkit.dataset.search.finder import Finder
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Rendering
from idiomkit.evaluation.scoring import weights
from idiomkit.evaluation.scoring.alignment import alignment_signals
from idiomkit.evaluation.scoring.entailing import entailment_signals
from idiomkit.evaluation.scoring.examining import IN_SENTENCE, examine_rendering
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD
from idiomkit.evaluation.scoring.spans import word_signals
from idiomkit.evaluation.scoring.weights import Linear, Weights
from idiomkit.evaluation.sentences import from_corpus

LABELLED = SHARED / "data/quality"
WMT22 = SHARED / "data/corpora/wmt22/generaltest2022.zh-en"
# The weights for other targets are fitted to the same English texts, taken as an undetermined language.
TARGETS = {"english": "en", "other": "und"}
STRENGTH = 0.1  # scikit-learn's C, on standardised signals
DELETED_WEIGHT = 0.1  # of an omission that is made by deleting a span, beside a labelled example
PARALLEL = (  # Chinese lines and their English: news, and the loose subtitles of CIBB
    ("wmt21/newstest2021.zh-en.src.zh", "wmt21/newstest2021.zh-en.ref.A.en"),
    ("wmt21/newstest2021.en-zh.ref.A.zh", "wmt21/newstest2021.en-zh.src.en"),
    ("cibb/idiom_blacklist.src.zh.txt", "cibb/idiom_blacklist.ref.en.txt"),
)
LOST_LINES = (
    0.03  # the share of people's translations, which are freer than machines', taken for another line's
)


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


def rows(name):
    with (LABELLED / name).open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def labelled(target):
    idioms = idioms_by_form()
    meaning = cache(lambda form: Meaning(idioms[form], target))
    examples = [
        Example(
            Rendering(row["system"], idioms[form], row["translation"]), meaning(form), row["label"], "", {}
        )
        for row in rows("idioms.jsonl")
        for form in [row["idiom"]]
    ]
    systems = {path.stem: path for path in sorted((LABELLED / "wmt22").iterdir())}
    found = from_corpus(catalogue(), f"{WMT22}.src.zh", systems, f"{WMT22}.ref.A.en", None)
    by_place = {(each.system, each.context.line, each.idiom.id): each for each in found}
    for row in rows("wmt22.jsonl"):
        rendering = by_place[row["system"], row["line"], idioms[row["idiom"]].id]
        words = word_signals(meaning(row["idiom"]), rendering.context, rendering.translation)
        examples.append(Example(rendering, meaning(row["idiom"]), row["label"], row["span"], words))
    return examples


def probes():
    """Translations that were written to mislead a count of words. Shuffled ones are left to a rule."""
    idioms = idioms_by_form()
    examples = []
    for row in rows("probes.jsonl"):
        if row["kind"] != "shuffled":
            rendering = Rendering(row["kind"], idioms[row["idiom"]], row["translation"])
            label = "good" if row["good"] else "wrong"
            examples.append(Example(rendering, Meaning(rendering.idiom, "en"), label, "", {}))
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


def _classifier(signals, truth, real, eligible, made_weight=DELETED_WEIGHT):
    """It says yes of as many `eligible` real examples as are true, among bare idioms and in sentences alike.

    A cut at even odds would miss most of a rare class, and so understate every system's rate.
    """
    in_sentence = np.array([IN_SENTENCE in row for row in signals])
    names = sorted({name for row in signals for name in row} - {IN_SENTENCE})
    columns = {name: [row.get(name, np.nan) for row in signals] for name in names}
    mixed = {} if in_sentence.all() else {IN_SENTENCE: in_sentence}
    linear = _regression(columns | mixed, truth, np.where(real, 1, made_weight))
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
def entailment_model():
    """Its answers are kept, since folds meet the same texts."""
    from idiomkit.models.entailment import Entailment

    entails, known = Entailment(), {}

    def remembering(pairs):
        if new := [pair for pair in pairs if pair not in known]:
            known.update(zip(new, entails(new), strict=True))
        return np.array([known[pair] for pair in pairs])

    return remembering


def lines_of(name):
    return (SHARED / "data/corpora" / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")


@cache
def fit_alignment():
    """The regression that tells a line's translation from the next line's, and its cut for one line."""
    finder = Finder.of(catalogue().idioms.values())
    own, next_lines = [], []
    for chinese, english in PARALLEL:
        translations = lines_of(english)
        for source, translation, following in zip(
            lines_of(chinese), translations, translations[1:], strict=False
        ):
            for hit in finder.find(source)[:1]:
                source = f"{source[: hit.start]} {source[hit.end :]}"
            own.append(alignment_signals(source, translation))
            next_lines.append(alignment_signals(source, following))
    own, next_lines = list(filter(None, own)), list(filter(None, next_lines))
    columns = {name: [row[name] for row in own + next_lines] for name in own[0]}
    linear = _regression(columns, [True] * len(own) + [False] * len(next_lines))
    return linear, round(float(np.quantile([linear.log_odds(row) for row in own], LOST_LINES)), 2)


def fit_entailed(examples, made, weights):
    """Add the regressions for a model's signals.

    The `made` probes are bare idioms, and the good among them weigh as much as the bad. A span is less sure
    than a bare translation, so the regression for sentences is fitted without them.
    """
    everything = [*examples, *made]
    best = [
        examine_rendering(each.meaning, each.rendering, weights.span).best(weights.good)
        for each in everything
    ]
    asked = [(each.meaning, evidence.phrase) for each, evidence in zip(everything, best, strict=True)]
    entailments = entailment_signals(entailment_model(), asked)
    signals = [evidence.signals | own for evidence, own in zip(best, entailments, strict=True)]
    good = np.array([each.label == "good" for each in everything])
    real = np.arange(len(everything)) < len(examples)
    bad_per_good = (~good[~real]).sum() / good[~real].sum()
    weights.entailed = _classifier(signals, good, real, real, np.where(good, bad_per_good, 1))
    weights.entailed_in_sentence = _classifier(signals, good, real, real, made_weight=0)


def fit(examples):
    sentences = [each for each in examples if each.words]
    span = _regression(
        {name: np.concatenate([each.words[name] for each in sentences]) for name in sentences[0].words},
        np.concatenate([in_span(each.rendering.translation, each.span) for each in sentences]),
    )
    everything = [*examples, *(without_span(each) for each in sentences if each.span)]
    examined = [examine_rendering(each.meaning, each.rendering, span) for each in everything]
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
    fitted = Weights(span=span, good=good, literal=literal, omitted=omitted)
    if examples[0].meaning.target == "en":
        fitted.aligned, fitted.least_aligned = fit_alignment()
    return fitted


def main():
    fitted = {name: fit(labelled(target)) for name, target in TARGETS.items()}
    fit_entailed(labelled("en"), probes(), fitted["english"])
    text = json.dumps(weights.WEIGHT_SETS.dump_python(fitted, exclude_defaults=True), indent=1)
    compact = text.replace("[\n     ", "[").replace(",\n     ", ", ").replace("\n    ]", "]")
    Path(str(weights.FILE)).write_text(compact + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
