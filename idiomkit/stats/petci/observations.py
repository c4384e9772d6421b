"""What is measured on each translation. Tables sum these, and the report lists them."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Literal, NamedTuple

import Levenshtein

from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Catalogue, Row
from idiomkit.dataset.storage.cache import Cache
from idiomkit.languages.english import tokenise
from idiomkit.languages.targets import is_english
from idiomkit.stats.petci.tagging import TAGGERS, has_pinyin_name

DICTIONARY, MACHINE = "dictionary", "machine"
Role = Literal["gold", "human", "machine"]

_ROWS_TAGGED_AT_ONCE = 500
_UNSPACED_SCRIPTS = ("Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt")


@dataclass(slots=True)
class Observed:
    """One translation, cleaned but not split. A measure that does not apply to it is None."""

    role: Role
    sources: tuple[str, ...]  # its engine, or every dictionary that gives it
    raw: str
    text: str
    date: str  # empty where it is that of its source
    words: list[str] | None  # its tokens
    first: bool = False  # gold, or an engine's main translation
    pinyin_name: bool | None = None
    nnp: bool | None = None
    cc: bool | None = None
    literalness: float | None = None  # only once `Study.with_literalness` has measured it
    # Against the idiom's gold
    extra_tokens: int | None = None
    extra_chars: int | None = None
    gold_distance: int | None = None

    @property
    def tokens(self) -> int | None:
        return None if self.words is None else len(self.words)

    @property
    def chars(self) -> int:
        return len(self.text)

    @property
    def side(self) -> str:
        """The dictionary, or its engine. The translations of one side are each other's alternatives."""
        return self.sources[0] if self.role == MACHINE else DICTIONARY

    @property
    def subsets(self) -> tuple[str, str]:
        """The two columns of Table 4 that count it."""
        return self.role, self.side


class Pair(NamedTuple):
    one: Observed
    other: Observed
    distance: int
    single_edit: bool


@dataclass(slots=True)
class Observation:
    row: Row
    translations: list[Observed]

    def by_subset(self) -> dict[str, list[Observed]]:
        """The translations of each subset whose source covers the entry.

        Gold and human share their source, so an entry with only a gold translation has an empty "human".
        """
        found: dict[str, list[Observed]] = {"gold": [], "human": []} if self.row.book else {}
        for text in self.translations:
            for subset in dict.fromkeys(text.subsets):
                found.setdefault(subset, []).append(text)
        return found


def has_spaces(target: str) -> bool:
    """False for a language whose writing does not mark where words end, so that tokens cannot be counted."""
    if is_english(target):
        return True
    import langcodes

    return langcodes.get(target).maximize().script not in _UNSPACED_SCRIPTS


def _lowered(words: list[str]) -> list[str]:
    return [word.lower() for word in words]


def pairs(alternatives: list[Observed]) -> Iterator[Pair]:
    """Every two of the translations. They are not kept, since their number grows as the square."""
    lowered = [(text, _lowered(text.words)) for text in alternatives if text.words is not None]
    for (one, one_words), (other, other_words) in combinations(lowered, 2):
        distance = Levenshtein.distance(one_words, other_words)
        yield Pair(one, other, distance, distance == 1 and min(len(one_words), len(other_words)) > 1)


def _as_stored(row: Row) -> Iterator[tuple[Role, tuple[str, ...], str, str]]:
    """Each translation's role, sources, text and date. A row names only the first dictionary of each."""
    entries = [(entry, {text.casefold() for text in entry.translations}) for entry in row.idiom.entries]
    for source, raw in zip(row.book_sources, row.book, strict=True):
        givers = [entry for entry, texts in entries if raw.casefold() in texts]
        date = next(entry.date for entry in givers if entry.source == source)
        yield "human", tuple(dict.fromkeys([source, *(entry.source for entry in givers)])), raw, date
    for engine, texts in row.machine.items():
        dates = {
            text: result.date for result in row.idiom.all_results(engine) for text in result.translations
        }
        yield from (("machine", (engine,), raw, dates[raw]) for raw in texts)


def _compare_with_gold(text: Observed, gold: Observed) -> None:
    text.extra_chars = text.chars - gold.chars
    if text.words is not None and gold.words is not None:
        text.extra_tokens = len(text.words) - len(gold.words)
        text.gold_distance = Levenshtein.distance(_lowered(text.words), _lowered(gold.words))


def _observe_row(row: Row, rules: str, target: str, spaced: bool) -> Observation:
    texts: list[Observed] = []
    for role, sources, raw, date in _as_stored(row):
        text = clean(raw, rules, row.idiom.language, target=target)
        words = [*map(sys.intern, tokenise(text))] if spaced else None  # most of them recur
        observed = Observed(role, sources, raw, text, date, words)
        observed.first = role == MACHINE and not (texts and texts[-1].subsets == observed.subsets)
        if row.idiom.language == "zh" and is_english(target):
            observed.pinyin_name = has_pinyin_name(text, row.idiom.form)
        texts.append(observed)
    if gold := next((text for text in texts if text.role == "human" and text.text), None):
        gold.role, gold.first = "gold", True
        for other in (text for text in texts if text is not gold):
            _compare_with_gold(other, gold)
    return Observation(row, texts)


def _tag(observations: Sequence[Observation], tagger: str, cache: Cache | None) -> None:
    """An entry's tags are kept together, by its texts. The tagger is loaded only if some are missing."""
    by_key = {repr([text.text for text in seen.translations]): seen for seen in observations}
    kept = cache.get(by_key) if cache else {}
    if missing := {key: seen.translations for key, seen in by_key.items() if key not in kept}:
        tags = TAGGERS[tagger]()([text.words or [] for texts in missing.values() for text in texts])
        features = (("NNP" in own, "CC" in own) for own in tags)
        made = {key: list(islice(features, len(texts))) for key, texts in missing.items()}
        kept |= made
        if cache:
            cache.put(made)
    for seen in observations:
        own = kept[repr([text.text for text in seen.translations])]
        for text, (has_name, has_conjunction) in zip(seen.translations, own, strict=True):
            text.nnp, text.cc = has_name, has_conjunction


def observe(
    catalogue: Catalogue, rules: str, tagger: str, tags: Cache | None = None
) -> Iterator[Observation]:
    rows, spaced = catalogue.rows(), has_spaces(catalogue.target)
    while batch := list(islice(rows, _ROWS_TAGGED_AT_ONCE)):
        observations = [_observe_row(row, rules, catalogue.target, spaced) for row in batch]
        if is_english(catalogue.target):
            _tag(observations, tagger, tags)
        yield from observations
