"""How likely a small language model finds each text. The audit can use it as a second opinion."""

from collections.abc import Sequence
from pathlib import Path

import torch
from pydantic import TypeAdapter, ValidationError
from transformers import AutoModelForCausalLM

from idiomkit._progress import Progress, no_progress
from idiomkit._version import __version__
from idiomkit.dataset.storage.files import write_file
from idiomkit.models import hub
from idiomkit.models.network import MAX_TOKENS, best_device, chunks, padded

MODEL = "distilbert/distilgpt2"
LEAD_IN = "It means:"
"""Translations are fragments, and this makes a fragment a natural thing to come next."""
_SCORES = TypeAdapter(dict[str, float])


class Fluency:
    """Gives log-probabilities, and keeps them in the dataset's derived folder for the next run."""

    def __init__(self, derived: Path, progress: Progress = no_progress) -> None:
        self._path, self._progress = derived / f"fluency-distilgpt2-{__version__}.json", progress

    def __call__(self, texts: Sequence[str]) -> list[float]:
        try:
            known = _SCORES.validate_json(self._path.read_bytes())
        except (FileNotFoundError, ValidationError):
            known = {}
        if new := [text for text in texts if text not in known]:
            try:
                self._score(new, known)
            finally:
                write_file(self._path, _SCORES.dump_json(known))
        return [known[text] for text in texts]

    @torch.no_grad()
    def _score(self, texts: list[str], known: dict[str, float]) -> None:
        model, tokenizer = hub.pretrained(AutoModelForCausalLM, MODEL)
        model.to(best_device()).eval()
        lead = len(tokenizer(LEAD_IN).input_ids)
        encoded = tokenizer(
            [f"{LEAD_IN} {text}." for text in texts], truncation=True, max_length=4 * MAX_TOKENS
        )
        rows = dict(zip(texts, encoded.input_ids, strict=True))
        batches = list(chunks(sorted(rows, key=lambda text: len(rows[text])), 32))
        for done, batch in enumerate(batches, 1):
            ids, mask = padded([rows[text] for text in batch], model.device)
            logits = model(input_ids=ids[:, :-1], logits_to_keep=ids.shape[1] - lead, use_cache=False).logits
            chances = logits.log_softmax(dim=2).gather(2, ids[:, lead:, None])[..., 0]
            known.update(zip(batch, (chances * mask[:, lead:]).sum(dim=1).tolist(), strict=True))
            self._progress(done, len(batches))
