"""Results that bear an engine's name and came from elsewhere, such as the practice site."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from idiomkit._plural import counted
from idiomkit.dataset.hosts import own_hosts
from idiomkit.dataset.llm_records import TRANSLATIONS
from idiomkit.dataset.records import SENTENCE_RESULTS, Result
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.table_rows import TableRow


def _sentence_results(excerpt: Excerpt) -> Iterable[Result]:
    """Those that `llm run` may have put among the translations in context."""
    if not excerpt.dataset.files(TRANSLATIONS):
        return ()
    results = excerpt.dataset.read(SENTENCE_RESULTS, language=excerpt.language)
    return (result for result in results if excerpt.keeps("machine", result.engine))


def foreign_results(excerpt: Excerpt, rows: Iterable[TableRow]) -> list[str]:
    """A phrase for each engine and foreign host, such as "40 results of deepl came from 127.0.0.1:8000"."""
    shown = {row.record for row in rows if isinstance(row.record, Result)}
    counts = Counter((each.engine, each.host) for each in chain(shown, _sentence_results(excerpt)))
    phrases = []
    for (engine, host), count in sorted(counts.items()):
        own = own_hosts(excerpt.dataset, engine)
        if host and own and host not in own:
            phrases.append(f"{counted(count, 'result')} of {engine} came from {host}")
    return phrases
