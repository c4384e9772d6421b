"""Fit the weights of `idiomkit evaluate` to the translations of `quality_data`.

    python benchmarks/fit_quality.py

It needs scikit-learn, and rewrites idiomkit/evaluation/scoring/weights.json.
"""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import quality_data as data
from sklearn.linear_model import LogisticRegression

from idiomkit.dataset.search.finder import Finder
from idiomkit.evaluation.entailment.model import entailment
from idiomkit.evaluation.scoring import weights
from idiomkit.evaluation.scoring.alignment import alignment_signals
from idiomkit.evaluation.scoring.evident import evident
from idiomkit.evaluation.scoring.examining import examine_rendering
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD
from idiomkit.evaluation.scoring.questions import answer_signals, questions_in
from idiomkit.evaluation.scoring.spans import word_signals
from idiomkit.evaluation.scoring.weights import Labelling, Linear, Weights

STRENGTH = 0.1  # scikit-learn's C, on standardised signals
GOLDS, NEGATED_GOLDS, FEW_SHOTS = 1800, 300, 1500
# Good and bad examples weigh the same in all. An example of these kinds counts so much beside a machine's.
KIND_WEIGHTS = {"gold": 0.5, "few-shot": 0.5, "deleted": 0.3, "denied": 0.2}
KIND_WEIGHTS |= dict.fromkeys(["paraphrase", "opposite", "near-miss", "negated", "unrelated"], 0.25)
# They say nothing of a bare translation's meaning, but tell a literal error, or a span of mere grammar.
STYLE = ("length", "fluency")
# The cuts. Not all of these translations are faithful, and a cut that passed more would pass many errors.
GOLD_PASSED, FEW_SHOT_PASSED = 0.825, 0.895
FALSE_OMISSIONS = 0.01  # the share of sentences that render their idiom, and may be called omissions
HASTY = 0.01  # the share of labels that may differ for want of a second round
LOST_LINES = 0.03  # the share of people's translations, freer than machines', taken for another line's
PARALLEL = (  # Chinese lines and their English: news, and the loose subtitles of CIBB
    ("wmt21/newstest2021.zh-en.src.zh", "wmt21/newstest2021.zh-en.ref.A.en"),
    ("wmt21/newstest2021.en-zh.ref.A.zh", "wmt21/newstest2021.en-zh.src.en"),
    ("cibb/idiom_blacklist.src.zh.txt", "cibb/idiom_blacklist.ref.en.txt"),
)


class RememberingModel:
    """Folds meet the same texts."""

    def __init__(self):
        self.known = {}

    def answers(self, questions):
        questions = list(questions)
        self.known |= entailment().answers(each for each in questions if each not in self.known)
        return {each: self.known[each] for each in questions}


MODEL = RememberingModel()


def in_span(translation, span):
    start = translation.find(span)
    return np.array([start <= word.start() < start + len(span) for word in WORD.finditer(translation)])


def _regression(signals, truth, counts=None):
    """`signals` has a dictionary for each example. One that it lacks counts as average."""
    names = sorted({name for row in signals for name in row})
    table = np.array([[row.get(name, np.nan) for name in names] for row in signals])
    means, spreads = np.nanmean(table, axis=0), np.nanstd(table, axis=0)
    model = LogisticRegression(C=STRENGTH, max_iter=1000)
    model.fit(np.nan_to_num((table - means) / spreads), truth, counts)
    terms = zip(means.round(4).tolist(), (model.coef_[0] / spreads).round(4).tolist(), strict=True)
    return Linear(bias=round(float(model.intercept_[0]), 4), terms=dict(zip(names, terms, strict=True)))


def _odds(linear, signals):
    return np.array([linear.log_odds(row) for row in signals])


def _saying_yes_to(share, signals, linear):
    """The regression, with its cut moved so that it says yes to that share of these examples."""
    cut = float(np.quantile(_odds(linear, signals), 1 - min(1, share)))
    return Linear(bias=round(linear.bias - cut, 4), terms=linear.terms)


def _meaning(example):
    return Meaning(example.rendering.idiom, "en", without_gold=example.rendering.is_gold)


def fit_span(sentences):
    words, truth = [], []
    for each in sentences:
        columns = word_signals(_meaning(each), each.rendering.context, each.rendering.translation)
        words += [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        truth += in_span(each.rendering.translation, each.span).tolist()
    return _regression(words, truth)


@cache
def fit_alignment():
    """The regression that tells a line's translation from the next line's, and its cut for one line."""
    finder = Finder.of(data.catalogue().idioms.values())
    own, next_lines = [], []
    for chinese, english in PARALLEL:
        translations = data.lines_of(english)
        for source, translation, following in zip(
            data.lines_of(chinese), translations, translations[1:], strict=False
        ):
            for hit in finder.find(source)[:1]:
                source = f"{source[: hit.start]} {source[hit.end :]}"
            own.append(alignment_signals(source, translation))
            next_lines.append(alignment_signals(source, following))
    own, next_lines = list(filter(None, own)), list(filter(None, next_lines))
    linear = _regression(own + next_lines, [True] * len(own) + [False] * len(next_lines))
    return linear, round(float(np.quantile(_odds(linear, own), LOST_LINES)), 2)


def _decisive(first_odds, second_odds):
    """The lowest log-odds beyond which the second round seldom changes a label."""
    changed = abs(first_odds[(first_odds >= 0) != (second_odds >= 0)])
    return round(float(np.sort(changed)[-1 - int(HASTY * len(first_odds))]), 2)


def fit_labelling(examples, examined, so_far, faithful, passed, unused=()):
    """`passed` is the share of the examples of the kind `faithful` that are to be good."""
    settled = [evident(each, so_far) for each in examined]
    own = [label for each, label in zip(examples, settled, strict=True) if each.kind == faithful]
    to_pass = passed * len(own) - sum(each.label == "good" for each in own if each)

    asked = [place for place, assessment in enumerate(settled) if not assessment]
    kinds, labels = (np.array([getattr(examples[at], name) for at in asked]) for name in ("kind", "label"))
    examined, good, anchors = [examined[at] for at in asked], labels == "good", kinds == faithful
    counts = np.array([KIND_WEIGHTS.get(kind, 1.0) for kind in kinds])
    counts[~good] *= counts[good].sum() / counts[~good].sum()
    answers = MODEL.answers(questions_in(own for each in examined for own in each.rounds))

    def after(rounds):
        measured = (each.signals | answer_signals(each.rounds[:rounds], answers) for each in examined)
        signals = np.array([{name: row[name] for name in row if name not in unused} for row in measured])
        linear = _saying_yes_to(to_pass / anchors.sum(), signals[anchors], _regression(signals, good, counts))
        return linear, _odds(linear, signals)

    (first, first_odds), (second, second_odds) = after(1), after(2)

    # Among the errors of machines, as many are to be called literal as were labelled so.
    real, errors = np.isin(kinds, ("google", "deepl", "news")), second_odds < 0
    signals = np.array([each.signals for each in examined])
    literal = _regression(signals[real], labels[real] == "literal")
    literal = _saying_yes_to(np.mean(labels[real & ~good] == "literal"), signals[real & errors], literal)
    return Labelling(first=first, decisive=_decisive(first_odds, second_odds), second=second, literal=literal)


def fit_omitted(examples, examined):
    signals = np.array([each.omission for each in examined])
    omitted = np.array([each.label == "omitted" for each in examples])
    return _saying_yes_to(FALSE_OMISSIONS, signals[~omitted], _regression(signals, omitted))


def training_examples():
    """Real omissions and negations are too few to learn from, so good sentences are spoilt to make more."""
    news = data.news()
    sound = [data.without_reference(each) for each in news if each.label == "good"]
    golds = data.golds(GOLDS, unseen=False)
    return [
        *data.machines(),
        *(each for each in data.probes() if each.kind != "shuffled"),
        *golds,
        *map(data.negated, golds[:NEGATED_GOLDS]),
        *news,
        *(data.without_reference(each) for each in news),
        *(data.with_span_replaced(each, "", "deleted", "omitted") for each in sound),
        *(data.with_span_replaced(each, f"not {each.span}", "denied", "wrong") for each in sound),
        *data.few_shot(FEW_SHOTS, unseen=False),
    ]


def fit(examples):
    span = fit_span([each for each in examples if each.kind == "news" and each.rendering.context.reference])
    aligned, least_aligned = fit_alignment()
    so_far = Weights.model_construct(span=span, aligned=aligned, least_aligned=least_aligned)

    def examine(some):
        """Of several senses, the one most like the dictionary's is the likeliest to be what was labelled."""
        examined = (examine_rendering(_meaning(each), each.rendering, span) for each in some)
        return [max(senses, key=lambda sense: sense.signals["overlap"]) for senses in examined]

    bare = [each for each in examples if not each.rendering.context]
    sentences = [each for each in examples if each.rendering.context]
    # Where the source has a negation too, an added one is not part of the span, and no error.
    pairs = zip(sentences, examine(sentences), strict=True)
    pairs = [(each, own) for each, own in pairs if each.kind != "denied" or "not" in own.phrase.words]
    sentences, examined = zip(*pairs, strict=True)
    return Weights(
        bare=fit_labelling(bare, examine(bare), so_far, "gold", GOLD_PASSED, STYLE),
        in_sentence=fit_labelling(sentences, examined, so_far, "few-shot", FEW_SHOT_PASSED),
        span=span,
        omitted=fit_omitted(sentences, examined),
        aligned=aligned,
        least_aligned=least_aligned,
    )


if __name__ == "__main__":
    text = json.dumps(fit(training_examples()).model_dump(), indent=1)
    a_term_a_line = re.sub(r"\[\s+(\S+)\s+(\S+)\s+\]", r"[\1 \2]", text)
    Path(str(weights.FILE)).write_text(a_term_a_line + "\n", encoding="utf-8")
