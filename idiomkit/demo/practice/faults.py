"""What can go wrong on a translator page, and the steps by which a page acts it out."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import Any


class Fault(StrEnum):
    """A switch on the practice site."""

    STALE = "stale"  # the previous result stays on screen, even across a reload
    PARTIAL = "partial"  # text streams in, marked "[...]" or not
    REVISED = "revised"  # a finished-looking draft comes first
    PLACEHOLDER = "placeholder"
    ECHO = "echo"  # the source text comes first
    WORKING = "working"  # the start of the result, in a panel that is marked as at work
    NO_SPINNER = "no-spinner"
    LATE_ALTERNATIVES = "late-alternatives"
    WRONG_LANGUAGE = "wrong-language"  # the first answer is in German
    ERROR = "error"  # the first query fails, with "Try again"
    IGNORED_URL = "ignored-url"  # text in the address does not reach the source box
    CONSENT = "consent"  # asked at first, and now and then again
    POPUPS = "popups"  # an advert that stalls the page, and a toast over the result

    GENDERED = "gendered"  # the single-result page shows its two answers as a labelled pair
    DEGRADED = "degraded"  # the page, but not the API, gives worse answers without a sign
    STUCK_LANGUAGE = "stuck-language"  # German until English is picked from the menu
    RENAMED = "renamed"  # every class and test id differs
    REBUILT = "rebuilt"  # nothing known identifies the result
    TWO_MODELS = "two-models"  # the single-result page starts with its Classic model, which shouts
    HIDDEN_ALTERNATIVES = "hidden-alternatives"  # it holds alternatives that it does not show
    NO_SOURCE = "no-source"  # only the editable target box is left
    NEW_ALTERNATIVES = "new-alternatives"  # alternatives in unknown markup
    PAINTED_ALTERNATIVES = "painted-alternatives"  # alternatives that only OCR can read
    SHADOW = "shadow"  # the result is in a closed shadow root
    DECOY = "decoy"  # the page's text differs from what it shows


PASSING_FAULTS = frozenset(list(Fault)[: list(Fault).index(Fault.GENDERED)])
"""Faults that strike some queries and pass. The others hold for the whole site."""


class Block(StrEnum):
    """How the practice site refuses a visitor."""

    PAGE = "page"  # HTTP 429 in place of the translator
    QUERY = "query"  # HTTP 429 for the page's own query
    BANNER = "banner"  # a notice inside the page
    AS_RESULT = "as-result"  # the CAPTCHA page's HTML where the translation belongs
    ALLOWANCE = "allowance"  # a dialog that the free use is over, with the time to wait
    NOTICE = "notice"  # words that no profile knows, where the translation belongs
    SILENT = "silent"  # the page stays as it was


CAPTCHA = (
    '<form id="captcha-form"><div id="recaptcha" class="g-recaptcha"></div></form>'
    "Our systems have detected unusual traffic from your computer network."
)
GERMAN = "Das ist leider die falsche Sprache"


def steps(source: str, answers: Sequence[str], faults: Collection[Fault]) -> list[dict[str, Any]]:
    """The states that the result panel goes through, one pause apart."""
    main, *others = answers or [""]
    start = " ".join(main.split()[:2])
    shown: list[dict[str, Any]] = []
    if Fault.STALE in faults:
        shown.append({"stale": True})
    if Fault.PLACEHOLDER in faults:
        shown += [{"text": "Translating..."}] * 2
    if Fault.ECHO in faults:
        shown += [{"text": source}] * 2
    if Fault.PARTIAL in faults:
        shown += [{"text": start}, {"text": start, "unfinished": True}]
    if Fault.WORKING in faults:
        shown.append({"text": start, "working": True})
    if Fault.REVISED in faults:
        shown.append({"text": "A first draft of the answer"})
    if Fault.LATE_ALTERNATIVES in faults:
        shown.append({"text": main})
    final = {"text": main, "others": others, "gendered": Fault.GENDERED in faults and bool(others)}
    if Fault.DECOY in faults:
        final["painted"] = "Quite another wording"
    return [*shown, final]
