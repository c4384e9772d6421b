"""Gathering the evidence on one rendering that needs no model, and the questions for the model."""

from typing import NamedTuple

from idiomkit.cleaning.rules import clean
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.evaluation.scoring import questions
from idiomkit.evaluation.scoring.alignment import alignment_signals
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD, Phrase
from idiomkit.evaluation.scoring.signals import Evidence, examine
from idiomkit.evaluation.scoring.spans import find_span
from idiomkit.evaluation.scoring.weights import Linear


class Examined(NamedTuple):
    meaning: Meaning
    rendering: Rendering
    span: str
    evidence: Evidence
    rounds: questions.Rounds
    omission: dict[str, float] | None = None  # the signs that nothing in a sentence renders the idiom
    alignment: dict[str, float] | None = None  # the signs that a sentence translates its own line


def _examine_bare(meaning: Meaning, rendering: Rendering) -> list[Examined]:
    whole = clean(rendering.translation, language=meaning.idiom.language, target=meaning.target)
    if not WORD.search(whole):
        whole = rendering.translation
    examined = []
    for sense in filter(None, map(Phrase, whole.split(";"))):
        rounds = questions.about_bare(meaning, sense)
        examined.append(Examined(meaning, rendering, rendering.translation, examine(meaning, sense), rounds))
    return examined


def _examine_sentence(meaning: Meaning, rendering: Rendering, context: Context, weights: Linear) -> Examined:
    span = find_span(meaning, context, rendering.translation, weights)
    evidence = examine(meaning, Phrase(span.text))
    evidence.signals["absence"] = span.absence
    if WORD.search(context.reference):
        theirs = Phrase(find_span(meaning, context, context.reference, weights).text)
        evidence.signals["like_reference"] = float(theirs.direction @ evidence.phrase.direction)
    rounds = questions.about_span(meaning, evidence.phrase, Phrase(span.wider))
    if meaning.idiom.language != "zh":  # the rest of the sentence has no glosses
        return Examined(meaning, rendering, span.text, evidence, rounds)
    omission = evidence.signals | {"unexplained": span.unexplained}
    alignment = alignment_signals(context.without_idiom(), rendering.translation)
    return Examined(meaning, rendering, span.text, evidence, rounds, omission, alignment)


def examine_rendering(meaning: Meaning, rendering: Rendering, span: Linear) -> list[Examined]:
    """Each of its senses, or the span of a sentence. A translation without a word has neither."""
    if rendering.context is None:
        return _examine_bare(meaning, rendering)
    if not WORD.search(rendering.translation):
        return []
    return [_examine_sentence(meaning, rendering, rendering.context, span)]
