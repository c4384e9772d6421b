"""Which language a list's idioms are in, and which its translations."""

from collections import Counter
from collections.abc import Callable, Sequence

from idiomkit.errors import InputError
from idiomkit.formats.cells.readings import reads
from idiomkit.formats.columns.content import Column, uses_idiom
from idiomkit.formats.columns.names import read_name
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import bare_form
from idiomkit.languages import LANGUAGES, chinese, language_code
from idiomkit.languages.identify import idiom_language, own_language, prose_language
from idiomkit.languages.inflecting.japanese import is_one_word
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.prose import can_write
from idiomkit.languages.script import fold, script_language
from idiomkit.languages.targets import DEFAULT_TARGET, is_english, target_name


def is_hangul_of(cell: str, form: str) -> bool:
    """True if `cell` has a Hangul syllable for each character of a form in hanja."""
    return script_language(cell) == "ko" and not script_language(form) and len(fold(cell)) == len(fold(form))


def list_language(file: SourceFile, idioms: Column, forms: Sequence[str], others: Sequence[Column]) -> str:
    """The user's word, or else the first sign among script, readings, characters, names and encoding."""
    if file.language:
        return file.language

    def beside(test: Callable[[str, str], bool]) -> bool:
        return any(column.most_beside(forms, test) for column in others)

    sample = [forms[row] for row in idioms.cells if forms[row]]
    guess = idiom_language(sample)
    if guess.language == "ko":
        return "ko"
    if beside(lambda cell, form: reads(cell, form, "zh")):
        return "zh"
    if beside(is_hangul_of):
        return "ko"
    if guess.language == "ja" and _are_mostly_chinese(file, sample):
        return "zh"
    if guess.language and guess.sure:
        return guess.language
    if any(map(script_language, forms)) and any(idiom_language([form]).language == "zh" for form in forms):
        return "zh"  # of both languages, where each Japanese row gives itself away
    if beside(lambda cell, form: uses_idiom(cell, form) and script_language(cell) == "ja"):
        return "ja"
    if beside(lambda cell, form: reads(cell, form, "ja")) or idioms.most(script_language):
        return "ja"
    if named := (idioms.name.language in LANGUAGES and idioms.name.language) or file.encoding_language:
        return named
    explained = (column for column in others if column.is_cjk and not column.name.language)
    languages = {guess.language, *(prose_language(column.texts).language for column in explained)}
    languages.add(read_name(file.name.stem).language)
    attested = {_attested_in(file, form) for form in sample}
    if "zh" not in attested:
        languages |= attested
    stated = (column for column in others if column.name.role == "language")
    if any(all(map(language_code, column.every_cell)) for column in stated):
        return "zh"  # which no row will need
    if rival := next((code for code in ("ja", "ko") if code in languages), None):
        raise _which_language(file, f"the idioms in {idioms.shown}", rival)
    return "zh"


def _which_language(file: SourceFile, what: str, rival: str) -> InputError:
    return InputError(
        f"{file.path}: {what} may be Chinese or {LANGUAGES[rival]}. "
        f"Say which with --language zh or --language {rival}."
    )


def _attested_in(file: SourceFile, form: str) -> str | None:
    """The language that alone has an idiom in Han characters, by the dataset and the word lists."""
    in_chinese = file.known.find("zh", form) or not chinese_words().keys().isdisjoint(chinese.keys(form))
    in_japanese = can_write(form, "shift_jis") and (file.known.find("ja", form) or is_one_word(form))
    if bool(in_chinese) == bool(in_japanese):
        return None
    return "zh" if in_chinese else "ja"


def _are_mostly_chinese(file: SourceFile, forms: Sequence[str]) -> bool:
    """A few rows with kana do not make Japanese of idioms that only Chinese has."""
    languages = Counter(script_language(form) or _attested_in(file, form) for form in forms)
    return any(map(script_language, forms)) and 2 * languages["zh"] > len(forms)


def is_mixed(forms: Sequence[str], language: str, file: SourceFile) -> bool:
    """True for a list with Chinese and Japanese idioms. --language then settles only the doubtful ones."""
    if "ja" not in map(script_language, forms):
        return False
    return "zh" in map(own_language, forms) if file.language else language == "zh"


def mixed_row_language(file: SourceFile, cell: str, reading: str) -> str:
    """Of an idiom in characters that both languages use, in a list that has both."""
    form = bare_form(cell)
    if not form or reads(reading, form, "zh"):
        return "zh"
    if language := idiom_language([form]).language or file.language or _attested_in(file, form):
        return language
    raise _which_language(file, f"it has idioms of both languages, and those such as {form}", "ja")


def text_target(file: SourceFile, texts: Sequence[str], label: str, *, insisted: bool = False) -> str:
    """The target of translations whose file does not name one. Where the text contradicts it, ask.

    `insisted` says that the user chose these very texts.
    """
    if file.target and insisted:
        return file.target
    guess = prose_language(texts)
    if file.target:
        # Close languages are often taken for each other, but seldom for English.
        if not (guess.language and guess.sure) or is_english(guess.language) == is_english(file.target):
            return file.target
        raise InputError(
            f"{file.path}: {label} looks {target_name(guess.language)}, not {target_name(file.target)}. "
            "Change --target, or insist on the column with --translation-column."
        )
    if guess.language is None or guess.sure or is_english(guess.language):
        return guess.language or DEFAULT_TARGET
    raise InputError(
        f"{file.path}: {label} may be {target_name(guess.language)}. Name its language with --target, "
        f"such as --target {guess.language} or --target {DEFAULT_TARGET}."
    )
