"""A language model as the scorer. It is given the dictionary's meanings, as in IdiomKB (Li et al., 2024)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from idiomkit._progress import Progress, no_progress
from idiomkit.chat.consent import Job
from idiomkit.chat.job import ask_all
from idiomkit.chat.question import Outcome, Question, Watcher
from idiomkit.chat.request import said
from idiomkit.chat.settings import LlmSettings
from idiomkit.chat.unusable import NO_SCORE, BadReply, check_refusal
from idiomkit.dataset.storage.cache import Cache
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
_MEANINGS, _REPLY_TOKENS = 8, 200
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
    return _PROMPT.format(
        target=target_name(target),
        language=LANGUAGES[idiom.language],
        idiom=idiom.form,
        meanings="; ".join(dictionary_translations(idiom, target)[:_MEANINGS]),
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


def _run_at_once(job: Job) -> None:
    if stopped := job().stopped:
        raise stopped


@dataclass
class Judge(Scorer):
    """Replies are kept in the dataset's journal, so that none is paid for twice."""

    dataset: Dataset
    settings: LlmSettings
    carry_out: Callable[[Job], None] = _run_at_once  # a command estimates the job first, and asks

    @property
    def name(self) -> str:
        return f"llm-{self.settings.model}"

    def knows_literal(self, target: str) -> bool:
        return True

    def score(
        self,
        renderings: Sequence[Rendering],
        target: str,
        progress: Progress = no_progress,
        cache: Cache | None = None,
    ) -> list[ScoredItem]:
        prompts = [_prompt(rendering, target) for rendering in renderings]
        judgements: dict[str, Judgement | None] = dict.fromkeys(prompts)
        usual = "Span: stood out\nReason: It gives the dictionary's meaning in plain words.\nLabel: good"
        questions = [
            Question("judge", said(each), _REPLY_TOKENS, read_judgement, lambda: usual) for each in judgements
        ]

        def job(dry_run: bool = False, watcher: Watcher | None = None) -> Outcome:
            answers, outcome = ask_all(
                self.dataset, self.settings, questions, dry_run=dry_run, watcher=watcher
            )
            judgements.update(
                (each, answer.value) for each, answer in zip(list(judgements), answers, strict=True) if answer
            )
            return outcome

        self.carry_out(job)
        items = super().score(renderings, target, cache=cache)
        return [_judged(item, judgements[prompt]) for item, prompt in zip(items, prompts, strict=True)]
