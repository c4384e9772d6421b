"""Arguments that name one of a few choices."""

from collections.abc import Iterable
from typing import TypeVar

from idiomkit.errors import UsageError

T = TypeVar("T", bound=str)


def one_of(choices: Iterable[T], typed: str, noun: str) -> T:
    """The choice that was typed, in any letter case. `noun` says what it is, for the error."""
    by_name = {choice.lower(): choice for choice in choices}
    if typed.lower() not in by_name:
        raise UsageError(f'There is no {noun} "{typed}". Choose from: {", ".join(by_name)}.')
    return by_name[typed.lower()]
