"""Watching the SDKs' traffic with the proxy.

A refusal becomes `ReplayMiss`, and a call inside a wrapped function is noted so that it is charged once.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Callable
from typing import Any

from .channel import KEY_HEADER, REFUSED_HEADER, note_inner, raise_miss


def _is_refusal(response: Any) -> bool:
    note_inner(response.headers.get(KEY_HEADER))
    return REFUSED_HEADER in response.headers


def _raise(body: bytes) -> None:
    raise_miss(json.loads(body)["message"] if body.startswith(b"{") else body.decode("utf-8", "replace"))


def _watch(owner: Any, read: Callable[[Any], bytes]) -> None:
    send = owner.send

    @functools.wraps(send)
    def watched(*arguments: Any, **options: Any) -> Any:
        response = send(*arguments, **options)
        if _is_refusal(response):
            _raise(read(response))
        return response

    owner.send = watched


def _watch_httpx(module: Any) -> None:
    _watch(module.Client, lambda response: bytes(response.read()))
    send = module.AsyncClient.send

    @functools.wraps(send)
    async def watched(*arguments: Any, **options: Any) -> Any:
        response = await send(*arguments, **options)
        if _is_refusal(response):
            _raise(await response.aread())
        return response

    module.AsyncClient.send = watched


TRANSPORTS: dict[str, Callable[[Any], None]] = {
    "botocore.httpsession": lambda module: _watch(module.URLLib3Session, lambda response: response.content),
    "httpx": _watch_httpx,
    "httpx2": _watch_httpx,
}
