"""A classifier that judges each translation beside the other candidates for its idiom.

Machine translations of an idiom resemble each other, and a dictionary's do not. So each candidate
gathers messages from all the others, and pools them in a way that knows nothing of their order.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import Levenshtein
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from transformers import AutoModel

from idiomkit.models.candidates import LABELS, Candidates, plain
from idiomkit.models.hub import PretrainedNetwork
from idiomkit.models.network import Classifier, chunks, padded
from idiomkit.models.settings import TrainingSettings

WIDTH = 96
PAIR_FEATURES = 10
MAX_CANDIDATES = 100
"""Every pair is compared, so a larger group is judged in parts."""
NEW_LAYERS_RATE = 20
"""How many times faster than the pretrained encoder the layers above it learn."""


class Group(NamedTuple):
    tokens: list[list[int]]
    pairs: Tensor  # candidates x candidates x PAIR_FEATURES
    labels: tuple[int, ...] = ()


def compare(one: str, other: str) -> list[float]:
    """How two candidates relate on the surface."""
    words, other_words = one.split() or [""], other.split() or [""]
    own, theirs = set(words), set(other_words)
    distance = Levenshtein.distance(words, other_words)
    return [
        len(own & theirs) / len(own),
        len(own & theirs) / len(theirs),
        Levenshtein.ratio(one, other),
        distance / max(len(words), len(other_words)),
        distance == 1,
        words[0] == other_words[0],
        words[-1] == other_words[-1],
        one in other or other in one,
        math.log((len(one) + 1) / (len(other) + 1)),
        math.log(len(words) / len(other_words)),
    ]


class Ranker(PretrainedNetwork, Classifier):
    auto_class = AutoModel

    def __init__(self, settings: TrainingSettings, encoder: Any, tokenizer: Any) -> None:
        super().__init__(settings, encoder, tokenizer)
        self.encoder = encoder
        self.own = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(encoder.config.hidden_size, WIDTH))
        self.messages = _layers(2 * WIDTH + PAIR_FEATURES + 1, WIDTH)
        self.gather = _layers(3 * WIDTH + 1, WIDTH)
        self.output = _layers(2 * WIDTH, len(LABELS))

    def parameter_groups(self) -> list[dict[str, Any]]:
        new = [weight for name, weight in self.named_parameters() if not name.startswith("encoder.")]
        rate = self.settings.learning_rate * NEW_LAYERS_RATE
        return [{"params": list(self.encoder.parameters())}, {"params": new, "lr": rate}]

    def examples(self, entries: Sequence[Candidates]) -> list[Group]:
        groups = []
        for entry in entries:
            labelled = sorted(zip(map(plain, entry.texts), entry.labels, strict=True))
            for part in chunks(labelled, MAX_CANDIDATES):
                texts, labels = zip(*part, strict=True)
                groups.append(self._group(texts)._replace(labels=labels))
        return groups

    def loss(self, batch: Sequence[Group]) -> Tensor:
        labels = torch.tensor([label for group in batch for label in group.labels], device=self.device)
        return cross_entropy(self(batch).float(), labels)

    @torch.no_grad()
    def logits(self, groups: Sequence[Sequence[str]]) -> list[np.ndarray]:
        distinct = [sorted(set(map(plain, group))) for group in groups]
        parts = [
            (number, part) for number, texts in enumerate(distinct) for part in chunks(texts, MAX_CANDIDATES)
        ]
        found: dict[tuple[int, str], list[float]] = {}
        for batch in chunks(parts, 32):
            outputs = self([self._group(texts) for _, texts in batch])
            keys = [(number, text) for number, texts in batch for text in texts]
            found.update(zip(keys, outputs.tolist(), strict=True))
        return [
            np.array([found[number, plain(text)] for text in group]) for number, group in enumerate(groups)
        ]

    def _group(self, texts: Sequence[str]) -> Group:
        pairs = [[compare(one, other) for other in texts] for one in texts]
        return Group(self.encode(texts), torch.tensor(pairs))

    def forward(self, batch: Sequence[Group]) -> Tensor:
        meanings = self._meanings([tokens for group in batch for tokens in group.tokens])
        by_group = meanings.split([len(group.tokens) for group in batch])
        return torch.cat(list(map(self._judge, by_group, (group.pairs for group in batch))))

    def _meanings(self, rows: list[list[int]]) -> Tensor:
        """Mean token states, computed in batches of like length."""
        order = sorted(range(len(rows)), key=lambda number: len(rows[number]))
        means = []
        for chunk in chunks(order, 32):
            ids, mask = padded([rows[number] for number in chunk], self.device)
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            means.append((states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True))
        return torch.cat(means)[torch.tensor(order).argsort()]

    def _judge(self, meanings: Tensor, pairs: Tensor) -> Tensor:
        count = len(meanings)
        own, unit = self.own(meanings), normalize(meanings)
        sides = own[:, None].expand(-1, count, -1), own[None].expand(count, -1, -1)
        cosines = (unit @ unit.T)[..., None]
        messages = self.messages(torch.cat([*sides, pairs.to(self.device), cosines], dim=2))
        messages = messages.relu() * (1 - torch.eye(count, device=self.device))[..., None]
        heard = messages.sum(dim=1) / max(count - 1, 1), messages.amax(dim=1)
        state = own + self.gather(torch.cat([own, *heard, own.new_full((count, 1), math.log(count))], dim=1))
        # Only one candidate is gold, so what counts is how each stands out from its group.
        return self.output(torch.cat([state, state - state.mean(dim=0)], dim=1))


def _layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))
