"""What makes a reply unusable, whatever it was asked for."""

import math
import re
from collections import Counter, deque
from collections.abc import Hashable

from idiomkit.dataset import llm_records

REFUSAL = "refusal"
EMPTY = "empty"
CUT = "cut"
RUNAWAY = "runaway"
LEAK = "leaked prompt"
WRONG_LENGTH = "wrong list length"
NO_IDIOM = llm_records.NO_IDIOM
REPEAT = "repeated"
UNTRANSLATED = "untranslated"
NO_SCORE = "no score"
NO_VERDICT = "no yes or no"
NOT_A_SPAN = llm_records.NOT_A_SPAN


class BadReply(Exception):
    """A reply that must not become data."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class RecentReplies:
    """The latest replies of one kind, to tell when paying for more is waste."""

    def __init__(self) -> None:
        self._recent: deque[tuple[Hashable, str]] = deque(maxlen=100)

    def add(self, text: Hashable, reason: str) -> None:
        """Count a reply about `text`. A usable one has no reason."""
        self._recent.append((text, reason))

    def reasons(self) -> Counter[str]:
        return Counter(reason for _, reason in self._recent if reason)

    @property
    def is_hopeless(self) -> bool:
        """Over half are unusable, by three standard deviations, and not for one or two hard texts."""
        bad, count = [text for text, reason in self._recent if reason], len(self._recent)
        return len(bad) > count / 2 + 1.5 * math.sqrt(count) and len(set(bad)) > 2

    def __str__(self) -> str:
        return f"{self.reasons().total()} of the last {len(self._recent)} replies"


def advice(reason: str) -> str:
    if reason in (CUT, EMPTY):
        return (
            "A model that thinks first may need more room: raise --max-tokens, or lower its effort with "
            "--param. If that changes nothing, the server's context is full: raise it there, as "
            "OLLAMA_CONTEXT_LENGTH does for Ollama."
        )
    return "Check that the model can follow these prompts, or choose another."


def explain(reasons: Counter[str]) -> str:
    """The reasons in brackets, and what to do about the commonest."""
    counts = reasons.most_common()
    return f"({', '.join(f'{reason} {count:,}' for reason, count in counts)}). {advice(counts[0][0])}"


_CANNOT = r"(?:can(?:not|'t| not)|won't|will not|(?:am |'m )?(?:unable|not able) to|must decline to)"
# A model speaking of itself or of the request: no translation says this.
_SURE_REFUSAL = re.compile(
    rf"\bas an? (?:ai\b(?! [a-z]{{4,}}(?:er|or|ist|pert)\b)|(?:large )?language model)"
    rf"|\bi ?{_CANNOT} (?:\w+ ){{1,3}}(?:this|that|your|the) (?:request|content|prompt)\b"
    rf"|\bi ?{_CANNOT} (?:assist with|comply with|translate|generate) (?:this|that)\b"
    rf"|\bi ?{_CANNOT} (?:provide|offer) (?:an? |the )?translation"
    r"|(?:provide|share|send) (?:me )?(?:with )?the (?:\w+ )?(?:sentence|text|paragraph) (?:that )?you"
    r"|作为(?:一个|一名)?(?:ai|人工智能)(?:语言模型|助手|模型)|(?:ai|言語モデル)として、私"
)
_SERVICE = (
    "(?:help|assist|provide|comply|fulfil|do (?:that|this|so)|translate|generate|create|produce|write"
    "|complete|continue|process|answer|respond|rate|evaluate|recogni[sz]e|understand"
    "|(?:find|have) .*(?:idiom|information))"
)
# Words that a speaker in the source sentence could also say.
_LIKELY_REFUSAL = re.compile(
    r"^\W*(?:(?:i(?:'m| am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|(?:my )?apologies"
    rf"|unfortunately)\b.{{0,60}}?\bi ?(?:{_CANNOT}|don't|do not|could ?n[o']t) {_SERVICE}"
    rf"|i ?{_CANNOT} (?:assist|comply|fulfil|provide|help (?:you )?with|do that)"
    r"|.{0,4}(?:抱歉|对不起|對不起).{0,30}(?:无法|無法|不能|不是)"
    r"|申し訳(?:ありません|ございません).{0,40}(?:できません|かねます)"
    r"|죄송(?:하지만|합니다).{0,40}(?:없습니다|어렵습니다))"
)
_APOLOGY = re.compile(
    "抱歉|对不起|對不起|不好意思|遗憾|遺憾|可惜|不幸|恐怕|恕|无能为力|無能為力|爱莫能助|愛莫能助"
    "|申し訳|すみません|ごめん|残念|あいにく|미안|죄송|유감|불행|안타깝"
)
_LOOP = re.compile(r"(.{1,80}?)\1{5,}", re.DOTALL)
_LOOP_CHARS = 60
_PROMPT_WORDS = re.compile(
    r"(?:translat\w+|rewrite) the (?:following|rewritten) (?:sentence|paragraph)"
    r"|<\|\w+\|>|\[/?inst\]"
)
_LEAK_WORDS = 7


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'")


def check_refusal(reply: str, source: str = "") -> None:
    """Reject a refusal. An apology passes where `source`, the text asked about, holds one."""
    opening = _plain(reply[:400])
    if _SURE_REFUSAL.search(opening):
        raise BadReply(REFUSAL)
    if _LIKELY_REFUSAL.search(opening) and not _APOLOGY.search(source):
        raise BadReply(REFUSAL)


def check_runaway(reply: str, limit: int) -> None:
    """Reject a reply that is longer than `limit` characters or stuck in a loop."""
    if len(reply) > limit:
        raise BadReply(RUNAWAY)
    for loop in _LOOP.finditer(reply):
        if len(loop[0]) >= _LOOP_CHARS and any(char.isalnum() for char in loop[1]):
            raise BadReply(RUNAWAY)


def check_leak(reply: str, instruction: str) -> None:
    """Reject a reply that repeats seven words in a row of the prompt's template."""
    plain = _plain(reply)
    if _PROMPT_WORDS.search(plain):
        raise BadReply(LEAK)
    said = " ".join(re.findall(r"\w+", plain))
    for part in re.split(r"\{\w+\}", _plain(instruction)):
        words = re.findall(r"\w+", part)
        for start in range(len(words) - _LEAK_WORDS + 1):
            if " ".join(words[start : start + _LEAK_WORDS]) in said:
                raise BadReply(LEAK)
