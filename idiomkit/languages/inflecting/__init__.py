"""Patterns for idioms whose words change in a sentence: one file for each language that inflects."""

from typing import NamedTuple


class Inflection(NamedTuple):
    """`pattern` finds the idiom in a sentence. A match starts with one of `anchors`, gaps aside.

    The anchors let a search of many idioms, or of a whole corpus, try the pattern in few places.
    """

    anchors: tuple[str, ...]
    pattern: str
