"""Flaws of a rendering that has the dictionary's words, and would pass if only its words were counted."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from idiomkit.evaluation.items import Context
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Phrase, is_content
from idiomkit.languages.english import word_set
from idiomkit.languages.lexicon import english_bigrams

_CONTRACTION = re.compile(r"\b\w+n['’]t\b", re.IGNORECASE)
_NEGATIONS = word_set("not no never without cannot neither nothing none nobody nowhere hardly scarcely")
_CLAUSE_END = re.compile(r"[,;:.!?]|\bbut\b| [-–—] ")
_CONJUNCTIONS = word_set("and or nor")  # the words that they join may change places
# Chinese words that a translator may render with a negation
_CHINESE_NEGATION = re.compile("[不没沒无無非别別未勿莫毋甭否免忌禁难難缺少岂豈何哪]|杜绝|杜絕|防止|拒")


def _negations_by_clause(text: str) -> Iterator[list[tuple[str, bool]]]:
    """The stems of each clause's content words, each with whether the words before it negate it."""
    for clause in map(Phrase, _CLAUSE_END.split(_CONTRACTION.sub("not", text))):
        is_negated = False
        stems = []
        for word, stem in zip(clause.words, clause.stems, strict=True):
            if word in _NEGATIONS:
                is_negated = not is_negated
            elif is_content(word):
                stems.append((stem, is_negated))
        yield stems


def _reversed_clauses(meaning: Meaning, text: str) -> Iterator[list[tuple[str, bool]]]:
    """The clauses that mostly deny what the dictionary affirms, or affirm what it denies."""
    known = {
        word
        for sense in (*meaning.translations, *meaning.senses)
        for clause in _negations_by_clause(sense)
        for word in clause
    }
    for clause in _negations_by_clause(text):
        turned = [(stem, not is_negated) for stem, is_negated in clause if (stem, is_negated) not in known]
        if 2 * sum(word in known for word in turned) > len(clause):
            yield clause


def is_negated(meaning: Meaning, text: str) -> bool:
    """True if a translation of the bare idiom adds a negation to the dictionary's words, or drops one."""
    return any(_reversed_clauses(meaning, text))


def is_negated_in_sentence(meaning: Meaning, context: Context, translation: str, span: str) -> bool:
    """True if the span, or the word before it, adds a negation that the Chinese does not account for."""
    if _CHINESE_NEGATION.search(context.without_idiom()):
        return False
    word_before = translation.partition(span)[0].split()[-1:]
    clauses = _reversed_clauses(meaning, " ".join([*word_before, span]))
    return any(is_negated for clause in clauses for _, is_negated in clause)


def _keeps_order(stems: list[str], sense: list[str]) -> bool:
    remaining = iter(sense)
    return all(stem in remaining for stem in stems)


def is_scrambled(meaning: Meaning, text: str) -> bool:
    """True if `text` is one sense's words in an order that neither the dictionary nor English has."""
    phrase = Phrase(text)
    senses = [Phrase(sense).stems for sense in (*meaning.translations, *meaning.senses)]
    sources = [sense for sense in senses if Counter(phrase.stems) <= Counter(sense)]
    if not sources or any(_keeps_order(phrase.stems, sense) for sense in sources):
        return False
    for words, stems in zip(pairwise(phrase.words), pairwise(phrase.stems), strict=True):
        is_usual = stems in meaning.word_pairs or " ".join(words) in english_bigrams()
        if not is_usual and _CONJUNCTIONS.isdisjoint(words):
            return True
    return False
