"""Notes in which each idiom is a heading, with all that is said of it below."""

import re
from collections import Counter, defaultdict

from idiomkit.formats.cells.glosses import split_example
from idiomkit.formats.cells.markup import PART, after
from idiomkit.formats.columns.content import is_short_headword, looks_like_idiom, uses_idiom
from idiomkit.formats.columns.names import leading_label, role_of
from idiomkit.formats.columns.rows import Grid
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.tables.typed import BULLET, labelled_grid, plain_lines, split_line
from idiomkit.formats.vetting import bare_form
from idiomkit.languages.script import has_cjk

_HEADING = re.compile(r"^(#{1,6}) +(.+)", re.MULTILINE)
_UNLABELLED = "description"


def _heading(line: str) -> tuple[int, str, str]:
    """Its level, its idiom and the rest. The level of any other line is 0."""
    if (match := _HEADING.match(line)) is None:
        return 0, "", ""
    return len(match[1]), *split_line(after(BULLET, match[2]), spaced=False)


def _texts(idiom: str, lines: list[str]) -> dict[str, str] | None:
    """A section's texts by their labels. None where it lists other idioms, as a chapter does."""
    found: dict[str, list[str]] = defaultdict(list)
    above = ""  # a subheading or a label that stands alone, over the lines that it is for
    examples = found["example"]
    for line in filter(None, lines):
        name, text = above, line
        if line.startswith("#"):
            name, text = line.strip("#:： "), ""
        elif label := leading_label(line):
            name, text = label.name, label.text
        elif examples and not has_cjk(line) and not split_example(examples[-1]).translation:
            examples[-1] += f" {line}"  # its reading or its translation
            continue
        above = name if name == above or not text else ""
        if role_of(name) == "example" or (not name and has_cjk(text[0]) and uses_idiom(text, idiom)):
            name = "example"
        heads = (split_line(cell.strip(), spaced=False)[0] for cell in re.split("[|\t,;]", text))
        if role_of(name) == "idiom" or (not role_of(name) and any(map(looks_like_idiom, heads))):
            return None
        if text:
            found[name or _UNLABELLED].append(text)
    if sum(map(is_short_headword, found[_UNLABELLED])) > 1:  # sayings, with their full stops
        return None
    return {name: PART.join(texts) for name, texts in found.items() if texts}


def headed_grid(file: SourceFile) -> Grid | None:
    """None unless most headings of one level are idioms that have something said of them."""
    if file.name.suffix.lower() in (".csv", ".tsv") or not _HEADING.search(file.text):
        return None
    lines = plain_lines(file)
    headings = (_heading(line) for _, line in lines)
    levels = Counter(level for level, idiom, _ in headings if is_short_headword(idiom))
    own_level = max(levels, key=lambda level: (levels[level], level), default=0)
    sections: list[tuple[str, str, list[str]]] = []
    preface: list[str] = []
    body = preface
    for place, line in lines:
        level, idiom, rest = _heading(line)
        if not 0 < level <= own_level:
            body.append(line)
            continue
        body = [rest]
        if level == own_level and has_cjk(idiom):
            sections.append((place, idiom, body))
    entries = [(place, idiom, _texts(bare_form(idiom), body)) for place, idiom, body in sections]
    described = [texts for _, _, texts in entries if texts]
    is_outline = len(entries) > 1 and all(texts == {} for _, _, texts in entries)
    is_title = len(entries) == 1 and not any(texts.keys() - {_UNLABELLED} for texts in described)
    is_afterword = 2 * len(preface) > len(lines)
    if is_title or is_afterword or not (is_outline or 2 * len(described) > len(entries)):
        return None
    grid = labelled_grid([(place, idiom, texts) for place, idiom, texts in entries if texts is not None])
    grid.refused = [(place, "its section lists other idioms") for place, _, texts in entries if texts is None]
    return grid
