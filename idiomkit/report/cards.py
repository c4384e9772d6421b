"""What an idiom's card says of the idiom itself, and what `search.js` needs to find it as `lookup` does."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import PLAUSIBLE
from idiomkit.dataset.llm_store import plausible_idiom
from idiomkit.dataset.search.keys import search_keys
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages.han import shared_characters
from idiomkit.report.lists import Collection, Record
from idiomkit.stats.petci.summary import Study
from idiomkit.stats.records import IdiomRecord, idiom_record


def character_forms(dataset: Dataset) -> str:
    """For each character that has other forms: itself, its form in Chinese text, and that in Japanese."""
    triples = Cache(dataset, "characters").recall("all", shared_characters)
    return "".join("".join(triple) for triple in triples if len("".join(triple)) == len(triple))


def searchable(dataset: Dataset, idioms: Iterable[Idiom]) -> list[tuple[IdiomRecord, tuple[str, ...]]]:
    """Each idiom's record, and what a search may call it."""

    def all_that_counts(idiom: Idiom) -> str:
        entries = [(entry.source, entry.reading) for entry in idiom.entries]
        return repr([idiom.id, idiom.form, idiom.aliases, idiom.reading, idiom.frequencies, entries])

    described = Cache(dataset, "names").made_once(
        list(idioms), all_that_counts, lambda idiom: (astuple(idiom_record(idiom)), search_keys(idiom))
    )
    return [(IdiomRecord(*record), tuple(keys)) for record, keys in described]


def _details(study: Study) -> Iterator[Record]:
    for entry in study.all_languages.entries:
        source = study.sources.get(entry.source)
        shared = {"id": study.all_languages.id_of(entry), "source": entry.source}
        shared["date"] = entry.date or (source.date if source else "")
        for kind, text, translation in (
            ("Literally", entry.literal, ""),
            *(("Examples", example.text, example.translation) for example in entry.examples),
            ("Note", entry.note, ""),
            ("Citation", entry.citation, ""),
            ("Tags", ", ".join(entry.tags), ""),
        ):
            if text:
                yield {**shared, "kind": kind, "text": text, "translation": translation}


def details(study: Study) -> Collection:
    notes = {"translation": "", "source": "", "date": ""}
    searched = "text", "translation"
    return Collection(
        "details", "note", _details(study), "text", "kind", notes, searched=searched, in_columns=True
    )


def headwords(study: Study, mentioned: Iterable[str]) -> Collection:
    """The study's idioms, and the mined ones among the ids that other records mention."""
    mined = [plausible_idiom(key.partition(":")[2]) for key in mentioned if key.startswith(f"{PLAUSIBLE}:")]
    idioms = [*study.all_languages.idioms.values(), *mined]
    records: Iterator[Record] = (
        vars(record) | {"_spellings": idiom.aliases, "_names": " ".join(names)}
        for idiom, (record, names) in zip(idioms, searchable(study.dataset, idioms), strict=True)
    )
    return Collection("idioms", "idiom", records)
