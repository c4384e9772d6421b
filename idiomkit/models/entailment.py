"""A pretrained model of entailment, for `evaluate --scorer model`."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from idiomkit.models import hub
from idiomkit.models.devices import best_device, has_bfloat16

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_MAX_TOKENS = 96  # of a pair
_BATCH_PAIRS = 64


class Entailment:
    def __init__(self) -> None:
        model, self._tokenizer = hub.pretrained(AutoModelForSequenceClassification, MODEL)
        device = best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        self._model = model.to(device, precision).eval()
        self._columns = [model.config.label2id[name] for name in ("entailment", "contradiction")]

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each premise and hypothesis, the log-probabilities of entailment and of contradiction."""
        answers = np.zeros((len(pairs), 2))
        shortest_first = np.argsort([len(premise) + len(hypothesis) for premise, hypothesis in pairs])
        for start in range(0, len(pairs), _BATCH_PAIRS):
            places = shortest_first[start : start + _BATCH_PAIRS]
            batch = self._tokenizer(
                [pairs[place] for place in places],
                padding=True,
                truncation=True,
                max_length=_MAX_TOKENS,
                return_tensors="pt",
            )
            logits = self._model(**batch.to(self._model.device)).logits
            answers[places] = logits.float().log_softmax(dim=1)[:, self._columns].cpu().numpy()
        return answers
