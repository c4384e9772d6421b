"""`collect --check`: one query, told step by step, that leaves the dataset alone."""

from idiomkit.collectors.answers import EngineAnswer, EngineQuery, Unanswered
from idiomkit.collectors.engines import open_route
from idiomkit.collectors.options import Options
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import idiom_id
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import StoppedError

_EXAMPLES = {"zh": "一石二鸟", "ja": "一石二鳥", "ko": "일석이조"}


def check_engine(dataset: Dataset, options: Options) -> EngineAnswer:
    """Try the first idiom that is named, or else the dataset's first, and give each step to `notify`."""
    route, report = open_route(dataset, options), options.notify
    text, language = next(iter(options.names), None), options.language
    idioms = load_catalogue(dataset, language=language, machine=False).idioms.values()
    if idiom := next((idiom for idiom in idioms if text in (None, idiom.form)), None):
        query = EngineQuery(idiom.id, idiom.form)
    else:
        text = text or _EXAMPLES[language or "zh"]
        query = EngineQuery(idiom_id(language or "zh", text), text)
    report(f"Trying {query.text}")
    outcome = route.try_one(query, report)
    if isinstance(outcome, Unanswered):
        raise StoppedError(
            f"No result: {outcome.reason}. Watch it with --show-browser, or try another --idiom."
        )
    for place, translation in enumerate(outcome.translations):
        report(f"{'Result' if place < outcome.main_count else 'Alternative'}: {translation}")
    for misgiving in outcome.misgivings:
        report(f'Doubt about "{misgiving.text}": {misgiving.reason}')
    report(f"Read by: {outcome.method}. Nothing was stored in the dataset.")
    return outcome
