"""Holding a row to its words: each ends in a field or is known markup, or else the row is refused."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from idiomkit.formats.cells.glosses import without_markup
from idiomkit.formats.columns.names import role_of
from idiomkit.formats.items import Item
from idiomkit.languages import han, source_language
from idiomkit.languages.script import fold, has_cjk

_WORD = re.compile(r"[^\W\d_\u2e80-\U0010ffff]+|[^\W\x00-\u2e7f]+")  # of letters, or a run of CJK


def _is_redundant(word: str, item: Item) -> bool:
    """True for a label, and for a second reading or that of an example, which no field is for."""
    may_be_reading = bool(item.reading or item.examples)
    return bool(role_of(word)) or (may_be_reading and source_language(item.language).is_reading(word))


def lost_words(cells: Iterable[str], items: Sequence[Item]) -> list[str]:
    """The words of a row's cells that none of its items has."""
    texts = {text for item in items for text in (item.form, *item.all_translations(), *item.details())}
    if not (changed := [cell for cell in cells if cell and cell not in texts]):
        return []
    kept = fold("".join(texts))

    def is_kept(word: str) -> bool:
        if has_cjk(word):
            return set(han.shared_form(fold(word))) <= set(han.shared_form(kept)) or set(word) <= set(kept)
        return fold(word) in kept

    words = (word for cell in changed for word in _WORD.findall(without_markup(normalize("NFKC", cell))))
    return [word for word in words if not is_kept(word) and not _is_redundant(word, items[0])]
