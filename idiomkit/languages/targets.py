"""The languages that idioms are translated into, as BCP 47 tags."""

from collections.abc import Mapping
from functools import cache

from idiomkit.errors import UsageError

DEFAULT_TARGET = "en"
_NAMES = {"en": "English", "bn": "Bengali"}  # the usual one, and one that records do not call "Bangla"


@cache
def find_target(name: str) -> str | None:
    """The tag for "fr", "FRA", "pt_br", "French" or "français", if it names a language."""
    if name.strip().lower() in (DEFAULT_TARGET, "english"):
        return DEFAULT_TARGET
    import langcodes

    if langcodes.tag_is_valid(name := name.strip()):
        return langcodes.standardize_tag(name)
    try:
        return langcodes.find(name).to_tag()
    except LookupError:
        return None


def target_code(name: str) -> str:
    if (code := find_target(name)) is None:
        raise UsageError(f'"{name}" is not a language. Give --target a code or a name, such as fr or French.')
    return code


def target_name(code: str) -> str:
    """The language's English name, as prompts and the records of the LLM stage have it."""
    if code in _NAMES:
        return _NAMES[code]
    import langcodes

    return langcodes.get(code).display_name()


def is_english(code: str) -> bool:
    return code.partition("-")[0] == "en"


def _nearest(target: str, codes: Mapping[str, str]) -> str:
    if target in codes:
        return target
    import langcodes

    language = target.partition("-")[0]
    variants = [tag for tag in codes if tag.partition("-")[0] == language]
    return langcodes.closest_supported_match(target, [language, *variants]) or language


def service_code(target: str, codes: Mapping[str, str]) -> str:
    """The nearest code that a translation service has: "fr" for fr-FR, and its "zh-Hant" for zh-HK.

    `codes` gives the service's code by tag, for its regional variants and wherever it departs from BCP 47.
    """
    nearest = _nearest(target, codes)
    return codes.get(nearest, nearest)


def served_target(target: str, codes: Mapping[str, str]) -> str:
    """What such a service is really asked for: fr for fr-BE, but fr-FR for fr-FR, which is the same."""
    if (nearest := _nearest(target, codes)) == target:
        return target
    import langcodes

    return nearest if langcodes.tag_distance(target, nearest) else target
