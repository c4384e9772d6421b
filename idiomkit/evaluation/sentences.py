"""The translated sentences to score: from a corpus and line-aligned files, or from a stored test set."""

import os
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import count

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue, Idiom, snapshots_by_age
from idiomkit.dataset.corpus_records import CORPORA, HeldLine, read_test_set
from idiomkit.dataset.llm_records import TRANSLATIONS
from idiomkit.dataset.records import SENTENCE_RESULTS
from idiomkit.dataset.search.finder import Finder
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.languages.targets import target_name
from idiomkit.stats.poi.reading import blocks
from idiomkit.stats.poi.unpacking import Packing, open_corpus

File = str | os.PathLike[str]
MAX_LINE_CHARS = 20_000


def _lines(path: File, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Numbered lines. Only a line feed ends one, as for `wc -l`."""
    numbers, name = count(1), os.fspath(path)
    with open_corpus(name, Packing(encoding)) as opened:
        for block in blocks(opened.lines, name):
            try:
                text = block.decode("utf-8-sig")
            except UnicodeError:
                raise InputError(
                    f"{name} is not UTF-8. Save it so, or name the corpus's --encoding."
                ) from None
            yield from ((next(numbers), line.strip()) for line in text.split("\n")[:-1])


class _LinesFile:
    """The lines of a file that are wanted, and how many it has."""

    def __init__(self, path: File, wanted: Callable[[int, str], object], encoding: str | None = None) -> None:
        self.path, self.kept = path, {}
        self.lines = self.filled = 0
        for self.lines, text in _lines(path, encoding):
            self.filled = self.lines if text else self.filled
            if wanted(self.lines, text):
                if len(text) > MAX_LINE_CHARS:
                    raise InputError(
                        f"{path} line {self.lines:,} is past the limit of {MAX_LINE_CHARS:,} characters. "
                        "Give one sentence a line."
                    )
                self.kept[self.lines] = text

    def fits(self, fewest: int, most: int) -> bool:
        """Blank lines at the end may or may not count."""
        return self.filled <= most and fewest <= self.lines

    def misfit(self, expected: str) -> InputError:
        return InputError(
            f"{self.path} has {counted(self.lines, 'line')}, and {expected}. "
            "Give one line for each, in the same order; an empty one stands for no translation."
        )


def _aligned(path: File, numbers: Container[int]) -> _LinesFile:
    return _LinesFile(path, lambda number, _: number in numbers)


def from_corpus(
    catalogue: Catalogue,
    corpus: File,
    systems: Mapping[str, File],
    reference: File | None,
    encoding: str | None,
) -> list[Rendering]:
    """Each system's line for each idiom of each line. An idiom that a line repeats counts once."""
    finder = Finder.of(catalogue.idioms.values())
    source = _LinesFile(corpus, lambda _, text: finder.find(text), encoding)

    def read(path: File) -> dict[int, str]:
        if not (file := _aligned(path, source.kept)).fits(source.filled, source.lines):
            raise file.misfit(f"the corpus {corpus} has {source.lines:,}")
        return file.kept

    outputs = {name: read(path) for name, path in systems.items()}
    references = read(reference) if reference else {}
    if not source.kept:
        raise InputError(
            f"{corpus} holds none of the dataset's idioms. Give --corpus the text that was translated, "
            "and check its --encoding."
        )
    return [
        Rendering(
            name,
            catalogue.idioms[idiom],
            lines[line],
            Context(text, start, end, line, "", references.get(line, "")),
        )
        for name, lines in outputs.items()
        for line, text in source.kept.items()
        for idiom, start, end in sorted(
            {hit.idiom: hit for hit in reversed(finder.find(text))}.values(), key=lambda hit: hit.start
        )
    ]


def distinct_lines(held: list[HeldLine]) -> dict[tuple[str, int], str]:
    """A test set's sentences by corpus and line, in the order that a system's file must have."""
    return {(each.corpus, each.line): each.sentence for each in held}


def _file_outputs(dataset: Dataset, held: list[HeldLine], path: File) -> dict[tuple[str, int], str]:
    """From a file with a line for each sentence of the test set, or for each line of its one corpus."""
    places = distinct_lines(held)
    file = _aligned(path, {*range(1, len(places) + 1), *(line for _, line in places)})
    if file.fits(len(places), len(places)):
        return {place: file.kept[number] for number, place in enumerate(places, 1)}
    corpora = {corpus for corpus, _ in places}
    if any(
        {each.name} == corpora and file.fits(each.sentences, each.sentences) for each in dataset.read(CORPORA)
    ):
        return {(corpus, line): file.kept.get(line, "") for corpus, line in places}
    raise file.misfit(f"the test set has {counted(len(places), 'sentence')} (--sentences prints them)")


def _stored_outputs(dataset: Dataset, sentences: Container[str], target: str) -> dict[str, dict[str, str]]:
    """By system and sentence: each site's newest translation, and each model's first with each strategy."""
    outputs: dict[str, dict[str, str]] = {}
    for snapshot in snapshots_by_age(dataset):
        if snapshot.sentences and snapshot.target == target:
            for result in dataset.read(SENTENCE_RESULTS, engine=snapshot.engine, snapshot=snapshot.name):
                if result.query in sentences:
                    outputs.setdefault(result.engine, {})[result.query] = next(iter(result.translations), "")
    language = target_name(target)
    made = [
        (f"{origin.model}/{origin.strategy}", origin.order, each)
        for each in dataset.read(TRANSLATIONS)
        if each.target == language and each.sentence in sentences
        for origin in each.origins
        if not origin.is_engine
    ]
    for name, _, each in sorted(made, key=lambda triple: triple[:2]):
        outputs.setdefault(name, {}).setdefault(each.sentence, each.text)
    return outputs


def from_test_set(
    dataset: Dataset, catalogue: Catalogue, name: str, systems: Mapping[str, File]
) -> list[Rendering]:
    """What sites and models have translated of a stored test set, and what the files hold."""
    held = read_test_set(dataset, name)
    places = distinct_lines(held)
    stored = _stored_outputs(dataset, set(places.values()), catalogue.target)
    if taken := sorted(stored.keys() & systems.keys()):
        raise UsageError(f'The dataset already has a system named "{taken[0]}". Give the file another name.')
    outputs = {
        system: {place: texts[sentence] for place, sentence in places.items() if sentence in texts}
        for system, texts in stored.items()
    } | {system: _file_outputs(dataset, held, path) for system, path in systems.items()}
    if not outputs:
        raise InputError(
            f'Nothing has translated the test set "{name}" into {target_name(catalogue.target)}. '
            f"Run `idiomkit collect ENGINE --sentences --test-set {name}` or "
            f"`idiomkit llm translate --test-set {name}`, or give --system NAME=FILE."
        )
    idioms = {each.idiom: idiom for each in held if (idiom := catalogue.get(each.idiom))}
    finder = Finder.of({idiom.id: idiom for idiom in idioms.values()}.values())
    contexts: dict[tuple[str, str, int], tuple[Idiom, Context]] = {}
    for each in held:
        if idiom := idioms.get(each.idiom):
            hits = (hit[1:] for hit in finder.find(each.sentence) if hit.idiom == idiom.id)
            start, end = next(hits, (0, len(each.sentence)))
            context = Context(each.sentence, start, end, each.line, each.corpus, each.reference)
            contexts[idiom.id, each.corpus, each.line] = idiom, context
    return [
        Rendering(system, idiom, texts[context.corpus, context.line], context)
        for system, texts in outputs.items()
        for idiom, context in contexts.values()
        if (context.corpus, context.line) in texts
    ]
