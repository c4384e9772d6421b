"""How many of one source's translations another source gives too."""

from collections import Counter
from collections.abc import Iterable
from itertools import permutations

from idiomkit.stats.petci.measures import Figure
from idiomkit.stats.petci.observations import Observation, Observed


def texts_by_source(seen: Observation) -> dict[str, dict[str, Observed]]:
    """The distinct translations of each dictionary and engine, and of "gold", by their text in lower case."""
    found: dict[str, dict[str, Observed]] = {}
    for text in seen.translations:
        if not text.text:
            continue
        names = list(text.sources)
        if text.role == "gold":
            names.append("gold")
        for name in names:
            found.setdefault(name, {}).setdefault(text.text.lower(), text)
    return found


def overlap_of(observations: Iterable[Observation]) -> dict[str, dict[str, Figure]]:
    """For sources A and B: the share of A's translations that B also gives, among entries that both cover."""
    shared: Counter[tuple[str, str]] = Counter()
    totals: Counter[tuple[str, str]] = Counter()
    for seen in observations:
        texts = texts_by_source(seen)
        for one, other in permutations(texts, 2):
            if one == "gold" or (other == "gold" and one not in seen.row.machine):
                continue  # gold is a part of a dictionary, so only engines are compared with it
            shared[one, other] += len(texts[one].keys() & texts[other].keys())
            totals[one, other] += len(texts[one])
    overlap: dict[str, dict[str, Figure]] = {}
    for (one, other), total in totals.items():
        overlap.setdefault(one, {})[other] = Figure(shared[one, other], total)
    return overlap
