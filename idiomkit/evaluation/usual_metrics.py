"""sacreBLEU's chrF and BLEU, in lower case, for a few hundred texts at a time.

sacreBLEU keeps the n-grams of all references at once, which for a large dataset takes gigabytes.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.storage.cache import Cache
from idiomkit.evaluation.copying import THE_REFERENCE, Copying
from idiomkit.evaluation.items import ScoredItem
from idiomkit.evaluation.scoring.meaning import dictionary_translations

_BLEU_TOKENIZERS = {"zh": "zh", "yue": "zh", "ja": "char", "ko": "char", "th": "char"}
_BATCH_TEXTS = 500

References = tuple[tuple[str, ...], ...]  # one or more for each text


class UsualMetrics(NamedTuple):
    scores: dict[str, dict[str, float]]  # by system and metric; a system without references has none
    signatures: dict[str, str]  # by metric


def _metrics(references: References, target: str) -> dict[str, Any]:
    from sacrebleu.metrics import BLEU, CHRF

    streams: Any = list(zip_longest(*references))
    tokenizer = _BLEU_TOKENIZERS.get(target.partition("-")[0], "13a")
    return {
        "chrf": CHRF(lowercase=True, references=streams),
        "bleu": BLEU(lowercase=True, force=True, tokenize=tokenizer, references=streams),
    }


def _measure(systems: Mapping[str, Sequence[str]], references: References, target: str) -> UsualMetrics:
    """A corpus's score follows from the sums of its texts' counts, as in sacreBLEU's own resampling."""
    counts: dict[tuple[str, str], Any] = defaultdict(int)
    for start in range(0, len(references), _BATCH_TEXTS):
        batch = slice(start, start + _BATCH_TEXTS)
        metrics = _metrics(references[batch], target)
        for system, texts in systems.items():
            for name, metric in metrics.items():
                counts[system, name] += np.sum(metric._extract_corpus_statistics(texts[batch], None), axis=0)
    if len(set(map(len, references))) > 1:
        for metric in metrics.values():
            metric.num_refs = -1  # which the signature calls "var"
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for (system, name), sums in counts.items():
        scores[system][name] = metrics[name]._compute_score_from_stats(sums.tolist()).score
    return UsualMetrics(scores, {name: str(metric.get_signature()) for name, metric in metrics.items()})


def _referenced(
    catalogue: Catalogue, items: Sequence[ScoredItem], left_out: Container[str]
) -> tuple[list[str], References]:
    """Texts with their references: the dictionaries' for a bare idiom, and the given one for a sentence."""
    pairs = {}
    for item in items:
        if item.line is None:
            idiom = catalogue.idioms[item.idiom_id]
            entries = [entry for entry in idiom.entries if entry.source not in left_out]
            if known := dictionary_translations(replace(idiom, entries=entries), catalogue.target):
                text = clean(item.translation, language=idiom.language, target=catalogue.target)
                pairs[item.place] = text, known
        elif item.reference and THE_REFERENCE not in left_out:
            pairs["", item.corpus, item.line] = item.translation, [item.reference]
    return [text for text, _ in pairs.values()], tuple(tuple(own) for _, own in pairs.values())


def usual_metrics(
    catalogue: Catalogue, systems: Mapping[str, Sequence[ScoredItem]], copying: Sequence[Copying], kept: Cache
) -> UsualMetrics:
    """A source that any system has copied is left out for all, so that their figures can be compared.

    Where that leaves nothing, the systems that did not copy it keep it.
    """
    copied = {each.system: each.sources for each in copying}
    copied_by_any = {source for sources in copied.values() for source in sources}
    # Systems with the same references share their preparation.
    by_references: dict[References, dict[str, Sequence[str]]] = defaultdict(dict)
    for name, items in systems.items():
        texts, references = _referenced(catalogue, items, copied_by_any)
        if not texts:
            texts, references = _referenced(catalogue, items, copied.get(name, ()))
        if texts:
            by_references[references][name] = texts
    whole = UsualMetrics({}, {})
    jobs = [(alike, shared, catalogue.target) for shared, alike in by_references.items()]
    for scores, signatures in kept.made_once(jobs, repr, lambda job: _measure(*job)):
        whole.scores.update(scores)
        whole.signatures.update(signatures)
    return whole
