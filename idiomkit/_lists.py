"""Arguments that take a list."""

from collections.abc import Sequence


def as_list(names: str | Sequence[str]) -> list[str]:
    """One string is one item."""
    return [names] if isinstance(names, str) else list(names)
