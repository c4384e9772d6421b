"""The rewriter: a small pretrained encoder-decoder, tuned to turn any translation into the gold one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from idiomkit._progress import Progress, no_progress
from idiomkit.models import hub
from idiomkit.models.candidates import Candidates, draw, plain
from idiomkit.models.drafts import RewriterInput, drafts
from idiomkit.models.network import MAX_TOKENS, Network, chunks, padded
from idiomkit.models.settings import RewriterSettings

Pair = tuple[list[int], list[int]]
IGNORED = -100  # the label that transformers leaves out of the loss
_WITHOUT_IDIOM = 0.1  # the share of training inputs that come alone, as a user's may


class Rewriter(Network):
    mixed_precision = True

    def __init__(self, settings: RewriterSettings, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.settings, self.model, self.tokenizer = settings, model, tokenizer
        hub.set_dropout(model, settings.dropout)

    @classmethod
    def create(cls, settings: RewriterSettings, texts: Sequence[str]) -> Self:
        return cls(settings, *hub.pretrained(AutoModelForSeq2SeqLM, settings.base))

    @classmethod
    def restore(cls, settings: RewriterSettings, folder: Path) -> Self:
        return cls(settings, *hub.load_shape(AutoModelForSeq2SeqLM, folder))

    def save_assets(self, folder: Path) -> None:
        hub.save_shape(self.model, self.tokenizer, folder)

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(map(plain, texts)), truncation=True, max_length=MAX_TOKENS).input_ids

    def _inputs(self, given: Sequence[RewriterInput]) -> list[list[int]]:
        return self._encode([each.prompt() if self.settings.sees_idiom else each.text for each in given])

    def examples(self, entries: Sequence[Candidates]) -> list[Pair]:
        most = self.settings.inputs_per_entry or None
        chosen = [
            (each if draw("alone", each.text) > _WITHOUT_IDIOM else RewriterInput(each.text), entry.gold)
            for entry in entries
            for each in sorted(drafts(entry), key=lambda each: draw("input", each.text))[:most]
        ]
        sources, targets = (
            self._inputs([each for each, _ in chosen]),
            self._encode([gold for _, gold in chosen]),
        )
        return list(zip(sources, targets, strict=True))

    def length(self, example: Pair) -> int:
        return len(example[0]) // 8 * MAX_TOKENS + len(example[1])

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        ids, mask = padded([source for source, _ in batch], self.device)
        targets, real = padded([target for _, target in batch], self.device)
        return self.model(input_ids=ids, attention_mask=mask, labels=targets.masked_fill(~real, IGNORED)).loss

    @torch.no_grad()
    def quality(self, entries: Sequence[Candidates]) -> float:
        """The mean log-probability of a gold token. The paper watches the same, as perplexity."""
        batches = list(chunks(sorted(self.examples(entries), key=self.length), 64))
        sizes = [sum(len(target) for _, target in batch) for batch in batches]
        return -sum(float(self.loss(batch)) * size for batch, size in zip(batches, sizes, strict=True)) / sum(
            sizes
        )

    @torch.no_grad()
    def propose(self, given: Sequence[RewriterInput], progress: Progress = no_progress) -> list[str]:
        """What the network itself writes for each draft."""
        sources, sizes = self._inputs(given), list(map(len, self._encode([each.text for each in given])))
        proposed: dict[int, str] = {}
        for chunk in chunks(sorted(range(len(given)), key=sizes.__getitem__), 64):
            ids, mask = padded([sources[number] for number in chunk], self.device)
            outputs = self.model.generate(
                input_ids=ids,
                attention_mask=mask,
                max_new_tokens=sizes[chunk[-1]] + 8,
                no_repeat_ngram_size=3,
            )
            proposed.update(
                zip(chunk, self.tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True)
            )
            progress(len(proposed), len(given))
        return [proposed[number] for number in range(len(given))]

    def rewrite(self, given: Sequence[RewriterInput], progress: Progress = no_progress) -> list[str]:
        proposals = self.propose(given, progress)
        if not self.settings.sees_idiom:
            return proposals
        return [draft.best(proposal) for draft, proposal in zip(given, proposals, strict=True)]
