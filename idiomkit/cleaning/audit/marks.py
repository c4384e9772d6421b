"""Brackets, punctuation, spaces and capitals.

What a source does often is its style, so a rule counts for less the more of a source it matches.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from idiomkit.cleaning.audit.findings import Finding
from idiomkit.cleaning.audit.ngrams import spans
from idiomkit.languages.english import is_word
from idiomkit.languages.script import has_cjk

STYLE_SHARE = 0.002
"""A slip is rarer than this share of a source's translations."""
BRACKETS = {")": "(", "]": "[", "}": "{", "）": "（", "”": "“"}
_BRACKET = re.compile("|".join(map(re.escape, [*BRACKETS, *BRACKETS.values()])))


class MarkRule(NamedTuple):
    pattern: re.Pattern[str]
    replacement: str | None
    score: float
    reason: str


RULES = [
    MarkRule(re.compile(pattern), replacement, score, reason)
    for pattern, replacement, score, reason in [
        (r"(?<=\S)\s{2,}(?=\S)", " ", 0.8, "doubled space"),
        (r"(?<=\w) (?=[,;:?!)]|\.(?!\.| \.))|(?<=\() ", "", 0.7, "stray space beside a mark"),
        (r"(?<=[a-z]{2})(?=\([a-z]+ )|(?<=[a-z]{2}[,;:)])(?=[a-z]{2})", " ", 0.8, "no space beside a mark"),
        (r"(?<=[a-z]{4})\.(?= [a-z])", "", 0.7, "full stop inside a phrase"),
        (r"(?<=\w),(?= of\b(?! course))", "", 0.4, 'comma before "of"'),
        (r"(?<=\w) [/\\'`] (?=\w)", " ", 0.6, "stray mark between words"),
        (
            r"(?<=[a-z])- (?!and\b|or\b|to\b)(?=[a-z])|(?<=[a-z]) -(?=[a-z])",
            None,
            0.5,
            "space on one side of a hyphen",
        ),
        (r"(?<=[,;:])[,;:]+|^[,;:)]+ ?", "", 0.8, "stray mark"),
        (r"[|\\^_~@#*<>{}¢€£©®§\ufffd\x00-\x08]", None, 0.8, "symbol that does not belong in a translation"),
        (
            r"(?<=[a-z])\d(?![\d,.])|(?<![\d,.])\d(?=[a-z]{2})(?!st|nd|rd|th)",
            None,
            0.8,
            "digit inside a word",
        ),
        (r"(?<=\b[a-z])[A-Z]|(?<=[a-z]{2})[A-Z]", None, 0.6, "capital inside a word"),
        (r"(?<![-\w])(a|an|the|of|to|and|or|be|with) \1\b(?!-)", r"\1", 0.7, "repeated word"),
    ]
]


class SourceHabits:
    """The habits of one source."""

    def __init__(self, texts: Collection[str]) -> None:
        self._texts = texts
        self._weights: dict[MarkRule, float] = {}

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(span[0] for text in self._texts for span in spans(text))

    @cached_property
    def _capitalises(self) -> bool:
        return sum(text[:1].isupper() for text in self._texts) > 0.05 * len(self._texts)

    def _weight(self, rule: MarkRule) -> float:
        if rule not in self._weights:
            matches = sum(1 for text in self._texts if rule.pattern.search(text))
            self._weights[rule] = min(1.0, (2 + STYLE_SHARE * len(self._texts)) / max(matches, 1)) ** 2
        return self._weights[rule]

    def findings(self, text: str, before: str = "") -> Iterator[Finding]:
        """`before` is the entry's translation before this one."""
        for rule in RULES:
            for match in rule.pattern.finditer(text):
                replacement = None if rule.replacement is None else match.expand(rule.replacement)
                yield Finding(rule.score * self._weight(rule), rule.reason, *match.span(), replacement)
        yield from self._capitals(text)
        yield from brackets(text, before)
        if has_cjk(text):
            yield Finding(0.3, "Chinese, Japanese or Korean text in a translation")

    def _capitals(self, text: str) -> Iterator[Finding]:
        """A lone capital on a word that this source always writes small."""
        capitals = [span for span in spans(text) if span[0].istitle() and len(span[0]) > 1]
        if len(capitals) != 1 or text.endswith(("!", "?", '"')) or self._capitalises:
            return
        word = capitals[0][0]
        if self._words[word] == 1 and self._words[word.lower()] > 1 and is_word(word.lower()):
            yield Finding(0.45, f'"{word}" has a capital only here', *capitals[0].span(), word.lower())


def brackets(text: str, before: str = "") -> Iterator[Finding]:
    opened: list[int] = []
    for match in _BRACKET.finditer(text):
        place, mark = match.start(), match[0]
        if mark in BRACKETS.values():
            opened.append(place)
        elif opened and text[opened[-1]] == BRACKETS[mark]:
            opened.pop()
        else:
            goes_on = before.count(BRACKETS[mark]) > before.count(mark)  # then the mark is right
            yield Finding(0.85, f'"{mark}" closes nothing', place, place + 1, None if goes_on else "")
    if opened:
        closer = next(close for close, start in BRACKETS.items() if start == text[opened[-1]])
        is_in_a_word = text[: opened[-1]][-1:].isalpha()  # then it may be a misread letter
        reason = f'"{text[opened[-1]]}" is never closed'
        yield Finding(0.85, reason, len(text), len(text), None if is_in_a_word else closer)
    if text.count('"') % 2:
        yield Finding(0.6, "a quotation mark has no partner")
