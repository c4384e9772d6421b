"""Finding names and conjunctions in English translations, by their part of speech or as pinyin."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from idiomkit.errors import MissingError, missing_extra
from idiomkit.languages.pinyin import toneless
from idiomkit.languages.script import is_han

Tagger = Callable[[Sequence[list[str]]], list[set[str]]]  # the Penn tags in each list of tokens
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]+")


@cache
def _pattern_tagger() -> Tagger:
    from textblob.en import lexicon, parser

    @cache
    def usual_case(token: str) -> str:
        # Machine translations capitalise at random, and this tagger takes any capital for a name.
        return token.lower() if token != "I" and token[0].isupper() and token.lower() in lexicon else token

    return lambda texts: [
        {tag for _, tag in parser.find_tags([*map(usual_case, tokens)])} for tokens in texts
    ]


@cache
def _stanza_tagger() -> Tagger:
    try:
        import stanza
    except ImportError:
        raise missing_extra("stanza", "The stanza tagger") from None
    try:
        pipeline = stanza.Pipeline("en", processors="tokenize,pos", tokenize_pretokenized=True, verbose=False)
    except Exception as error:  # a failed download surfaces as whatever stanza's HTTP client raised
        raise MissingError(
            f"stanza's English model could not be loaded ({error}). "
            "Run `python -c \"import stanza; stanza.download('en')\"`, or use --tagger pattern."
        ) from error

    def tag(texts: Sequence[list[str]]) -> list[set[str]]:
        filled = [tokens for tokens in texts if tokens]
        sentences = iter(pipeline(filled).sentences if filled else ())
        return [{word.xpos for word in next(sentences).words} if tokens else set() for tokens in texts]

    return tag


TAGGERS = {"pattern": _pattern_tagger, "stanza": _stanza_tagger}  # each loads one


@cache
def _readings(char: str) -> frozenset[str]:
    from pypinyin import Style, pinyin  # which takes 0.2 s to load

    readings = pinyin(char, style=Style.NORMAL, heteronym=True)[0] if is_han(char) else ()
    return frozenset(filter(None, map(toneless, readings)))


def _spelt_with(word: str, syllables: frozenset[str]) -> bool:
    reachable = {0}
    for start in range(len(word)):
        if start in reachable:
            reachable.update(start + len(part) for part in syllables if word.startswith(part, start))
    return len(word) in reachable


def has_pinyin_name(text: str, form: str) -> bool:
    """True if a capitalised word is made up entirely of readings of the idiom's own characters."""
    if not (words := _CAPITALISED.findall(text)):
        return False
    syllables = frozenset().union(*map(_readings, form))
    return any(_spelt_with(toneless(word), syllables) for word in words)
