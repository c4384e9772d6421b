"""An entry as a person edits it: the texts of each field. An example is two, its sentence and translation."""

from collections.abc import Mapping, Sequence

from idiomkit.curation.corrections.drafts import Draft, Slot, typed_text
from idiomkit.dataset.decision_records import SINGLE_FIELDS
from idiomkit.dataset.records import Entry, TextField
from idiomkit.dataset.texts import TEXT_FIELDS, Text, values_of, with_texts
from idiomkit.errors import InputError
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import has_cjk, tidy
from idiomkit.languages.translations import translation_warning

Form = dict[TextField, list[str]]


def form_of(entry: Entry) -> Form:
    return {field: list(values_of(entry, field)) for field in TEXT_FIELDS}


def completed(typed: Mapping[TextField, Sequence[str]]) -> Form:
    return {field: list(typed.get(field, ())) for field in TEXT_FIELDS}


def _tidied(text: str, field: TextField, language: str) -> str:
    if field == "headword":  # `warning_on` tells of stray characters, and a person may insist on them
        return tidy(typed_text(text, "note", language))
    return typed_text(text, field, language)


def paired_examples(texts: Sequence[str]) -> list[str]:
    if len(texts) % 2:
        raise InputError("An example is a sentence and its translation, which may be empty. Give both.")
    examples: list[str] = []
    for sentence, translation in zip(texts[::2], texts[1::2], strict=True):
        if sentence:
            examples += [sentence, translation]
        elif translation:
            examples += [translation, ""]
    return examples


def cleaned(typed: Form, old: Form, language: str) -> Form:
    """The form as it can be stored. What was not changed is taken as it is."""
    form: Form = {}
    for field, values in typed.items():
        texts = [text if text in old[field] else _tidied(text, field, language) for text in values]
        form[field] = paired_examples(texts) if field == "example" else [text for text in texts if text]
        if field in SINGLE_FIELDS and len(form[field]) > 1:
            raise InputError(f"An entry has only one {field}. Make one text of them.")
    if not any(map(has_cjk, form["headword"])):
        raise InputError("An entry needs a headword in Chinese, Japanese or Korean script. Type or mark one.")
    return form


def warning_on(form: Form, old: Form, language: str, target: str) -> str | None:
    """Why a person should look at what they typed again, if they should."""
    if form["headword"] != old["headword"] and (fault := headword_fault(form["headword"][0], language)):
        return fault
    new = (text for text in form["translation"] if text not in old["translation"])
    return next(filter(None, (translation_warning(text, target) for text in new)), None)


def entry_of(form: Form, blank: Entry) -> Entry:
    texts = [Text("", field, value) for field, values in form.items() for value in values]
    entry = with_texts(blank, texts)
    assert isinstance(entry, Entry)
    return entry


def change_to(draft: Draft, slot: Slot, form: Form) -> None:
    """Make an entry read as the form does. The texts that stay keep their ids."""
    for field, values in form.items():
        draft.rewrite(slot, field, values)
