"""What the page is told about doubts, texts and decisions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from idiomkit.curation.corrections.drafts import LONGEST_TEXT, Slot
from idiomkit.curation.decisions import Decision, describe
from idiomkit.dataset.catalogue import load_catalogues
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Correction, Result
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.review.choices import Item, Spot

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


def pattern(item: Item) -> str:
    """What doubts that can be decided together share: the words that would change, or else the reason."""
    if item.suggestion is None or item.suggests_merge or item.spot.field == "other":
        return item.doubt.reason if item.doubt and not item.suggests_merge else ""
    old, new = (re.findall(r"\w+|\W", text[:LONGEST_TEXT]) for text in (item.spot.text, item.suggestion))
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return ", ".join(
        f"“{''.join(old[i:j])}” → “{''.join(new[m:n])}”" for kind, i, j, m, n in steps if kind != "equal"
    )


def summary(item: Item) -> dict[str, Any]:
    doubt, spot = item.doubt, item.spot
    return {
        "id": doubt.id if doubt else "",
        "idiom": item.idiom.form if item.idiom else spot.idiom.partition(":")[2],
        "language": language_of(spot.idiom),
        "text": spot.text[:120],
        "state": item.state,
        "source": spot.source,
        "kind": (doubt and doubt.kind) or spot.field,
        "pattern": pattern(item),
    }


def comparison(item: Item) -> dict[str, Any]:
    """Enough to decide by: the text beside its suggestion, with the differences marked."""
    text, suggestion = item.spot.text, item.suggestion
    found, suggested = ([(text, False)], None) if suggestion is None else differences(text, suggestion)
    return summary(item) | {
        "text": text,
        "found": found,
        "suggestion": suggestion,
        "suggested": suggested,
        "shown": item.shown,
    }


def details(dataset: Dataset, item: Item) -> dict[str, Any]:
    holder, own = item.holder, asdict(item.doubt) if item.doubt else {}
    evidence = own.get("evidence") or (holder.evidence if holder else "")
    holders = list(_holders(dataset, item.idiom.id)) if item.idiom else []
    # A collector's own doubt, unlike the audit's, is a disagreement between its two readings.
    two_readings = isinstance(holder, Result) and "page and" in holder.method and bool(own.get("place"))
    return {
        **own,
        **comparison(item),
        "spot": item.spot._replace(id=item.text.id) if item.text else item.spot,
        "field": item.spot.field,
        "evidence": evidence,
        "has_picture": picture(dataset, evidence) is not None,
        "two_readings": two_readings,
        "entries": [item.texts] if holder else [],
        "position": item.place,
        "elsewhere": [
            (each["source"], each["translations"])
            for each in holders
            if each["translations"] and (each["source"] != item.spot.source or not holder)
        ],
        "holders": holders,
        "actions": item.actions,
        "decision": item.decision
        and {"id": item.decision.decision, "found": item.decision.found, "text": item.decision.text},
    }


def _holders(dataset: Dataset, idiom_id: str) -> Iterator[dict[str, Any]]:
    for catalogue in load_catalogues(dataset, only={idiom_id}):
        if (idiom := catalogue.get(idiom_id)) is None:
            return
        for holder in catalogue.holders(idiom):
            texts = [text for text in catalogue.corrections.texts(holder) if text.value]
            yield {
                "source": holder.id.source,
                "label": Slot(idiom, holder, catalogue.corrections).label,
                "translations": holder.translations,
                "spots": [Spot(*holder.id, holder.target, text.field, text.value, text.id) for text in texts],
            }


def idiom_page(dataset: Dataset, idiom_id: str) -> dict[str, Any]:
    if (idiom := load_catalogues(dataset, only={idiom_id})[0].get(idiom_id)) is None:
        raise InputError("That idiom is not in the dataset. Search for it again.")
    return {"idiom": idiom.form, "language": idiom.language, "holders": list(_holders(dataset, idiom.id))}


def headline(corrections: Sequence[Correction]) -> str:
    """A decision in one line: its first correction, and how many follow."""
    more = len(corrections) - 1
    return describe(corrections[0]) + f", and {more:,} more" * (more > 0)


def decision_row(decision: Decision) -> dict[str, Any]:
    return {
        "id": decision.id,
        "date": decision.date,
        "idiom": decision.corrections[0].idiom,
        "text": headline(decision.corrections),
    }
