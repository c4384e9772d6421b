"""The reply in a server's response: its answer without the thinking, its token counts and any fault."""

import json
import re
from typing import Any, NamedTuple

from idiomkit.chat import unusable
from idiomkit.net import failures
from idiomkit.net.text import HALF_CHARACTER, made_safe

# A chat template may open the thinking itself, so that a reply holds only the closing mark.
_THINKING_STARTS = re.compile(r"\s*(?:<(?:\w+:)?(?:think|thinking|thought)>|◁think▷|\[THINK\]|<\|channel\|>)")
_THINKING_ENDS = re.compile(
    r"</(?:\w+:)?(?:think|thinking|thought)>|◁/think▷|\[/THINK\]|<\|channel\|>final<\|message\|>"
)


class TokenCounts(NamedTuple):
    prompt: int
    completion: int
    cache_writes: int = 0  # those of the prompt's tokens that were written to the server's cache


class Reply(NamedTuple):
    text: str
    fault: str = ""  # what the server itself says is wrong with it
    usage: TokenCounts | None = None
    reasoned: bool = False  # the model spent tokens on thinking


_ERRORS_THAT_ARE_REPLIES = {
    failures.FLAGGED: Reply("", unusable.REFUSAL, TokenCounts(0, 0)),
    failures.OUT_OF_ROOM: Reply("", unusable.CUT, reasoned=True),
}


def _reply_in_error(raw: str) -> Reply | None:
    problem = failures.diagnose(200, raw, {})
    return _ERRORS_THAT_ARE_REPLIES.get(problem.cause) if problem else None


def is_reply(error_body: str) -> bool:
    """True for an error that is the model's answer to this request, and is journalled as one."""
    return _reply_in_error(error_body) is not None


def _usage(body: dict[str, Any]) -> tuple[TokenCounts | None, bool]:
    """The tokens, and whether some went on thinking. Gemini counts those in the total only."""
    try:
        usage = body["usage"]
        prompt, total = int(usage["prompt_tokens"]), int(usage.get("total_tokens") or 0)
        shown = int((usage.get("completion_tokens") or 0) if total else usage["completion_tokens"])
        thought = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        written = int((usage.get("prompt_tokens_details") or {}).get("cache_write_tokens") or 0)
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
        return None, False
    if min(prompt, shown, written) < 0:
        return None, False
    return TokenCounts(prompt, max(shown, total - prompt), written), bool(thought) or total > prompt + shown


def _without_thinking(content: str) -> str:
    *thoughts, answer = _THINKING_ENDS.split(content)
    if _THINKING_STARTS.match(answer):
        return ""
    return answer.lstrip() if thoughts else answer


def read_reply(raw: str) -> Reply | None:
    """The reply in a response body, or None where that is no chat completion (a proxy's page, say)."""
    if reply := _reply_in_error(raw):
        return reply
    try:
        body = json.loads(raw)
        choice = body["choices"][0]
        ending = choice.get("finish_reason")
        message = choice.get("message") or {} if ending else choice["message"]
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        text = _without_thinking(content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    usage, thought = _usage(body)
    reasoned = thought or text != content or message.get("reasoning_content") or message.get("reasoning")
    if message.get("refusal") or ending == "content_filter":
        fault = unusable.REFUSAL
    elif ending in ("length", "error", "abort") or HALF_CHARACTER.search(text):
        fault = unusable.CUT
    else:
        fault = "" if text.strip() else unusable.EMPTY
    return Reply(made_safe(text), fault, usage, bool(reasoned))
