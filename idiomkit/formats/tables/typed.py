"""Lists as people type them: an idiom, any kind of gap, and whatever they have to say of it."""

import re
from itertools import pairwise

from idiomkit.formats.cells.markup import PART, after, plain_text
from idiomkit.formats.cells.readings import GAP, split_reading
from idiomkit.formats.columns.names import leading_label
from idiomkit.formats.columns.rows import MAX_COLUMNS, Grid
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import bare_form
from idiomkit.languages.script import has_cjk, is_cjk, script_language

BULLET = re.compile(r"[-*•+]\s+|[(（]?\d{1,6}(?:[.)）、．]\s*|\s+)")
_BRACKETS = re.compile(r"\s*[(（\[［【][^()（）\[\]［］【】]{1,200}[)）\]］】]")
_HANJA_GAP = r"(?<=[가-힣])\s(?=[㐀-鿿\uf900-\ufaff]{2})|(?<=[㐀-鿿\uf900-\ufaff]{2})\s(?=[가-힣])"
_BREAK = re.compile(
    rf"[\t:：=|–—(（\[［【]|(?<=】)|\s-+\s|\s\s|{_HANJA_GAP}|[，,\s](?=比喻|形容|原指)"
    r"|[\s,，;；-]{1,20}(?=[(（\"'“A-Za-z\d\u00c0-\u10ff\u1e00-\u1eff])"
)
_GAP_IN_CJK = re.compile(r"(?<=\S{4})\s(?=\S{3})")
_AFTER_CJK = re.compile(rf"[:\t]|{_HANJA_GAP}|(?<=[^\x00-\u02ff])\s[\s—–-]{{0,20}}(?=[A-Za-z])")
_BEFORE_LABEL = re.compile(r"(?<=\s)(?=\w{1,20}[:：])|(?=【)")
_ORNAMENT = re.compile(r"^>\s*|^```.*|^[-*_=|: ]*$")  # a quotation's mark, a fence or a rule
# Blocks of HTML, a closing tag, a command with a backslash, a brace, or @@@LINK
_NOT_PLAIN = re.compile(rf"{PART}|[<\[]/[\w*]*[>\]]|\\[a-z]|[{{}}]|^@")
_IDIOM_CHARS = 600  # how far into a line its idiom may reach
_LINES_JUDGED = 400
_LONGEST_BRACKETED_TAG = 4  # characters, as in (fig.); a longer text in brackets is a translation


def split_line(line: str, *, spaced: bool) -> tuple[str, str]:
    """The idiom, with any brackets that belong to it, and the rest."""
    if len(line) > 2 and line[0] == line[-1] == '"':
        line = line[1:-1]
    head = line[:_IDIOM_CHARS]
    start = next((place for place, char in enumerate(head) if is_cjk(char) or char in "【「"), 0)
    if start and line[start - 1] in GAP and bare_form(line[start:]):  # the translation comes first
        return line[start:], line[:start].strip(GAP)
    gaps = [_BREAK.search(head, 1), _GAP_IN_CJK.search(head) if spaced else None]
    end = min((gap.start() for gap in gaps if gap), default=len(line))
    while (brackets := _BRACKETS.match(head, end)) and bare_form(line[: brackets.end()]):
        end = brackets.end()
    if brackets:
        inner, beyond = brackets[0].strip()[1:-1], line[brackets.end() :]
        if bare_form(inner + beyond):
            return line, ""  # brackets inside the idiom, for vetting to name
        if not beyond and not has_cjk(inner) and len(inner) > _LONGEST_BRACKETED_TAG:
            return line[:end], inner  # the translation is in brackets
    return line[:end], line[end:].lstrip(GAP)


def _cells(idiom: str, rest: str) -> list[str]:
    if all(len(word) == len(idiom) and has_cjk(word) for word in rest.split()):
        return [idiom, *rest.split()]  # several idioms to a line, or several spellings
    reading, definition = split_reading(rest, idiom, "zh") if has_cjk(rest) else ("", "")
    if reading and has_cjk(definition[:1]):
        return [idiom, reading, *_AFTER_CJK.split(definition, maxsplit=1)]
    if has_cjk(rest[:1]) and "\n" not in rest:  # a reading or a definition, then perhaps a translation
        return [idiom, *_AFTER_CJK.split(rest, maxsplit=2)]
    return [idiom, rest]


def _entries(lines: list[tuple[str, str]]) -> list[tuple[str, str, list[str]]]:
    """Each idiom's place and text, and what follows it. That may take several lines, if most idioms' does."""
    sample = [line for _, line in lines[:_LINES_JUDGED] if has_cjk(line[:4])]
    # Korean has spaces between its words, and a scan may have them between any two characters.
    gapped = sum(script_language(line[:4]) != "ko" and bool(_GAP_IN_CJK.search(line[:30])) for line in sample)
    spaced = 2 * gapped > len(sample)

    def goes_on(line: str) -> bool:
        if label := leading_label(line):
            return label.role != "idiom"
        starts_entry = has_cjk(line[:4]) or bare_form(split_line(line, spaced=spaced)[0])
        return line[:1] not in "#" and not starts_entry

    pairs = pairwise(line for _, line in lines[:_LINES_JUDGED] if not line.startswith("#"))
    followed = [goes_on(below) for line, below in pairs if line and not goes_on(line)]
    in_blocks = 2 * sum(followed) > len(followed) + (len(followed) > 1)
    entries: list[tuple[str, str, list[str]]] = []
    for place, line in lines:
        if in_blocks and entries and has_cjk(entries[-1][1]) and goes_on(line):
            entries[-1][2].append(line)
        elif line.startswith("#") or not has_cjk(line[:_IDIOM_CHARS]):
            entries.append((place, line, []))
        else:
            label = leading_label(line)
            idiom, rest = split_line(label.text if label and label.role == "idiom" else line, spaced=spaced)
            entries.append((place, idiom, [rest] if rest else []))
    return entries


def _labelled(lines: list[str]) -> dict[str, str]:
    """Texts such as "拼音：... 释义：..." by their labels. What has none is under the empty one."""
    found: dict[str, list[str]] = {"": []}
    for line in lines:
        name = ""
        for piece in _BEFORE_LABEL.split(line):
            if label := leading_label(piece):
                name, piece = label.name, label.text + " "
            found.setdefault(name, []).append(piece)
        found[name].append("\n")
    return {name: "".join(pieces).strip() for name, pieces in found.items()}


def plain_lines(file: SourceFile) -> list[tuple[str, str]]:
    lines = ((place, after(BULLET, plain_text(line).strip())) for place, line in file.lines())
    return [(place, _ORNAMENT.sub("", line)) for place, line in lines]


def labelled_grid(entries: list[tuple[str, str, dict[str, str]]]) -> Grid:
    """A column for each label, from each entry's place, idiom and texts by label."""
    names = list(dict.fromkeys(name for _, _, texts in entries for name in texts))[: MAX_COLUMNS - 1]
    rows = [(place, [idiom, *(texts.get(name, "") for name in names)]) for place, idiom, texts in entries]
    return Grid([*rows], ["idiom", *names])


def typed_grid(file: SourceFile) -> Grid:
    lines = plain_lines(file)
    marked = {place: line for place, line in lines if _NOT_PLAIN.search(line) and not line.startswith("#")}
    grid = _plain_grid([(place, line) for place, line in lines if place not in marked])
    grid.refused = [(place, "it has the markup of a format that is not read") for place in marked]
    return grid


def _plain_grid(lines: list[tuple[str, str]]) -> Grid:
    entries = [entry for entry in _entries(lines) if entry[1]]
    fields = [(place, idiom, _labelled(rest)) for place, idiom, rest in entries]
    if 2 * sum(len(texts) > 1 for _, _, texts in fields) <= len(entries):
        return Grid([(place, _cells(idiom, "\n".join(rest))) for place, idiom, rest in entries])
    return labelled_grid(fields)
