"""Whether a reading may be stored, and if not, which others a person could take."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from idiomkit.ocr.choosing.candidates import Trial
from idiomkit.ocr.choosing.meaning import HIGH, LexiconAgreement
from idiomkit.ocr.choosing.second_opinion import shared_entries
from idiomkit.ocr.choosing.taught import Examples
from idiomkit.ocr.entries.entry import Parsed

FEWEST_DOUBTED = 3  # entries; fewer are as quickly decided as a reading is chosen
SHOWN_ENTRIES = 4  # of each offer
SAME_READING = 0.9  # the share of entries that two offers may not have in common
BROKEN_OFF = 0.05  # the share of entries; where all are cut at a line's end, about twice as many show it
# As in: a fine voice. Meaning: softly spoken; or: means "softly"; or: [Image] a fine voice
_LABEL = re.compile(r'\w+(?::|(?= "))|\[[A-Z]\w+\]')


class Offer(NamedTuple):
    """A reading that a person may take."""

    name: str
    entries: int  # on the sample of its pages
    agreement: LexiconAgreement
    first: list[tuple[str, list[str]]]  # headwords with their translations


def objection(
    entries: Sequence[Parsed], agreement: LexiconAgreement, examples: Examples, *, is_second_best: bool
) -> str:
    """Why a reading is probably wrong, if it is. A person's examples outrank the lexicon.

    `is_second_best` says that the likeliest reading failed. The best of many others may pass by chance, so it
    needs high agreement.
    """
    if examples.entries:
        as_typed = examples.merit(entries).as_typed
        if as_typed == 0 and not examples.checked:
            return "none of the typed entries comes out as typed"
        if examples.checked or 2 * as_typed > len(examples.entries):
            return ""
    if not entries:
        return "most of the text belongs to no entry"
    may_be_chance = is_second_best and agreement.passes and agreement.agreeing <= HIGH * agreement.listed
    if agreement.fails or may_be_chance:
        return disagreement(agreement)
    if label := joined_label(entries):
        return f'most translations have "{label}" in them, which seems to start another field'
    broken = [each.senses[-1].text for each in entries if each.senses and each.senses[-1].breaks_off]
    if len(broken) > max(1, BROKEN_OFF * len(entries)):
        return f'{len(broken)} of {len(entries)} entries break off, as in "{broken[0]}"'
    if is_mostly_in_doubt(entries):
        return f"{sum(each.is_doubtful for each in entries)} of {len(entries)} entries are in doubt"
    return ""


def joined_label(entries: Sequence[Parsed]) -> str:
    """A label that most translations have. The lexicon agrees with those, whatever was joined to them."""
    glosses = (" ".join(sense.text for sense in each.senses) for each in entries)
    labels = Counter(label for gloss in glosses for label in set(_LABEL.findall(gloss)))
    return next((label for label, count in labels.items() if _are_most(count, entries)), "")


def is_mostly_in_doubt(entries: Sequence[Parsed]) -> bool:
    return _are_most(sum(each.is_doubtful for each in entries), entries)


def _are_most(count: int, entries: Sequence[Parsed]) -> bool:
    return count >= FEWEST_DOUBTED and 2 * count > len(entries)


def distinct(trials: Iterable[Trial]) -> Iterator[Trial]:
    """Those that have entries, and differ from the ones before."""
    earlier: list[Trial] = []
    for trial in trials:
        if trial.entries and all(shared_entries(trial, each) < SAME_READING for each in earlier):
            earlier.append(trial)
            yield trial


def disagreement(agreement: LexiconAgreement) -> str:
    return (
        f"of {agreement.listed} headwords that CC-CEDICT lists, only {agreement.agreeing} mean what it says"
    )


def offer_of(name: str, found: Sequence[Parsed], agreement: LexiconAgreement) -> Offer:
    entries = [(each.headword.form, [sense.text for sense in each.senses]) for each in found if each.headword]
    return Offer(name, len(entries), agreement, entries[:SHOWN_ENTRIES])
