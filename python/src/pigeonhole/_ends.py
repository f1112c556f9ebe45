"""The six ends. Their plain methods are in C, and these classes add the ones for asyncio.

Each imports the event loop's side when it is first used, as asyncio takes longer to import than all the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _native
from ._native import Message

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class Sender(_native.Sender):
    """Sends to a mailbox, through a slot of its own. It belongs to one thread at a time."""

    __slots__ = ()

    async def send_async(self, data: ReadableBuffer, *, tag: int = 0, timeout: float | None = None) -> int:
        """Do as send(), but let other tasks run while there is no room."""
        from ._loop import write

        return await write(lambda: self.try_send(data, tag=tag), lambda: self._retry(data, tag=tag, timeout=0), timeout)


class Receiver(_native.Receiver):
    """Handles a mailbox's messages. It belongs to one thread at a time."""

    __slots__ = ()

    async def receive_async(
        self, handler: Callable[[Message], object], *, limit: int = 256, timeout: float | None = None
    ) -> int:
        """Do as receive(), but sleep in the event loop."""
        from ._loop import receive

        return await receive(self, lambda: self.poll(handler, limit=limit), timeout)


class Caller(_native.Caller):
    """Calls a service, one call at a time. It belongs to one thread at a time."""

    __slots__ = ()

    async def call_async(self, data: ReadableBuffer, *, tag: int = 0, timeout: float | None = None) -> Message:
        """Do as call(), but sleep in the event loop. Cancelling gives the call up."""
        from ._loop import call

        return await call(self, lambda: self.start(data, tag=tag), timeout)


class Responder(_native.Responder):
    """Answers a service's calls with what its handler returns. It belongs to one thread at a time."""

    __slots__ = ()

    async def receive_async(
        self, handler: Callable[[Message], ReadableBuffer | None], *, limit: int = 256, timeout: float | None = None
    ) -> int:
        """Do as receive(), but sleep in the event loop."""
        from ._loop import receive

        return await receive(self, lambda: self.poll(handler, limit=limit), timeout)


class Publisher(_native.Publisher):
    """Publishes on a topic. It belongs to one thread at a time."""

    __slots__ = ()

    async def publish_async(self, data: ReadableBuffer, *, tag: int = 0, timeout: float | None = None) -> int:
        """Do as publish(), but let other tasks run while there is no room."""
        from ._loop import write

        return await write(
            lambda: self.try_publish(data, tag=tag), lambda: self._retry(data, tag=tag, timeout=0), timeout
        )


class Subscriber(_native.Subscriber):
    """Handles a topic's messages. It belongs to one thread at a time."""

    __slots__ = ()

    async def receive_async(
        self, handler: Callable[[Message], object], *, limit: int = 256, timeout: float | None = None
    ) -> int:
        """Do as receive(), but sleep in the event loop."""
        from ._loop import receive

        return await receive(self, lambda: self.poll(handler, limit=limit), timeout)
