"""Step 2: translating sentences by each strategy, and taking in the engines' translations of them."""

from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from idiomkit.chat.settings import target_name
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.dataset.llm_records import Origin, Translation
from idiomkit.dataset.llm_store import LlmStore
from idiomkit.dataset.records import SENTENCE_RESULTS, Result, today
from idiomkit.errors import InputError
from idiomkit.llm.prompts.strategies import OWN_FILE, Strategy, sentence_strategies
from idiomkit.llm.session import Session
from idiomkit.llm.steps.dialogue import Dialogue
from idiomkit.llm.steps.few_shot import Pool


class Subject(NamedTuple):
    """An idiom and the sentences to work on."""

    idiom: Idiom
    sentences: list[str]


class _Done:
    """What the text holds of one idiom from this model, by sentence, strategy and genre."""

    def __init__(self, session: Session, idiom: Idiom) -> None:
        self._found: dict[tuple[str, str, str], list[tuple[Origin, str]]] = defaultdict(list)
        for row in session.store.translations.of(idiom.id):
            if row.target != session.settings.target:
                continue
            for origin in row.origins:
                if origin.model == session.settings.model:
                    self._found[row.sentence, origin.strategy, origin.genre].append((origin, row.text))

    def texts(self, sentence: str, strategy: Strategy, genre: str) -> list[str]:
        found = self._found.get((sentence, strategy.name, genre if genre in strategy.genres else ""), [])
        if any(origin.recipe not in ("", strategy.recipe) for origin, _ in found):
            raise InputError(
                f"[{strategy.name}] in {OWN_FILE} has changed since it made translations, and the two "
                "versions would be scored as one. Give the new version a new name."
            )
        return [text for _, text in sorted(found, key=lambda pair: pair[0].position)]


def draw_examples(session: Session, subjects: Sequence[Subject], strategies: Sequence[Strategy]) -> None:
    """Draw for each sentence that has no examples yet, and save the draws before anything is asked."""
    store, target = session.store, session.settings.target
    known = sentence_strategies(store.dataset.folder)
    pool = Pool(store, target, {name for name, strategy in known.items() if strategy.few_shot})
    waiting = 0
    for idiom, sentences in subjects:
        done = _Done(session, idiom)
        needy = [
            sentence
            for sentence in sentences
            if not store.draws.get(idiom.id, (sentence, target))
            and not all(done.texts(sentence, s, genre) for s in strategies for genre in s.genres)
        ]
        drawn = sum(store.draws.put(draw) for draw in pool.draw(idiom, needy)) if needy else 0
        waiting += len(needy) - drawn
    if waiting:
        session.outcome.notes.append(
            f"The few-shot strategies wait for {waiting:,} sentences: the pool has fewer than five "
            "translations of other idioms that were given creativity 5. Run more idioms, and they follow."
        )
    session.save()


async def translate(session: Session, subjects: Sequence[Subject], strategies: Sequence[Strategy]) -> None:
    """Few-shot strategies pass over a sentence that has no examples."""

    def tasks(subject: Subject) -> Iterator[Awaitable[None]]:
        done = _Done(session, subject.idiom)
        for sentence in subject.sentences:
            draw = session.store.draws.get(subject.idiom.id, (sentence, session.settings.target))
            for strategy in strategies:
                if strategy.few_shot and not draw:
                    continue
                examples = draw.examples if draw and strategy.few_shot else ()
                for genre in strategy.genres:
                    if not done.texts(sentence, strategy, genre):
                        stored = partial(done.texts, sentence, genre=genre)
                        dialogue = Dialogue(session, subject.idiom, sentence, stored, genre, examples)
                        yield follow(dialogue, strategy)

    async def follow(dialogue: Dialogue, strategy: Strategy) -> None:
        turn, settings = await dialogue.follow(strategy), session.settings
        for position, text in enumerate(turn.translations if turn else ()):
            origin = Origin(strategy.name, settings.model, dialogue.genre, position, strategy.recipe)
            row = Translation(dialogue.idiom.id, dialogue.source, text, (origin,), settings.target, today())
            session.outcome.added["translations"] += session.store.add_translation(row)

    for strategy in strategies:
        # An edit to a dataset's own strategy is noticed by its recipe, which leaves out earlier turns.
        prompts = strategy.prompts
        if strategy.recipe:
            prompts = strategy.after.prompts if strategy.after else ()
        session.admit(f"translations: {strategy.name}", prompts)
    await session.each("Translations", subjects, tasks)


def engine_results(store: LlmStore, target: str) -> dict[tuple[str, str], dict[str, Result]]:
    """What `collect` has fetched for each idiom and sentence: every engine's newest result."""
    age = {(row.engine, row.name): place for place, row in enumerate(snapshots_by_age(store.dataset))}
    results: dict[tuple[str, str], dict[str, Result]] = defaultdict(dict)
    stored, names = store.dataset.read(SENTENCE_RESULTS), cache(target_name)
    for result in sorted(stored, key=lambda result: age.get((result.engine, result.snapshot), -1)):
        if result.translations and names(result.target) == target:
            results[result.idiom, result.query][result.engine] = result
    return results


def join_engines(session: Session, subjects: Sequence[Subject]) -> None:
    """Put each engine's main translation beside the model's, in place of one from an older snapshot."""
    store, target = session.store, session.settings.target
    results = engine_results(store, target)
    if not results:
        return
    for idiom, sentences in subjects:
        stored = [row for row in store.translations.of(idiom.id) if row.target == target]
        for sentence in sentences:
            for engine, result in results.get((idiom.id, sentence), {}).items():
                origin, text = Origin(engine, engine), result.translations[0]
                for row in stored:
                    if row.sentence == sentence and origin in row.origins and row.text != text:
                        store.withdraw(row, origin)
                row = Translation(idiom.id, sentence, text, (origin,), target, result.date)
                session.outcome.added["engine translations"] += store.add_translation(row)
