"""Finding idioms in running text, whatever its script, commas, spacing, markup and inflection."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from idiomkit.dataset.catalogue import Idiom
from idiomkit.languages import source_language
from idiomkit.languages.inflecting import Inflection
from idiomkit.languages.prose import MARKUP
from idiomkit.languages.script import GAPS, look_alikes

_USUAL = str.maketrans(look_alikes())
_SQUEEZE = _USUAL | str.maketrans(",", "，", GAPS)

Inflections = Mapping[str, Inflection]  # by id


class Hit(NamedTuple):
    idiom: str
    start: int  # offsets into the text as given
    end: int


def squeeze(text: str) -> str:
    """The text without gaps, with one kind of comma, and with the usual character for a look-alike."""
    return text.translate(_SQUEEZE)


def _written(idiom: Idiom) -> list[str]:
    """Its other spellings, and then its own."""
    return [form for form in (*idiom.aliases, idiom.form) if squeeze(form)]


def search_forms(idioms: Iterable[Idiom]) -> dict[str, list[str]]:
    """Every squeezed spelling to look for, with the ids of the idioms that it stands for."""
    forms: dict[str, list[str]] = defaultdict(list)
    for idiom in idioms:
        variants: list[str] = []
        for form in _written(idiom):
            spellings = source_language(idiom.language).spellings(squeeze(form))
            variants += [*spellings, unicodedata.normalize("NFD", spellings[0])]
        for variant in dict.fromkeys(variants):
            forms[variant].append(idiom.id)
    return dict(forms)


def search_inflections(idioms: Iterable[Idiom]) -> Inflections:
    """An idiom has one: that of its own spelling, if that inflects."""
    inflections = {}
    for idiom in idioms:
        for form in _written(idiom):
            if inflection := _inflection(idiom.language, form):
                inflections[idiom.id] = inflection
    return inflections


@lru_cache(maxsize=10_000)
def _inflection(language: str, form: str) -> Inflection | None:
    return source_language(language).inflection(form)


_compiled = lru_cache(maxsize=50_000)(re.compile)


class Finder:
    """For a text that fits in memory. `poi` searches whole corpora for the same forms and anchors."""

    def __init__(self, forms: Mapping[str, list[str]], inflections: Inflections) -> None:
        self._forms = forms
        self._anchored: dict[str, list[tuple[str, str]]] = defaultdict(list)  # ids and patterns
        for idiom, (anchors, pattern) in inflections.items():
            for anchor in anchors:
                self._anchored[anchor].append((idiom, pattern))
        lengths: dict[str, set[int]] = defaultdict(set)
        for form in (*forms, *self._anchored):
            lengths[form[:1]].add(len(form))
        self._lengths = {char: sorted(found, reverse=True) for char, found in lengths.items()}

    @classmethod
    def of(cls, idioms: Iterable[Idiom]) -> "Finder":
        idioms = list(idioms)
        return cls(search_forms(idioms), search_inflections(idioms))

    def find(self, text: str) -> list[Hit]:
        """Every occurrence from left to right, nested ones included."""
        marked = {offset for markup in MARKUP.finditer(text) for offset in range(*markup.span())}
        if not marked:
            return self._find_in_plain(text)
        offsets = [offset for offset in range(len(text)) if offset not in marked]
        hits = self._find_in_plain(MARKUP.sub("", text))
        return [Hit(idiom, offsets[start], offsets[end - 1] + 1) for idiom, start, end in hits]

    def _find_in_plain(self, text: str) -> list[Hit]:
        text = text.translate(_USUAL)
        offsets = [offset for offset, char in enumerate(text) if char not in GAPS]
        squeezed = squeeze(text)
        hits: dict[tuple[int, str], int] = {}
        anchors: list[tuple[int, str]] = []
        for start, char in enumerate(squeezed):
            for length in self._lengths.get(char, ()):
                if len(piece := squeezed[start : start + length]) == length:
                    if piece in self._anchored:
                        anchors.append((offsets[start], piece))
                    for idiom in self._forms.get(piece, ()):
                        hits.setdefault((offsets[start], idiom), offsets[start + length - 1] + 1)
        for start, anchor in anchors:
            for idiom, pattern in self._anchored[anchor]:
                if match := _compiled(pattern).match(text, start):
                    hits.setdefault((start, idiom), start + len(match[0].rstrip()))
        found = [Hit(idiom, start, end) for (start, idiom), end in hits.items()]
        return sorted(found, key=lambda hit: (hit.start, -hit.end))
