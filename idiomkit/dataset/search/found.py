"""What `lookup` gives for an idiom, which is also what `lookup --json` prints."""

from typing import NotRequired, TypedDict


class FoundTranslation(TypedDict):
    text: str
    source: str  # a dictionary or an engine
    target: str
    method: NotRequired[str]
    date: NotRequired[str]
    snapshot: NotRequired[str]
    place: NotRequired[str]  # in the dictionary, or the engine's host
    repairs: NotRequired[list[str]]
    corrected_from: NotRequired[str]
    evidence: NotRequired[str]  # the digest of its picture
    picture: NotRequired[str | None]  # that picture's path; None where this copy lacks it


class FoundDetails(TypedDict):
    """What an entry has beside its translations."""

    source: str
    target: str
    literal: NotRequired[str]
    note: NotRequired[str]
    citation: NotRequired[str]
    tags: NotRequired[list[str]]
    see_also: NotRequired[list[str]]
    examples: NotRequired[list[dict[str, str]]]  # each with its `text` and `translation`


class FoundIdiom(TypedDict):
    idiom: str
    language: str
    id: str
    aliases: list[str]
    reading: str
    frequency: int | None
    cognate_key: str
    translations: list[FoundTranslation]
    details: list[FoundDetails]
