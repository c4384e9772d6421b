"""What a failed exchange means. One table serves every service, and a body's words outrank its status."""

import random
import re
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from idiomkit.net.text import made_safe, read_json

FIRST_WAIT = 0.5  # seconds; it doubles with each try
LONGEST_WAIT = 300  # seconds; a server that asks for more stops the job
RESUME = "Finished work is kept, and the same command goes on."


class FailureScope(Enum):
    REQUEST = auto()  # sending it again is useless, but others may pass
    MINUTE = auto()  # it may pass after a wait
    ACCOUNT = auto()  # nothing will pass until a person acts


@dataclass(frozen=True, eq=False)
class Cause:
    scope: FailureScope
    says: str = ""  # a pattern for the codes, reasons and message in the body
    statuses: Collection[int] = ()  # for a body that says nothing known
    tries: int = 1  # how often to send the request in all
    billed: bool = False  # the server may have done the work
    advice: str = ""  # for a failure of the account: what it means, with places for the details


FLAGGED = Cause(
    FailureScope.REQUEST,
    "content_filter|content_policy_violation|invalid_prompt|flagged_input|requires moderation"
    "|(input|prompt|content).{0,20}flagged|flagged by.{0,20}moderation",
)
OUT_OF_ROOM = Cause(FailureScope.REQUEST, "output limit was reached", billed=True)
TOO_LARGE = Cause(
    FailureScope.REQUEST,
    "context_length_exceeded|maximum context length|max_(completion_)?tokens.{0,40} too large"
    "|greater than max_model_len|payload size exceeds|too many text segments",
    [413],
)
QUOTA = Cause(
    FailureScope.ACCOUNT,
    "insufficient_quota|credit.balance|billing_hard_limit|_(spend|usage)_limit_exceeded"
    r"|daily ?limit ?exceeded|PerDay|-per-day|limit '[^']*per day|key limit exceeded",
    [402, 456],
    advice="{service} says that the quota is used up ({said}). Add credit, raise it or wait for it to renew.",
)
SWITCHED_OFF = Cause(
    FailureScope.ACCOUNT,
    "accessNotConfigured|SERVICE_DISABLED|BILLING_DISABLED|has not been used in project",
    advice="{service} is not enabled for the key in {variable} ({said}). Enable it and its billing.",
)
BAD_KEY = Cause(
    FailureScope.ACCOUNT,
    "invalid_api_key|API_KEY_INVALID|keyInvalid|API key (not valid|expired)|valid API key",
    [401, 403],
    advice="{service} refused the API key ({said}). Check {variable} and its account.",
)
NOT_THERE = Cause(
    FailureScope.ACCOUNT,
    "model_not_found",
    [*range(300, 400), 404, 405],
    advice="{service} has no such model or path ({said}). Check the names, and --base-url.",
)
# The waits between these tries add up to over a minute.
THROTTLED = Cause(FailureScope.MINUTE, "rate.?limit", [429, 529], tries=8)
CUT_OFF = Cause(FailureScope.MINUTE, statuses=[504, 524], tries=3, billed=True)
BUSY = Cause(FailureScope.MINUTE, statuses=[408, 409, *range(500, 600)], tries=5)
_TABLE = FLAGGED, OUT_OF_ROOM, TOO_LARGE, QUOTA, SWITCHED_OFF, BAD_KEY, NOT_THERE, THROTTLED, CUT_OFF, BUSY

REFUSED = Cause(FailureScope.REQUEST)  # any other error
LONG_WAIT = Cause(
    FailureScope.ACCOUNT, advice="{service} asks for a wait of {wait:,.0f} seconds ({said}). Come back then."
)
UNREACHABLE = Cause(FailureScope.MINUTE, tries=5)
UNTRUSTED = Cause(
    FailureScope.ACCOUNT,
    advice="{service} has a certificate that is not trusted ({said}). "
    "If your network has an authority of its own, name its file in SSL_CERT_FILE.",
)
TIMED_OUT = Cause(FailureScope.MINUTE, tries=2, billed=True)
GARBLED = Cause(FailureScope.MINUTE, tries=3, billed=True)  # a success that holds no answer

_MARKS = ("code", "type", "error_type", "reason", "status", "quotaId")


@dataclass(eq=False)
class Problem(Exception):
    """A request that got no answer."""

    cause: Cause
    message: str
    wait: float | None = None  # seconds, as the server asks
    param: str = ""  # the parameter that the server refuses

    def pause(self, tries: int) -> float:
        """The seconds to wait after this many tries."""
        backoff = FIRST_WAIT * 2 ** max(tries - 1, 0) * random.uniform(1, 1.25)
        return backoff if self.wait is None else self.wait

    def advice(self, service: str, variable: str) -> str:
        """The message for a failure of the account. `variable` is where the key came from."""
        return self.cause.advice.format(service=service, variable=variable, said=self.message, wait=self.wait)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that a response asks for, in milliseconds, in seconds or as a date."""
    for name, unit in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) / unit) >= 0:
                return seconds
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def _error_in(raw: str, *, failed: bool) -> dict[str, Any]:
    """The error object of a body. Gemini wraps it in a list, OpenRouter may put it in a choice."""
    body = read_json(raw)
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        return {"message": made_safe(raw)} if failed else {}
    error = body.get("error")
    with suppress(LookupError, TypeError):
        error = error or body["choices"][0]["error"]
    if error:
        return error if isinstance(error, dict) else {"message": error}
    return body if failed else {}


def _marks(value: Any) -> Iterator[str]:
    """The names of an error's fields and its codes, at any depth."""
    if not isinstance(value, dict):
        return
    for name, field in value.items():
        yield f"{name} {field}" if name in _MARKS else name
        parts = field if isinstance(field, list) else [field]
        for part in parts:
            yield from _marks(part)


def diagnose(status: int, raw: str, headers: Mapping[str, str]) -> Problem | None:
    """What is wrong with a response, if anything. An error inside a success counts by its own code."""
    failed = status >= 300
    error = _error_in(raw, failed=failed) if failed or '"error"' in raw else {}
    if not failed:
        if not error:
            return None
        code = str(error.get("code"))
        status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 502
    words = " ".join(str(error.get("message") or error.get("detail") or "").split())[:300].rstrip(".")
    said = " ".join([*_marks(error), words])
    by_words = (cause for cause in _TABLE if cause.says and re.search(cause.says, said, re.IGNORECASE))
    cause = next(by_words, None) or next((cause for cause in _TABLE if status in cause.statuses), REFUSED)
    wait = retry_after(headers) if cause.scope is FailureScope.MINUTE else None
    return Problem(
        LONG_WAIT if wait and wait > LONGEST_WAIT else cause,
        f"HTTP {status}: {words}" if words else f"HTTP {status}",
        wait,
        str(error.get("param") or ""),
    )
