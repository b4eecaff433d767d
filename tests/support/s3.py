"""An S3 server on loopback: SeaweedFS where `weed` is on PATH, else moto."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from support.environment import unavailable

BUCKET = "corpus"
KEY, SECRET = "writer", "writer-secret"
READER_KEY, READER_SECRET = "reader", "reader-secret"
"""SeaweedFS lets these read and list only. moto checks no keys."""


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def point_at(monkeypatch, endpoint, key=KEY, secret=SECRET):
    """Leave boto3 no settings but these."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "RCLONE_"))]:
        monkeypatch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": secret,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)


@contextmanager
def s3_server(folder):
    """Gives its endpoint once it has the bucket and takes writes."""
    if not shutil.which("weed") and os.environ.get("TAGCORPUS_REQUIRE_TOOLS"):
        unavailable("SeaweedFS (weed)")
    with _seaweed(folder) if shutil.which("weed") else _moto() as endpoint:
        _wait_for_bucket(endpoint)
        yield endpoint


@contextmanager
def _moto():
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    finally:
        server.stop()


@contextmanager
def _seaweed(folder):
    identities = [
        {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": actions}
        for key, secret, actions in (
            (KEY, SECRET, ["Admin", "Read", "List", "Write"]),
            (READER_KEY, READER_SECRET, ["Read", "List"]),
        )
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [
        *("weed", "server", "-s3", "-dir=.", "-s3.config=s3.json", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=32"),
        *(
            "-volume.minFreeSpace=0",
            "-s3.port.iceberg=0",
            "-filer.localSocket=f.sock",
            "-s3.localSocket=s.sock",
        ),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    with (folder / "weed.log").open("wb") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        yield f"http://127.0.0.1:{ports['s3.port']}"
    finally:
        server.kill()
        server.wait()


def _wait_for_bucket(endpoint):
    config = Config(retries={"total_max_attempts": 1}, proxies={})
    client = boto3.Session(KEY, SECRET, region_name="us-east-1").client(
        "s3", endpoint_url=endpoint, config=config
    )
    deadline = time.monotonic() + 120
    while True:
        try:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket=BUCKET)
            client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes")
            return
        except (BotoCoreError, ClientError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
