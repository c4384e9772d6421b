"""Making an entry of the fields that a parser found: its senses divided, and its words proofread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from idiomkit.languages.headwords import headword_fault
from idiomkit.ocr.entries.asides import detail_text, without_asides
from idiomkit.ocr.entries.entry import Fields, Parsed, TextBlock
from idiomkit.ocr.entries.examples import read_examples
from idiomkit.ocr.entries.headwords import Names, is_traditional
from idiomkit.ocr.entries.romanisation import count_syllables
from idiomkit.ocr.entries.senses import SenseStyle, read_senses
from idiomkit.ocr.layout.glyphs import Glyph
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.proofing.verdicts import CheckedHeadword, check_headword, check_legible
from idiomkit.ocr.proofing.vote import DOUBTFUL, Sense
from idiomkit.ocr.scripts import is_idiom, reads_as_english

LONGEST_SENSE = 400  # characters; more is prose
_TITLE = re.compile(r"(?:(?:English|Meanings?|Translation|Definition|New [Ww]ords|Vocabulary|Pinyin)\W*)+")
_QUOTED_AND_MORE = re.compile(r"""("[^"]+"|'.+')\W+\w""")
_PRINTED_WITH = re.compile(r"[()（）\[\]/／\d]")  # what a book may print within a headword, beside its marks


@dataclass(frozen=True)
class HeadwordStyle:
    """What a book's headwords are like, against which each is checked."""

    pinyin: bool  # their readings are
    traditional: bool
    idioms: bool  # hardly one is shorter than four characters
    syllabic: bool  # readings have a syllable for each character

    @classmethod
    def of(cls, entries: Sequence[Fields], *, has_pinyin: bool) -> "HeadwordStyle":
        short = sum(len(found.names.form) < 4 for found in entries)
        syllabic = sum(found.syllables == count_syllables(found.romanised) for found in entries)
        traditional = is_traditional(found.names.form for found in entries)
        return cls(has_pinyin, traditional, short < 0.2 * len(entries), syllabic > 0.7 * len(entries))


def proofed(block: TextBlock, found: Fields, headwords: HeadwordStyle, style: SenseStyle) -> Parsed:
    names, verdict = found.names, _verdict(found, headwords)
    repairs = [f"headword: {names.form} -> {verdict.form}"] if verdict.form != names.form else []
    senses: list[Sense] = []
    examples: list[list[Glyph]] = []
    details = []
    for whole in (found.gloss, *found.further_glosses):
        gloss, own_details = without_asides(whole, style.asides)
        details += own_details
        own_senses, own_examples = read_senses(gloss, style, repairs)
        senses += own_senses
        examples += own_examples
    fault = printed_headword_fault(verdict.form, names.language)
    if fault := fault or _gloss_fault(names, senses, refers=any(name == "see_also" for name, _ in details)):
        return Parsed(block, fault=fault)
    for sense in senses:
        if len(own := re.sub(r"\(.*?\)", "", sense.text)) > 12 and not reads_as_english(own):
            sense.add("", 0.3, "this does not look like English")
        if _QUOTED_AND_MORE.match(sense.text):
            sense.add("", 0.3, "the quoted words may be a literal gloss")
    if senses and senses[-1].breaks_off:
        senses[-1].add("", 0.4, "the translation seems to break off")
    if senses and found.warning:
        senses[0].add("", 0.3, found.warning, at=found.gloss[:4])
    if not block.starts:
        block.warnings.append("the headword stands apart from this text")
    entry = Parsed(
        block,
        verdict,
        found.head,
        names.reading or pinyin.without_number(verdict.form, found.romanised),
        senses,
        read_examples([*examples, found.examples], names.language),
        names.spellings,
        list(dict.fromkeys(names.tags)),
        repairs,
    )
    for detail, glyphs in details:
        entry.add_detail(detail, detail_text(glyphs, names.language))
    return entry


def printed_headword_fault(form: str, language: str) -> str | None:
    return headword_fault(_PRINTED_WITH.sub("", form), language)


def _verdict(found: Fields, style: HeadwordStyle) -> CheckedHeadword:
    form = found.names.form
    if found.head[0].cell.exact:
        return CheckedHeadword(form)
    if found.names.language != "zh":
        return check_legible(form, found.head)
    printed = found.romanised if style.pinyin else ""
    verdict = check_headword(form, found.head, printed, traditional=style.traditional, idioms=style.idioms)
    if style.idioms and len(verdict.form) < 3:
        return replace(verdict, risk=0.7, reason="the headword is unusually short for this book")
    lacks_syllables = style.syllabic and 0 < count_syllables(found.romanised) < found.syllables
    if lacks_syllables and not printed and verdict.risk < DOUBTFUL:
        reason = "the headword has more characters than its reading has syllables"
        return replace(verdict, risk=0.4, reason=reason)
    return verdict


def _gloss_fault(names: Names, senses: Sequence[Sense], *, refers: bool) -> str:
    """An idiom may have only a cross-reference, but other CJK without English is a heading or an example."""
    if not senses:
        return "" if refers or is_idiom(names.form) else "no translation was read"
    if any(len(sense.text) > LONGEST_SENSE for sense in senses):
        return "they are prose"
    if len(senses) == 1 and _TITLE.fullmatch(senses[0].text):
        return "they are a heading"
    return ""
