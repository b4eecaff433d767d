"""What replaying a call costs, as a ratio to a bare loopback request of the same size.

    python benchmarks/replay.py

The bare server is `http.server`, which reads the request and answers from memory. Both servers run in a
process of their own. Every call is different and is replayed once, so each reads its recording from a
folder store, and the proxy's time includes opening and closing the document's session.
"""

import argparse
import base64
import http.client
import json
import multiprocessing
import os
import random
import statistics
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import boto3

from tagcorpus.corpus_tools.recording import open_document, open_run
from tagcorpus.corpus_tools.store import open_store

MODEL = "global.anthropic.claude-sonnet-4-5-20250929-v1:0"
IMAGE_BYTES = {"text only": 0, "100 kB image": 100_000, "1 MB image": 1_000_000}
REPLY = json.dumps(
    {
        "output": {"message": {"role": "assistant", "content": [{"text": "A heading. " * 200}]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": 1000, "outputTokens": 100, "totalTokens": 1100},
        "metrics": {"latencyMs": 1},
    }
).encode()


class Bare(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = 2**16

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)

    def log_message(self, *_):
        pass


def serve(pipe, folder):
    """Gives an address for each order, and ends its session at the next word."""
    bare = ThreadingHTTPServer(("127.0.0.1", 0), Bare)
    threading.Thread(target=bare.serve_forever, daemon=True).start()
    address = os.environ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] = f"http://127.0.0.1:{bare.server_port}"
    store = open_store(folder / "corpus")
    for mode, document in iter(pipe.recv, None):
        if mode == "bare":
            pipe.send(address)
            pipe.recv()
            pipe.send(None)
            continue
        with (
            open_run({}, store, mode=mode, budget=100, run_id="r", work_dir=folder, base_dir=folder) as plan,
            open_document(plan, store, document) as session,
        ):
            pipe.send(session.environment({})["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"])
            pipe.recv()
        pipe.send(session.usage)


def requests(count, image_bytes):
    for page in range(count):
        content = [{"text": f"Tag page {page}. " + "Its text goes on. " * 100}]
        if image_bytes:
            image = random.Random(page).randbytes(image_bytes)
            content.append({"image": {"format": "png", "source": {"bytes": image}}})
        yield {"messages": [{"role": "user", "content": content}], "inferenceConfig": {"maxTokens": 1000}}


def plain_client(address, calls):
    bodies = [
        json.dumps(call, default=lambda data: base64.b64encode(data).decode()).encode() for call in calls
    ]
    parts = urlsplit(address)

    def send():
        connection = http.client.HTTPConnection(parts.netloc)
        for body in bodies:
            connection.request("POST", f"{parts.path}/model/{MODEL}/converse", body)
            assert connection.getresponse().read() == REPLY
        connection.close()

    return send


def boto3_client(address, calls):
    client = boto3.client("bedrock-runtime", "us-east-1", endpoint_url=address)
    return lambda: [client.converse(modelId=MODEL, **call) for call in calls]


# Who records, and who replays. boto3 orders its keys in another way, so the last has no fingerprint to go by.
CLIENTS = {
    "boto3": (boto3_client, boto3_client),
    "http.client": (plain_client, plain_client),
    "http.client, keys reordered": (boto3_client, plain_client),
}


def seconds(pipe, order, client, calls):
    started = time.perf_counter()
    pipe.send(order)
    address = pipe.recv()
    opening = time.perf_counter() - started
    send = client(address, calls)
    started = time.perf_counter()
    send()
    pipe.send("done")
    usage = pipe.recv()
    taken = opening + time.perf_counter() - started
    assert order[0] != "replay" or (usage.replayed_calls, usage.errors) == (len(calls), ())
    return taken / len(calls)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="dummy", AWS_SECRET_ACCESS_KEY="dummy", AWS_EC2_METADATA_DISABLED="true"
    )
    os.environ["no_proxy"] = "127.0.0.1"
    pipe, other_end = multiprocessing.Pipe()
    print("| Request | Client | Bare, ms | Replayed, ms | Ratio |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        multiprocessing.Process(target=serve, args=(other_end, Path(folder)), daemon=True).start()
        for label, size in IMAGE_BYTES.items():
            calls = list(requests(options.calls, size))
            for name, (recorder, client) in CLIENTS.items():
                document = f"report-{size}-{recorder.__name__}"
                seconds(pipe, ("record", document), recorder, calls)
                rounds = [
                    [seconds(pipe, (mode, document), client, calls) for mode in ("bare", "replay")]
                    for _ in range(options.rounds)
                ]
                bare, replayed = map(statistics.median, zip(*rounds, strict=True))
                print(
                    f"| {label} | {name} | {bare * 1e3:.2f} | {replayed * 1e3:.2f} | {replayed / bare:.2f} |"
                )
        pipe.send(None)


if __name__ == "__main__":
    main()
