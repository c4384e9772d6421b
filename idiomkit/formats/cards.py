"""One card an idiom: what flashcards, pop-up dictionaries and termbases show of it."""

from collections.abc import Iterable
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.records import Entry, Example
from idiomkit.errors import InputError
from idiomkit.formats.excerpt import Excerpt, KeptText, first_of_each_sense
from idiomkit.languages import chinese, pinyin
from idiomkit.languages.targets import target_name


class Card(NamedTuple):
    idiom: Idiom
    target: str
    reading: str
    translations: dict[str, str]  # cleaned and gold first, each with its source
    machine: dict[str, str]  # the same for engines
    literal: str
    examples: tuple[Example, ...]
    note: str
    citation: str
    tags: tuple[str, ...]
    credited: set[str]  # the sources of all its texts

    @property
    def meanings(self) -> list[str]:
        """Every translation, with an engine's marked as its own."""
        return [*self.translations, *(f"{text} [{engine}]" for text, engine in self.machine.items())]

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys([*self.translations.values(), *self.machine.values()]))

    def details(self) -> list[str]:
        """The rest as labelled lines, for a format that has only text."""
        examples = [("Example", f"{each.text} {each.translation}".strip()) for each in self.examples]
        pairs = [("Literally", self.literal), *examples, ("Note", self.note), ("Origin", self.citation)]
        return [f"{label}: {text}" for label, text in pairs if text]


def spoken(idiom: Idiom) -> str:
    """The reading to show a learner. Chinese without one gets generated pinyin."""
    if idiom.language != "zh":
        return idiom.reading
    readings = (entry.reading for entry in idiom.entries if pinyin.is_pinyin(entry.reading))
    given = next(filter(pinyin.tone_count, readings), "")
    return pinyin.with_tone_marks(given) or chinese.usual_reading(idiom.form)


def _first(entries: Iterable[Entry], field: str) -> str:
    return next(filter(None, (getattr(entry, field) for entry in entries)), "")


def card_of(excerpt: Excerpt, idiom: Idiom, target: str, reading: str = "") -> Card:
    """Machine output is shown only if asked for."""
    filters, cleaned = excerpt.filters, []
    for role, text, source in excerpt.translations(idiom):
        is_asked = role != "machine" or "machine" in filters.roles or source in filters.source
        if is_asked and (text := excerpt.cleaned(text, idiom.language, target)):
            cleaned.append(KeptText(role, text, source))
    shown = first_of_each_sense(cleaned)[: filters.senses]
    translations = {text: source for role, text, source in shown if role != "machine"}
    machine = {text: source for role, text, source in shown if role == "machine"}
    entries = [entry for entry in idiom.entries if filters.keeps_source(entry.source)]
    literal, note, citation = (_first(entries, name) for name in ("literal", "note", "citation"))
    examples = tuple(dict.fromkeys(example for entry in entries for example in entry.examples))
    tags = tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags))
    if shown and not reading:
        reading = spoken(idiom)
    used = {entry.source for entry in entries if entry.literal or entry.examples or entry.citation}
    used.update(translations.values())
    return Card(idiom, target, reading, translations, machine, literal, examples, note, citation, tags, used)


def cards_in(excerpt: Excerpt, catalogue: Catalogue) -> list[Card]:
    """A card for each idiom that has a translation to show."""
    every = (card_of(excerpt, idiom, catalogue.target) for idiom in catalogue.idioms.values())
    return [card for card in every if card.translations or card.machine]


def note_left_out(excerpt: Excerpt, cards: Iterable[Card]) -> None:
    """Say how many idioms have no card. If none has one, there is nothing to write."""
    count, total = len({card.idiom.id for card in cards}), len(excerpt.catalogue.idioms)
    if not count:
        raise InputError(
            f"There are no dictionary translations into {target_name(excerpt.catalogue.target)}"
            f"{excerpt.narrowed}. Import some, or choose others with --target or --role machine."
        )
    if count < total:
        excerpt.notes.append(f"Left out {counted(total - count, 'idiom')} with no translation to show.")


def cards(excerpt: Excerpt) -> list[Card]:
    """The cards for a format that holds one target."""
    note_left_out(excerpt, found := cards_in(excerpt, excerpt.catalogue))
    excerpt.note_other_targets()
    return found


def credits(excerpt: Excerpt, shown: Iterable[Card]) -> str:
    """The dictionaries that the cards draw on, with their licences."""
    return excerpt.credits({name for card in shown for name in card.credited})
