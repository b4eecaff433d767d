"""The runner's side of a wrapped Python function.

The tagger's process asks, and is given the recorded value or leave to make the call. It then reports
the outcome on the same connection, so a process that dies in mid-call is noticed at once.
"""

import base64
from collections.abc import Callable
from typing import Any

from tagcorpus.corpus_tools.recording import charges, metering
from tagcorpus.corpus_tools.recording.calls import Call, Refusal, Reply, json_object, json_reply, make_call
from tagcorpus.corpus_tools.recording.charges import Charge
from tagcorpus.corpus_tools.recording.misses import MODEL_FIELDS, plain_name
from tagcorpus.corpus_tools.recording.prices import Price, family
from tagcorpus.corpus_tools.recording.recorder import Live, Recorder
from tagcorpus.corpus_tools.recording.server import Connection, Request
from tagcorpus.corpus_tools.recording.spending import Hold, Spending
from tagcorpus.corpus_tools.recording.textract import JOBS, SYNCHRONOUS, UNKEYED_FIELDS

_TEXTRACT_METHODS = {plain_name(name): name for name in (*SYNCHRONOUS, *(f"Start{job}" for job in JOBS))}


class Functions:
    def __init__(self, recorder: Recorder, read_input: Callable[[], bytes | None]) -> None:
        self._recorder, self._read_input = recorder, read_input
        self._unpriced: set[str] = set()
        self.installed: set[str] = set()
        self.found = False
        """Whether a process of the tagger has found every module that is to be wrapped."""
        self.proxied: list[tuple[str, str]] = []
        """The model and key of each call that has been answered over HTTP."""

    def serve(self, request: Request, connection: Connection) -> tuple[Call | None, Reply]:
        message = json_object(request.body) or {}
        if "problem" in message:
            raise Refusal(str(message["problem"]))
        if "found" in message:
            self.found = True
            return None, json_reply({})
        if "installed" in message:
            self.installed.add(str(message["installed"]))
            return None, json_reply({})
        call = self._call(message)
        reply = self._recorder.recorded(call)
        if reply is not None:
            if not reply.body.startswith(b'{"client"'):
                self._recorder.count_replay()
            return call, reply
        asked: list[bool] = []

        def perform(spending: Spending) -> Live:
            asked.append(True)
            return self._perform(call, spending, connection)

        # An exception cannot be shared, so whoever waited on a call that failed makes it again.
        while (live := self._recorder.pay(call, perform)).fault and not asked:
            continue
        return call, live.reply

    def _call(self, message: dict[str, Any]) -> Call:
        name, arguments = str(message["name"]), dict(message["arguments"])
        for field in (*UNKEYED_FIELDS, "requestMetadata"):
            arguments.pop(field, None)
        holders = (arguments, arguments.get("self"), arguments.get("$client"))
        models = (
            value
            for holder in holders
            if isinstance(holder, dict)
            for field, value in holder.items()
            if plain_name(field) in MODEL_FIELDS and isinstance(value, str)
        )
        return make_call("python", name, next(models, ""), arguments)

    def _price(self, call: Call) -> tuple[Price | None, Charge]:
        prices = self._recorder.prices
        price = prices.find(call.operation) or prices.find(call.operation.partition("()")[0])
        if price is None and (operation := _textract_operation(call)):
            pages = 1 if operation in SYNCHRONOUS else metering.count_pages(self._read_input() or b"")
            return None, metering.textract_charge(operation, call.request, pages or 1, prices)
        if price is None and call.model:
            price = metering.model_price(call, prices)
        if price is None and call.operation in self._unpriced:
            raise Refusal(_needs_price(call))
        model = call.model or prices.model_of(call.operation) or call.operation
        return price, metering.worst_case(call, price or Price(), prices)._replace(model=model)

    def _perform(self, call: Call, spending: Spending, connection: Connection) -> Live:
        price, worst = self._price(call)
        # The function's own calls may be waiting for the budget, so nothing may wait for it.
        hold = spending.reserve(call.title, worst, brief=False)
        try:
            seen = len(self.proxied)
            connection.send(json_reply({"live": True}))
            report = connection.receive()
            outcome = (json_object(report.body) if report else None) or {"raised": "the end of its process"}
            # Its calls from other threads and processes are known only by their model and their time.
            unseen = [key for model, key in self.proxied[seen:] if model and model == call.model]
            covers = tuple(dict.fromkeys([*outcome.pop("inner", ()), *unseen]))
            if covers or "client" in outcome or outcome.get("free"):
                spending.settle(hold, None)
            elif "value" in outcome:
                spending.settle(hold, self._charge(call, outcome["value"], price, hold))
            elif not worst.cost:
                spending.settle(hold, None)
        finally:
            spending.give_up(hold)
        if "raised" in outcome:
            return Live(json_reply({}), f"it ended with {outcome['raised']}")
        value = outcome.get("value")
        if isinstance(value, dict) and value.get("JobStatus") in ("IN_PROGRESS", "FAILED"):
            return Live(json_reply({}), "the job had not succeeded")
        reply = json_reply(outcome)
        return Live(reply._replace(body=self._recorder.secrets.scrub_bytes(reply.body)), covers=covers)

    def _charge(self, call: Call, value: Any, price: Price | None, hold: Hold) -> Charge | None:
        prices = self._recorder.prices
        if price is None and (operation := _textract_operation(call)):
            pages = charges.reported_pages(value) or hold.worst.units["pages"]
            return metering.textract_charge(operation, call.request, pages, prices)
        messages = _objects(value)
        usage = charges.reported_usage(messages, {})
        if price is not None:
            own = family(hold.worst.model)
            return charges.token_charge(
                hold.worst, price, usage, lambda name: price if family(name) == own else prices.find(name)
            )
        if usage is None:
            return None
        self._unpriced.add(call.operation)
        self._recorder.fail(_needs_price(call))
        model = next((each["model"] for each in messages if isinstance(each.get("model"), str)), "")
        known = prices.find(model)
        worst = hold.worst._replace(model=model or call.operation)
        charge = charges.token_charge(worst, known or Price(), usage, prices.find)
        return charge._replace(estimate=charge.estimate or known is None)


def _needs_price(call: Call) -> str:
    return (
        f"{call.operation} uses tokens and has no model argument, so it has no known price; "
        f'set model or call under [recording.prices."{call.operation}"]'
    )


def _textract_operation(call: Call) -> str | None:
    _, is_method, method = call.operation.partition("().")
    return _TEXTRACT_METHODS.get(plain_name(method)) if is_method else None


def _objects(value: Any) -> list[dict[str, Any]]:
    """The objects in a returned value, in order, with those in any JSON that it holds as bytes."""
    found, stack = [], [value]
    while stack:
        item = stack.pop()
        if isinstance(item, list):
            stack.extend(reversed(item))
        elif isinstance(item, dict) and "$bytes" in item:
            stack.append(json_object(base64.b64decode(item["$bytes"])))
        elif isinstance(item, dict):
            found.append(item)
            stack.extend(reversed(item.values()))
    return found
