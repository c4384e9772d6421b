"""Step 4: the pool of creative translations, and each sentence's five examples from it."""

import random
from collections.abc import Collection, Iterator, Sequence

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import Draw, Translation
from idiomkit.dataset.llm_store import LlmStore
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.search.finder import Finder

EXAMPLES = 5
FULL_POOL = 10_000


def _qualifies(translation: Translation, few_shot: Collection[str]) -> bool:
    """A first-round translation that got creativity 5 in any run, and fits on an example's line."""
    return (
        any(5 in rating.creativity for rating in translation.ratings)
        and any(origin.strategy not in few_shot for origin in translation.origins)
        and "\n" not in translation.sentence + translation.text
    )


def _shuffled(size: int, seed: str) -> Iterator[int]:
    """The numbers below `size` in random order, at a cost that grows only with how many are taken."""
    generator, moved = random.Random(seed), dict[int, int]()
    for place in range(size):
        pick = generator.randrange(place, size)
        yield moved.get(pick, pick)
        moved[pick] = moved.get(place, place)


class Pool:
    """The examples for one target language, by source language. `few_shot` names the second round."""

    def __init__(self, store: LlmStore, target: str, few_shot: Collection[str]) -> None:
        self._store, self._target, self._few_shot = store, target, few_shot
        self._examples: dict[str, list[tuple[str, str, str]]] = {}

    def _gather(self, language: str) -> list[tuple[str, str, str]]:
        """Idioms join in a fixed random order until the pool is full, so that a large store is not read."""
        shelf, examples = self._store.translations, list[tuple[str, str, str]]()
        idioms = (idiom for idiom in shelf.groups() if language_of(idiom) == language)
        for idiom in sorted(idioms, key=digest):
            rows = (row for row in shelf.peek(idiom) if row.target == self._target)
            examples += [(idiom, row.sentence, row.text) for row in rows if _qualifies(row, self._few_shot)]
            if len(examples) >= FULL_POOL:
                break
        return sorted(examples)

    def draw(self, idiom: Idiom, sentences: Sequence[str]) -> Iterator[Draw]:
        """Five examples for each sentence, none of which holds the idiom. Nothing if there are not five."""
        if idiom.language not in self._examples:
            self._examples[idiom.language] = self._gather(idiom.language)
        pool, finder = self._examples[idiom.language], Finder.of([idiom])
        for sentence in sentences:
            examples: dict[tuple[str, str], None] = {}
            for place in _shuffled(len(pool), f"{idiom.id} {sentence}"):
                owner, source, text = pool[place]
                if owner != idiom.id and source != sentence and not finder.find(f"{source}\n{text}"):
                    examples[source, text] = None
                if len(examples) == EXAMPLES:
                    yield Draw(idiom.id, sentence, tuple(examples), self._target)
                    break
