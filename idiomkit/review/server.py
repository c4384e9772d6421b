"""The review page's server. It listens on loopback, and only its own page may write through it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, Response, abort, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import IdiomkitError, InputError
from idiomkit.review.page_routes import page_routes
from idiomkit.review.queue import QuestionableError, ReviewQueue
from idiomkit.review.routes import routes
from idiomkit.review.writes import Writes

HOST = "127.0.0.1"
LARGEST_REQUEST = 2_000_000
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(queue: ReviewQueue) -> Flask:
    app = Flask(__name__)
    # A site that points its own name at 127.0.0.1 still sends that name as the host.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=LARGEST_REQUEST)

    @app.before_request
    def refuse_other_sites() -> None:
        # A browser names the origin of every write, and will not send JSON across sites unasked.
        own = request.host_url.rstrip("/")
        if request.method == "POST" and (request.headers.get("Origin", own) != own or not request.is_json):
            abort(403, "Decisions are taken only from the review page itself.")

    @app.after_request
    def protect(response: Response) -> Response:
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

    writes = Writes(queue)
    app.register_blueprint(routes(queue, writes))
    app.register_blueprint(page_routes(queue, writes))
    return app


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Keep the terminal for messages."""


@contextmanager
def listening(queue: ReviewQueue, port: int = 0) -> Iterator[BaseWSGIServer]:
    """A server that is ready for `serve_forever`. Port 0 takes any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from error
    with (
        listener,
        make_server(
            HOST, port, create_app(queue), threaded=True, request_handler=_Quiet, fd=listener.fileno()
        ) as server,
    ):
        yield server


def address(server: BaseWSGIServer) -> str:
    return f"http://{HOST}:{server.socket.getsockname()[1]}/"
