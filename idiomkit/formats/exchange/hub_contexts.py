"""The translations in context as files for the Hub, and what its card says of them."""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from typing import IO, Any

from idiomkit.dataset.catalogue import Idiom
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.sentences.contexts import context_lines

_MODELS = ("model", "sentence_model", "judge", "span_model")  # the columns that name one


class ContextFigures:
    def __init__(self) -> None:
        # For each column, how many lines have each value
        self.counts = {column: Counter[str]() for column in ("split", "sentence", *_MODELS)}
        self.metrics: Counter[str] = Counter()

    @property
    def lines(self) -> int:
        return self.counts["model"].total()

    @property
    def models(self) -> Counter[str]:
        """Whatever their work was."""
        return reduce(Counter.__or__, (self.counts[column] for column in _MODELS))

    def count(self, line: dict[str, Any]) -> None:
        for column, counter in self.counts.items():
            if line.get(column):
                counter[line[column]] += 1
        self.metrics.update(list(line["metrics"] or ()))


def write_contexts(excerpt: Excerpt, folder: Path, part_of: Callable[[Idiom], str] | None) -> ContextFigures:
    """Stream all lines into one file, and each into that of its idiom's split. No file is left empty."""
    figures = ContextFigures()
    files: dict[str, IO[str]] = {}
    with ExitStack() as opened:
        for idiom, line in context_lines(excerpt):
            names = ["contexts"]
            if part_of:
                line["split"] = part_of(idiom)
                names.append(f"contexts-{line['split']}")
            figures.count(line)
            text = json.dumps(line, ensure_ascii=False) + "\n"
            for name in names:
                if name not in files:
                    path = folder / f"{name}.jsonl"
                    files[name] = opened.enter_context(path.open("w", encoding="utf-8", newline="\n"))
                files[name].write(text)
    return figures
