"""One browser tab on a translator's page: what can be done to it, and what it shows."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any
from urllib.parse import urldefrag, urlsplit

from playwright.sync_api import BrowserContext, Error, FloatRect, Request, Response

from idiomkit.collectors.web.profile import Profile
from idiomkit.errors import InputError
from idiomkit.net.text import read_json

Area = tuple[float, float, float, float]  # left, top, right, bottom, in CSS pixels from the page's corner

_PROBE = files(__package__).joinpath("probe.js").read_text("utf-8")
_FOUND = 'window[Symbol.for("idiomkit")]'
_CLICK_MILLISECONDS = 2000
_MARGIN, _MAX_HEIGHT, _WIDEST_ICON = 3, 4000, 48  # CSS pixels


@dataclass(frozen=True)
class PageState:
    """What probe.js saw. The defaults describe a page that is between two documents."""

    blocked: bool = False
    dismissed: list[str] = field(default_factory=list)  # selectors of the buttons just clicked
    uncovered: int = 0  # things hidden because they lay over the result
    source: str | None = None
    source_language: str = ""
    results: list[dict[str, str]] = field(default_factory=list)  # each one's "text", and its "whole" box's
    language: str = ""
    alternatives: list[str] = field(default_factory=list)
    hidden_alternatives: list[str] = field(default_factory=list)  # in the page, but not on the screen
    model: str = ""
    unfinished: bool = False
    lines: list[str] = field(default_factory=list)  # all text in the result panel
    loading: bool = False
    error: bool = False
    page_text: str = ""
    area: Area | None = None
    matched: dict[str, str] = field(default_factory=dict)
    invalid: list[str] = field(default_factory=list)


class Tab:
    def __init__(self, context: BrowserContext, profile: Profile) -> None:
        self.profile = profile
        self.page = context.new_page()
        self.page.set_default_timeout(max(profile.timeout, 30) * 1000)
        self.page_status = 200
        self.query_statuses: set[int] = set()  # of the requests that the page has made since it opened
        self._requests: set[Request] = set()
        self._devtools = context.new_cdp_session(self.page)
        self.page.on("request", self._note_request)
        self.page.on("response", self._note_response)
        self.page.on("requestfinished", lambda request: self._requests.discard(request))
        self.page.on("requestfailed", lambda request: self._requests.discard(request))
        self.page.on("popup", lambda window: window.close())

    def _note_request(self, request: Request) -> None:
        if request.resource_type in ("fetch", "xhr"):
            self._requests.add(request)

    def _note_response(self, response: Response) -> None:
        request = response.request
        if request.is_navigation_request() and request.frame == self.page.main_frame:
            self.page_status = response.status
        elif request in self._requests and _site(response.url) == _site(self.profile.origin):
            self.query_statuses.add(response.status)

    @property
    def awaits_reply(self) -> bool:
        return bool(self._requests)

    @property
    def server_failed(self) -> bool:
        return any(status >= 500 for status in self.query_statuses)

    def open(self, url: str) -> None:
        """Load `url` afresh, so that nothing of the last query is left in the page."""
        self._requests.clear()
        self.query_statuses.clear()
        self.page_status = 200
        try:
            if "#" in url and urldefrag(url).url == urldefrag(self.page.url).url:
                # Going there would keep the old page, since only the hash differs.
                self.page.evaluate("url => history.replaceState(null, '', url)", url)
                self.page.reload(wait_until="commit")
            else:
                self.page.goto(url, wait_until="commit")
        except Error:
            if self.page_status < 400:  # Chromium also fails on an HTTP error that has no body
                raise

    def pause(self, seconds: float) -> None:
        self.page.wait_for_timeout(seconds * 1000)

    def look(self, *, for_screenshot: bool = False) -> PageState:
        try:
            # JSON both ways, since Playwright's own serialising costs more than the probe.
            known = self.profile.model_dump(include={"selectors", "phrases"})
            not_source = self.profile.selectors.of_the_target
            arguments = json.dumps(known | {"notSource": not_source, "forScreenshot": for_screenshot})
            seen = read_json(self.page.evaluate(f"JSON.stringify(({_PROBE})({arguments}))"))
        except Error:
            self.pause(0.05)  # raises if the browser is gone; otherwise the page was navigating
            return PageState()
        if seen["invalid"]:
            raise InputError(f"The profile's selector {seen['invalid'][0]} is not valid CSS. Mend it.")
        return PageState(**seen)

    def type(self, text: str) -> None:
        """Replace the source text in one edit, since every edit is a query."""
        box = self.page.evaluate_handle(f"{_FOUND}?.source").as_element()
        if box is not None:
            box.fill(text, force=True)

    def pick_language(self, clicks: list[str], code: str) -> None:
        """Choose from a language menu, if the page still has the one that the profile knows."""
        with suppress(Error):
            for selector in clicks:
                self.look()
                self.page.locator(selector.replace("{code}", code)).first.click(timeout=_CLICK_MILLISECONDS)

    def pick_model(self, name: str) -> bool:
        """Choose from the menu of models. False if it does not offer this one."""
        button = self.page.evaluate_handle(f"{_FOUND}?.model").as_element()
        with suppress(Error):
            if button and button.is_enabled():
                button.click(timeout=_CLICK_MILLISECONDS)
                choices = self.page.locator("[role^=menuitem]:visible", has_text=name)
                choices.first.click(timeout=_CLICK_MILLISECONDS)
                return True
        self.page.keyboard.press("Escape")
        return False

    def sealed_area(self) -> Area | None:
        """Where the result panel has text that scripts cannot read: a closed shadow root or a canvas."""
        send = self._devtools.send
        with suppress(Error, KeyError):
            expression = f"{_FOUND}?.panel ?? document.body"
            panel = send("Runtime.evaluate", {"expression": expression})["result"]["objectId"]
            tree = send("DOM.describeNode", {"objectId": panel, "depth": -1, "pierce": True})["node"]
            for node in _sealed_nodes(tree):
                with suppress(Error):  # one that is not displayed has no box
                    box = send("DOM.getBoxModel", {"backendNodeId": node})["model"]
                    if box["width"] > _WIDEST_ICON and box["height"]:
                        x, y = self.page.evaluate("[scrollX, scrollY]")
                        left, top, _, _, right, bottom, _, _ = box["border"]
                        return left + x, top + y, right + x, bottom + y
        return None

    def screenshot(self, area: Area) -> bytes:
        left, top = max(area[0] - _MARGIN, 0), max(area[1] - _MARGIN, 0)
        width, height = area[2] + _MARGIN - left, min(area[3] + _MARGIN - top, _MAX_HEIGHT)
        clip = FloatRect(x=left, y=top, width=width, height=height)
        in_view = self.page.evaluate("end => !scrollX && !scrollY && end <= innerHeight", top + height)
        return self.page.screenshot(clip=clip, full_page=not in_view, caret="hide")

    def whole_page(self) -> tuple[bytes, bytes]:
        """A screenshot and the HTML, for someone who has to find out what went wrong."""
        return self.page.screenshot(scale="css"), self.page.content().encode(errors="replace")


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]


def _sealed_nodes(node: dict[str, Any]) -> Iterator[int]:
    roots = node.get("shadowRoots", [])
    if node["localName"] == "canvas" or any(root["shadowRootType"] == "closed" for root in roots):
        yield node["backendNodeId"]
    else:
        for child in (*roots, *node.get("children", ())):
            yield from _sealed_nodes(child)
