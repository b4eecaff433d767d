"""Wrapped functions, and the clients that wrapped factories return."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
from collections.abc import AsyncIterator, Callable
from typing import Any

from .arguments import OwnState, bind, is_sdk_client, is_unkeyed
from .channel import ADDRESS_VARIABLE, Channel, inner_calls, note_inner, refuse
from .values import KIND, Unrecordable, decode, encode, is_client

WRAPPED = "__tagcorpus_wrapped__"
_NOT_CALLS = ("close", "exceptions", "meta")
_OWN_STATE = OwnState()


def wrap(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def describe(arguments: tuple[Any, ...], options: dict[str, Any]) -> Invocation:
        owner = arguments[0] if arguments else None
        return Invocation(
            name, lambda: bind(function, arguments, options), lambda: function(*arguments, **options), owner
        )

    async def awaited(*arguments: Any, **options: Any) -> Any:
        return await describe(arguments, options).run_async()

    async def streamed(*arguments: Any, **options: Any) -> AsyncIterator[Any]:
        async for item in await describe(arguments, options).run_async():
            yield item

    def called(*arguments: Any, **options: Any) -> Any:
        return describe(arguments, options).run()

    wrapper: Callable[..., Any] = called
    if _is_async(function):
        wrapper = awaited
    elif inspect.isasyncgenfunction(function):
        wrapper = streamed
    functools.update_wrapper(wrapper, function, updated=() if isinstance(function, type) else ("__dict__",))
    for extra in ("cache_clear", "cache_info"):
        if hasattr(function, extra):
            setattr(wrapper, extra, getattr(function, extra))
    setattr(wrapper, WRAPPED, name)
    return wrapper


def _is_async(function: Any) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(inspect.unwrap(function))


class Invocation:
    def __init__(
        self, name: str, describe: Callable[[], Any], make: Callable[[], Any], owner: Any = None
    ) -> None:
        self._name, self._make = name, make
        self._inner: list[str] = []
        try:
            self._arguments = describe()
        except Unrecordable as error:
            refuse(f"{name} was given {error}, which cannot be part of a recording's key")
        self._owner, self._state = owner, self._arguments.get("self")
        if isinstance(self._state, dict):
            self._arguments["self"] = _OWN_STATE.as_keyed(owner, self._state)

    def run(self) -> Any:
        outcome = self._ask()
        if "live" not in outcome:
            return _later(self._replayed(outcome)) if outcome.get("awaited") else self._replayed(outcome)
        with self._live():
            result = self._make()
            if not inspect.isawaitable(result):
                return self._report(result, awaited=False)
        return self._finish(lambda: result)

    async def run_async(self) -> Any:
        import asyncio

        # The runner may hold the answer back until another task of this loop has finished its call.
        outcome = await asyncio.to_thread(self._ask)
        return await self._finish(self._make) if "live" in outcome else self._replayed(outcome)

    async def _finish(self, make: Callable[[], Any]) -> Any:
        with self._live():
            result = make()
            if inspect.isawaitable(result):
                result = await result
            if isinstance(result, AsyncIterator):
                result = iter([item async for item in result])
            return self._report(result, awaited=True)

    def _ask(self) -> dict[str, Any]:
        self._channel = Channel()
        outcome = self._channel.ask({"name": self._name, "arguments": self._arguments})
        self._outer = inner_calls.get()
        if "live" not in outcome:
            self._channel.close()
            note_inner(self._channel.key)
        return outcome

    @contextlib.contextmanager
    def _live(self) -> Any:
        token = inner_calls.set(self._inner)
        try:
            yield
        except BaseException as error:
            unrecordable = isinstance(error, Unrecordable)
            self._send({"raised": type(error).__name__, "free": not unrecordable and _cost_nothing(error)})
            if unrecordable:
                refuse(f"{self._name} returned {error}, which cannot be recorded")
            raise
        finally:
            inner_calls.reset(token)
            if isinstance(self._state, dict):
                _OWN_STATE.pin_changes(self._owner, self._state)

    def _send(self, outcome: dict[str, Any]) -> None:
        self._channel.ask({**outcome, "inner": self._inner})
        self._channel.close()
        if self._outer is not None and "client" not in outcome:
            self._outer += [*self._inner, *filter(None, [self._channel.key])]

    def _report(self, result: Any, *, awaited: bool) -> Any:
        if "()" not in self._name and is_client(result):
            sdk = is_sdk_client(result)
            self._send({"client": {} if sdk else _data_of(result), "sdk": sdk, "awaited": awaited})
            return self._client(result, {})
        value = encode(result)
        self._send({"value": value, "awaited": awaited})
        return decode(value)

    def _replayed(self, outcome: dict[str, Any]) -> Any:
        try:
            if "client" not in outcome:
                return decode(outcome["value"])
            data = decode(outcome["client"])
        except Exception as error:
            refuse(f"the recording of {self._name} no longer fits the tagger's classes: {error!r}")
        # Only an SDK's client is known to cost nothing to make. Any other is made when a live call needs it.
        if outcome["sdk"] and not outcome["awaited"]:
            with contextlib.suppress(Exception):
                return self._client(self._make(), data)
        return Client(f"{self._name}()", self._arguments, functools.cache(self._make), data, made=False)

    def _client(self, real: Any, data: dict[str, Any]) -> Any:
        if is_sdk_client(real):
            address = getattr(real, "base_url", None) or real.meta.endpoint_url
            if str(address).startswith(os.environ[ADDRESS_VARIABLE]):
                return real  # The proxy records it.
        return Client(f"{self._name}()", self._arguments, lambda: real, data, made=True)


async def _later(value: Any) -> Any:
    return value


def _cost_nothing(error: BaseException) -> bool:
    """The service said no, or was not reached. After any other error, the call may have been paid for."""
    unsent = isinstance(error, ConnectionRefusedError) or not isinstance(
        error, (Exception, KeyboardInterrupt)
    )
    answered = hasattr(error, "status_code") or hasattr(error, "operation_name")
    named = type(error).__name__ in ("EndpointConnectionError", "NoCredentialsError", "ParamValidationError")
    return answered or named or (unsent and type(error).__name__ != "CancelledError")


def _data_of(client: Any) -> Any:
    """The attributes that can be read in a replay, where the client itself is not made."""
    data = {}
    for name in dir(client):
        with contextlib.suppress(Exception):
            if name[0] != "_" and not is_unkeyed(name):
                value = getattr(client, name)
                if value is None or isinstance(value, (str, bytes, int, float)):
                    data[name] = encode(value)
    return {KIND: "pairs", "value": [list(pair) for pair in data.items()]}


class Client:
    """A client, or a part of one such as `client.messages`. Calling it is a recorded call."""

    def __init__(
        self, name: str, arguments: Any, real: Callable[[], Any], data: dict[str, Any], *, made: bool
    ) -> None:
        self.__name, self.__arguments, self.__real = name, arguments, real
        self.__data, self.__made = data, made

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_Client__") or (name.startswith("__") and name.endswith("__")):
            raise AttributeError(name)
        if name in self.__data:
            return self.__data[name]
        if self.__made:
            value = getattr(self.__real(), name)
            if name in _NOT_CALLS or isinstance(value, type) or not is_client(value):
                return value
        elif name == "close":
            return lambda: None
        elif name in _NOT_CALLS:
            return getattr(self.__real(), name)
        path = f"{self.__name}.{name}"
        return Client(path, self.__arguments, lambda: getattr(self.__real(), name), {}, made=self.__made)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        def describe() -> Any:
            return {**bind(None, arguments, options), "$client": self.__arguments}

        invocation = Invocation(self.__name, describe, lambda: self.__real()(*arguments, **options))
        return invocation.run_async() if self.__made and _is_async(self.__real()) else invocation.run()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        if self.__made and hasattr(self.__real(), "close"):
            self.__real().close()

    async def __aenter__(self) -> Client:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self.__made and hasattr(self.__real(), "__aexit__"):
            await self.__real().__aexit__(None, None, None)
