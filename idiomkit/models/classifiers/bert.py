"""The BERT classifier (Devlin et al., 2019)."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from torch import Tensor
from transformers import AutoModelForSequenceClassification

from idiomkit.models.candidates import LABELS
from idiomkit.models.hub import PretrainedNetwork
from idiomkit.models.network import TextClassifier, padded
from idiomkit.models.settings import BertSettings


class Bert(PretrainedNetwork, TextClassifier):
    auto_class = AutoModelForSequenceClassification
    config: ClassVar = {"num_labels": len(LABELS)}

    def __init__(self, settings: BertSettings, model: Any, tokenizer: Any) -> None:
        super().__init__(settings, model, tokenizer)
        self.model = model
        for name, weight in model.named_parameters():
            layer = re.search(r"\.layer\.(\d+)\.", name)
            if layer or ".embeddings." in name:
                weight.requires_grad = (int(layer[1]) if layer else 0) >= settings.frozen_layers

    def length(self, example: tuple[list[int], int]) -> int:
        return len(example[0])

    def forward(self, inputs: Sequence[list[int]]) -> Tensor:
        ids, mask = padded(inputs, self.device)
        logits: Tensor = self.model(input_ids=ids, attention_mask=mask).logits
        return logits
