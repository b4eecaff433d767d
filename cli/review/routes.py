"""The page's files, and a route for each thing that a reviewer can ask or do."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import PurePath
from typing import Any, TypeVar
from wsgiref.types import WSGIApplication

import bottle

from tagcorpus.corpus_tools.review.answer_keys import AnswerKey
from tagcorpus.corpus_tools.review.approval import Objections
from tagcorpus.corpus_tools.review.correcting import Choice, Command, words_of
from tagcorpus.corpus_tools.review.page_outlines import page_outlines
from tagcorpus.corpus_tools.review.proposals import Proposer
from tagcorpus.corpus_tools.review.service import ReviewService
from tagcorpus.corpus_tools.review.storage import Conflict
from tagcorpus.corpus_tools.store import StoreError
from tagcorpus.engine.errors import LimitError, TagcorpusError, UsageError
from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.toned import printable

T = TypeVar("T")

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_SPECS_IN_A_REQUEST = 6
"""Three versions of it, and as much again for JSON's escapes."""


class _Body:
    """A request's JSON object, whose fields are checked as they are asked for."""

    def __init__(self, limit: int) -> None:
        request = bottle.request
        if request.content_type.partition(";")[0] != "application/json" or request.content_length < 0:
            raise UsageError("the request must be JSON, with its length")
        if request.content_length > limit:
            raise LimitError(f"the request is larger than the limit of {limit:,} bytes")
        try:
            # Not through bottle, which would leave a long spec in a temporary file.
            self._fields = json.loads(request.environ["wsgi.input"].read(request.content_length))
        except (ValueError, RecursionError):
            raise UsageError("the request is not JSON") from None

    def optional(self, name: str, kind: type[T]) -> T | None:
        value = self._fields.get(name) if isinstance(self._fields, dict) else None
        if value is not None and type(value) is not kind:
            raise UsageError(f"the request's `{name}` is not a {kind.__name__}")
        return value

    def get(self, name: str, kind: type[T]) -> T:
        value = self.optional(name, kind)
        if value is None:
            raise UsageError(f"the request has no `{name}`")
        return value

    def text(self, name: str = "text") -> str:
        return self.get(name, str)

    def texts(self, name: str) -> list[str]:
        return [str(each) for each in self.get(name, list)]

    def choices(self, name: str) -> list[Choice]:
        try:
            return [_choice(**each) for each in self.optional(name, list) or ()]
        except (TypeError, ValueError):
            raise UsageError(f"the request's `{name}` are not elements, blocks or boxes") from None

    def paths(self) -> list[KeyPath]:
        paths = self.get("paths", list)
        if not all(isinstance(path, list) and all(map(_is_step, path)) for path in paths):
            raise UsageError("the request's `paths` are not lists of keys and indexes")
        return [tuple(path) for path in paths]


def _choice(element: int = 0, block: int | None = None, outside: list[float] | None = None) -> Choice:
    if outside is not None and (len(outside) != 5 or not all(map(math.isfinite, outside))):
        raise ValueError(outside)
    return Choice(int(element), None if block is None else int(block), outside)


def _is_step(step: object) -> bool:
    return isinstance(step, str) or (type(step) is int and step >= 0)


def application(service: ReviewService, reviewer: str) -> WSGIApplication:
    app = bottle.Bottle()
    static = {each.name: each for each in files(__package__).joinpath("static").iterdir()}

    def get(path: str, handler: Callable[..., Any]) -> None:
        app.route(path, "GET", _answering(handler))

    def post(path: str, handler: Callable[..., Any]) -> None:
        limit = _SPECS_IN_A_REQUEST * service.storage.limits.spec_bytes
        app.route(path, "POST", _answering(lambda **parts: handler(_Body(limit), **parts)))

    def file(name: str) -> Any:
        kind = _TYPES.get(PurePath(name).suffix)
        if name not in static or kind is None:
            return _json({"error": "there is no such file"}, 404)
        return _bytes(static[name].read_bytes(), f"{kind}; charset=utf-8")

    def key(doc: str) -> AnswerKey:
        return service.document(doc).keys.named(bottle.request.query.get("key"))

    def page_of(doc: str, number: int) -> int:
        return service.document(doc).page(number)

    def proposer(body: _Body, doc: str) -> Proposer:
        return Proposer(key(doc).tree, frozenset(body.texts("wrappers")), service.storage.limits)

    def correct(body: _Body, doc: str) -> Any:
        command = Command(body.choices("chosen"), body.get("action", dict), *body.choices("beside")[:1])
        return {"text": service.document(doc).correct(body.text(), command)}

    def fix(body: _Body, doc: str) -> Any:
        flag, every = body.get("flag", int), body.get("every", bool)
        return {"text": service.document(doc).fix(body.text(), flag, every=every)}

    def redraft(body: _Body, doc: str) -> Any:
        return {"text": service.document(doc).redraft(body.text(), body.optional("before", str))}

    def approve(body: _Body, doc: str) -> Any:
        version, fields = body.optional("version", str), (body.text("reviewer"), body.text("source"))
        saved = service.approve(doc, body.text(), version, *fields, body.texts("overruled"))
        if generated := body.optional("discard_generated", str):
            # The approval stands, whether or not the draft can be tidied away.
            with suppress(StoreError):
                service.storage.discard_generated(doc, generated)
        return saved

    def reject(body: _Body, doc: str) -> Any:
        text, version = body.optional("text", str), body.optional("version", str)
        return {"message": service.reject(doc, text, version, body.text("reason"))}

    def compared(body: _Body) -> tuple[str, str, str | None]:
        return body.text(), body.text("other"), body.optional("base", str)

    get("/", lambda: file("queue.html" if service.storage.has_queue else "document.html"))
    get("/document", lambda: file("document.html"))
    get("/static/<name>", file)
    get("/api/queue", lambda: {"documents": service.queue(), "rejected": service.storage.rejected_count()})
    post(
        "/api/decide", lambda body: {"text": service.decide(body.text(), body.text("decision"), body.paths())}
    )
    post("/api/add", lambda body: {"text": service.add(body.text(), body.text("statement"))})
    post(
        "/api/merge", lambda body: {"text": service.merge(body.text(), body.text("other"), body.text("base"))}
    )
    post("/api/differences", lambda body: service.compare(*compared(body)))
    post("/api/take", lambda body: {"text": service.take(*compared(body), body.get("index", int))})

    at = "/api/docs/<doc>"
    get(at, lambda doc: {**service.facts(doc), "has_queue": service.storage.has_queue, "reviewer": reviewer})
    get(f"{at}/spec", lambda doc: service.spec(doc))
    get(f"{at}/tree", lambda doc: {**key(doc).tree.to_json(), "key": key(doc).name})
    get(f"{at}/spoken.txt", lambda doc: _plain(key(doc).speech.text()))
    get(f"{at}/elements/<number:int>", lambda doc, number: key(doc).tree.properties(number))
    get(f"{at}/pages/<page:int>", lambda doc, page: page_outlines(key(doc).tree, page_of(doc, page)))
    get(f"{at}/pages/<page:int>/spoken", lambda doc, page: key(doc).speech.page(page))
    get(
        f"{at}/pages/<page:int>/<width:int>.png",
        lambda doc, page, width: _bytes(service.document(doc).image(page, width), "image/png"),
    )
    post(
        f"{at}/elements/<number:int>/proposals",
        lambda body, doc, number: proposer(body, doc).for_element(number),
    )
    post(f"{at}/assess", lambda body, doc: service.document(doc).assess(body.text()).to_json())
    post(f"{at}/try", lambda body, doc: proposer(body, doc).attempt(body.text()))
    post(f"{at}/find", lambda body, doc: proposer(body, doc).find(body.text()))
    post(f"{at}/words", lambda body, doc: words_of(key(doc).tree, body.choices("chosen")))
    post(f"{at}/correct", correct)
    post(f"{at}/fix", fix)
    post(f"{at}/redraft", redraft)
    post(f"{at}/save", lambda body, doc: service.save(doc, body.text(), body.optional("version", str)))
    post(f"{at}/approve", approve)
    post(f"{at}/reject", reject)
    app.default_error_handler = lambda error: _json({"error": error.status_line}, error.status_code)
    served: WSGIApplication = app
    return served


def _answering(handler: Callable[..., Any]) -> Callable[..., Any]:
    def answer(**parts: Any) -> Any:
        try:
            value = handler(**parts)
        except Conflict as error:
            return _json({"error": str(error), "conflict": True}, 409)
        except Objections as error:
            return _json({"error": str(error), "objections": error.reasons}, 422)
        except TagcorpusError as error:
            return _json({"error": str(error)}, 503 if isinstance(error, StoreError) else 400)
        except Exception as error:
            return _json({"error": f"unexpected {type(error).__name__}: {error}"}, 500)
        return value if isinstance(value, bottle.HTTPResponse) else _json(value)

    return answer


def _bytes(data: bytes, content_type: str, status: int = 200) -> Any:
    return bottle.HTTPResponse(data, status, {"Content-Type": content_type})


def _json(value: Any, status: int = 200) -> Any:
    return _bytes(
        json.dumps(value, separators=(",", ":"), allow_nan=False).encode(), "application/json", status
    )


def _plain(text: str) -> Any:
    """The file may end up on a terminal."""
    return _bytes(printable(text).encode(errors="replace"), "text/plain; charset=utf-8")
