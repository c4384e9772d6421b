"""What the form that adds an idiom can ask and do."""

from dataclasses import asdict

from flask import Blueprint, request

from idiomkit.curation.adding import language_meant, near_misses
from idiomkit.curation.corrections.drafts import Draft
from idiomkit.curation.suggestions import contribute
from idiomkit.curation.wanted import wanted
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.decision_records import Correction
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import CONTRIBUTED, Entry
from idiomkit.errors import InputError
from idiomkit.languages import chosen_language
from idiomkit.proofreading import forms
from idiomkit.review.queue import QuestionableError, ReviewQueue
from idiomkit.review.writes import Answer, TypedForm, Write, Writes, accepted_form

_WANTED_SHOWN = 20


class _NewIdiom(Write):
    form: TypedForm
    language: str = ""
    insist: bool = False


def _add(queue: ReviewQueue, body: _NewIdiom) -> list[Correction]:
    typed = forms.completed(body.form)
    with queue.dataset.lock():
        draft = Draft(queue.dataset)
        headword, reading = (" ".join(typed[field]) for field in ("headword", "reading"))
        named = chosen_language(body.language or None)
        language = named or language_meant(headword, reading, draft.catalogue)
        form = accepted_form(typed, forms.completed({}), language, insist=body.insist)
        if not body.insist and (near := near_misses(draft.catalogue, language, form["headword"][0])):
            raise QuestionableError(f"Not saved yet: is it {' or '.join(idiom.form for idiom in near[:3])}?")
        contribute(draft, forms.entry_of(form, Entry("", CONTRIBUTED, "")), language)
        if not draft.made:
            raise InputError("The dataset has all of this already, so there is nothing to save.")
        made = draft.store()
    queue.decided += made
    return made


def _near_miss(idiom: Idiom) -> Answer:
    gold = idiom.lead.translations[:1]
    return {"id": idiom.id, "idiom": idiom.form, "language": idiom.language, "gold": gold}


def adding_routes(queue: ReviewQueue, writes: Writes) -> Blueprint:
    api, dataset = Blueprint("adding", __name__), queue.dataset

    @api.get("/api/near")
    def near() -> Answer:
        typed, catalogue = request.args.get("q", ""), load_catalogue(dataset, machine=False)
        idioms = near_misses(catalogue, language_meant(typed, "", catalogue), typed)
        return {"idioms": [*map(_near_miss, idioms)]}

    @api.get("/api/wanted")
    def wanted_idioms() -> Answer:
        return {"idioms": [*map(asdict, wanted(dataset, limit=_WANTED_SHOWN))]}

    @api.post("/api/idioms")
    def add() -> Answer:
        body = _NewIdiom.model_validate_json(request.get_data())
        return writes.decision(body, lambda: _add(queue, body))

    return api
