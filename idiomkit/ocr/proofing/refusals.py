"""Refuse a page of which little became entries, or whose glosses are not English."""

import re
from collections.abc import Sequence

from idiomkit.languages import LANGUAGES
from idiomkit.languages.script import is_cjk, script_language
from idiomkit.ocr.entries.proofed import Parsed
from idiomkit.ocr.scripts import english_letters

MIN_IN_ENTRIES = 0.5  # of the letters of a page
MIN_ENGLISH = 0.6  # of the letters of its glosses
_ADVICE = "See what was read with --preview FOLDER, or show a few entries with --teach FILE."


def refusal(page: Sequence[Parsed], language: str, *, vouched: bool) -> str:
    """Why nothing of a page is stored, and what to try. One that is `vouched` for may hold much else."""
    text = "".join(parsed.block.raw for parsed in page)
    own = [char for char in text if is_cjk(char)]
    for other in LANGUAGES.keys() - {language}:
        if sum(script_language(char) == other for char in own) > 0.25 * len(own) > 0:
            return f"the page looks {LANGUAGES[other]}. Give --language {other}."
    given = [parsed for parsed in page if parsed.headword]
    if sum(not parsed.block.starts and not parsed.head for parsed in given) > len(given) / 2:
        return "most of the model's entries are not on the page. Choose another --model or --reader."
    entries = [parsed for parsed in page if parsed.headword and parsed.senses]
    glosses = " ".join(re.sub(r"\(.*?\)", "", sense.text) for parsed in entries for sense in parsed.senses)
    running = " ".join(cell.text for parsed in page for cell in parsed.block.gloss_lines)
    if own and (_english_share(glosses) < MIN_ENGLISH or _english_share(running) < MIN_ENGLISH / 2):
        return (
            "the glosses are not English, and no others are read. If some are, show them with --teach FILE."
        )
    if not own:
        return (
            f"its text has no {LANGUAGES[language]} headword. If it is in another language, give --language."
        )
    if not english_letters(text)[0]:
        return "its text has no English glosses. Give pages of a dictionary into English, in level lines."
    inside = sum(char.isalnum() for parsed in given for char in parsed.block.raw)
    if not entries or (inside < MIN_IN_ENTRIES * sum(map(str.isalnum, text)) and not vouched):
        return f"most of its text belongs to no {LANGUAGES[language]} entry. {_ADVICE}"
    return ""


def _english_share(text: str) -> float:
    english, foreign = english_letters(text)
    return english / (english + foreign) if foreign else 1.0
