"""Marking the words that render an idiom in the translations of its concordance."""

from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Context
from idiomkit.evaluation.scoring.meaning import Meaning, dictionary_translations
from idiomkit.evaluation.scoring.phrases import WORD
from idiomkit.evaluation.scoring.spans import find_span
from idiomkit.evaluation.scoring.weights import fitted
from idiomkit.stats.poi.results import CorpusCounts


def mark_renderings(dataset: Dataset, result: CorpusCounts, target: str) -> None:
    """Give each line of what `count_in_corpora` found its `rendering`, as `evaluate` would find that.

    It is empty where no dictionary says what to look for, or the translation seems to omit the idiom.
    """
    catalogue = load_catalogue(dataset, machine=False, target=target)
    for line in (line for corpus in result["corpora"] for line in corpus["concordance"]):
        line["rendering"] = ""
        idiom, translation = catalogue.named(line["idiom"])[0], line["translation"]
        if translation and WORD.search(translation) and dictionary_translations(idiom, target):
            context = Context(line["sentence"], line["start"], line["end"])
            span = find_span(Meaning(idiom, target), context, translation, fitted().span)
            line["rendering"] = span.text if span.is_likely else ""
