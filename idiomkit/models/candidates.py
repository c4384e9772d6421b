"""What the models learn from: an entry's translations, and the paper's training sets."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

GOLD, HUMAN, MACHINE = range(3)
LABELS = ("gold", "human", "machine")
TRAINING_SETS = ("H", "M", "HM")
SIZES = (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class Candidates:
    """The cleaned translations of one dictionary entry."""

    idiom_id: str
    entry_id: str
    gold: str
    human: tuple[str, ...] = ()
    machine: tuple[str, ...] = ()
    form: str = ""

    @property
    def others(self) -> tuple[str, ...]:
        return self.human + self.machine

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.gold, *self.others)

    @property
    def labels(self) -> tuple[int, ...]:
        return (GOLD,) + (HUMAN,) * len(self.human) + (MACHINE,) * len(self.machine)


def plain(text: str) -> str:
    """The text as every model sees it. Capitals would give the machine translations away."""
    return " ".join(text.lower().split())


def draw(*keys: object) -> float:
    """A number in [0, 1) that looks random and depends on nothing but the keys."""
    digest = hashlib.sha256(repr(keys).encode("utf-8")).digest()
    return int.from_bytes(digest[:6], "big") / 2**48


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8")).hexdigest()[:12]


def data_signature(entries: Sequence[Candidates]) -> str:
    """Changes when any cleaned translation does."""
    return f"data:{fingerprint([(entry.idiom_id, entry.texts, entry.labels) for entry in entries])}"


def training_set(entries: Sequence[Candidates], name: str, size: int = 5) -> list[Candidates]:
    """The paper's H, M or HM set at one of its five sizes.

    Size 1 has one non-gold translation of each kind an entry, size 5 has them all, and the
    rest are evenly spaced. Each size holds the one below. Entries left with only gold drop out.
    """
    human = _sample([entry.human if "H" in name else () for entry in entries], size)
    machine = _sample([entry.machine if "M" in name else () for entry in entries], size)
    return [
        replace(entry, human=kept_human, machine=kept_machine)
        for entry, kept_human, kept_machine in zip(entries, human, machine, strict=True)
        if kept_human or kept_machine
    ]


def _sample(groups: list[tuple[str, ...]], size: int) -> list[tuple[str, ...]]:
    kept: set[tuple[int, int]] = set()
    spare = []
    for row, texts in enumerate(groups):
        order = sorted(range(len(texts)), key=lambda column: draw("first", texts[column]))
        kept.update((row, column) for column in order[:1])
        spare += [(row, column) for column in order[1:]]
    spare.sort(key=lambda place: draw("rest", groups[place[0]][place[1]]))
    kept.update(spare[: len(spare) * (size - 1) // (len(SIZES) - 1)])
    return [
        tuple(text for column, text in enumerate(texts) if (row, column) in kept)
        for row, texts in enumerate(groups)
    ]
