"""Scoring renderings, offline."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from idiomkit._progress import Progress, no_progress
from idiomkit.cleaning.rules import clean
from idiomkit.errors import UsageError
from idiomkit.evaluation.items import Item, Label, Rendering
from idiomkit.evaluation.scoring.meaning import Meaning, commonness
from idiomkit.evaluation.scoring.phrases import WORD, Phrase, content_words
from idiomkit.evaluation.scoring.signals import Evidence, examine
from idiomkit.evaluation.scoring.spans import likeliest_spans, word_signals
from idiomkit.evaluation.scoring.untranslated import untranslated
from idiomkit.evaluation.scoring.weights import Linear, Weights, fitted, weights_id
from idiomkit.languages.targets import is_english
from idiomkit.models import require_extra

IN_SENTENCE = "in_sentence"  # a signal that only shifts the cut
Encode = Callable[[Sequence[str]], np.ndarray]


class Examined(NamedTuple):
    span: str
    candidates: list[
        Evidence
    ]  # of `span`, then of other likely spans or its single senses; none without words

    def best(self, good: Linear) -> Evidence:
        """The benefit of the doubt: a span's ends are uncertain, and one good sense is enough."""
        return max(self.candidates, key=lambda evidence: good.log_odds(evidence.signals))


def examine_rendering(
    meaning: Meaning, rendering: Rendering, span: Linear, encode: Encode | None = None
) -> Examined:
    text, context = rendering.translation, rendering.context
    if not WORD.search(text):
        return Examined("", [])
    shared: dict[str, float] = {}
    if context is None:
        spans = [text]
        cleaned = clean(text, language=meaning.idiom.language, target=meaning.target)
        senses = dict.fromkeys([cleaned, *cleaned.split(";")])
        phrases = list(filter(None, map(Phrase, senses))) or [Phrase(text)]
    else:
        odds = span.log_odds(word_signals(meaning, context, text))
        spans = likeliest_spans(odds, text)
        phrases = list(map(Phrase, spans))
        shared = {
            IN_SENTENCE: 1,
            "absence": max(0.0, -float(odds.max())),
        }  # how unlikely the likeliest word is
        if (count := commonness(meaning.idiom)) is not None:
            shared["commonness"] = math.log1p(count)
        if WORD.search(context.reference):
            odds = span.log_odds(word_signals(meaning, context, context.reference))
            theirs = Phrase(likeliest_spans(odds, context.reference)[0])
            shared["like_reference"] = float(theirs.direction @ phrases[0].direction)
    candidates = [examine(meaning, phrase) for phrase in phrases]
    for evidence in candidates:
        evidence.signals.update(shared)
    if encode:
        vectors = encode([phrase.plain for phrase in (*phrases, *meaning.senses.values())])
        cosines = vectors[: len(phrases)] @ vectors[len(phrases) :].T
        for evidence, row in zip(candidates, cosines, strict=True):
            evidence.signals.update(encoded_nearest=float(row.max()), encoded_mean=float(row.mean()))
    return Examined(spans[0], candidates)


def _word_for_word(literal: Mapping[str, str], gold: str) -> str:
    words = ", ".join(f'{char} as "{word}"' for word, char in literal.items())
    how = f"It renders {words}, which no dictionary does" if words else "It follows the characters one by one"
    return f'{how}. The dictionary has "{gold}".'


def label_rendering(meaning: Meaning, rendering: Rendering, examined: Examined, weights: Weights) -> Item:
    span, context, gold = examined.span, rendering.context, meaning.translations[0]
    item = partial(
        Item,
        system=rendering.system,
        idiom=meaning.idiom.form,
        line=context and context.line,
        translation=rendering.translation,
        gold=gold,
        idiom_id=meaning.idiom.id,
    )
    if context:
        item = partial(item, corpus=context.corpus, sentence=context.sentence, reference=context.reference)
    if not examined.candidates:
        return item(span="", score=0.0, literal=0.0, label="omitted", reason="The translation has no word.")
    if spelt := untranslated(meaning, rendering.translation):
        reason = f'"{spelt}" spells the idiom and does not translate it.'
        return item(span=spelt if context else span, score=0.0, literal=0.0, label="pinyin", reason=reason)

    likeliest, best = examined.candidates[0], examined.best(weights.good)
    score = round(weights.good.chance(best.signals), 4)
    literal = round(weights.literal.chance(likeliest.signals), 4) if meaning.glosses else 0.0
    label: Label
    if score >= 0.5:
        label, reason = "good", f'It is nearest to "{best.nearest}".'
    elif context and (not content_words((span,)) or weights.omitted.chance(likeliest.signals) >= 0.5):
        span, label, reason = "", "omitted", f'Nothing in the sentence is like "{gold}".'
    elif literal >= 0.5:
        label, reason = "literal", _word_for_word(likeliest.literal, gold)
    else:
        label, reason = "wrong", f'It is far from every known translation; the nearest is "{best.nearest}".'
    return item(span=span, score=score, literal=literal, label=label, reason=reason)


class Scorer:
    """The default scorer, which needs no model."""

    @property
    def name(self) -> str:
        """For signatures."""
        return f"default-{weights_id()}"

    def knows_literal(self, target: str) -> bool:
        """Whether it can tell literal errors from others. The characters' glosses are English."""
        return is_english(target)

    def _prepare(self, target: str) -> tuple[Weights, Encode | None]:
        return fitted()["english" if is_english(target) else "other"], None

    def score(
        self, renderings: Sequence[Rendering], target: str, progress: Progress = no_progress
    ) -> list[Item]:
        """An item for each rendering, in order. Each idiom must have a dictionary translation."""
        weights, encode = self._prepare(target)
        items: dict[int, Item] = {}
        by_idiom = sorted(enumerate(renderings), key=lambda pair: pair[1].idiom.id)
        for idiom, group in groupby(by_idiom, key=lambda pair: pair[1].idiom):
            meaning = Meaning(idiom, target)
            for place, rendering in group:
                examined = examine_rendering(meaning, rendering, weights.span, encode)
                items[place] = label_rendering(meaning, rendering, examined, weights)
            progress(len(items), len(renderings))
        return [items[place] for place in range(len(renderings))]


class ModelScorer(Scorer):
    """It also asks a sentence encoder how near a rendering is to each known translation."""

    @property
    def name(self) -> str:
        return f"model-{weights_id()}"

    def _prepare(self, target: str) -> tuple[Weights, Encode | None]:
        if not is_english(target):
            raise UsageError(
                "The model of --scorer model knows only English. Use the default, or --scorer llm."
            )
        require_extra("`--scorer model`")
        from idiomkit.models.encoder import Encoder

        return fitted()["model"], Encoder()
