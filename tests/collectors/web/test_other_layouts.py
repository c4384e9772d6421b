"""Pages unlike the practice site's, which keep only to what is known of the real ones."""

import threading
from contextlib import ExitStack
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from idiomkit.collectors.answers import EngineQuery
from idiomkit.collectors.options import Options
from idiomkit.collectors.web.route import WebRoute
from idiomkit.dataset.create import create_dataset

MAIN, FIRST, SECOND = "A board with three eyes", "One board, three eyes", "Close"
ICONS = "<p style='color: #555'><button>🔊</button> <button>Copy</button> <button>Share</button></p>"
DICTIONARY = "<h3>Dictionary</h3><span lang=en><span><span>meticulous</span></span></span>"
EDITOR = f"<div role=textbox contenteditable style='font-size: 26px' lang=en-US><p>{MAIN}</p></div>"
PALE = "<hr><div style='color: #aaa'>Alternatives:</div>"
PLAIN = f"<div style='padding: 6px 0'>{FIRST}</div><div style='padding: 6px 0'>{SECOND}</div>"


def sealed(inner, tag="div", attributes=""):
    return f"<{tag} {attributes}><template shadowrootmode=closed>{inner}</template></{tag}>"


def target(inner=EDITOR):
    return f"<d-textarea data-testid=translator-target-input>{inner}</d-textarea>"


def deepl(column):
    source = (
        "<d-textarea data-testid=translator-source-input><div role=textbox contenteditable>一板三眼</div>"
    )
    return f"<div>{source}</d-textarea></div><div><p>English (American)</p>{column}</div>"


def google(column):
    return f"<div><textarea aria-label='Source text'>一板三眼</textarea></div>{column}"


LAYOUTS = {
    "text straight in the editor": ("deepl", deepl(target(MAIN) + ICONS + DICTIONARY), [MAIN]),
    "a rule, then only controls": ("deepl", deepl(target() + "<hr>" + ICONS), [MAIN]),
    "a rule, then a dictionary": ("deepl", deepl(target() + "<hr>" + DICTIONARY), [MAIN]),
    "alternatives before a dictionary": (
        "deepl",
        deepl(f"<section>{target()}</section><aside>{PALE}{PLAIN}</aside>{DICTIONARY}"),
        [MAIN, FIRST, SECOND],
    ),
    "alternatives as buttons": (
        "deepl",
        deepl(f"{target()}{PALE}<ul><li><button>{FIRST}</button><li><button>{SECOND}</button></ul>{ICONS}"),
        [MAIN, FIRST, SECOND],
    ),
    "a heading made by CSS": (
        "deepl",
        deepl(
            f"{target()}<style>nav::before{{content:'Alternatives:';color:#aaa}}</style><hr><nav>{PLAIN}</nav>"
        ),
        [MAIN, FIRST, SECOND],
    ),
    "an open shadow root": (
        "deepl",
        deepl(target(f"<template shadowrootmode=open>{EDITOR}</template>") + PALE + PLAIN),
        [MAIN, FIRST, SECOND],
    ),
    "everything sealed in the editor": (
        "deepl",
        deepl(sealed(EDITOR + PALE + PLAIN + ICONS, "d-textarea", "data-testid=translator-target-input")),
        [MAIN, FIRST, SECOND],
    ),
    "an unknown cover and a dead button": (
        "deepl",
        deepl(target()) + "<div style='position: fixed; inset: 0; background: #fff'>Go Pro today</div>"
        "<div role=dialog><button aria-label=Close>x</button></div>",
        [MAIN],
    ),
    "a grey placeholder first": (
        "deepl",
        deepl(target("<p style='color: #999'></p>"))
        + "<style>d-textarea p:empty::before{content:'Text goes here'}</style><script>setTimeout(() =>"
        f' document.querySelectorAll("d-textarea")[1].innerHTML = "{EDITOR}", 1500)</script>',
        [MAIN],
    ),
    "no classes, above a dictionary": (
        "google",
        google(
            f"<div><span lang=en><span><span>{MAIN}</span></span></span>"
            f"<div data-location=2><div>yi ban san yan</div></div>{ICONS}{DICTIONARY}</div>"
        ),
        [MAIN],
    ),
    "a sealed panel": (
        "google",
        google(
            sealed(
                f"<div style='font-size: 24px'>{MAIN}</div><small>See dictionary</small>{ICONS}",
                "div",
                "class=QcsUad",
            )
        ),
        [MAIN],
    ),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        style = "display: grid; grid-template-columns: 500px 500px; font: 16px sans-serif"
        self.wfile.write(f"<!doctype html><html lang=en><body style='{style}'>{self.server.body}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def read_page(tmp_path_factory):
    """A function that gives the answer which the collector takes from a page. One browser serves all."""
    dataset = create_dataset(tmp_path_factory.mktemp("layouts"))

    def keep(content, suffix):
        return dataset.evidence(dataset.keep_evidence(content, suffix))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, ExitStack() as stack:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(server.shutdown)
        sites = {}
        for engine in ("google", "deepl"):
            options = Options(engine, base_url=f"http://127.0.0.1:{server.server_port}", delay=0, settle=0.05)
            route = WebRoute(dataset, options)
            sites[engine] = route, stack.enter_context(route.open_site(keep))

        def read_page(engine, body, read):
            route, site = sites[engine]
            server.body, site = body, replace(site, read=read)
            answer = site.session.result(
                site.session.submit(lambda: site.ask(EngineQuery("zh:一板三眼", "一板三眼")))
            )
            return route.finish(answer) if answer.awaits_ocr else answer

        yield read_page


@pytest.mark.parametrize("read", ["both", "ocr"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(read_page, name, read):
    engine, body, translations = LAYOUTS[name]
    answer = read_page(engine, body, read)
    assert (list(answer.translations), answer.misgivings) == (translations, ())


def test_ocr_finds_a_result_that_is_sealed_with_its_whole_panel(read_page):
    body = google(sealed(f"<div class=QcsUad><div class=lRu31>{MAIN}</div></div>"))
    assert read_page("google", body, "ocr").translations == (MAIN,)
