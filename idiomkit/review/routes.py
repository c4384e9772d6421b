"""What the review page can ask and do."""

import threading

from flask import Blueprint, Response, abort, request, send_file
from pydantic import Field, TypeAdapter

from idiomkit.curation.decisions import list_decisions
from idiomkit.dataset.search.lookup import lookup
from idiomkit.errors import InputError
from idiomkit.review import views
from idiomkit.review.books import Books
from idiomkit.review.choices import Action, Spot
from idiomkit.review.queue import Choice, ReviewQueue
from idiomkit.review.writes import Answer, Write, Writes

MOST_AT_ONCE = 500  # doubts in one decision, and decisions in one list
_FOUND_AT_FIRST = 50
_SPOT = TypeAdapter(Spot)


class _Decision(Write):
    action: Action
    texts: tuple[str, ...] = ()
    shown: list[str | None] | None = None
    insist: bool = False


class _TextDecision(_Decision):
    spot: Spot


class _PatternDecision(Write):
    action: Action
    shown: dict[str, list[str | None]] = Field(min_length=1, max_length=MOST_AT_ONCE)  # by doubt


class _Undo(Write):
    decision: str | None = None
    id: str | None = None  # a doubt's. With neither, it is the latest decision made here.


def routes(queue: ReviewQueue, writes: Writes, books: Books) -> Blueprint:
    api, dataset = Blueprint("api", __name__), queue.dataset
    write = writes.decision
    searching = threading.Lock()  # or each key of the first search would build the index

    def decide(subject: str | Spot, body: _Decision) -> Answer:
        choice = Choice(subject, body.action, body.texts, body.shown, body.insist)
        return write(body, lambda: queue.decide(choice))

    @api.get("/api/doubts")
    def doubts() -> Answer:
        if request.args.get("wait") != "no":
            queue.wait_for_audit()
        state = {"title": dataset.title, "auditing": queue.is_auditing, "audit_error": queue.audit_error}
        return state | {"doubts": [*map(views.summary, queue.all_items())]}

    @api.get("/api/auditing")
    def auditing() -> Answer:
        return {"auditing": queue.is_auditing}

    @api.get("/api/doubts/<doubt_id>")
    def doubt(doubt_id: str) -> Answer:
        return views.details(books, *queue.items([doubt_id]))

    @api.post("/api/doubts/<doubt_id>")
    def decide_doubt(doubt_id: str) -> Answer:
        return decide(doubt_id, _Decision.model_validate_json(request.get_data())) | {"id": doubt_id}

    @api.get("/api/text")
    def text() -> Answer:
        return views.details(books, *queue.items([_SPOT.validate_json(request.args.get("spot", ""))]))

    @api.post("/api/text")
    def decide_text() -> Answer:
        body = _TextDecision.model_validate_json(request.get_data())
        return decide(body.spot, body)

    @api.get("/api/pattern")
    def alike() -> Answer:
        wanted, source = request.args.get("pattern"), request.args.get("source")
        still_open = (item for item in queue.all_items() if item.state == "open")
        items = (item for item in still_open if source in ("", None, item.spot.source))
        same_pattern = [item for item in items if views.pattern(item) == wanted]
        return {"doubts": [views.comparison(books, item) for item in same_pattern[:MOST_AT_ONCE]]}

    @api.post("/api/pattern")
    def decide_alike() -> Answer:
        body = _PatternDecision.model_validate_json(request.get_data())
        choices = [Choice(key, body.action, (), shown) for key, shown in body.shown.items()]
        return write(body, lambda: queue.decide(*choices))

    @api.post("/api/undo")
    def undo() -> Answer:
        body = _Undo.model_validate_json(request.get_data())
        own = (each.decision for each in reversed(queue.decided) if body.id in (None, each.doubt))
        if not (decision := body.decision or next(own, None)):
            raise InputError(
                "Nothing to undo since the server started. `idiomkit decisions` lists the earlier ones."
            )
        return write(body, lambda: queue.undo(decision))

    @api.get("/api/answer")
    def answer() -> Answer:
        return {"answer": writes.answer_to(request.args.get("request", ""))}

    @api.get("/api/search")
    def search() -> Answer:
        limit = request.args.get("limit", _FOUND_AT_FIRST, type=int)
        with searching:
            found = lookup(dataset, request.args.get("q", ""), limit=limit + 1)
        return {"idioms": found[:limit], "has_more": len(found) > limit}

    @api.get("/api/idiom")
    def idiom() -> Answer:
        return views.idiom_page(dataset, request.args.get("id", ""))

    @api.get("/api/decisions")
    def decisions() -> Answer:
        found = [each for each in list_decisions(dataset) if each.mentions(request.args.get("q", ""))]
        return {"decisions": [*map(views.decision_row, found[:MOST_AT_ONCE])], "count": len(found)}

    @api.get("/evidence/<digest>")
    def evidence(digest: str) -> Response:
        return send_file(views.picture(dataset, digest) or abort(404))

    return api
