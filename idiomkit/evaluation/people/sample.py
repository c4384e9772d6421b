"""Drawing items for people to label, and telling later which labels are a random sample of a system's items.

Each text has a place in a seeded order that follows from the text alone, and a sample is the start of that
order. So a larger sample holds a smaller one, and the order can be found again among any items.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

from idiomkit.dataset.evaluation_records import Drawn
from idiomkit.dataset.names import digest
from idiomkit.evaluation.items import ScoredItem

_LEAST_OFFERED = 0.9  # of a sample; the rest are texts that were corrected or added after it was drawn


def row_id(item: ScoredItem) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "t" + digest(json.dumps([item.idiom_id, item.sentence, item.translation]))


def _shuffled(ids: Iterable[str], seed: int) -> list[str]:
    return sorted(ids, key=lambda each: digest(f"{seed}:{each}"))


def draw(items: Sequence[ScoredItem], count: int, seed: int) -> list[ScoredItem]:
    """Items with different texts, each as likely as any other, in a shuffled order."""
    by_id = {row_id(item): item for item in items}
    return [by_id[each] for each in _shuffled(by_id, seed)[:count]]


def randomly_drawn(items: Sequence[ScoredItem], drawn: Iterable[Drawn]) -> set[str]:
    """The rows that are a random sample of these items, which are one system's.

    A system that came later shares only some texts with those sampled, and they are its most ordinary ones.
    So the sample is the longest start of the order of which nearly all was put before somebody.
    """
    by_seed = defaultdict(set)
    for row in drawn:
        by_seed[row.seed].add(row.id)
    own, sample = set(map(row_id, items)), set[str]()
    for seed, offered in by_seed.items():
        shown = [(place, each) for place, each in enumerate(_shuffled(own, seed), 1) if each in offered]
        full = (count for count, (place, _) in enumerate(shown, 1) if count >= _LEAST_OFFERED * place)
        sample.update(each for _, each in shown[: max(full, default=0)])
    return sample
