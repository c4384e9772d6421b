"""Correcting one text, or some words in every text."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import Levenshtein
import regex

from idiomkit._choices import one_of
from idiomkit._keywords import keywords_of
from idiomkit.cleaning.rules import clean
from idiomkit.curation.corrections import naming
from idiomkit.curation.corrections.drafts import Corrected, Draft, Slot, TextEdit, typed_text
from idiomkit.curation.corrections.naming import DecisionOptions, Where
from idiomkit.dataset.decision_records import SINGLE_FIELDS, Edit
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import TextField
from idiomkit.dataset.spellings import spells
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import TEXT_FIELDS, Text
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.cells.glosses import split_example
from idiomkit.languages.script import fold, tidy
from idiomkit.languages.targets import target_code

_CHOOSE = "Choose one with --source, --entry or --target, or take them all with --all."
_WORD_EDGE = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}]"  # a letter or digit of a script that has spaces


@dataclass(kw_only=True)
class CorrectOptions(DecisionOptions):
    target: str | None = None
    everywhere: bool = False
    dry_run: bool = False
    field: TextField | None = None

    def __post_init__(self) -> None:
        self.field = one_of(TEXT_FIELDS, self.field, "field") if self.field else None
        self.target = target_code(self.target) if self.target else None

    @property
    def where(self) -> Where:
        return super().where._replace(target=self.target)


@dataclass
class TypedCorrection(CorrectOptions):
    """A correction as a person words it. Several lines in `new` split a text."""

    idiom: str
    old: str
    new: str


class _Found(NamedTuple):
    """Texts that a request may mean, be they there now or in an earlier correction."""

    values: tuple[str, ...]
    field: str
    language: str
    target: str


def _readings(old: str, new: str) -> Iterator[Callable[[_Found], str | None]]:
    """The ways to take `old`, the most literal first. Each says what some texts would become, if it fits."""

    def whole(fits: Callable[[str, _Found], bool]) -> Callable[[_Found], str | None]:
        return lambda found: new if len(found.values) == 1 and fits(found.values[0], found) else None

    def some_words(found: _Found) -> str | None:
        text = found.values[0]
        return changed if len(found.values) == 1 and (changed := _replaced(text, old, new)) != text else None

    yield whole(lambda text, _: text == old)
    yield whole(lambda text, found: clean(text, language=found.language, target=found.target) == old)
    yield whole(lambda text, _: fold(text) == fold(old) != "")
    yield whole(lambda text, found: found.field == "headword" and spells(old, text, found.language))
    yield lambda found: new if len(found.values) > 1 and " ".join(found.values) == old else None
    if new:
        yield some_words


def _candidates(slot: Slot, request: TypedCorrection) -> Iterator[tuple[tuple[Text, ...], _Found]]:
    """Each text, and each two neighbouring translations. Of equal ones it is the last, so a repeat can go."""
    alone = [(text,) for text in slot.texts if text.value]
    every = [*alone, *pairwise(slot.of("translation"))]
    runs = [run for run in every if request.field in (None, run[0].field)]
    language, target = slot.idiom.language, slot.record.target
    found = [_Found(tuple(text.value for text in run), run[0].field, language, target) for run in runs]
    for place, run in enumerate(runs):
        if request.everywhere or found[place] not in found[place + 1 :]:
            yield run, found[place]


def _made_it(correction: Edit, reading: Callable[[_Found], str | None], present: set[str]) -> bool:
    """True if an earlier correction did what the request asks, so that repeating a command is no error."""
    found = _Found(correction.found, correction.field, language_of(correction.entry.idiom), correction.target)
    if not correction.found or correction.found == correction.text or (wanted := reading(found)) is None:
        return False
    became = "\n".join(correction.text)
    return tidy(became) == tidy(wanted) or (not became and wanted in present)


def _edits(draft: Draft, slots: list[Slot], request: TypedCorrection) -> list[TextEdit] | None:
    """What is left to do by the first reading that fits a text, or did. None if no reading does."""
    earlier = [each for slot in slots for each in draft.corrections.edits_of(slot.record)]
    of_headword = naming.headword_decisions(draft, request.idiom, request.where)
    earlier += [each for each in of_headword if isinstance(each, Edit)]
    earlier = [each for each in earlier if request.field in (None, each.field)]
    present = {text for slot in slots for text in slot.values("translation")}
    candidates = [(slot, *candidate) for slot in slots for candidate in _candidates(slot, request)]
    for reading in _readings(request.old, request.new):
        fitting = ((slot, run, reading(found)) for slot, run, found in candidates)
        edits = [TextEdit(slot, run[0].field, run, (new,)) for slot, run, new in fitting if new is not None]
        made = [each for each in earlier if _made_it(each, reading, present)]
        if edits or made:
            return edits if request.everywhere else _meant(edits, made, request)
    return None


def _meant(edits: list[TextEdit], made: list[Edit], request: TypedCorrection) -> list[TextEdit]:
    """Without --all a request is about one entry, and its repeat about no further text."""
    done_in = {each.entry for each in made}
    changed_back = {id_ for each in made for id_ in each.ids}
    edits = [edit for edit in edits if edit.slot.record.id not in done_in or edit.old[0].id in changed_back]
    # What an engine said is corrected only where it is named, or where no dictionary has the text.
    by_people = [edit for edit in edits if edit.slot.is_entry]
    if by_people or (made and not request.where.source):
        edits = by_people
    # An entry has one headword, however many targets it has.
    places = {
        (edit.slot.record.id, edit.field == "headword" or edit.slot.record.target): edit.slot
        for edit in edits
    }
    if len(places) > 1:
        choices = f"{len(places)} places: {naming.listed(list(places.values()))}"
        raise InputError(f'{request.idiom} has "{request.old}" in {choices}. {_CHOOSE}')
    return edits


def _tidied(edit: TextEdit) -> TextEdit:
    """Of an edit whose `new` is one text as it was typed."""
    if edit.field == "example":  # whose sentences and translations must stay in step
        return edit._replace(new=(typed_text(edit.new[0], edit.field, edit.slot.idiom.language),))
    return edit._replace(new=edit.slot.typed(edit.new[0], edit.field))


def _without_repeats(edit: TextEdit) -> TextEdit:
    """One of each translation is enough."""
    if edit.field != "translation" or edit.new == tuple(text.value for text in edit.old):
        return edit
    others = {text.value for text in edit.slot.of(edit.field) if text not in edit.old}
    return edit._replace(new=tuple(text for text in edit.new if text not in others))


def _make(draft: Draft, edits: Iterable[TextEdit]) -> None:
    tidied = list(map(_tidied, edits))  # first, so that a text which is refused leaves the draft as it was
    draft.change_all(map(_without_repeats, tidied))


def _add(draft: Draft, request: TypedCorrection) -> None:
    field = request.field or "translation"
    entries = naming.entries_named(draft, request.idiom, request.where)
    if not entries or not request.new:
        raise InputError(
            "With an empty OLD, NEW is added to a dictionary's entry. Give a text, and no engine."
        )
    if len(entries) > 1 and not request.everywhere:
        raise InputError(f"{request.idiom} has {len(entries)} entries: {naming.listed(entries)}. {_CHOOSE}")
    for slot in entries:
        new = [typed_text(request.new, field, slot.idiom.language)]
        if field == "example":
            example = split_example(new[0])
            new = [example.text, example.translation]
        had = slot.values(field)
        if new[0] in had:
            continue
        if had and field in SINGLE_FIELDS:
            raise InputError(f'{slot.label} has a {field} already. Give it as OLD: "{had[-1]}"')
        draft.change(slot, field, (), new)


def correct_one(draft: Draft, request: TypedCorrection) -> None:
    """Add one correction to a draft."""
    request = replace(request, new=request.new.strip())
    if not request.old.strip():
        _add(draft, request)
        return
    # The text is checked, so a spelling since corrected, or one of several idioms', can do no harm here.
    idioms = draft.catalogue.named(request.idiom) or naming.once_named(draft.catalogue, request.idiom)
    slots = [slot for idiom in idioms for slot in draft.slots_of(idiom) if request.where.holds(slot)]
    if (edits := _edits(draft, slots, request)) is not None:
        _make(draft, edits)
        return
    slots = slots or naming.slots_named(draft, request.idiom, request.where)
    texts, old = [text.value for slot in slots for text in slot.texts], request.old
    nearest = max(texts, key=lambda text: (old in text, Levenshtein.ratio(old, text)), default="")
    advice = f'The nearest is "{nearest}".' if nearest else "`idiomkit lookup` shows what it has."
    raise InputError(f'{request.idiom} has no text "{request.old}". {advice}')


@keywords_of(TypedCorrection)
def correct(dataset: Dataset, request: TypedCorrection) -> Corrected:
    """Change one of an idiom's texts: a translation, the headword, or a detail such as a note or a tag.

    An empty `new` rejects the text, and an empty `old` adds one to `field`. A text that several entries have
    needs `source` and perhaps `entry`, or `everywhere`.
    """
    with dataset.lock():
        draft = Draft(dataset, request.language)
        correct_one(draft, request)
        return draft.finish(request.reason, request.dry_run)


def replace_everywhere(dataset: Dataset, old: str, new: str, options: CorrectOptions) -> Corrected:
    """Replace whole words in every text, so that "end" leaves "friend" alone."""
    if not old.strip():
        example = "idiomkit correct --replace 'at aloss' 'at a loss'"
        raise UsageError(f"Give the words to replace, as in: {example}")
    where = Where(options.source and naming.source_named(dataset, options.source), target=options.target)
    fields = [options.field] if options.field else [each for each in TEXT_FIELDS if each != "frequency"]
    with dataset.lock():
        draft = Draft(dataset, options.language)
        edits = [
            TextEdit(slot, text.field, (text,), (changed,))
            for slot in filter(where.holds, draft.all_slots())
            for text in slot.texts
            if text.field in fields and (changed := _replaced(text.value, old, new)) != text.value
        ]
        _make(draft, edits)
        draft.made = [replace(each, unread=True) for each in draft.made if isinstance(each, Edit)]
        return draft.finish(options.reason, options.dry_run)


def _replaced(text: str, old: str, new: str) -> str:
    if old not in text:
        return text
    # Where the new words hold the old ones, those that are already replaced must not be again.
    return regex.sub("|".join(map(_as_whole_words, [new, old] if old in new else [old])), lambda _: new, text)


def _as_whole_words(text: str) -> str:
    before = f"(?<!{_WORD_EDGE})" if regex.match(_WORD_EDGE, text[0]) else ""
    after = f"(?!{_WORD_EDGE})" if regex.match(_WORD_EDGE, text[-1]) else ""
    return before + regex.escape(text) + after
