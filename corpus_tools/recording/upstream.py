"""Sending a call to its service, with the runner's credentials."""

import os
import re
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tagcorpus.corpus_tools.recording.calls import Refusal, Reply
from tagcorpus.corpus_tools.recording.credentials import Secrets

READ_TIMEOUT_SECONDS = 900
ENDPOINT_VARIABLES = {
    "bedrock": ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "ANTHROPIC_BEDROCK_BASE_URL", "AWS_ENDPOINT_URL"),
    "textract": ("AWS_ENDPOINT_URL_TEXTRACT", "AWS_ENDPOINT_URL"),
    "anthropic": ("ANTHROPIC_BASE_URL",),
}
_REGION = re.compile(r"[a-z]{2,4}(-[a-z]+)+-\d+")
_SENT_HEADERS = ("content-type", "accept", "x-amz-target", "anthropic-", "x-amzn-bedrock-")
_KEPT_HEADERS = ("content-type", "x-amzn-bedrock-", "x-amzn-errortype", "retry-after", "x-should-retry")
_REQUEST_IDS = ("x-amzn-requestid", "request-id")


class NotSent(Exception):
    """The service was never reached, so nothing was paid."""


class CutOff(Exception):
    """The request went out, and the whole answer did not come back."""


class Outgoing(NamedTuple):
    service: str
    region: str
    target: str
    headers: Mapping[str, str]
    body: bytes


class Incoming(NamedTuple):
    status: int
    headers: Mapping[str, str]
    pieces: Iterator[bytes]

    def whole(self) -> Reply:
        return Reply(self.status, self.headers, b"".join(self.pieces))


def endpoint(service: str, region: str, variables: Mapping[str, str]) -> str:
    """The address that the runner's environment names, or else the service's own."""
    for name in ENDPOINT_VARIABLES[service]:
        if address := variables.get(name):
            if not re.match(r"https?://[^/\s]", address):
                raise Refusal(f"{name} is not an http:// or https:// address")
            return address.rstrip("/")
    if service == "anthropic":
        return "https://api.anthropic.com"
    # The region is the tagger's word, and must not be able to name another host.
    if not _REGION.fullmatch(region):
        raise Refusal(f"the tagger signed a call for {region!r}, which is not an AWS region")
    host = "bedrock-runtime" if service == "bedrock" else service
    return f"https://{host}.{region}.amazonaws.com{'.cn' if region.startswith('cn-') else ''}"


def signed_region(headers: Mapping[str, str]) -> str | None:
    scope = re.search(r"Credential=[^/]*/\d+/([^/]*)/", headers.get("authorization", ""))
    return scope[1] if scope else None


class Upstream:
    def __init__(self, profile: str | None, secrets: Secrets) -> None:
        self._profile, self._secrets = profile, secrets
        self._aws: Any = None
        self._lock = threading.RLock()

    def prepare(self, outgoing: Outgoing) -> Any:
        """The signed request. Refuses if there is nothing to sign it with."""
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        service = outgoing.service
        url = endpoint(service, outgoing.region, os.environ) + outgoing.target
        headers = {name: value for name, value in outgoing.headers.items() if name.startswith(_SENT_HEADERS)}
        request = AWSRequest("POST", url, headers, outgoing.body, stream_output=True)
        if service == "anthropic":
            name, value = _anthropic_credential()
            request.headers[name] = value
        elif service == "bedrock" and (token := os.environ.get("AWS_BEARER_TOKEN_BEDROCK", "").strip()):
            request.headers["authorization"] = f"Bearer {token}"
        else:
            SigV4Auth(self._credentials(), service, outgoing.region).add_auth(request)
        return request.prepare()

    def send(self, request: Any) -> Incoming:
        """On a new connection: on a reused one, a reset would not say if the call had been paid for."""
        from botocore import exceptions
        from botocore.httpsession import URLLib3Session
        from botocore.utils import get_environ_proxies

        address = urlsplit(request.url)
        host = address.netloc.rpartition("@")[2]
        local = address.hostname in ("127.0.0.1", "localhost", "::1")
        verify: Any = os.environ.get("AWS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE") or True
        timeout: Any = (30, READ_TIMEOUT_SECONDS)
        session = URLLib3Session(verify, {} if local else get_environ_proxies(request.url), timeout)
        try:
            response: Any = session.send(request)
        except exceptions.ConnectionError as error:
            raise NotSent(f"{host} cannot be reached ({type(error).__name__})") from error
        except exceptions.BotoCoreError as error:
            session.close()
            raise CutOff(f"{host} gave no answer") from error
        kept = {name.lower(): value for name, value in response.headers.items()}
        kept = {name: value for name, value in kept.items() if name.startswith(_KEPT_HEADERS + _REQUEST_IDS)}
        return Incoming(response.status_code, kept, _pieces(session, response.raw, host))

    def s3(self, region: str) -> Any:
        from botocore.config import Config

        self._credentials()
        config = Config(request_checksum_calculation="when_required", retries={"total_max_attempts": 2})
        with self._lock:
            return self._aws.create_client("s3", region, config=config)

    def _credentials(self) -> Any:
        import botocore.session
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            with self._lock:
                self._aws = self._aws or botocore.session.Session(profile=self._profile)
                found = self._aws.get_credentials()
                frozen = found.get_frozen_credentials() if found else None
        except (BotoCoreError, ClientError) as error:
            raise Refusal(f"the runner's AWS credentials cannot be loaded: {error}") from error
        if frozen is None:
            raise Refusal("recording needs AWS credentials in the runner's environment, and there are none")
        self._secrets.add(frozen.access_key, frozen.secret_key, frozen.token)
        return frozen


def _anthropic_credential() -> tuple[str, str]:
    if key := os.environ.get("ANTHROPIC_API_KEY", "").strip():
        return "x-api-key", key
    if token := os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip():
        return "authorization", f"Bearer {token}"
    raise Refusal("recording needs ANTHROPIC_API_KEY in the runner's environment, and it is not set")


def _pieces(session: Any, raw: Any, host: str) -> Iterator[bytes]:
    from urllib3.exceptions import HTTPError

    try:
        yield from raw.stream(2**16, decode_content=True)
    except (HTTPError, OSError) as error:
        raise CutOff(f"the answer from {host} was cut off") from error
    finally:
        raw.close()
        session.close()
