"""The paper's pipeline for the idioms of a dataset: sentences, translations, scores and spans."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from idiomkit._choices import one_of
from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit.chat.question import Outcome
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import Origin, Translation
from idiomkit.dataset.llm_store import Withdrawn
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.llm.prompts.strategies import (
    Strategy,
    choose_strategies,
    paragraph_strategies,
    sentence_strategies,
)
from idiomkit.llm.selection import IdiomJob
from idiomkit.llm.session import Session, check_counts, run_session
from idiomkit.llm.steps.judge import PAPERS_RUNS, judge
from idiomkit.llm.steps.paragraphs import run_paragraphs
from idiomkit.llm.steps.sentences import PAPERS_COUNT, usable_sentences, write_sentences
from idiomkit.llm.steps.spans import find_spans
from idiomkit.llm.steps.translations import Subject, draw_examples, join_engines, translate

STEPS = ("sentences", "translate", "judge", "spans")
_ESTIMATE_SAMPLE = 30  # of the idioms that stand at the same point


@dataclass(frozen=True)
class Pipeline:
    idioms: Sequence[Idiom]
    strategies: Sequence[Strategy]
    sentences: int | None  # for each idiom; None takes all that are stored
    steps: Collection[str]
    judge_runs: int
    given: Mapping[str, list[str]] | None = None  # by idiom, a test set's lines in place of stored sentences

    async def run(self, session: Session) -> None:
        idioms = self._sample(session) if session.dry_run and "translate" in self.steps else self.idioms
        if "sentences" in self.steps:
            await write_sentences(session, idioms, self.sentences or PAPERS_COUNT)
        subjects = [Subject(idiom, self._sentences(session, idiom)) for idiom in idioms]
        if "sentences" not in self.steps and not any(subject.sentences for subject in subjects):
            raise InputError("These idioms have no sentences yet. Run `idiomkit llm sentences` first.")
        await self.continue_from(session, subjects)

    def _sentences(self, session: Session, idiom: Idiom) -> list[str]:
        if self.given is None:
            return usable_sentences(session.store, idiom, self.sentences)
        return self.given.get(idiom.id, [])[: self.sentences]

    async def continue_from(self, session: Session, subjects: Sequence[Subject]) -> None:
        """Everything after the sentences. The few-shot round draws on the first round's scores."""
        if "judge" in self.steps:
            join_engines(session, subjects)
        for few_shot in (False, True):
            strategies = [strategy for strategy in self.strategies if strategy.few_shot == few_shot]
            if strategies and "translate" in self.steps:
                if few_shot:
                    draw_examples(session, subjects, strategies)
                await translate(session, subjects, strategies)
            if "judge" in self.steps:
                await judge(session, self.translations(session, subjects), self.judge_runs)
        if "spans" in self.steps:
            await find_spans(session, self.translations(session, subjects))

    def translations(self, session: Session, subjects: Sequence[Subject]) -> list[tuple[Idiom, Translation]]:
        """What to judge and mark: a run's own and the engines'; for a single step, every model's."""
        settings, names = session.settings, {strategy.name for strategy in self.strategies}

        def is_chosen(origin: Origin) -> bool:
            if origin.is_engine or not names:
                return True
            is_any_model = "translate" not in self.steps
            return origin.strategy in names and (is_any_model or origin.model == settings.model)

        chosen, withdrawn = [], Withdrawn(session.store.dataset)
        for idiom, sentences in subjects:
            rows = (row for row in session.store.translations.of(idiom.id) if row.target == settings.target)
            own = withdrawn.without(row for row in rows if row.sentence in sentences)
            chosen += [(idiom, row) for row in own if any(map(is_chosen, row.origins))]
        return chosen

    def _sample(self, session: Session) -> list[Idiom]:
        """For an estimate, let a few of the untranslated idioms stand for all that have as many sentences."""
        store, chosen = session.store, []
        alike: dict[tuple[str, int], list[Idiom]] = defaultdict(list)
        for idiom in self.idioms:
            begun = any(
                origin.model == session.settings.model and row.target == session.settings.target
                for row in store.translations.of(idiom.id)
                for origin in row.origins
            )
            if begun or store.rejections.of(idiom.id):
                chosen.append(idiom)
            else:
                alike[idiom.language, len(self._sentences(session, idiom))].append(idiom)
        for group in alike.values():
            sample = group[:: -(-len(group) // _ESTIMATE_SAMPLE)]
            session.weights |= {idiom.id: len(group) / len(sample) for idiom in sample}
            chosen += sample
        return chosen


@dataclass(kw_only=True)
class ContextJob(IdiomJob):
    steps: Sequence[str] = STEPS
    strategies: Sequence[str] | None = None
    sentences: int | None = None
    judge_runs: int = PAPERS_RUNS
    test_set: str | None = None


@keywords_of(ContextJob)
def translate_in_context(dataset: Dataset, job: ContextJob) -> Outcome:
    """`llm run`, or those of its `steps` that are named: "sentences", "translate", "judge" and "spans".

    Without `strategies` it translates by "pareto", or else judges and marks every stored translation.
    Without `sentences` it writes ten for each idiom, or else takes all that there are. `target` is by
    default that of `llm`. It does not ask before it spends: `dry_run` gives the estimate.
    """
    sentences, strategies = job.sentences, job.strategies
    check_counts(1, sentences=sentences, judge_runs=job.judge_runs)
    steps = [one_of(STEPS, step, "step") for step in as_list(job.steps)]
    idioms, lines = job.find(dataset, job.test_set)
    if lines is not None:
        steps = [step for step in steps if step != "sentences"]
    if sentences is None and "sentences" in steps:
        sentences = PAPERS_COUNT
    if strategies is None and "translate" in steps:
        strategies = "pareto"
    chosen = [] if strategies is None else choose_strategies(sentence_strategies(dataset.folder), strategies)
    return run_session(dataset, job, Pipeline(idioms, chosen, sentences, steps, job.judge_runs, lines).run)


@dataclass(kw_only=True)
class ParagraphJob(IdiomJob):
    strategies: Sequence[str] = "all"


@keywords_of(ParagraphJob)
def translate_paragraphs(dataset: Dataset, job: ParagraphJob) -> Outcome:
    """`llm paragraphs`: write a paragraph in four genres for each idiom, and translate it ten ways."""
    idioms, _ = job.find(dataset)
    chosen = choose_strategies(paragraph_strategies(), job.strategies)
    return run_session(dataset, job, lambda session: run_paragraphs(session, idioms, chosen))
