"""The exceptions, and the choice of one for each failure of the C library."""

import re


class PigeonholeError(Exception):
    """A failure whose message names the cause and the remedy."""

    reason: str
    """Which case it is, such as "OPTIONS_DIFFER" or "EVICTED"."""


class TimedOutError(PigeonholeError, TimeoutError):
    """The time was over before there was room, or before a message was handled."""


class BusyError(PigeonholeError):
    """Live peers have the role, the name or every place, or have open what you would delete."""


class ClosedError(PigeonholeError):
    """The object is closed, or belongs to the parent of this process."""


class CallFailedError(PigeonholeError):
    """A call got no reply. The usual reasons are "TIMED_OUT", "RESPONDER_DIED" and "HANDLER_FAILED"."""

    may_have_run: bool
    """If false, no handler has seen the request, and none ever will."""


_CLASSES: dict[str, type[PigeonholeError]] = {
    "TIMED_OUT": TimedOutError,
    "BUSY": BusyError,
    "NAME_TAKEN": BusyError,
    "NO_FREE_SLOT": BusyError,
    "CLOSED": ClosedError,
    "FORKED": ClosedError,
}


def error(reason: str, message: str, errno: int, may_have_run: bool | None) -> Exception:
    """Return the exception for a failure. Only a call's failure says whether it may have run."""
    if reason == "TIMED_OUT":  # the library knows only of the wait's last slice
        message = re.sub(r" (after|within) \d+ ms\b", r" \1 the timeout", message)
    failure: PigeonholeError
    if may_have_run is not None:
        failure = CallFailedError(message)
        failure.may_have_run = may_have_run
    elif reason == "BAD_ARGUMENT":
        return ValueError(message)
    elif reason == "BAD_STATE":
        return RuntimeError(message)
    elif reason == "SYSTEM":
        return OSError(errno, message)
    else:
        failure = _CLASSES.get(reason, PigeonholeError)(message)
    failure.reason = reason
    return failure
