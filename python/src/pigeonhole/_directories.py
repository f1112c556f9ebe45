"""Mailboxes, services and topics: the directories in which ends meet."""

from __future__ import annotations

import operator
import os
from pathlib import Path
from typing import ClassVar, Literal, NoReturn, TypeVar
from weakref import WeakValueDictionary

from . import _native
from ._ends import Caller, Publisher, Receiver, Responder, Sender, Subscriber

_E = TypeVar("_E", bound=_native.End)
_D = TypeVar("_D", bound="_Directory")


class _Directory:
    _KIND: ClassVar[int]

    path: Path
    """The absolute path of the directory."""

    def _open(
        self, where: str | os.PathLike[str], group: str | None, create: bool, spin: float | None, **sizes: int | None
    ) -> tuple[int, ...]:
        """Open the directory, and return the numbers that describe it."""
        stated = [_size(name, size) for name, size in sizes.items()]
        self._handle = _native.Directory(self._KIND, _encode(where), group, create, spin, *stated)
        self._ends: WeakValueDictionary[int, _native.End] = WeakValueDictionary()
        path, numbers = self._handle.describe()
        self.path = Path(os.fsdecode(path))
        return numbers

    def _adopt(self, end: _E) -> _E:
        self._ends[id(end)] = end
        if self.closed:  # by another thread, which has not seen this end
            end.close()
        return end

    @classmethod
    def delete(cls, where: str | os.PathLike[str]) -> bool:
        """Delete the directory, with its messages. Return False if there was none, and raise BusyError if in use."""
        return _native.Directory.delete(cls._KIND, _encode(where))

    @property
    def closed(self) -> bool:
        """Whether close() has been called."""
        return self._handle.closed

    def close(self) -> None:
        """Close this object and every end that it opened, from any thread. The files and messages stay."""
        self._handle.close()
        for reference in self._ends.valuerefs():
            if (end := reference()) is not None:
                end.close()

    def __enter__(self: _D) -> _D:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self!r} belongs to this process; pass its path, and open that in the other one")

    def __repr__(self) -> str:
        return f"pigeonhole.{type(self).__name__}({str(self.path)!r})"


class Mailbox(_Directory):
    """Carries messages from many senders to one receiver."""

    _KIND = 0

    id: int
    """A random number, which changes when positions start again: after a delete or a reboot."""
    senders: int
    slot_bytes: int

    def __init__(
        self,
        where: str | os.PathLike[str],
        *,
        senders: int | None = None,
        slot_bytes: int | None = None,
        unix_group: str | None = None,
        create: bool = True,
    ) -> None:
        """Open a mailbox, and create it if it is missing. An option that you state must match one that exists.

        Args:
            where: A plain name, or a path. A string is a path if it has a slash.
            senders: The number of slots, up to 1,024. The default is 32.
            slot_bytes: A power of two from 4 KiB to 1 GiB. The default is 1 MiB. A message may fill a quarter.
            unix_group: A group to share with. The default is private to the user.
            create: If false, a mistyped name is an error, whose reason is "NOT_FOUND".
        """
        numbers = self._open(where, unix_group, create, None, senders=senders, slot_bytes=slot_bytes)
        self.id, self.senders, self.slot_bytes = numbers

    def sender(self, name: str | None = None, *, timeout: float | None = 0) -> Sender:
        """Take a slot.

        Args:
            name: Keeps the order of messages across restarts. Only one live sender can have it.
            timeout: How long to stand by for a live sender of that name to close or die.
        """
        return self._adopt(self._handle.attach(Sender, name, timeout))

    def receiver(
        self, *, timeout: float | None = 0, spin: float | None = None, manual_commit: bool = False
    ) -> Receiver:
        """Become the one receiver.

        Args:
            timeout: How long to stand by for a live receiver to close or die.
            spin: How long a receive spins before it sleeps. The default is 50 microseconds.
            manual_commit: Whether messages count as handled only at Receiver.commit().
        """
        return self._adopt(self._handle.attach(Receiver, timeout=timeout, spin=spin, manual_commit=manual_commit))


class Service(_Directory):
    """Carries calls from many callers to one responder, and their replies."""

    _KIND = 1

    callers: int
    max_message_bytes: int

    def __init__(
        self,
        where: str | os.PathLike[str],
        *,
        callers: int | None = None,
        max_message_bytes: int | None = None,
        unix_group: str | None = None,
        create: bool = True,
        spin: float | None = None,
    ) -> None:
        """Open a service, and create it if it is missing. An option that you state must match one that exists.

        Args:
            where: A plain name, or a path. A string is a path if it has a slash.
            callers: The number of cells, up to 1,024. The default is 32.
            max_message_bytes: The largest request or reply, up to 64 MiB. The default is 64 KiB.
            unix_group: A group to share with. The default is private to the user.
            create: If false, a mistyped name is an error, whose reason is "NOT_FOUND".
            spin: How long this object's ends spin before they sleep. The default is 50 microseconds.
        """
        numbers = self._open(where, unix_group, create, spin, callers=callers, max_message_bytes=max_message_bytes)
        self.callers, self.max_message_bytes = numbers

    def caller(self) -> Caller:
        """Take a cell. A caller has one call outstanding at a time."""
        return self._adopt(self._handle.attach(Caller))

    def responder(self, *, timeout: float | None = 0) -> Responder:
        """Become the one responder. Stand by for up to `timeout`, for a live one to close or die."""
        return self._adopt(self._handle.attach(Responder, timeout=timeout))


class Topic(_Directory):
    """Carries one publisher's messages to many subscribers."""

    _KIND = 2

    id: int
    """A random number, which changes when the numbering starts again: after a delete or a reboot."""
    subscribers: int
    ring_bytes: int
    latest_tags: int
    latest_bytes: int

    def __init__(
        self,
        where: str | os.PathLike[str],
        *,
        subscribers: int | None = None,
        ring_bytes: int | None = None,
        latest_tags: int | None = None,
        latest_bytes: int | None = None,
        unix_group: str | None = None,
        create: bool = True,
    ) -> None:
        """Open a topic, and create it if it is missing. An option that you state must match one that exists.

        Args:
            where: A plain name, or a path. A string is a path if it has a slash.
            subscribers: The number of seats, up to 1,024. The default is 64.
            ring_bytes: A power of two from 4 KiB to 1 GiB. The default is 1 MiB. A message may fill a quarter.
            latest_tags: Asks for a latest table. Every tag must then be below this.
            latest_bytes: With a latest table, the largest message. State both or neither.
            unix_group: A group to share with. The default is private to the user.
            create: If false, a mistyped name is an error, whose reason is "NOT_FOUND".
        """
        self.id, self.subscribers, self.ring_bytes, self.latest_tags, self.latest_bytes = self._open(
            where,
            unix_group,
            create,
            None,
            subscribers=subscribers,
            ring_bytes=ring_bytes,
            latest_tags=latest_tags,
            latest_bytes=latest_bytes,
        )

    def publisher(self, *, timeout: float | None = 0) -> Publisher:
        """Become the one publisher. Stand by for up to `timeout`, for a live one to close or die."""
        return self._adopt(self._handle.attach(Publisher, timeout=timeout))

    def subscriber(
        self,
        name: str | None = None,
        *,
        delivery: Literal["lossy", "lossless", "latest"] = "lossy",
        start: Literal["next", "oldest"] = "next",
        timeout: float | None = 0,
        spin: float | None = None,
    ) -> Subscriber:
        """Take a seat.

        Args:
            name: A named lossless subscriber's cursor outlives it, and holds the publisher until it is removed.
            delivery: Whether a slow subscriber misses messages, holds the publisher, or gets the newest of each tag.
            start: Whether to begin with the next message, or with the oldest that the ring holds.
            timeout: How long to stand by for a live subscriber of that name to close or die.
            spin: How long a receive spins before it sleeps. The default is 50 microseconds.
        """
        delivery_code = _choice("delivery", delivery, "lossy", "lossless", "latest")
        start_code = _choice("start", start, "next", "oldest")
        return self._adopt(
            self._handle.attach(Subscriber, name, timeout, spin, delivery=delivery_code, start=start_code)
        )

    def remove_cursor(self, name: str) -> bool:
        """Remove a named cursor that no live subscriber has. Return False if there was none."""
        return self._handle.remove_cursor(name)


def _encode(where: str | os.PathLike[str]) -> bytes:
    """Path("./orders") has lost its slash, and must not pass for a name."""
    return os.fsencode(where if isinstance(where, str) else Path(where).absolute())


def _size(name: str, size: int | None) -> int:
    """The library takes 0 for a size that is not stated, and checks the exact range of the others."""
    if size is None:
        return 0
    if not 0 < operator.index(size) < 2**31:
        raise ValueError(f"{name} cannot be {size}; leave it out to take the default")
    return operator.index(size)


def _choice(name: str, value: str, *choices: str) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {value!r}")
    return choices.index(value)
