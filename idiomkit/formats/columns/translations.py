"""Choosing among the columns that may hold translations, and telling their languages."""

import re
from itertools import pairwise

from idiomkit.errors import InputError
from idiomkit.formats.columns.content import Column, tells_event
from idiomkit.formats.columns.idioms import shown
from idiomkit.formats.columns.languages import text_target
from idiomkit.formats.columns.names import engine_named, named_target
from idiomkit.formats.columns.plan import Plan
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import bare_form
from idiomkit.languages import chinese
from idiomkit.languages.glossary import literalness
from idiomkit.languages.identify import prose_language
from idiomkit.languages.targets import DEFAULT_TARGET

_NUMBERED_NAME = re.compile(r"(?:field|col(?:umn)?|unnamed:)? ?\d*", re.IGNORECASE)
_WORD_FOR_WORD_FROM = 0.5  # in literalness: 69% of CC-CEDICT's literal senses, and 17% of PETCI's golds
_MOSTLY_LITERAL, _FEWEST_LITERAL = 0.6, 3  # the share and the count of such cells that make a column suspect
_LONGEST_GLOSS_WORDS = 20  # on average; a column of longer sentences with no name may be anything


def _translates_examples(column: Column, plan: Plan) -> bool:
    """True for the sentences that go with a column of examples, whatever the column is called."""
    for examples in plan.uses["example"]:
        if column.mean_words > 5 and column.follows_length_of(examples):
            return True
        between = range(min(examples.index, column.index) + 1, max(examples.index, column.index))
        beside = all(plan.kinds.get(index, "text") != "text" for index in between)
        # "meaning" is the idiom's wherever it stands, but "translation" or "English" is its neighbour's.
        relative = column.name.language or "transl" in column.header.lower()
        vague = column.name.role is None or relative
        placed = beside and (column.name.role is None or examples.index < column.index)
        if vague and (column.tell_events or (placed and column.are_sentences and column.mean_words > 2)):
            return True
    return False


def _is_doubtful(column: Column, file: SourceFile) -> bool:
    """True for text in no known language, and for prose that may as well be remarks or news."""
    unknown = not (file.target or file.engine or prose_language(column.texts).language)
    remarks = column.are_sentences and not _NUMBERED_NAME.fullmatch(column.header)
    return unknown or remarks or column.tell_events or column.mean_words > _LONGEST_GLOSS_WORDS


def _are_alternatives(columns: list[Column]) -> bool:
    """True for nameless columns of phrases, side by side, that each row fills from the left."""
    if any(each.header or each.are_sentences or each.is_cjk for each in columns):
        return False
    return all(
        left.index + 1 == right.index and all(left.every_cell[row] for row in right.cells)
        for left, right in pairwise(columns)
    )


def _by_content(candidates: list[Column], file: SourceFile) -> list[Column]:
    """The translations among columns that no name speaks for. Where that is not plain, ask."""
    if len(candidates) > 1:
        wanted = (file.target or DEFAULT_TARGET).partition("-")[0]
        guesses = {each: prose_language(each.texts) for each in candidates}
        unlike = [each for each, guess in guesses.items() if guess.language != wanted]
        # Machine output is often half pinyin, and short French is hard to tell.
        if file.engine or file.target:
            unlike = [each for each in unlike if guesses[each].sure]
        candidates = [each for each in candidates if each not in unlike] or candidates
        if not any(each.header for each in candidates):
            candidates = [each for each in candidates if not each.are_sentences] or candidates
    rivals = len(candidates) > 1 and not _are_alternatives(candidates)
    if rivals or any(_is_doubtful(each, file) for each in candidates):
        if any(each.is_stray for each in candidates):
            return _by_content([each for each in candidates if not each.is_stray], file)
        raise InputError(
            f"{file.path}: the translations could be in {shown(candidates)}. "
            "Name one or more with --translation-column, or give it as none."
        )
    return candidates


def _is_word_for_word(cell: str, form: str) -> bool:
    return literalness(chinese.cognate_key(form), cell) >= _WORD_FOR_WORD_FROM


def _why_no_gold(column: Column, plan: Plan) -> str:
    """What a column that was taken for the translations seems to do instead, if anything."""
    has_bare_examples = plan.uses["example"] and not plan.uses["example translation"]
    if (column.tell_events and len(column.cells) > 2) or (has_bare_examples and column.most(tells_event)):
        return "translate sentences, not idioms"
    forms = [*map(bare_form, plan.idiom.every_cell)]
    share = column.share_beside(forms, _is_word_for_word)
    if share > _MOSTLY_LITERAL and share * len(column.cells) >= _FEWEST_LITERAL:
        return "give the idioms word for word"
    return ""


def _target(column: Column, plan: Plan, file: SourceFile) -> str:
    named, insisted = named_target(column.header), bool(file.translation_columns)
    if plan.uses["target"] or (named and not (insisted and file.target)):
        return named or file.target or DEFAULT_TARGET
    if (file.engine or column.index in plan.engines) and not prose_language(column.texts).sure:
        return file.target or DEFAULT_TARGET  # machine output is often half pinyin
    return text_target(file, column.texts, column.shown, insisted=insisted)


def choose_translations(plan: Plan, insisted: list[Column], file: SourceFile) -> None:
    """Narrow the plan's candidates to the user's choice, or else to those with the best claim."""
    uses, candidates = plan.uses, list[Column]()
    for column in uses["translation"]:
        for_examples = not uses["example translation"] and _translates_examples(column, plan)
        (uses["example translation"] if for_examples else candidates).append(column)
    explanations = [each for each in candidates if each.name.role == "explanation"]
    engines = {each.index: engine_named(each.header, file.engines) for each in [*candidates, *insisted]}
    machine = [each for each in candidates if engines[each.index]]
    human = [each for each in candidates if each not in machine and each not in explanations]
    named = [each for each in human if each.name.role == "translation" or named_target(each.header)]
    if file.translation_columns:
        chosen = insisted
    else:
        chosen = (named or explanations) + machine or _by_content(human, file)
        for column in (each for each in chosen if each not in machine and not file.engine):
            if doubt := _why_no_gold(column, plan):
                raise InputError(
                    f"{file.path}: {column.shown} seems to {doubt}. Name the column of meanings with "
                    "--translation-column, even if it is this one, or give that as none."
                )
    uses["translation"] = chosen
    uses["note"] += [each for each in explanations if each not in chosen]
    plan.engines = {each.index: engine for each in chosen if (engine := engines[each.index])}
    plan.targets = {each.index: _target(each, plan, file) for each in chosen}
