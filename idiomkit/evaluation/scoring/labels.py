"""From the evidence on a rendering to its score, its label and the reason."""

from collections.abc import Mapping

from idiomkit.evaluation.items import Assessment, Label, Rendering
from idiomkit.evaluation.scoring.examining import Examined, overlap
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Phrase
from idiomkit.evaluation.scoring.weights import Weights, chance


def _word_for_word(literal: Mapping[str, str], gold: str) -> str:
    words = ", ".join(f'{char} as "{word}"' for word, char in literal.items())
    how = f"It renders {words}, which no dictionary does" if words else "It follows the characters one by one"
    return f"{how}. The dictionary has {gold}."


def assess(examined: Examined, odds: float, weights: Weights) -> Assessment:
    """`odds` are the log-odds, with the model's answers, that the rendering is good."""
    meaning, span = examined.meaning, examined.span
    gold, nearest = meaning.quoted(meaning.translations[0]), meaning.quoted(examined.nearest)
    score = chance(odds)
    literal = chance(weights.labelling(examined.rendering).literal.log_odds(examined.signals))
    if not meaning.glosses:
        literal = 0.0
    label: Label
    if score >= 0.5:
        label, reason = "good", f"It seems to mean {nearest}."
    elif examined.omission and weights.omitted.log_odds(examined.omission) >= 0:
        span, label = "", "omitted"
        reason = f"The words in its place translate the rest of the line, and none is like {gold}."
    elif literal >= 0.5 and examined.signals["characters_rendered"]:
        label, reason = "literal", _word_for_word(examined.literal, gold)
    else:
        label, reason = "wrong", f"It does not seem to mean {nearest}."
    return Assessment(span, score, literal, label, reason, examined.aligned(weights))


def compare_wording(meaning: Meaning, rendering: Rendering) -> Assessment:
    """Where meaning cannot be judged: the overlap with the nearest sense, whatever else a sentence has."""
    phrase, shares = Phrase(rendering.translation), {}
    for text, sense in meaning.senses.items():
        if rendering.context:
            shares[text] = len(phrase.fragments & sense.fragments) / len(sense.fragments)
        else:
            shares[text] = overlap(phrase, sense)
    nearest = max(shares, key=shares.__getitem__)
    reason = f"Its wording is nearest to {meaning.quoted(nearest)}. Its meaning was not judged."
    return Assessment(rendering.translation, round(shares[nearest], 4), 0.0, None, reason)
