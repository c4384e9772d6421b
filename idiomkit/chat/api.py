"""The calls of an OpenAI-compatible server: chat completions, and the Batch API's files and batches."""

from typing import Any, TypeVar

from aiohttp import FormData
from pydantic import BaseModel, ValidationError

from idiomkit.chat.reply import is_reply
from idiomkit.chat.settings import OPENAI_URL, LlmSettings
from idiomkit.errors import InputError, StoppedError, UsageError
from idiomkit.net import failures
from idiomkit.net.environment import api_key
from idiomkit.net.failures import RESUME, FailureScope, Problem
from idiomkit.net.http import Connection
from idiomkit.net.text import read_json

M = TypeVar("M", bound=BaseModel)

_KEY_VARIABLE = "OPENAI_API_KEY"
_ACCOUNT_HEADERS = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}
_JSON = {"Content-Type": "application/json"}


class Counts(BaseModel):
    total: int | None = None
    completed: int | None = None
    failed: int | None = None


class ErrorDetail(BaseModel):
    code: str | None = None
    message: str | None = None


class ErrorDetails(BaseModel):
    data: list[ErrorDetail] | None = None


class ServerObject(BaseModel):
    """A file or a batch on the server."""

    id: str
    status: str | None = None
    input_file_id: str | None = None
    output_file_id: str | None = None
    error_file_id: str | None = None
    request_counts: Counts | None = None
    errors: ErrorDetails | None = None


class _Page(BaseModel):
    data: list[ServerObject]
    has_more: bool | None = None


class ChatApi:
    """Every call raises a `Problem`, or an `IdiomkitError` where the job must end."""

    def __init__(self, settings: LlmSettings) -> None:
        key = api_key(_KEY_VARIABLE)
        if not key and settings.base_url == OPENAI_URL:
            raise UsageError(f"{_KEY_VARIABLE} is not set. Set it, or name another server with --base-url.")
        account = {name: value for var, name in _ACCOUNT_HEADERS.items() if (value := api_key(var))}
        headers = {"Authorization": f"Bearer {key or 'none'}", **account}
        self._url = settings.base_url
        self._connection = Connection(self._url, headers, settings.timeout, key)

    async def close(self) -> None:
        await self._connection.aclose()

    @staticmethod
    def ending(problem: Problem) -> InputError | StoppedError:
        """The error that ends a job, for a problem of the whole account."""
        advice = problem.advice("The server", _KEY_VARIABLE)
        if problem.cause is failures.NOT_THERE:
            return InputError(f"{advice} It usually ends in /v1.")
        return StoppedError(f"{advice} {RESUME}")

    async def _send(self, method: str, path: str, **options: Any) -> str:
        try:
            response = await self._connection.send(method, f"{self._url}/{path}", **options)
            return response.body if response.problem and is_reply(response.body) else response.checked()
        except Problem as problem:
            raise self.ending(problem) if problem.cause.scope is FailureScope.ACCOUNT else problem from None

    async def chat(self, body: bytes) -> str:
        """The body of the response, unparsed, so that it can be journalled first."""
        return await self._send("POST", "chat/completions", data=body, headers=_JSON)

    async def upload(self, lines: bytes) -> ServerObject:
        form = FormData({"purpose": "batch"})
        form.add_field("file", lines, filename="idiomkit.jsonl", content_type="application/octet-stream")
        return _parsed(ServerObject, await self._send("POST", "files", data=form))

    async def file(self, file_id: str) -> ServerObject:
        return _parsed(ServerObject, await self._send("GET", f"files/{file_id}"))

    async def download(self, file_id: str) -> str:
        return await self._send("GET", f"files/{file_id}/content", is_file=True)

    async def create_batch(self, file_id: str) -> ServerObject:
        body = {"input_file_id": file_id, "endpoint": "/v1/chat/completions", "completion_window": "24h"}
        return _parsed(ServerObject, await self._send("POST", "batches", json=body))

    async def batch(self, batch_id: str) -> ServerObject:
        return _parsed(ServerObject, await self._send("GET", f"batches/{batch_id}"))

    async def find_batch(self, file_id: str) -> ServerObject | None:
        """The batch that was made from an uploaded file, if any was."""
        place = {"limit": "100"}
        while True:
            page = _parsed(_Page, await self._send("GET", "batches", params=place))
            found = next((batch for batch in page.data if batch.input_file_id == file_id), None)
            if found or not (page.has_more and page.data) or page.data[-1].id == place.get("after"):
                return found
            place["after"] = page.data[-1].id


def _parsed(model: type[M], body: str) -> M:
    try:
        return model.model_validate(read_json(body))
    except ValidationError:
        raise Problem(failures.GARBLED, "the response is not one of the Batch API") from None
