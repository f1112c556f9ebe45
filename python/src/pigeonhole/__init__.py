"""Messages between processes on one host, through shared memory, with peers in Python, C and Java.

A Mailbox carries messages from many senders to one receiver. A Service answers the calls of many callers. A Topic
carries one publisher's messages to many subscribers. Timeouts are in seconds, and None means no limit.
"""

from ._directories import Mailbox, Service, Topic
from ._ends import Caller, Publisher, Receiver, Responder, Sender, Subscriber
from ._errors import BusyError, CallFailedError, ClosedError, PigeonholeError, TimedOutError
from ._native import VERSION as _VERSION
from ._native import Claim, Message

__version__ = _VERSION

__all__ = [
    "BusyError",
    "CallFailedError",
    "Caller",
    "Claim",
    "ClosedError",
    "Mailbox",
    "Message",
    "PigeonholeError",
    "Publisher",
    "Receiver",
    "Responder",
    "Sender",
    "Service",
    "Subscriber",
    "TimedOutError",
    "Topic",
]
