"""Pleco's flashcards. A line of its text file is SIMPLIFIED[TRADITIONAL], pinyin and a definition."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from idiomkit._plural import counted
from idiomkit.dataset.records import SOURCES
from idiomkit.dataset.storage.files import write_file
from idiomkit.errors import InputError
from idiomkit.formats.cards import Card, cards
from idiomkit.formats.cells.glosses import add_gloss, split_example
from idiomkit.formats.cells.markup import PART
from idiomkit.formats.cells.readings import reads
from idiomkit.formats.dictionaries.picking import settle_target
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.vetting import take_headword
from idiomkit.languages import han, pinyin
from idiomkit.languages.script import has_cjk, is_cjk

_NEW_LINE = "\ueab1"  # Pleco formats a definition with characters of the private use area
_FORMATTING = re.compile("\ueac1..|[\uea00-\ueaff]")
_PARTS_OF_SPEECH = ("idiom", "noun", "verb", "adjective", "adverb", "figurative")
_USAGE_LABELS = ("literary", "colloquial", "pejorative", "dialect", "archaic", "derogatory", "dated")
_LABELS = re.compile(rf"(?:(?:{'|'.join(_PARTS_OF_SPEECH + _USAGE_LABELS)}) )+")
# A link's id, its key, that key's pinyin and its text, without formatting: See 27188992难免nan2mian3难免
_LINK = re.compile(r"(?:[Ss]ee(?: also)? )?\d{5,}(?:[^\x00-\x7f]+[a-z][-a-z1-5:/ ]*)?([^\x00-\x7f]+)")
_WITH_TRADITIONAL = re.compile(r"([^[]+)\[([^]]+)\]")
_CHINESE = re.compile(r"[“\"]?[^\x00-\u2e7f][^a-z\u00c0-\u02ff()]*")  # with its punctuation, of either width
_SHORTEST_EXAMPLE = 5  # characters, where no pinyin follows to show that it is one

_Card = tuple[str, tuple[str, ...], str, str, str]  # place, categories, headword, pinyin, definition


def _text_cards(file: SourceFile) -> Iterator[_Card]:
    category = ""
    for place, line in file.lines():
        if line.startswith("//"):
            category = line[2:].strip()
        elif line.strip() and not line.startswith("#"):
            headword, reading, definition, *_ = *line.split("\t", 2), "", ""
            yield place, (category,), headword.strip(), reading.strip(), definition


def _xml_cards(file: SourceFile) -> Iterator[_Card]:
    with file.damage_named("Pleco file"):
        root = ElementTree.fromstring(file.text.lstrip())
    for number, card in enumerate(root.iter("card"), 1):
        headwords = sorted(card.iter("headword"), key=lambda each: each.get("charset") == "tc")
        categories = tuple(each.get("category", "") for each in card.iter("catassign"))
        reading, definition = card.findtext("entry/pron", ""), card.findtext("entry/defn", "")
        headword = PART.join(each.text or "" for each in headwords)
        yield f"card {number}", categories, headword, reading, definition.replace("\n", _NEW_LINE)


def _with_whole_traditional(headword: str) -> str:
    """Pleco may write a dash for each character that both scripts share."""
    if (match := _WITH_TRADITIONAL.fullmatch(headword)) and len(match[1]) == len(match[2]):
        pairs = zip(match[1], match[2], strict=True)
        return f"{match[1]}[{''.join(shared if own in '-－' else own for shared, own in pairs)}]"
    return headword


def _without_labels(item: Item, text: str) -> str:
    """Give the item the usage labels that a text starts with."""
    if (labels := _LABELS.match(text)) is None:
        return text
    item.tags += tuple(label for label in labels[0].split() if label in _USAGE_LABELS)
    return text[labels.end() :]


def _senses(item: Item, definition: str) -> list[str]:
    """The lines of a definition, with "1 ... 2 ..." taken apart and their labels taken off."""
    senses, number = [], 1
    is_numbered = re.search(f"[ {_NEW_LINE}]2 ", definition)
    for line in (" ".join(_FORMATTING.sub("", line).split()) for line in definition.split(_NEW_LINE)):
        line = _without_labels(item, line)
        if not line.startswith(f"{number} ") or (number == 1 and not is_numbered):
            senses.append(line)
            continue
        while line.startswith(mark := f"{number} "):
            sense, *rest = re.split(f" (?={number + 1} )", line.removeprefix(mark), maxsplit=1)
            senses.append(_without_labels(item, sense))
            line, number = "".join(rest), number + 1
    return senses


def _starts_example(sense: str, run: re.Match[str]) -> bool:
    """False for Chinese that a gloss only mentions."""
    before, after = sense[: run.start()], sense[run.end() - 1 :].split()
    if not before.endswith(" ") or before.count("(") > before.count(")"):
        return False
    return sum(map(is_cjk, run[0])) >= _SHORTEST_EXAMPLE or pinyin.tone_count(" ".join(after[:2])) > 0


def _add_definition(item: Item, definition: str) -> None:
    """Pleco's own dictionary runs each sense on into its examples."""
    senses = []
    for linked in _senses(item, definition):
        item.see_also += tuple(_LINK.findall(linked))
        sense = _LINK.sub("", linked).strip()
        starts = [run.start() for run in _CHINESE.finditer(sense) if _starts_example(sense, run)]
        gloss, *examples = (sense[start:end].strip() for start, end in pairwise([0, *starts, len(sense)]))
        if gloss.endswith(":") or has_cjk(gloss[:1]):
            gloss, examples = sense, []
        item.examples += tuple(map(split_example, examples))
        senses.append(gloss)
    add_gloss(item, PART.join(senses))


def read(file: SourceFile) -> Listing:
    listing = Listing()
    found = _xml_cards(file) if file.text.lstrip().startswith("<") else _text_cards(file)
    for place, categories, headword, reading, definition in found:
        item = Item(place, "", language=file.language or "zh", tags=categories)
        take_headword(item, _with_whole_traditional(headword))
        if not definition and not reads(reading, item.form, item.language):
            reading, definition = "", reading
        item.reading = reading or item.reading
        _add_definition(item, definition)
        listing.items.append(item)
    settle_target(file, listing)
    return listing


def _line(card: Card, licensed: dict[str, str]) -> str:
    written = card.idiom.form
    simplified = written if han.convert(written, "s2tw") != written else han.convert(written, "t2s")
    forms = (written, *card.idiom.aliases)
    given = (form for form in forms if form != simplified == han.convert(form, "t2s"))
    traditional = next(given, han.convert(simplified, "s2tw"))
    if len(meanings := card.meanings) > 1:
        meanings = [f"{number} {text}" for number, text in enumerate(meanings, 1)]
    licences = (f"Licence: {credit}" for name, credit in licensed.items() if name in card.credited)
    lines = (" ".join(_FORMATTING.sub("", line).split()) for line in (*meanings, *card.details(), *licences))
    return f"{simplified}[{traditional}]\t{card.reading}\t{_NEW_LINE.join(lines)}\n"


def write(excerpt: Excerpt, path: Path) -> None:
    idioms = excerpt.catalogue.idioms
    chinese = {key: idiom for key, idiom in idioms.items() if idiom.language == "zh"}
    if idioms and not chinese:
        raise InputError(
            "Pleco is for Chinese, and there is no Chinese idiom to write. Export anki or yomitan."
        )
    if others := len(idioms) - len(chinese):
        excerpt.notes.append(f"Pleco is for Chinese, so {counted(others, 'other idiom')} had to be left out.")
    excerpt.catalogue.idioms = chinese
    shown = cards(excerpt)
    category = " ".join(excerpt.dataset.title.split())
    licensed = {each.name: each.credit for each in excerpt.dataset.read(SOURCES) if each.licence}
    write_file(path, f"//{category}\n" + "".join(_line(card, licensed) for card in shown))
