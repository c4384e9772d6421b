"""Scoring machines beside a person, whose errors show how much of a rate is the scorer's own."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.dataset.names import digest
from idiomkit.evaluation.items import Rendering, ScoredItem
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer

DICTIONARY, REFERENCE = "Dictionary", "Human reference"
EXPLANATIONS = {
    DICTIONARY: "The dictionary's gold is scored against its other translations, for idioms that have some.",
    REFERENCE: "The human reference is scored as one more system.",
}
_SAMPLE_SEED = 0


class BesideHuman(NamedTuple):
    items: list[ScoredItem]
    human: list[ScoredItem]  # of the system DICTIONARY or REFERENCE
    warnings: list[str]


def _human_renderings(renderings: Sequence[Rendering], target: str) -> list[Rendering]:
    """The references of the sentences, or where there are none, the gold of the idioms."""
    references = {
        (idiom.id, context): Rendering(REFERENCE, idiom, context.reference, context._replace(reference=""))
        for _, idiom, _, context, _ in renderings
        if context and context.reference
    }
    if references:
        return list(references.values())
    golds = []
    for idiom in {each.idiom.id: each.idiom for each in renderings}.values():
        gold, *others = dictionary_translations(idiom, target)
        if others:
            golds.append(Rendering(DICTIONARY, idiom, gold, is_gold=True))
    return golds


def _sample(renderings: Sequence[Rendering], most_items: int) -> list[Rendering]:
    """Whole idioms, in an order that follows from each alone, so that a new one leaves the rest as it was."""
    counts, chosen, room = Counter(each.idiom.id for each in renderings), set(), most_items
    for key in sorted(counts, key=lambda key: digest(f"{_SAMPLE_SEED}:{key}")):
        if room <= 0:
            break
        chosen.add(key)
        room -= counts[key]
    return [each for each in renderings if each.idiom.id in chosen]


def score_beside_human(scorer: Scorer, renderings: Sequence[Rendering], target: str) -> BesideHuman:
    """Each idiom must have a dictionary translation. The items keep the renderings' order."""
    warnings = []
    if scorer.most_items and len(renderings) > scorer.most_items:
        whole, renderings = len(renderings), _sample(renderings, scorer.most_items)
        warnings.append(
            f"A random sample of idioms was scored, with seed {_SAMPLE_SEED}: {len(renderings):,} of "
            f"{counted(whole, 'translation')}. `idiomkit evaluate` and `diff` score all."
        )
    items = scorer.score([*renderings, *_human_renderings(renderings, target)], target)
    return BesideHuman(items[: len(renderings)], items[len(renderings) :], warnings)
