"""Take out of a gloss what translates nothing: a literal gloss, a remark, a source or a cross-reference."""

import re
from collections.abc import Sequence

from idiomkit.languages.script import tidy
from idiomkit.ocr.entries.examples import joined_text
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.overrides import Aside, Detail
from idiomkit.ocr.scripts import CJK, is_idiom, letters, script_of, shape

FULL_WIDTH = str.maketrans(",;()!?", "，；（）！？")
REFERS = re.compile(
    r"(?i:see(?:\salso)?|cf\.?|compare|same\sas)|[参參]?\n?[见見]|[参參][看照]|[也亦又]\n?作|同|[→☞]"
)

_WIDE = r"[^\x00-\u2e7f。]"  # a CJK character or mark
_IDIOMS = rf'[\s:"]*({_WIDE}(?:{_WIDE}|(?:[",;/\s]|or\b|and\b)+(?={_WIDE}))*)"?'
_LIT, _FIG = "(?i:lit(?:eral|erally)?)", "(?i:fig(?:urative|uratively)?)"
_LIT_LABEL = rf"(?:[(\[<]{_LIT}\.?[)\]>]:?|\b(?i:lit)\.[,:]?|\b{_LIT}(?:\s?:|(?=\s[\"']))|^\W*{_LIT},)"
_FIG_LABEL = rf"(?:[(\[<]{_FIG}\.?[)\]>]:?|\b(?i:fig)\.[,:]?|\b{_FIG}\s?[:,])"
_END_OF_SENSE = r"(?:;|—|\s[–-]\s|\.\s(?=[A-Z])|(?=[①-⓿]|\s\d[.)]\s)|$)"
REFERENCES = (
    # gild the lily (see 多此一举)
    Aside("see_also", rf"[(\[](?:{REFERS.pattern}){_IDIOMS}[^()\[\]]{{0,30}}[)\]]"),
    # 见“多此一举”
    Aside("see_also", rf"(?<![^\s.;,])[(\[【]?(?:{REFERS.pattern})[)\]】]?{_IDIOMS}(?:\s*$|[.;。])"),
)
_USUAL = (
    *REFERENCES,
    # (lit. draw a snake and add feet) gild the lily
    Aside("literal", rf'[(\[]{_LIT}(?:[.,:]+\s?|\s(?="))((?:[^()\[\]]|\([^()]*\))+)[)\]]'),
    # (lit) draw a snake; add feet to it; (fig) gild the lily
    Aside("literal", rf"{_LIT_LABEL}(.+?){_FIG_LABEL}"),
    # gild the lily; lit. draw a snake and add feet
    Aside("literal", rf'{_LIT_LABEL}\s*("[^"]+"|.+?{_END_OF_SENSE})'),
    # gild the lily. [Said of a writer.]
    Aside("note", r'\[([A-Z][^][]*\s[^][]*[.!?]"?)\]'),
    Aside("note", r'(?<=[.!?]\s)\(([A-Z][^()]*\s[^()]*[.!?]"?)\)'),
    # 比喻做多余的事。gild the lily
    Aside("note", rf"^\s*({_WIDE}[^A-Za-z]{{4,}}。)(?=[^A-Za-z]*[A-Za-z])"),
    # gild the lily ——《战国策》
    Aside("citation", r"(?<![^\s—(])\(?(?:语出|出自|[Ff]rom)?\s?(《[^《》]+》)\)?[.。\s]*$"),
)


def find_aside(glyphs: list[Glyph], aside: Aside) -> re.Match[str] | None:
    """A literal gloss is none if there is no other."""
    text = text_of(glyphs)
    for match in re.finditer(aside.pattern, text, re.DOTALL):
        if aside.detail == "literal" and not re.search(
            "[A-Za-z]{2}", text[: match.start()] + text[match.end() :]
        ):
            continue
        if aside not in REFERENCES or _refers(match):
            return match
    return None


def _refers(match: re.Match[str]) -> bool:
    """False for a sense or an example that only looks like one, as in "to see 看见" and 见到你很高兴。"""
    before, label = match.string[: match.start()], match.string[match.start() : match.start(1)].strip()
    if re.search(r'(?i)[(\[【:"]|also|cf', label):
        return True
    if label.isascii() and re.search("[a-z] $", before):
        return False
    may_be_sentence = shape(label) == CJK or match[0].endswith("。")
    return is_idiom(letters(match[1])) or not may_be_sentence


def without_asides(
    gloss: list[Glyph], taught: Sequence[Aside]
) -> tuple[list[Glyph], list[tuple[Detail, list[Glyph]]]]:
    """The rest of a gloss, and its details."""
    details = []
    for aside in (*taught, *_USUAL):
        if match := find_aside(gloss, aside):
            details.append((aside.detail, gloss[slice(*match.span(1))]))
            gloss = _closed_up(gloss[: match.start()], gloss[match.end() :])
    return gloss, details


def _closed_up(before: list[Glyph], after: list[Glyph]) -> list[Glyph]:
    """Two texts without the marks that only set off what stood between them."""
    if not re.search(r"\w", text_of(before)):
        return after[len(after) - len(text_of(after).lstrip(" \n,;:.—–-→➔")) :]
    if not re.search(r"\w", text_of(after)):
        return before[: len(text_of(before).rstrip(" \n,;:—–-"))]
    return before + after


def detail_text(glyphs: list[Glyph], language: str) -> str:
    text = tidy(joined_text(glyphs))
    if script_of(shape(text)) == "cjk" and language != "ko":
        return re.sub(rf"(?<={_WIDE}) (?=[^ -~])", "", text.translate(FULL_WIDTH))
    return re.sub(r"""^["'(\[]([^"()\[\]]*?)[.,]?["')\]]$""", r"\1", text.strip(" ,;:—–-").removesuffix("."))
