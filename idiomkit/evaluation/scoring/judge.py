"""A language model as the scorer. It is given the dictionary's meanings, as in IdiomKB (Li et al., 2024)."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast

from idiomkit.chat.consent import Job, run_at_once
from idiomkit.chat.job import ask_all
from idiomkit.chat.question import Outcome, Question, Watcher
from idiomkit.chat.request import said
from idiomkit.chat.settings import LlmSettings
from idiomkit.chat.unusable import NO_SCORE, BadReply, check_refusal
from idiomkit.dataset.public import without_folders
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import LABELS, Label, Rendering, ScoredItem
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import target_name

_PROMPT = """\
Judge how a translation into {target} renders a {language} idiom.

Idiom: {idiom}
The dictionary's meanings: {meanings}
{sentence}Translation: {translation}

Choose one label for the idiom's rendering alone:
good: a reader gets the idiom's meaning, even from a word-for-word rendering
literal: word for word, and the meaning is lost
pinyin: transliterated, or left untranslated
omitted: nothing renders it
wrong: any other failure

Answer in three lines:
Span: the words of the translation that render the idiom, copied exactly
Reason: one short sentence
Label: the label"""
_MEANINGS_SHOWN, _REPLY_TOKENS = 8, 200
_USUAL_REPLY = "Span: stood out\nReason: It gives the dictionary's meaning in plain words.\nLabel: good"
_FIELD = re.compile(r"\b(span|reason|label)\W{0,2}[:：](.*)", re.IGNORECASE)
_LABEL = re.compile(rf"\W*({'|'.join(LABELS)})\W*(?:(?<=[(.:-]).*)?", re.IGNORECASE)


class Judgement(NamedTuple):
    label: Label
    span: str
    reason: str


def read_judgement(reply: str) -> Judgement:
    """The three lines that the prompt asks for, in any order and markup, or a label alone."""
    fields = {name.lower(): value.strip(' \r*`",“”') for name, value in _FIELD.findall(reply)}
    if label := _LABEL.fullmatch(fields.get("label", reply.strip())):
        return Judgement(cast(Label, label[1].lower()), fields.get("span", ""), fields.get("reason", ""))
    check_refusal(reply)
    raise BadReply(NO_SCORE)


def _prompt(rendering: Rendering, target: str) -> str:
    idiom, context = rendering.idiom, rendering.context
    meanings = dictionary_translations(idiom, target)
    if rendering.is_gold:
        del meanings[0]
    return _PROMPT.format(
        target=target_name(target),
        language=LANGUAGES[idiom.language],
        idiom=idiom.form,
        meanings="; ".join(meanings[:_MEANINGS_SHOWN]),
        sentence=f"Sentence: {context.sentence}\n" if context else "",
        translation=rendering.translation,
    )


def _in_half(score: float, *, upper: bool) -> float:
    """A score squeezed into 0 to 0.49, or into 0.51 to 1."""
    floor = 0.51 if upper else 0
    return round(floor + 0.49 * score, 4)


def _judged(item: ScoredItem, judgement: Judgement | None) -> ScoredItem:
    """The judge decides on which side of 0.5 an item is, and the default scorer orders each side."""
    if judgement is None:
        return replace(item, reason=f"{item.reason} (The judge gave no label; this is the default scorer's.)")
    label, span, reason = judgement
    copied = item.line is not None and span and span in item.translation
    if label == "omitted":
        span = ""
    elif not copied:
        span = item.span
    return replace(
        item,
        label=label,
        span=span,
        score=_in_half(item.score, upper=label == "good"),
        literal=_in_half(item.literal, upper=label == "literal"),
        reason=reason or "The judge gave no reason.",
    )


@dataclass(eq=False)
class _Rehearsal(Scorer):
    """It only notes what a judge would be asked."""

    prompts: list[str] = field(default_factory=list)

    def _judges(self, target: str) -> bool:
        return False

    def score(self, renderings: Sequence[Rendering], target: str) -> list[ScoredItem]:
        self.prompts += [_prompt(rendering, target) for rendering in renderings]
        return super().score(renderings, target)


class Judge(Scorer):
    """Replies are kept in the dataset's journal. A command's `carry_out` estimates a job and asks first."""

    dataset: Dataset

    def __init__(
        self, dataset: Dataset, settings: LlmSettings, carry_out: Callable[[Job], None] = run_at_once
    ) -> None:
        super().__init__(dataset, required=False)
        self.settings, self.carry_out = settings, carry_out
        self._judgements: dict[str, Judgement | None] = {}

    def name(self, target: str) -> str:
        return f"llm-{without_folders(self.settings.model)}"

    def why_no_verdict(self, target: str) -> str:
        return "No verdict: the judge gave no label."

    def _ask(self, prompts: Iterable[str]) -> None:
        new = [prompt for prompt in dict.fromkeys(prompts) if prompt not in self._judgements]
        questions = [
            Question("judge", said(prompt), _REPLY_TOKENS, read_judgement, lambda: _USUAL_REPLY)
            for prompt in new
        ]

        def job(dry_run: bool = False, watcher: Watcher | None = None) -> Outcome:
            answers, outcome = ask_all(
                self.dataset, self.settings, questions, dry_run=dry_run, watcher=watcher
            )
            if not (dry_run or outcome.stopped):
                for prompt, answer in zip(new, answers, strict=True):
                    self._judgements[prompt] = answer.value if answer else None
            return outcome

        if questions:
            self.carry_out(job)

    def prepare(self, work: Callable[[Scorer], object]) -> None:
        """Ask for all of it in one job, which has one estimate and one cap on its cost."""
        work(rehearsal := _Rehearsal(most_items=self.most_items))
        self._ask(rehearsal.prompts)

    def score(self, renderings: Sequence[Rendering], target: str) -> list[ScoredItem]:
        prompts = [_prompt(rendering, target) for rendering in renderings]
        self._ask(prompts)
        items = super().score(renderings, target)
        return [_judged(item, self._judgements[prompt]) for item, prompt in zip(items, prompts, strict=True)]
