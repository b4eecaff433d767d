"""What the services have in common: their form of error, and sending a call that is reserved for."""

from typing import Any

from tagcorpus.corpus_tools.recording.calls import Reply, json_object, json_reply
from tagcorpus.corpus_tools.recording.recorder import Live
from tagcorpus.corpus_tools.recording.server import Request
from tagcorpus.corpus_tools.recording.spending import Hold, Spending
from tagcorpus.corpus_tools.recording.upstream import CutOff, NotSent
from tagcorpus.corpus_tools.recording.wrapping.channel import REFUSED_HEADER


def error_reply(message: str, status: int = 400, kind: str = "ValidationException") -> Reply:
    """An error that both AWS's SDKs and Anthropic's can read. None of them retries a 400."""
    body: dict[str, Any] = {"__type": kind, "message": message}
    body |= {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    reply = json_reply(body, status)
    return reply._replace(headers={**reply.headers, "x-amzn-errortype": kind})


def refusal_reply(message: str) -> Reply:
    reply = error_reply(message)
    return reply._replace(headers={**reply.headers, REFUSED_HEADER: "1"})


def is_retry(request: Request) -> bool:
    attempt = request.headers.get("amz-sdk-request", "attempt=1")
    parts = {part.strip() for part in attempt.split(";")}
    return "attempt=1" not in parts or request.headers.get("x-stainless-retry-count", "0") != "0"


def rejected(reply: Reply, spending: Spending, hold: Hold) -> Live:
    """The service's own error costs nothing, and goes to the tagger as it is."""
    spending.settle(hold, None)
    body = json_object(reply.body) or {}
    error = body.get("error")
    kind = error.get("type") if isinstance(error, dict) else body.get("__type")
    name = str(reply.headers.get("x-amzn-errortype") or kind or "").partition(":")[0]
    if 300 <= reply.status < 400:
        return Live(error_reply("the service redirected"), "the service redirected", paid=False, fatal=True)
    return Live(reply, f"the service answered {reply.status} {name}".rstrip(), paid=False)


def lost(error: NotSent | CutOff, spending: Spending, hold: Hold) -> Live:
    if isinstance(error, NotSent):
        spending.settle(hold, None)
        return Live(error_reply(str(error), 503, "ServiceUnavailableException"), str(error), False, True)
    spending.give_up(hold)
    fault = f"{error}, so it is ledgered as an estimate"
    return Live(error_reply(fault), fault, fatal=True)
