"""Changing how a source is credited, and where it ranks."""

from dataclasses import replace
from typing import Any

from idiomkit.dataset.loading import stored_source
from idiomkit.dataset.records import SOURCES, Source
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.errors import InputError


def _named(sources: list[Source], typed: str) -> Source:
    by_name = {source.name: source for source in sources}
    return by_name[stored_source(typed, list(by_name))]


def list_sources(dataset: Dataset) -> list[Source]:
    """The dictionaries in order of rank, each with its credit."""
    return sorted(dataset.read(SOURCES), key=lambda source: source.name != dataset.settings.gold)


def edit_source(
    dataset: Dataset,
    source: str,
    *,
    title: str | None = None,
    licence: str | None = None,
    citation: str | None = None,
    before: str | None = None,
) -> Source:
    """Set what is given. `before` ranks the source just above another, so that its translations lead."""
    with dataset.transaction() as transaction:
        sources = list(transaction.read(SOURCES))
        old = _named(sources, source)
        credit: dict[str, Any] = {"title": title, "licence": licence, "citation": citation}
        new = replace(old, **{name: text for name, text in credit.items() if text is not None})
        transaction.save_source(new)
        if before is not None and (other := _named(sources, before)) is not old:
            if other.name == dataset.settings.gold:
                raise InputError(f"{other.name} gives gold. Change the line `gold` of {SETTINGS_FILE} first.")
            sources.remove(old)
            sources.insert(sources.index(other), new)
            for order, each in enumerate(sources, 1):
                transaction.save_source(replace(each, order=order))
    return new
