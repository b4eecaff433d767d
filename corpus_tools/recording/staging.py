"""The S3 objects that a tagger uploads for a service to read.

They are held here, so that a call can be keyed on their content and replayed without a bucket. One goes
to the real bucket only when a live call needs it.
"""

import base64
import hashlib
import io
import re
import threading
import uuid
from html import escape
from urllib.parse import parse_qs, unquote

from tagcorpus.corpus_tools.recording.calls import Call, Refusal, Reply
from tagcorpus.corpus_tools.recording.server import Request
from tagcorpus.corpus_tools.recording.upstream import Upstream
from tagcorpus.corpus_tools.recording.wrapping.channel import REFUSED_HEADER

Location = tuple[str, str]
_PUT_OPTIONS = {
    "x-amz-server-side-encryption": "ServerSideEncryption",
    "x-amz-server-side-encryption-aws-kms-key-id": "SSEKMSKeyId",
    "x-amz-server-side-encryption-context": "SSEKMSEncryptionContext",
    "x-amz-expected-bucket-owner": "ExpectedBucketOwner",
    "x-amz-tagging": "Tagging",
    "content-type": "ContentType",
}


class Staging:
    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._objects: dict[Location, bytes] = {}
        self._put_options: dict[Location, dict[str, str]] = {}
        self._parts: dict[str, dict[int, bytes]] = {}
        self._published: dict[Location, tuple[str, bytes]] = {}
        self._lock = threading.Lock()

    def located(self, bucket: str, name: str) -> str | None:
        data = self._objects.get((bucket, name))
        return None if data is None else base64.b64encode(data).decode()

    def publish(self, call: Call, region: str) -> None:
        from botocore.exceptions import BotoCoreError, ClientError

        for location in call.locations:
            bucket, name = location
            data = self._objects.get(location)
            try:
                with self._lock:
                    if data is not None and self._published.get(location) != (region, data):
                        options = self._put_options[location]
                        self._upstream.s3(region).put_object(Bucket=bucket, Key=name, Body=data, **options)
                        self._published[location] = (region, data)
            except (BotoCoreError, ClientError) as error:
                raise Refusal(
                    f"s3://{bucket}/{name}: cannot be uploaded for {call.title}: {error}"
                ) from error

    def serve(self, request: Request) -> Reply:
        path, _, query = request.target.partition("?")
        bucket, _, name = unquote(path).lstrip("/").partition("/")
        options = {key: values[0] for key, values in parse_qs(query, keep_blank_values=True).items()}
        options.pop("x-id", None)
        reply = None
        if name and "x-amz-copy-source" not in request.headers:
            serve = self._multipart if options else self._whole
            reply = serve(request, (bucket, name), options)
        if reply is None:
            raise Refusal(
                f"the tagger asked S3 for {request.method} {unquote(path)[:100]}, and the proxy holds only "
                "objects that the tagger uploads; fetch the rest before the run"
            )
        return reply

    def _whole(self, request: Request, location: Location, _: dict[str, str]) -> Reply | None:
        if request.method == "PUT":
            self._put_options[location] = _put_options(request)
            self._objects[location] = _payload(request)
            return Reply(200, _tag(self._objects[location]), b"")
        if request.method == "DELETE":
            self._delete(location)
            return Reply(204, {}, b"")
        data = self._objects.get(location)
        if data is None:
            return Reply(404, {}, b"") if request.method == "HEAD" else None
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("range", "")):
            piece = data[int(span[1]) : int(span[2] or len(data)) + 1]
            described = f"bytes {span[1]}-{int(span[1]) + len(piece) - 1}/{len(data)}"
            return Reply(206, {**_tag(data), "content-range": described}, piece)
        return Reply(200, _tag(data), data) if request.method in ("GET", "HEAD") else None

    def _multipart(self, request: Request, location: Location, options: dict[str, str]) -> Reply | None:
        if request.method == "POST" and "uploads" in options:
            upload = uuid.uuid4().hex
            self._parts[upload], self._put_options[location] = {}, _put_options(request)
            return _xml("InitiateMultipartUploadResult", f"<UploadId>{upload}</UploadId>")
        parts = self._parts.get(options.get("uploadId", ""))
        if parts is None or request.method not in ("PUT", "POST", "DELETE"):
            return None
        if request.method == "PUT":
            data = parts[int(options["partNumber"])] = _payload(request)
            return Reply(200, _tag(data), b"")
        del self._parts[options["uploadId"]]
        if request.method == "DELETE":
            return Reply(204, {}, b"")
        listed = re.findall(rb"<PartNumber>(\d+)</PartNumber>", request.body)
        data = self._objects[location] = b"".join(parts[int(number)] for number in listed)
        return _xml("CompleteMultipartUploadResult", f"<ETag>{escape(_tag(data)['etag'])}</ETag>")

    def _delete(self, location: Location) -> None:
        self._objects.pop(location, None)
        if published := self._published.pop(location, None):
            from botocore.exceptions import BotoCoreError, ClientError

            try:
                self._upstream.s3(published[0]).delete_object(Bucket=location[0], Key=location[1])
            except (BotoCoreError, ClientError) as error:
                raise Refusal(f"s3://{'/'.join(location)}: cannot be deleted: {error}") from error


def s3_refusal(message: str) -> Reply:
    reply = _xml("Error", f"<Code>InvalidRequest</Code><Message>{escape(message)}</Message>")
    return Reply(400, {**reply.headers, REFUSED_HEADER: "1"}, reply.body)


def _put_options(request: Request) -> dict[str, str]:
    """What the real upload must repeat, so that the object is as well protected as the tagger asked."""
    if "x-amz-server-side-encryption-customer-key" in request.headers:
        raise Refusal("the tagger uploaded to S3 under a key of its own (SSE-C), which no service could read")
    return {option: request.headers[name] for name, option in _PUT_OPTIONS.items() if name in request.headers}


def _payload(request: Request) -> bytes:
    chunked = "aws-chunked" in request.headers.get("content-encoding", "")
    if not chunked and not request.headers.get("x-amz-content-sha256", "").startswith("STREAMING-"):
        return request.body
    source, pieces = io.BytesIO(request.body), []
    while size := int(source.readline().partition(b";")[0], 16):
        pieces.append(source.read(size))
        source.readline()
    return b"".join(pieces)


def _tag(data: bytes) -> dict[str, str]:
    return {"etag": f'"{hashlib.md5(data, usedforsecurity=False).hexdigest()}"'}


def _xml(root: str, content: str) -> Reply:
    return Reply(200, {"content-type": "application/xml"}, f"<{root}>{content}</{root}>".encode())
