"""Word vectors for the LSTMs: GloVe from a file, or the input embeddings of a hub model."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn

from idiomkit.errors import InputError
from idiomkit.models.learning.runs import WEIGHTS
from idiomkit.models.network import TextClassifier
from idiomkit.models.settings import RecurrentSettings

WIDTH = 300
"""That of the paper's GloVe vectors. A hub model's are reduced to it."""
GLOVE_SPREAD = 0.35  # the standard deviation that a hub model's vectors are scaled to
COMMON_WORDS = 30_000
"""How many words to keep besides the dataset's own, for the texts that users bring later."""
VOCABULARY = "vocabulary.json"


class WordClassifier(TextClassifier):
    """A classifier over trainable word vectors. Row 0 stands for every unknown word."""

    def __init__(self, settings: RecurrentSettings, words: list[str], vectors: Tensor) -> None:
        super().__init__(settings)
        self.rows = {word: row for row, word in enumerate(words)}
        sparse = settings.optimizer == "adagrad"
        self.vectors = nn.Embedding.from_pretrained(vectors, freeze=False, sparse=sparse)

    @classmethod
    def words_of(cls, settings: Any, texts: Sequence[str]) -> Iterable[str]:
        raise NotImplementedError

    @classmethod
    def create(cls, settings: RecurrentSettings, texts: Sequence[str]) -> Self:
        wanted = set(cls.words_of(settings, texts))
        glove = settings.glove
        found = read_glove(Path(glove), wanted) if glove else _from_hub(settings.base, wanted)
        words = ["", *sorted(wanted | found.keys())]
        blank = np.zeros_like(next(iter(found.values())))
        return cls(settings, words, torch.from_numpy(np.stack([found.get(word, blank) for word in words])))

    @classmethod
    def restore(cls, settings: RecurrentSettings, folder: Path) -> Self:
        with safe_open(folder / WEIGHTS, "pt") as file:
            vectors = file.get_tensor("vectors.weight").clone()
        return cls(settings, json.loads((folder / VOCABULARY).read_bytes()), vectors)

    def save_assets(self, folder: Path) -> None:
        (folder / VOCABULARY).write_text(json.dumps(list(self.rows)), encoding="utf-8")

    def parameter_groups(self) -> list[dict[str, Any]]:
        others = [weight for weight in self.parameters() if weight is not self.vectors.weight]
        rate = self.settings.vector_learning_rate
        return [{"params": others}, {"params": [self.vectors.weight], "lr": rate, "weight_decay": 0}]


def read_glove(path: Path, wanted: set[str]) -> dict[str, np.ndarray]:
    """The vectors of `wanted` and of the first words in the file, keyed in lower case.

    A lower-case line wins over a capitalised one. A word2vec or fastText header is skipped.
    """
    found: dict[str, np.ndarray] = {}
    width = 0
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace() or (number == 1 and all(part.isdigit() for part in line.split())):
                continue
            word, _, rest = line.rstrip().partition(" ")
            key = word.lower()
            if (len(found) >= COMMON_WORDS and key not in wanted) or (key in found and key != word):
                continue
            numbers = rest.split(" ")
            width = width or len(numbers)
            if len(numbers) > width:  # GloVe has a few words with spaces in them, such as ". . ."
                continue
            try:
                found[key] = np.asarray_chkfinite(numbers, dtype=np.float32).reshape(width)
            except ValueError:
                raise InputError(
                    f"{path}:{number}: not a word followed by its vector. "
                    "Name an unzipped GloVe text file, such as glove.840B.300d.txt."
                ) from None
    if not wanted & found.keys():
        raise InputError(f"{path} has a vector for no word of the dataset. Name an English GloVe text file.")
    return found


def _from_hub(name: str, wanted: set[str]) -> dict[str, np.ndarray]:
    """A word's vector is the mean of its pieces' embeddings, on their main axes."""
    from transformers import AutoModel

    from idiomkit.models.hub import pretrained

    model, tokenizer = pretrained(AutoModel, name)
    pieces = model.get_input_embeddings().weight.detach()
    known = sorted(tokenizer.get_vocab().items(), key=lambda pair: pair[1])
    common = [word for word, _ in known if word.isascii() and word.isalpha() and word.islower()]
    words = sorted(wanted | set(common[:COMMON_WORDS]))
    spelt = tokenizer(words, add_special_tokens=False).input_ids
    vectors = torch.stack([pieces[ids or [0]].mean(dim=0) for ids in spelt])
    vectors -= vectors.mean(dim=0)
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -WIDTH:]
    return dict(zip(words, (vectors * GLOVE_SPREAD / vectors.std()).numpy(), strict=True))
