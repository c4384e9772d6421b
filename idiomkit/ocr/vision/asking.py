"""Show a model each page, and read its reply."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, field_validator

from idiomkit.chat.job import ask_all
from idiomkit.chat.picture import Picture
from idiomkit.chat.question import Outcome, Question, Watcher
from idiomkit.chat.request import said
from idiomkit.chat.settings import LlmSettings
from idiomkit.chat.unusable import BadReply, advice, check_refusal
from idiomkit.dataset.records import TypedEntry
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages import LANGUAGES
from idiomkit.ocr.pages.preparing import resize
from idiomkit.ocr.pages.scans import ScanPage, Unreadable, load_page
from idiomkit.ocr.workers import Failure

SIDE = 2048  # pixels; servers reduce a larger picture
MAX_TOKENS = 8000
MAX_ENTRIES = 500  # on a page
NOT_ENTRIES = "not a list of entries"
PROMPT = """\
This is a page of a {language}-English dictionary or word list. Transcribe its entries in reading order.
Reply with JSON only: {{"entries": [{{"headword": "", "reading": "", "translations": [""], \
"examples": [{{"text": "", "translation": ""}}]}}]}}
- "headword" is the {language} word or phrase, in the characters printed.
- "reading" is its printed romanisation, kana or hanja, if it has one.
- "translations" has each English sense apart, without numbers, parts of speech or examples.
Copy what is printed. Do not correct, complete or translate anything. Leave out running headers, other \
languages, and lines at the top that end an entry from the page before."""


class ModelExample(BaseModel):
    text: str = ""
    translation: str = ""


class ModelEntry(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, str_max_length=2000)

    headword: str
    reading: str | None = ""
    translations: list[str]
    examples: list[ModelExample] | None = []

    @field_validator("translations", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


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


def ask_pages(
    dataset: Dataset,
    pages: Sequence[ScanPage],
    language: str,
    taught: Sequence[TypedEntry],
    settings: LlmSettings,
    *,
    dry_run: bool,
    watcher: Watcher | None,
) -> tuple[dict[str, list[ModelEntry] | Failure], Outcome]:
    """By each page's key, its entries or why it has none, and the totals."""
    prompt = PROMPT.format(language=LANGUAGES[language])
    if taught:
        shown = [
            {"headword": item.form, "reading": item.reading, "translations": item.translations}
            for item in taught
        ]
        prompt += "\nThese entries show how to divide the rest: " + json.dumps(shown, ensure_ascii=False)
    found: dict[str, list[ModelEntry] | Failure] = {}
    questions = {}
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            try:
                grey = load_page(page).grey
            except Unreadable as error:
                found[page.key] = Failure(page.place, str(error))
                continue
            Image.fromarray(resize(grey, min(1.0, SIDE / max(grey.shape)))).save(
                path := Path(folder) / f"{number}.jpg", quality=85
            )
            questions[page] = Question(
                "pages",
                said(prompt),
                MAX_TOKENS,
                read_reply,
                _usual_reply,
                picture=Picture.of(path),
                topic=page.place,
            )
        answers, outcome = ask_all(
            dataset, settings, list(questions.values()), dry_run=dry_run, watcher=watcher
        )
    for (page, question), answer in zip(questions.items(), answers, strict=True):
        if answer:
            found[page.key] = answer.value
        elif reason := outcome.given_up.get(question.subject):
            found[page.key] = Failure(
                page.place,
                f"the model's replies were unusable ({reason}). {advice(reason)} Then add --retry-failed.",
            )
        else:
            found[page.key] = Failure(
                page.place, "the model did not answer. Run the command again.", passing=True
            )
    return found, outcome


def _usual_reply() -> str:
    """For estimates: a page of thirty entries."""
    entry = {
        "headword": "画蛇添足",
        "reading": "huà shé tiān zú",
        "translations": ["draw a snake and add feet to it"] * 3,
    }
    return json.dumps({"entries": [entry] * 30}, ensure_ascii=False)
