"""What is measured on the words that render an idiom. Fitted weights turn these signals into scores."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Phrase, Words, unit
from idiomkit.languages.lexicon import english_bigrams

SAME_WORD = 0.7  # the cosine of "foot" and "feet" is above it, and that of most synonyms below


class Evidence(NamedTuple):
    phrase: Phrase
    signals: dict[str, float]  # one that cannot be measured for this idiom is left out
    nearest: str  # the dictionary's sense that the rendering is most like
    literal: dict[str, str]  # each word that glosses a character and is in no sense, with that character


def overlap(rendering: Phrase, sense: Phrase) -> float:
    """As chrF does, it weighs what the rendering lacks above what it adds."""
    shared = len(rendering.fragments & sense.fragments)
    return 5 * shared / (4 * len(sense.fragments) + len(rendering.fragments))


def _fluency(words: list[str]) -> float:
    known = english_bigrams()
    pairs = [f"{first} {second}" in known for first, second in pairwise(words)]
    return sum(pairs) / len(pairs) if pairs else 1.0


def examine(meaning: Meaning, rendering: Phrase) -> Evidence:
    words = Words(rendering.content)
    likeness = meaning.words.likeness(words)
    overlaps = np.array([overlap(rendering, sense) for sense in meaning.senses.values()])
    recalls = meaning.recall(likeness.max(axis=1))
    signals = {
        "overlap": overlaps.max(),
        "recall": recalls.max(),
        "similarity": meaning.direction @ rendering.direction,
        "length": math.log(len(rendering.words)),
        "fluency": _fluency(rendering.words),
        "senses": math.log(len(meaning.senses)),  # the more there are, the likelier a match by chance
    }
    literal = {}
    if glosses := meaning.glosses:
        matches = glosses.likeness(words) > SAME_WORD
        unsupported = np.where(matches.any(axis=0), 1 - likeness.max(axis=0), 0)
        rendered = {meaning.glossed[place] for place in np.flatnonzero(matches.any(axis=1))}
        signals["characters_rendered"] = len(rendered) / len(meaning.characters)
        signals["literal_words"] = unsupported.mean()
        signals["gloss_similarity"] = unit(glosses.weights @ glosses.directions) @ rendering.direction
        for place in np.flatnonzero(unsupported > 1 - SAME_WORD):
            literal[words.words[place]] = meaning.glossed[matches[:, place].argmax()]
    nearest = list(meaning.senses)[(overlaps + recalls).argmax()]
    return Evidence(rendering, {name: float(value) for name, value in signals.items()}, nearest, literal)
