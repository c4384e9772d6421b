"""How well each system translates the idioms in a test set's sentences, as `evaluate` scores it."""

from collections.abc import Iterator
from functools import cached_property

from idiomkit.dataset.corpus_records import TEST_SETS
from idiomkit.evaluation.evaluating import Evaluation, evaluate_catalogue
from idiomkit.evaluation.items import LABELS
from idiomkit.evaluation.sentences import SentenceSet
from idiomkit.evaluation.summary import Rates
from idiomkit.report.lists import Collection, Record, fields_of
from idiomkit.report.plotting import Plot
from idiomkit.report.results import human_note, ranking_plots, standing, wording_table
from idiomkit.report.section import Section
from idiomkit.report.sections.quality import label_cells, rate_cells
from idiomkit.report.tables import TextTable

_SCORES = "sentence-scores"
_TERMS = {
    "Rank": "A system is ranked 2 to 4 if one other is clearly better and two more are too close to tell.",
    "Cluster": "Each system of a cluster is significantly better than all of the later ones.",
}


def _row(test_set: str, system: Rates) -> list[str]:
    own = {"test_set": test_set, "system": system.name}
    _, *errors_by_label = label_cells(system, _SCORES, own)
    return [system.name, *standing(system), *rate_cells(system, _SCORES, own), *errors_by_label]


class Sentences(Section):
    id, title = "sentences", "Test sets"
    scores_translations = True

    @cached_property
    def _evaluations(self) -> dict[str, Evaluation]:
        """By name, the test sets that something has translated."""
        dataset, catalogue, found = self.study.dataset, self.study.catalogue, {}
        for path in dataset.files(TEST_SETS):
            if renderings := SentenceSet(dataset, path.stem, catalogue.target).renderings(catalogue, {}):
                found[path.stem] = evaluate_catalogue(
                    dataset, catalogue, renderings, self.scorer, with_bleu=False
                )
        return {name: evaluation for name, evaluation in found.items() if evaluation.items}

    def headlines(self) -> Iterator[str]:
        """For the largest test set."""
        judged = {name: each for name, each in self._evaluations.items() if each.comparisons}
        if judged:
            name = max(judged, key=lambda name: len(judged[name].items))
            yield f"For idioms in the sentences of the test set {name}: {judged[name].verdict}"

    def findings(self) -> Iterator[str]:
        for name, evaluation in self._evaluations.items():
            if lines := [*filter(None, [evaluation.verdict]), *evaluation.warnings]:
                yield "\n".join([f"On {name}:", *lines])

    def introduction(self) -> str:
        return "Each idiom of each sentence is one item, scored and labelled as in Quality."

    def tables(self) -> Iterator[TextTable]:
        header = ["System", "Rank", "Cluster", "Items", "% errors", "95% interval"]
        header += map(str.capitalize, LABELS[1:])
        for name, evaluation in self._evaluations.items():
            if not evaluation.is_judged:
                wording = wording_table(evaluation)
                yield wording._replace(name=f"test-set-{name}", title=f"{wording.title}, on {name}")
                continue
            rows = [_row(name, system) for system in evaluation.rates]
            title = f"Systems on {name}, best first"
            note = f"{human_note(evaluation)} {evaluation.too_few_items}".strip()
            yield TextTable(f"test-set-{name}", title, header, rows, text_columns=3, note=note, terms=_TERMS)

    def plots(self) -> Iterator[Plot]:
        for name, evaluation in self._evaluations.items():
            yield from ranking_plots(evaluation, f"test-set-{name}", f"Errors on {name}. ")

    def _scores(self) -> Iterator[Record]:
        for name, evaluation in self._evaluations.items():
            for item in sorted((*evaluation.items, *evaluation.human_items), key=lambda item: item.place):
                start = item.translation.find(item.span)
                yield {
                    "id": item.idiom_id,
                    "test_set": name,
                    **fields_of(item, "system", "line", "sentence", "translation", "label"),
                    "error": item.is_error,
                    **fields_of(item, "score", "reason"),
                    "_verdict": f"{item.system}: {item.label or 'wording'}",
                    "_marked_heading": (item.start, item.end),
                    "_marked": (start, start + len(item.span)),
                }

    def collections(self) -> Iterator[Collection]:
        yield Collection(
            _SCORES,
            "item",
            self._scores(),
            line="translation",
            heading="sentence",
            notes={"_verdict": "", "reason": ""},
            native=("sentence",),
            title="In test sets",
            limit=30_000,
        )
