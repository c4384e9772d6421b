"""Where a passage has the dataset's idioms, and which likely idioms it has beside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby

from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.search.finder import Finder, Hit, search_forms, search_inflections, squeeze
from idiomkit.dataset.search.passage import PassageSentences
from idiomkit.dataset.selection import leading_language
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.freshness import catalogue_state
from idiomkit.languages import han
from idiomkit.languages.likely_idioms import chinese_idioms, japanese_idioms_in
from idiomkit.languages.prose import MARKUP
from idiomkit.languages.script import fold

# An empty line, or the end of a line that ends a sentence. Other lines were only wrapped.
PARAGRAPH_BREAK = re.compile(
    r"(?:(?<=[。！？!?.…”」』])[ \t]*+(?>\r\n?|\n)|(?>\r\n?|\n)(?=[^\S\r\n]*+[\r\n]))(?:\s*[\r\n])?"
)
_WRAPS = str.maketrans("\r\n", "  ")


def _unwrapped(text: str) -> str:
    """With spaces where lines were wrapped, so that an idiom may run over. No offset changes."""
    return _blanked(text.translate(_WRAPS), (gap.span() for gap in PARAGRAPH_BREAK.finditer(text)))


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """With a newline for each character of the spans, which come in order."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], "\n" * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _index_of(catalogue: Catalogue) -> list[object]:
    """All that finding needs of the dataset."""
    idioms = catalogue.idioms.values()
    headwords = {key: idiom.form for key, idiom in catalogue.idioms.items()}
    return [search_forms(idioms), search_inflections(idioms), headwords, leading_language(catalogue)]


class Passage:
    """What it works out about the dataset is kept, so that a later passage need not read all of that."""

    def __init__(self, text: str, dataset: Dataset, language: str | None, target: str) -> None:
        self._text, self._scope = _unwrapped(text), f"{language} {target}"
        self._catalogue = cache(
            lambda: load_catalogue(dataset, language=language, machine=False, target=target)
        )
        self._kept = Cache(dataset, "gloss", catalogue_state(dataset))
        index = self._kept.recall(f"index {self._scope}", lambda: _index_of(self._catalogue()))
        forms, inflections, self._headwords, usual_language = index
        self._finder = Finder(forms, inflections)
        self._sentences = PassageSentences(self._text, language, usual_language)

    @property
    def languages(self) -> list[str]:
        """The commonest first."""
        return [language for language, _ in Counter(self._sentences.languages).most_common()]

    def _is_exact(self, hit: Hit) -> bool:
        return fold(self._headwords[hit.idiom]) == fold(self._text[hit.start : hit.end])

    @cached_property
    def hits(self) -> list[Hit]:
        """From left to right. Of two that overlap, the first is kept, or else the longer."""
        hits: list[Hit] = []
        found = self._finder.find(self._text)
        for (start, _), rivals in groupby(self._sentences.meant(found), lambda hit: (hit.start, hit.end)):
            if not hits or hits[-1].end <= start:
                hits.append(max(rivals, key=self._is_exact))
        return hits

    def _lacks(self, language: str, form: str) -> bool:
        return not self._catalogue().spellings.find(language, form)

    def _likely_chinese(self) -> dict[str, list[str]]:
        return {squeeze(form): [form] for form in chinese_idioms() if self._lacks("zh", form)}

    def lacking(self) -> list[str]:
        """Likely idioms outside the hits, the most used first. Korean has no list to tell them by."""
        text = _blanked(self._text, ((hit.start, hit.end) for hit in self.hits))
        rest: dict[str, list[str]] = defaultdict(list)
        for (start, end), language in zip(self._sentences.spans, self._sentences.languages, strict=True):
            rest[language].append(MARKUP.sub("", text[start:end]))
        found = [form for form in japanese_idioms_in("".join(rest["ja"])) if self._lacks("ja", form)]
        if rest["zh"]:
            likely = self._kept.recall(f"likely {self._scope}", self._likely_chinese)
            simplified = han.convert(squeeze("".join(rest["zh"])), "t2s")
            found += [hit.idiom for hit in Finder(likely, {}).find(simplified)]
        return [form for form, _ in Counter(found).most_common()]
