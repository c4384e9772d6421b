"""Systems in order, in clusters that are significantly apart."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.evaluation.comparing import Paired


class Rank(NamedTuple):
    cluster: int  # from 1; every system of a cluster is significantly better than all of the later ones
    highest: int  # the range of places that the significant differences leave it
    lowest: int


class Ranking:
    """Only the items that two systems share decide between them."""

    def __init__(self, names: Sequence[str], pairs: Sequence[Paired]) -> None:
        self._pairs = {frozenset((pair.first, pair.second)): pair for pair in pairs if pair.items}
        self.order = sorted(names, key=self._mean_gap)
        self.ranks: dict[str, Rank] = {}
        cluster = 1
        for place, name in enumerate(self.order):
            above, below = self.order[:place], self.order[place:]
            if above and all(self._beats(upper, lower) for upper in above for lower in below):
                cluster += 1
            losses = sum(self._beats(other, name) for other in names)
            wins = sum(self._beats(name, other) for other in names)
            self.ranks[name] = Rank(cluster, 1 + losses, len(names) - wins)

    def pair(self, one: str, other: str) -> Paired | None:
        return self._pairs.get(frozenset((one, other)))

    def _beats(self, one: str, other: str) -> bool:
        pair = self.pair(one, other)
        return pair is not None and pair.better == one

    def _mean_gap(self, name: str) -> float:
        """How many points its error rate is above the others'. With the same items, that orders by rate."""
        gaps = []
        for pair in self._pairs.values():
            if name in (pair.first, pair.second):
                gap = pair.difference or 0.0
                gaps.append(gap if name == pair.second else -gap)
        return round(fmean(gaps), 9) if gaps else 0.0  # so that equal rates tie

    @property
    def verdict(self) -> str:
        """Which system is best, in a sentence."""
        if len(self.order) < 2:
            return ""
        if len(self.order) == 2:
            pair = self.pair(*self.order)
            return pair.verdict if pair else f"{' and '.join(self.order)} share nothing that can be scored."
        leaders = [name for name in self.order if self.ranks[name].cluster == 1]
        if len(leaders) == 1:
            return f"{leaders[0]} leads: it is clearly better than each of the {len(self.order) - 1} others."
        if len(leaders) < len(self.order):
            return f"{', '.join(leaders)} lead together: each is clearly better than all of the others."
        apart = sum(pair.better is not None for pair in self._pairs.values())
        if not apart:
            return f"No clear difference between the {len(self.order)} systems."
        return (
            f"No clear leader: the {len(self.order)} systems form one cluster, and only {apart} of the "
            f"{len(self._pairs)} pairs can be told apart."
        )

    @property
    def too_few_items(self) -> str:
        """What it would take to part the first system from the next and the last, if these items can't."""
        if len(self.order) < 2:
            return ""
        first, needs, items = self.order[0], [], 0
        for other in dict.fromkeys([self.order[1], self.order[-1]]):
            pair = self.pair(first, other)
            if pair is None or pair.better:
                continue
            items = max(items, pair.items)
            if pair.items_needed:
                gap = f"{abs(pair.difference or 0):.1f} points"
                needs.append(
                    f"to part {first} from {other} ({gap}) would take about {pair.items_needed:,} items"
                )
            else:
                needs.append(f"{first} and {other} tie, so nothing says how many items would part them")
        if not needs:
            return ""
        return (
            f"There are too few items ({items:,}) to tell the {counted(len(self.order), 'system')} apart. "
            f"At the gaps measured here, {'; '.join(needs)}."
        )
