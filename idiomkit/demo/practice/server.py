"""The practice site's server: two translator pages, and the two official APIs."""

import html
import logging
import random
import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from flask import Flask, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.serving import WSGIRequestHandler, make_server

from idiomkit.collectors.web.finding import KNOWN_SENTENCE
from idiomkit.demo.practice.faults import CAPTCHA, GERMAN, PASSING_FAULTS, Block, Fault, steps

Answers = Mapping[str, Sequence[str]]
_EVERYDAY = {KNOWN_SENTENCE: ["I like cats. It is raining today."]}


@dataclass
class PracticeSite:
    """A running practice site. Its fields may be changed between queries."""

    answers: Answers
    """Source text -> the main translation, then the alternatives."""
    single_answers: Answers | None = None
    """Answers of the page with Google's markup, if they differ."""
    faults: Collection[Fault] = ()
    fault_rate: float = 1.0
    """The share of texts that each passing fault strikes."""
    pause: float = 0.1
    """Seconds between the states of a result that arrives in steps."""
    block_after: int | None = None
    """Refuse the visitor once this many texts have been asked for."""
    block: Block = Block.PAGE
    font: str = "Arial, sans-serif"
    url: str = ""
    queries: list[str] = field(default_factory=list)
    """Each text asked for, in order."""
    failed: list[str] = field(default_factory=list)
    """The queries that were answered with an error or in the wrong language."""
    languages: set[tuple[str, str]] = field(default_factory=set)
    consents: list[str] = field(default_factory=list)
    api_batches: list[int] = field(default_factory=list)
    other_targets: Mapping[str, Answers] = field(default_factory=dict)
    """Answers by the site's code for a target, in lower case. Any other target gets `answers`."""

    def faults_for(self, text: str) -> set[Fault]:
        """The faults that strike a text: the same ones in every run."""
        return {
            fault
            for fault in self.faults
            if fault not in PASSING_FAULTS or random.Random(f"{fault} {text}").random() < self.fault_rate
        }

    def answer(self, page: str, text: str, target: str = "en") -> Sequence[str]:
        own = self.other_targets.get(target.lower()) or (self.single_answers if page == "single" else None)
        return (own or self.answers).get(text, _EVERYDAY.get(text, ()))

    @property
    def blocked(self) -> bool:
        return self.block_after is not None and len(self.queries) >= self.block_after


@contextmanager
def practice_site(answers: Answers, **options: Any) -> Iterator[PracticeSite]:
    """Serve a practice site on a free loopback port. `options` are fields of `PracticeSite`."""
    site = PracticeSite(answers, **options)
    app = Flask(__name__)
    app.logger.setLevel(logging.ERROR)
    _add_pages(app, site)
    _add_apis(app, site)
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_QuietHandler)
    site.url = f"http://127.0.0.1:{server.port}"
    thread = threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True)
    thread.start()
    try:
        yield site
    finally:
        server.shutdown()
        thread.join()


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Keep the request log off the terminal."""


def _add_pages(app: Flask, site: PracticeSite) -> None:
    def page(name: str) -> ResponseReturnValue:
        if site.blocked and site.block is Block.PAGE:
            notice = CAPTCHA if name == "single" else "<main><div><p>Too many requests</p></div>"
            return notice, 429
        # A choice lapses after a few queries, so that consent comes up in mid-run too.
        period = str(len(site.queries) // 7)
        ask = Fault.CONSENT in site.faults and request.cookies.get("consent") != period
        if ask and name == "single":
            return render_template("consent.html", back=request.full_path)
        text = render_template(f"{name}.html", site=site, ask_consent=ask, faults=list(site.faults))
        if Fault.RENAMED in site.faults or Fault.REBUILT in site.faults:
            text = re.sub(r'\b(class|data-testid)="([^"]*)"', r'\1="x\2"', text)
        if Fault.REBUILT in site.faults:
            text = re.sub(r' (jsname|jsaction|aria-label|aria-labelledby|lang)="[^"]*"', "", text)
        return text

    app.add_url_rule("/", "single", lambda: page("single"))
    app.add_url_rule("/en/translator", "multi", lambda: page("multi"))

    @app.post("/consent")
    def consent() -> ResponseReturnValue:
        site.consents.append(request.form["choice"])
        response = redirect("/" + request.form.get("back", "").lstrip("/\\"), 303)
        response.set_cookie("consent", str(len(site.queries) // 7))
        return response

    @app.post("/opening")
    def opening() -> ResponseReturnValue:
        return {"faults": sorted(site.faults_for(request.get_json()["text"]))}

    @app.post("/query")
    def query() -> ResponseReturnValue:
        asked = request.get_json()
        text, faults = asked["text"], site.faults_for(asked["text"])
        blocked, first = site.blocked, text not in site.failed
        site.queries.append(text)
        site.languages.add((asked["source"], asked["target"]))
        if blocked:
            shown: dict[Block, list[dict[str, Any]]] = {
                Block.AS_RESULT: [{"text": CAPTCHA}],
                Block.NOTICE: [{"text": f"Come back in {60 - len(site.queries)} minutes"}],
                Block.BANNER: [{"cover": "ban"}],
                Block.ALLOWANCE: [{"cover": "allowance"}],
                Block.SILENT: [],
            }
            if site.block in shown:
                return {"steps": shown[site.block]}
            return {"steps": [{"error": True}]}, 429
        if first and Fault.ERROR in faults:
            site.failed.append(text)
            return {"steps": [{"error": True}]}, 500
        stuck = Fault.STUCK_LANGUAGE in faults and asked["target"] == "de"
        if (first and Fault.WRONG_LANGUAGE in faults) or stuck:
            site.failed.append(text)
            return {"steps": [{"text": GERMAN, "lang": "de"}]}
        answers = site.answer(asked["page"], text, asked["target"])
        if Fault.DEGRADED in faults:
            answers = [" ".join(reversed(answer.split())) for answer in answers]
        if asked.get("model") == "Classic":
            answers = [answer.upper() for answer in answers]
        return {"steps": steps(text, answers, faults)}


def _add_apis(app: Flask, site: PracticeSite) -> None:
    def translate(page: str, texts: list[str], source: str, target: str) -> list[str]:
        site.queries += texts
        site.api_batches.append(len(texts))
        site.languages.add((source, target))
        return [next(iter(site.answer(page, text, target)), "") for text in texts]

    @app.post("/v2/translate")
    def deepl() -> ResponseReturnValue:
        body = request.get_json()
        if request.headers.get("Authorization") != "DeepL-Auth-Key practice":
            return {"message": "Wrong key"}, 403
        if site.blocked:
            return {"message": "Quota exceeded"}, 456
        if len(body["text"]) > 50 or len(request.data) > 128 * 1024:
            return {"message": "Request too large"}, 413
        texts = translate("multi", body["text"], body["source_lang"], body["target_lang"])
        extra = {"detected_source_language": body["source_lang"], "billed_characters": 0}
        if "model_type" in body:
            extra["model_type_used"] = body["model_type"].removeprefix("prefer_")
        return {"translations": [{"text": text, **extra} for text in texts]}

    @app.post("/language/translate/v2")
    def google() -> ResponseReturnValue:
        body = request.get_json()
        if request.headers.get("X-Goog-Api-Key") != "practice":
            return {"error": {"message": "API key not valid"}}, 400
        if site.blocked:
            return {"error": {"message": "Daily Limit Exceeded"}}, 403
        if len(body["q"]) > 128:
            return {"error": {"message": "Too many text segments"}}, 400
        texts = translate("single", body["q"], body["source"], body["target"])
        if body.get("format") != "text":
            texts = [html.escape(text) for text in texts]
        return {"data": {"translations": [{"translatedText": text} for text in texts]}}
