"""Contributors' suggestions: the file that a report saves them in, and making an accepted one a decision."""

from dataclasses import replace
from functools import cache, partial

from pydantic import BaseModel, Field

from idiomkit._plural import counted
from idiomkit.curation.adding import language_meant
from idiomkit.curation.corrections.drafts import Draft, typed_text
from idiomkit.curation.summary import ImportSummary
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.contributors import keep_consents
from idiomkit.dataset.decision_records import SINGLE_FIELDS, NewEntry
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.records import CONTRIBUTED, DOUBTS, Contributor, Doubt, Entry, Example, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import TEXT_FIELDS, units, values_of
from idiomkit.errors import IdiomkitError, InputError
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET, target_code

MOST_SUGGESTIONS = 1_000  # in one file
_UNNAMED = "A contributor"
_SCORE = 0.9  # a person has thought the text wrong
_KIND = "suggestion"


class _Suggestion(BaseModel):
    """With `old` it corrects that text, and with any other text it adds to an idiom. Else it is a remark."""

    idiom: str
    language: str = ""
    target: str = DEFAULT_TARGET
    old: str = ""
    new: str = ""
    translations: list[str] = Field([], max_length=200)
    reading: str = ""
    literal: str = ""
    example: str = ""
    example_translation: str = ""
    reason: str = Field("", max_length=2_000)


class _File(BaseModel):
    name: str = Field("", max_length=200)  # empty for someone who would rather not be named
    consent: bool
    licence: str = ""
    suggestions: list[_Suggestion] = Field(max_length=MOST_SUGGESTIONS)


def contribute(draft: Draft, entry: Entry, language: str) -> None:
    """Add what an entry has to the contributions. An idiom keeps one entry there, whose gold stays."""
    idiom = draft.catalogue.spelt(language, entry.form)
    slots = draft.slots_of(idiom) if idiom else []
    contributed = (slot for slot in slots if slot.record.id.source == CONTRIBUTED)
    if (slot := next((slot for slot in contributed if slot.record.target == entry.target), None)) is None:
        key = f"added-{digest(repr(entry), 8)}"
        stored_id = draft.catalogue.spellings.id_for(language, entry.form)
        draft.made.append(NewEntry(replace(entry, idiom=stored_id, key=key, date=today()), None))
        return
    for field in (each for each in TEXT_FIELDS if each != "headword"):
        had = values_of(slot.record, field)
        joined = dict.fromkeys([*units(had, field), *units(values_of(entry, field), field)])
        if not (had and field in SINGLE_FIELDS):
            draft.rewrite(slot, field, [text for unit in joined for text in unit])


def accept_proposal(draft: Draft, doubt_id: str, shown: str) -> None:
    """Add what a stored suggestion proposes, which a sheet has `shown`."""
    stored = draft.dataset.read(DOUBTS, source=CONTRIBUTED)
    doubt = next((each for each in stored if each.id == doubt_id and each.text == shown), None)
    if doubt is None or doubt.proposal is None:
        raise InputError(
            "It is no suggestion as that was imported. Accept it unchanged, and then correct it."
        )
    contribute(draft, doubt.proposal, language_of(doubt.idiom))


def _correction(each: _Suggestion, catalogue: Catalogue, language: str, said: Doubt) -> Doubt:
    idiom = catalogue.spelt(language, each.idiom)
    if idiom is None:
        raise InputError(f"the dataset has no {each.idiom} now")
    for entry in idiom.entries:
        for field in ("translation", "headword"):
            if each.old in values_of(entry, field):
                new = typed_text(each.new, field, language)
                about = replace(said, idiom=entry.idiom, source=entry.source, field=field, text=each.old)
                return replace(about, suggestion=new or None, entry=entry.key)
    raise InputError(f'{each.idiom} has no text "{each.old}" now')


def _proposal(each: _Suggestion, language: str, target: str) -> Entry:
    tidy = partial(typed_text, language=language)
    texts = tuple(filter(None, (tidy(text, "translation") for text in each.translations)))
    reading, literal = tidy(each.reading, "reading"), tidy(each.literal, "literal")
    example = Example(tidy(each.example, "example"), tidy(each.example_translation, "example"))
    entry = Entry("", CONTRIBUTED, tidy(each.idiom, "headword"), texts, reading=reading, literal=literal)
    return replace(entry, examples=(example,) if example.text else (), target=target)


def _doubt(each: _Suggestion, catalogue: Catalogue, name: str) -> Doubt:
    language = chosen_language(each.language or None) or language_meant(each.idiom, each.reading, catalogue)
    reason = ": ".join(filter(None, [f"{name} suggests this", " ".join(each.reason.split())]))
    idiom = catalogue.spellings.id_for(language, typed_text(each.idiom, "headword", language))
    target = catalogue.target
    said = Doubt(idiom, CONTRIBUTED, "other", each.idiom, reason, _SCORE, target=target, kind=_KIND, by=name)
    if each.old:
        return _correction(each, catalogue, language, said)
    if not (each.translations or each.reading or each.literal or each.example):
        return replace(said, text=f"{each.idiom}: {' '.join(each.reason.split())}")
    proposal = _proposal(each, language, target)
    texts = (text for field in TEXT_FIELDS for text in values_of(proposal, field))
    return replace(said, text=" · ".join(filter(None, texts)), proposal=proposal)


def _consented(file: SourceFile, licence: str) -> _File:
    (_, saved), *_ = file.validated(_File, "name, consent and suggestions, as a report saves them")
    if not saved.consent:
        raise InputError(
            f"{file.path} lacks its sender's consent to the dataset's licence. Ask for it again."
        )
    if saved.licence.casefold() != licence.casefold():
        raise InputError(
            f'{file.path} consents to the licence "{saved.licence}", and the dataset now has "{licence}". '
            "Ask its sender to save it again from a new report."
        )
    return saved


def import_suggestions(dataset: Dataset, file: SourceFile) -> ImportSummary:
    """Store each as a doubt, for `review` to accept or decline. Hold the dataset's lock."""
    saved, summary = _consented(file, dataset.settings.licence), ImportSummary()
    name = " ".join(saved.name.split())
    known = {doubt.id for doubt in dataset.read(DOUBTS, source=CONTRIBUTED)}
    catalogue_in = cache(lambda target: load_catalogue(dataset, machine=False, target=target_code(target)))
    doubts: dict[str, Doubt] = {}
    for number, each in enumerate(saved.suggestions, 1):
        place = f"suggestion {number}"
        try:
            doubt = _doubt(each, catalogue_in(each.target), name or _UNNAMED)
        except IdiomkitError as error:
            summary.refused.append((place, str(error)))
            continue
        if doubt.id in known or doubt.id in doubts:
            summary.unchanged += 1
        else:
            summary.added.append((place, each.idiom))
        doubts.setdefault(doubt.id, doubt)
    new = [doubt for doubt in doubts.values() if doubt.id not in known]
    if doubts and not file.dry_run:
        with dataset.transaction() as transaction:
            transaction.add_by_language(DOUBTS, new, source=CONTRIBUTED)
            keep_consents(transaction, [Contributor(name, saved.licence, today(), doubts=tuple(doubts))])
    if new:
        summary.notes.append(f"Decide the {counted(len(new), 'suggestion')} with `idiomkit review`.")
    return summary
