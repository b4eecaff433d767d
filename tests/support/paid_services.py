"""Loopback stand-ins for Bedrock, Textract, Anthropic's API and PostgREST.

Each AWS reply is validated against botocore's model of its operation, each Anthropic reply against the
SDK's types, and each request's signature is worked out afresh. Every answer is different, as a model's is.
"""

import base64
import hashlib
import hmac
import json
import re
import struct
import threading
import zlib
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

import botocore.session
from botocore.validate import validate_parameters

ACCESS_KEY = "AKIADUMMYRUNNER00001"
SECRET_KEY = "dummy-runner-secret/0123456789"
SESSION_TOKEN = "dummy-runner-session-0123456789"
ANTHROPIC_KEY = "sk-ant-dummy-runner-0123456789"
BEARER_TOKEN = "dummy-bedrock-bearer-0123456789"
LEDGER_KEY = "sb_secret_dummy_0123456789"
CREDENTIALS = {
    "AWS_ACCESS_KEY_ID": ACCESS_KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
    "AWS_SESSION_TOKEN": SESSION_TOKEN,
    "ANTHROPIC_API_KEY": ANTHROPIC_KEY,
}
SONNET = "global.anthropic.claude-sonnet-4-5-20250929-v1:0"
# 1,000 tokens in at $3 a million, and 100 out at $15.
CALL_COST = 0.0045


class Seen(NamedTuple):
    operation: str
    path: str
    headers: dict
    body: bytes


@cache
def _model(service):
    return botocore.session.get_session().get_service_model(service)


def valid(service, operation, reply):
    validate_parameters(reply, _model(service).operation_model(operation).output_shape)
    return reply


def frame(kind, payload, message_type="event"):
    fields = {
        ":message-type": message_type,
        f":{message_type}-type": kind,
        ":content-type": "application/json",
    }
    headers = b"".join(
        bytes([len(name)]) + name.encode() + b"\7" + struct.pack(">H", len(value)) + value.encode()
        for name, value in fields.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.owner.handle(self)

    do_PUT = do_DELETE = do_GET = do_POST

    def reply(self, status, body=b"", content_type="application/json", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-type": content_type, "content-length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        pass  # Tests kill clients in mid-call.


class Loopback:
    def __init__(self):
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.owner = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


class Services(Loopback):
    """`before` is called with each signed request's handler, and returns true if it has answered."""

    def __init__(self):
        super().__init__()
        self.seen, self.objects, self.jobs = [], {}, {}
        self.before = lambda request: False
        self.usage = {"inputTokens": 1000, "outputTokens": 100, "totalTokens": 1100}
        self.job_status, self.job_pages = "SUCCEEDED", 2
        self._lock = threading.Lock()

    def variables(self):
        names = ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL_TEXTRACT", "AWS_ENDPOINT_URL_S3")
        return dict.fromkeys((*names, "ANTHROPIC_BASE_URL"), self.url)

    def operations(self):
        return [each.operation for each in self.seen]

    def handle(self, request):
        path = urlsplit(request.path).path
        target = request.headers.get("x-amz-target", "").removeprefix("Textract.")
        service = "textract" if target else {"/mod": "bedrock", "/v1/": "anthropic"}.get(path[:4], "s3")
        if not self._authorised(request, service):
            return request.reply(403, {"message": "bad signature"}, x_amzn_errortype="AccessDeniedException")
        operation = target or (request.command if service == "s3" else path.rpartition("/")[2])
        with self._lock:
            self.seen.append(Seen(operation, request.path, dict(request.headers), request.body))
            text = f"answer {len(self.seen)}"
        return self.before(request) or getattr(self, f"_{service}")(request, operation, text)

    def _authorised(self, request, service):
        given = request.headers.get("authorization", "")
        if service == "anthropic":
            return request.headers.get("x-api-key", given.removeprefix("Bearer ")) == ANTHROPIC_KEY
        if service == "bedrock" and given == f"Bearer {BEARER_TOKEN}":
            return True
        parts = re.fullmatch(
            rf"\S+ Credential={ACCESS_KEY}/(\S+), SignedHeaders=(\S+), Signature=(\w+)", given
        )
        if not parts or parts[1].split("/")[2] != service:
            return False
        lines = [request.command, request.path if service == "s3" else quote(request.path), ""]
        lines += [f"{name}:{request.headers[name]}" for name in parts[2].split(";")]
        lines += ["", parts[2], hashlib.sha256(request.body).hexdigest()]
        hashed = hashlib.sha256("\n".join(lines).encode()).hexdigest()
        key = f"AWS4{SECRET_KEY}".encode()
        for step in (
            *parts[1].split("/"),
            f"AWS4-HMAC-SHA256\n{request.headers['x-amz-date']}\n{parts[1]}\n{hashed}",
        ):
            key = hmac.digest(key, step.encode(), "sha256")
        return key.hex() == parts[3]

    def _bedrock(self, request, operation, text):
        stream = "application/vnd.amazon.eventstream"
        if operation == "converse":
            content = [{"text": text}]
            if b"describe_page" in request.body:
                answer = {"language": "en-GB", "figures": [text] * 5}
                content = [{"toolUse": {"toolUseId": "a", "name": "describe_page", "input": answer}}]
            reply = {
                "output": {"message": {"role": "assistant", "content": content}},
                "stopReason": "end_turn",
            }
            reply |= {"usage": self.usage, "metrics": {"latencyMs": 1}}
            return request.reply(200, valid("bedrock-runtime", "Converse", reply))
        if operation == "converse-stream":
            return request.reply(200, b"".join(self.converse_frames(text)), stream)
        if operation == "invoke":
            reply = {"body": json.dumps(self.message(text)).encode(), "contentType": "application/json"}
            return request.reply(200, valid("bedrock-runtime", "InvokeModel", reply)["body"])
        events = self.message_events(text)
        events[-1]["amazon-bedrock-invocationMetrics"] = {"inputTokenCount": 1000, "outputTokenCount": 100}
        frames = []
        for event in events:
            chunk = json.dumps(event).encode()
            reply = {"body": {"chunk": {"bytes": chunk}}, "contentType": "application/json"}
            valid("bedrock-runtime", "InvokeModelWithResponseStream", reply)
            frames.append(frame("chunk", {"bytes": base64.b64encode(chunk).decode()}))
        return request.reply(200, b"".join(frames), stream, x_amzn_bedrock_content_type="application/json")

    def converse_frames(self, text):
        events = {
            "messageStart": {"role": "assistant"},
            "contentBlockDelta": {"delta": {"text": text}, "contentBlockIndex": 0},
            "messageStop": {"stopReason": "end_turn"},
            "metadata": {"usage": self.usage, "metrics": {"latencyMs": 1}},
        }
        for kind, payload in events.items():
            valid("bedrock-runtime", "ConverseStream", {"stream": {kind: payload}})
        return [frame(kind, payload) for kind, payload in events.items()]

    def message(self, text, output_tokens=100):
        from anthropic.types import Message

        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-5-20250929",
        }
        message |= {"content": [{"type": "text", "text": text}] if text else []}
        message |= {"usage": {"input_tokens": 1000, "output_tokens": output_tokens}}
        Message.model_validate(message)
        return message

    def message_events(self, text):
        return [
            {"type": "message_start", "message": self.message("", output_tokens=1)},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 100}},
            {"type": "message_stop"},
        ]

    def _anthropic(self, request, operation, text):
        if operation == "count_tokens":
            return request.reply(200, {"input_tokens": 12})
        if not json.loads(request.body).get("stream"):
            return request.reply(200, self.message(text))
        lines = (
            f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in self.message_events(text)
        )
        return request.reply(200, "".join(lines).encode(), "text/event-stream")

    def _textract(self, request, operation, text):
        asked = json.loads(request.body)
        if operation.startswith("Start"):
            location = asked["DocumentLocation"]["S3Object"]
            if f"/{location['Bucket']}/{location['Name']}" not in self.objects:
                return request.reply(400, {"__type": "InvalidS3ObjectException", "Message": "no such object"})
            reply = {"JobId": f"job{len(self.jobs)}"}
            self.jobs[reply["JobId"]] = {"polls": 0, "text": text}
        elif operation.startswith("Get"):
            reply = self._job_results(self.jobs[asked["JobId"]], asked.get("NextToken"))
        else:
            reply = {"DocumentMetadata": {"Pages": 1}, "Blocks": [{"BlockType": "LINE", "Text": text}]}
        return request.reply(200, valid("textract", operation, reply), "application/x-amz-json-1.1")

    def _job_results(self, job, token):
        job["polls"] += 1
        if job["polls"] == 1 or self.job_status != "SUCCEEDED":
            return {"JobStatus": "IN_PROGRESS" if job["polls"] == 1 else self.job_status}
        blocks = [{"BlockType": "LINE", "Text": f"{job['text']} line {n}"} for n in range(5)]
        reply = {"JobStatus": "SUCCEEDED", "DocumentMetadata": {"Pages": self.job_pages}}
        return reply | ({"Blocks": blocks[3:]} if token else {"Blocks": blocks[:3], "NextToken": "opaque"})

    def _s3(self, request, method, _):
        path = unquote(request.path)
        if method == "PUT":
            self.objects[path] = request.body
        elif method == "DELETE":
            del self.objects[path]
        elif path not in self.objects:
            return request.reply(404, b"<Error><Code>NoSuchKey</Code></Error>", "application/xml")
        return request.reply(200, self.objects[path] if method == "GET" else b"")


class Postgrest(Loopback):
    """One table with a unique column, as PostgREST documents its inserts."""

    def __init__(self, table="cost_ledger", unique="id", columns=None):
        super().__init__()
        self.table, self.unique, self.columns = table, unique, columns
        self.rows, self.headers, self.down, self.lose_next_reply = [], [], False, False

    def handle(self, request):
        address, row = urlsplit(request.path), json.loads(request.body)
        self.headers.append(request.headers)
        if self.down:
            return request.reply(500, {"message": "the database is down"})
        if address.path != f"/rest/v1/{self.table}":
            return request.reply(404, {"code": "PGRST205", "message": "no such table"})
        if self.columns and set(row) - self.columns:
            return request.reply(400, {"code": "PGRST204", "message": "no such column"})
        if any(old[self.unique] == row[self.unique] for old in self.rows):
            ignored = "resolution=ignore-duplicates" in request.headers.get("prefer", "")
            on_conflict = parse_qs(address.query).get("on_conflict") == [self.unique]
            return request.reply(201 if ignored and on_conflict else 409)
        self.rows.append(row)
        if self.lose_next_reply:
            self.lose_next_reply, request.close_connection = False, True
            return None
        return request.reply(201)
