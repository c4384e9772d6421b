"""The common idioms that nobody has translated yet."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from pathlib import Path

from idiomkit.cleaning.variants import alike_in_form
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.decision_records import Edit
from idiomkit.dataset.frequencies import commonest_first, frequency_scales, jieba_scale
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import idiom_id
from idiomkit.dataset.records import CONTRIBUTED
from idiomkit.dataset.selection import in_language, ranked_languages
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.freshness import counted_state
from idiomkit.errors import InputError
from idiomkit.formats.cards import spoken
from idiomkit.formats.columns import wanted_sheet
from idiomkit.formats.tables.xlsx import write_table
from idiomkit.languages import chinese, chosen_language
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.likely_idioms import chinese_idioms, is_collocation
from idiomkit.languages.targets import DEFAULT_TARGET, target_code
from idiomkit.languages.translations import is_placeholder

_CLAUSE_BREAK = re.compile("[，,、；;]")


@dataclass(frozen=True)
class Wanted:
    idiom: str
    language: str
    frequency: int  # 0 for an idiom of the dataset that nothing has counted
    frequency_source: str = ""
    frequency_unit: str = ""


def wanted(
    dataset: Dataset,
    *,
    language: str | None = None,
    target: str = DEFAULT_TARGET,
    limit: int | None = 50,
    sheet: str | os.PathLike[str] | None = None,
) -> list[Wanted]:
    """The idioms that no dictionary or contributor translates into `target`, the commonest first.

    Each language has its turn, the leading dictionary's first. They are the dataset's own, by its frequency
    lists and then its corpora. Where those count none of them, Chinese idioms go by jieba's counts. `sheet`
    is a new file to write them to, for filling in and importing.
    """
    language = chosen_language(language)
    if sheet is not None and Path(sheet).is_file():
        raise InputError(f"{sheet} exists, and may have been filled in. Name a new file.")
    target = target_code(target)
    state = counted_state(dataset, language, target, limit)
    rows = Cache(dataset, "wanted").recall(state, lambda: _rows(dataset, language, target, limit))
    chosen = [(Wanted(*values), reading) for values, reading in rows]
    if sheet is not None and chosen:
        _write_sheet(chosen, target, dataset.settings.licence, Path(sheet))
    return [each for each, _ in chosen]


def _rows(dataset: Dataset, language: str | None, target: str, limit: int | None) -> list[object]:
    """The values of each wanted idiom, with its reading."""
    catalogue = load_catalogue(dataset, language=language, machine=False, target=target)
    languages = ranked_languages(catalogue) or [language or "zh"]
    every = (pair for code in languages for pair in _wanted_in(dataset, in_language(catalogue, code), code))
    return [(astuple(each), spoken(idiom)) for idiom, each in islice(every, limit)]


def _wanted_in(dataset: Dataset, catalogue: Catalogue, language: str) -> Iterator[tuple[Idiom, Wanted]]:
    translated, own = list[Idiom](), list[Idiom]()
    for idiom in catalogue.idioms.values():
        texts = (text for entry in idiom.entries for text in entry.translations)
        if all(map(is_placeholder, texts)):
            own.append(idiom)
        else:
            translated.append(idiom)
    candidates, scales = _worth_translating(own, translated), frequency_scales(dataset, catalogue)
    is_counted = any(scale.counts.get(idiom.id) for scale in scales for idiom in candidates)
    if not is_counted and language == "zh":
        candidates = _worth_translating([*own, *_lacking(catalogue)], translated)
        scales = [jieba_scale(candidates)]
    for idiom in commonest_first(candidates, scales):
        if scale := next((scale for scale in scales if scale.counts.get(idiom.id)), None):
            yield idiom, Wanted(idiom.form, language, scale.counts[idiom.id], scale.source, scale.unit)
        else:
            yield idiom, Wanted(idiom.form, language, 0)


def _lacking(catalogue: Catalogue) -> Iterator[Idiom]:
    """The Chinese idioms that jieba counts and the dataset lacks. One that was removed is not missed."""
    edits = catalogue.corrections.of_kind(Edit)
    removed = {each.entry.idiom for each in edits if each.field == "headword" and not each.sheet}
    for form in sorted(chinese_idioms() & chinese_words().keys()):
        if idiom_id("zh", form) not in removed and not catalogue.spellings.find("zh", form):
            yield Idiom(idiom_id("zh", form), form)


def _worth_translating(idioms: Sequence[Idiom], translated: Sequence[Idiom]) -> list[Idiom]:
    """All but collocations and variants of what is translated. What a person added by hand is wanted."""
    variants = _variants(idioms, translated)

    def is_worth(idiom: Idiom) -> bool:
        if any(entry.source == CONTRIBUTED for entry in idiom.entries):
            return True
        is_mere_phrase = idiom.language == "zh" and is_collocation(chinese.keys(idiom.form)[-1])
        return not is_mere_phrase and idiom.id not in variants

    return [idiom for idiom in idioms if is_worth(idiom)]


def _variants(idioms: Sequence[Idiom], translated: Sequence[Idiom]) -> set[str]:
    """The ids of those that are a translated idiom's clause, or nearly it, or that refer to it."""
    known = {idiom.id for idiom in translated}
    variants = set()
    for one, other, _ in alike_in_form([*translated, *idioms]):
        if (one.id in known) != (other.id in known):
            variants.update([one.id, other.id])
    forms = {idiom.form for idiom in translated}
    clauses = {clause for form in forms for clause in _CLAUSE_BREAK.split(form)}
    for idiom in idioms:
        referred = (form for entry in idiom.entries for form in entry.see_also)
        if idiom.form in clauses or not forms.isdisjoint(referred):
            variants.add(idiom.id)
    return variants


def _write_sheet(chosen: Sequence[tuple[Wanted, str]], target: str, licence: str, path: Path) -> None:
    """The reading is a hint that is not imported, since it may be generated."""
    rows = ((each.language, target, reading, each.idiom) for each, reading in chosen)
    columns = wanted_sheet.columns(licence)
    write_table(columns, ([*row, *[""] * (len(columns) - len(row))] for row in rows), path)
