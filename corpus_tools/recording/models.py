"""Bedrock's four operations, and the Anthropic Messages API."""

import re
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from tagcorpus.corpus_tools.recording import charges, event_streams, metering
from tagcorpus.corpus_tools.recording.calls import Call, Refusal, Reply, json_object, make_call
from tagcorpus.corpus_tools.recording.credentials import MASK
from tagcorpus.corpus_tools.recording.exchange import is_retry, lost, rejected
from tagcorpus.corpus_tools.recording.prices import Price, family
from tagcorpus.corpus_tools.recording.recorder import Live, Recorder
from tagcorpus.corpus_tools.recording.server import Connection, Request
from tagcorpus.corpus_tools.recording.spending import Hold, Spending
from tagcorpus.corpus_tools.recording.staging import Staging
from tagcorpus.corpus_tools.recording.upstream import CutOff, NotSent, Outgoing, Upstream, signed_region
from tagcorpus.corpus_tools.recording.wrapping.channel import KEY_HEADER

_BEDROCK_OPERATIONS = {
    "invoke": "InvokeModel",
    "invoke-with-response-stream": "InvokeModelWithResponseStream",
    "converse": "Converse",
    "converse-stream": "ConverseStream",
    "count-tokens": "CountTokens",
}
_BEDROCK_PATH = re.compile(rf"/model/(.+)/({'|'.join(_BEDROCK_OPERATIONS)})")
_ANTHROPIC_PATHS = {"/v1/messages": "Messages", "/v1/messages/count_tokens": "CountTokens"}
KEYED_HEADERS = ("anthropic-beta", "anthropic-version", "x-amzn-bedrock-")
# Labels for logs, which often hold a time or a trace id, and do not reach the model.
_UNKEYED_HEADERS = ("x-amzn-bedrock-request-metadata", "x-amzn-bedrock-accept")
_UNKEYED_FIELDS = ("requestMetadata", "metadata")


class _Parsed(NamedTuple):
    call: Call
    target: str


class Models:
    def __init__(self, recorder: Recorder, upstream: Upstream, staging: Staging, region: str) -> None:
        self._recorder, self._upstream, self._staging, self._region = recorder, upstream, staging, region

    def serve(self, request: Request, connection: Connection) -> tuple[Call, Reply]:
        call, target = self._parse(request)

        def perform(spending: Spending) -> Live:
            region = signed_region(request.headers) or self._region
            outgoing = Outgoing(call.service, region, target, request.headers, request.body)
            return self._send(call, outgoing, spending, connection)

        return call, self._recorder.answer(call, perform, retry=is_retry(request))

    def _parse(self, request: Request) -> _Parsed:
        path, _, query = request.target.partition("?")
        bedrock = _BEDROCK_PATH.fullmatch(path)
        if request.method != "POST" or not (bedrock or path in _ANTHROPIC_PATHS):
            raise Refusal(f"{request.method} {path[:100]} is not a call that can be recorded")
        body = json_object(request.body)
        if body is None:
            raise Refusal(f"the body of the call to {path[:100]} is not a JSON object")
        for name in _UNKEYED_FIELDS:
            body.pop(name, None)
        servers = body.get("mcp_servers")
        for server in servers if isinstance(servers, list) else ():
            if isinstance(server, dict) and "authorization_token" in server:
                server["authorization_token"] = MASK
        if bedrock:
            service, operation, model = "bedrock", _BEDROCK_OPERATIONS[bedrock[2]], unquote(bedrock[1])
            target = f"/model/{quote(model, safe='')}/{bedrock[2]}"
        else:
            service, operation, model = "anthropic", _ANTHROPIC_PATHS[path], str(body.pop("model", ""))
            operation += "Stream" if body.pop("stream", False) else ""
            target = f"{path}?beta=true" if query == "beta=true" else path
        for name, value in request.headers.items():
            if name.startswith(KEYED_HEADERS) and name not in _UNKEYED_HEADERS:
                body[name] = sorted(part.strip() for part in value.split(","))
        return _Parsed(make_call(service, operation, model, body, self._staging.located), target)

    def _send(self, call: Call, outgoing: Outgoing, spending: Spending, connection: Connection) -> Live:
        free = call.operation == "CountTokens"
        prices, region = self._recorder.prices, outgoing.region if call.service == "bedrock" else ""
        price = Price() if free else metering.model_price(call, prices, region)
        worst = metering.worst_case(call, price, prices, region)
        self._upstream.prepare(outgoing)  # Nothing is reserved for a call that cannot be signed.
        self._staging.publish(call, outgoing.region)
        hold = spending.reserve(call.title, worst)
        try:
            # Signed again, as a signature expires and the budget may have kept the call waiting.
            incoming = self._upstream.send(self._upstream.prepare(outgoing))
            if incoming.status != 200:
                return rejected(self._scrubbed(incoming.whole()), spending, hold)
            streamed = "Stream" in call.operation
            if streamed:
                connection.begin_stream(incoming.status, {**incoming.headers, KEY_HEADER: call.key})
            pieces = []
            for piece in incoming.pieces:
                pieces.append(piece)
                if streamed:
                    connection.send_piece(piece)
            reply = Reply(200, incoming.headers, b"".join(pieces))
            return self._settle(call, reply, price, region, spending, hold)
        except (NotSent, CutOff) as error:
            if connection.streaming:
                connection.hang_up()
            return lost(error, spending, hold)
        finally:
            spending.give_up(hold)

    def _settle(
        self, call: Call, reply: Reply, price: Price, region: str, spending: Spending, hold: Hold
    ) -> Live:
        messages, fault = read_reply(call, reply)
        if fault:
            spending.give_up(hold)
            return Live(reply, f"its answer has {fault}, so it is ledgered as an estimate")
        model, usage = _serving_model(call, messages), charges.reported_usage(messages, reply.headers)

        def price_of(name: str) -> Price | None:
            """The call's own price covers other spellings of its model. A configured one covers a gateway's."""
            other = self._recorder.prices.find(name, region)
            renamed = family(name) == family(call.model) or (other is None and price.configured)
            return price if renamed else other and replace(other, factor=max(other.factor, price.factor))

        if usage and (call.service == "bedrock" or not price.configured or "fallbacks" in call.request):
            usage = usage._replace(passes=[(named or model, units) for named, units in usage.passes])
        spending.settle(hold, charges.token_charge(hold.worst._replace(model=model), price, usage, price_of))
        return Live(self._scrubbed(reply, frames=call.service == "bedrock" and "Stream" in call.operation))

    def _scrubbed(self, reply: Reply, *, frames: bool = False) -> Reply:
        secrets = self._recorder.secrets
        scrub = secrets.scrub_bytes
        body = event_streams.rewrite_frames(reply.body, scrub) if frames else scrub(reply.body)
        return Reply(
            reply.status, {name: secrets.scrub(value) for name, value in reply.headers.items()}, body
        )


def read_reply(call: Call, reply: Reply) -> event_streams.Stream:
    """The JSON in a reply, and what keeps it from being a whole answer."""
    if "Stream" not in call.operation:
        body = json_object(reply.body)
        if body is None:
            # Only InvokeModel can be asked for something other than JSON.
            other = call.operation == "InvokeModel" and "json" not in reply.headers.get(
                "content-type", "json"
            )
            return event_streams.Stream([], "" if other else "a body that is not JSON")
        return event_streams.Stream([body], "an error" if body.get("type") == "error" else "")
    read = event_streams.read_frames if call.service == "bedrock" else event_streams.read_server_sent
    events, fault = read(reply.body)
    if not fault and any(event.get("type") == "error" for event in events):
        fault = "an error event"
    return event_streams.Stream(events, fault or ("" if any(map(_is_last, events)) else "no last event"))


def _is_last(event: dict[str, Any]) -> bool:
    ends = "metadata" in event or "amazon-bedrock-invocationMetrics" in event
    return ends or event.get("type") == "message_stop"


def _serving_model(call: Call, messages: list[dict[str, Any]]) -> str:
    """Anthropic resolves an alias, and a Bedrock prompt router chooses. Bedrock's own ids say the rest."""
    paths: list[tuple[str, ...]] = [("model",), ("message", "model")]
    if call.service == "bedrock":
        routed = ("trace", "promptRouter", "invokedModelId")
        paths = [routed, ("metadata", *routed)]
    for message in messages:
        for path in paths:
            value: Any = message
            for name in path:
                value = value.get(name) if isinstance(value, dict) else None
            if value and isinstance(value, str):
                return value
    return call.model
