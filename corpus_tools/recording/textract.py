"""Textract: synchronous calls, and jobs that are started, polled and paged through.

A job is one recording with all its pages, and one charge. The proxy polls the service itself, so that
how often the tagger polls, and how it pages, make no difference to a replay.
"""

import json
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from tagcorpus.corpus_tools.recording import charges, metering
from tagcorpus.corpus_tools.recording.calls import Call, Refusal, Reply, json_object, json_reply, make_call
from tagcorpus.corpus_tools.recording.exchange import error_reply, is_retry, lost, rejected
from tagcorpus.corpus_tools.recording.recorder import Live, Recorder
from tagcorpus.corpus_tools.recording.server import Request
from tagcorpus.corpus_tools.recording.spending import Hold, Spending
from tagcorpus.corpus_tools.recording.staging import Staging
from tagcorpus.corpus_tools.recording.upstream import CutOff, NotSent, Outgoing, Upstream, signed_region

CONTENT_TYPE = "application/x-amz-json-1.1"
SYNCHRONOUS = ("DetectDocumentText", "AnalyzeDocument", "AnalyzeExpense", "AnalyzeID")
JOBS = ("DocumentTextDetection", "DocumentAnalysis", "ExpenseAnalysis")
UNKEYED_FIELDS = ("ClientRequestToken", "JobTag", "NotificationChannel", "OutputConfig", "KMSKeyId")
_PATIENCE_SECONDS = 20
_FAILED_POLLS = 8


class Textract:
    def __init__(
        self,
        recorder: Recorder,
        upstream: Upstream,
        staging: Staging,
        region: str,
        read_input: Callable[[], bytes | None],
    ) -> None:
        self._recorder, self._upstream, self._staging = recorder, upstream, staging
        self._region, self._read_input = region, read_input
        self._jobs: dict[str, tuple[Call, Future[list[dict[str, Any]]]]] = {}
        self.abandoned = threading.Event()

    def serve(self, request: Request) -> tuple[Call, Reply]:
        operation = request.headers["x-amz-target"].removeprefix("Textract.")
        if "cbor" in request.headers.get("content-type", ""):
            raise Refusal("the tagger spoke CBOR to Textract, and only JSON 1.1 can be recorded")
        body = json_object(request.body)
        if body is None:
            raise Refusal(f"the body of the call to {operation[:100]} is not a JSON object")
        if operation.removeprefix("Get") in JOBS:
            return self._results(body)
        if operation not in SYNCHRONOUS and operation.removeprefix("Start") not in JOBS:
            raise Refusal(f"{operation[:100]} is not a call that can be recorded")
        keyed = {name: value for name, value in body.items() if name not in UNKEYED_FIELDS}
        if isinstance(keyed.get("FeatureTypes"), list):
            keyed["FeatureTypes"] = sorted(keyed["FeatureTypes"], key=str)
        call = make_call("textract", operation, "", keyed, self._staging.located)
        region = signed_region(request.headers) or self._region
        outgoing = Outgoing("textract", region, "/", request.headers, request.body)
        if operation not in SYNCHRONOUS:
            return call, self._start(call, outgoing, is_retry(request))

        def perform(spending: Spending) -> Live:
            return self._send(call, outgoing, spending, lambda reply, hold: Live(reply))

        return call, self._recorder.answer(call, perform, retry=is_retry(request))

    def _send(
        self, call: Call, outgoing: Outgoing, spending: Spending, finish: Callable[[Reply, Hold], Live]
    ) -> Live:
        prices = self._recorder.prices
        metering.textract_charge(call.operation, call.request, 1, prices)
        self._upstream.prepare(outgoing)
        worst = metering.textract_charge(call.operation, call.request, self._pages(call, outgoing), prices)
        self._staging.publish(call, outgoing.region)
        hold = spending.reserve(call.title, worst)
        try:
            reply = self._exchange(outgoing)
            if reply.status != 200:
                return rejected(reply, spending, hold)
            if json_object(reply.body) is None:
                raise CutOff("Textract's answer is not JSON")
            live = finish(reply, hold)
            if not live.fault:
                answer = json_object(live.reply.body) or {}
                pages = charges.reported_pages(answer.get("Pages", [answer])[0]) or worst.units["pages"]
                spending.settle(hold, metering.textract_charge(call.operation, call.request, pages, prices))
            return live
        except (NotSent, CutOff) as error:
            return lost(error, spending, hold)
        finally:
            spending.give_up(hold)

    def _exchange(self, outgoing: Outgoing) -> Reply:
        reply = self._upstream.send(self._upstream.prepare(outgoing)).whole()
        return reply._replace(body=self._recorder.secrets.scrub_bytes(reply.body))

    def _pages(self, call: Call, outgoing: Outgoing) -> int:
        if call.operation in SYNCHRONOUS:
            return max(len(call.blobs), len(call.locations), 1)
        data = metering.decoded(call.blobs[0]) if call.blobs else None
        if data is None and call.locations:
            data = self._fetch(*call.locations[0], outgoing.region)
        # Textract reads with the caller's rights, so a job on what cannot be read here is likely to be free.
        return metering.count_pages(data or self._read_input() or b"") or metering.TEXTRACT_MAX_PAGES

    def _fetch(self, bucket: str, name: str, region: str) -> bytes | None:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            return bytes(self._upstream.s3(region).get_object(Bucket=bucket, Key=name)["Body"].read())
        except (BotoCoreError, ClientError):
            return None

    def _start(self, call: Call, outgoing: Outgoing, retry: bool) -> Reply:
        accepted = json_reply({"JobId": call.key}, content_type=CONTENT_TYPE)
        started: Future[Reply] = Future()
        results: Future[list[dict[str, Any]]] = Future()

        def announce() -> None:
            if not started.done():
                self._jobs[call.key] = (call, results)
                started.set_result(accepted)

        def perform(spending: Spending) -> Live:
            def finish(reply: Reply, hold: Hold) -> Live:
                announce()
                return self._collect(call, outgoing, reply, spending, hold)

            return self._send(call, outgoing, spending, finish)

        def run() -> None:
            try:
                reply = self._recorder.answer(call, perform, retry=retry)
                if reply.status != 200 and not started.done():
                    started.set_result(reply)
                    return
                failed = [{"JobStatus": "FAILED", "StatusMessage": reply.body.decode("utf-8", "replace")}]
                results.set_result(json.loads(reply.body).get("Pages", failed))
                announce()
            except Exception as error:
                (results if started.done() else started).set_exception(error)

        if call.key in self._jobs and not self._jobs[call.key][1].done():
            return accepted
        threading.Thread(target=run, daemon=True).start()
        return started.result()

    def _collect(self, call: Call, start: Outgoing, started: Reply, spending: Spending, hold: Hold) -> Live:
        headers = {**start.headers, "x-amz-target": f"Textract.Get{call.operation.removeprefix('Start')}"}
        asked = {"JobId": (json_object(started.body) or {}).get("JobId")}
        pages: list[dict[str, Any]] = []
        pause, failures = 0.05, 0
        while failures < _FAILED_POLLS and not self.abandoned.is_set():
            page = self._poll(start._replace(headers=headers, body=json.dumps(asked).encode()))
            failures = failures + 1 if page is None else 0
            if page is None or page.get("JobStatus") == "IN_PROGRESS":
                time.sleep(pause)
                pause = min(pause * 2, 5)
                continue
            token = page.pop("NextToken", None)
            pages.append(page)
            if page.get("JobStatus") == "FAILED":
                spending.settle(hold, None)
                return Live(json_reply({"Pages": [page]}), "the job failed", paid=False)
            if not token:
                return Live(json_reply({"Pages": pages}))
            asked["NextToken"] = token
        raise CutOff("the job's results could not be fetched")

    def _poll(self, outgoing: Outgoing) -> dict[str, Any] | None:
        try:
            reply = self._exchange(outgoing)
        except (NotSent, CutOff):
            return None
        return json_object(reply.body) if reply.status == 200 else None

    def _results(self, body: dict[str, Any]) -> tuple[Call, Reply]:
        job = self._jobs.get(str(body.get("JobId")))
        if job is None:
            raise Refusal("the tagger asked for a Textract job that it did not start in this run")
        call, results = job
        # Holding the answer back spares the tagger its own pauses between polls.
        if not wait([results], _PATIENCE_SECONDS).done:
            return call, json_reply({"JobStatus": "IN_PROGRESS"}, content_type=CONTENT_TYPE)
        return call, _page(results.result(), body)


def _page(pages: list[dict[str, Any]], asked: dict[str, Any]) -> Reply:
    """The service's own pages, cut further if the tagger wants fewer blocks at a time."""
    token = re.fullmatch(r"(\d{1,9})-(\d{1,9})", str(asked.get("NextToken") or "0-0"))
    limit = asked.get("MaxResults", 1000)
    if not token or int(token[1]) >= len(pages) or not isinstance(limit, int) or limit < 1:
        return error_reply("NextToken or MaxResults is not valid", kind="InvalidParameterException")
    index, start = int(token[1]), int(token[2])
    page = dict(pages[index])
    field = "ExpenseDocuments" if "ExpenseDocuments" in page else "Blocks"
    items = page.get(field, [])
    if items:
        page[field] = items[start : start + limit]
    if start + limit < len(items):
        page["NextToken"] = f"{index}-{start + limit}"
    elif index + 1 < len(pages):
        page["NextToken"] = f"{index + 1}-0"
    return json_reply(page, content_type=CONTENT_TYPE)
