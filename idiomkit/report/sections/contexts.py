"""The translations that language models made of sentences."""

from collections.abc import Iterator
from functools import cached_property

from idiomkit._plural import counted
from idiomkit.languages.targets import target_name
from idiomkit.report import llm_tables
from idiomkit.report.lists import Collection
from idiomkit.report.llm_lists import llm_collections, quota
from idiomkit.report.llm_plots import llm_plots
from idiomkit.report.plotting import Plot
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, listed
from idiomkit.stats.contexts.scores import StrategyComparison
from idiomkit.stats.contexts.selection import Selection
from idiomkit.stats.contexts.summary import LlmSummary, Saturation, summarise

_STRATEGIES = {
    "zero-shot-creatively": "Asked to translate creatively, with no examples.",
    "analogy-creative": "Asked to translate with a new analogy.",
    "few-shot": "Asked to translate, after five examples that a judge found creative.",
    "few-shot-creatively": "Asked to translate creatively, after five such examples.",
    "baseline": "Asked only to translate.",
    "diversity-explicit": "Asked for five different translations.",
    "diversity-dialog": "Asked for five more, in the next turn.",
    "context-explicit": "Told the genre that the sentence comes from.",
    "analogy-natural": "Asked to translate with a common analogy.",
    "shuffle-order": "Asked to reorder the clauses.",
    "succinct": "Asked to render the idiom in few words.",
    "two-step": "Asked to rewrite the sentence without the idiom, then to translate that.",
    "discontinuous-1": "Asked not to render the idiom by one run of words.",
    "discontinuous-2": "Asked not to render the idiom by a multi-word expression.",
}
_OWN_STRATEGY = "A strategy of the dataset's own, from its strategies.toml or from an imported file."


def _winners(comparison: StrategyComparison) -> Iterator[str]:
    """A strategy wins only if all were judged, and its interval is above every other's."""
    if unjudged := sum(not (row.faithfulness and row.creativity) for row in comparison.strategies):
        yield f"No strategy is called best, since {unjudged} of {len(comparison.strategies)} lack scores."
        return
    for aspect, quality in (("faithfulness", "faithful"), ("creativity", "creative")):
        best, *others = sorted(comparison.strategies, key=lambda row: -getattr(row, aspect).mean)
        own, *theirs = (getattr(row, aspect).interval for row in (best, *others))
        if own and all(bounds and bounds[1] < own[0] for bounds in theirs):
            name = llm_tables.system_name(comparison, (best.strategy, best.model))
            yield f"{name} is the most {quality}: its 95% interval is above all others."
        else:
            yield f"No strategy is clearly the most {quality}."


def _saturation(row: Saturation) -> str:
    idioms = f"{row.rising:,} of {counted(len(row.curves), 'idiom')}"
    found = f"for {idioms}, the last tenth of their translations still brought new words"
    if not row.rising:
        conclusion = "so more translations would probably bring little"
    elif row.rising < len(row.curves):
        conclusion = "so for those, more would probably bring more"
    else:
        conclusion = "so more would probably bring more"
    return f"{llm_tables.pair_name(row)}: {found}, {conclusion}."


class Contexts(Section):
    id, title = "contexts", "In context"
    spans_languages = True

    @cached_property
    def _selection(self) -> Selection:
        study = self.study
        return Selection(
            study.dataset, study.all_languages, study.scope.language, bool(study.scope.source), study.target
        )

    @cached_property
    def _summary(self) -> LlmSummary:
        return summarise(self._selection)

    @property
    def signature(self) -> str:
        return self._summary.signature

    def headlines(self) -> Iterator[str]:
        if noise := [each for each in self._summary.noise.values() if each.translations]:
            yield (
                f"Whole sentences add {counted(sum(each.translations for each in noise), 'translation')} of "
                f"{counted(len(self._summary.sizes), 'idiom')}."
            )

    def findings(self) -> Iterator[str]:
        for comparison in self._summary.comparisons:
            if comparison.judge and len(comparison.strategies) > 1:
                yield "\n".join([f"{llm_tables.heading(comparison)}:", *_winners(comparison)])
        yield from map(_saturation, self._summary.saturation)
        if others := sorted(self._selection.passed_over):
            yield (
                f"Sentences were also translated into {listed([*map(target_name, others)])}: see --target "
                f"{others[0]}."
            )

    def introduction(self) -> str:
        sizes, most = self._summary.sizes, quota(self._summary.sizes)
        held, total = sum(min(most, size) for size in sizes), sum(sizes)
        cut = (
            f" This page holds each idiom's best, {held:,} of {total:,} in all; “idiomkit export --format "
            "contexts” writes every one."
        )
        return (
            "Language models wrote these sentences, translations, scores and spans; none is a person's "
            "judgement. The method is that of Tang, Song, Qin and Yan, “Creative and Context-Aware "
            "Translation of East Asian Idioms with GPT-4” (2024). Search for an idiom to read its "
            "translations. A strategy is a way of prompting the model."
        ) + (cut if held < total else "")

    def terms(self) -> dict[str, str]:
        rows = (row for comparison in self._summary.comparisons for row in comparison.strategies)
        return {
            row.strategy: _STRATEGIES.get(row.strategy, _OWN_STRATEGY)
            for row in rows
            if row.strategy != row.model
        }

    def tables(self) -> list[TextTable]:
        return [*llm_tables.result_tables(self._summary), *llm_tables.noise_tables(self._summary)]

    def plots(self) -> list[Plot]:
        return llm_plots(self._summary)

    def collections(self) -> Iterator[Collection]:
        return llm_collections(self._selection, self._summary)
