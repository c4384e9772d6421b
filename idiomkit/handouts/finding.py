"""Where a passage has the dataset's idioms, and which likely idioms it has beside them."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.search.finder import Finder, Hit, squeeze
from idiomkit.languages import han
from idiomkit.languages.headwords import MAX_HEADWORD_CHARS
from idiomkit.languages.likely_idioms import chinese_idioms, japanese_idioms_in
from idiomkit.languages.script import fold, has_cjk, script_language

# An empty line, or the end of a line that ends a sentence. Other lines were only wrapped.
PARAGRAPH_BREAK = re.compile(
    r"(?:(?<=[。！？!?.…”」』])[ \t]*+(?>\r\n?|\n)|(?>\r\n?|\n)(?=[^\S\r\n]*+[\r\n]))(?:\s*[\r\n])?"
)
_SENTENCE_END = re.compile(r"[。！？!?\n]|\.\s")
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


def _every_spelling(catalogue: Catalogue) -> Iterator[Idiom]:
    """An idiom's own form comes last, which makes it the one that the finder inflects."""
    for idiom in catalogue.idioms.values():
        others = {form for entry in idiom.entries for form in (entry.form, *entry.spellings)} - {idiom.form}
        yield from (Idiom(idiom.id, form) for form in (*sorted(others), idiom.form))


class Passage:
    def __init__(self, text: str, catalogue: Catalogue, language: str | None) -> None:
        self._text, self._catalogue, self._language = _unwrapped(text), catalogue, language
        self._starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text))]
        self._ends = [*self._starts[1:], len(text)]
        self._scripts = [script_language(self._sentence(number)) for number in range(len(self._starts))]
        lengths: Counter[str | None] = Counter()
        for start, end, script in zip(self._starts, self._ends, self._scripts, strict=True):
            lengths[script] += end - start
        self._main_script = lengths.most_common(1)[0][0]

    def _sentence(self, number: int) -> str:
        return self._text[self._starts[number] : self._ends[number]]

    def _language_at(self, hit: Hit) -> str:
        """That of its sentence. An idiom that stands alone, as in a title, is in the passage's."""
        number = bisect_right(self._starts, hit.start) - 1
        if known := self._language or self._scripts[number]:
            return known
        start, end = self._starts[number], self._ends[number]
        stands_alone = end - start <= MAX_HEADWORD_CHARS and not has_cjk(
            self._text[start : hit.start] + self._text[hit.end : end]
        )
        if stands_alone and self._main_script:
            return self._main_script
        return "zh"

    def _meant(self, rivals: Sequence[Hit]) -> Hit | None:
        """Of the idioms that a stretch of text may be, that of its language, or one quoted exactly."""
        language, written = self._language_at(rivals[0]), fold(self._text[rivals[0].start : rivals[0].end])
        idioms = {hit: self._catalogue.idioms[hit.idiom] for hit in rivals}
        own = [hit for hit in rivals if idioms[hit].language == language]
        exact = [hit for hit in own or rivals if fold(idioms[hit].form) == written]
        return next(iter(exact or own), None)

    @cached_property
    def hits(self) -> list[Hit]:
        """From left to right. Of two that overlap, the first is kept, or else the longer."""
        hits: list[Hit] = []
        found = Finder.of(_every_spelling(self._catalogue)).find(self._text)
        for (start, _), rivals in groupby(found, lambda hit: (hit.start, hit.end)):
            is_free = not hits or hits[-1].end <= start
            if is_free and (hit := self._meant(list(rivals))):
                hits.append(hit)
        return hits

    def lacking(self) -> list[str]:
        """Likely idioms outside the hits, the most used first. Korean has no list to tell them by."""
        text = _blanked(self._text, ((hit.start, hit.end) for hit in self.hits))
        rest: dict[str, list[str]] = defaultdict(list)
        for start, end, script in zip(self._starts, self._ends, self._scripts, strict=True):
            rest[self._language or script or "zh"].append(text[start:end])
        found = [("ja", form) for form in japanese_idioms_in("".join(rest["ja"]))]
        if rest["zh"]:
            finder = Finder({squeeze(form): [form] for form in chinese_idioms()}, {})
            simplified = han.convert(squeeze("".join(rest["zh"])), "t2s")
            found += [("zh", hit.idiom) for hit in finder.find(simplified)]
        ranked = Counter(found).most_common()
        return [form for (language, form), _ in ranked if not self._catalogue.spellings.find(language, form)]
