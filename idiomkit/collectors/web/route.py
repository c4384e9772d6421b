"""The route through a translator's page. OCR reads one result while the next query waits."""

import hashlib
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

from idiomkit._plural import counted
from idiomkit.collectors.answer_store import AnswerStore
from idiomkit.collectors.answers import METHODS, EngineAnswer, EngineQuery, Misgiving, Unanswered
from idiomkit.collectors.options import Options
from idiomkit.collectors.route import Ask, Outcomes, Report, Route
from idiomkit.collectors.web.asking import Site
from idiomkit.collectors.web.profile import load_profile, override_path
from idiomkit.collectors.web.readings import cross_check
from idiomkit.collectors.web.session import BrowserSession
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError
from idiomkit.languages.targets import is_english
from idiomkit.ocr.readers import tesseract

# So many queries in a row with one and the same result are doubted, and so many end the run.
_SUSPICIOUS_REPEATS = 4
_IMPOSSIBLE_REPEATS = 15
_ALWAYS_THERE = ("source", "result", "sentences", "panel", "alternatives")


class WebRoute(Route):
    def __init__(self, dataset: Dataset, options: Options) -> None:
        if not is_english(options.target):
            if options.read == "ocr":
                raise UsageError("OCR reads only English results. Leave out --read ocr for this target.")
            options = replace(options, read="page")
        self._dataset, self._options = dataset, options
        changes = {"origin": options.origin, "settle": options.settle}
        self._profile = load_profile(options.engine, dataset.folder).model_copy(
            update={key: value for key, value in changes.items() if value is not None}
        )
        self.name = f"web {urlsplit(self._profile.origin).netloc} {'shown' if options.visible else 'hidden'}"

    @contextmanager
    def open_site(self, keep: Callable[[bytes, str], Path]) -> Iterator[Site]:
        """Check for the programs, and start the browser."""
        options, profile = self._options, self._profile
        if options.read != "page":
            tesseract.require()
        override = override_path(self._dataset.folder, options.engine)
        with BrowserSession(profile, self._dataset.settings.browser, visible=options.visible) as session:
            yield Site(session, profile, options.target, options.read, options.pause, override, keep)

    @contextmanager
    def start(self) -> Iterator[Ask]:
        def keep(content: bytes, suffix: str) -> Path:
            return self._dataset.evidence(self._dataset.keep_evidence(content, suffix)) or Path()

        with self.open_site(keep) as site:
            yield partial(self._ask, site)

    def _ask(self, site: Site, queries: Sequence[EngineQuery], store: AnswerStore) -> Outcomes:
        site.log_failure = store.log_failure
        failed = store.failed_before()
        alike: list[EngineAnswer] = []  # the latest answers, as far back as they have one main translation

        def ask(query: EngineQuery) -> EngineAnswer | Unanswered:
            outcome = site.ask(query, failed_before=store.key(query) in failed)
            if isinstance(outcome, Unanswered):
                return outcome
            text = outcome.translations[0]
            if alike and alike[0].translations[0] != text:
                alike.clear()
            alike.append(outcome)
            repeats = f"{len(alike)} queries in a row gave"
            if len(alike) >= _IMPOSSIBLE_REPEATS:
                raise site.changed(f'{repeats} "{text}", which was not kept', "result")
            if len(alike) >= _SUSPICIOUS_REPEATS:
                outcome = replace(
                    outcome, misgivings=(*outcome.misgivings, Misgiving(text, f"{repeats} this", 0.7))
                )
            store.put(outcome)
            return outcome

        last = None
        try:
            for query in queries:
                asking = site.session.submit(partial(ask, query))
                if isinstance(last, EngineAnswer) and last.awaits_ocr:
                    store.put(self.finish(last))
                yield (last := site.session.result(asking))
        finally:
            site.session.abandon()
            if len(alike) >= _IMPOSSIBLE_REPEATS:
                for answer in alike:
                    store.disown(answer.query)

    def finish(self, answer: EngineAnswer) -> EngineAnswer:
        path = self._dataset.evidence(answer.evidence)
        return cross_check(answer, path.read_bytes() if path else None, self._profile)

    def preview(self, count: int, store: AnswerStore) -> Iterator[str]:
        visible = self._options.visible
        minutes = math.ceil(count * (self._options.pause + self._profile.settle + 1) / 60)
        time = f"{minutes / 60:.1f} hours" if minutes >= 90 else counted(minutes, "minute")
        yield f"Time left: about {time}."
        so_far = [each.visible for each in store.results(own=True)] + [
            each.visible for each in store.pending()
        ]
        if (not visible) in so_far:
            other = "hidden" if visible else "shown"
            yield (
                f"Warning: {store.snapshot.id} has results from a {other} browser, "
                "and a site may answer the two with different models. To keep them apart, stop this and "
                f"{'leave out' if visible else 'add'} --show-browser, or open a new snapshot with --refresh."
            )
        elif self._profile.caution and not visible and not self._options.base_url:
            yield self._profile.caution

    def warnings(self, answers: Sequence[EngineAnswer], store: AnswerStore) -> Iterator[str]:
        read = self._options.read
        expected = self._profile.has_alternatives and not store.snapshot.sentences
        if expected and answers and all(len(answer.translations) == 1 for answer in answers):
            can_read_more = read == "page" and is_english(self._options.target)
            step = "Try --read both" if can_read_more else "Look at it with --check --show-browser"
            yield f"Warning: no alternatives were found in this run. The page may have changed. {step}."
        if read == "both" and (count := sum(answer.method == METHODS["ocr"] for answer in answers)):
            yield f"Warning: the page hid {counted(count, 'result')}, so OCR was their only reading."

    def try_one(self, query: EngineQuery, report: Report) -> EngineAnswer | Unanswered:
        folder = cache(lambda: Path(tempfile.mkdtemp(prefix="idiomkit-check-")))

        def keep(content: bytes, suffix: str) -> Path:
            path = folder() / f"{hashlib.sha256(content).hexdigest()[:8]}{suffix}"
            path.write_bytes(content)
            return path

        with self.open_site(keep) as site:
            site.trace = report
            outcome = site.session.result(site.session.submit(partial(site.ask, query)))
            if isinstance(outcome, Unanswered) or site.previous is None:
                reason = outcome.reason if isinstance(outcome, Unanswered) else ""
                raise site.session.result(site.session.submit(partial(site.changed, reason, "result")))
        self._report_selectors(site.previous.view.matched, report)
        report(f"Screenshot: {keep(site.previous.png, '.png')}")
        return cross_check(outcome, site.previous.png, self._profile) if outcome.awaits_ocr else outcome

    def _report_selectors(self, matched: dict[str, str], report: Report) -> None:
        for role, selectors in self._profile.selectors:
            if not selectors or role.endswith("_picker") or role == "ignore":
                continue
            if role not in matched:
                verdict = "no match: " if role in _ALWAYS_THERE else "not showing: "
                report(f"Selector {role}: {verdict}{', '.join(selectors)}")
            elif matched[role] == selectors[0]:
                report(f"Selector {role}: matched {matched[role]}")
            else:
                report(f"Selector {role}: matched the fallback {matched[role]}, not {selectors[0]}")
