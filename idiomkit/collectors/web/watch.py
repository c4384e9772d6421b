"""Watching a page until its result belongs to this query and has stopped changing."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from idiomkit.collectors.answers import EngineQuery, Read, may_keep_characters
from idiomkit.collectors.web import wording
from idiomkit.collectors.web.readings import read_screenshot
from idiomkit.collectors.web.tab import Area, PageState, Tab
from idiomkit.collectors.web.wording import NotReady
from idiomkit.languages.script import fold
from idiomkit.ocr.screenshots.result_box import BoxReading

_POLL = 0.1  # seconds, as are the next
LOADING_SECONDS = 10.0  # the least that a page gets to show its source box
_URL_GRACE = 2.0  # for the address to fill the source box
_WARY = 3.0  # the least wait on a result that may be left over
_BUSY = 6.0  # the most that a spinner or an open request holds up a result
_LONGEST_IDIOM = 16  # characters


class Blocked(Exception):
    """The site refuses this visitor."""


class QueryFailed(Exception):
    """One try gave no result. `role` names the selectors that found nothing, if that was the cause."""

    def __init__(
        self, reason: str, fault: NotReady | None = None, role: str = "", *, by_server: bool = False
    ) -> None:
        super().__init__(reason)
        self.fault, self.role, self.by_server = fault, role, by_server


@dataclass(frozen=True)
class Settled:
    """A finished result. Its text is in `main` and the view's alternatives, in `readings`, or in both."""

    view: PageState
    main: list[str]
    png: bytes
    readings: list[BoxReading] | None

    @property
    def first(self) -> str:
        return self.main[0] if self.main else (self.readings or [])[0].text


@dataclass
class Watch:
    """One try at one query, in a tab that has just been opened for it."""

    tab: Tab
    query: EngineQuery
    target: str
    read: Read
    previous: Settled | None
    heartbeat: Callable[[], None]  # called at each look; raises to give up
    trace: Callable[[str], None]
    doubted: str = ""  # what an earlier try refused
    shown: str = ""  # the last main text to be judged
    _ocr: dict[bytes, list[BoxReading]] = field(default_factory=dict)

    def look(self) -> PageState:
        """See the page, with consent declined and pop-ups closed. Raises at a block."""
        self.heartbeat()
        view, status = self.tab.look(), self.tab.page_status
        phrase = wording.mentioned(view.page_text, self.tab.profile.phrases.block)
        if view.blocked or status in (403, 429):
            raise Blocked(f"the page shows {view.matched['block']}" if view.blocked else f"HTTP {status}")
        if phrase and self._is_block_notice(phrase, view):
            raise Blocked(f'the page says "{wording.notice_with(phrase, view.page_text)}"')
        if status >= 400 and view.page_text:
            raise self._http_failure()
        for selector in view.dismissed:
            self.trace(f"Clicked {selector}")
        return view

    def _is_block_notice(self, phrase: str, view: PageState) -> bool:
        """A sentence may well be translated as "too many requests", but it has no markup in it."""
        answers = " ".join([*(result["whole"] for result in view.results), *view.alternatives])
        in_answer = wording.mentioned(answers, [phrase])
        is_no_sentence = len(self.query.text) <= _LONGEST_IDIOM
        return not in_answer or is_no_sentence or "<" in answers or "our systems" in answers.lower()

    def _http_failure(self) -> QueryFailed:
        status = self.tab.page_status
        return QueryFailed(f"the page answered HTTP {status}", role="source" if status < 500 else "")

    def until(self, wanted: Callable[[PageState], bool], seconds: float) -> PageState:
        """Look until the view is as wanted or the time is up, and give the last view."""
        end = time.monotonic() + seconds
        while not wanted(view := self.look()) and time.monotonic() < end:
            self.tab.pause(_POLL)
        return view

    def find_source_box(self) -> PageState:
        if not self.tab.profile.selectors.source:
            raise _not_found("source")
        patience = max(self.tab.profile.timeout, LOADING_SECONDS)
        view = self.until(lambda view: view.source is not None, patience)
        if view.source is None:
            raise self._http_failure() if self.tab.page_status >= 400 else _not_found("source")
        return view

    def type_query(self) -> None:
        """Empty the source box, see the result go, and put the text in."""
        if self.look().source:
            self.tab.type("")
            self.until(lambda view: self._page_fault(view, self._main(view)) is not None, _URL_GRACE)
        self.tab.type(self.query.text)
        self.trace("Typed the text into the source box")

    def _holds_query(self, view: PageState) -> bool:
        return fold(view.source or "") == fold(self.query.text)

    def _ensure_query(self) -> None:
        self.find_source_box()
        if not self._holds_query(self.until(self._holds_query, _URL_GRACE)):
            self.type_query()
            if not self._holds_query(self.until(self._holds_query, _URL_GRACE)):
                raise QueryFailed("the source box did not take the text", role="source")
        self.trace("The source box holds the text")

    def _main(self, view: PageState) -> list[str]:
        return wording.main_results(view.results, self.tab.profile.phrases)

    def _fault(self, view: PageState, texts: list[str], alternatives: list[str]) -> NotReady | None:
        profile = self.tab.profile
        if view.error:
            return NotReady.ERROR
        is_arriving = any(wording.mentioned(text, profile.phrases.unfinished) for text in alternatives)
        if view.unfinished or is_arriving:
            return NotReady.UNFINISHED
        faults = (
            wording.fault_in(text, self.query.text, view.language, profile, self.target)
            for text in texts or [""]
        )
        fault = next(filter(None, faults), None)
        self.shown = texts[0] if texts else ""
        # A page that twice gives one text, marked as the target, may mean it: "fait accompli", or 温故知新.
        insists = self.shown == self.doubted and view.language.startswith(self.target.partition("-")[0])
        arguable = NotReady.ECHO if may_keep_characters(self.target) else NotReady.FOREIGN
        return None if fault is arguable and insists else fault

    def _page_fault(self, view: PageState, main: list[str]) -> NotReady | None:
        return self._fault(view, main, view.alternatives)

    def _hidden_area(self, view: PageState) -> Area | None:
        """Where to look for a result that has no text in the page."""
        if self.read == "page" or (self.read == "both" and view.area is None):
            return None
        if self.read == "ocr" and view.results:
            return view.area
        if (sealed := self.tab.sealed_area()) is None:
            return None
        return (*sealed[:2], *view.area[2:]) if view.area and self.tab.profile.has_alternatives else sealed

    def _photograph(self, area: Area | None = None) -> bytes | None:
        """A screenshot of the result, or nothing if a pop-up came meanwhile."""
        before = self.tab.look(for_screenshot=True)
        if (area := area or before.area) is None:
            return None
        png = self.tab.screenshot(area)
        after = self.tab.look(for_screenshot=True)
        spoilt = after.uncovered or after.dismissed or after.blocked or after.area != before.area
        return None if spoilt else png

    def _readings(self, png: bytes) -> list[BoxReading]:
        if png not in self._ocr:
            self._ocr = {png: read_screenshot(png, self.tab.profile)}
        return self._ocr[png]

    def _picture_fault(self, view: PageState, readings: list[BoxReading]) -> NotReady | None:
        texts = [reading.text for reading in readings]
        if phrase := wording.mentioned(" ".join(texts), self.tab.profile.phrases.block):
            raise Blocked(f'the result box says "{phrase}"')
        if any(wording.has_garbled_marker(text) for text in texts):
            return NotReady.UNFINISHED
        fault = self._fault(view, texts[:1], texts[1:])
        if readings and not readings[0].legible and fault in (None, NotReady.FOREIGN):
            return NotReady.UNREADABLE
        return fault or (NotReady.PLACEHOLDER if readings[0].pale else None)

    def _patience(self, view: PageState, texts: list[str]) -> float:
        """How long this result must stand still."""
        profile, previous = self.tab.profile, self.previous
        if previous is not None:
            is_left_over = texts[0] == previous.first
            if is_left_over or view.matched.get("result") != previous.view.matched.get("result"):
                return max(3 * profile.settle, _WARY)
        return profile.settle * (1.5 if profile.has_alternatives and len(texts) == 1 else 1)

    def _is_busy(self, view: PageState) -> bool:
        waiting = (line for line in view.lines if line.endswith(("...", "…")))
        says_so = any(wording.is_one_of(line, self.tab.profile.phrases.placeholder) for line in waiting)
        return view.loading or says_so or self.tab.awaits_reply

    def settled(self) -> Settled:
        """Wait for the result. Raises `Blocked` or `QueryFailed`."""
        self._ensure_query()
        profile = self.tab.profile
        started = changed = idle_since = time.monotonic()
        last_state, last_png, photograph = None, None, None
        while True:
            view, now = self.look(), time.monotonic()
            main = self._main(view)
            area = None if main else self._hidden_area(view)
            png = (self._photograph(area) or last_png) if area else None
            if (state := _state(view)) != last_state or png != last_png:
                last_state, last_png, photograph, changed = state, png, None, now
                if main:
                    self.trace(f"After {now - started:.1f} s the result box shows: {main[0]}")
            if self._is_busy(view):
                idle_since = now
            quiet = now - changed
            calm = now - idle_since >= min(profile.settle, 0.3) or quiet >= _BUSY
            if now - started > 5 * profile.timeout + 6 * profile.settle:
                raise QueryFailed("the result never stopped changing", NotReady.UNFINISHED)
            if quiet >= profile.settle and calm:
                if not self._holds_query(view):
                    raise QueryFailed("the source box lost the text", NotReady.EMPTY)
                readings = self._readings(png) if png else None
                if readings is None:
                    texts, fault = main + view.alternatives, self._page_fault(view, main)
                else:
                    texts, fault = [each.text for each in readings], self._picture_fault(view, readings)
                if fault:
                    self._give_up_if_due(view, fault, quiet)
                elif quiet >= self._patience(view, texts):
                    # A photograph counts only if the next look finds the page as it was.
                    if picture := png or photograph:
                        return self._accept(view, main, picture, readings)
                    photograph = self._photograph()
                    continue
            self.tab.pause(max(_POLL, profile.settle / (4 if area else 10)))

    def _accept(
        self, view: PageState, main: list[str], png: bytes, readings: list[BoxReading] | None
    ) -> Settled:
        if self.read == "ocr" and not (readings := self._readings(png)):
            raise QueryFailed(f"the result box {NotReady.UNREADABLE}", NotReady.UNREADABLE)
        self.trace("The result has settled")
        return Settled(view, main, png, readings)

    def _give_up_if_due(self, view: PageState, fault: NotReady, quiet: float) -> None:
        profile = self.tab.profile
        refusals = self.tab.query_statuses & {403, 429}
        patience = min(profile.timeout, _WARY) if refusals or self.tab.server_failed else profile.timeout
        if fault not in (NotReady.ERROR, NotReady.LANGUAGE, NotReady.FOREIGN) and quiet < patience:
            return
        if refusals:
            raise Blocked(f"HTTP {max(refusals)} for the page's query")
        waiting = any(wording.is_one_of(line, profile.phrases.placeholder) for line in view.lines)
        is_unread = fault is NotReady.EMPTY and self.read != "ocr" and not self._hidden_area(view)
        if is_unread and self.tab.sealed_area():
            raise QueryFailed("the result's text is hidden from scripts, so try --read ocr", fault, "result")
        if fault is NotReady.EMPTY and not view.results and not waiting and not self.tab.server_failed:
            raise _not_found("result")
        raise QueryFailed(f"the result box {fault}", fault, by_server=self.tab.server_failed)


def _state(view: PageState) -> object:
    return view.source, view.results, view.alternatives, view.language, view.error, view.unfinished, view.area


def _not_found(role: str) -> QueryFailed:
    return QueryFailed(f"no {role} box was found", role=role)
