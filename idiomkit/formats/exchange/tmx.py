"""TMX 1.4, for translation memories: one unit for each cleaned translation."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from idiomkit._version import __version__
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.exchange._xml import add_text, write_xml


def write(excerpt: Excerpt, path: Path) -> None:
    languages = {idiom.language for idiom in excerpt.catalogue.idioms.values()}
    root = Element("tmx", version="1.4")
    attributes = {
        "creationtool": "idiomkit",
        "creationtoolversion": __version__,
        "segtype": "phrase",
        "o-tmf": "idiomkit",
        "adminlang": "en",
        "srclang": languages.pop() if len(languages) == 1 else "*all*",
        "datatype": "plaintext",
    }
    header = SubElement(root, "header", attributes)
    add_text(header, "prop", excerpt.signature, type="x-signature")
    lines = [line for line in excerpt.lines() if line.cleaned]
    add_text(header, "prop", excerpt.credits({line.source for line in lines}), type="x-credits")
    body = SubElement(root, "body")
    for line in lines:
        unit = SubElement(body, "tu", srclang=line.language)
        SubElement(unit, "prop", type="x-source").text = line.source
        SubElement(unit, "prop", type="x-role").text = line.role
        for language, text in ((line.language, line.idiom), (line.target, line.cleaned)):
            add_text(SubElement(unit, "tuv", {"xml:lang": language}), "seg", text)
    write_xml(root, path)
