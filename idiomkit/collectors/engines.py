"""The registry of engines, and the route to each.

A site is a profile, built in or in the dataset's `profiles/`. An API is a file in `api/` and a line in
`APIS`. A language model takes any name that is free.
"""

from idiomkit.collectors.api.base import Api
from idiomkit.collectors.api.deepl import DeepLApi
from idiomkit.collectors.api.google import GoogleApi
from idiomkit.collectors.options import Options
from idiomkit.collectors.route import Route
from idiomkit.collectors.web.profile import override_path, site_names
from idiomkit.dataset.loading import engine_names
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import RESERVED_NAMES, SOURCES
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError

APIS: dict[str, type[Api]] = {
    "deepl": DeepLApi,
    "google": GoogleApi,
}


def stored_name(dataset: Dataset, name: str) -> str:
    """The name that an engine's results are stored under. A dictionary's is refused."""
    if not any(map(str.isalnum, name)):
        raise UsageError("The engine has no name. Give one, such as google.")
    taken = [*RESERVED_NAMES, *(source.name for source in dataset.read(SOURCES))]
    if known := next((known for known in engine_names(dataset) if slug(known) == slug(name)), None):
        return known
    if slug(name) in map(slug, taken):
        raise UsageError(f'"{name}" names a dictionary, or is reserved. Give the engine another.')
    return slug(name)


def open_route(dataset: Dataset, options: Options) -> Route:
    """Nothing is started or contacted yet."""
    engine, sites = slug(options.engine), site_names(dataset.folder)
    if (options.via == "llm") != (options.llm is not None):
        raise UsageError("--via llm and --model go together. Give both or neither.")
    if options.via == "llm":
        from idiomkit.collectors.model import ModelRoute

        if engine in APIS or engine in sites:
            raise UsageError(
                f'"{engine}" is a translator of its own. Give the model\'s results another name.'
            )
        return ModelRoute(dataset, options)
    if options.via == "api":
        if engine not in APIS:
            raise UsageError(f'There is no API collector for "{engine}". There is for {" and ".join(APIS)}.')
        return APIS[engine](options)
    if engine not in sites and not options.base_url:
        raise UsageError(
            f'There is no collector for "{engine}". Choose from {", ".join(sites)}; or give a new site\'s '
            f"address with --base-url, to make {override_path(dataset.folder, engine)}; or ask a model with "
            "--via llm --model NAME."
        )
    from idiomkit.collectors.web.route import WebRoute

    return WebRoute(dataset, options)
