"""Deciding what each column of a table is for, by its cells and its name together."""

from collections.abc import Sequence

from idiomkit.formats.cells.glosses import CITATION, LITERAL
from idiomkit.formats.cells.markup import PART, parts
from idiomkit.formats.columns.content import Column
from idiomkit.formats.columns.idioms import columns_named, idiom_column
from idiomkit.formats.columns.languages import is_hangul_of, is_mixed, list_language
from idiomkit.formats.columns.names import engine_named, named_target
from idiomkit.formats.columns.plan import Plan
from idiomkit.formats.columns.translations import choose_translations
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import bare_form
from idiomkit.languages import language_code
from idiomkit.languages.japanese import reading_start
from idiomkit.languages.script import script_language
from idiomkit.languages.targets import find_target

_NOT_TEXT = ("empty", "number", "date", "link")
_ONLY_IF_EXACT = ("frequency", "language", "engine", "source")  # "word count" or "old model" is none of them
_ONE_OF_EACH = ("reading", "example", "frequency", "language", "target", "engine")


def _is_word_count(column: Column, plan: Plan) -> bool:
    """True for the one column of numbers after the idiom, in a word list with no header or translations."""
    kinds = list(plan.kinds.values())
    alone = kinds.count("number") == 1 and "text" not in kinds
    return alone and column.index > plan.idiom.index and not column.header


def _bookkeeping_use(column: Column, role: str, file: SourceFile) -> str | None:
    """The use of a column that is named for a language or a source. Its cells say which is meant."""
    if role == "language" and column.most(language_code):
        return "language"
    if role == "language":
        return "target" if column.most(find_target) else None
    if any(engine_named(name, file.engines) for cell in set(column.every_cell) for name in parts(cell)):
        return "engine"
    return None if "transl" in column.header.lower() else "citation"


def _use_by_content(column: Column, plan: Plan) -> str | None:
    kind, name = plan.kinds[column.index], column.name
    if kind in ("reading", "spelling", "example"):
        return kind
    if kind == "number":
        return "frequency" if _is_word_count(column, plan) else None
    if kind in ("text", "code", "idioms", "definition") and name.role in (None, "idiom"):
        target = named_target(column.header)
        if target not in (None, plan.language) and (kind != "code" or len(column.header) > 2):
            return "translation"
    if kind != "text" or name.role == "reading":
        return None
    only_literal = column.most(lambda cell: LITERAL.match(cell) and {";", "/", "\n", PART}.isdisjoint(cell))
    return "literal" if only_literal else "translation"


def _is_side_of_pair(columns: Sequence[Column]) -> bool:
    """True where the sentences under "source" have translations, and so are not where idioms come from."""
    translated = any(not each.is_cjk and (each.are_sentences or each.mean_words > 5) for each in columns)
    return translated and not any(each.name.role == "example" and each.is_cjk for each in columns)


def _use(column: Column, others: Sequence[Column], plan: Plan, file: SourceFile) -> str | None:
    """What a column gives. "translation" makes it only a candidate."""
    kind, name = plan.kinds[column.index], column.name
    role = name.role if name.exact or name.role not in _ONLY_IF_EXACT else None
    if kind in ("empty", "row number", "example reading") or role == "other":
        return None
    # The passage that an idiom comes from holds it, as an example does.
    if role in (None, "source") and column.most(CITATION.match):
        return "citation"
    if engine_named(column.header, file.engines):
        return "translation"
    if column.header.lower() == "target" and column.most(lambda cell: len(cell) < 6 and find_target(cell)):
        return "target"
    if role == "source" and kind == "example" and _is_side_of_pair(others):
        return "example"
    if role == "language" or (role == "source" and kind not in _NOT_TEXT):
        return _bookkeeping_use(column, role, file)
    if role == "frequency":
        return role
    if role in ("tags", "engine", "citation", "note", "literal"):
        return None if kind in _NOT_TEXT else role
    if role == "example":
        return {"example": role, "definition": role, "text": "example translation"}.get(kind)
    if role == "reading" and name.exact:
        return role
    if role in ("translation", "explanation"):
        if kind in ("definition", "example", "idioms"):
            return "note"
        # Pinyin is checked against the characters, but Italian can pass for romaji.
        if kind == "reading" and (plan.language == "zh" or column.is_cjk):
            return "reading"
        return "translation" if kind == "text" or (name.exact and kind != "spelling") else None
    return _use_by_content(column, plan)


def _keep_best(plan: Plan, use: str) -> None:
    """Of several readings, say, keep the one that its cells, its name and its script speak for."""
    columns = plan.uses[use]
    if named := [each for each in columns if each.name.role == use == "example"]:
        plan.uses[use] = named  # "example 1", "example 2"
    else:
        columns.sort(key=lambda each: (plan.kinds[each.index] != use, not each.is_cjk, not each.name.exact))
        del columns[1:]


def judge_columns(columns: Sequence[Column], file: SourceFile) -> Plan:
    idiom = idiom_column(columns, file)
    forms = [*map(bare_form, idiom.every_cell)]
    language = list_language(file, idiom, forms, [each for each in columns if each is not idiom])
    if language == "ko" and not file.idiom_column and idiom.share(script_language) < 0.5:
        idiom = next((each for each in columns if each.most_beside(forms, is_hangul_of)), idiom)
        forms = [*map(bare_form, idiom.every_cell)]
    others = [each for each in columns if each is not idiom]
    for column in others:
        column.drop_readings(forms, language)
    # With --target zh, a Chinese idiom's definition is what is wanted.
    own = None if (file.target or "").partition("-")[0] == language else language
    plan = Plan(idiom, language, {each.index: each.kind(forms, language, own) for each in others})
    plan.mixed = is_mixed(forms, language, file)
    plan.glued = language == "ja" and idiom.most(reading_start)
    examples = [each for each in others if plan.kinds[each.index] == "example"]
    for column in others:
        is_unexplained = plan.kinds[column.index] in ("text", "definition")
        if is_unexplained and any(column.is_reading_of(each, language) for each in examples):
            plan.kinds[column.index] = "example reading"
    names = () if file.untranslated else file.translation_columns
    insisted = [column for name in names for column in columns_named(name, columns, file)]
    for column in others:
        if column not in insisted and (use := _use(column, others, plan, file)):
            plan.uses[use].append(column)
    for use in _ONE_OF_EACH:
        _keep_best(plan, use)
    choose_translations(plan, insisted, file)
    if not plan.uses["example"]:
        plan.uses["example translation"] = []
    return plan
