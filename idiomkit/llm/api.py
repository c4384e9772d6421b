"""The one module that speaks to the server, through OpenAI's client with its own retries off."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
import openai
from openai.types import Batch

from idiomkit.errors import UsageError
from idiomkit.llm.problems import Problem, diagnose, error_in
from idiomkit.llm.request import REFUSAL_CODES
from idiomkit.llm.settings import OPENAI_URL, LlmSettings

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class Api:
    """Every method raises a `Problem`, or an `IdiomkitError` where the job must end."""

    def __init__(self, settings: LlmSettings) -> None:
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not self._key and settings.base_url == OPENAI_URL:
            raise UsageError("OPENAI_API_KEY is not set. Set it, or name another server with --base-url.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds characters that no key has. Copy it again.")
        self._settings = settings
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=settings.concurrency)
        self._client = openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=settings.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(settings.timeout, connect=min(settings.timeout, 15)),
            http_client=openai.DefaultAsyncHttpxClient(limits=limits),
        )

    async def close(self) -> None:
        await self._client.close()

    def _without_key(self, text: str) -> str:
        """Servers may quote the key. One too short to be a secret would match ordinary words."""
        return text.replace(self._key, "[key]") if len(self._key) >= 12 else text

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            response = error.response
            raise diagnose(response.status_code, self._without_key(response.text), response.headers) from None
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, _NEVER_SENT):
                cause = self._without_key(str(error.__cause__)) or "no answer"
                raise Problem(f"cannot connect: {cause}", unreachable=True) from None
            if isinstance(error, openai.APITimeoutError):
                late = f"no reply within {self._settings.timeout:g} seconds"
                raise Problem(late, tries=2, billed=True) from None
            raise Problem("the connection broke before the reply", tries=3, billed=True) from None
        except ValueError:
            raise Problem("the response is not JSON", tries=3, billed=True) from None

    async def chat(self, body: dict[str, Any]) -> str:
        """The body of the response, unparsed. A content filter's error counts as a reply."""
        with self._explained():
            try:
                response = await self._client.post("/chat/completions", body=body, cast_to=httpx2.Response)
            except openai.BadRequestError as error:
                if error_in(error.response.text).get("code") not in REFUSAL_CODES:
                    raise
                response = error.response
        return self._without_key(response.text)

    async def upload(self, lines: bytes) -> str:
        with self._explained():
            file = await self._client.files.create(file=("idiomkit.jsonl", lines), purpose="batch")
        return _checked(file).id

    async def create_batch(self, file_id: str) -> Batch:
        with self._explained():
            batch = await self._client.batches.create(
                input_file_id=file_id, endpoint="/v1/chat/completions", completion_window="24h"
            )
        return _checked(batch)

    async def batches(self) -> AsyncIterator[Batch]:
        """The account's batches, newest first."""
        with self._explained():
            async for batch in self._client.batches.list(limit=100):
                yield batch

    async def batch(self, batch_id: str) -> Batch:
        with self._explained():
            return _checked(await self._client.batches.retrieve(batch_id))

    async def download(self, file_id: str) -> str:
        with self._explained():
            return self._without_key((await self._client.files.content(file_id)).text)


def _checked(answer: Any) -> Any:
    if not getattr(answer, "id", None):
        raise Problem("the response is not one of the Batch API", tries=2)
    return answer
