"""Signals from a model of entailment: whether a rendering and the dictionary's senses say the same."""

from collections.abc import Callable, Sequence

import numpy as np

from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Phrase

# For each premise and hypothesis, the log-probabilities of entailment and of contradiction
Entails = Callable[[Sequence[tuple[str, str]]], np.ndarray]

_NEAREST_SENSES = 3  # each costs two passes of the model, and a fourth adds nothing


def _pairs(meaning: Meaning, rendering: Phrase) -> list[tuple[str, str]]:
    senses = {sense.plain: sense.direction @ rendering.direction for sense in meaning.senses.values()}
    nearest = sorted(senses, key=lambda sense: -senses[sense])[:_NEAREST_SENSES]
    return [(rendering.plain, sense) for sense in nearest]


def entailment_signals(entails: Entails, asked: Sequence[tuple[Meaning, Phrase]]) -> list[dict[str, float]]:
    """The signals of each rendering. The model sees them all at once, and no pair of texts twice."""
    own_pairs = [_pairs(meaning, rendering) for meaning, rendering in asked]
    distinct = sorted({way for pairs in own_pairs for pair in pairs for way in (pair, (pair[1], pair[0]))})
    answers = dict(zip(distinct, entails(distinct), strict=True))
    signals = []
    for pairs in own_pairs:
        entailing, contradicting = np.transpose([answers[text, sense] for text, sense in pairs])
        entailed, contradicted = np.transpose([answers[sense, text] for text, sense in pairs])
        contradictions = (contradicting + contradicted) / 2
        signals.append(
            {
                "entails": float(entailing.max()),
                "entailed": float(entailed.max()),
                "mean_contradiction": float(contradictions.mean()),
                "least_contradiction": float(contradictions.min()),
            }
        )
    return signals
