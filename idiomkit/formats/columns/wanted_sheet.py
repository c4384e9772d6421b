"""The sheet that `wanted` writes for a contributor to fill in."""

from collections.abc import Sequence
from itertools import zip_longest

from idiomkit.dataset.records import Contributor, today
from idiomkit.errors import InputError
from idiomkit.formats.columns.header import Cells
from idiomkit.formats.items import Listing
from idiomkit.languages.script import fold

WANTED = "wanted idiom"  # heads such a sheet, whose untouched rows bring nothing
_PREFILLED = ("language", "target", "hint", WANTED)
_TO_FILL_IN = ("translation", "literal", "example", "note", "tags")
_NAME = "your name, if you want to be credited"
_CONSENT = "type yes to publish your rows under "  # and the licence
_YES = ("yes", "y", "x", "ok", "true", "是", "同意", "はい", "예", "네")


def columns(licence: str) -> tuple[str, ...]:
    return (*_PREFILLED, *_TO_FILL_IN, _NAME, _CONSENT + (licence or "the dataset's terms"))


def filled_rows(names: Cells, rows: Sequence[tuple[str, Cells]], listing: Listing) -> list[tuple[str, Cells]]:
    """The rows that someone filled in. Their name and consent, on any row, go to the listing."""
    asked = {name: place for place, name in enumerate(names) if name.lower().startswith((_NAME, _CONSENT))}
    answers = {
        name: [cells[place] for _, cells in rows if any(cells[place : place + 1])]
        for name, place in asked.items()
    }
    people = next((given for name, given in answers.items() if name.lower() == _NAME), [])
    for name in (name for name in answers if name.lower().startswith(_CONSENT)):
        if refusal := next((each for each in answers[name] if fold(each) not in _YES), None):
            raise InputError(f'The sheet answers "{refusal}" to "{name}", so nothing was imported.')
        if not answers[name]:
            listing.notes.append("The sheet has no consent to publishing, so nobody is credited for it.")
            continue
        licence = name[len(_CONSENT) :]
        for person in dict.fromkeys(people or [""]):
            listing.contributors.append(Contributor(person, licence, today()))

    filled: list[tuple[str, Cells]] = []
    for place, cells in rows:
        texts = ["" if name in asked else cell for name, cell in zip_longest(names, cells, fillvalue="")]
        named = zip_longest(names, texts, fillvalue="")
        if any(text and name.lower() not in _PREFILLED for name, text in named):
            filled.append((place, texts))
    return filled
