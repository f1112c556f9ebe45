from collections.abc import Callable
from typing import TypeVar, final

from _typeshed import ReadableBuffer

_E = TypeVar("_E", bound=End)

VERSION: str

@final
class Message:
    """A read-only buffer in shared memory, valid until its handler returns or its caller calls again."""

    @property
    def tag(self) -> int:
        """The tag that it was sent with."""
    @property
    def slot(self) -> int:
        """The sender's slot or the caller's cell; 0 in a topic."""
    @property
    def position(self) -> int:
        """Its position in the slot, or its number in the topic."""
    @property
    def may_be_repeat(self) -> bool:
        """Whether a handler may have seen it before."""
    @property
    def sender_name(self) -> str:
        """The name of a mailbox's sender, or ''."""
    def view(self) -> memoryview:
        """Return a read-only memoryview, with no copy."""
    def defer(self) -> None:
        """Leave the message for a later poll."""
    def __bytes__(self) -> bytes: ...
    def __len__(self) -> int: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

@final
class Claim:
    """A writable buffer in shared memory, which commit() sends. It is not cleared."""

    @property
    def capacity(self) -> int:
        """How many bytes you may write."""
    def view(self) -> memoryview:
        """Return a writable memoryview, with no copy."""
    def commit(self, size: int | None = None) -> int:
        """Send the first `size` bytes, or all. Return the position."""
    def close(self) -> None:
        """Send nothing, unless it has been committed."""
    def __enter__(self) -> Claim: ...
    def __exit__(self, *exception: object) -> None: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

class End:
    @property
    def closed(self) -> bool:
        """Whether close() has been called."""
    def close(self) -> None:
        """Give up the end. Any thread may call it."""
    def __enter__(self: _E) -> _E: ...
    def __exit__(self, *exception: object) -> None: ...

class Sender(End):
    @property
    def slot(self) -> int:
        """The number of the sender's slot."""
    def send(self, data: ReadableBuffer, *, tag: int = 0, timeout: float | None = None) -> int:
        """Wait for room, send a buffer and return its position."""
    def try_send(self, data: ReadableBuffer, *, tag: int = 0) -> int | None:
        """Send a buffer and return its position, or None without room."""
    def claim(self, size: int, *, tag: int = 0, timeout: float | None = None) -> Claim:
        """Wait for room, and return a Claim to write in place."""
    def try_claim(self, size: int, *, tag: int = 0) -> Claim | None:
        """Return a Claim, or None if there is no room."""
    def _retry(self, data: ReadableBuffer, *, tag: int, timeout: float) -> int: ...
    def await_handled(self, position: int, *, timeout: float | None = None) -> None:
        """Wait until a message has been handled."""
    def is_handled(self, position: int, /) -> bool:
        """Say whether a message has been handled."""
    def has_receiver(self) -> bool:
        """Say whether one is alive."""

class Publisher(End):
    def publish(self, data: ReadableBuffer, *, tag: int = 0, timeout: float | None = None) -> int:
        """Wait for room, publish and return the number."""
    def try_publish(self, data: ReadableBuffer, *, tag: int = 0) -> int | None:
        """Publish and return the number, or None without room."""
    def claim(self, size: int, *, tag: int = 0, timeout: float | None = None) -> Claim:
        """Wait for room, and return a Claim to write in place."""
    def try_claim(self, size: int, *, tag: int = 0) -> Claim | None:
        """Return a Claim, or None if there is no room."""
    def _retry(self, data: ReadableBuffer, *, tag: int, timeout: float) -> int: ...

class Selectable(End):
    def fileno(self) -> int:
        """Return a descriptor to watch for reading."""
    def prepare_wait(self) -> float:
        """Ask peers to make the descriptor readable. Return the longest wait, in seconds."""

class Caller(Selectable):
    def call(self, data: ReadableBuffer, *, tag: int = 0, timeout: float | None = None) -> Message:
        """Send a buffer, and wait for the reply."""
    def start(self, data: ReadableBuffer, *, tag: int = 0) -> None:
        """Start a call, without waiting."""
    def claim(self, size: int, *, tag: int = 0) -> Claim:
        """Return a Claim whose commit starts a call."""
    def await_reply(self, *, timeout: float | None = None) -> Message:
        """Wait for the reply. A timeout gives the call up."""
    def try_reply(self) -> Message | None:
        """Return the reply, or None while the call goes on."""
    def has_responder(self) -> bool:
        """Say whether one is alive."""

class Reader(Selectable):
    def poll(self, handler: Callable[[Message], object], *, limit: int = 256) -> int:
        """Handle what is there, without waiting. Return how many."""
    def receive(self, handler: Callable[[Message], object], *, limit: int = 256, timeout: float | None = None) -> int:
        """Poll, and sleep until there is something. Return how many: 0 after the timeout or a wakeup."""
    def wakeup(self) -> None:
        """End the current receive, or else the next. Any thread may call it."""
    def _take_wakeup(self) -> bool: ...

class Receiver(Reader):
    def commit(self) -> None:
        """With manual_commit, mark as handled every message whose handler has returned."""
    def skip_failed(self) -> bool:
        """Drop the message whose handler raised. Say if there was one."""

class Subscriber(Reader):
    @property
    def missed(self) -> int:
        """How many messages a lossy subscriber has lost."""
    def has_publisher(self) -> bool:
        """Say whether one is alive."""
    def skip_failed(self) -> bool:
        """Drop the message whose handler raised. Say if there was one."""

class Responder(Reader):
    def keep(self) -> int:
        """In a handler, keep its call to answer later. Return a ticket."""
    def reply(self, ticket: int, data: ReadableBuffer, /) -> bool:
        """Answer a kept call. Return False if it has ended."""
    def fail(self, ticket: int, text: str, /) -> bool:
        """Fail a kept call. Return False if it has ended."""

@final
class Directory:
    def __init__(
        self, kind: int, where: bytes, group: str | None, create: bool, spin: float | None, /, *sizes: int
    ) -> None: ...
    @property
    def closed(self) -> bool: ...
    @staticmethod
    def delete(kind: int, where: bytes, /) -> bool: ...
    def describe(self) -> tuple[bytes, tuple[int, ...]]: ...
    def remove_cursor(self, name: str, /) -> bool: ...
    def close(self) -> None: ...
    def attach(
        self,
        type: type[_E],
        name: str | None = None,
        timeout: float | None = 0,
        spin: float | None = None,
        manual_commit: bool = False,
        delivery: int = 0,
        start: int = 0,
    ) -> _E: ...
