"""What idiomkit knows of languages. A source language has one module, named after it, and a line here.

This file loads only the standard library, since `lookup` must start quickly.
"""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from idiomkit.errors import UsageError

if TYPE_CHECKING:
    from idiomkit.languages.inflecting import Inflection

LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "ko": "Korean"}


class SourceLanguage(Protocol):
    """What the module of a language that idioms come from defines."""

    ENCODINGS: Sequence[str]  # those that its files have beside UTF-8 and UTF-16, the commonest first

    def keys(self, form: str) -> list[str]:
        """Folded spellings, the form's own first. Two forms that share one are the same idiom."""

    def spellings(self, form: str) -> list[str]:
        """`form` itself, then the other ways in which running text writes it."""

    def cognate_key(self, form: str, reading: str = "") -> str:
        """What the idiom's cognates in the other languages share: its characters, simplified."""

    def is_reading(self, text: str) -> bool:
        """True if `text` can be how some idiom is read, in any usual notation."""

    def inflection(self, form: str) -> "Inflection | None":
        """How to find the idiom where a sentence changes its words, if one can."""

    def conjugation_classes(self, form: str) -> tuple[str, ...]:
        """The ways in which the idiom's last word may conjugate, as dictionaries tag them: "v5", "adj"."""


def source_language(code: str) -> SourceLanguage:
    """The module of a language. A code may go on after a hyphen, as "zh-plausible" does."""
    return cast(SourceLanguage, import_module(f"{__name__}.{LANGUAGES[code.partition('-')[0]].lower()}"))


def chosen_language(name: str | None) -> str | None:
    """The code for a `language` argument, which may be left out but not unknown."""
    if name is None:
        return None
    if code := language_code(name):
        return code
    raise UsageError(f'"{name}" is not a language of idioms. It must be one of: {", ".join(LANGUAGES)}.')


def language_code(name: str) -> str | None:
    """The code for "zh", "zh-TW", "Chinese" and the like."""
    name = re.split("[-_]", name.strip().lower())[0]
    return next((code for code, full in LANGUAGES.items() if name in (code, full.lower())), None)
