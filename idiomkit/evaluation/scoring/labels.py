"""From the evidence on a rendering to its score, its label and the reason."""

from collections.abc import Mapping
from typing import NamedTuple

from idiomkit.evaluation.items import Label, Rendering
from idiomkit.evaluation.scoring.examining import Examined
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import content_words
from idiomkit.evaluation.scoring.untranslated import untranslated
from idiomkit.evaluation.scoring.weights import Weights

GOOD_SCORE = 0.5
BELOW_GOOD = 0.49  # a score times this keeps its order, and is an error
ANOTHER_LINE = "The sentence seems to translate another line."
_FAR = "It is far from every known translation"


class Assessment(NamedTuple):
    """What a scorer says of a rendering. `Item` describes the fields."""

    span: str
    score: float
    literal: float
    label: Label
    reason: str
    aligned: float | None = None


def is_only_far(reason: str) -> bool:
    """True for an error whose one sign is its distance from the dictionary, which a paraphrase has too."""
    return reason.startswith(_FAR)


def _word_for_word(literal: Mapping[str, str], gold: str) -> str:
    words = ", ".join(f'{char} as "{word}"' for word, char in literal.items())
    how = f"It renders {words}, which no dictionary does" if words else "It follows the characters one by one"
    return f"{how}. The dictionary has {gold}."


def assess(
    meaning: Meaning,
    rendering: Rendering,
    examined: Examined,
    weights: Weights,
    entailment: Mapping[str, float] | None = None,
) -> Assessment:
    """`entailment` has a model's signals for the best candidate, where a model was asked."""
    span, in_sentence = examined.span, rendering.context is not None
    gold = meaning.quoted(meaning.translations[0])
    if not examined.candidates:
        return Assessment("", 0.0, 0.0, "omitted", "The translation has no word.")
    if spelt := untranslated(meaning, rendering.translation):
        reason = f'"{spelt}" spells the idiom and does not translate it.'
        return Assessment(spelt if in_sentence else span, 0.0, 0.0, "pinyin", reason)

    likeliest, best = examined.candidates[0], examined.best(weights.good)
    entailed = weights.entailed_in_sentence if in_sentence else weights.entailed
    if entailment and entailed:
        score = entailed.chance({**best.signals, **entailment})
    else:
        score = weights.good.chance(best.signals)
    literal = weights.literal.chance(likeliest.signals) if meaning.glosses else 0.0
    aligned = None
    if examined.alignment and weights.aligned:
        aligned = round(weights.aligned.log_odds(examined.alignment), 2)
    score, literal = round(score, 4), round(literal, 4)

    nearest = meaning.quoted(best.nearest)
    label: Label
    if aligned is not None and aligned < weights.least_aligned:
        span, score, label, reason = "", 0.0, "wrong", ANOTHER_LINE
    elif score >= GOOD_SCORE and examined.flaw:
        score, label, reason = round(BELOW_GOOD * (1 - score), 4), "wrong", examined.flaw
    elif score >= GOOD_SCORE:
        label, reason = "good", f"It is nearest to {nearest}."
    elif in_sentence and (not content_words((span,)) or weights.omitted.chance(likeliest.signals) >= 0.5):
        span, label, reason = "", "omitted", f"Nothing in the sentence is like {gold}."
    elif literal >= 0.5:
        label, reason = "literal", _word_for_word(likeliest.literal, gold)
    elif examined.flaw:
        label, reason = "wrong", examined.flaw
    elif entailment:
        label, reason = "wrong", f"The model finds that it does not mean {nearest}."
    else:
        label, reason = "wrong", f"{_FAR}; the nearest is {nearest}."
    return Assessment(span, score, literal, label, reason, aligned)
