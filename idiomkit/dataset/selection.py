"""Choosing the idioms that a job works on, and the one language that a figure is about."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.frequencies import Scale, commonest_first, frequency_scales
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.languages import LANGUAGES

_TAGS_SHOWN = 20


def _named(catalogue: Catalogue, names: Sequence[str]) -> list[Idiom]:
    chosen: dict[str, Idiom] = {}
    for name in names:
        if not (idioms := catalogue.named(name)):
            raise InputError(f'"{name}" is not in the dataset. Add it first with `idiomkit add`.')
        chosen |= {idiom.id: idiom for idiom in idioms}
    return list(chosen.values())


def ranked_languages(catalogue: Catalogue) -> list[str]:
    """By their first dictionaries, then those that only a list has. In one source the commonest leads."""
    counts = Counter(
        (not entry.translations, entry.source, language_of(entry.idiom)) for entry in catalogue.entries
    )
    sources = list(dict.fromkeys(source for _, source, _ in counts))

    def rank(key: tuple[bool, str, str]) -> tuple[bool, int, int, int]:
        is_untranslated, source, language = key
        return is_untranslated, sources.index(source), -counts[key], list(LANGUAGES).index(language)

    return list(dict.fromkeys(language for _, _, language in sorted(counts, key=rank)))


def leading_language(catalogue: Catalogue) -> str:
    return next(iter(ranked_languages(catalogue)), "zh")


def in_language(catalogue: Catalogue, language: str) -> Catalogue:
    """What every measure starts from, so that nothing of another language can move it."""
    ids = {key for key in catalogue.idioms if language_of(key) == language}
    if len(ids) == len(catalogue.idioms):
        return catalogue
    narrowed = with_only(catalogue, ids)
    answering = {engine for idiom in narrowed.idioms.values() for engine in idiom.results}
    narrowed.engines = [engine for engine in catalogue.engines if engine in answering]
    return narrowed


def with_frequencies(dataset: Dataset, catalogue: Catalogue) -> tuple[str, list[Scale]]:
    """The first language whose idioms can be ranked by frequency, and what ranks them."""
    for language in ranked_languages(catalogue):
        if scales := frequency_scales(dataset, in_language(catalogue, language)):
            return language, scales
    raise InputError("The dataset has no frequencies. Run `idiomkit poi CORPUS` or import THUOCL first.")


def frequency_basis(dataset: Dataset, language: str | None) -> str:
    """What `frequent` goes by, in a sentence."""
    language, scales = with_frequencies(dataset, load_catalogue(dataset, language=language, machine=False))
    return f"The most frequent {LANGUAGES[language]} idioms are taken by {', then '.join(map(str, scales))}."


def select_idioms(
    dataset: Dataset,
    catalogue: Catalogue,
    *,
    names: Sequence[str] = (),
    frequent: int | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> list[Idiom]:
    """All idioms, narrowed in turn to those named, the most frequent of one language, and a seeded sample.

    A larger sample holds the smaller one, and new idioms do not reshuffle it.
    """
    idioms = _named(catalogue, names) if names else list(catalogue.idioms.values())
    if frequent is not None:
        language, scales = with_frequencies(dataset, with_only(catalogue, {idiom.id for idiom in idioms}))
        idioms = commonest_first((idiom for idiom in idioms if idiom.language == language), scales)[:frequent]
    if sample is not None:
        idioms = sorted(idioms, key=lambda idiom: digest(f"{seed}:{idiom.id}", 64))[:sample]
    return idioms


def meant_language(catalogue: Catalogue, forms: Sequence[str]) -> str | None:
    """The language that has the most of these idioms, and then the most in just that spelling.

    None if two languages fit as well, or if the best spells none of them so.
    """
    fits = {}
    for language in LANGUAGES:
        found = [(form, key) for form in forms if (key := catalogue.spellings.find(language, form))]
        fits[language] = len(found), sum(catalogue.idioms[key].is_spelt(form) for form, key in found)
    best, second, *_ = sorted(fits, key=fits.__getitem__, reverse=True)
    _, spelt_so = fits[best]
    return best if spelt_so and fits[best] != fits[second] else None


def listed_idioms(catalogue: Catalogue, listed: Sequence[tuple[str, str]]) -> tuple[set[str], list[str]]:
    """The ids for a list's pairs of a likely language and any spelling, and the forms that are not found."""
    is_mixed = len({language for language, _ in listed}) > 1
    usual = None if is_mixed else meant_language(catalogue, [form for _, form in listed])
    ids, missing = set(), []
    for language, form in listed:
        own = catalogue.spellings.matches(usual or language, form)
        found = own or [idiom.id for idiom in catalogue.named(form)]
        ids.update(found)
        if not found:
            missing.append(form)
    return ids, list(dict.fromkeys(missing))


def tagged_idioms(catalogues: Sequence[Catalogue], tags: Sequence[str]) -> set[str]:
    """The ids of the idioms that some entry gives one of the tags, whatever its case and spaces."""
    by_tag: dict[str, set[str]] = defaultdict(set)
    for catalogue in catalogues:
        for entry in catalogue.entries:
            for tag in entry.tags:
                by_tag[tag].add(catalogue.idiom_of(entry).id)
    ids: set[str] = set()
    for wanted in tags:
        if not (same := [tag for tag in by_tag if _tag_key(tag) == _tag_key(wanted)]):
            known = ", ".join(sorted(by_tag, key=lambda tag: -len(by_tag[tag]))[:_TAGS_SHOWN]) or "none"
            raise InputError(f'No idiom has the tag "{wanted}". The commonest tags are: {known}.')
        ids.update(*(by_tag[tag] for tag in same))
    return ids


def _tag_key(tag: str) -> str:
    return "".join(tag.casefold().replace("_", " ").split())


def with_only(catalogue: Catalogue, ids: Collection[str]) -> Catalogue:
    return replace(
        catalogue,
        idioms={key: idiom for key, idiom in catalogue.idioms.items() if key in ids},
        entries=[entry for entry in catalogue.entries if catalogue.id_of(entry) in ids],
    )
