"""The rewriter: a small pretrained encoder-decoder, tuned to turn any translation into the gold one."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from idiomkit._progress import Progress, no_progress
from idiomkit.models.candidates import Candidates, draw, plain
from idiomkit.models.drafts import RewriterInput, drafts
from idiomkit.models.hub import PretrainedNetwork
from idiomkit.models.network import MAX_TOKENS, chunks, padded
from idiomkit.models.settings import RewriterSettings

Pair = tuple[list[int], list[int]]
IGNORED = -100  # the label that transformers leaves out of the loss
_MOST_ADDED_TOKENS = 8
_WITHOUT_IDIOM = 0.1  # the share of training inputs that come alone, as a user's may


class Rewriter(PretrainedNetwork):
    auto_class = AutoModelForSeq2SeqLM

    def __init__(self, settings: RewriterSettings, model: Any, tokenizer: Any) -> None:
        super().__init__(settings, model, tokenizer)
        self.model = model

    def _encode(self, texts: Iterable[str]) -> list[list[int]]:
        return self.encode(list(map(plain, texts)))

    def _inputs(self, given: Sequence[RewriterInput]) -> list[list[int]]:
        return self._encode([each.prompt() if self.settings.sees_idiom else each.text for each in given])

    def examples(self, entries: Sequence[Candidates]) -> list[Pair]:
        most = self.settings.inputs_per_entry or None
        chosen = [
            (each if draw("alone", each.text) > _WITHOUT_IDIOM else RewriterInput(each.text), entry.gold)
            for entry in entries
            for each in sorted(drafts(entry), key=lambda each: draw("input", each.text))[:most]
        ]
        given, golds = zip(*chosen, strict=True)
        return list(zip(self._inputs(given), self._encode(golds), strict=True))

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
        return -fmean([float(self.loss(batch)) for batch in batches], weights=sizes)

    @torch.no_grad()
    def propose(self, given: Sequence[RewriterInput], progress: Progress = no_progress) -> list[str]:
        """What the network itself writes for each draft."""
        sources, sizes = self._inputs(given), list(map(len, self._encode([each.text for each in given])))
        proposed: dict[int, str] = {}
        for chunk in chunks(sorted(range(len(given)), key=sizes.__getitem__), 64):
            ids, mask = padded([sources[number] for number in chunk], self.device)
            cap = sizes[chunk[-1]] + _MOST_ADDED_TOKENS
            made = self.model.generate(ids, attention_mask=mask, max_new_tokens=cap, no_repeat_ngram_size=3)
            texts = self.tokenizer.batch_decode(made, skip_special_tokens=True)
            proposed.update(zip(chunk, texts, strict=True))
            progress(len(proposed), len(given))
        return [proposed[number] for number in range(len(given))]

    def rewrite(self, given: Sequence[RewriterInput], progress: Progress = no_progress) -> list[str]:
        proposals = self.propose(given, progress)
        if not self.settings.sees_idiom:
            return proposals
        return [draft.best(proposal) for draft, proposal in zip(given, proposals, strict=True)]
