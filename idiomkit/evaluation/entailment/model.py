"""Asking the model about pairs of texts."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from idiomkit.evaluation.entailment import files

_START, _SEPARATOR = 1, 2  # the ids of [CLS] and [SEP]
_BATCH_PAIRS = 16  # more are no quicker


class TextPair(NamedTuple):
    premise: str
    hypothesis: str


class Inference(NamedTuple):
    """Log-probabilities, in the model's order."""

    contradiction: float
    entailment: float
    neutral: float


def load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # tokenizers 1.0 on; transformers still needs an older one
        return tokenizer.compile()
    return tokenizer


class Entailment:
    def __init__(self) -> None:
        weights, tokenizer = files.checked_file(files.WEIGHTS), files.checked_file(files.TOKENIZER)

        from safetensors import safe_open

        from idiomkit.evaluation.entailment.network import MOST_TOKENS, Deberta

        stored = safe_open(weights, "numpy")
        self._network = Deberta(stored.get_tensor)
        self._vectors = stored.get_slice("deberta.embeddings.word_embeddings.weight")  # 200 MB, left on disk
        self._tokenizer = load_tokenizer(tokenizer)
        self._longest_text = (MOST_TOKENS - 3) // 2

    def _tokens(self, question: TextPair) -> list[int]:
        tokens = [_START]
        for text in question:
            tokens += self._tokenizer.encode(text, add_special_tokens=False).ids[: self._longest_text]
            tokens.append(_SEPARATOR)
        return tokens

    def answers(self, questions: Iterable[TextPair]) -> dict[TextPair, Inference]:
        """Give it many at once: it takes those of one length together, and none twice."""
        tokens = {question: self._tokens(question) for question in questions}
        by_length = defaultdict(list)
        for question, own in tokens.items():
            by_length[len(own)].append(question)
        answers: dict[TextPair, Inference] = {}
        for alike in by_length.values():
            for start in range(0, len(alike), _BATCH_PAIRS):
                batch = alike[start : start + _BATCH_PAIRS]
                embedded = np.array([[self._vectors[token] for token in tokens[each]] for each in batch])
                answers.update(
                    zip(batch, map(Inference._make, self._network(embedded).tolist()), strict=True)
                )
        return answers


@cache
def entailment() -> Entailment:
    """The model, loaded once a process. Raises `MissingError` where it cannot be had."""
    return Entailment()
