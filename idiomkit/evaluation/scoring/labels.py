"""From the evidence on a rendering to its score, its label and the reason."""

from collections.abc import Mapping
from typing import NamedTuple

from idiomkit.evaluation.items import Label
from idiomkit.evaluation.scoring.examining import Examined
from idiomkit.evaluation.scoring.untranslated import untranslated
from idiomkit.evaluation.scoring.weights import Weights, chance
from idiomkit.evaluation.scoring.word_order import is_scrambled

ANOTHER_LINE = "The sentence seems to translate another line."
_SCRAMBLED = "It has the dictionary's words in an order that English does not."


class Assessment(NamedTuple):
    """What a scorer says of a rendering. `ScoredItem` describes the fields."""

    span: str
    score: float
    literal: float
    label: Label | None
    reason: str
    aligned: float | None = None


NO_WORD = Assessment("", 0.0, 0.0, "omitted", "The translation has no word.")


def _aligned(examined: Examined, weights: Weights) -> float | None:
    return round(weights.aligned.log_odds(examined.alignment), 2) if examined.alignment else None


def evident(examined: Examined, weights: Weights) -> Assessment | None:
    """The assessment of a rendering whose words leave nothing to ask the model."""
    meaning, rendering, phrase = examined.meaning, examined.rendering, examined.evidence.phrase
    if spelt := untranslated(meaning, rendering.translation):
        reason = f'"{spelt}" spells the idiom and does not translate it.'
        return Assessment(spelt if rendering.context else examined.span, 0.0, 0.0, "pinyin", reason)
    aligned = _aligned(examined, weights)
    if aligned is not None and aligned < weights.least_aligned:
        return Assessment("", 0.0, 0.0, "wrong", ANOTHER_LINE, aligned)
    for text, sense in meaning.senses.items():
        if sense.words == phrase.words:
            return Assessment(examined.span, 1.0, 0.0, "good", f"It is {meaning.quoted(text)}.", aligned)
    if rendering.context is None and is_scrambled(meaning, phrase):
        return Assessment(examined.span, 0.0, 0.0, "wrong", _SCRAMBLED)
    return None


def _word_for_word(literal: Mapping[str, str], gold: str) -> str:
    words = ", ".join(f'{char} as "{word}"' for word, char in literal.items())
    how = f"It renders {words}, which no dictionary does" if words else "It follows the characters one by one"
    return f"{how}. The dictionary has {gold}."


def assess(examined: Examined, odds: float, weights: Weights) -> Assessment:
    """`odds` are the log-odds, with the model's answers, that the rendering is good."""
    meaning, evidence, span = examined.meaning, examined.evidence, examined.span
    gold, nearest = meaning.quoted(meaning.translations[0]), meaning.quoted(evidence.nearest)
    score = chance(odds)
    literal = chance(weights.labelling(examined.rendering).literal.log_odds(evidence.signals))
    if not meaning.glosses:
        literal = 0.0
    label: Label
    if score >= 0.5:
        label, reason = "good", f"It seems to mean {nearest}."
    elif examined.omission and weights.omitted.log_odds(examined.omission) >= 0:
        span, label = "", "omitted"
        reason = f"The words in its place translate the rest of the line, and none is like {gold}."
    elif literal >= 0.5 and evidence.signals["characters_rendered"]:
        label, reason = "literal", _word_for_word(evidence.literal, gold)
    else:
        label, reason = "wrong", f"It does not seem to mean {nearest}."
    return Assessment(span, score, literal, label, reason, _aligned(examined, weights))
