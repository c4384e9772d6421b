"""Gathering the evidence on one rendering: its span, the signals of its likely readings, and any flaw."""

from typing import NamedTuple

from idiomkit.cleaning.rules import clean
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.evaluation.scoring import flaws
from idiomkit.evaluation.scoring.alignment import alignment_signals
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD, Phrase
from idiomkit.evaluation.scoring.signals import Evidence, examine
from idiomkit.evaluation.scoring.spans import likeliest_spans, word_signals
from idiomkit.evaluation.scoring.weights import Linear
from idiomkit.languages.targets import is_english

IN_SENTENCE = "in_sentence"  # a signal that only shifts the cut
_NEGATED = "A negation reverses what the dictionary says."
_SCRAMBLED = "It has the dictionary's words in an order that English does not."


class Examined(NamedTuple):
    span: str
    candidates: list[Evidence]  # of `span`, then of other likely spans or its single senses
    flaw: str = ""  # why it is wrong, however near its words are
    alignment: dict[str, float] | None = None  # the signs that a sentence translates its own line

    def best(self, good: Linear) -> Evidence:
        """The benefit of the doubt: a span's ends are uncertain, and one good sense is enough."""
        return max(self.candidates, key=lambda evidence: good.log_odds(evidence.signals))


def _flaw_of_senses(meaning: Meaning, senses: list[str]) -> str:
    """One sound sense is enough."""
    if not is_english(meaning.target):
        return ""
    if all(flaws.is_negated(meaning, sense) for sense in senses):
        return _NEGATED
    if all(flaws.is_scrambled(meaning, sense) for sense in senses):
        return _SCRAMBLED
    return ""


def _examine_bare(meaning: Meaning, text: str) -> Examined:
    whole = clean(text, language=meaning.idiom.language, target=meaning.target)
    if not WORD.search(whole):
        whole = text
    senses = list(filter(WORD.search, whole.split(";")))
    candidates = [examine(meaning, Phrase(each)) for each in dict.fromkeys([whole, *senses])]
    return Examined(text, candidates, _flaw_of_senses(meaning, senses))


def _examine_sentence(meaning: Meaning, context: Context, text: str, span: Linear) -> Examined:
    odds = span.log_odds(word_signals(meaning, context, text))
    spans = likeliest_spans(odds, text)
    candidates = [examine(meaning, Phrase(each)) for each in spans]
    shared = {IN_SENTENCE: 1, "absence": max(0.0, -float(odds.max()))}  # how unlikely the likeliest word is
    if meaning.glosses:  # so that a sound part of a word-for-word span does not hide the rest
        shared["likeliest_characters"] = candidates[0].signals["characters_rendered"]
    if WORD.search(context.reference):
        odds = span.log_odds(word_signals(meaning, context, context.reference))
        theirs = Phrase(likeliest_spans(odds, context.reference)[0])
        shared["like_reference"] = float(theirs.direction @ candidates[0].phrase.direction)
    for evidence in candidates:
        evidence.signals.update(shared)

    if not (meaning.idiom.language == "zh" and is_english(meaning.target)):
        return Examined(spans[0], candidates)
    flaw = _NEGATED if flaws.is_negated_in_sentence(meaning, context, text, spans[0]) else ""
    return Examined(spans[0], candidates, flaw, alignment_signals(context.without_idiom(), text))


def examine_rendering(meaning: Meaning, rendering: Rendering, span: Linear) -> Examined:
    """A translation without a word has no candidates."""
    if not WORD.search(rendering.translation):
        return Examined("", [])
    if rendering.context is None:
        return _examine_bare(meaning, rendering.translation)
    return _examine_sentence(meaning, rendering.context, rendering.translation, span)
