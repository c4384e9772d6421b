"""Models that tell good translations from poor ones, and one that rewrites them.

Most modules here import torch, so they need the `models` extra.

A dataset enters, and trained models and their figures leave. Start at `workbench.Workbench`.
"""

from importlib.util import find_spec

from idiomkit.errors import missing_extra

_LIBRARIES = ("torch", "transformers", "safetensors", "sklearn", "sacrebleu", "spacy")


def require_extra(purpose: str) -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("models", purpose)
