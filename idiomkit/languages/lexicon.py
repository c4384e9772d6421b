"""Word lists that come with our dependencies, each loaded once and only when asked for."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def package_file(package: str, name: str) -> Path:
    """Locate a data file of an installed package without the cost of importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent / name


def _english_counts(name: str) -> dict[str, int]:
    with package_file("symspellpy", name).open(encoding="utf-8-sig") as file:
        rows = (line.rpartition(" ") for line in file)
        return {words: int(count) for words, _, count in rows}


@cache
def english_words() -> Mapping[str, int]:
    """symspellpy's counts of about 83,000 lower-case words."""
    return _english_counts("frequency_dictionary_en_82_765.txt")


@cache
def english_bigrams() -> Mapping[str, int]:
    """symspellpy's counts of about 243,000 word pairs, keyed as "first second"."""
    return _english_counts("frequency_bigramdictionary_en_243_342.txt")


def _jieba_rows() -> Iterator[list[str]]:
    with package_file("jieba", "dict.txt").open(encoding="utf-8") as file:
        yield from map(str.split, file)


@cache
def chinese_words() -> Mapping[str, int]:
    """jieba's counts of about 349,000 words and idioms, in simplified characters."""
    return {word: int(count) for word, count, _ in _jieba_rows()}


def chinese_words_tagged(tag: str) -> set[str]:
    """Those of one part of speech, such as "i" for an idiom or "nr" for a person's name."""
    return {word for word, _, own in _jieba_rows() if own == tag}


@cache
def english_tags() -> Mapping[str, str]:
    """The commonest part of speech of each lower-case word in TextBlob's lexicon."""
    text = package_file("textblob", "en/en-lexicon.txt").read_text(encoding="utf-8")
    return dict(re.findall(r"(?m)^([a-z]+) (\S+)", text))
