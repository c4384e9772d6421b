"""From a table's rows to items. Every file that holds a table comes through here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from statistics import mode

from idiomkit._plural import counted
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import Example
from idiomkit.errors import InputError
from idiomkit.formats.accounting import lost_words
from idiomkit.formats.cells.glosses import LITERAL, NOTHING, add_detail, add_gloss, split_example
from idiomkit.formats.cells.markup import PART, after, parts, plain_text
from idiomkit.formats.cells.readings import split_reading
from idiomkit.formats.columns.content import Column, are_strays, looks_like_idiom
from idiomkit.formats.columns.exported import is_export, read_export
from idiomkit.formats.columns.header import SEARCH_ROWS, Cells, find_top
from idiomkit.formats.columns.idioms import NoIdiomsError
from idiomkit.formats.columns.judging import judge_columns
from idiomkit.formats.columns.languages import mixed_row_language
from idiomkit.formats.columns.names import engine_named, role_of
from idiomkit.formats.columns.plan import Plan
from idiomkit.formats.columns.wanted_sheet import WANTED, filled_rows
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.spreadsheets import whole_number
from idiomkit.formats.vetting import take_headword
from idiomkit.languages import han, japanese, language_code
from idiomkit.languages.identify import own_language
from idiomkit.languages.script import ZERO_WIDTH, script_language
from idiomkit.languages.targets import DEFAULT_TARGET, find_target

PlacedRow = tuple[str, Cells]  # a row's place in the file, and its cells

MAX_COLUMNS = 256
_TEXT_USES = ("translation", "spelling", "literal", "note", "citation", "example", "example translation")
_KANJI_AND_KANA = re.compile("^([^ぁ-ヿ]{4,})([ぁ-ゖー]{4,})$")


@dataclass
class Grid:
    """A table as its file holds it."""

    rows: list[PlacedRow]
    names: list[str] | None = None  # the header, where the format keeps it apart; empty if it has none
    title: str = ""  # which of the file's tables it is
    notes: list[str] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # the rows that have no cells to give


def _trim(cell: str) -> str:
    return cell.strip().strip(ZERO_WIDTH).strip()


def _plain_cells(cells: Cells) -> list[str]:
    """Without their markup, and without the headword that a dictionary's article starts with."""
    first, *others = (_trim(plain_text(cell)) for cell in cells)
    return [first, *(cell.removeprefix(first + PART) if first else cell for cell in others)]


def _is_comment(cells: Cells) -> bool:
    """A hash sign starts a comment, unless it heads a column of row numbers or is a cell of data."""
    are_data = (role_of(_trim(cell)) or looks_like_idiom(cell) for cell in cells[1:])
    return cells[0].startswith("#") and not any(are_data)


def _under_header(grid: Grid, chosen: Iterable[str] = ()) -> Grid:
    """The table with its header apart, and a note on each kind of row that is no data."""
    filled = [(place, cells) for place, cells in grid.rows if any(map(_trim, cells))]
    rows, notes = [row for row in filled if not _is_comment(row[1])], list(grid.notes)
    if len(rows) < len(filled):
        notes.append(f"Passed over {counted(len(filled) - len(rows), 'comment')}.")
    if grid.names is not None:
        return replace(grid, rows=rows, notes=notes)
    top = [[_trim(plain_text(cell)) for cell in cells[:MAX_COLUMNS]] for _, cells in rows[:SEARCH_ROWS]]
    titles, has_header = find_top(top, list(chosen))
    if titles:
        shown = (f'{rows[row][0]} ("{" ".join(" ".join(top[row]).split())[:30]}")' for row in range(titles))
        notes.append(f"Took {counted(titles, 'row')} as a title: {', '.join(shown)}.")
    body = rows[titles + has_header :]
    if has_header:
        body = [row for row in body if row[1] != rows[titles][1]]
        repeats = len(rows) - titles - 1 - len(body)
        more = f", and {repeats:,} more like it" if repeats else ""
        notes.append(f"Took {rows[titles][0]} as the header{more}.")
    return replace(grid, rows=body, names=top[titles] if has_header else [], notes=notes)


def _are_idioms_alone(cells: Cells) -> bool:
    """True for several different idioms of one script, unlike an idiom with its spelling or reading."""
    same_script = len(set(map(script_language, cells))) == 1
    different = len({han.shared_form(cell) for cell in cells}) > 0.9 * len(cells)
    typical = sum(len(cell) == 4 for cell in cells) > 0.7 * len(cells)
    return all(map(looks_like_idiom, cells)) and same_script and different and typical


def _spread_out(rows: list[PlacedRow]) -> list[PlacedRow]:
    """One idiom a row, where a list has several to a line and nothing else."""
    lines = [[part for cell in cells for part in cell.split("、") if part] for _, cells in rows]
    if 2 * sum(len(cells) > 2 and _are_idioms_alone(cells[:50]) for cells in lines[:50]) < len(lines[:50]):
        return rows
    return [
        (f"{place} cell {number}", [cell])
        for (place, _), cells in zip(rows, lines, strict=True)
        for number, cell in enumerate(cells, 1)
    ]


def _length(cells: Cells) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def too_many_cells(cells: Cells, columns: int) -> str:
    return f"it has {_length(cells)} cells for {columns} columns; quote text that holds a separator"


def _width(names: Cells, rows: Sequence[PlacedRow]) -> int:
    """How many columns a table has. A nameless cell that hardly any row has is a stray, and makes none."""
    # A title over a plain list is no header, so it says nothing about the width of the rows.
    most = len(names) if sum(map(bool, names)) > 1 else MAX_COLUMNS
    lengths = [_length(cells) for _, cells in rows] or [0]
    usual = max(_length(names), mode(lengths))
    has_strays = usual > 1 and are_strays(sum(length > usual for length in lengths), len(rows))
    return min(usual, most) if has_strays else most


def _read_grid(grid: Grid, file: SourceFile) -> Listing:
    grid = _under_header(grid, filter(None, (file.idiom_column, *file.translation_columns)))
    names = grid.names or []
    if is_export(names):
        return read_export(names, grid.rows, file)
    rows: list[PlacedRow] = [(place, _plain_cells(cells)) for place, cells in grid.rows]
    if not names and not file.idiom_column:
        rows = _spread_out(rows)
    listing, body = Listing(notes=grid.notes), []
    if WANTED in map(str.lower, names):
        rows = filled_rows(names, rows, listing)
    width = _width(names, rows)
    for place, cells in rows:
        if any(cells[width:]):
            listing.refused.append((place, too_many_cells(cells, width)))
        else:
            body.append((place, cells))
    if body:
        by_column = zip_longest(names[:width], *(cells[:width] for _, cells in body), fillvalue="")
        columns = [Column(index, name, cells) for index, (name, *cells) in enumerate(by_column)]
        plan = judge_columns(columns, file)
        listing.notes.append(plan.describe(columns))
        for place, cells in body:
            _Row(place, cells, plan, file).read(listing)
    return listing


def read_tables(grids: Sequence[Grid], file: SourceFile) -> Listing:
    """Read each of a file's tables that holds idioms."""
    whole, errors = Listing(), []
    for grid in grids:
        whole.refused += grid.refused
        try:
            whole.extend(_read_grid(grid, file))
        except NoIdiomsError as error:
            errors.append(error)
            size = counted(len(grid.rows), "row")
            whole.notes.append(f"Left out {grid.title}, of {size}: no idiom column.")
    if errors and not whole.items:
        raise InputError(str(errors[0]))
    return whole


class _Row:
    def __init__(self, place: str, cells: Cells, plan: Plan, file: SourceFile) -> None:
        self.place, self.cells, self.plan, self.file = place, cells, plan, file

    def _cell(self, column: Column) -> str:
        text = self.cells[column.index] if column.index < len(self.cells) else ""
        return "" if text.lower() in NOTHING else text

    def _texts(self, use: str) -> list[str]:
        return [part for column in self.plan.uses[use] for part in parts(self._cell(column))]

    def _read_cells(self) -> list[str]:
        """Those whose words must all end in the row's items. The plan names the columns that are not read."""
        used = (column for use in _TEXT_USES for column in self.plan.uses[use])
        return [self._cell(column) for column in (self.plan.idiom, *used)]

    def _first(self, use: str) -> str:
        return next(iter(self._texts(use)), "")

    def _add_details(self, item: Item, listing: Listing) -> None:
        item.reading = self._first("reading") or item.reading
        item.spellings += tuple(filter(None, self._texts("spelling")))
        item.tags = tuple(tag for text in self._texts("tags") for tag in re.split("[,;，、|]", text))
        for text in self._texts("literal"):
            add_detail(item, "literal", after(LITERAL, text))
        for text in self._texts("citation"):
            add_detail(item, "citation", text)
        for text in self._texts("note"):
            reading, rest = ("", text) if item.reading else split_reading(text, item.form, item.language)
            item.reading = item.reading or reading
            add_detail(item, "note", rest)
        pairs = zip_longest(self._texts("example"), self._texts("example translation"), fillvalue="")
        examples = (Example(text, other) if other else split_example(text) for text, other in pairs if text)
        item.examples = tuple(examples)
        item.frequency = whole_number(count := self._first("frequency"))
        if count and item.frequency is None:
            warning = f'the frequency "{count}" is no whole number, so it is left out'
            listing.warnings.append((self.place, warning))

    def _engines(self, translations: Column) -> Iterator[str | None]:
        """For each of the row's translations, the engine that the row or the column names for it, if any."""
        if not self.plan.uses["engine"]:
            yield self.plan.engines.get(translations.index)
        for column in self.plan.uses["engine"]:
            for name in parts(self._cell(column)):
                human = column.name.role == "source" or role_of(name) == "translation" or not name
                yield engine_named(name, self.file.engines) or (None if human else slug(name))

    def _add_translations(self, item: Item, column: Column) -> None:
        cell, engines = self._cell(column), list(self._engines(column))
        for engine, text in zip(engines, parts(cell) if len(engines) > 1 else [cell], strict=False):
            if engine := engine or self.file.engine:
                item.machine[engine] = (*item.machine.get(engine, ()), *filter(None, parts(text)))
            else:
                add_gloss(item, text)

    def _language(self) -> str | None:
        """In a list of several languages, a row's own script, reading or characters tell which is its."""
        if named := self._first("language"):
            return language_code(named)
        if self.file.language and not self.plan.mixed:
            return self.file.language
        cell = self._cell(self.plan.idiom)
        if own := own_language(cell):
            return own
        if self.plan.language != "zh" and not self.plan.mixed:
            return self.plan.language
        beside = [self._first("reading")]
        if "ja" not in self.plan.targets.values():  # a typed list has its readings among the translations
            beside += (text.partition(" ")[0] for text in self._texts("translation"))
        if any(map(japanese.is_kana, beside)):
            return "ja"
        return mixed_row_language(self.file, cell, self._first("reading")) if self.plan.mixed else "zh"

    def read(self, listing: Listing) -> None:
        """Add an item for each target. The details go with that of the import's own, if there is one."""
        plan, named_target = self.plan, self._first("target")
        if (language := self._language()) is None:
            reason = f'the language "{self._first("language")}" is none of zh, ja and ko'
            listing.refused.append((self.place, reason))
            return
        row_target = find_target(named_target) if named_target else None
        if named_target and not row_target:
            listing.refused.append((self.place, f'the target "{named_target}" is no language'))
            return
        targets = {column: row_target or plan.targets[column.index] for column in plan.uses["translation"]}
        wanted = self.file.target or DEFAULT_TARGET
        first = Item(self.place, "", language=language)
        first.target = wanted if wanted in targets.values() else next(iter(targets.values()), wanted)
        headword = self._cell(plan.idiom)
        take_headword(first, _KANJI_AND_KANA.sub(r"\1(\2)", headword) if plan.glued else headword)
        self._add_details(first, listing)
        items = {first.target: first}
        for column, target in targets.items():
            if target not in items and self._cell(column):
                items[target] = Item(self.place, first.form, language=language, target=target)
                items[target].reading = first.reading
            if target in items:
                self._add_translations(items[target], column)
        if lost := lost_words(self._read_cells(), list(items.values())):
            listing.refused.append((self.place, f'no field is for "{" ".join(lost[:5])}"'))
        else:
            listing.items += items.values()
