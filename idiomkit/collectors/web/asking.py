"""Asking a translator's page, at a person's pace, with one retry where a query fails."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Error

from idiomkit.collectors.answers import METHODS, EngineAnswer, EngineQuery, Misgiving, Read, Unanswered
from idiomkit.collectors.web.browser import first_line
from idiomkit.collectors.web.finding import KNOWN_SENTENCE, Boxes, find_boxes, is_its_translation
from idiomkit.collectors.web.profile import Profile
from idiomkit.collectors.web.readings import disagreements, distinct, unsure_readings
from idiomkit.collectors.web.session import BrowserSession
from idiomkit.collectors.web.tab import Tab
from idiomkit.collectors.web.watch import Blocked, QueryFailed, Settled, Watch
from idiomkit.collectors.web.wording import NotReady, differ, looks_foreign
from idiomkit.errors import SiteChangedError, StoppedError
from idiomkit.languages.targets import is_english
from idiomkit.ocr.readers.tesseract import TesseractError

_LONGEST_URL = 2000
_CRASHES_PER_QUERY = 2
_FAILURES_IN_A_ROW = 3
_SIGNS_OF_CHANGE = (NotReady.EMPTY, NotReady.ECHO, NotReady.LANGUAGE, NotReady.FOREIGN, NotReady.UNREADABLE)


def _against_page(doubt: Misgiving) -> Misgiving:
    """A doubt about the page's text, turned into one about what OCR read there."""
    return Misgiving(doubt.suggestion or "", f'the page\'s own text is "{doubt.text}"', 0.8, doubt.text)


@dataclass
class Site:
    """Its methods run on the session's thread."""

    session: BrowserSession
    target: str
    read: Read
    delay: float
    override: Path  # where the user can mend the profile
    keep: Callable[[bytes, str], Path]  # stores a file's content, given its suffix
    log_failure: Callable[[EngineQuery, str], None] = field(default=lambda query, reason: None)
    trace: Callable[[str], None] = field(default=lambda step: None)
    notify: Callable[[str], None] = field(default=lambda news: None)
    save: Callable[[Profile], None] = field(default=lambda profile: None)  # keeps one that was mended
    previous: Settled | None = None
    _is_mended: bool = False  # boxes were found anew, and no idiom has confirmed them yet
    _offers_model: bool = True
    _asked: bool = False
    _use_menus: bool = False
    _failures: int = 0
    _last_shown: str = ""

    @property
    def profile(self) -> Profile:
        return self.session.profile

    @property
    def host(self) -> str:
        return urlsplit(self.profile.origin).netloc

    def ask(self, query: EngineQuery, *, failed_before: bool = False) -> EngineAnswer | Unanswered:
        """Raises the error that ends the run at a block, or on a page that no longer fits the profile."""
        if len(query.text) > self.profile.max_characters:
            return Unanswered(query, f"the site takes at most {self.profile.max_characters:,} characters")
        if query.language not in self.profile.languages:
            return Unanswered(query, f'the profile has no code for the language "{query.language}"')
        try:
            self.previous = self._with_mending(query)
        except Blocked as block:
            raise self.refusal(str(block)) from None
        except QueryFailed as failure:
            self._failures += not failed_before
            self._stop_if_hopeless(failure, failed_before)
            return Unanswered(query, str(failure))
        self._failures = 0
        return self._answer(query, self.previous)

    def refusal(self, sign: str) -> StoppedError:
        return StoppedError(
            f"{self.host} is refusing requests ({sign}).{self._saved_page()} "
            "Wait some hours and use a longer --delay, or use --via api."
        )

    def _find_boxes(self) -> Boxes:
        self._pause()
        self.trace(f"Asking for {KNOWN_SENTENCE}, to see where its translation appears")
        tab = self.session.tab()
        watch = self._watch(tab, EngineQuery("zh:", KNOWN_SENTENCE))
        try:
            return find_boxes(tab, watch.look)
        except Error as error:
            raise QueryFailed(f"the page did not load ({first_line(error)})") from None

    def is_translating(self) -> bool:
        try:
            return bool(self._find_boxes().result)
        except (Blocked, QueryFailed):
            return False

    def _mend(self, failure: QueryFailed) -> None:
        """Find the boxes anew. A page that does not translate a plain sentence is blocking us."""
        if not (first := self._find_boxes()).source:
            tab = self.session.tab()
            lost_its_result = self.profile.selectors.result and not tab.look().results
            is_only_a_notice = lost_its_result and tab.page_status < 400
            raise Blocked("the page has no translator on it") if is_only_a_notice else failure
        if not first.result:
            raise Blocked("it does not translate even a plain sentence")
        seen = self.session.tab().look()
        if seen.source and any(is_its_translation(each["whole"]) for each in seen.results):
            raise failure  # the profile fits, and the fault is this query's
        source, result = first.shared_with(self._find_boxes())
        if not (source and result):
            raise failure
        self.session.profile, self._is_mended = self.profile.with_boxes(source[0], result[0]), True

    def _with_mending(self, query: EngineQuery) -> Settled:
        try:
            settled = self._with_retry(query)
        except QueryFailed as failure:
            lacks_box = failure.role and not failure.fault
            # A fallback may have matched some other element, which stays empty for every query.
            is_silent = failure.fault in (NotReady.EMPTY, NotReady.PLACEHOLDER) and not failure.role
            has_wrong_box = is_silent and self._failures and self.previous is None
            if self._is_mended or not (lacks_box or has_wrong_box):
                raise
            self._mend(failure)
            settled = self._with_retry(query)
        if self._is_mended:
            self._is_mended = False
            self.save(self.profile)
        return settled

    def _pause(self) -> None:
        self.session.sleep(self.delay if self._asked else 0)
        self._asked = True

    def _watch(self, tab: Tab, query: EngineQuery) -> Watch:
        return Watch(tab, query, self.target, self.read, self.previous, self.session.heartbeat, self.trace)

    def _with_retry(self, query: EngineQuery) -> Settled:
        self._last_shown = ""
        try:
            return self._through_crashes(query, by_hand=False)
        except QueryFailed as failure:
            self._note(query, failure)
            first = failure.fault
        try:  # text that came by the address and was never translated is typed this time
            return self._through_crashes(query, by_hand=first in (NotReady.EMPTY, NotReady.PLACEHOLDER))
        except QueryFailed as failure:
            self._note(query, failure)
            stuck = first is failure.fault is NotReady.LANGUAGE
            if not stuck or self._use_menus or not self.profile.selectors.target_picker:
                raise
        self._use_menus = True  # the address does not set the language
        try:
            return self._through_crashes(query, by_hand=True)
        except QueryFailed:
            self._use_menus = False
            raise

    def _note(self, query: EngineQuery, failure: QueryFailed) -> None:
        self.trace(f"Failed: {failure}")
        self.log_failure(query, str(failure))

    def _through_crashes(self, query: EngineQuery, *, by_hand: bool) -> Settled:
        for _ in range(_CRASHES_PER_QUERY + 1):
            self._pause()
            try:
                return self._try(query, by_hand=by_hand or self._use_menus)
            except TesseractError as error:
                raise QueryFailed(str(error)) from None
            except Error as error:
                self.session.heartbeat()
                cause = first_line(error).partition(" at http")[0]
                if "net::ERR_" in cause or "Timeout" in cause:
                    raise QueryFailed(f"the page did not load ({cause.partition(': ')[2]})") from None
                self.trace(f"The browser crashed ({cause}); starting another")
                self.session.discard()
        raise StoppedError(f"The browser keeps crashing ({cause}). Check that memory and disk are not full.")

    def _try(self, query: EngineQuery, *, by_hand: bool) -> Settled:
        tab, selectors = self.session.tab(), self.profile.selectors
        watch = self._watch(tab, query)
        url = self.profile.url(query.text, query.language, self.target)
        if by_hand := by_hand or len(url) > _LONGEST_URL or "{text}" not in self.profile.path:
            url = self.profile.url("", query.language, self.target)
        self.trace(f"Opening {url}")
        tab.open(url)
        if by_hand:
            view, code = watch.find_source_box(), self.profile.languages[query.language]
            if differ(view.source_language, query.language, code):
                tab.pick_language(selectors.source_picker, code)
            target_code = self.profile.target_code(self.target)
            if self._use_menus or differ(view.language, self.target, target_code):
                tab.pick_language(selectors.target_picker, target_code)
            watch.type_query()
        watch.doubted = self._last_shown
        try:
            return self._from_chosen_model(watch)
        finally:
            self._last_shown = watch.shown

    def _from_chosen_model(self, watch: Watch) -> Settled:
        """The menu of models may open only once the page has a result."""
        settled, wanted = watch.settled(), self.profile.model
        if not (wanted and self._offers_model) or settled.view.model.casefold() in ("", wanted.casefold()):
            return settled
        self._offers_model = watch.tab.pick_model(wanted)
        if not self._offers_model:
            self.notify(
                f"{self.host} does not offer its {wanted} model here, so {settled.view.model} answers."
            )
            return settled
        watch.type_query()
        return watch.settled()

    def _answer(self, query: EngineQuery, settled: Settled) -> EngineAnswer:
        view, readings = settled.view, settled.readings
        written = distinct(settled.main + view.alternatives)
        texts = written if readings is None else distinct(reading.text for reading in readings)
        misgivings = unsure_readings(readings or [])
        if readings and settled.main:  # --read ocr, on a page whose text can be had after all
            differing = [doubt for doubt in disagreements(written, texts) if doubt.suggestion]
            if differing or len(texts) == len(written):
                misgivings = [_against_page(doubt) for doubt in differing]
        if differ(view.source_language, query.language, self.profile.languages[query.language]):
            reason = f'the page took the source language for "{view.source_language}"'
            misgivings.append(Misgiving(texts[0], reason, 0.5))
        if is_english(self.target) and looks_foreign(texts[0]):
            misgivings.append(Misgiving(texts[0], "it does not look like English", 0.5))
        awaits_ocr = self.read == "both" and readings is None
        unseen = distinct(text for text in view.hidden_alternatives if text not in texts and not readings)
        return EngineAnswer(
            query,
            texts + unseen,
            METHODS["ocr" if readings else self.read],
            self.host,
            evidence=self.keep(settled.png, ".png").stem,
            misgivings=tuple(misgivings),
            awaits_ocr=awaits_ocr,
            main_count=len(distinct(settled.main)) or 1,
            panel_lines=tuple(view.lines) if awaits_ocr else (),
            unseen=unseen,
            model=view.model,
            visible=self.session.visible,
        )

    def _stop_if_hopeless(self, failure: QueryFailed, failed_before: bool) -> None:
        lasting = self._failures >= _FAILURES_IN_A_ROW
        never_fitted = failure.role and self.previous is None
        seems_changed = failure.role or failure.fault in _SIGNS_OF_CHANGE
        if failure.role == "source" or never_fitted or (lasting and seems_changed):
            raise self.changed(str(failure), failure.role or "result")
        # An error with no failing server behind it is how a page shows that its query was refused.
        refused = failure.fault is NotReady.ERROR and not failure.by_server
        unreachable = failure.fault is None and not failure.role
        if lasting or unreachable or (refused and not failed_before):
            raise StoppedError(
                f"{self.host} gives no results: {failure}.{self._saved_page()} "
                "Check the connection, or wait some hours in case it is a block."
            )

    def changed(self, reason: str, role: str) -> SiteChangedError:
        tried = "".join(f"\n  {selector}" for selector in getattr(self.profile.selectors, role))
        return SiteChangedError(
            f"The page at {self.host} no longer matches its profile: {reason}. "
            f"The selectors for `{role}` are:{tried}\n{self._saved_page().strip()}\n"
            f"Mend them in {self.override}, and try them with --check."
        )

    def _saved_page(self) -> str:
        if (page := self.session.last_page()) is None:
            return ""
        return f" The page is saved ({self.keep(page[0], '.png')} and {self.keep(page[1], '.html')})."
