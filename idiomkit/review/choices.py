"""From a key pressed on a text to the corrections that record it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from idiomkit.curation.corrections.drafts import Draft, typed_text
from idiomkit.curation.removing import add_merge
from idiomkit.curation.suggestions import contribute
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.decision_records import Correction, Edit, Respelling
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Doubt, Entry, EntryOrResult, TextField
from idiomkit.dataset.texts import Text
from idiomkit.errors import InputError
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import has_cjk, tidy
from idiomkit.languages.translations import translation_warning

Action = Literal["accept", "reverse", "keep", "edit", "split", "merge", "merge-previous", "add", "reject"]
State = Literal["open", "decided", "gone"]


class Spot(NamedTuple):
    """One text of the dataset, doubted or not."""

    idiom: str
    source: str
    entry: int | str | None
    target: str
    field: TextField | Literal["other"]
    text: str
    id: str = ""  # the text's. A doubt has none, and is about the last that reads so.

    @classmethod
    def of(cls, doubt: Doubt) -> "Spot":
        return cls(doubt.idiom, doubt.source, doubt.entry, doubt.target, doubt.field, doubt.text)

    def find_in(self, catalogue: Catalogue) -> tuple[EntryOrResult | None, tuple[Text, ...], Text | None]:
        """The entry or result, its translations, and the text itself."""
        for record in catalogue.stored_under(self.idiom):
            if record.id.source != self.source or self.entry not in (None, record.id.key):
                continue
            texts = catalogue.corrections.texts(record)
            alike = (each for each in texts if (each.field, each.value) == (self.field, self.text))
            named = [each for each in alike if self.id in ("", each.id)]
            if named:
                return record, tuple(each for each in texts if each.field == "translation"), named[-1]
        return None, (), None


@dataclass(frozen=True)
class ReviewItem:
    """A text as it stands now, among the translations around it."""

    spot: Spot
    record: EntryOrResult | None  # None once the text is gone, and for a doubt about no text
    translations: tuple[Text, ...]
    text: Text | None
    idiom: Idiom | None
    state: State
    doubt: Doubt | None = None
    decision: Correction | None = None
    first_following: str | None = None  # what came next when the doubt was raised
    variant: Idiom | None = None  # the other idiom that the doubt is about

    @property
    def texts(self) -> tuple[str, ...]:
        return self.record.translations if self.record else ()

    @property
    def spelling(self) -> str:
        """The idiom's as it is now, also where a decision has replaced this very headword."""
        if isinstance(self.decision, Respelling):
            return self.decision.text[0]
        return self.idiom.form if self.idiom else self.spot.idiom.partition(":")[2]

    @property
    def place(self) -> int | None:
        """Where the translation stands."""
        return self.translations.index(self.text) if self.text in self.translations else None

    def neighbour(self, step: int) -> str | None:
        if self.place is None or not 0 <= self.place + step < len(self.texts):
            return None
        return self.texts[self.place + step]

    @property
    def suggests_merge(self) -> bool:
        suggestion, tail = (self.doubt and self.doubt.suggestion) or "", f" {self.first_following}"
        return bool(self.first_following) and suggestion.endswith(tail) and not self.spot.text.endswith(tail)

    @property
    def suggestion(self) -> str | None:
        """The doubt's suggestion. One that takes in the next translation takes it as it now reads."""
        first = self.doubt.suggestion if self.doubt else None
        if not self.suggests_merge or self.state != "open":
            return first
        own = (first or "").removesuffix(self.first_following or "")
        return None if (following := self.neighbour(1)) is None else own + following

    @property
    def shown(self) -> list[str | None]:
        """All that a decision on it depends on. The page sends this back, to prove that it is up to date."""
        return [self.spot.text, self.suggestion, *self.texts]

    @property
    def actions(self) -> list[Action]:
        if self.state != "open":
            return []
        actions: list[Action] = ["accept", "keep"] if self.doubt else []
        if self.doubt and self.doubt.variant:
            actions.append("reverse")
        if self.spot.field != "other":
            actions += ["edit", "reject"]
        if self.spot.field == "translation":
            actions.append("split")
        if isinstance(self.record, Entry):
            actions.append("add")
        if self.neighbour(1) is not None:
            actions.append("merge")
        if self.neighbour(-1) is not None:
            actions.append("merge-previous")
        return actions


def add_to_draft(draft: Draft, item: ReviewItem, action: Action, typed: Sequence[str]) -> list[Correction]:
    """Gives the corrections that it added."""
    if action not in item.actions:
        raise InputError(f'"{action}" does not apply to this text.')
    start, spot = len(draft.made), item.spot
    if item.record and item.text:
        _change_text(draft, item, item.record, item.text, action, typed)
    elif item.doubt:
        _decide_other(draft, item.doubt, action)
    # Adding to an entry settles a doubt about its headword, and none about another translation.
    if item.doubt and (action != "add" or spot.field == "headword"):
        draft.made[start:] = [replace(each, doubt=item.doubt.id) for each in draft.made[start:]]
    return draft.made[start:]


def _decide_other(draft: Draft, doubt: Doubt, action: Action) -> None:
    """A doubt about no text is dismissed, unless it offers a merge or an addition that is taken up."""
    made = len(draft.made)
    if action == "accept" and doubt.variant:
        add_merge(draft, doubt.idiom, doubt.variant)
    elif action == "reverse":
        add_merge(draft, doubt.variant, doubt.idiom)
    elif action == "accept" and doubt.proposal:
        contribute(draft, doubt.proposal, language_of(doubt.idiom))
    if len(draft.made) == made:
        draft.dismiss(doubt)


def _change_text(
    draft: Draft, item: ReviewItem, record: EntryOrResult, text: Text, action: Action, typed: Sequence[str]
) -> None:
    slot, field = draft.slot(record), "translation" if action == "add" else text.field
    old, new = _sides(item, text, action, typed)
    as_it_reads = tuple(each.value for each in old)
    if new != as_it_reads:
        new = _for_field(new, field, slot.idiom.language)
    if new == as_it_reads:
        draft.approve(slot, text)
    else:
        draft.change(slot, field, old, new)


def _for_field(texts: tuple[str, ...], field: TextField, language: str) -> tuple[str, ...]:
    if field == "example":  # whose sentences and translations must stay in step
        return texts or ("",)
    if field != "headword":
        return tuple(typed_text(text, field, language) for text in texts)
    if not all(map(has_cjk, texts)):
        raise InputError("A headword must be in Chinese, Japanese or Korean script.")
    return tuple(map(tidy, texts))  # the page warns of stray characters, and lets a person insist


def warning_on(correction: Correction) -> str | None:
    """Why a person should look at what they typed again, if they should."""
    if not isinstance(correction, Edit):
        return None
    new = [text for text in correction.text if text not in correction.found]
    if correction.field == "headword" and new:
        return headword_fault(new[0], language_of(correction.entry.idiom))
    warnings = (translation_warning(text, correction.target) for text in new)
    return next(filter(None, warnings), None) if correction.field == "translation" else None


def _typed(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (typed_text(text, "translation", "") for text in texts)))


def accepted_sides(item: ReviewItem, text: Text) -> tuple[Sequence[Text], tuple[str, ...]]:
    """The texts as they stand, and what accepting the suggestion makes of them."""
    if item.suggestion is None:
        return [text], (text.value,)
    if item.suggests_merge:
        return item.translations[item.place :][:2], (item.suggestion,)
    is_typed = item.doubt is not None and bool(item.doubt.by)  # a person's semicolon is meant as one
    splits = item.place is not None and item.suggestion.count(";") > text.value.count(";") and not is_typed
    return [text], _typed(item.suggestion.split(";") if splits else [item.suggestion])


def _sides(
    item: ReviewItem, text: Text, action: Action, typed: Sequence[str]
) -> tuple[Sequence[Text], tuple[str, ...]]:
    """The texts as they stand, and what they become."""
    place = item.place or 0
    match action:
        case "accept":
            return accepted_sides(item, text)
        case "merge" | "merge-previous":
            start = place if action == "merge" else place - 1
            pair = item.translations[start : start + 2]
            return pair, _typed([" ".join(each.value for each in pair)])
        case "reject":
            return [text], ()
        case "split":
            if len(texts := _typed(re.sub(r"^[\s,;]+|[\s,;]+$", "", each) for each in typed)) < 2:
                raise InputError("Put the cursor where the second translation starts, then press Enter.")
            return [text], texts
        case "edit" | "add":
            if not (texts := _typed([" ".join(typed)] if action == "edit" else typed)):
                raise InputError("The text is empty. Type one, or press Esc and delete it.")
            return () if action == "add" else [text], texts
        case _:
            return [text], (text.value,)
