"""What a column holds, to judge by its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from statistics import StatisticsError, correlation, mean

from idiomkit.formats.cells.glosses import NOTHING
from idiomkit.formats.cells.markup import PART, parts
from idiomkit.formats.cells.readings import reads, reads_sentence, split_reading
from idiomkit.formats.columns.names import Name, named_target, read_name
from idiomkit.formats.spreadsheets import whole_number
from idiomkit.formats.vetting import bare_form
from idiomkit.languages import english, han
from idiomkit.languages.chinese import usual_reading
from idiomkit.languages.identify import is_mostly_cjk, prose_language
from idiomkit.languages.script import fold, has_cjk, script_language, unaccented

_CELLS_JUDGED = 200
_CHARS_JUDGED = 500
_LONGEST_IDIOM = 24  # longer headwords exist, but a column of them is one of sentences
_ROWS_TO_TELL_STRAYS, _MOST_STRAY_SHARE = 10, 0.01
_NUMBER = re.compile(r"[-+]?\d[\d,.' \u00a0\u202f]*(?:[eE]\+?\d+)?%?")
_DATE = re.compile(r"\d{1,4}[ ./-]\w{1,9}[ ./,-]+\d{1,4}(?:[ T]\d.*)?|[A-Za-z]{3,9}\.? \d\d?, \d{4}")
_ADDRESS = re.compile(
    r"\w+://\S+|\S+@\S+|\S+\.(?:mp3|ogg|wav|png|jpe?g|gif|svg|html?)|true|false", re.IGNORECASE
)
_TAG = re.compile(
    r"(?:hsk|jlpt|topik|level|lesson|unit|[nabc])[ _-]?n?\d+\S*|idioms?|chengyu|yoji(?:jukugo)?|proverb"
    r"|phrase|noun|verb|adj(?:ective)?(?:-n[ao])?|adv(?:erb)?|exp(?:ression)?|[a-z]|vs|positive|negative"
    r"|neutral|easy|medium|hard|beginner|intermediate|advanced|common|rare|formal|informal|yes|no|\S+::\S+",
    re.IGNORECASE,
)
_TAG_GAP = re.compile(rf"[\s,;{PART}]+")
_SHORTEST_EVENT_WORDS = 7
_PARTICULAR = re.compile(
    r"\b(?:I|we|s?he|they|my|our|his|her|their|th(?:is|ese)|was|were|ha[ds]|\w{3,}ed)\b", re.I
)
_GENERAL = re.compile(
    r"\b(?:some(?:one|body|thing)|one's|oneself|sb|sth|he who|idiom|metaphor|literally"
    r"|describes|refers|means)\b"
    r"|^(?:used|said)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’」』)]*$")


def is_short_headword(cell: str) -> bool:
    """True for what looks like an idiom, and for a saying that ends as a sentence does."""
    return 2 <= len(bare_form(cell)) <= _LONGEST_IDIOM and cell.count(PART) < 2


def looks_like_idiom(cell: str) -> bool:
    return is_short_headword(cell) and not _SENTENCE_END.search(parts(cell)[0])


def _is_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text)) and not text[0].islower() and not text.startswith("To ")


def tells_event(text: str) -> bool:
    """True for a sentence about particular people and things."""
    return _is_sentence(text) and bool(_PARTICULAR.search(text)) and not _GENERAL.search(text)


def uses_idiom(text: str, form: str) -> bool:
    """True if a sentence has the idiom, or a dictionary's tilde for it. Its end may be inflected."""
    text, stem = fold(text.replace("～", form).replace("~", form)), fold(form)
    return len(text) > len(stem) + 1 and stem[: max(2, len(stem) - 2)] in text


def are_strays(cells: int, rows: int) -> bool:
    """True for so few cells in a table that they make no column."""
    return rows >= _ROWS_TO_TELL_STRAYS and 0 < cells <= max(1, _MOST_STRAY_SHARE * rows)


def _is_usual_tags(cell: str) -> bool:
    return bool(_TAG.fullmatch(cell)) or all(map(_TAG.fullmatch, _TAG_GAP.split(cell)))


def _starts_in_cjk(text: str) -> bool:
    return has_cjk(fold(text)[:2])


def _is_spelling(text: str, form: str) -> bool:
    one, other = (set(han.shared_form(fold(each))) for each in (bare_form(parts(text)[0]), form))
    return len(fold(parts(text)[0])) == len(fold(form)) and one == other


def _is_code(text: str, form: str) -> bool:
    """True for an id, an input method's keys, pinyin initials or a program's own data."""
    if text.startswith(("('", "{'", '{"')):
        return True
    if not text.isascii() or re.search(r"\s|^/", text) or PART in text:
        return len(letters := text.split()) == len(form) and all(len(letter) == 1 for letter in letters)
    if len(text) == len(form) and text.lower() == "".join(
        word[0] for word in unaccented(usual_reading(form)).split()
    ):
        return True
    return len(text) > 2 and (bool(re.search(r"[\d_]", text)) or not english.is_word(text))


@dataclass(eq=False)
class Column:
    index: int
    header: str
    every_cell: Sequence[str]  # one for each row

    @cached_property
    def cells(self) -> dict[int, str]:
        """A sample of the filled cells by row, spread over the whole table."""
        filled = [row for row, cell in enumerate(self.every_cell) if cell.lower() not in NOTHING]
        step = -(-len(filled) // _CELLS_JUDGED) or 1
        return {row: self.every_cell[row][:_CHARS_JUDGED] for row in filled[::step]}

    @property
    def name(self) -> Name:
        return read_name(self.header)

    @property
    def label(self) -> str:
        return f'"{self.header}"' if self.header else f"column {self.index + 1}"

    @property
    def shown(self) -> str:
        """The label with a first cell, for a message that asks about the column."""
        first = " ".join(parts(next(iter(self.cells.values()), ""))[0].split())
        if len(first) > 30:
            first = first[:30] + "…"
        return f"{self.label} ({first})" if first else self.label

    @cached_property
    def texts(self) -> list[str]:
        return [cell.replace(PART, "\n").strip() for cell in self.cells.values()]

    def drop_readings(self, forms: Sequence[str], language: str) -> None:
        """Keep the pinyin that starts a flashcard's back from counting towards the language of `texts`."""
        pairs = zip(self.cells, self.texts, strict=True)
        self.texts = [split_reading(text, forms[row], language)[1] or text for row, text in pairs]

    def share(self, test: Callable[[str], object]) -> float:
        return mean(bool(test(cell)) for cell in self.cells.values()) if self.cells else 0

    def share_beside(self, forms: Sequence[str], test: Callable[[str, str], bool]) -> float:
        """The share of cells that pass a test together with their row's idiom."""
        passed = [test(cell, forms[row]) for row, cell in self.cells.items() if forms[row]]
        return mean(passed) if passed else 0

    def most(self, test: Callable[[str], object]) -> bool:
        return self.share(test) > 0.5

    def most_beside(self, forms: Sequence[str], test: Callable[[str, str], bool]) -> bool:
        return self.share_beside(forms, test) > 0.5

    @property
    def is_stray(self) -> bool:
        return are_strays(sum(map(bool, self.every_cell)), len(self.every_cell))

    @property
    def is_cjk(self) -> bool:
        return 2 * sum(is_mostly_cjk(text[:200]) for text in self.texts) > len(self.texts)

    @cached_property
    def are_sentences(self) -> bool:
        return self.most(_is_sentence)

    @cached_property
    def tell_events(self) -> bool:
        """True for English sentences about particular people and things, unlike definitions and proverbs."""
        return self.mean_words > _SHORTEST_EVENT_WORDS and self.most(tells_event)

    @cached_property
    def mean_words(self) -> float:
        return mean(len(parts(cell)[0].split()) for cell in self.cells.values()) if self.cells else 0

    def follows_length_of(self, other: "Column") -> bool:
        """True if the cells are long where those of another column are, as their translations would be."""
        beside = ((cell, other.every_cell[row][:_CHARS_JUDGED]) for row, cell in self.cells.items())
        pairs = [(len(own), len(its)) for own, its in beside if its]
        try:
            return len(pairs) >= 10 and correlation(*zip(*pairs, strict=True)) > 0.6
        except StatisticsError:
            return False

    def has_sentences_of(self, idioms: "Column") -> bool:
        def uses(text: str, form: str) -> bool:
            return len(form) > 2 and looks_like_idiom(form) and uses_idiom(text, form)

        return self.most_beside(idioms.every_cell, uses)

    def is_reading_of(self, sentences: "Column", language: str) -> bool:
        """True for the pinyin, kana or romanisation of another column's sentences."""
        follows = self.name.role == "example" or (self.name.role is None and self.index > sentences.index)
        if not follows or named_target(self.header) not in (None, language):
            return False
        return self.most_beside(sentences.every_cell, partial(reads_sentence, language=language))

    def _counts_rows(self) -> bool:
        """True for 1, 2, 3 and so on, which is a rank even where it is headed "frequency"."""
        numbers = [whole_number(cell) for cell in self.every_cell[:_CELLS_JUDGED]]
        rises = (one is not None and one + 1 == other for one, other in pairwise(numbers))
        return len(numbers) > 3 and all(rises)

    def _is_tags(self, forms: Sequence[str]) -> bool:
        """True for the usual labels, and for a few short texts that many idioms share."""
        idioms = {forms[row] for row in self.cells}
        are_shared = self.mean_words < 3 and len(idioms) >= 3 * len(set(self.texts)) >= 3
        return are_shared or self.most(_is_usual_tags)

    def kind(self, forms: Sequence[str], language: str, definitions_in: str | None) -> str:
        """What most cells are, given each row's headword. "text" is whatever may be a translation."""
        if not self.cells:
            return "empty"
        if self._counts_rows():
            return "row number"
        for kind, pattern in (("date", _DATE), ("number", _NUMBER), ("link", _ADDRESS)):
            if self.most(pattern.fullmatch):
                return kind
        if self.most_beside(forms, lambda cell, form: reads(parts(cell)[0], form, language)):
            return "reading"
        if self.is_cjk and self.most_beside(forms, _is_spelling):
            return "spelling"
        if self.most_beside(forms, uses_idiom) and self.most(_starts_in_cjk):
            return "example"
        if self.is_cjk and prose_language(self.texts).language == definitions_in:
            return "idioms" if self.most(lambda cell: len(fold(parts(cell)[0])) == 4) else "definition"
        if self._is_tags(forms):
            return "tags"
        if self.most_beside(forms, _is_code):
            return "code"
        # Han characters alone, beside a Japanese or Korean idiom, need not be Chinese.
        are_words = self.is_cjk and self.most(lambda cell: len(cell) <= 4 and not script_language(cell))
        return "idioms" if are_words else "text"
