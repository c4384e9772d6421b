"""Show a model each page, and read its reply."""

import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, ValidationInfo, field_validator

from idiomkit.chat.job import ask_all
from idiomkit.chat.picture import Picture
from idiomkit.chat.question import Outcome, Question, Watcher
from idiomkit.chat.request import said
from idiomkit.chat.settings import LlmSettings
from idiomkit.chat.unusable import BadReply, advice, check_refusal
from idiomkit.dataset.records import TypedEntry
from idiomkit.languages import LANGUAGES
from idiomkit.languages.script import has_cjk
from idiomkit.ocr.keeping.cache import PageCache
from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.overrides import Sending
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.preparing import resize
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.readers.picture import UNREAD
from idiomkit.ocr.scripts import letters
from idiomkit.ocr.workers import Failure

SIDE = 2048  # pixels; servers reduce a larger picture
MAX_TOKENS = 8000
MAX_ENTRIES = 500  # on a page
NOT_ENTRIES = "not a list of entries"
LEGIBLE_LETTER = 0.9  # the local reader's certainty of a letter
MOST_ILLEGIBLE = 0.01  # the share of a page's letters that may have less, if its text is to be sent
PROMPT = """\
This is a page of a {language}-English dictionary or word list. Transcribe its entries in reading order.
Reply with JSON only, and leave out the fields that an entry lacks: {{"entries": [{{"headword": "", \
"reading": "", "translations": [""], "literal": "", "examples": [{{"text": "", "translation": ""}}], \
"note": "", "citation": "", "see_also": [""], "spellings": [""], "tags": [""]}}]}}
- "headword" is the {language} word or phrase, in the characters printed. Each compound, sub-entry or \
alternative phrase that has English of its own is an entry. Only sentences are examples.
- "reading" is its printed romanisation, kana or hanja.
- "translations" has each English sense apart, without numbers, labels or examples.
- "literal" is a word-for-word gloss that is printed beside the meaning.
- "note" has remarks and any definition in {language}, and "citation" the work that the phrase is from.
- "see_also" has the headwords that the entry refers to, "spellings" other ways to write its own, and "tags" \
its parts of speech and usage labels.
Copy what is printed. Do not correct or translate anything. Leave out running headers, other languages, and \
lines at the top that end an entry from the page before."""
_TAUGHT = "These entries show how to divide the rest: "
_AS_TEXT = "The page's text follows. Each line starts with its x and y from the top left, in letter heights."
_NEXT_PAGE = "The next page starts as follows. Use this only to complete an entry that runs on to it."


class PageToAsk(NamedTuple):
    scan: ScanPage
    page: Page
    segments: Sequence[Cell]
    following: Sequence[Cell]  # the opening of the next page


class _Lenient(BaseModel):
    """Models give null for nothing, a text for a list of one, and a list for a text."""

    model_config = ConfigDict(str_strip_whitespace=True, str_max_length=2000)

    @field_validator("*", mode="before")
    @classmethod
    def _in_shape(cls, value: object, info: ValidationInfo) -> object:
        if cls.model_fields[str(info.field_name)].annotation is not str:
            listed = value if isinstance(value, list) else [value]
            return [each for each in listed if each]
        if isinstance(value, list):
            return "; ".join(map(str, value))
        return "" if value is None else value


class ModelExample(_Lenient):
    text: str = ""
    translation: str = ""


class ModelEntry(_Lenient):
    headword: str
    reading: str = ""
    translations: list[str] = []
    literal: str = ""
    examples: list[ModelExample] = []
    note: str = ""
    citation: str = ""
    see_also: list[str] = []
    spellings: list[str] = []
    tags: list[str] = []

    def details(self) -> list[tuple[str, str]]:
        """Each text beside the headword and the translations that the page should have, with its name."""
        texts = {
            "reading": re.split("[,/]", self.reading),
            "literal gloss": [self.literal],
            "example": [text for each in self.examples for text in (each.text, each.translation)],
            "note": self.note.split("; "),
            "citation": [self.citation],
            "reference": self.see_also,
            "spelling": self.spellings,
        }
        return [(name, text.strip()) for name, own in texts.items() for text in own if letters(text)]


_ENTRIES = TypeAdapter(list[ModelEntry])


def read_reply(reply: str) -> list[ModelEntry]:
    """The entries of a reply, which may have words or a code fence round its JSON."""
    start = re.search(r"[{\[]", reply)
    try:
        value = json.JSONDecoder().raw_decode(reply, start.start() if start else 0)[0]
        entries = _ENTRIES.validate_python(value.get("entries") if isinstance(value, dict) else value)
    except (ValueError, ValidationError, RecursionError) as error:
        check_refusal(reply)
        raise BadReply(NOT_ENTRIES) from error
    if len(entries) > MAX_ENTRIES:
        raise BadReply(NOT_ENTRIES)
    return entries


def is_legible(page: Page, language: str) -> bool:
    """True if the recognised text is as good as the picture: the file's own, or read with hardly a doubt.

    A model can tell a misread English word, but not a misread character. Hangul may be lost without a trace.
    """
    if page.exact:
        return True
    if language == "ko" or any(line.text == UNREAD for line in page.lines):
        return False
    read = [(line, at) for line in page.lines for at, char in enumerate(line.text) if char.isalpha()]
    unsure = "".join(
        line.text[at] for line, at in read if line.certainty(at) < LEGIBLE_LETTER or at in line.blots
    )
    return not has_cjk(unsure) and len(unsure) <= MOST_ILLEGIBLE * len(read)


def _with_positions(segments: Sequence[Cell]) -> str:
    return "\n".join(f"{cell.left:.0f},{cell.top:.0f} {cell.text}" for cell in segments)


def _picture(grey: Grey, path: Path) -> Picture:
    Image.fromarray(resize(grey, min(1.0, SIDE / max(grey.shape)))).save(path, quality=85)
    return Picture.of(path)


def ask_pages(
    cache: PageCache,
    pages: Iterable[PageToAsk],
    language: str,
    taught: Sequence[TypedEntry],
    settings: LlmSettings,
    send: Sending,
    *,
    dry_run: bool,
    watcher: Watcher | None,
) -> tuple[dict[str, list[ModelEntry] | Failure], Outcome]:
    """By each page's key, its entries or why it has none, and the totals.

    A picture is the one that the local reader turned upright and levelled.
    """
    instructions = [PROMPT.format(language=LANGUAGES[language])]
    if taught:
        instructions.append(_TAUGHT + json.dumps(list(map(_as_reply, taught)), ensure_ascii=False))
    questions = {}
    with tempfile.TemporaryDirectory() as folder:
        for number, (scan, page, segments, following) in enumerate(pages):
            parts, picture = list(instructions), None
            wants_picture = send == "picture" or (send == "auto" and not is_legible(page, language))
            if wants_picture and (grey := cache.picture(scan)) is not None:
                picture = _picture(grey, Path(folder) / f"{number}.jpg")
            else:
                parts += [_AS_TEXT, _with_positions(segments)]
            if following:
                parts += [_NEXT_PAGE, _with_positions(following)]
            questions[scan] = Question(
                "pages as pictures" if picture else "pages as text",
                said("\n".join(parts)),
                MAX_TOKENS,
                read_reply,
                partial(_likely_reply, [cell.text for cell in segments]),
                picture=picture,
                topic=scan.place,
            )
        answers, outcome = ask_all(
            cache.dataset, settings, list(questions.values()), dry_run=dry_run, watcher=watcher
        )
    found: dict[str, list[ModelEntry] | Failure] = {}
    for (scan, question), answer in zip(questions.items(), answers, strict=True):
        if answer:
            found[scan.key] = answer.value
        elif reason := outcome.given_up.get(question.subject):
            reason = (
                f"the model's replies were unusable ({reason}). {advice(reason)} Then add --retry-failed."
            )
            found[scan.key] = Failure(scan.place, reason)
        else:
            reason = "the model did not answer. Run the command again."
            found[scan.key] = Failure(scan.place, reason, passing=True)
    return found, outcome


def _as_reply(typed: TypedEntry) -> dict[str, object]:
    fields = asdict(typed)
    return {"headword": fields.pop("form")} | {name: value for name, value in fields.items() if value}


def _likely_reply(lines: Sequence[str]) -> str:
    """For estimates: all of a page's text, with an entry for every other line."""
    entries = [
        {"headword": first, "translations": [second]}
        for first, second in zip(lines[::2], lines[1::2], strict=False)
    ]
    return json.dumps({"entries": entries[:MAX_ENTRIES]}, ensure_ascii=False)
