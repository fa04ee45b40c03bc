"""Serving a session to the browser, on this machine alone."""

import mimetypes
import socket
import threading
import webbrowser
from typing import Any

import flask
from werkzeug.exceptions import BadRequest
from werkzeug.serving import WSGIRequestHandler, make_server

from ..parsing.ud import broken_rules
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath
from .actions import answer
from .glossary import glossary
from .guard import Guard
from .opening import open_session
from .session import Session
from .views import FILTERS, Json, list_view

_HOST = "127.0.0.1"
# A request holds one correction, of which a translation is the longest.
_MOST_REQUEST_BYTES = 100_000


def serve(
    model: StrPath, file: StrPath, *, port: int = 0, browser: bool = True, **options: Any
) -> None:
    """Shows a file's review in the browser, until the user finishes there or presses Ctrl+C.

    It prints the page's address.

    Args:
        port: the port to listen on. By default any free one.
        browser: start the browser on the page.
        options: the keyword arguments of `open_session`.
    """
    with open_session(model, file, **options) as session:
        server = ReviewServer(session, port)
        # The first parse and the first check of UD's rules are slow, so they are done before the
        # page opens.
        broken_rules(session.retraining.parser.parse([["."]], confidence=True)[0])
        print(server.url, flush=True)
        log.info("The review is at that address. Each change is saved in %s", session.document.path)
        log.info("To stop, choose Finish on the page, or press Ctrl+C here")
        if browser:
            # A browser that runs in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[server.ticket_url], daemon=True).start()
        server.run()
        checked = sum(entry.is_done for entry in session.entries)
        log.info("%s: %d of %d are checked", session.document.path, checked, len(session.entries))
        if session.retraining.is_retrained:
            log.info("The retrained parser is %s", session.retraining.output)


class ReviewServer:
    """The page of a session, at a secret address on the loopback interface.

    Attributes:
        url: the page's address.
        ticket_url: another, which works only once.
        app: the Flask application.
    """

    def __init__(self, session: Session, port: int = 0) -> None:
        self._session, self._turn = session, threading.Lock()
        guard = Guard()
        # On some Windows machines the registry calls scripts plain text, which no browser runs.
        mimetypes.add_type("text/javascript", ".js")
        self.app = app = flask.Flask(__package__, static_url_path=f"/{guard.secret}/static")
        app.config["MAX_CONTENT_LENGTH"] = _MOST_REQUEST_BYTES
        guard.protect(app)
        for view in (self._act, self._sentences, self._glossary, self._finish):
            app.post(f"/{guard.secret}/{view.__name__.lstrip('_')}")(view)
        app.get(f"/{guard.secret}/")(self._page)
        try:
            listener = socket.create_server((_HOST, port))
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot use the port {port}: {error}") from None
        with listener:
            self._server = make_server(
                _HOST, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
            )
        self.url = f"http://{_HOST}:{self._server.port}/{guard.secret}/"
        self.ticket_url = f"http://{_HOST}:{self._server.port}/{guard.ticket}"

    def run(self) -> None:
        """Answers requests until `stop` or Ctrl+C, and then waits for any write in progress."""
        self._server.serve_forever()
        self._turn.acquire()

    def stop(self) -> None:
        """Makes `run` return. Call it from another thread."""
        self._server.shutdown()

    def _page(self) -> flask.Response:
        return self.app.send_static_file("index.html")

    def _act(self) -> Json:
        request = _request()
        with self._turn:
            return answer(self._session, request)

    def _sentences(self) -> Json:
        match _request():
            case {"kind": str(kind), "query": str(query), "start": int(start)} if kind in FILTERS:
                with self._turn:
                    return list_view(self._session, kind, query.strip(), start)
        raise BadRequest

    def _glossary(self) -> Json:
        return glossary([entry.sentence for entry in self._session.entries])

    def _finish(self) -> flask.Response:
        response = flask.jsonify({})
        response.call_on_close(self.stop)
        return response


class _Quiet(WSGIRequestHandler):
    """Logs no requests, since each would print a line with the secret address in the terminal."""

    def log_request(self, *_: Any, **__: Any) -> None:
        pass


def _request() -> Json:
    request = flask.request.get_json()
    if not isinstance(request, dict):
        raise BadRequest
    return request
