"""Searching the dataset through an index that follows the text.

With a fresh index this loads only the standard library, which is what makes `lookup` quick.
"""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import NamedTuple, NotRequired, TypedDict

from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.freshness import file_states, is_small_change, sources_state
from idiomkit.errors import InputError
from idiomkit.languages import chosen_language
from idiomkit.languages.han import without_repeat_marks
from idiomkit.languages.pinyin import toneless
from idiomkit.languages.script import as_hiragana, fold, has_cjk
from idiomkit.languages.targets import target_code

MAX_QUERY_CHARS = 200
_INDEX_LAYOUT = 4
_TRIED_PER_HIT = 100  # matches, where those of other languages are passed over

# Equal matches go by their idioms' ids, since the numbers depend on when the index was built.
_WHOLE_KEY = "SELECT number FROM keys JOIN idioms ON idiom = number WHERE key = ? ORDER BY converted, id"
_PART_OF_KEY = """
    SELECT number FROM keys JOIN idioms ON idiom = number WHERE instr(key, ?1) GROUP BY number
    ORDER BY min(instr(key, ?1) > 1), min(length(key)), id LIMIT ?2
"""
_COGNATES = """
    SELECT number FROM idioms WHERE cognate = (SELECT cognate FROM idioms WHERE number = ?) ORDER BY id
"""
_TRANSLATED = """
    SELECT number FROM idioms JOIN (
        SELECT idiom, rowid >> 40 AS brevity FROM texts
        WHERE texts MATCH ? AND target = coalesce(?, target) ORDER BY rowid LIMIT ?
    ) ON idiom = number ORDER BY brevity, id
"""


class FoundTranslation(TypedDict):
    text: str
    source: str  # a dictionary or an engine
    target: str
    method: NotRequired[str]
    date: NotRequired[str]
    snapshot: NotRequired[str]
    place: NotRequired[str]  # in the dictionary, or the engine's host
    model: NotRequired[str]
    repairs: NotRequired[list[str]]
    corrected_from: NotRequired[str]
    evidence: NotRequired[str]  # the digest of its picture
    picture: NotRequired[str | None]  # that picture's path; None where this copy lacks it


class FoundDetails(TypedDict):
    """What an entry has beside its translations."""

    source: str
    target: str
    literal: NotRequired[str]
    note: NotRequired[str]
    citation: NotRequired[str]
    tags: NotRequired[list[str]]
    see_also: NotRequired[list[str]]
    examples: NotRequired[list[dict[str, str]]]  # each with its `text` and `translation`


class FoundAnswer(TypedDict):
    """What an engine answered in one snapshot."""

    engine: str
    target: str
    date: str
    snapshot: str
    method: str
    host: str
    model: str
    translations: list[str]


class FoundIdiom(TypedDict):
    """What `lookup` gives for an idiom, which is also what `lookup --json` prints."""

    idiom: str
    language: str
    id: str
    aliases: list[str]
    reading: str
    frequency: int | None
    frequency_source: str
    cognate_key: str
    translations: list[FoundTranslation]
    details: list[FoundDetails]
    history: NotRequired[list[FoundAnswer]]  # by engine and target, the oldest first


class _Query(NamedTuple):
    text: str
    language: str | None
    target: str | None
    limit: int


def _is_current(index: sqlite3.Connection, dataset: Dataset, state: str, small: dict[str, str]) -> bool:
    """True if the index matches the text, if need be after an update."""
    if index.execute("SELECT state FROM built").fetchone() != (state,):
        return False
    indexed = dict(index.execute("SELECT name, state FROM small_files"))
    if not (changed := {name for name, _ in indexed.items() ^ small.items()}):
        return True
    from idiomkit.dataset.search.index import update_index

    return update_index(index, dataset, small, changed)


def _by_translation(index: sqlite3.Connection, query: str, target: str | None, limit: int) -> Iterator[int]:
    """The phrase first, then its words in any order. Shorter translations have lower row ids."""
    if not (words := re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", query))):
        return
    phrase, any_order = f'"{" ".join(words)}"', " ".join(f'"{word}"' for word in words)
    for match in dict.fromkeys([phrase, any_order]):
        yield from (idiom for (idiom,) in index.execute(_TRANSLATED, (match, target, 50 * limit)))


def _written_keys(index: sqlite3.Connection, query: str) -> list[str]:
    """The query as typed, and as the shared characters of a Chinese and of a Japanese one."""
    plain = without_repeat_marks(fold(query))
    forms = "SELECT chinese, japanese FROM characters WHERE old = ?"
    pairs = [index.execute(forms, (char,)).fetchone() or (char, char) for char in plain]
    return [fold(query), plain, as_hiragana(plain), *map("".join, zip(*pairs, strict=True))]


def _matches(index: sqlite3.Connection, query: _Query) -> Iterator[int]:
    """The numbers of idioms in any language, the best first. One may come several times."""
    is_cjk, limit = has_cjk(query.text), query.limit * (_TRIED_PER_HIT if query.language else 1)
    written = _written_keys(index, query.text) if is_cjk else [toneless(query.text)]
    keys = list(filter(None, dict.fromkeys(written)))
    whole = [number for key in keys for (number,) in index.execute(_WHOLE_KEY, (key,))]
    cognates = (number for idiom in whole for (number,) in index.execute(_COGNATES, (idiom,)))
    parts = (number for key in keys for (number,) in index.execute(_PART_OF_KEY, (key, limit)))
    translated = _by_translation(index, query.text, query.target, limit)
    return chain(whole, cognates, chain(parts, translated) if is_cjk else chain(translated, parts))


def _search(index: sqlite3.Connection, query: _Query) -> list[FoundIdiom]:
    found: dict[int, FoundIdiom] = {}
    for number in _matches(index, query):
        (stored,) = index.execute("SELECT record FROM idioms WHERE number = ?", (number,)).fetchone()
        record = json.loads(stored)
        if query.language in (None, record["language"]):
            found.setdefault(number, record)
        if len(found) == query.limit:
            break
    return list(found.values())


def _find(dataset: Dataset, query: _Query) -> list[FoundIdiom]:
    path = dataset.derived / "lookup.sqlite"
    states = file_states(dataset)
    state = sources_state(dataset, states, _INDEX_LAYOUT)
    small = {name: each for name, each in states.items() if is_small_change(name)}
    if path.is_file():
        # A damaged index, or one that cannot be written to, is built again like a stale one.
        with (
            suppress(sqlite3.DatabaseError, ValueError, LookupError, TypeError),
            closing(sqlite3.connect(path)) as index,
        ):
            if _is_current(index, dataset, state, small):
                return _search(index, query)
    from idiomkit.dataset.search.index import build_index
    from idiomkit.dataset.storage.files import write_file

    with closing(build_index(dataset, state, small)) as index:
        with suppress(OSError, InputError):  # a read-only dataset is searched without keeping the index
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # of a killed update
            write_file(path, index.serialize())
        return _search(index, query)


def lookup(
    dataset: Dataset,
    query: str,
    *,
    language: str | None = None,
    limit: int = 20,
    target: str | None = None,
    history: bool = False,
) -> list[FoundIdiom]:
    """Idioms that match part of an idiom in any script, its reading or a translation, the best match first.

    A whole idiom also finds its cognates. A translation with `evidence` has the path of its `picture`, or
    None where this copy of the dataset lacks it. With `history`, each idiom also has every engine's answers.
    """
    if not query.strip() or len(query) > MAX_QUERY_CHARS:
        raise InputError(f"Give an idiom, pinyin or English of 1 to {MAX_QUERY_CHARS} characters to look up.")
    language = chosen_language(language)
    target = target_code(target) if target else None
    found = _find(dataset, _Query(query.encode(errors="replace").decode(), language, target, limit))
    for record in found:
        if target:
            record["translations"] = [each for each in record["translations"] if each["target"] == target]
            record["details"] = [each for each in record["details"] if each["target"] == target]
        for each in record["translations"]:
            if "evidence" in each:
                path = dataset.evidence(each["evidence"])
                each["picture"] = str(path) if path else None
    if history:
        from idiomkit.dataset.search.history import add_history

        add_history(dataset, found, target)
    return found
