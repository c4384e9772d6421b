"""The labels that models put on their translations, as in "**Idiomatic:** He gilded the lily."

A sentence may open in the same way, as in "He said: ...". So an opening is cut only where its words, its
markup or the rest of its list show it to be a label.
"""

import re
from collections.abc import Sequence

_COLON = re.compile("[:：]")
_WORDS = r"[^\W_][\w'’/&-]*(?: [\w'’/&()-]+){0,4}"
# "Literal: ", "**Literal:** ", "*Literal* - ", "(Literal) ", or "### Literal" with nothing after it
_OPENING = re.compile(
    rf"[#*_ ]*(?P<bracket>[(\[])?(?P<words>{_WORDS})(?(bracket)[)\]])"
    r"(?P<end>[*_]* ?[:：][*_]*|[*_]* [-–—] |[*_]*$|(?(bracket)[*_]* |(?!)))\s*"
)
_CLOSING = re.compile(rf" [*_]*[(\[](?P<words>{_WORDS})[)\]][*_]*$")  # " *(more formal)*"
_STYLE = (
    r"(?:literal|idiomatic|figurative|metaphorical|(?:in)?formal|casual|colloquial|conversational|literary"
    r"|poetic|concise|succinct|humorous|playful|creative|explanatory|neutral|natural|direct|standard"
    r"|translation|version|option|alternative)"
)
# "Literal", "More formal", "Casual/colloquial", "Option 2"
_NAMES_A_STYLE = re.compile(rf"(?:(?:more|most|very|and|\d+|{_STYLE})\W+)*{_STYLE}(?: \d+)?\)?", re.I)
# "He said", "My mother always told me"
SPEECH = re.compile(r"(?:[\w'’]+ ){1,3}(?:said|says|told|asked|replied|answered|wrote)(?: \w+){0,2}:?", re.I)


def _has_sources_colon(opening: re.Match[str], source: str) -> bool:
    """True where the source has a colon, and the translation would have none without its opening."""
    return bool(_COLON.search(source)) and not _COLON.search(opening.string, opening.end())


def _is_label(opening: re.Match[str], source: str) -> bool:
    """True where the opening alone shows it."""
    if _NAMES_A_STYLE.fullmatch(opening["words"]):
        return True
    has_bold_colon = opening["end"].endswith((":**", "：**"))
    return has_bold_colon and not _has_sources_colon(opening, source)


def _opening(text: str) -> re.Match[str] | None:
    opening = _OPENING.match(text)
    if opening and SPEECH.fullmatch(opening["words"]):
        return None
    return opening


def _are_all_labels(openings: Sequence[re.Match[str] | None], source: str) -> bool:
    """True for a list in which every item has its own opening, and one is a label or all are in bold."""
    found = [opening for opening in openings if opening and opening.end() < len(opening.string)]
    if len(openings) < 2 or len({opening["words"] for opening in found}) < len(openings):
        return False
    if any(_is_label(opening, source) for opening in found):
        return True
    return all("**" in opening["end"] and not _has_sources_colon(opening, source) for opening in found)


def without_labels(texts: Sequence[str], source: str) -> list[str]:
    """The translations of `source` in one reply, given with their markup, less the label of each."""
    openings = [_opening(text) for text in texts]
    is_labelled_list = _are_all_labels(openings, source)
    bare = []
    for text, opening in zip(texts, openings, strict=True):
        if opening and opening.end() < len(text) and (is_labelled_list or _is_label(opening, source)):
            text = text[opening.end() :]
        closing = _CLOSING.search(text)
        if closing and _NAMES_A_STYLE.fullmatch(closing["words"]):
            text = text[: closing.start()]
        bare.append(text)
    return bare


def is_heading(line: str) -> bool:
    """True for a label on a line of its own, such as "**Literal**" above a translation."""
    opening = _opening(line)
    if not opening or opening.end() < len(line):
        return False
    return bool(_NAMES_A_STYLE.fullmatch(opening["words"]))
