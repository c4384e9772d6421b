"""Scoring renderings on this machine, by whether they and the dictionary's senses entail each other."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

from idiomkit._choices import one_of
from idiomkit._cores import usable_cores
from idiomkit._progress import Progress, no_progress
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import MissingError
from idiomkit.evaluation.entailment.model import Entailment, entailment
from idiomkit.evaluation.items import Assessment, Rendering, ScoredItem
from idiomkit.evaluation.scoring.evident import NO_WORD, evident
from idiomkit.evaluation.scoring.examining import Examined, examine_rendering
from idiomkit.evaluation.scoring.labels import assess, compare_wording
from idiomkit.evaluation.scoring.meaning import Meaning, sourced_translations
from idiomkit.evaluation.scoring.questions import answer_signals, questions_in
from idiomkit.evaluation.scoring.weights import Weights, fitted, weights_id
from idiomkit.languages.targets import is_english, target_name

_BATCH_RENDERINGS = 256  # that the model sees together, and that are kept together

Assess = Callable[[Sequence[Rendering]], list[Assessment]]


def _meanings(renderings: Sequence[Rendering], target: str) -> Iterator[Meaning]:
    """That of each rendering. Each idiom is prepared once."""
    idioms = {each.idiom.id: each.idiom for each in renderings}
    prepared = cache(lambda key, is_gold: Meaning(idioms[key], target, without_gold=is_gold))
    return (prepared(each.idiom.id, each.is_gold) for each in renderings)


def _by_wording(target: str, renderings: Sequence[Rendering]) -> list[Assessment]:
    return list(map(compare_wording, _meanings(renderings, target), renderings))


def _odds(model: Entailment, weights: Weights, undecided: Sequence[Examined]) -> list[float]:
    """The log-odds that each is good. Those that the first round of questions decides are spared a second."""
    odds, again = [], {}
    answers = model.answers(questions_in(each.rounds[0] for each in undecided))
    for place, each in enumerate(undecided):
        fit = weights.labelling(each.rendering)
        odds.append(fit.first.log_odds(each.signals | answer_signals(each.rounds[:1], answers)))
        if abs(odds[place]) < fit.decisive:
            again[place] = each
    asked = questions_in(each.rounds[1] for each in again.values())
    answers |= model.answers(question for question in asked if question not in answers)
    for place, each in again.items():
        fit = weights.labelling(each.rendering)
        odds[place] = fit.second.log_odds(each.signals | answer_signals(each.rounds, answers))
    return odds


def by_meaning(
    model: Entailment, weights: Weights, target: str, renderings: Sequence[Rendering]
) -> list[Assessment]:
    """A rendering with several senses is as good as the best of them."""
    assessments: list[list[Assessment]] = []
    places, undecided = [], []
    for place, (rendering, meaning) in enumerate(zip(renderings, _meanings(renderings, target), strict=True)):
        senses = examine_rendering(meaning, rendering, weights.span)
        settled = [evident(sense, weights) for sense in senses]
        assessments.append([each for each in settled if each])
        if any(each.label == "good" for each in assessments[place]):
            continue
        for sense, assessment in zip(senses, settled, strict=True):
            if not assessment:
                places.append(place)
                undecided.append(sense)
    for place, sense, odds in zip(places, undecided, _odds(model, weights, undecided), strict=True):
        assessments[place].append(assess(sense, odds, weights))
    return [max(own, key=lambda each: each.score, default=NO_WORD) for own in assessments]


def _on_all_cores(assess: Assess, renderings: Mapping[str, Rendering]) -> Iterator[dict[str, Assessment]]:
    """A batch at a time. Threads are enough, since the model's work lets the others run."""
    keys = sorted(renderings, key=lambda key: renderings[key].idiom.id)
    size = min(_BATCH_RENDERINGS, math.ceil(len(keys) / usable_cores()))
    batches = [keys[start : start + size] for start in range(0, len(keys), size)]
    with ThreadPoolExecutor(usable_cores()) as threads:
        try:
            assessed = threads.map(assess, ([renderings[key] for key in batch] for batch in batches))
            for batch, assessments in zip(batches, assessed, strict=True):
                yield dict(zip(batch, assessments, strict=True))
        finally:
            threads.shutdown(cancel_futures=True)


def _cache_key(rendering: Rendering, known: Mapping[str, str], target: str) -> str:
    """All that an assessment depends on. The system and the line's number are no part of it."""
    idiom, context = rendering.idiom, rendering.context
    sentence = context and (context.sentence, context.start, context.end, context.reference)
    text = rendering.translation, rendering.is_gold
    return repr([idiom.language, idiom.form, idiom.reading, known, target, text, sentence])


def _item(rendering: Rendering, gold: str, assessment: Assessment) -> ScoredItem:
    system, idiom, translation, context, _ = rendering
    found = assessment._asdict() | (context._asdict() if context else {"line": None})
    return ScoredItem(system, idiom.form, translation=translation, gold=gold, idiom_id=idiom.id, **found)


@dataclass(eq=False)
class Scorer:
    """It labels renderings into English. Others get no label, and their agreement in wording as a score.

    So do English ones where the model is missing and not `required`. Scores are kept with the `dataset`.
    Past `most_items`, an evaluation or a comparison gives it only a sample.
    """

    dataset: Dataset | None = None
    required: bool = True
    most_items: int | None = None
    progress: Progress = no_progress
    missing: MissingError | None = None

    def _judges(self, target: str) -> bool:
        return is_english(target) and not self.missing

    def name(self, target: str) -> str:
        """For signatures."""
        return f"entailment-{weights_id()}" if self._judges(target) else "wording"

    def why_no_verdict(self, target: str) -> str:
        if self.missing:
            return "No verdict, for want of the model that judges meaning."
        return (
            f"No verdict: the model that judges meaning does not know {target_name(target)}. "
            "`--scorer llm` asks one that may."
        )

    def prepare(self, work: Callable[["Scorer"], object]) -> None:
        """Be told of work that will call `score` several times. Only a scorer that costs money cares."""

    def _assessor(self, target: str) -> Assess:
        if self._judges(target):
            return partial(by_meaning, entailment(), fitted(), target)
        return partial(_by_wording, target)

    def _score(self, renderings: Sequence[Rendering], target: str) -> list[ScoredItem]:
        idioms = {each.idiom.id: each.idiom for each in renderings}
        known = {key: sourced_translations(idiom, target) for key, idiom in idioms.items()}
        keys = [_cache_key(each, known[each.idiom.id], target) for each in renderings]
        kept = self.dataset and Cache(self.dataset, "scores" if self._judges(target) else "wording")
        found = kept.get(keys) if kept else {}
        if missing := {key: each for key, each in zip(keys, renderings, strict=True) if key not in found}:
            assess, done = self._assessor(target), 0
            self.progress(done, len(missing))
            for made in _on_all_cores(assess, missing):
                found |= made
                if kept:
                    kept.put(made)
                self.progress(done := done + len(made), len(missing))
        return [
            _item(rendering, next(iter(known[rendering.idiom.id])), Assessment(*found[key]))
            for rendering, key in zip(renderings, keys, strict=True)
        ]

    def score(self, renderings: Sequence[Rendering], target: str) -> list[ScoredItem]:
        """An item for each rendering, in order. Each idiom must have a dictionary translation."""
        try:
            return self._score(renderings, target)
        except MissingError as error:
            if self.required:
                raise
            self.missing = error
            return self._score(renderings, target)


@dataclass(kw_only=True)
class ScoringOptions:
    """What `evaluate`, `diff` and `write_report` share. `progress` counts what is scored."""

    scorer: str | Scorer = "default"
    progress: Progress = no_progress

    def scorer_or(self, default: Scorer) -> Scorer:
        if isinstance(self.scorer, str):
            one_of(["default", "model"], self.scorer, "scorer")
        scorer = default if isinstance(self.scorer, str) else self.scorer
        scorer.progress = self.progress
        return scorer
