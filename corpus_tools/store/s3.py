"""A store on S3 or Cloudflare R2. It never creates or probes the bucket: a scoped token may not."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import boto3
import botocore.session
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tagcorpus.corpus_tools.store.base import Entry, Store, Stored, StoreError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

# S3 answers 409 to a race between conditional writes; R2 answers 429 to two writes of a key in one second.
_BUSY = (409, 429)
_BUSY_WAITS = (0.1, 1.1, 1.1, 2.0)
_PRECONDITION_FAILED = 412
_NOT_IMPLEMENTED = 501


@dataclass(frozen=True, slots=True)
class Connection:
    """Whatever is None comes from boto3's own variables and files."""

    endpoint: str | None = None
    region: str | None = None
    profile: str | None = None
    access_key: str | None = field(default=None, repr=False)
    secret_key: str | None = field(default=None, repr=False)
    session_token: str | None = field(default=None, repr=False)
    anonymous: bool = False
    virtual_hosts: bool = False
    credentials_file: str | None = None
    encryption: str | None = None
    kms_key: str | None = None
    customer_key: bytes | None = field(default=None, repr=False)


class S3Store(Store):
    def __init__(
        self, location: str, bucket: str, prefix: str, connection: Connection, *, read_only: bool = False
    ) -> None:
        super().__init__(location, read_only=read_only)
        self._bucket = bucket
        self._prefix = f"{prefix}/" if prefix else ""
        self._connection = connection
        self._clients: dict[int, S3Client] = {}

    @property
    def _client(self) -> "S3Client":
        """Each process has its own client: a forked worker must not share its parent's sockets."""
        if os.getpid() not in self._clients:
            self._clients[os.getpid()] = _connect(self._connection)
        return self._clients[os.getpid()]

    def _at(self, key: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": self._prefix + key}

    def _keyed(self, key: str) -> dict[str, Any]:
        """The object's place, with the customer key that reading and writing it need."""
        secret = self._connection.customer_key
        return self._at(key) | (
            {"SSECustomerAlgorithm": "AES256", "SSECustomerKey": secret} if secret else {}
        )

    def _entries(self, prefix: str) -> list[Entry]:
        with self._errors(prefix, "listed"):
            paginator = self._client.get_paginator("list_objects_v2")
            return [
                Entry(item["Key"].removeprefix(self._prefix), item["Size"])
                for page in paginator.paginate(Bucket=self._bucket, Prefix=self._prefix + prefix)
                for item in page.get("Contents", ())
                if not item["Key"].endswith("/")  # A console's marker for a folder.
            ]

    def _get(self, key: str) -> Stored | None:
        with self._errors(key, "read"):
            try:
                response = self._client.get_object(**self._keyed(key))
            except ClientError as error:
                if _is_missing(error):
                    return None
                raise
            return Stored(response["Body"].read(), response["ETag"])

    def _create(self, key: str, data: bytes) -> bool:
        return self._write(key, data, IfNoneMatch="*")

    def _replace(self, key: str, data: bytes, version: str) -> bool:
        return self._write(key, data, IfMatch=version)

    def _put(self, key: str, data: bytes) -> None:
        self._write(key, data)

    def _write(self, key: str, data: bytes, **condition: Any) -> bool:
        waits, options, kms_key = list(_BUSY_WAITS), self._keyed(key), self._connection.kms_key
        if encryption := self._connection.encryption or (kms_key and "aws:kms"):
            options |= {"ServerSideEncryption": encryption} | ({"SSEKMSKeyId": kms_key} if kms_key else {})
        with self._errors(key, "written"):
            while True:
                try:
                    self._client.put_object(**options, Body=data, **condition)
                    return True
                except ClientError as error:
                    if condition and (_status(error) == _PRECONDITION_FAILED or _is_missing(error)):
                        # A retry fails its condition if the first try landed and only its answer was lost.
                        retried = error.response["ResponseMetadata"].get("RetryAttempts")
                        return bool(retried) and self.read(key) == data
                    if _status(error) not in _BUSY or not waits:
                        raise
                time.sleep(waits.pop(0))

    def _delete(self, key: str, version: str | None) -> bool:
        with self._errors(key, "deleted"):
            try:
                if version is not None:
                    # Some servers ignore the condition on a delete, so look as well.
                    if self._client.head_object(**self._keyed(key))["ETag"] != version:
                        return False
                    if self._delete_if(key, version):
                        return True
                self._client.delete_object(**self._at(key))
            except ClientError as error:
                if _status(error) in (_PRECONDITION_FAILED, 409):
                    return self._get(key) is None
                if not _is_missing(error):
                    raise
        return True

    def _delete_if(self, key: str, version: str) -> bool:
        """False if the server has no conditional delete."""
        try:
            self._client.delete_object(**self._at(key), IfMatch=version)
        except ClientError as error:
            if _status(error) == _NOT_IMPLEMENTED:
                return False
            raise
        return True

    @contextmanager
    def _errors(self, key: str, action: str) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            details = error.response.get("Error", {})
            cause = f"{details.get('Message') or 'the server refused'} ({details.get('Code')})"
            raise StoreError(f"{self.describe(key)}: cannot be {action}: {cause}") from error
        except (BotoCoreError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise StoreError(f"{self.describe(key)}: cannot be {action}: {cause}") from error


def _connect(connection: Connection) -> "S3Client":
    core = botocore.session.Session()
    if connection.credentials_file:
        core.set_config_variable("credentials_file", connection.credentials_file)
    session = boto3.Session(
        connection.access_key,
        connection.secret_key,
        connection.session_token,
        botocore_session=core,
        profile_name=connection.profile,
    )
    endpoint = (
        connection.endpoint or os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    )
    # R2 refuses the AWS region that a tagger's Bedrock calls need in the same environment.
    region = connection.region or ("auto" if ".r2.cloudflarestorage.com" in (endpoint or "") else None)
    config = Config(
        connect_timeout=10,
        # boto3's default checksums break some uploads to R2.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
        signature_version=UNSIGNED if connection.anonymous else None,
        s3={"addressing_style": "virtual"} if connection.virtual_hosts else None,
        retries={"mode": "standard"},
    )
    return session.client("s3", endpoint_url=connection.endpoint, region_name=region, config=config)


def _status(error: ClientError) -> int:
    return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)


def _is_missing(error: ClientError) -> bool:
    """A missing bucket is also a 404, and must not read as an empty store."""
    return error.response.get("Error", {}).get("Code") in ("NoSuchKey", "NotFound", "404")
