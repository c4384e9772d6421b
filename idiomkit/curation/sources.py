"""Changing how a source is credited, and where it ranks."""

from dataclasses import replace

from idiomkit.dataset.names import slug
from idiomkit.dataset.records import SOURCES, Source
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError


def _named(sources: list[Source], name: str) -> Source:
    for source in sources:
        if source.name in (name, slug(name)):
            return source
    known = ", ".join(source.name for source in sources) or "none"
    raise InputError(f'No source is named "{name}". There are: {known}.')


def edit_source(
    dataset: Dataset,
    name: str,
    *,
    title: str | None = None,
    licence: str | None = None,
    citation: str | None = None,
    before: str | None = None,
) -> Source:
    """Set what is given. `before` ranks the source just above another, so that its translations lead."""
    with dataset.transaction() as transaction:
        sources = list(transaction.read(SOURCES))
        old = _named(sources, name)
        source = replace(
            old,
            title=old.title if title is None else title,
            licence=old.licence if licence is None else licence,
            citation=old.citation if citation is None else citation,
        )
        transaction.save_source(source)
        if before is not None and (other := _named(sources, before)) is not old:
            sources.remove(old)
            sources.insert(sources.index(other), source)
            for order, each in enumerate(sources, 1):
                transaction.save_source(replace(each, order=order))
    return source
