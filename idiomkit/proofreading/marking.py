"""Marking a run of printed words: it leaves the field that has it, and goes to the one that it is given."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

import Levenshtein

from idiomkit.dataset.records import TextField
from idiomkit.languages.script import has_cjk, tidy
from idiomkit.ocr.entries.examples import joined_text, read_examples
from idiomkit.ocr.scripts import letters, places_of
from idiomkit.proofreading.forms import Form
from idiomkit.proofreading.prefilling import headword_in, senses_in, trimmed
from idiomkit.proofreading.words import PageWord, glyphs_in

Role = Literal["headword", "translation", "example", "nothing"]
_TAKEN = "\0"  # stands for a printed letter that some text has, so that no other finds it
_FIRST_SERVED: tuple[TextField, ...] = ("headword", "example", "translation")


class _Printed(NamedTuple):
    """One text of a form, with the word that each of its characters was read from, if any."""

    field: TextField
    place: int
    words: dict[int, PageWord]


def _located(form: Form, words: Sequence[PageWord]) -> Iterator[_Printed]:
    word_at = [word for word in words for _ in letters(word.text)]
    printed = "".join(letters(word.text) for word in words)
    for field in dict.fromkeys([*_FIRST_SERVED, *form]):
        for place, text in enumerate(form[field]):
            character_at = [at for at, char in enumerate(text) for _ in letters(char)]
            wanted = "".join(map(letters, text))
            if not (places := places_of(wanted, printed)):
                continue
            start, end, _ = places[0]
            read_from = {}
            changes = Levenshtein.opcodes(wanted, printed[start:end])
            for _, own_start, own_end, other_start, other_end in changes:
                for own, other in zip(range(own_start, own_end), range(other_start, other_end), strict=False):
                    read_from[character_at[own]] = word_at[start + other]
            printed = printed[:start] + _TAKEN * (end - start) + printed[end:]
            yield _Printed(field, place, read_from)


def fields_of(form: Form, words: Sequence[PageWord]) -> dict[PageWord, TextField]:
    """For each of an entry's printed words that went into a field, which."""
    return {word: each.field for each in _located(form, words) for word in each.words.values()}


def words_printing(
    form: Form, words: Sequence[PageWord], text: str, places: Collection[int]
) -> list[PageWord]:
    """The words that some characters of one of the form's texts were read from."""
    for field, place, read_from in _located(form, words):
        if form[field][place] == text:
            return list(dict.fromkeys(word for at, word in read_from.items() if at in places))
    return []


def _around(text: str, read_from: dict[int, PageWord], run: set[PageWord]) -> list[str]:
    """What is left of a text on each side of the run."""
    inside = [at for at, word in read_from.items() if word in run]
    if not inside:
        return [text]
    sides = []
    if min(inside) > min(read_from):
        sides.append(trimmed(text[: min(inside)].rstrip('"“')))
    if max(inside) < max(read_from):
        sides.append(trimmed(text[max(inside) + 1 :].lstrip('"”!?。')))
    return [side for side in sides if letters(side)]


def without(form: Form, words: Sequence[PageWord], run: Sequence[PageWord], *, divides: bool = False) -> Form:
    """The form without a run of the entry's `words`. If it `divides` a translation, each side is one."""
    left = {field: [[text] for text in texts] for field, texts in form.items()}
    for field, place, read_from in _located(form, words):
        sides = _around(form[field][place], read_from, set(run))
        stay_apart = divides and field == "translation"
        left[field][place] = sides if stay_apart else [" ".join(sides)]
    rest = {field: [text for sides in texts for text in sides] for field, texts in left.items()}
    examples = zip(rest["example"][::2], rest["example"][1::2], strict=True)
    kept = {field: [text for text in texts if text] for field, texts in rest.items()}
    return kept | {"example": [text for pair in examples if any(pair) for text in pair]}


def _translations_before(form: Form, words: Sequence[PageWord], run: Sequence[PageWord]) -> int:
    earlier = set(words[: words.index(run[0])])
    translations = (each for each in _located(form, words) if each.field == "translation")
    return max((each.place + 1 for each in translations if earlier & set(each.words.values())), default=0)


def _with_its_translation(form: Form, words: Sequence[PageWord], run: Sequence[PageWord]) -> list[PageWord]:
    """A sentence takes along the English that follows it in one text, or that is its translation already."""
    if not has_cjk(next((word.text for word in reversed(run) if letters(word.text)), "")):
        return list(run)
    located = {(field, place): set(read_from.values()) for field, place, read_from in _located(form, words)}
    following: set[PageWord] = set()
    for (field, place), own in located.items():
        if not own.isdisjoint(run):
            is_sentence = field == "example" and place % 2 == 0
            following |= located.get((field, place + 1), set()) if is_sentence else own
    rest = list(takewhile(lambda word: not has_cjk(word.text), words[words.index(run[-1]) + 1 :]))
    last = max((count for count, word in enumerate(rest, 1) if word in following), default=0)
    return [*run, *rest[:last]]


def _with_example(examples: list[str], run: Sequence[PageWord], language: str) -> list[str]:
    """English alone translates the last example, if that still lacks its translation."""
    glyphs = glyphs_in(run)
    text = tidy(joined_text(glyphs))
    if not has_cjk(text) and examples and not examples[-1]:
        return [*examples[:-1], text]
    read = [part for each in read_examples([glyphs], language) for part in (each.text, each.translation)]
    return [*examples, *(read or [text, ""])]


def marked(form: Form, words: Sequence[PageWord], run: Sequence[PageWord], role: Role, language: str) -> Form:
    """`words` are the entry's. The run is among them, or else follows them."""
    words = list(dict.fromkeys([*words, *run]))
    if role == "example":
        run = _with_its_translation(form, words, run)
    form = without(form, words, run, divides=role == "translation")
    if role == "headword":
        form["headword"] = [headword_in(glyphs_in(run), language)]
    elif role == "translation":
        place = _translations_before(form, words, run)
        form["translation"][place:place] = senses_in(glyphs_in(run))
    elif role == "example":
        form["example"] = _with_example(form["example"], run, language)
    return form
