"""Measuring the words that render an idiom. Fitted weights turn these signals into scores."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from idiomkit.cleaning.rules import clean
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.evaluation.scoring.alignment import alignment_signals
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD, Phrase, Words, unit
from idiomkit.evaluation.scoring.questions import Rounds, about_bare, about_span
from idiomkit.evaluation.scoring.spans import find_span
from idiomkit.evaluation.scoring.weights import Linear, Weights
from idiomkit.languages.lexicon import english_bigrams

_SAME_WORD_COSINE = 0.7  # that of "foot" and "feet" is above it, and that of most synonyms below


class Examined(NamedTuple):
    """The evidence on one rendering that needs no model, and the questions for the model."""

    meaning: Meaning
    rendering: Rendering
    span: str
    phrase: Phrase  # the span, or one of its senses
    signals: dict[str, float]  # one that cannot be measured for this idiom is left out
    nearest: str  # the dictionary's sense that the phrase is most like
    literal: dict[str, str]  # each word that glosses a character and is in no sense, with that character
    rounds: Rounds
    omission: dict[str, float] | None = None  # the signs that nothing in a sentence renders the idiom
    alignment: dict[str, float] | None = None  # the signs that a sentence translates its own line

    def aligned(self, weights: Weights) -> float | None:
        """The log-odds of that."""
        return round(weights.aligned.log_odds(self.alignment), 2) if self.alignment else None


def overlap(rendering: Phrase, sense: Phrase) -> float:
    """As chrF does, it weighs what the rendering lacks above what it adds."""
    shared = len(rendering.fragments & sense.fragments)
    return 5 * shared / (4 * len(sense.fragments) + len(rendering.fragments))


def _fluency(words: list[str]) -> float:
    known = english_bigrams()
    pairs = [f"{first} {second}" in known for first, second in pairwise(words)]
    return sum(pairs) / len(pairs) if pairs else 1.0


def _examine(meaning: Meaning, rendering: Rendering, span: str, phrase: Phrase, rounds: Rounds) -> Examined:
    words = Words(phrase.content)
    likeness = meaning.words.likeness(words)
    overlaps = np.array([overlap(phrase, sense) for sense in meaning.senses.values()])
    recalls = meaning.recall(likeness.max(axis=1))
    signals = {
        "overlap": overlaps.max(),
        "recall": recalls.max(),
        "similarity": meaning.direction @ phrase.direction,
        "length": math.log(len(phrase.words)),
        "fluency": _fluency(phrase.words),
        "senses": math.log(len(meaning.senses)),  # the more there are, the likelier a match by chance
    }
    literal = {}
    if glosses := meaning.glosses:
        matches = glosses.likeness(words) > _SAME_WORD_COSINE
        unsupported = np.where(matches.any(axis=0), 1 - likeness.max(axis=0), 0)
        rendered = {meaning.glossed[place] for place in np.flatnonzero(matches.any(axis=1))}
        signals["characters_rendered"] = len(rendered) / len(meaning.characters)
        signals["literal_words"] = unsupported.mean()
        signals["gloss_similarity"] = unit(glosses.weights @ glosses.directions) @ phrase.direction
        for place in np.flatnonzero(unsupported > 1 - _SAME_WORD_COSINE):
            literal[words.words[place]] = meaning.glossed[matches[:, place].argmax()]
    nearest = list(meaning.senses)[(overlaps + recalls).argmax()]
    signals = {name: float(value) for name, value in signals.items()}
    return Examined(meaning, rendering, span, phrase, signals, nearest, literal, rounds)


def _examine_bare(meaning: Meaning, rendering: Rendering) -> list[Examined]:
    span = rendering.translation
    cleaned = clean(span, language=meaning.idiom.language, target=meaning.target)
    senses = filter(None, map(Phrase, (cleaned if WORD.search(cleaned) else span).split(";")))
    return [_examine(meaning, rendering, span, sense, about_bare(meaning, sense)) for sense in senses]


def _examine_sentence(meaning: Meaning, rendering: Rendering, context: Context, weights: Linear) -> Examined:
    span = find_span(meaning, context, rendering.translation, weights)
    phrase = Phrase(span.text)
    rounds = about_span(meaning, phrase, Phrase(span.wider))
    examined = _examine(meaning, rendering, span.text, phrase, rounds)
    examined.signals["absence"] = span.absence
    if WORD.search(context.reference):
        theirs = Phrase(find_span(meaning, context, context.reference, weights).text)
        examined.signals["like_reference"] = float(theirs.direction @ phrase.direction)
    if meaning.idiom.language != "zh":  # the rest of the sentence has no glosses
        return examined
    alignment = alignment_signals(context.without_idiom(), rendering.translation)
    omission = examined.signals | {"unexplained": span.unexplained}
    return examined._replace(omission=omission, alignment=alignment)


def examine_rendering(meaning: Meaning, rendering: Rendering, span: Linear) -> list[Examined]:
    """Each of its senses, or the span of a sentence. A translation without a word has neither."""
    if rendering.context is None:
        return _examine_bare(meaning, rendering)
    if not WORD.search(rendering.translation):
        return []
    return [_examine_sentence(meaning, rendering, rendering.context, span)]
