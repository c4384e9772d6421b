"""Glossing a passage."""

from collections.abc import Sequence

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.public import PublicDataset
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.formats.cards import card_of, credits, spoken
from idiomkit.formats.excerpt import Excerpt, Filters, refuse_unknown
from idiomkit.handouts.finding import Passage
from idiomkit.handouts.handout import Handout
from idiomkit.languages.targets import DEFAULT_TARGET, target_code

MAX_PASSAGE_CHARS = 5_000_000


def gloss(
    dataset: Dataset,
    text: str,
    *,
    language: str | None = None,
    target: str = DEFAULT_TARGET,
    source: str | Sequence[str] = (),
    senses: int | None = None,
) -> Handout:
    """Find the dataset's idioms in a text, in either script and however inflected. Nothing is stored.

    Each has the meanings of its card: those into `target`, from `source` if any are named, and at most
    `senses`. The result has them as `.glosses`, and `.write(path)` makes a page of it.
    """
    filters = Filters(language=language, target=target, source=source, senses=senses)
    if not text.strip():
        raise InputError("There is no text. Give a passage in Chinese, Japanese or Korean.")
    if len(text) > MAX_PASSAGE_CHARS:
        raise InputError(f"The passage is past the limit of {MAX_PASSAGE_CHARS:,} characters. Split it.")
    public, language, target = PublicDataset(dataset), filters.language, target_code(target)
    passage = Passage(text, public, language, target)
    ids = dict.fromkeys(hit.idiom for hit in passage.hits)
    catalogue = load_catalogue(public, language=language, target=target, only=ids)
    refuse_unknown(excerpt := Excerpt(public, [catalogue], filters))
    idioms = [catalogue.idioms[key] for key in ids]
    readings = Cache(dataset, "readings").made_once(idioms, _spelling_and_readings, spoken)
    cards = {
        idiom.id: card_of(excerpt, idiom, catalogue.target, reading)
        for idiom, reading in zip(idioms, readings, strict=True)
    }
    shown_credits = credits(excerpt, cards.values())
    return Handout(text, passage.hits, cards, passage.lacking(), shown_credits, passage.languages)


def _spelling_and_readings(idiom: Idiom) -> str:
    return repr([idiom.language, idiom.form, *(entry.reading for entry in idiom.entries)])
