"""Marking the words that render an idiom in the translations of its concordance."""

from idiomkit.dataset.catalogue import load_catalogue
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.stats.poi.results import CorpusCounts


def mark_renderings(dataset: Dataset, result: CorpusCounts, target: str) -> None:
    """Give each line of what `count_in_corpora` found its `rendering`, as `evaluate` would find that.

    It is empty where the translation omits the idiom, or no dictionary says what to look for.
    """
    catalogue = load_catalogue(dataset, machine=False, target=target)
    lines, renderings = [], []
    for line in (line for corpus in result["corpora"] for line in corpus["concordance"]):
        line["rendering"] = ""
        idiom = catalogue.named(line["idiom"])[0]
        if line["translation"] and dictionary_translations(idiom, target):
            context = Context(line["sentence"], line["start"], line["end"])
            lines.append(line)
            renderings.append(Rendering("", idiom, line["translation"], context))
    for line, item in zip(lines, Scorer().score(renderings, target), strict=True):
        line["rendering"] = item.span
