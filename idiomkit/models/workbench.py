"""The models of one dataset: what the `models` commands call."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from idiomkit._progress import Progress, no_progress
from idiomkit.cleaning.filtering import filter_row
from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.names import language_of
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import InputError, UsageError
from idiomkit.models.candidates import Candidates
from idiomkit.models.drafts import RewriterInput
from idiomkit.models.learning.runs import ModelCard, Run, load_network, read_card, trained_runs
from idiomkit.models.learning.splits import read_split, stable_split
from idiomkit.models.settings import CLASSIFIERS, DEFAULTS, KINDS, TrainingSettings

LONGEST_TEXT = 2000


class RankedTexts(NamedTuple):
    run: Run
    known: bool  # whether the dataset has translations of the idiom
    scores: list[tuple[str, float]]  # best first; above 0.5 is "gold"


def settings_for(kind: str, changes: Mapping[str, object]) -> TrainingSettings:
    """The defaults of a kind of model, with some changed."""
    defaults = DEFAULTS[kind].model_dump()
    if unknown := sorted(changes.keys() - defaults.keys()):
        raise UsageError(f'{kind} has no setting "{unknown[0]}". Its settings are {", ".join(defaults)}.')
    try:
        return type(DEFAULTS[kind]).model_validate({**defaults, **changes})
    except ValidationError as error:
        raise UsageError(f"Cannot use the setting {describe_invalid(error)}.") from error


class Workbench:
    """Trains and uses the models in a dataset's `trained-models` folder."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.root = dataset.models

    @cached_property
    def _catalogue(self) -> Catalogue:
        return load_catalogue(self.dataset)

    @cached_property
    def entries(self) -> list[Candidates]:
        """Each entry that has a gold translation, cleaned by the default rules."""
        entries = []
        for row in self._catalogue.rows():
            gold, human, machine, _ = filter_row(row)
            if gold:
                idiom, key = row.idiom, "" if row.entry.key is None else str(row.entry.key)
                entries.append(Candidates(idiom.id, key, gold, tuple(human), tuple(machine), idiom.form))
        return entries

    def train(
        self,
        run: Run,
        *,
        split: Path | None = None,
        settings: Mapping[str, object] | None = None,
        progress: Progress = no_progress,
    ) -> ModelCard:
        """Train a model, or go on with a stopped training. `settings` changes some of the defaults."""
        chosen = settings_for(run.kind, settings or {})
        parts = read_split(split, self.entries) if split else stable_split(self.entries)
        from idiomkit.models.learning.job import train_run

        return train_run(self.root, run, parts, chosen, progress)

    def evaluate(self, runs: Sequence[Run], progress: Progress = no_progress) -> dict[str, Any]:
        """The test figures of one model, as a mean if `runs` are several seeds of it."""
        from idiomkit.models.evaluation import evaluate_runs

        return evaluate_runs(self.root, runs, self.entries, "test", progress)

    def plot(self, path: Path, kinds: Sequence[str] = (), progress: Progress = no_progress) -> list[Run]:
        """Draw the learning curves of all that was trained of these kinds, and say which runs those are."""
        from idiomkit.models.learning.curve import plot_curves

        runs = [run for run in trained_runs(self.root) if run.kind in (kinds or CLASSIFIERS)]
        if not runs:
            kind = kinds[0] if kinds else "lstm"
            raise InputError(f"Nothing has been trained. Run `idiomkit models train {kind} --size all`.")
        plot_curves(self.root, runs, self.entries, path, progress)
        return runs

    def rank(self, idiom: str, texts: Sequence[str], kind: str | None = None) -> RankedTexts:
        """Score translations of an idiom, with the strongest kind trained unless one is named.

        The ranker sees each beside the dataset's translations, or beside each other if there are none.
        """
        run = self.find(kind)
        found = self._idiom_id(idiom)
        known = [text for entry in self.entries if entry.idiom_id == found for text in entry.texts]
        cleaned = _cleaned(texts, language_of(found or "zh"))
        network, threshold = load_network(self.root, run), read_card(self.root, run).threshold
        if known:
            odds = [row[0] for row in network.scores([[text, *known] for text in cleaned])]
        else:
            [odds] = network.scores([cleaned])
        scores = [(text, _share(value - threshold)) for text, value in zip(texts, odds, strict=True)]
        return RankedTexts(run, bool(known), sorted(scores, key=lambda pair: -pair[1]))

    def rewrite(self, texts: Sequence[str], idiom: str = "", *, network: bool = False) -> list[str]:
        """For each translation, the one most like it and the machine translations of its `idiom`.

        The trained rewriter adds a proposal only with `network`, or where there is nothing to choose from.
        """
        found = self._idiom_id(idiom)
        machine = tuple(text for entry in self.entries if entry.idiom_id == found for text in entry.machine)
        given = [RewriterInput(text, idiom, machine) for text in _cleaned(texts, language_of(found or "zh"))]
        if machine and not network:
            return [draft.best() for draft in given]
        return load_network(self.root, self.find("rewriter")).rewrite(given)

    def _idiom_id(self, form: str) -> str | None:
        return next((idiom.id for idiom in self._catalogue.named(form)), None)

    def find(self, kind: str | None = None, **wanted: str | int | None) -> Run:
        """The trained run with this `data`, `size` and `seed`.

        What is None or left out is chosen: the strongest kind of classifier, the most data, the first seed.
        """
        given: dict[str, Any] = {name: value for name, value in wanted.items() if value is not None}
        runs = [
            run
            for run in trained_runs(self.root)
            if run.kind in ([kind] if kind else CLASSIFIERS) and replace(run, **given) == run
        ]
        if not runs:
            missing = Run(kind or "ranker", **given)
            raise InputError(
                f"No {missing if given else kind or 'model'} has been trained for this dataset. "
                f"Run `{missing.command}`."
            )
        return max(runs, key=lambda run: (KINDS.index(run.kind), run.data == "HM", run.size, -run.seed))


def _share(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def _cleaned(texts: Sequence[str], language: str) -> list[str]:
    """Users' translations, cleaned as the training texts were."""
    cleaned = []
    for number, text in enumerate(texts, 1):
        if len(text) > LONGEST_TEXT:
            raise InputError(f"Translation {number} is over {LONGEST_TEXT:,} characters long. Shorten it.")
        cleaned.append(clean(text.encode(errors="replace").decode(), language=language))
        if not cleaned[-1]:
            raise InputError(f"Translation {number} is empty, but for brackets and labels. Give a phrase.")
    return cleaned
