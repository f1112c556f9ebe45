"""Waits in asyncio's event loop, with no thread."""

import asyncio
import contextlib
import math
import os
import time
from collections.abc import Callable

from . import _native
from ._errors import PigeonholeError, TimedOutError

_NAP = 0.001


async def write(attempt: Callable[[], int | None], retry: Callable[[], int], timeout: float | None) -> int:
    """Nobody rings a sender when there is room, so it naps between attempts."""
    deadline = _deadline(timeout)
    if (position := attempt()) is not None:
        return position
    while True:
        try:
            return retry()
        except TimedOutError:
            if time.monotonic() >= deadline:
                raise
        await asyncio.sleep(_NAP)


async def receive(reader: _native.Reader, poll: Callable[[], int], timeout: float | None) -> int:
    deadline = _deadline(timeout)
    await asyncio.sleep(0)  # or a busy peer would keep every other task from running
    while not (handled := poll()) and not reader._take_wakeup() and time.monotonic() < deadline:
        await _sleep(reader, deadline)
    return handled


async def call(caller: _native.Caller, start: Callable[[], None], timeout: float | None) -> _native.Message:
    deadline = _deadline(timeout)
    start()
    while (reply := caller.try_reply()) is None:
        if time.monotonic() >= deadline:
            return caller.await_reply(timeout=0)
        try:
            await _sleep(caller, deadline)
        except BaseException:
            with contextlib.suppress(PigeonholeError):
                caller.await_reply(timeout=0)
            raise
    return reply


def _deadline(timeout: float | None) -> float:
    if timeout is not None and math.isnan(timeout):
        raise ValueError("timeout must be a number of seconds, not nan")
    return math.inf if timeout is None else time.monotonic() + timeout


async def _sleep(end: _native.Selectable, deadline: float) -> None:
    """Watch a copy of the descriptor, so that a close of the end cannot take it from under the loop."""
    seconds = min(end.prepare_wait(), deadline - time.monotonic())
    loop = asyncio.get_running_loop()
    over = asyncio.Event()
    with contextlib.ExitStack() as undo:
        descriptor = os.dup(end.fileno())
        undo.callback(os.close, descriptor)
        loop.add_reader(descriptor, over.set)
        undo.callback(loop.remove_reader, descriptor)
        undo.callback(loop.call_later(seconds, over.set).cancel)
        await over.wait()
