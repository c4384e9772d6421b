"""Measuring saved models on the split that they were trained with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from idiomkit._build import build_signature
from idiomkit._progress import Progress, no_progress
from idiomkit.errors import InputError
from idiomkit.models import metrics
from idiomkit.models.candidates import GOLD, LABELS, MACHINE, Candidates, data_signature, plain
from idiomkit.models.learning.runs import ModelCard, Run, load_network, read_card
from idiomkit.models.learning.splits import split_by_idiom
from idiomkit.models.network import log_odds


def held_out(card: ModelCard, entries: Sequence[Candidates], part: str) -> list[Candidates]:
    """Today's translations of the idioms that the model's split put in `part`."""
    chosen: list[Candidates] = getattr(split_by_idiom(entries, card.idioms), part)
    if not any(entry.others for entry in chosen):
        raise InputError(
            f"The {part} set of {card.run} has no entry with a gold and another translation. "
            f"Add more idioms and run `{card.run.command}`."
        )
    return chosen


def score_run(root: Path, card: ModelCard, entries: Sequence[Candidates]) -> metrics.Scored:
    logits = load_network(root, card.run).logits([entry.texts for entry in entries])
    scores = [log_odds(rows, GOLD) - card.threshold for rows in logits]
    knows_both = card.run.data == "HM" and card.settings.get("objective") != "paper"
    return metrics.Scored(entries, scores, [-log_odds(rows, MACHINE) for rows in logits if knows_both])


def require_comparable(cards: Sequence[ModelCard]) -> None:
    """Seeds may be averaged only if nothing else differs."""
    first = cards[0]
    for card in cards:
        if (card.idioms, card.signature, card.settings) != (first.idioms, first.signature, first.settings):
            raise InputError(
                f"{first.run} and {card.run} were trained with different data, splits or settings. "
                "Train them again in one command, with --seeds."
            )


def evaluate_runs(
    root: Path,
    runs: Sequence[Run],
    entries: Sequence[Candidates],
    part: str = "test",
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """The mean figures of one model's seeds, with what is needed to read them."""
    cards = [read_card(root, run) for run in runs]
    require_comparable(cards)
    card, test = cards[0], held_out(cards[0], entries, part)
    entries = split_by_idiom(entries, card.idioms).entries
    signature = data_signature(entries)
    about = {
        "kind": card.run.kind,
        "data": card.run.data,
        "size": card.run.size,
        "seeds": [run.seed for run in runs],
        "part": part,
        "counts": {name: sum(e.labels.count(label) for e in test) for label, name in enumerate(LABELS)},
        "signature": f"{signature}|model:{card.job}|{build_signature()}",
        "trained_on": card.signature,
        "data_changed": card.signature != signature,
    }
    if card.run.kind == "rewriter":
        return _rewriting(root, runs, test, progress) | about
    scored: list[metrics.Scored] = []
    for each in cards:
        progress(len(scored), len(cards))
        scored.append(score_run(root, each, test))
    figures = [run.figures() for run in scored]
    return {
        **metrics.mean(figures),
        "intervals": metrics.intervals(scored),
        "deviations": metrics.deviation(figures),
        "baselines": metrics.baselines(test, entries),
        **about,
    }


def _rewriting(root: Path, runs: Sequence[Run], test: list[Candidates], progress: Progress) -> dict[str, Any]:
    from sacrebleu.metrics import BLEU, CHRF

    from idiomkit.models.drafts import drafts

    given = [draft for entry in test for draft in drafts(entry)]
    sources = [plain(draft.text) for draft in given]
    golds = [plain(entry.gold) for entry in test for _ in entry.others]
    bleu, chrf = BLEU(references=[golds]), CHRF(references=[golds])

    def measure(outputs: list[str]) -> metrics.Figures:
        return {
            "chrf": chrf.corpus_score(outputs, None).score,
            "bleu": bleu.corpus_score(outputs, None).score,
            "length": 100 * sum(map(len, outputs)) / sum(map(len, golds)),
            "unchanged": 100 * sum(map(str.__eq__, outputs, sources)) / len(sources),
        }

    figures = [measure(load_network(root, run).rewrite(given, progress)) for run in runs]
    model, copy = metrics.mean(figures), measure(sources)
    return {
        **model,
        "beats_copying": all((model[name] or 0) > (copy[name] or 0) for name in ("chrf", "bleu")),
        "deviations": metrics.deviation(figures),
        "baselines": {"copy": copy, "no_network": measure([draft.best() for draft in given])},
        "sacrebleu": {"bleu": str(bleu.get_signature()), "chrf": str(chrf.get_signature())},
    }
