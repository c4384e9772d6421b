"""Binary trees from spaCy's dependency parser."""

from collections.abc import Sequence
from functools import cache, reduce
from typing import Any, TypeAlias

from idiomkit.errors import MissingError
from idiomkit.models.network import MAX_TOKENS

Tree: TypeAlias = "str | tuple[Tree, Tree]"


class TreeParser:
    """Parses each text once, since training asks for the dev set's trees after every epoch."""

    def __init__(self, name: str) -> None:
        import spacy

        try:
            self._pipeline = spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler", "tagger"])
        except OSError as error:
            raise MissingError(
                f"The Tree-LSTM needs the spaCy pipeline {name}. Run: python -m spacy download {name}"
            ) from error
        self._trees: dict[str, Tree] = {"": ""}

    def parse(self, texts: Sequence[str]) -> list[Tree]:
        new = [text for text in dict.fromkeys(texts) if text not in self._trees]
        cut = (self._pipeline.make_doc(text[: MAX_TOKENS * 50])[:MAX_TOKENS].text for text in new)
        for text, document in zip(new, self._pipeline.pipe(cut), strict=True):
            roots = (_binarised(token) for token in document if token.head.i == token.i)
            self._trees[text] = reduce(lambda left, right: (left, right), roots)
        return [self._trees[text] for text in texts]


parser = cache(TreeParser)


def _binarised(head: Any) -> Tree:
    """A head takes its dependents nearest first, right side before left, as a verb takes its object."""
    tree: Tree = head.text
    for dependent in head.rights:
        tree = (tree, _binarised(dependent))
    for dependent in reversed(list(head.lefts)):
        tree = (_binarised(dependent), tree)
    return tree


def leaves(tree: Tree) -> list[str]:
    return [tree] if isinstance(tree, str) else leaves(tree[0]) + leaves(tree[1])
