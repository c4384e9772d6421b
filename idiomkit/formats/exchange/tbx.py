"""TBX-Basic, for termbases, in the 2008 edition that translators' tools read: one concept an idiom."""

from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from idiomkit.dataset.names import digest
from idiomkit.formats.cards import Card, cards_in, credits, note_left_out
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.exchange._xml import add_text, write_xml


def _add_term(language: Element, text: str) -> Element:
    add_text(group := SubElement(language, "tig"), "term", text)
    add_text(group, "termNote", "other", type="partOfSpeech")
    return group


def _add_concept(body: Element, cards: list[Card]) -> None:
    first, idiom = cards[0], cards[0].idiom
    concept = SubElement(body, "termEntry", id=f"i{digest(idiom.id, 16)}")
    add_text(concept, "descrip", ", ".join(first.tags), type="subjectField")
    add_text(concept, "note", first.note)
    add_text(concept, "note", first.citation and f"Origin: {first.citation}")
    term = _add_term(SubElement(concept, "langSet", {"xml:lang": idiom.language}), idiom.form)
    add_text(term, "termNote", "phrase", type="termType")
    for text in dict.fromkeys(example.text for card in cards for example in card.examples):
        add_text(term, "descrip", text, type="context")
    add_text(term, "note", first.reading and f"Reading: {first.reading}")  # TBX-Basic has no category for it
    for card in cards:
        language = SubElement(concept, "langSet", {"xml:lang": card.target})
        add_text(language, "note", card.literal and f"Literally: {card.literal}")
        for place, (text, source) in enumerate((card.translations | card.machine).items()):
            term = _add_term(language, text)
            status = "preferredTerm" if place == 0 and card.translations else "admittedTerm"
            add_text(term, "termNote", f"{status}-admn-sts", type="administrativeStatus")
            add_text(term, "admin", source, type="source")
            add_text(term, "note", "Machine translation" if text in card.machine else "")


def write(excerpt: Excerpt, path: Path) -> None:
    shown = [card for catalogue in excerpt.catalogues for card in cards_in(excerpt, catalogue)]
    note_left_out(excerpt, shown)
    root = Element("martif", {"type": "TBX", "xml:lang": shown[0].idiom.language})
    header = SubElement(root, "martifHeader")
    about = SubElement(header, "fileDesc")
    add_text(SubElement(about, "titleStmt"), "title", excerpt.dataset.title)
    origin = SubElement(about, "sourceDesc")
    add_text(origin, "p", f"idiomkit, {excerpt.signature}")
    add_text(origin, "p", credits(excerpt, shown))
    add_text(SubElement(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body, concepts = SubElement(SubElement(root, "text"), "body"), defaultdict(list)
    for card in shown:
        concepts[card.idiom.id].append(card)
    for cards in concepts.values():
        _add_concept(body, cards)
    write_xml(root, path)
