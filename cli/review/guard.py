"""Who may talk to the server: a page of its own origin that knows this launch's token."""

import hmac
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    # The token is in the address. With no-referrer, some browsers would also withhold the Origin.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_OWN_NAMES = ("127.0.0.1", "localhost")
_HTTP_PORT = 80


class Guard:
    """Serves an application under `/<token>/`, and nothing else."""

    def __init__(self, application: WSGIApplication, token: str, port: int) -> None:
        self._application, self._token = application, token.encode()
        self._hosts = {f"{name}:{port}" for name in _OWN_NAMES} | set(
            _OWN_NAMES if port == _HTTP_PORT else ()
        )

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *rest: Any) -> Callable[[bytes], object]:
            return start_response(status, [*headers, *HEADERS.items()], *rest)

        token, slash, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if refusal := self._refusal(environ, token):
            start("403 Forbidden", [("Content-Type", "text/plain; charset=utf-8")])
            return [f"{refusal}\n".encode()]
        if not slash:
            start("308 Permanent Redirect", [("Location", f"/{token}/")])
            return []
        return self._application({**environ, "SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{path}"}, start)

    def _refusal(self, environ: WSGIEnvironment, token: str) -> str | None:
        host, origin = environ.get("HTTP_HOST", "").lower(), environ.get("HTTP_ORIGIN")
        if host not in self._hosts:
            return "This server answers only to 127.0.0.1 and localhost, on its own port."
        only_reads = environ["REQUEST_METHOD"] in ("GET", "HEAD")
        if origin != f"http://{host}" and not (origin is None and only_reads):
            return "This server answers only to its own page."
        if not hmac.compare_digest(token.encode(errors="replace"), self._token):
            return "Open the address that `tagcorpus review` printed. It changes with each launch."
        return None
