"""Translations that a line break split in two, that lost the mark between them, or that were cut."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from idiomkit.cleaning.audit.findings import Finding, chance
from idiomkit.cleaning.audit.ngrams import EDGE, English, spans, tokens
from idiomkit.cleaning.audit.words import TRUST
from idiomkit.languages.english import UNFINISHED

# The log-odds that a line break was taken for the end of a translation, and the reverse.
SPLIT, MERGED = -6.5, -8.0
SHORT_LINE = 40
"""A printed line seldom ends after fewer characters than this."""


def split_or_cut(english: English, text: str, following: str | None) -> Iterator[Finding]:
    """A translation that goes on in the next one, or that just stops."""
    row, end = tokens(text), len(text)
    unfinished = row[-2] in UNFINISHED or row[-2] == ","
    if unfinished:
        yield Finding(0.5, f'it ends in "{row[-2]}", so it may be cut short', end, end, kind="boundary")
    if following is None or not following.strip() or not text.strip():
        return
    last, first = row[-3:-1], tokens(following)[2:4]
    joined = english.log_chance([*last, *first])
    apart = english.log_chance([*last, EDGE]) + english.log_chance([EDGE, EDGE, *first])
    odds = SPLIT + joined - apart + (2 if len(text) >= SHORT_LINE else -4)
    if not english.has_pair(last[-1], first[0]):
        odds -= 2.5
    if text.count("(") > text.count(")") and following.count(")") > following.count("("):
        odds = max(odds, 0) + 8
    score = max(chance(TRUST * odds), 0.6 if unfinished else 0)
    yield Finding(score, "it may go on in the next translation", end, end, f" {following}", kind="boundary")


def merged(english: English, text: str, siblings: Sequence[str]) -> Iterator[Finding]:
    """Places where one translation seems to end and another to start."""
    row, places = tokens(text), spans(text)
    openers = {tokens(sibling)[2] for sibling in siblings}
    for number, (left, right) in enumerate(pairwise(places), 1):
        at = number + 2
        if not 2 <= number <= len(places) - 2 or not row[at].isalpha() or left.end() == right.start():
            continue
        if not (row[at - 1].isalpha() or row[at - 1] == ")") or english.has_pair(row[at - 1], row[at]):
            continue
        last, first = row[at - 2 : at], row[at : at + 2]
        apart = english.log_chance([*last, EDGE]) + english.log_chance([EDGE, EDGE, *first])
        odds = MERGED + apart - english.log_chance([*last, *first]) + (1.5 if row[at] in openers else 0)
        reason = f'a second translation may start at "{right[0]}"'
        yield Finding(chance(TRUST * odds), reason, left.end(), right.start(), "; ", kind="boundary")
