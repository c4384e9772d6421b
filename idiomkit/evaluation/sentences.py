"""The translated sentences to score: from a corpus and line-aligned files, or from a stored test set."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.corpus_records import CORPORA, read_test_set
from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.dataset.evaluation_records import OUTPUTS, Output
from idiomkit.dataset.llm_records import TRANSLATIONS
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import SENTENCE_RESULTS
from idiomkit.dataset.search.finder import Finder
from idiomkit.dataset.selection import leading_language
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.evaluation.items import Context, Rendering
from idiomkit.languages.prose import line_languages, without_pieces
from idiomkit.languages.targets import target_name
from idiomkit.stats.poi.reading import every_line
from idiomkit.stats.poi.unpacking import Packing, open_corpus

File = str | os.PathLike[str]
Place = tuple[str, int]  # a corpus and a line of it
MAX_LINE_CHARS = 20_000


def _lines(path: File, encoding: str | None) -> Iterator[str]:
    name = os.fspath(path)
    with open_corpus(name, Packing(encoding)) as opened:
        try:
            for line in every_line(opened.lines, name):
                yield without_pieces(line.decode("utf-8-sig").strip())
        except UnicodeError:
            raise InputError(f"{name} is not UTF-8. Save it so, or name the corpus's --encoding.") from None


class _LinesFile:
    """The lines of a file that are wanted, and how many it has."""

    def __init__(self, path: File, wanted: Callable[[int, str], object], encoding: str | None = None) -> None:
        self.path, self.kept = path, {}
        self.lines = self.filled = 0
        for self.lines, text in enumerate(_lines(path, encoding), 1):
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


def from_corpus(
    catalogue: Catalogue,
    corpus: File,
    systems: Mapping[str, File],
    reference: File | None,
    encoding: str | None,
    language: str | None,
) -> list[Rendering]:
    """Each system's line for each idiom that a line has in its own language. A repeated idiom counts once.

    Where no line seems to be in the `language` that the user names, all are taken to be.
    """
    finder = Finder.of(catalogue.idioms.values())
    source = _LinesFile(corpus, lambda _, text: finder.find(text), encoding)

    def read(path: File) -> dict[int, str]:
        file = _LinesFile(path, lambda number, _: number in source.kept)
        if not file.fits(source.filled, source.lines):
            raise file.misfit(f"the corpus {corpus} has {source.lines:,}")
        return file.kept

    outputs = {name: read(path) for name, path in systems.items()}
    references = read(reference) if reference else {}
    contexts = []
    languages = line_languages(list(source.kept.values()), leading_language(catalogue))
    if language and language not in languages:
        languages = [language] * len(languages)
    for (line, text), own_language in zip(source.kept.items(), languages, strict=True):
        first_hits = {hit.idiom: hit for hit in reversed(finder.find(text))}
        for key, start, end in sorted(first_hits.values(), key=lambda hit: hit.start):
            if (idiom := catalogue.idioms[key]).language == own_language:
                contexts.append((idiom, Context(text, start, end, line, "", references.get(line, ""))))
    if not contexts:
        raise InputError(
            f"{corpus} holds none of the dataset's idioms in their own language. "
            "Give --corpus the text that was translated, and check its --encoding."
        )
    return [
        Rendering(name, idiom, lines[context.line], context)
        for name, lines in outputs.items()
        for idiom, context in contexts
    ]


class SentenceSet:
    """A stored test set, and what has translated it into one target."""

    def __init__(self, dataset: Dataset, name: str, target: str) -> None:
        self.dataset, self.name, self.target = dataset, name, target
        self.held = read_test_set(dataset, name)
        # In the order that a system's file must have
        self.sentences: dict[Place, str] = {(each.corpus, each.line): each.sentence for each in self.held}

    def _file_outputs(self, path: File) -> dict[Place, str]:
        """From a file with a line for each sentence of the test set, or for each line of its one corpus."""
        size, names = len(self.sentences), {corpus for corpus, _ in self.sentences}
        corpus = next((each for each in self.dataset.read(CORPORA) if {each.name} == names), None)
        header = corpus.header_lines if corpus else 0
        lines = {line - lacking for _, line in self.sentences for lacking in (0, header)}
        file = _LinesFile(path, lambda number, _: number <= size or number in lines)
        if file.fits(size, size):
            return {place: file.kept[number] for number, place in enumerate(self.sentences, 1)}
        for lacking in (header, 0):  # the file may have a line for the corpus's header too
            if corpus and file.fits(length := corpus.sentences + header - lacking, length):
                return {(name, line): file.kept.get(line - lacking, "") for name, line in self.sentences}
        raise file.misfit(f"the test set has {counted(size, 'sentence')} (--sentences prints them)")

    def _collected_outputs(self, new_names: Iterable[str]) -> dict[str, dict[Place, str]]:
        """Each engine's newest translation of a sentence, and the first of each model and strategy."""
        wanted, language = set(self.sentences.values()), target_name(self.target)
        outputs: dict[str, dict[str, str]] = defaultdict(dict)
        for snapshot in snapshots_by_age(self.dataset):
            if not snapshot.sentences or snapshot.target != self.target:
                continue
            for result in self.dataset.read(SENTENCE_RESULTS, engine=snapshot.engine, snapshot=snapshot.name):
                if result.query in wanted:
                    outputs[result.engine][result.query] = next(iter(result.translations), "")
        made = [
            (f"{origin.model}/{origin.strategy}", origin.order, each)
            for each in self.dataset.read(TRANSLATIONS)
            if each.target == language and each.sentence in wanted
            for origin in each.origins
            if not origin.is_engine
        ]
        for name, _, each in sorted(made, key=lambda triple: triple[:2]):
            outputs[name].setdefault(each.sentence, each.text)
        if taken := next((name for name in new_names if name in outputs), None):
            raise UsageError(f'The dataset already has a system named "{taken}". Give the file another name.')
        return {
            system: {place: texts[text] for place, text in self.sentences.items() if text in texts}
            for system, texts in outputs.items()
        }

    def store(self, systems: Mapping[str, File]) -> None:
        """Keep each file with the test set, in place of what was stored under the system's name."""
        self._collected_outputs(new_names=systems)
        stored = self.dataset.read(OUTPUTS, name=self.name, target=self.target)
        by_file_name = {slug(each.system): each.system for each in stored}
        with self.dataset.transaction() as transaction:
            for system, path in systems.items():
                if (alike := by_file_name.setdefault(slug(system), system)) != system:
                    raise UsageError(
                        f'"{system}" is too like the system "{alike}". Use that name, or another.'
                    )
                texts = self._file_outputs(path)
                outputs = [Output(system, self.sentences[at], texts[at], self.target) for at in texts]
                transaction.write(OUTPUTS, outputs, name=self.name, target=self.target, system=system)

    def _stored_outputs(self) -> dict[str, dict[Place, str]]:
        """They go by the sentences, since a recount may number the lines anew."""
        waiting: dict[str, dict[str, list[str]]] = {}
        for each in self.dataset.read(OUTPUTS, name=self.name, target=self.target):
            waiting.setdefault(each.system, {}).setdefault(each.sentence, []).append(each.translation)
        return {
            system: {place: texts[text].pop(0) for place, text in self.sentences.items() if texts.get(text)}
            for system, texts in waiting.items()
        }

    def _contexts(self, catalogue: Catalogue) -> list[tuple[Idiom, Context]]:
        idioms = {each.idiom: idiom for each in self.held if (idiom := catalogue.get(each.idiom))}
        finder = Finder.of({idiom.id: idiom for idiom in idioms.values()}.values())
        contexts = {}
        for each in self.held:
            if idiom := idioms.get(each.idiom):
                hits = (hit[1:] for hit in finder.find(each.sentence) if hit.idiom == idiom.id)
                start, end = next(hits, (0, len(each.sentence)))
                context = Context(each.sentence, start, end, each.line, each.corpus, each.reference)
                contexts[idiom.id, each.corpus, each.line] = idiom, context
        return list(contexts.values())

    def renderings(self, catalogue: Catalogue, systems: Mapping[str, File]) -> list[Rendering]:
        """Of sites, models, stored outputs and files. A file takes the place of its name's stored outputs."""
        outputs = self._collected_outputs(new_names=systems) | self._stored_outputs()
        outputs |= {system: self._file_outputs(path) for system, path in systems.items()}
        contexts = self._contexts(catalogue)
        return [
            Rendering(system, idiom, texts[context.corpus, context.line], context)
            for system, texts in outputs.items()
            for idiom, context in contexts
            if (context.corpus, context.line) in texts
        ]
