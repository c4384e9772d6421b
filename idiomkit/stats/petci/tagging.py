"""Part-of-speech tags of English translations."""

from collections.abc import Callable, Sequence
from functools import cache

from idiomkit._choices import one_of
from idiomkit.errors import MissingError, missing_extra

Tagger = Callable[[Sequence[list[str]]], list[set[str]]]  # the Penn tags in each list of tokens


def _pattern_tagger() -> Tagger:
    from textblob.en import lexicon, parser

    @cache
    def usual_case(token: str) -> str:
        # Machine translations capitalise at random, and this tagger takes any capital for a name.
        return token.lower() if token != "I" and token[0].isupper() and token.lower() in lexicon else token

    return lambda texts: [
        {tag for _, tag in parser.find_tags([*map(usual_case, tokens)])} for tokens in texts
    ]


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


_TAGGERS = {"pattern": _pattern_tagger, "stanza": _stanza_tagger}


def chosen_tagger(typed: str) -> str:
    return one_of(_TAGGERS, typed, "tagger")


@cache
def load_tagger(name: str) -> Tagger:
    return _TAGGERS[name]()
