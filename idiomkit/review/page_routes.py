"""What the Pages view can ask and do."""

from collections.abc import Callable
from typing import Annotated, Literal

from flask import Blueprint, request
from pydantic import Field

from idiomkit.dataset.decision_records import Correction
from idiomkit.dataset.records import Doubt, Region, TextField
from idiomkit.errors import InputError
from idiomkit.ocr.keeping.refused import refused_books, take_up
from idiomkit.proofreading import decisions, forms, rereading
from idiomkit.proofreading.marking import Role, marked
from idiomkit.proofreading.pages import OpenPage, PrintedEntry
from idiomkit.proofreading.prefilling import prefilled
from idiomkit.proofreading.words import PageWord
from idiomkit.review import page_views
from idiomkit.review.books import Books
from idiomkit.review.queue import QuestionableError, ReviewQueue
from idiomkit.review.writes import Answer, TypedForm, Write, Writes, accepted_form

MOST_WORDS = 5000  # in one entry
_Words = Annotated[tuple[int, ...], Field(max_length=MOST_WORDS)]


class _OfSource(Write):
    source: str


class _OfPage(_OfSource):
    page: str


class _Selection(_OfPage):
    words: _Words = ()
    box: tuple[int, int, int, int] | None = None  # drawn on the page; it stands for the words in it


class _NewEntry(_Selection):
    form: TypedForm
    insist: bool = False


class _Marking(_OfPage):
    form: TypedForm
    words: _Words  # the entry's
    run: Annotated[_Words, Field(min_length=1)]
    role: Role


class _EntryDecision(_OfPage):
    entry: str
    action: Literal["edit", "join", "delete"]
    shown: dict[TextField, list[str]]  # the fields that it depends on, as the person saw them at the start
    form: TypedForm = Field(default_factory=dict)  # the fields that it changes
    words: _Words = ()  # those that it takes in
    revision: str = ""  # the page's, for a join, which depends on the entry before
    insist: bool = False


class _Check(_OfPage):
    revision: str


def _box_on(page: OpenPage, selection: _Selection) -> Region | None:
    if selection.box is None:
        return None
    left, top, right, bottom = selection.box
    width, height = page.listed.width, page.listed.height
    box = Region(page.key, max(left, 0), max(top, 0), min(right, width), min(bottom, height))
    if box.right <= box.left or box.bottom <= box.top:
        raise InputError("That box is not on the page. Draw it again.")
    return box


def _words_of(page: OpenPage, selection: _Selection) -> list[PageWord]:
    box = _box_on(page, selection)
    if box and not selection.words:
        return page.words_in(box)
    return page.numbered(selection.words)


def _as_shown(page: OpenPage, body: _EntryDecision) -> PrintedEntry:
    printed = page.named(body.entry)
    now = forms.form_of(printed.entry)
    changed = [field for field, texts in body.shown.items() if texts != now[field]]
    if changed and body.action != "edit":
        raise InputError("Nothing was saved: this entry has changed since it was shown. Look at it again.")
    if changed and not body.insist:
        texts = "; ".join(now[changed[0]])
        raise QuestionableError(f'Not saved yet: someone changed its {changed[0]} to "{texts}" as you typed.')
    return printed


def _add(body: _NewEntry, page: OpenPage, doubts: list[Doubt]) -> list[Correction]:
    form = accepted_form(body.form, forms.completed({}), page.book.language, insist=body.insist)
    return decisions.add(page, form, _words_of(page, body), _box_on(page, body), doubts)


def _change(body: _EntryDecision, page: OpenPage, doubts: list[Doubt]) -> list[Correction]:
    printed = _as_shown(page, body)
    if body.action == "join":
        _refuse_if_changed(page, body.revision)
        return decisions.join(page, printed)
    if body.action == "delete":
        return decisions.delete(page, printed)
    now = forms.form_of(printed.entry)
    form = accepted_form(now | body.form, now, page.book.language, insist=body.insist)
    return decisions.edit(page, printed, form, page.numbered(body.words), doubts)


def _refuse_if_changed(page: OpenPage, revision: str) -> None:
    if revision != page.revision:
        raise InputError("Nothing was saved: this page has changed since it was shown. Look at it again.")


def _check(body: _Check, page: OpenPage) -> list[Correction]:
    _refuse_if_changed(page, body.revision)
    return decisions.check(page)


def page_routes(queue: ReviewQueue, writes: Writes, books: Books) -> Blueprint:
    api, dataset = Blueprint("pages", __name__), queue.dataset

    def opened(source: str, key: str) -> OpenPage:
        return OpenPage(dataset, books.get(source), key)

    def doubts_on(page: OpenPage) -> list[Doubt]:
        return page_views.open_doubts(queue, page.book, page.key)

    def decide(body: _OfPage, change: Callable[[OpenPage], list[Correction]]) -> Answer:
        def decided() -> list[Correction]:
            with dataset.lock():
                made = change(opened(body.source, body.page))
            queue.decided += made
            return made

        return writes.decision(body, decided)

    @api.get("/api/books")
    def scanned_sources() -> Answer:
        return {"books": list(books.languages()), "refused": refused_books(dataset)}

    @api.post("/api/books")
    def take_up_refused() -> Answer:
        body = _OfSource.model_validate_json(request.get_data())

        def taken_up() -> Answer:
            take_up(dataset, body.source)
            books.get(body.source)  # which brings its doubts into the queue
            return {"said": f"{body.source} is now a source."}

        return writes.once(body, taken_up)

    @api.get("/api/pages")
    def pages() -> Answer:
        return page_views.page_list(queue, books.get(request.args.get("source", "")))

    @api.get("/api/page")
    def page() -> Answer:
        shown = opened(request.args.get("source", ""), request.args.get("page", ""))
        return page_views.page_details(shown, doubts_on(shown))

    @api.post("/api/page/prefill")
    def prefill() -> Answer:
        body = _Selection.model_validate_json(request.get_data())
        shown = opened(body.source, body.page)
        words = _words_of(shown, body)
        return {"form": prefilled(words, shown.book.language), "words": [word.number for word in words]}

    @api.post("/api/page/mark")
    def mark() -> Answer:
        body = _Marking.model_validate_json(request.get_data())
        shown = opened(body.source, body.page)
        form, words, run = forms.completed(body.form), shown.numbered(body.words), shown.numbered(body.run)
        form["example"] = forms.paired_examples(form["example"])
        return {"form": marked(form, words, run, body.role, shown.book.language)}

    @api.post("/api/page/entries")
    def add_entry() -> Answer:
        body = _NewEntry.model_validate_json(request.get_data())
        return decide(body, lambda shown: _add(body, shown, doubts_on(shown)))

    @api.post("/api/page/entry")
    def change_entry() -> Answer:
        body = _EntryDecision.model_validate_json(request.get_data())
        return decide(body, lambda shown: _change(body, shown, doubts_on(shown)))

    @api.post("/api/page/check")
    def check_page() -> Answer:
        body = _Check.model_validate_json(request.get_data())
        return decide(body, lambda shown: _check(body, shown))

    @api.post("/api/rereading")
    def start_rereading() -> Answer:
        body = _OfSource.model_validate_json(request.get_data())
        return page_views.rereading_state(books.start_rereading(body.source))

    @api.get("/api/rereading")
    def rereading_so_far() -> Answer:
        if (job := books.rereadings.get(request.args.get("source", ""))) is None:
            raise InputError("The pages are not being read again. Start that anew.")
        if request.args.get("wait") != "no":
            job.finished.wait()
        return page_views.rereading_state(job)

    @api.post("/api/rereading/store")
    def store_rereading() -> Answer:
        body = _OfSource.model_validate_json(request.get_data())

        def stored() -> Answer:
            job = books.rereadings.get(body.source)
            if job is None or job.result is None:
                raise InputError("Nothing was stored: there is no new reading. Read the pages again.")
            made = rereading.store(dataset, job.result)
            queue.decided += made
            books.get(body.source)  # which brings its doubts into the queue
            said = "The unchecked pages have their new reading."
            return {"said": said, "decision": made[0].decision if made else None}

        return writes.once(body, stored)

    return api
