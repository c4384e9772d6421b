"""Finding the column of idioms."""

from collections.abc import Sequence

from idiomkit.errors import InputError
from idiomkit.formats.columns.content import Column, is_short_headword, looks_like_idiom, tells_event
from idiomkit.formats.columns.names import Name
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import bare_form
from idiomkit.languages import LANGUAGES, japanese
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.script import fold, script_language


class NoIdiomsError(InputError):
    """A table lacks the columns wanted, which is no fault if the file has other tables."""


def shown(columns: Sequence[Column]) -> str:
    return ", ".join(column.shown for column in columns[:20])


def columns_named(name: str, columns: Sequence[Column], file: SourceFile) -> list[Column]:
    """The columns that the user means by a name, or by a number from 1."""
    found = [column for column in columns if column.header.casefold() == name.strip().casefold()]
    if found:
        return found
    if name.isdecimal() and 1 <= int(name[:9]) <= len(columns):
        return [columns[int(name) - 1]]
    among = shown(columns)
    raise NoIdiomsError(f'{file.path} has no column "{name}" among {among}. Give a name or a number.')


def _may_be_idioms(name: Name) -> bool:
    """False for a name that is sure to mean something else. "translation.zh" is one side of a pair."""
    if name.role in (None, "idiom") or (name.role == "translation" and name.language in LANGUAGES):
        return True
    return not name.exact and name.role not in ("example", "source")


def _weight(column: Column) -> int:
    """Idioms differ from each other, unlike categories, and very often have four characters."""
    forms = {bare_form(cell) for cell in column.cells.values() if is_short_headword(cell)}
    return sum(map(_form_weight, forms))


def _form_weight(form: str) -> int:
    if japanese.is_kana(form):  # as likely a reading
        return 1
    return 4 if len(form) == 4 else 2


def _are_sayings(column: Column, columns: Sequence[Column]) -> bool:
    """Proverbs end as sentences do, but are in dictionaries, and tell of nobody in particular."""
    if translations := [each for each in columns if each.mean_words > 1 and not each.is_cjk]:
        return all(each.share(tells_event) <= 0.5 for each in translations)
    return column.most(lambda cell: fold(cell) in chinese_words())


def _by_content(likely: Sequence[Column], columns: Sequence[Column], file: SourceFile) -> Column | None:
    """The first that is much like a list of idioms. Where another has as good a claim, ask."""
    stopped = [each for each in columns if each not in likely and each.share(is_short_headword) >= 0.5]
    # "source" is the first side of a pair, or else where an idiom comes from.
    sides = [each for each in columns if each.is_cjk][:1]
    allowed = [
        each
        for each in [*likely, *stopped]
        if (_may_be_idioms(each.name) or (each.name.role == "source" and each in sides))
        and not any(each.has_sentences_of(other) for other in likely[:10])
    ]
    if not allowed:
        return None
    most = max(map(_weight, allowed))
    chosen = next(each for each in allowed if 2 * _weight(each) > most)
    if chosen in stopped and not _are_sayings(chosen, columns):
        return next((each for each in allowed if each in likely), None)
    # People head their idioms "description" or "definition", too.
    before = (each for each in likely if each.index < chosen.index and each not in allowed)
    vague = [each for each in before if each.name.role in ("translation", "explanation")]
    if rivals := [each for each in vague if 2 * _weight(each) > _weight(chosen)]:
        choices = shown([*rivals, chosen])
        raise InputError(f"{file.path}: the idioms could be in {choices}. Name one with --idiom-column.")
    return chosen


def idiom_column(columns: Sequence[Column], file: SourceFile) -> Column:
    """The one that the user or its name points to, or else the first that is much like a list of idioms."""
    if file.idiom_column:
        return columns_named(file.idiom_column, columns, file)[0]

    def rank(column: Column) -> tuple[bool, bool, int]:
        foreign = column.name.language in LANGUAGES and file.language not in (None, column.name.language)
        hanja = file.language == "ko" and column.share(script_language) < 0.5
        return foreign, hanja, column.name.rank

    likely = [column for column in columns if column.share(looks_like_idiom) >= 0.5]
    if named := [column for column in likely if column.name.role == "idiom" and column.name.exact]:
        return min(named, key=rank)
    # Sayings can be as long as sentences, and only a name such as "idiom" then tells them apart.
    vouched = [each for each in columns if each.name.role == "idiom" and each.name.exact and each.is_cjk]
    if sayings := [each for each in vouched if each.name.names_idioms]:
        return min(sayings, key=rank)
    if chosen := _by_content(likely, columns, file):
        return chosen
    if sayings := [each for each in vouched if each.share(bare_form) >= 0.9 and not each.are_sentences]:
        return min(sayings, key=rank)
    advice = "Put one idiom in each row, alone in its cell"
    if any(column.most(bare_form) for column in columns):
        advice = "Name it with --idiom-column"
    raise NoIdiomsError(
        f"{file.path}: no idiom column among {shown(columns)}. {advice}; "
        "if the characters are garbled, name the --encoding or --language."
    )
