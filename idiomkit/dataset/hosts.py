"""Where each engine really answers, so that a stand-in's results are never taken for its own."""

import tomllib
from contextlib import suppress
from urllib.parse import urlsplit

from idiomkit.dataset.names import slug
from idiomkit.dataset.storage.folder import Dataset

_BUILT_IN = {
    "deepl": {f"{name}.deepl.com" for name in ("www", "api", "api-free", "api-us", "api-jp")},
    "google": {"translate.google.com", "translation.googleapis.com"},
}


def own_hosts(dataset: Dataset, engine: str) -> set[str]:
    """A model has none, as it may be served anywhere. A dataset's profile cannot move a built-in site."""
    if engine in _BUILT_IN:
        return _BUILT_IN[engine]
    for path in (dataset.folder / "profiles").glob("*.toml"):
        if slug(path.stem) == slug(engine):
            with suppress(ValueError, KeyError):  # `collect` says what is wrong with it
                return {urlsplit(str(tomllib.loads(path.read_text("utf-8-sig"))["origin"])).netloc}
    return set()
