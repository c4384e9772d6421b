"""Pretrained models from the Hugging Face hub or a folder: safetensors only, no remote code."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
import transformers

from idiomkit.errors import MissingError
from idiomkit.models.network import MAX_TOKENS, Network

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def pretrained(auto_class: Any, name: str, **config: Any) -> tuple[Any, Any]:
    """A model and its tokenizer, downloaded on first use."""
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = auto_class.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, **config
        )
    except (OSError, ValueError) as error:
        raise MissingError(
            f"Cannot load the pretrained model {name}: {str(error).splitlines()[0]} "
            "Check the name and the connection, or name a folder that holds the model."
        ) from error
    return model, tokenizer


class PretrainedNetwork(Network):
    """A network round a hub model, whose subclass keeps that `model` under a name of its own."""

    mixed_precision = True
    auto_class: ClassVar[Any]
    config: ClassVar[dict[str, Any]] = {}  # changes to the model's

    def __init__(self, settings: Any, model: Any, tokenizer: Any) -> None:
        super().__init__(settings)
        self.tokenizer, self._shape = tokenizer, model.config
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = settings.dropout

    @classmethod
    def create(cls, settings: Any, texts: Sequence[str]) -> Self:
        return cls(settings, *pretrained(cls.auto_class, settings.base, **cls.config))

    @classmethod
    def restore(cls, settings: Any, folder: Path) -> Self:
        shape = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        return cls(settings, cls.auto_class.from_config(shape, trust_remote_code=False), tokenizer)

    def save_assets(self, folder: Path) -> None:
        self._shape.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return list(self.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS).input_ids)
