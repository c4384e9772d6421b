"""Help for a translator: the idioms in a text, each with ranked translations beside the dictionary's."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

from idiomkit._keywords import keywords_of
from idiomkit.chat.consent import Job, run_at_once
from idiomkit.chat.question import Outcome, Watcher
from idiomkit.chat.request import digest
from idiomkit.chat.settings import LlmSettings, target_name
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import ENGLISH, Draw, Origin, Translation
from idiomkit.dataset.llm_store import LlmStore, Withdrawn
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.search.finder import Finder, Hit
from idiomkit.dataset.search.passage import PassageSentences
from idiomkit.dataset.selection import leading_language
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET, find_target
from idiomkit.llm.prompts.strategies import (
    Strategy,
    choose_strategies,
    paragraph_strategies,
    sentence_strategies,
)
from idiomkit.llm.session import ModelJob, Session, check_counts, run_session
from idiomkit.llm.steps.dialogue import Dialogue
from idiomkit.llm.steps.judge import PAPERS_RUNS, judge
from idiomkit.llm.steps.spans import find_spans
from idiomkit.llm.steps.translations import Subject, draw_examples, translate

MAX_TEXT_CHARS = 5_000
PARAGRAPH_DEFAULT = "baseline,faithful-simple,creative-simple,theme-simple"
_DRAWS = "llm/suggest-draws"


@dataclass(frozen=True)
class Candidate:
    translation: str
    span: str | None
    sentence: str
    strategies: list[str]
    faithfulness: float | None
    creativity: float | None


@dataclass
class Suggestion:
    idiom: str
    language: str
    start: int  # offsets into the text
    end: int
    dictionary: list[dict[str, str]]  # each a text and its source
    translations: list[Candidate]  # of the translator's text, best first
    stored: list[Candidate]  # of the dataset's own sentences, best first, one for each span


def ranked(translations: Iterable[Translation], judge_model: str = "") -> list[Candidate]:
    """Best first by `Translation.merit`."""
    candidates = []
    for row in sorted(translations, key=lambda row: -row.merit(judge_model)):
        rating = row.rating(judge_model) or (row.ratings[-1] if row.ratings else None)
        candidates.append(
            Candidate(
                row.text,
                row.span.text if row.span else None,
                row.sentence,
                list(dict.fromkeys(origin.strategy for origin in row.origins)),
                rating.mean("faithfulness") if rating else None,
                rating.mean("creativity") if rating else None,
            )
        )
    return candidates


def is_paragraph(text: str) -> bool:
    return "\n" in text or bool(re.search(r"(?:[。！？]|[.!?]\s)\W*\w", text))


class Suggester:
    """Finds a text's idioms on being made. The text goes into the journal, never into the dataset text."""

    def __init__(self, dataset: Dataset, text: str, language: str | None, target: str) -> None:
        self.text = text = text.strip().replace("\r\n", "\n")
        if not text:
            raise InputError("There is no text. Give a sentence or a paragraph.")
        if len(text) > MAX_TEXT_CHARS:
            raise InputError(
                f"The text is past the limit of {MAX_TEXT_CHARS:,} characters. Give one paragraph."
            )
        if re.search("[\ud800-\udfff]", text):
            raise InputError("The text is not UTF-8. Save it as UTF-8 and try again.")
        self._dataset = dataset
        self._target = target_name(target)
        code = find_target(target) or DEFAULT_TARGET
        catalogue = load_catalogue(dataset, language=language, machine=False, target=code)
        sentences = PassageSentences(text, language, leading_language(catalogue))
        hits = sentences.meant(Finder.of(catalogue.idioms.values()).find(text))
        self._found: dict[str, tuple[Idiom, Hit]] = {}
        for hit in hits:
            self._found.setdefault(hit.idiom, (catalogue.idioms[hit.idiom], hit))
        self._made: dict[str, list[Candidate]] = {}

    @property
    def idioms(self) -> list[Idiom]:
        return [idiom for idiom, _ in self._found.values()]

    def translate(
        self,
        settings: LlmSettings,
        strategies: Sequence[str] | None,
        judge_runs: int,
        *,
        dry_run: bool = False,
        watcher: Watcher | None = None,
    ) -> Outcome:
        """Have the text translated, judged and marked for each of its idioms."""
        if paragraph := is_paragraph(self.text):
            known = {name: strategy for name, strategy in paragraph_strategies().items() if not strategy.goal}
            chosen = choose_strategies(known, strategies or PARAGRAPH_DEFAULT)
        else:
            chosen = choose_strategies(sentence_strategies(self._dataset.folder), strategies or "pareto")

        async def work(session: Session) -> None:
            session.uses_stored_results = any(
                row.sentence == self.text
                for idiom in self.idioms
                for row in session.store.translations.of(idiom.id)
            )
            await (self._as_paragraph if paragraph else self._as_sentence)(session, chosen)
            made = [
                (idiom, row)
                for idiom in self.idioms
                for row in session.store.translations.of(idiom.id)
                if (row.sentence, row.target) == (self.text, settings.target)
            ]
            await judge(session, made, judge_runs)
            await find_spans(session, made)
            if dry_run:
                return
            for idiom in self.idioms:
                rows = (session.store.current(row) for owner, row in made if owner is idiom)
                self._made[idiom.id] = ranked(rows, settings.judge_model)

        job = ModelJob(llm=settings, dry_run=dry_run, watcher=watcher)
        return run_session(self._dataset, job, work, saving=False)

    async def _as_sentence(self, session: Session, strategies: Sequence[Strategy]) -> None:
        subjects = [Subject(idiom, [self.text]) for idiom in self.idioms]
        if few_shot := [strategy for strategy in strategies if strategy.few_shot]:
            journal, draws, target = session.client.journal, session.store.draws, session.settings.target
            keys = {idiom.id: digest(idiom.id, self.text, target) for idiom in self.idioms}
            for idiom_id, key in keys.items():
                if examples := journal.get(_DRAWS, key):
                    draws.put(Draw(idiom_id, self.text, tuple(map(tuple, examples)), target))
            draw_examples(session, subjects, few_shot)
            for idiom_id, key in keys.items():
                if not session.dry_run and (draw := draws.get(idiom_id, (self.text, target))):
                    journal.put(_DRAWS, key, draw.examples)
        await translate(session, subjects, strategies)

    async def _as_paragraph(self, session: Session, strategies: Sequence[Strategy]) -> None:
        async def follow(idiom: Idiom, strategy: Strategy) -> None:
            dialogue = Dialogue(session, idiom, self.text, lambda _: [], is_paragraph=True)
            if turn := await dialogue.follow(strategy):
                origins = (Origin(strategy.name, session.settings.model),)
                row = Translation(idiom.id, self.text, turn.translations[0], origins, session.settings.target)
                session.store.add_translation(row)

        await session.each("Translations", self.idioms, lambda idiom: (follow(idiom, s) for s in strategies))

    def suggestions(self, limit: int) -> list[Suggestion]:
        """The idioms in the order of the text, each with at most `limit` of the dataset's translations."""
        store, withdrawn = LlmStore(self._dataset), Withdrawn(self._dataset)
        suggestions = []
        for idiom, hit in self._found.values():
            rows = (row for row in store.translations.of(idiom.id) if row.target == self._target)
            stored: dict[str, Candidate] = {}
            for candidate in ranked(withdrawn.without(rows)):
                stored.setdefault((candidate.span or candidate.translation).casefold(), candidate)
            book = [
                {"text": text, "source": entry.source}
                for entry in idiom.entries
                for text in entry.translations
            ]
            made, best = self._made.get(idiom.id, []), list(stored.values())[:limit]
            suggestions.append(Suggestion(idiom.form, idiom.language, hit.start, hit.end, book, made, best))
        return suggestions


@dataclass
class SuggestOptions:
    text: str
    _: KW_ONLY
    llm: LlmSettings | None = None
    strategies: Sequence[str] | None = None
    judge_runs: int = PAPERS_RUNS
    top: int = 5
    target: str | None = None
    language: str | None = None
    carry_out: Callable[[Job], None] = run_at_once


@keywords_of(SuggestOptions)
def suggest(dataset: Dataset, options: SuggestOptions) -> list[Suggestion]:
    """`llm suggest`: the idioms in a text, each with the dictionary's and the `top` stored translations.

    With `llm`, that model also translates the text. `target` is by default that of `llm`, or else English.
    The command's `carry_out` estimates the job and asks first.
    """
    check_counts(1, judge_runs=options.judge_runs)
    check_counts(0, top=options.top)
    llm = options.llm
    target = options.target or (llm.target if llm else ENGLISH)
    suggester = Suggester(dataset, options.text, chosen_language(options.language), target)
    if llm and suggester.idioms:
        job = partial(suggester.translate, llm.into(target), options.strategies, options.judge_runs)
        options.carry_out(job)
    return suggester.suggestions(options.top)
