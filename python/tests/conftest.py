import faulthandler
import os
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

import pigeonhole

PATIENCE = 60


@pytest.fixture(autouse=True)
def _surroundings(tmp_path, monkeypatch):
    """Keep names out of the user's own directory, and end a test that hangs with its stacks."""
    monkeypatch.setenv("PIGEONHOLE_DIR", str(tmp_path / "names"))
    faulthandler.dump_traceback_later(2 * PATIENCE, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def mailbox():
    with pigeonhole.Mailbox("orders", senders=4, slot_bytes=4096) as opened:
        yield opened


@pytest.fixture
def service():
    with pigeonhole.Service("prices", callers=4, max_message_bytes=1024) as opened:
        yield opened


@pytest.fixture
def topic():
    with pigeonhole.Topic("quotes", subscribers=4, ring_bytes=4096, latest_tags=8, latest_bytes=1024) as opened:
        yield opened


@pytest.fixture
def threads():
    with ThreadPoolExecutor(4) as pool:
        yield pool


def drain(reader):
    """Return the payloads that are waiting."""
    payloads = []
    while reader.poll(lambda message: payloads.append(bytes(message))):
        pass
    return payloads


def fill(try_write):
    """Write until there is no room, and return how many messages that took."""
    count = 0
    while try_write(b"full") is not None:
        count += 1
    return count


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def fork(body):
    """Run a function in a forked child, whose exit code says whether it raised. Return the child's id."""
    pid = os.fork()
    if pid == 0:
        try:
            body()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    return pid


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
