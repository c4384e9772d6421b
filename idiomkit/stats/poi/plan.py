"""What to look for. Working it out takes as long as searching 300 MB, so it is kept in `derived/`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.search.finder import Finder, Inflections, search_forms, search_inflections, squeeze
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.storage.files import write_file
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.freshness import catalogue_state

_MAX_MIXED_COMMAS = 4


class SearchPlan(NamedTuple):
    """Idioms go by their place in `ids` and `forms`."""

    ids: list[str]
    forms: list[str]
    patterns: dict[str, list[int]]  # each spelling, with the idioms that it stands for
    inflections: Inflections

    def finder(self) -> Finder:
        forms = {squeeze(text): [self.ids[each] for each in idioms] for text, idioms in self.patterns.items()}
        return Finder(forms, self.inflections)


def _comma_variants(form: str) -> Iterator[str]:
    first, *rest = form.split("，")
    few = len(rest) <= _MAX_MIXED_COMMAS
    mixes = product("，,", repeat=len(rest)) if few else ("，" * len(rest), "," * len(rest))
    return (first + "".join(map(str.__add__, commas, rest)) for commas in mixes)


def _make_plan(idioms: Mapping[str, Idiom], exact: bool) -> SearchPlan:
    numbers = {idiom: number for number, idiom in enumerate(idioms)}
    patterns: dict[str, list[int]] = {}
    if exact:
        for idiom in idioms.values():
            patterns.setdefault(idiom.form, []).append(numbers[idiom.id])
    else:
        for form, ids in search_forms(idioms.values()).items():
            patterns |= {variant: [numbers[each] for each in ids] for variant in _comma_variants(form)}
    inflections = {} if exact else search_inflections(idioms.values())
    return SearchPlan(list(idioms), [idiom.form for idiom in idioms.values()], patterns, inflections)


def plan_for(dataset: Dataset, name: str, language: str | None, exact: bool) -> SearchPlan:
    """For one idiom, by any of its spellings."""
    catalogue = load_catalogue(dataset, language=language, machine=False)
    return _make_plan({idiom.id: idiom for idiom in select_idioms(dataset, catalogue, names=[name])}, exact)


def load_plan(dataset: Dataset, language: str | None, exact: bool) -> SearchPlan:
    path = dataset.derived / ("poi-exact.json" if exact else "poi.json")
    state = catalogue_state(dataset, language)
    with suppress(OSError, ValueError, TypeError):  # a missing or damaged file is made again
        kept_state, kept = json.loads(path.read_bytes())
        if kept_state == state:
            return SearchPlan(*kept)
    plan = _make_plan(load_catalogue(dataset, language=language, machine=False).idioms, exact)
    with suppress(OSError):  # a read-only dataset can still be searched
        write_file(path, json.dumps([state, plan], ensure_ascii=False))
    return plan
