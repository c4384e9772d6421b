"""Tables of text, which the terminal, the page and the exports all show."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from idiomkit.dataset.hosts import STAND_IN
from idiomkit.report.lists import LinkedCell, Query
from idiomkit.stats.petci.measures import GROUPS
from idiomkit.stats.petci.observations import DICTIONARY

NOT_APPLICABLE = "—"
_LABELS = {"deepl": "DeepL", **{name: name.capitalize() for name in (*GROUPS, "google")}}


class TextTable(NamedTuple):
    name: str
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # the leading columns that are not numbers
    note: str = ""
    terms: Mapping[str, str] = MappingProxyType({})  # what the names of its rows and columns mean
    folded: bool = False  # a page shows it only when asked


def label(name: str) -> str:
    if name.endswith(STAND_IN):
        return f"{label(name.removesuffix(STAND_IN))} stand-in"
    return _LABELS.get(name, name)


def side_name(side: str) -> str:
    """An engine or the dictionary, within a sentence."""
    return "the dictionary" if side == DICTIONARY else label(side)


def number(value: float | None, decimals: int = 2) -> str:
    if value is None:
        return NOT_APPLICABLE
    return f"{value:,}" if isinstance(value, int) else f"{value:.{decimals}f}"


def interval(bounds: Sequence[float] | None) -> str:
    return f"{bounds[0]:.2f}–{bounds[1]:.2f}" if bounds else NOT_APPLICABLE


def cell(value: float | str | None, query: Query) -> str:
    """A number, or the text of one, that opens what it counts."""
    text = value if isinstance(value, str) else number(value)
    return text if text == NOT_APPLICABLE else LinkedCell(text, query)


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
