"""The audit: likely errors in a dataset's text, in one queue with the doubts that other stages stored.

A dataset enters, and doubts leave, the most suspicious first. Start at `audit` below. `headwords`, `words`,
`marks` and `boundaries` each look for one kind of error.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from idiomkit._cores import in_background
from idiomkit._progress import Progress, no_progress
from idiomkit.cleaning.audit.findings import LEAST_SCORE
from idiomkit.cleaning.audit.headwords import headword_doubts
from idiomkit.cleaning.audit.proneness import weighed
from idiomkit.cleaning.audit.rescoring import Rescorer
from idiomkit.cleaning.audit.translations import TranslationAudit
from idiomkit.cleaning.variants import Variants, find_variants
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.records import DOUBTS, SOURCES, Doubt
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.freshness import file_states, sources_state
from idiomkit.languages.targets import is_english

_VARIANT_SCORE = 0.01


def audit(
    dataset: Dataset, *, rescorer: Rescorer | None = None, progress: Progress = no_progress
) -> list[Doubt]:
    """Every open doubt, the most suspicious first. The dataset text is not changed."""
    return audit_catalogues(dataset, load_catalogues(dataset), rescorer, progress)


def audit_catalogues(
    dataset: Dataset, catalogues: Sequence[Catalogue], rescorer: Rescorer | None, progress: Progress
) -> list[Doubt]:
    memory = Cache(dataset, "audit", sources_state(dataset, file_states(dataset)))
    with in_background([partial(_about_idioms, dataset, catalogues)], 1) as meanwhile:
        audits = [TranslationAudit(each, memory) for each in catalogues if is_english(each.target)]
        own, offers = next(meanwhile)
    imported = {source.name for source in dataset.read(SOURCES) if source.method != "ocr"}
    proneness: dict[str, float] = {}
    for translations in audits:
        own += translations.doubts(rescorer, progress)
        proneness = translations.proneness_of(imported) | proneness
    return queue(catalogues, [*dataset.read(DOUBTS), *weighed(own, proneness), *offers])


def _about_idioms(dataset: Dataset, catalogues: Sequence[Catalogue]) -> tuple[list[Doubt], list[Doubt]]:
    """The doubts about headwords, and the offers to merge variants."""
    headwords = [doubt for doubt in headword_doubts(dataset, catalogues[0]) if doubt.score >= LEAST_SCORE]
    offers = []
    for pair in find_variants(catalogues):
        # New frequencies can turn a pair round, and a person's answer holds for it either way.
        turned = Variants(pair.second, pair.first, pair.reason)
        if not catalogues[0].corrections.settling(_merge_offer(turned)):
            offers.append(_merge_offer(pair))
    return headwords, offers


def _merge_offer(pair: Variants) -> Doubt:
    """Variants are no errors, so these come last."""
    guest, host = pair.second, pair.first
    return Doubt(
        guest.id,
        guest.lead.source,
        "other",
        " and ".join(sorted([guest.form, host.form])),
        f"{pair.reason}. To make them one: idiomkit merge {guest.form} {host.form}",
        score=_VARIANT_SCORE,
        kind="variant",
        variant=host.id,
    )


def describe(catalogue: Catalogue, doubts: Iterable[Doubt]) -> list[dict[str, Any]]:
    """Doubts as `audit --json` prints them, with each idiom's form in place of its id."""
    return [
        asdict(doubt) | {"idiom": idiom.form if (idiom := catalogue.get(doubt.idiom)) else "", "id": doubt.id}
        for doubt in doubts
    ]


def queue(catalogues: Sequence[Catalogue], doubts: Sequence[Doubt]) -> list[Doubt]:
    """The open ones, one a text however many stages raised it, since one decision settles them all."""
    still_open = (doubt for catalogue in catalogues for doubt in catalogue.open_doubts(doubts))
    by_id: dict[str, Doubt] = {}
    for doubt in sorted(still_open, key=lambda doubt: -doubt.score):
        first = by_id.setdefault(doubt.id, doubt)
        if doubt is first:
            continue
        reasons = [*first.reason.split("; "), *doubt.reason.split("; ")]
        by_id[doubt.id] = replace(
            first,
            reason="; ".join(dict.fromkeys(reasons)),
            suggestion=doubt.suggestion if first.suggestion is None else first.suggestion,
            evidence=first.evidence or doubt.evidence,
            boxes=first.boxes or doubt.boxes,
        )
    return list(by_id.values())
