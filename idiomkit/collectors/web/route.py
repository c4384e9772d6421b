"""The route through a translator's page. OCR reads one result while the next query waits."""

import hashlib
import math
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from idiomkit._plural import counted
from idiomkit.collectors.answer_store import AnswerStore
from idiomkit.collectors.answers import METHODS, EngineAnswer, EngineQuery, Misgiving, Unanswered
from idiomkit.collectors.options import Options
from idiomkit.collectors.route import Ask, Outcomes, Report, Route
from idiomkit.collectors.web.asking import Site
from idiomkit.collectors.web.profile import (
    Profile,
    load_profile,
    new_profile,
    override_path,
    save_boxes,
    site_names,
)
from idiomkit.collectors.web.readings import cross_check
from idiomkit.collectors.web.session import BrowserSession
from idiomkit.dataset.names import slug
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import IdiomkitError, UsageError
from idiomkit.languages.targets import is_english
from idiomkit.ocr.readers import tesseract

# So many queries in a row with one and the same result are doubted, and so many end the run.
_SUSPICIOUS_REPEATS = 4
_IMPOSSIBLE_REPEATS = 15
_DIGITS = re.compile(r"\d")  # which may count down in a notice
_ALWAYS_THERE = ("source", "result", "sentences", "panel", "alternatives")


class WebRoute(Route):
    def __init__(self, dataset: Dataset, options: Options) -> None:
        if not is_english(options.target):
            if options.read == "ocr":
                raise UsageError("OCR reads only English results. Leave out --read ocr for this target.")
            options = replace(options, read="page")
        self._dataset, self._options, self._notify = dataset, options, options.notify
        self._override = override_path(dataset.folder, options.engine)
        if options.base_url and slug(options.engine) not in site_names(dataset.folder):
            profile = new_profile(options.base_url)
        else:
            profile = load_profile(options.engine, dataset.folder)
        changes = {"origin": options.origin, "settle": options.settle, "model": options.model}
        given = {key: value for key, value in changes.items() if value is not None}
        self._profile = profile.model_copy(update=given)
        self.target_codes = profile.target_codes
        if options.model and not profile.selectors.model:
            raise UsageError(f"The page of {options.engine} has no choice of models. Leave out --model.")
        if not (is_english(options.target) or "{target}" in profile.path or profile.selectors.target_picker):
            raise UsageError(
                f"Nothing sets the page's language. Put {{target}} in the `path` of {self._override}."
            )
        self.name = f"web {urlsplit(self._profile.origin).netloc} {'shown' if options.visible else 'hidden'}"
        if options.model:
            self.name += f" {options.model}"

    @contextmanager
    def open_site(self, keep: Callable[[bytes, str], Path]) -> Iterator[Site]:
        """Check for the programs, and start the browser."""
        options, profile = self._options, self._profile
        if options.read != "page":
            tesseract.require()
        with BrowserSession(profile, self._dataset.settings.browser, visible=options.visible) as session:
            yield Site(
                session,
                options.target,
                options.read,
                options.pause,
                self._override,
                keep,
                notify=self._notify,
            )

    @contextmanager
    def start(self) -> Iterator[Ask]:
        def keep(content: bytes, suffix: str) -> Path:
            return self._dataset.evidence(self._dataset.keep_evidence(content, suffix)) or Path()

        with self.open_site(keep) as site:
            site.save = self._save
            yield partial(self._ask, site)

    def _save(self, mended: Profile) -> None:
        save_boxes(self._override, mended)
        self._notify(f"The page's boxes were found by a trial sentence, and saved in {self._override}.")

    def _ask(self, site: Site, queries: Sequence[EngineQuery], store: AnswerStore) -> Outcomes:
        site.log_failure = store.log_failure
        failed = store.failed_before()
        alike: list[EngineAnswer] = []  # the latest answers, as far back as they have one main translation

        refused: list[EngineAnswer] = []
        # Where the words of a site's block notice are unknown, any answer may be one.
        is_wary = not self._profile.phrases.block

        def is_repeat(earlier: str, text: str) -> bool:
            return earlier == text or (is_wary and _DIGITS.sub("", earlier) == _DIGITS.sub("", text))

        def refuse_alike(error: IdiomkitError) -> NoReturn:
            refused.extend(alike)
            raise error

        def require_translating() -> None:
            if not site.is_translating():
                refuse_alike(site.refusal(f'it says "{alike[-1].translations[0]}", which was not kept'))

        def ask(query: EngineQuery) -> EngineAnswer | Unanswered:
            outcome = site.ask(query, failed_before=store.key(query) in failed)
            if isinstance(outcome, Unanswered):
                return outcome
            text = outcome.translations[0]
            if alike and not is_repeat(alike[0].translations[0], text):
                alike.clear()
            alike.append(outcome)
            repeats = f"{len(alike)} queries in a row gave"
            if is_wary and (len(alike) == 2 or query is queries[-1]):
                require_translating()
            if len(alike) >= _IMPOSSIBLE_REPEATS:
                refuse_alike(site.changed(f'{repeats} "{text}", which was not kept', "result"))
            if len(alike) >= _SUSPICIOUS_REPEATS:
                suspicion = Misgiving(text, f"{repeats} this", 0.7)
                outcome = replace(outcome, misgivings=(*outcome.misgivings, suspicion))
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
            for answer in refused:
                store.disown(answer.query)

    def finish(self, answer: EngineAnswer) -> EngineAnswer:
        path = self._dataset.evidence(answer.evidence)
        return cross_check(answer, path.read_bytes() if path else None, self._profile)

    def preview(self, count: int, store: AnswerStore) -> Iterator[str]:
        visible = self._options.visible
        minutes = math.ceil(count * (self._options.pause + self._profile.settle + 1) / 60)
        time = f"{minutes / 60:.1f} hours" if minutes >= 90 else counted(minutes, "minute")
        yield f"Time left: about {time}."
        so_far = {each.visible for each in store.results(own=True)}
        so_far |= {each.visible for each in store.pending()}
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
            site.save = lambda mended: report(
                "The boxes were found anew. A run will save them in the profile."
            )
            outcome = site.session.result(site.session.submit(partial(site.ask, query)))
            if isinstance(outcome, Unanswered) or site.previous is None:
                reason = outcome.reason if isinstance(outcome, Unanswered) else ""
                raise site.session.result(site.session.submit(partial(site.changed, reason, "result")))
        self._report_selectors(site.profile, site.previous.view.matched, report)
        report(f"Screenshot: {keep(site.previous.png, '.png')}")
        return cross_check(outcome, site.previous.png, self._profile) if outcome.awaits_ocr else outcome

    def _report_selectors(self, profile: Profile, matched: dict[str, str], report: Report) -> None:
        for role, selectors in profile.selectors:
            if not selectors or role.endswith("_picker") or role in ("ignore", "hidden_alternatives"):
                continue
            if role not in matched:
                verdict = "no match: " if role in _ALWAYS_THERE else "not showing: "
                report(f"Selector {role}: {verdict}{', '.join(selectors)}")
            elif matched[role] == selectors[0]:
                report(f"Selector {role}: matched {matched[role]}")
            else:
                report(f"Selector {role}: matched the fallback {matched[role]}, not {selectors[0]}")
