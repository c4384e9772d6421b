"""Finding a page's boxes with no selector: type a sentence that any translator knows, and see what comes."""

import time
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import NamedTuple

from playwright.sync_api import Error

from idiomkit.collectors.web.tab import Tab
from idiomkit.collectors.web.watch import LOADING_SECONDS

KNOWN_SENTENCE = "我喜欢猫。今天下雨。"
_ITS_WORDS = ["cat", "rain"]
_SCRIPT = files(__package__).joinpath("finding.js").read_text("utf-8")
_POLL = 0.25  # seconds


class Boxes(NamedTuple):
    """The selectors that single out each, best first. There are none for a box that was not found."""

    source: list[str]
    result: list[str]

    def shared_with(self, other: "Boxes") -> "Boxes":
        """Without the names that a site makes up for each visit."""
        source = [each for each in self.source if each in other.source]
        return Boxes(source, [each for each in self.result if each in other.result])


def is_its_translation(text: str) -> bool:
    return all(word in text.lower() for word in _ITS_WORDS)


def _wait_for(tab: Tab, box: str, look: Callable[[], object], *, steady: float = 0) -> list[str]:
    """A box's selectors, once they have been the same for so many seconds."""
    arguments = {"box": box, "words": _ITS_WORDS, "notSource": tab.profile.selectors.of_the_target}
    end = time.monotonic() + max(tab.profile.timeout, LOADING_SECONDS if box == "source" else 0)
    found: list[str] = []
    while time.monotonic() < end:
        look()
        earlier, found = found, []
        with suppress(Error):  # the page is between two documents
            found = tab.page.evaluate(_SCRIPT, arguments)
        if found and found == earlier:
            break
        tab.pause(steady if found and steady else _POLL)
    return found


def find_boxes(tab: Tab, look: Callable[[], object]) -> Boxes:
    """Ask once for the known sentence. `look` clears consent forms away, and raises at a block."""
    tab.open(tab.profile.url("", "zh"))
    if not (source := _wait_for(tab, "source", look)):
        return Boxes([], [])
    tab.page.locator(source[0]).locator("visible=true").fill(KNOWN_SENTENCE, force=True)
    return Boxes(source, _wait_for(tab, "result", look, steady=tab.profile.settle))
