"""An entry or a result as a list of texts, each with an id that survives correction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from idiomkit.dataset.decision_records import SINGLE_FIELDS, Edit
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import Detail, Entry, EntryId, EntryOrResult, Example, TextField

TEXT_FIELDS: tuple[TextField, ...] = ("translation", "headword", *get_args(Detail))
# What goes to the entry before in a join. The rest belongs to the headword, which was none.
_JOINED_FIELDS = ("translation", "example", "tag", "see_also", "literal", "note", "citation")
_LISTS: dict[TextField, str] = {
    "translation": "translations",
    "spelling": "spellings",
    "tag": "tags",
    "see_also": "see_also",
}


class Text(NamedTuple):
    """An example is two texts, its sentence and its translation, of which the second may be empty."""

    id: str
    field: TextField
    value: str


def values_of(record: EntryOrResult, field: TextField) -> tuple[str, ...]:
    if not isinstance(record, Entry):
        return record.translations if field == "translation" else ()
    if field in _LISTS:
        return tuple(getattr(record, _LISTS[field]))
    if field == "example":
        return tuple(text for each in record.examples for text in (each.text, each.translation))
    value = record.form if field == "headword" else getattr(record, field)
    return () if value in ("", None) else (str(value),)


def units(values: tuple[str, ...], field: TextField) -> list[tuple[str, ...]]:
    """Each text by itself, but an example's sentence with its translation."""
    size = 2 if field == "example" else 1
    return [values[at : at + size] for at in range(0, len(values), size)]


def entry_name(entry: EntryId) -> str:
    """An entry's id in a form that can be typed."""
    return "e" + digest("\0".join(map(str, entry)), 10)


def text_id(record: EntryOrResult, field: str, value: str, repeat: int = 0) -> str:
    """It follows from the text as first read, so that every copy and branch has the same one."""
    idiom, source, key = record.id
    target = "" if field == "headword" else record.target  # an entry has one headword in all its targets
    # The letter keeps a spreadsheet from taking it for a number.
    return "t" + digest(f"{idiom}\0{source}\0{key}\0{target}\0{field}\0{value}\0{repeat}", 14)


def new_texts(
    record: EntryOrResult, field: TextField, values: Iterable[str], beside: Iterable[Text]
) -> Iterator[Text]:
    """Texts with ids that none of `beside` has."""
    taken = {text.id for text in beside}
    for value in values:
        repeat = 0
        while (free := text_id(record, field, value, repeat)) in taken:
            repeat += 1
        taken.add(free)
        yield Text(free, field, value)


def texts_as_read(record: EntryOrResult) -> list[Text]:
    fields = ((field, values_of(record, field)) for field in TEXT_FIELDS)
    return [text for field, values in fields if values for text in new_texts(record, field, values, ())]


def with_texts(record: EntryOrResult, texts: Sequence[Text]) -> EntryOrResult | None:
    """The entry or result as it reads with these texts. An entry without a headword is none."""
    values = {field: tuple(text.value for text in texts if text.field == field) for field in TEXT_FIELDS}
    if not isinstance(record, Entry):
        return replace(record, translations=values["translation"])
    if not values["headword"]:
        return None
    # Where a later import has filled a gap that a person filled too, the person's text comes last.
    fields: dict[str, Any] = {field: "".join(values[field][-1:]) for field in SINGLE_FIELDS}
    fields["form"] = fields.pop("headword")
    fields["frequency"] = int(fields["frequency"]) if fields["frequency"].isdecimal() else None
    fields |= {name: values[field] for field, name in _LISTS.items()}
    examples = map(Example, values["example"][::2], values["example"][1::2])
    return replace(record, examples=tuple(each for each in examples if each.text), **fields)


def replacement_ids(
    record: EntryOrResult, texts: Sequence[Text], old: Sequence[Text], new: Sequence[str]
) -> tuple[str, ...]:
    """The ids for `new`, which takes the place of `old` among `texts`.

    A text that stays as it is keeps its id, an edited one inherits the next that is left, and more get their
    own.
    """
    left, ids = list(old), {}
    for place, value in enumerate(new):
        if same := next((text for text in left if text.value == value), None):
            ids[place] = same.id
            left.remove(same)
    changed = [place for place in range(len(new)) if place not in ids]
    more = new_texts(record, old[0].field, (new[place] for place in changed[len(left) :]), texts)
    ids |= {place: text.id for place, text in zip(changed, [*left, *more], strict=False)}
    return tuple(ids[place] for place in range(len(new)))


def corrected(texts: Sequence[Text], correction: Edit) -> list[Text] | None:
    """The texts after a correction. None where they lack one that it names, or that one reads otherwise."""
    field = correction.field
    new = [Text(id_, field, value) for id_, value in zip(correction.new_ids, correction.text, strict=True)]
    old = [Text(id_, field, value) for id_, value in zip(correction.ids, correction.found, strict=True)]
    if not old:
        is_there = any(text.id == new[0].id for text in texts)
        return list(texts) if is_there else [*texts, *new]
    if any(text not in texts for text in old):
        return None
    start = texts.index(old[0])
    before, after = ([text for text in part if text not in old] for part in (texts[:start], texts[start:]))
    return [*before, *new, *after]


def joined(texts: Sequence[Text], ending: Sequence[Text]) -> list[Text]:
    """An entry's texts with those of the entry that is its end. Two notes become one."""
    both = list(texts)
    for text in (each for each in ending if each.field in _JOINED_FIELDS):
        own = [each for each in both if each.field == text.field]
        if own and text.field in SINGLE_FIELDS:
            both[both.index(own[-1])] = own[-1]._replace(value=f"{own[-1].value}; {text.value}")
        else:
            both.append(text)
    return both
