"""From a row's translations to PETCI's three groups: gold, human and machine."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from idiomkit.cleaning.rules import RuleChange, clean
from idiomkit.dataset.catalogue import Row
from idiomkit.languages.targets import DEFAULT_TARGET

# These follow the rules of either set, and see a whole row.
ROW_RULES = {
    "semicolons": "Split at semicolons, except in gold.",
    "empty": "Drop a translation of which nothing is left.",
    "in-dictionary": "Drop a machine translation that the dictionary has, ignoring case.",
    "repeated": "Drop a machine translation that came before, ignoring case.",
}


class Filtered(NamedTuple):
    gold: str | None
    human: list[str]
    machine: list[str]
    changes: list[RuleChange]


def _pieces(texts: Iterable[str], changes: list[RuleChange]) -> Iterator[str]:
    for text in texts:
        pieces = tuple(filter(None, (piece.strip() for piece in text.split(";"))))
        if pieces != (text,):
            changes.append(RuleChange("semicolons" if pieces else "empty", text, pieces))
        yield from pieces


def filter_row(row: Row, rules: str = "default", *, target: str = DEFAULT_TARGET) -> Filtered:
    """Clean, split and de-duplicate a row's translations, keeping their order."""
    changes: list[RuleChange] = []
    language = row.idiom.language
    book = [clean(text, rules, language, changes, target=target) for text in row.book]
    gold = book.pop(book.index(first)) if (first := next(filter(None, book), None)) else None
    human = list(_pieces(book, changes))

    seen = dict.fromkeys((text.lower() for text in [gold or "", *human]), "in-dictionary")
    machine = []
    answers = (
        clean(text, rules, language, changes, target=target)
        for texts in row.machine.values()
        for text in texts
    )
    for piece in _pieces(answers, changes):
        if rule := seen.get(piece.lower()):
            changes.append(RuleChange(rule, piece, ()))
        else:
            seen[piece.lower()] = "repeated"
            machine.append(piece)
    return Filtered(gold, human, machine, changes)
