"""Keeping everyone but the user's own browser away from the page."""

import secrets

import flask

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSAL = "To open this page, copy the address that tlstm review printed into the address bar.\n"


class Guard:
    """Lets in only the requests that know a secret, name this machine and come from no other site.

    Attributes:
        secret: the first part of every path. A cookie would go to any other port of this machine.
        ticket: a path that leads to the page once. The browser is started with this, since other
            users of a machine can read the arguments of a program.
    """

    def __init__(self) -> None:
        self.secret, self.ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)

    def protect(self, app: flask.Flask) -> None:
        """Puts the checks before every request, and the browser's limits on every response."""
        # A site that points its own name at this machine still sends that name.
        app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
        app.before_request(self._check)
        app.after_request(_with_headers)

    def _check(self) -> flask.typing.ResponseReturnValue | None:
        request = flask.request
        own_origin = f"http://{request.host}"
        is_from_elsewhere = request.headers.get("Origin", own_origin) != own_origin or (
            request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        )
        given = request.path.split("/")[1].encode()
        if not is_from_elsewhere:
            if secrets.compare_digest(given, self.secret.encode()):
                return None
            if secrets.compare_digest(given, self.ticket.encode()):
                self.ticket = secrets.token_urlsafe(24)
                return flask.redirect(f"/{self.secret}/")
        return flask.Response(_REFUSAL, 403, mimetype="text/plain")


def _with_headers(response: flask.Response) -> flask.Response:
    response.headers.update(_HEADERS)
    return response
