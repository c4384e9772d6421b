"""A browser on a thread of its own, which survives crashes and is always closed.

The calling thread stays free to run OCR and to take Ctrl-C, which Playwright's own calls do not survive.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Self, TypeVar
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Error, ProxySettings, StorageState

from idiomkit.collectors.web.browser import chromium
from idiomkit.collectors.web.profile import Profile
from idiomkit.collectors.web.tab import Tab
from idiomkit.net.environment import proxy_for

T = TypeVar("T")

_QUERIES_PER_BROWSER = 50  # Chromium and Playwright both grow with every page that they load
_HUNG_SECONDS = 90.0
_CLOSING_SECONDS = 3.0


class Abandoned(Exception):
    """The caller has stopped waiting."""


def _proxy_settings(origin: str) -> ProxySettings | None:
    if (url := proxy_for(origin)) is None:
        return None
    proxy = urlsplit(url)
    server = f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}"
    return {
        "server": server,
        "username": unquote(proxy.username or ""),
        "password": unquote(proxy.password or ""),
    }


class BrowserSession:
    def __init__(self, profile: Profile, browser: str, *, visible: bool) -> None:
        self.profile, self._browser, self.visible = profile, browser, visible
        self._thread = ThreadPoolExecutor(1, "browser")
        self._running = ExitStack()
        self._closing = threading.Event()
        self._tab: Tab | None = None
        self._cookies: StorageState | None = None
        self._process: int | None = None
        self._uses = 0
        self._last_sign = time.monotonic()

    def __enter__(self) -> Self:
        try:
            self.result(self.submit(self.tab))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon()
        closed = self._thread.submit(self.discard)
        try:
            wait([closed], _CLOSING_SECONDS)
        finally:
            self._kill()
            self._thread.shutdown()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        self._last_sign = time.monotonic()
        return self._thread.submit(work)

    def result(self, future: Future[T]) -> T:
        """Wait for submitted work. A browser that hangs is killed, which the work sees as a crash."""
        while not wait([future], 0.2).done:
            if time.monotonic() - self._last_sign > _HUNG_SECONDS + self.profile.timeout:
                self._kill()
        return future.result()

    def abandon(self) -> None:
        """End the work in hand at its next heartbeat."""
        self._closing.set()

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError):
                os.kill(process, getattr(signal, "SIGKILL", signal.SIGTERM))

    # The rest runs on the browser's thread.

    def heartbeat(self) -> None:
        self._last_sign = time.monotonic()
        if self._closing.is_set():
            raise Abandoned

    def sleep(self, seconds: float) -> None:
        self._last_sign = time.monotonic() + seconds
        self._closing.wait(seconds)
        self.heartbeat()

    def tab(self) -> Tab:
        """The tab for the next query, in a new browser if need be. Cookies carry over."""
        if self._tab is not None and self._uses >= _QUERIES_PER_BROWSER:
            self._cookies = self._tab.page.context.storage_state()
            self.discard()
        if self._tab is None:
            browser = self._running.enter_context(chromium(self._browser, visible=self.visible))
            processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
            self._process = next(process["id"] for process in processes if process["type"] == "browser")
            context = browser.new_context(
                viewport={"width": 1280, "height": 800},
                device_scale_factor=2,
                locale="en-US",
                accept_downloads=False,
                storage_state=self._cookies,
                proxy=_proxy_settings(self.profile.origin),
            )
            self._tab, self._uses = Tab(context, self.profile), 0
        self._uses += 1
        self._tab.profile = self.profile  # which may have been mended
        return self._tab

    def last_page(self) -> tuple[bytes, bytes] | None:
        """A screenshot and the HTML of what the tab shows, if it still can be had."""
        with suppress(Error):
            return self._tab.whole_page() if self._tab else None
        return None

    def discard(self) -> None:
        self._tab = None
        with suppress(Error):
            self._running.close()
        self._process = None
