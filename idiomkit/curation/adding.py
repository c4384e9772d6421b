"""Adding one idiom by hand."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit.curation.merging import Merger
from idiomkit.curation.stored import StoredIdioms, facts_of
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.records import CONTRIBUTED, Entry, Example, Source, today
from idiomkit.dataset.selection import meant_language
from idiomkit.dataset.spellings import is_near
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.formats.cells.glosses import split_example
from idiomkit.formats.cells.readings import reads
from idiomkit.formats.items import Item
from idiomkit.formats.vetting import refusal, take_headword, tidy_item
from idiomkit.languages import chosen_language, source_language
from idiomkit.languages.pinyin import pinyin_keys
from idiomkit.languages.script import fold, script_language, tidy
from idiomkit.languages.targets import DEFAULT_TARGET, target_code


@dataclass
class Contribution:
    idiom: str
    translations: Sequence[str] = ()
    _: KW_ONLY
    language: str | None = None
    target: str = DEFAULT_TARGET
    reading: str = ""
    literal: str = ""
    examples: Sequence[str | tuple[str, str]] = ()
    note: str = ""
    citation: str = ""
    tags: Sequence[str] = ()

    def as_item(self) -> Item:
        """It has no headword or language yet."""
        item = Item("", "", tuple(as_list(self.translations)), target=target_code(self.target))
        item.reading, item.literal, item.note = self.reading, self.literal, self.note
        item.citation, item.tags = self.citation, tuple(as_list(self.tags))
        given = [self.examples] if isinstance(self.examples, str) else self.examples
        item.examples = tuple(split_example(one) if isinstance(one, str) else Example(*one) for one in given)
        return item


class Addition(NamedTuple):
    form: str  # as the dataset spells it
    new: bool
    translations: tuple[str, ...]  # those that were not there yet
    near: list[str]  # idioms that a new one may be a typing error for
    details: tuple[str, ...] = ()  # the other fields that gained something, such as "literal"
    warnings: tuple[str, ...] = ()
    language: str = "zh"


def _drop_known(item: Item, entries: Sequence[Entry]) -> None:
    """Take out of the item what any source says of its idiom already."""
    entries = [entry for entry in entries if entry.target == item.target]
    texts = {text.casefold() for entry in entries for text in entry.translations}
    item.translations = tuple(text for text in item.translations if text.casefold() not in texts)
    known = {fact for entry in entries for fact in facts_of(entry)}
    for name, value in known.intersection(facts_of(item)):
        own = getattr(item, name)
        setattr(item, name, tuple(each for each in own if each != value) if isinstance(own, tuple) else "")


def language_meant(idiom: str, reading: str, catalogue: Catalogue) -> str:
    if reading and reads(reading, idiom, "zh"):
        return "zh"
    return script_language(idiom + reading) or meant_language(catalogue, [idiom]) or "zh"


def near_misses(catalogue: Catalogue, language: str, form: str) -> list[Idiom]:
    """The idioms that a new one may be a typing error for, those that sound like it first."""
    if catalogue.spelt(language, form):
        return []
    typed = source_language(language).spellings(fold(form))
    own = (idiom for idiom in catalogue.idioms.values() if idiom.language == language)
    near = [idiom for idiom in own if any(is_near(each, fold(idiom.form)) for each in typed)]
    return sorted(near, key=lambda idiom: language == "zh" and pinyin_keys(idiom.form) != pinyin_keys(form))


@keywords_of(Contribution)
def add_idiom(dataset: Dataset, given: Contribution) -> Addition:
    """Add an idiom, or more to one that exists in any spelling, in a small file of its own.

    Without `language`, Hangul means Korean and kana Japanese. Anything else is Chinese, unless only another
    language has an idiom in just that spelling. An example is a sentence, perhaps followed by its
    translation, or a pair of the two.
    """
    language, item = chosen_language(given.language or None), given.as_item()
    with dataset.lock():
        merger = Merger(StoredIdioms(dataset), Source(CONTRIBUTED, today(), "add"))
        item.language = code = language or language_meant(given.idiom, given.reading, merger.catalogue)
        take_headword(item, given.idiom)
        warnings = tidy_item(item)
        if reason := refusal(item):
            usage = 'idiomkit add 画蛇添足 -t "gild the lily"'
            raise InputError(f"Cannot add this: {reason}. Use it like: {usage}")
        if known := merger.catalogue.spelt(code, item.form):
            own_id, spelt_id = merger.spellings.id_for(code, item.form), merger.catalogue.identities.spelt_id
            item.form = next(tidy(entry.form) for entry in known.entries if spelt_id(entry) == own_id)
            _drop_known(item, merger.stored.corrected(known))
        if not known or any(facts_of(item)):
            merger.take(item, again=True)
            with dataset.transaction() as transaction:
                merger.write(transaction)
        gained = merger.gained()
    near = [] if known else [other.form for other in near_misses(merger.catalogue, code, item.form)]
    details = tuple(dict.fromkeys(name for name, _ in gained if name != "translations"))
    texts = tuple(text for text in item.translations if ("translations", text) in gained)
    warnings += (text for _, text in merger.warnings)
    return Addition((known or item).form, not known, texts, near, details, tuple(warnings), code)
