"""The review page's server. It listens on loopback, and serves only those who have its token."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from secrets import compare_digest
from typing import Any

from flask import Flask, Response, abort, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import IdiomkitError, InputError
from idiomkit.review.access import HOST, Access, keep_access, last_access
from idiomkit.review.adding_routes import adding_routes
from idiomkit.review.books import Books
from idiomkit.review.page_routes import page_routes
from idiomkit.review.queue import QuestionableError, ReviewQueue
from idiomkit.review.routes import routes
from idiomkit.review.writes import Writes

LARGEST_REQUEST = 2_000_000
_COOKIE_SECONDS = 30 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(queue: ReviewQueue, access: Access) -> Flask:
    app = Flask(__name__)
    cookie = f"idiomkit-{access.port}"  # a browser keeps one set of cookies for all of a host's ports
    # A site that points its own name at 127.0.0.1 still sends that name as the host.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=LARGEST_REQUEST)

    @app.before_request
    def refuse_other_sites() -> None:
        # A browser names the origin of every write, and will not send JSON across sites unasked.
        own = request.host_url.rstrip("/")
        if request.method == "POST" and (request.headers.get("Origin", own) != own or not request.is_json):
            abort(403, "Decisions are taken only from the review page itself.")

    def is_token(given: str) -> bool:
        return compare_digest(given.encode(errors="replace"), access.token.encode())

    @app.before_request
    def require_token() -> None:
        header = request.headers.get("Authorization", "").removeprefix("token ")
        if not any(map(is_token, [request.args.get("token", ""), request.cookies.get(cookie, ""), header])):
            abort(403, "Open the address that `idiomkit review` printed, with its token.")

    @app.after_request
    def protect(response: Response) -> Response:
        if is_token(request.args.get("token", "")):
            response.set_cookie(cookie, access.token, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(ValidationError)
    def malformed(error: ValidationError) -> tuple[dict[str, Any], int]:
        return {"error": describe_invalid(error)}, 400

    @app.errorhandler(OSError)
    @app.errorhandler(IdiomkitError)
    def failed(error: Exception) -> tuple[dict[str, Any], int]:
        return {"error": str(error), "questionable": isinstance(error, QuestionableError)}, 409

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/pages")
    def pages_view() -> Response:
        return app.send_static_file("pages/index.html")

    writes, books = Writes(queue), Books(queue.dataset, queue.reload_doubts)
    app.register_blueprint(routes(queue, writes, books))
    app.register_blueprint(page_routes(queue, writes, books))
    app.register_blueprint(adding_routes(queue, writes))
    return app


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Keep the terminal for messages."""


def _listener(port: int | None, last_port: int) -> socket.socket:
    if port is None:
        with suppress(OSError):  # another program has it now
            return socket.create_server((HOST, last_port))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from error


@contextmanager
def listening(queue: ReviewQueue, port: int | None = None) -> Iterator[tuple[BaseWSGIServer, Access]]:
    """A server that is ready for `serve_forever`, at the dataset's last address unless a `port` is named."""
    last = last_access(queue.dataset)
    with _listener(port, last.port) as listener:
        access = last._replace(port=listener.getsockname()[1])
        keep_access(queue.dataset, access)
        app = create_app(queue, access)
        with make_server(HOST, 0, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()) as server:
            yield server, access
