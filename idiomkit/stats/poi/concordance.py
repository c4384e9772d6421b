"""From the example lines that the workers found to a concordance."""

from collections import Counter
from collections.abc import Iterator

from idiomkit.dataset.corpus_records import Usage
from idiomkit.errors import InputError
from idiomkit.stats.poi.plan import SearchPlan
from idiomkit.stats.poi.reading import blocks
from idiomkit.stats.poi.tally import Occurrence
from idiomkit.stats.poi.unpacking import Packing, open_corpus

CONTEXT_CHARS = 200  # kept on each side of the idiom


def with_aligned(examples: list[Occurrence], path: str, lines: int) -> list[Occurrence]:
    """The examples with their translations from a file that has the corpus's number of `lines`."""
    wanted = dict.fromkeys((example.line for example in examples), b"")
    count = 0
    with open_corpus(path, Packing()) as opened:
        for line in (line for block in blocks(opened.lines, path) for line in block.split(b"\n")[:-1]):
            if count in wanted:
                wanted[count] = line
            count += 1
    if count != lines:
        raise InputError(f"{path} has {count:,} lines, and its corpus {lines:,}. Name the file that matches.")
    return [example._replace(translation=wanted[example.line]) for example in examples]


def usages(examples: list[Occurrence], plan: SearchPlan, most: int) -> Iterator[Usage]:
    """The first `most` sentences of each idiom."""
    finder, shown = None, Counter[int]()
    for example in examples:
        shown[example.idiom] += 1
        if shown[example.idiom] > most:
            continue
        idiom, form = plan.ids[example.idiom], plan.forms[example.idiom]
        sentence, translation = example.texts()
        start = sentence.find(form)
        end = start + len(form)
        if start < 0:  # in another script, inflected, or with gaps
            finder = finder or plan.finder()
            _, start, end = next((hit for hit in finder.find(sentence) if hit.idiom == idiom), ("", 0, 0))
        cut = max(0, start - CONTEXT_CHARS)
        around = sentence[cut : end + CONTEXT_CHARS]
        yield Usage(idiom, example.line + 1, around, start - cut, end - cut, translation[: 8 * CONTEXT_CHARS])
