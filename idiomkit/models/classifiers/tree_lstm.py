"""The binary Tree-LSTM classifier (Tai et al., 2015), with a label on the root only."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from idiomkit.models.candidates import LABELS, plain
from idiomkit.models.classifiers.trees import Tree, leaves, parser
from idiomkit.models.classifiers.vectors import WordClassifier
from idiomkit.models.settings import TreeSettings


class Node(NamedTuple):
    """One of a tree's nodes, which are listed children first."""

    height: int
    word: int = 0
    children: tuple[int, ...] = ()


class TreeLstm(WordClassifier):
    def __init__(self, settings: TreeSettings, vocabulary: list[str], vectors: Tensor) -> None:
        super().__init__(settings, vocabulary, vectors)
        self.leaf = nn.Linear(vectors.shape[1], 3 * settings.memory)
        self.branch = nn.Linear(2 * settings.memory, 5 * settings.memory)
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(settings.memory, len(LABELS))

    @classmethod
    def words_of(cls, settings: TreeSettings, texts: Sequence[str]) -> Iterable[str]:
        trees = parser(settings.parser).parse([plain(text) for text in texts])
        return (word for tree in trees for word in leaves(tree))

    def encode(self, texts: Sequence[str]) -> list[list[Node]]:
        return [self._listed(tree, []) for tree in parser(self.settings.parser).parse(texts)]

    def _listed(self, tree: Tree, nodes: list[Node]) -> list[Node]:
        if isinstance(tree, str):
            nodes.append(Node(0, word=self.rows.get(tree, 0)))
        else:
            children = tuple(len(self._listed(side, nodes)) - 1 for side in tree)
            nodes.append(Node(1 + max(nodes[child].height for child in children), children=children))
        return nodes

    def forward(self, inputs: Sequence[list[Node]]) -> Tensor:
        """Compute all the batch's nodes of one height at once, from the leaves up."""
        levels = defaultdict(list)
        for tree, nodes in enumerate(inputs):
            for place, node in enumerate(nodes):
                levels[node.height].append((tree, place))
        ordered = (key for height in range(len(levels)) for key in levels[height])
        row = {key: number for number, key in enumerate(ordered)}

        words = torch.tensor([inputs[tree][place].word for tree, place in levels[0]], device=self.device)
        hidden, cell = _states(self.leaf(self.dropout(self.vectors(words))), 0)
        for height in range(1, len(levels)):
            pairs = [
                [row[tree, child] for child in inputs[tree][place].children] for tree, place in levels[height]
            ]
            children = torch.tensor(pairs, device=self.device)
            memory = hidden.shape[1]
            gates, forget = self.branch(hidden[children].flatten(1)).split([3 * memory, 2 * memory], dim=1)
            kept = (forget.sigmoid().view(-1, 2, memory) * cell[children]).sum(dim=1)
            new_hidden, new_cell = _states(gates, kept)
            hidden, cell = torch.cat([hidden, new_hidden]), torch.cat([cell, new_cell])
        roots = [row[tree, len(nodes) - 1] for tree, nodes in enumerate(inputs)]
        return self.output(self.dropout(hidden[roots]))


def _states(gates: Tensor, kept: Tensor | int) -> tuple[Tensor, Tensor]:
    input_gate, output_gate, update = gates.chunk(3, dim=1)
    cell = input_gate.sigmoid() * update.tanh() + kept
    return output_gate.sigmoid() * cell.tanh(), cell
