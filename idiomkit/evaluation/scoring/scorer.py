"""Scoring renderings, offline."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby

from idiomkit._cores import in_background
from idiomkit._progress import Progress, no_progress
from idiomkit.dataset.storage.cache import Cache
from idiomkit.errors import UsageError
from idiomkit.evaluation.items import Rendering, ScoredItem
from idiomkit.evaluation.scoring.entailing import Entails, entailment_signals
from idiomkit.evaluation.scoring.examining import Examined, examine_rendering
from idiomkit.evaluation.scoring.labels import Assessment, assess
from idiomkit.evaluation.scoring.meaning import Meaning, sourced_translations
from idiomkit.evaluation.scoring.weights import Weights, fitted, weights_id
from idiomkit.languages.targets import is_english
from idiomkit.models import require_extra

_BATCH_RENDERINGS = 256  # that a model sees together, and that are kept together
_BATCHES_A_WORKER = 4  # fewer take less time than its loading of the word lists


def _batches(renderings: Mapping[str, Rendering]) -> Iterator[dict[str, Rendering]]:
    """With those of one idiom together, so that it is prepared once."""
    by_idiom = sorted(renderings.items(), key=lambda pair: pair[1].idiom.id)
    for start in range(0, len(by_idiom), _BATCH_RENDERINGS):
        yield dict(by_idiom[start : start + _BATCH_RENDERINGS])


def _cache_key(rendering: Rendering, known: Mapping[str, str], target: str) -> str:
    """All that an assessment depends on. The system and the line's number are no part of it."""
    idiom, context = rendering.idiom, rendering.context
    sentence = context and (context.sentence, context.start, context.end, context.reference)
    return repr([idiom.language, idiom.form, idiom.reading, known, target, rendering.translation, sentence])


def _item(rendering: Rendering, gold: str, assessment: Assessment) -> ScoredItem:
    context = rendering.context
    return ScoredItem(
        system=rendering.system,
        idiom=rendering.idiom.form,
        line=context.line if context else None,
        translation=rendering.translation,
        span=assessment.span,
        score=assessment.score,
        literal=assessment.literal,
        label=assessment.label,
        reason=assessment.reason,
        gold=gold,
        idiom_id=rendering.idiom.id,
        corpus=context.corpus if context else "",
        sentence=context.sentence if context else "",
        reference=context.reference if context else "",
        aligned=assessment.aligned,
    )


class Scorer:
    """The default scorer, which needs no model."""

    kind = "default"
    most_workers = 8  # each holds the word lists

    @property
    def name(self) -> str:
        """For signatures."""
        return f"{self.kind}-{weights_id()}"

    def knows_literal(self, target: str) -> bool:
        """Whether it can tell literal errors from others. The characters' glosses are English."""
        return is_english(target)

    def weights(self, target: str) -> Weights:
        return fitted()["english" if is_english(target) else "other"]

    def entailments(
        self, examined: Sequence[tuple[Meaning, Examined]], weights: Weights
    ) -> Sequence[dict[str, float] | None]:
        return [None] * len(examined)

    def _assess(self, renderings: Sequence[Rendering], target: str, weights: Weights) -> list[Assessment]:
        examined = []
        for idiom, group in groupby(renderings, key=lambda rendering: rendering.idiom):
            meaning = Meaning(idiom, target)
            examined += [(meaning, examine_rendering(meaning, each, weights.span)) for each in group]
        entailments = self.entailments(examined, weights)
        return [
            assess(meaning, rendering, evidence, weights, entailment)
            for rendering, (meaning, evidence), entailment in zip(
                renderings, examined, entailments, strict=True
            )
        ]

    def score(
        self,
        renderings: Sequence[Rendering],
        target: str,
        progress: Progress = no_progress,
        cache: Cache | None = None,
    ) -> list[ScoredItem]:
        """An item for each rendering, in order. Each idiom must have a dictionary translation."""
        idioms = {each.idiom.id: each.idiom for each in renderings}
        known = {key: sourced_translations(idiom, target) for key, idiom in idioms.items()}
        keys = [_cache_key(each, known[each.idiom.id], target) for each in renderings]
        found = cache.get(keys) if cache else {}
        missing = {key: each for key, each in zip(keys, renderings, strict=True) if key not in found}

        batches, weights = list(_batches(missing)), self.weights(target)
        tasks = [partial(self._assess, list(batch.values()), target, weights) for batch in batches]
        done = 0
        with in_background(tasks, min(self.most_workers, len(batches) // _BATCHES_A_WORKER)) as assessed:
            for batch, assessments in zip(batches, assessed, strict=True):
                made = dict(zip(batch, assessments, strict=True))
                found |= made
                if cache:
                    cache.put(made)
                progress(done := done + len(batch), len(missing))
        return [
            _item(rendering, next(iter(known[rendering.idiom.id])), Assessment(*found[key]))
            for rendering, key in zip(renderings, keys, strict=True)
        ]


class ModelScorer(Scorer):
    """It also asks a model whether a rendering and the dictionary's senses entail each other."""

    kind = "model"
    most_workers = 0  # the model has threads of its own

    def weights(self, target: str) -> Weights:
        if not is_english(target):
            raise UsageError(
                "The model of --scorer model knows only English. Use the default, or --scorer llm."
            )
        return super().weights(target)

    @cached_property
    def entails(self) -> Entails:
        """Loaded only once a score is missing from the cache."""
        require_extra("`--scorer model`")
        from idiomkit.models.entailment import Entailment

        return Entailment()

    def entailments(
        self, examined: Sequence[tuple[Meaning, Examined]], weights: Weights
    ) -> Sequence[dict[str, float] | None]:
        asked = {
            place: (meaning, evidence.best(weights.good).phrase)
            for place, (meaning, evidence) in enumerate(examined)
            if evidence.candidates
        }
        signals = dict(zip(asked, entailment_signals(self.entails, list(asked.values())), strict=True))
        return [signals.get(place) for place in range(len(examined))]
