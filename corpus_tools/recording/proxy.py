"""Routing the tagger's requests, and turning each refusal into its document's error."""

import hmac
import json
from collections.abc import Callable

from tagcorpus.corpus_tools.recording.calls import Call, Refusal, Reply
from tagcorpus.corpus_tools.recording.environment import REFUSED_PATH
from tagcorpus.corpus_tools.recording.exchange import error_reply, refusal_reply
from tagcorpus.corpus_tools.recording.functions import Functions
from tagcorpus.corpus_tools.recording.models import KEYED_HEADERS, Models
from tagcorpus.corpus_tools.recording.recorder import Recorder
from tagcorpus.corpus_tools.recording.server import Connection, Http2Attempt, Request
from tagcorpus.corpus_tools.recording.staging import Staging, s3_refusal
from tagcorpus.corpus_tools.recording.textract import Textract
from tagcorpus.corpus_tools.recording.upstream import Upstream
from tagcorpus.corpus_tools.recording.wrapping.channel import KEY_HEADER

_HTTP2 = (
    "the tagger spoke HTTP/2 to the proxy, which speaks HTTP/1.1; "
    "in Node, give the client `requestHandler: new NodeHttpHandler()`"
)


class Proxy:
    def __init__(
        self,
        recorder: Recorder,
        upstream: Upstream,
        token: str,
        region: str,
        read_input: Callable[[], bytes | None],
    ) -> None:
        self._recorder, self._token = recorder, token
        self._staging = Staging(upstream)
        self._models = Models(recorder, upstream, self._staging, region)
        self.textract = Textract(recorder, upstream, self._staging, region, read_input)
        self.functions = Functions(recorder, read_input)

    def serve(self, connection: Connection) -> None:
        try:
            while request := connection.receive():
                connection.send(self._answer(request, connection))
        except Http2Attempt:
            self._recorder.fail(_HTTP2)

    def _answer(self, request: Request, connection: Connection) -> Reply:
        target = self._own_target(request)
        if target is None:
            return error_reply(
                "this proxy serves only the tagger of its own run", 403, "AccessDeniedException"
            )
        to_s3 = target.startswith("/s3/")
        try:
            if to_s3:
                return self._staging.serve(request._replace(target=target.removeprefix("/s3")))
            call, reply = self._route(request._replace(target=target), connection)
        except Exception as error:
            known = error if isinstance(error, Refusal) else Refusal(f"the proxy failed on a call: {error!r}")
            self._recorder.fail(str(known))
            if connection.streaming:
                connection.hang_up()
            return (s3_refusal if to_s3 else refusal_reply)(self._recorder.secrets.scrub(str(known)))
        if call is None:
            return reply
        return Reply(reply.status, {**reply.headers, KEY_HEADER: call.key}, reply.body)

    def _route(self, request: Request, connection: Connection) -> tuple[Call | None, Reply]:
        if request.target == "/python":
            return self.functions.serve(request, connection)
        if request.target.startswith(REFUSED_PATH):
            variable = request.target.removeprefix(REFUSED_PATH).partition("/")[0][:100]
            raise Refusal(
                f"the tagger called a service that cannot be recorded, through {variable}; "
                "set proxy = false under [recording], and wrap its paid calls"
            )
        fingerprint = _fingerprint(request)
        known = self._recorder.recognised(fingerprint)
        if known:
            call, reply = known.call, known.reply
        elif "x-amz-target" in request.headers:
            call, reply = self.textract.serve(request)
        else:
            call, reply = self._models.serve(request, connection)
        # The same bytes can name an S3 object whose content has changed, and a job has its own replies.
        if not (known or call.locations or call.operation.startswith("Start")):
            self._recorder.fingerprints.setdefault(call.key, fingerprint)
        self.functions.proxied.append((call.model, call.key))
        return call, reply

    def _own_target(self, request: Request) -> str | None:
        """The token leads the path; from a client that drops an endpoint's path, it is the dummy key."""
        token = self._token.encode()
        _, _, path = request.target.partition("/")
        first, _, rest = path.partition("/")
        if hmac.compare_digest(first.encode(), token):
            return "/" + rest.lstrip("/")
        authorization = request.headers.get("authorization", "")
        signed = authorization.partition("Credential=")[2].partition("/")[0]
        offered = request.headers.get("x-api-key") or signed or authorization.removeprefix("Bearer ")
        return request.target if hmac.compare_digest(offered.encode(), token) else None


def _fingerprint(request: Request) -> str:
    """A hash of the bytes that a key is made from, which spares a replay the parsing of page images."""
    import xxhash

    headers = [
        pair for pair in request.headers.items() if pair[0].startswith((*KEYED_HEADERS, "x-amz-target"))
    ]
    hashed = xxhash.xxh3_128(json.dumps([request.method, request.target, headers]).encode())
    hashed.update(request.body)
    return hashed.hexdigest()
