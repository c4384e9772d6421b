"""Where each engine and vendor's model really answers, and the stand-ins that answered in their names."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache, cached_property, partial
from urllib.parse import urlsplit

from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.dataset.llm_records import SETUPS, Origin, Translation
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import RESULTS, SENTENCE_RESULTS, SNAPSHOTS, Result, Snapshot
from idiomkit.dataset.storage.folder import Dataset

STAND_IN = "-stand-in"  # ends the name under which another host's results are published
LOOPBACK = {"127.0.0.1", "localhost", "::1"}

# By the pattern of a name. A model with open weights, such as gpt-oss or gpt-2, may be served anywhere.
_BUILT_IN = {
    r"deepl": {f"{name}.deepl.com" for name in ("www", "api", "api-free", "api-us", "api-jp")},
    r"google": {"translate.google.com", "translation.googleapis.com"},
    # gpt-4, GPT4, gpt-4o-mini, chatgpt-4o-latest, o3-mini
    r"(chatgpt|gpt-?[3-9](?!all)|o[1-9]\b).*": {"api.openai.com", "*.api.openai.com", "*.openai.azure.com"},
    r"claude\b.*": {"api.anthropic.com"},
    r"gemini\b.*": {"generativelanguage.googleapis.com", "*aiplatform.googleapis.com"},
}


def own_hosts(dataset: Dataset, name: str) -> set[str]:
    """Those of an engine or a model, in which * is any text. A dataset's profile cannot move a built-in."""
    bare_name = name.rpartition("/")[2].partition("#")[0]
    for pattern, hosts in _BUILT_IN.items():
        if re.fullmatch(pattern, bare_name, re.IGNORECASE):
            return hosts
    for path in (dataset.folder / "profiles").glob("*.toml"):
        if slug(path.stem) == slug(name):
            with suppress(ValueError, KeyError):  # `collect` says what is wrong with it
                return {urlsplit(str(tomllib.loads(path.read_text("utf-8-sig"))["origin"])).netloc}
    return set()


def is_foreign(dataset: Dataset, name: str, host: str) -> bool:
    """True where an engine or a model has hosts of its own, and another is known to have answered."""
    own = own_hosts(dataset, name)
    return bool(host and own) and not any(host == each or fnmatch(host, each) for each in own)


class StandIns:
    """The results that bear the name of an engine or a model, and came from another host than its own."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._is_foreign = cache(partial(is_foreign, dataset))

    def gave(self, result: Result) -> bool:
        return any(self._is_foreign(name, result.host) for name in (result.engine, result.model_name))

    def _results(self, snapshot: Snapshot) -> Iterator[Result]:
        table = SENTENCE_RESULTS if snapshot.sentences else RESULTS
        return self._dataset.read(table, engine=snapshot.engine, snapshot=snapshot.name)

    @cached_property
    def snapshots(self) -> dict[tuple[str, str], str]:
        """By engine and name, the snapshots in use in which a stand-in answered, each with that host."""
        hosts = {}
        for snapshot in snapshots_by_age(self._dataset):
            if snapshot.method == "import":  # a file names no host
                continue
            if result := next(filter(self.gave, self._results(snapshot)), None):
                hosts[snapshot.engine, snapshot.name] = result.host
        return hosts

    @cached_property
    def models(self) -> set[str]:
        """The vendors' models in whose name another server did some step of `llm`."""
        collected = {snapshot.id for snapshot in self._dataset.read(SNAPSHOTS)}
        setups = self._dataset.read(SETUPS)
        return {setup.model for setup in setups if setup.stand_in and setup.work not in collected}

    @cached_property
    def _sentences(self) -> set[tuple[str, str, str]]:
        results = filter(self.gave, self._dataset.read(SENTENCE_RESULTS))
        return {(each.engine, each.query, text) for each in results for text in each.translations}

    def joined(self, translation: Translation, origin: Origin) -> bool:
        """True for a stand-in's answer that `llm` has put beside the models' translations, as an engine's."""
        return origin.is_engine and (origin.model, translation.sentence, translation.text) in self._sentences
