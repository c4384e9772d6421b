"""A translation to be rewritten, and the choice among it and its peers, which needs no network."""

from typing import NamedTuple

from idiomkit.languages import han
from idiomkit.languages.glossary import glosses
from idiomkit.models.candidates import Candidates, plain

_LONGEST_GLOSS = 3  # words
_RUN_SIZES = (2, 3, 4, 5)  # characters


class RewriterInput(NamedTuple):
    """A translation to rewrite, and what is known of its idiom. No dictionary translation is part of that."""

    text: str
    form: str = ""
    machine: tuple[str, ...] = ()

    @property
    def peers(self) -> list[str]:
        return [other for other in map(plain, self.machine) if other != plain(self.text)]

    def best(self, *proposals: str) -> str:
        """Of the text, its rewrites and its peers, the one most like them all. A tie keeps the text."""
        texts = [plain(self.text), *proposals, *self.peers]
        runs = [
            {text[start : start + size] for size in _RUN_SIZES for start in range(len(text) - size + 1)}
            for text in texts
        ]
        # As chrF does, it weighs what a text lacks above what it adds.
        agreements = [
            sum(len(own & other) / (4 * len(other) + len(own)) for other in runs if other) for own in runs
        ]
        return texts[agreements.index(max(agreements))]

    def prompt(self) -> str:
        senses = (
            [gloss for gloss in glosses(char) if gloss.count(" ") < _LONGEST_GLOSS][:2]
            for char in han.shared_form(self.form)
        )
        parts = {"characters": "; ".join(map(" ".join, filter(None, senses))), "also": "; ".join(self.peers)}
        return plain(". ".join([self.text, *(f"{name}: {part}" for name, part in parts.items() if part)]))


def drafts(entry: Candidates) -> list[RewriterInput]:
    return [RewriterInput(other, entry.form, entry.machine) for other in entry.others]
