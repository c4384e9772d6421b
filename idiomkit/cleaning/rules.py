"""The named rules that clean one translation."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from idiomkit._choices import one_of
from idiomkit.languages.script import has_cjk, is_han
from idiomkit.languages.targets import DEFAULT_TARGET, is_english

_INNERMOST_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_BRACKET_DEPTH = 8
_LABEL = r"(?:[Ll]it|[Ff]ig)\.(?! *\d)"  # "Fig. 3" is a figure
_ABBREVIATIONS = {"sb": "somebody", "sth": "something"}


class Rule(NamedTuple):
    name: str
    description: str
    apply: Callable[[str], str]
    language: str | None = None  # only for idioms of this language
    english: bool = False  # only for translations into English


class RuleChange(NamedTuple):
    """What one rule did to one text. A split has several texts `after`, and a removal none."""

    rule: str
    before: str
    after: tuple[str, ...]


def _substitution(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Callable[[str], str]:
    compiled = re.compile(pattern)
    return lambda text: compiled.sub(replacement, text)


def _drop_brackets(text: str) -> str:
    marked = text
    for _ in range(_BRACKET_DEPTH):
        marked, count = _INNERMOST_BRACKETS.subn("\0", marked)
        if not count:
            break
    if marked == text:
        return text
    # "the Tao (the way), even" must not become "the Tao , even".
    return re.sub(r" ?\0(?=[,;:.!?])|\0", "", marked)


def _spell_out(match: re.Match[str]) -> str:
    word = _ABBREVIATIONS[match[1].lower()]
    return word.capitalize() if match[1][0].isupper() else word


def _to_pinyin(text: str) -> str:
    if not has_cjk(text):
        return text
    from pypinyin import lazy_pinyin

    runs = (("".join(chars), han) for han, chars in groupby(text, is_han))
    marked = "".join(f"\0{' '.join(lazy_pinyin(run))}\0" if han else run for run, han in runs)
    return re.sub(r"(?<=\w)\0(?=\w)", " ", marked).replace("\0", "")


_SPACES = Rule("spaces", "Collapse white space and trim both ends.", lambda text: " ".join(text.split()))

RULE_SETS: dict[str, tuple[Rule, ...]] = {
    "default": (
        Rule("brackets", "Delete explanations in round brackets, nested ones too.", _drop_brackets),
        Rule(
            "labels",
            'Delete the labels "lit." and "fig." where they open a sense.',
            _substitution(
                rf"((?:^|[;,:(/\[—–]|[.!?] ) *){_LABEL}(?: *(?:and|or|[&/,]) *{_LABEL})*[,:]?(?=.)", r"\1"
            ),
            english=True,
        ),
        Rule(
            "abbreviations",
            'Spell out the words "sb" and "sth", without a full stop that ends no sentence.',
            _substitution(r"(?<![\w'’])([Ss]b|[Ss]th)\b(?:\.(?!\.| +[A-Z](?![bt]\b|th\b)))?", _spell_out),
            english=True,
        ),
        Rule("pinyin", "Write untranslated Chinese characters in pinyin.", _to_pinyin, "zh", english=True),
        _SPACES,
    ),
    "petci": (
        Rule("brackets", 'Delete from each "(" to the next ")".', _substitution(r"\([^)]*\)", "")),
        Rule(
            "labels", 'Delete the letters "lit." and "fig.".', _substitution(r"lit\.|fig\.", ""), english=True
        ),
        Rule(
            "abbreviations",
            'Spell out "sb" and "sth", even inside a word.',
            _substitution("(sb|sth)", _spell_out),
            english=True,
        ),
        Rule("pinyin", "Write untranslated Chinese characters in pinyin.", _to_pinyin, "zh", english=True),
        _SPACES,
    ),
}


def chosen_rules(typed: str) -> str:
    """The name of the rule set that a person asked for."""
    return one_of(RULE_SETS, typed, "rule set")


def clean(
    text: str,
    rules: str = "default",
    language: str = "zh",
    trace: list[RuleChange] | None = None,
    *,
    target: str = DEFAULT_TARGET,
) -> str:
    """Run a rule set over one translation. Each change is appended to `trace`."""
    for rule in RULE_SETS[rules]:
        applies = rule.language in (None, language) and (not rule.english or is_english(target))
        if applies and (changed := rule.apply(text)) != text:
            if trace is not None:
                trace.append(RuleChange(rule.name, text, (changed,)))
            text = changed
    return text
