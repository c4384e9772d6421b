"""The route through an official API."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from idiomkit.chat.unusable import RecentReplies
from idiomkit.collectors.answer_store import AnswerStore
from idiomkit.collectors.answers import EngineAnswer, EngineQuery, Unanswered
from idiomkit.collectors.api.base import Api
from idiomkit.collectors.route import Ask, Outcomes, Report, Route
from idiomkit.errors import StoppedError


class ApiRoute(Route):
    def __init__(self, api: Api, delay: float) -> None:
        self._api, self._delay = api, delay
        self.name = f"api {api.host}"
        if api.model != api.usual_model:
            self.name += f" {api.model}"
        self.target_codes = api.target_codes

    @contextmanager
    def start(self) -> Iterator[Ask]:
        self._api.require_key()
        yield self._ask

    def _ask(self, queries: Sequence[EngineQuery], store: AnswerStore) -> Outcomes:
        tally, failed = RecentReplies(), store.failed_before()
        for outcomes in self._api.ask(queries, self._delay):
            store.put(*(outcome for outcome in outcomes if isinstance(outcome, EngineAnswer)))
            for outcome in outcomes:
                if isinstance(outcome, Unanswered):
                    store.log_failure(*outcome)
                if store.key(outcome.query) not in failed:
                    tally.add(outcome.query, outcome.reason if isinstance(outcome, Unanswered) else "")
                yield outcome
            if tally.is_hopeless:
                raise StoppedError(
                    f"Stopped early: {tally} from {self._api.name} held no translation. "
                    "Check the idioms' language and --target."
                )

    def try_one(self, query: EngineQuery, report: Report) -> EngineAnswer | Unanswered:
        self._api.require_key()
        return next(self._api.ask([query], 0))[0]
