"""Pretrained models from the Hugging Face hub or a folder: safetensors only, no remote code."""

from pathlib import Path
from typing import Any

import torch
import transformers

from idiomkit.errors import MissingError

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


def set_dropout(model: torch.nn.Module, rate: float) -> None:
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = rate


def save_shape(model: Any, tokenizer: Any, folder: Path) -> None:
    """Write all of a model but its weights."""
    model.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def load_shape(auto_class: Any, folder: Path) -> tuple[Any, Any]:
    """A model with blank weights and its tokenizer, from what `save_shape` wrote."""
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    return auto_class.from_config(config, trust_remote_code=False), tokenizer
