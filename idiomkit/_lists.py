"""Arguments that take a list."""

import os
from collections.abc import Iterable
from typing import TypeVar, cast

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
T = TypeVar("T", bound="str | os.PathLike[str]")


def as_list(items: T | Iterable[T]) -> list[T]:
    """One string or path is one item."""
    if isinstance(items, str | os.PathLike):
        return [cast(T, items)]
    return list(items)
