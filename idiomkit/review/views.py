"""What the page is told about doubts, texts and decisions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from idiomkit.curation.corrections.drafts import LONGEST_TEXT, Slot
from idiomkit.curation.decisions import Decision
from idiomkit.dataset.decision_records import Correction
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import PAGES, Entry, Result
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import entry_name
from idiomkit.errors import InputError
from idiomkit.ocr.keeping.evidence import Shares
from idiomkit.proofreading.pages import OpenPage
from idiomkit.review.books import Books
from idiomkit.review.boxes import boxes_on_crop
from idiomkit.review.choices import ReviewItem, Spot

PICTURES = (".png", ".jpg", ".jpeg", ".webp")
Stretches = list[tuple[str, bool]]
"""A text in pieces, each with whether it differs from the other text."""


def differences(text: str, other: str) -> tuple[Stretches, Stretches]:
    if max(len(text), len(other)) > LONGEST_TEXT:
        return [(text, True)], [(other, True)]
    steps = SequenceMatcher(None, text, other, autojunk=False).get_opcodes()
    return (
        [(text[start:end], kind != "equal") for kind, start, end, _, _ in steps],
        [(other[start:end], kind != "equal") for kind, _, _, start, end in steps],
    )


def picture(dataset: Dataset, digest: str) -> Path | None:
    """Evidence that is safe to show. A saved web page is not."""
    path = dataset.evidence(digest)
    return path.resolve() if path and path.suffix.lower() in PICTURES else None


def pattern(item: ReviewItem) -> str:
    """What doubts that can be decided together share: the words that would change, or else the reason."""
    if item.suggestion is None or item.suggests_merge or item.spot.field == "other":
        return item.doubt.reason if item.doubt and not item.suggests_merge else ""
    old, new = (re.findall(r"\w+|\W", text[:LONGEST_TEXT]) for text in (item.spot.text, item.suggestion))
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return ", ".join(
        f"“{''.join(old[i:j])}” → “{''.join(new[m:n])}”" for kind, i, j, m, n in steps if kind != "equal"
    )


def _as_decided(item: ReviewItem) -> str:
    decided = item.decision.summary if item.decision else None
    if decided and item.spot.text in decided.found and decided.text:
        return " / ".join(decided.text)
    return item.spot.text


def summary(item: ReviewItem) -> dict[str, Any]:
    doubt, spot = item.doubt, item.spot
    return {
        "id": doubt.id if doubt else "",
        "idiom": item.spelling,
        "language": language_of(spot.idiom),
        "text": _as_decided(item)[:120],
        "state": item.state,
        "source": spot.source,
        "kind": (doubt and doubt.kind) or spot.field,
        "pattern": pattern(item),
    }


def _with_doubted_words(text: str, reason: str) -> Stretches:
    """The words that a reason quotes are marked. Of two round an unclear mark, so is what stands between."""
    patterns = []
    for before, after, quoted in re.findall(r'between "([^"]+)" and "([^"]+)"|"([^"]+)"', reason):
        wanted = re.escape(quoted) if quoted else rf"{re.escape(before)}(?:\W*{re.escape(after)})?"
        patterns.append(rf"(?<![A-Za-z]){wanted}(?![A-Za-z])")
    if not patterns:
        return [(text, False)]
    parts = re.split(f"({'|'.join(patterns)})", text)
    return [(part, place % 2 == 1) for place, part in enumerate(parts) if part]


def _boxes(books: Books, item: ReviewItem, found: Stretches) -> Sequence[Shares]:
    """A doubt's own, or else those of the marked characters."""
    entry = item.record
    if item.doubt and item.doubt.boxes:
        return item.doubt.boxes
    if not (isinstance(entry, Entry) and _is_scanned(entry) and entry.regions):
        return ()
    places, start = set[int](), 0
    for text, is_marked in found:
        if is_marked:
            reach = 0 if text.isalnum() else 1  # a gap or a mark is shown by the words beside it
            places.update(range(start - reach, start + len(text) + reach))
        start += len(text)
    page = OpenPage(books.dataset, books.get(entry.source), entry.page)
    return boxes_on_crop(page, entry, item.spot.text, places)


def comparison(books: Books, item: ReviewItem) -> dict[str, Any]:
    """Enough to decide by: the crop, and the text beside its suggestion with the differences marked."""
    text, suggestion, doubt = item.spot.text, item.suggestion, item.doubt
    suggested = None
    if suggestion is None:
        found = _with_doubted_words(text, doubt.reason if doubt and doubt.field != "other" else "")
    else:
        found, suggested = differences(text, suggestion)
    evidence = doubt.evidence if doubt else ""
    if item.record and not evidence:
        evidence = item.record.evidence
    return summary(item) | {
        "text": text,
        "found": found,
        "suggestion": suggestion,
        "suggested": suggested,
        "shown": item.shown,
        "evidence": evidence,
        "has_picture": picture(books.dataset, evidence) is not None,
        "boxes": _boxes(books, item, found),
    }


def details(books: Books, item: ReviewItem) -> dict[str, Any]:
    dataset, record, own = books.dataset, item.record, asdict(item.doubt) if item.doubt else {}
    records = list(_record_views(dataset, item.idiom.id)) if item.idiom else []
    # A collector's own doubt, unlike the audit's, is a disagreement between its two readings.
    two_readings = isinstance(record, Result) and "page and" in record.method and bool(own.get("place"))
    return {
        **own,
        **comparison(books, item),
        "spot": item.spot._replace(id=item.text.id) if item.text else item.spot,
        "field": item.spot.field,
        "page": _page_of(dataset, item),
        "two_readings": two_readings,
        "neighbours": [item.neighbour(-1), item.neighbour(1)],
        "other_idiom": idiom_page(dataset, own["variant"]) if item.variant else None,
        "holders": records,
        "actions": item.actions,
        "decision": item.decision and item.decision.summary._asdict() | {"id": item.decision.decision},
    }


def _page_of(dataset: Dataset, item: ReviewItem) -> dict[str, str] | None:
    """Where the Pages view shows the text, if it does."""
    record, doubt = item.record, item.doubt
    if isinstance(record, Entry) and _is_scanned(record):
        return {"book": record.source, "page": record.page, "entry": entry_name(record.id)}
    if doubt is None or doubt.idiom:
        return None
    if doubt.regions:
        first = doubt.regions[0]
        if doubt.kind == "page":
            return {"book": doubt.source, "page": first.page}
        return {"book": doubt.source, "page": first.page, "at": ",".join(map(str, first[1:]))}
    for page in dataset.read(PAGES, source=doubt.source):
        if page.place == doubt.place:
            return {"book": doubt.source, "page": page.key}
    return None


def _is_scanned(entry: Entry) -> bool:
    return bool(entry.places) and re.fullmatch(r"[0-9a-f]{16}/\d+", entry.page) is not None


def _label(slot: Slot) -> str:
    """An entry that has no number of its source's own goes by its place."""
    record = slot.record
    if not isinstance(record, Entry) or not record.places:
        return slot.label
    if _is_scanned(record) or str(record.key).startswith("added-"):
        return f"{record.source}, {record.places[0]}"
    return slot.label


def _record_views(dataset: Dataset, idiom_id: str) -> Iterator[dict[str, Any]]:
    for catalogue in load_catalogues(dataset, only={idiom_id}):
        if (idiom := catalogue.get(idiom_id)) is None:
            return
        for record in catalogue.entries_and_results(idiom):
            texts = [text for text in catalogue.corrections.texts(record) if text.value]
            yield {
                "source": record.id.source,
                "label": _label(Slot(idiom, record, catalogue.corrections)),
                "translations": record.translations,
                "spots": [Spot(*record.id, record.target, text.field, text.value, text.id) for text in texts],
            }


def idiom_page(dataset: Dataset, idiom_id: str) -> dict[str, Any]:
    if (idiom := load_catalogues(dataset, only={idiom_id})[0].get(idiom_id)) is None:
        raise InputError("That idiom is not in the dataset. Search for it again.")
    return {
        "idiom": idiom.form,
        "language": idiom.language,
        "holders": list(_record_views(dataset, idiom.id)),
    }


def headline(corrections: Sequence[Correction]) -> str:
    """A decision in one line: its first correction, and how many follow."""
    first, more = str(corrections[0]), len(corrections) - 1
    return f"{first}, and {more:,} more" if more else first


def decision_row(decision: Decision) -> dict[str, Any]:
    return {
        "id": decision.id,
        "date": decision.date,
        "idiom": decision.corrections[0].summary.idiom,
        "text": headline(decision.corrections),
    }
