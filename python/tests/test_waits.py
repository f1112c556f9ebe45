"""Every wait lets other threads run, and answers Ctrl-C and close(). Misuse raises, and never crashes."""

import asyncio
import contextlib
import signal
import sys
import threading
import time
from functools import partial

import pytest
from conftest import PATIENCE, drain, fill, until

import pigeonhole


def full(writer, try_write):
    fill(getattr(writer, try_write))
    return writer


# Each makes a wait that would never end, and gives what must stay open meanwhile.
WAITS = {
    "receive": lambda m, s, t: [partial(m.receiver().receive, len)],
    "spin": lambda m, s, t: [partial(m.receiver(spin=1000).receive, len)],
    "send": lambda m, s, t: [partial(full(m.sender(), "try_send").send, b"x")],
    "claim": lambda m, s, t: [partial(full(m.sender(), "try_send").claim, 8)],
    "await_handled": lambda m, s, t: [partial((sender := m.sender()).await_handled, sender.send(b"x"))],
    "standby": lambda m, s, t: [partial(m.receiver, timeout=None), pigeonhole.Mailbox(m.path).receiver()],
    "name": lambda m, s, t: [partial(m.sender, "feed", timeout=None), pigeonhole.Mailbox(m.path).sender("feed")],
    "call": lambda m, s, t: [partial(s.caller().call, b"x")],
    "respond": lambda m, s, t: [partial(s.responder().receive, bytes)],
    "subscribe": lambda m, s, t: [partial(t.subscriber().receive, len)],
    "publish": lambda m, s, t: [
        t.subscriber("audit", delivery="lossless").close() or partial(full(t.publisher(), "try_publish").publish, b"x")
    ],
}


@pytest.fixture(params=WAITS)
def wait(request, mailbox, service, topic):
    held = WAITS[request.param](mailbox, service, topic)
    yield held[0]
    held.clear()


@pytest.fixture(autouse=True)
def _switch_only_in_waits():
    """A thread then keeps the GIL until it waits, so the next thread to run knows that it is waiting."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE)
    yield
    sys.setswitchinterval(interval)


@contextlib.contextmanager
def once_waiting(action):
    """Run an action on another thread, when the body releases the GIL."""
    gate = threading.Event()
    thread = threading.Thread(target=lambda: gate.wait() and action())
    thread.start()
    gate.set()
    try:
        yield
    finally:
        thread.join()


@pytest.mark.parametrize("to_waiter", [True, False])
def test_ctrl_c_ends_a_wait_whichever_thread_gets_the_signal(wait, to_waiter):
    def press():
        signal.pthread_kill(threading.main_thread().ident if to_waiter else threading.get_ident(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with once_waiting(press), pytest.raises(KeyboardInterrupt):
        wait()
    signal.signal(signal.SIGINT, previous)


def test_a_close_from_another_thread_ends_a_wait(wait, mailbox, service, topic):
    with once_waiting(lambda: [it.close() for it in (mailbox, service, topic)]), pytest.raises(pigeonhole.ClosedError):
        wait()


def test_a_wait_goes_on_after_a_signal_whose_handler_returns(mailbox):
    sender, receiver = mailbox.sender(), mailbox.receiver()
    previous = signal.signal(signal.SIGUSR1, lambda *_: sender.send(b"x"))
    with once_waiting(lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)):
        assert receiver.receive(len) == 1
    signal.signal(signal.SIGUSR1, previous)


def test_an_interrupted_call_is_given_up(service):
    caller = service.caller()
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with once_waiting(lambda: signal.raise_signal(signal.SIGUSR1)), pytest.raises(KeyboardInterrupt):
        caller.call(b"first")
    signal.signal(signal.SIGUSR1, previous)
    caller.start(b"second")
    assert drain(service.responder()) == [b"second"]


def test_a_wakeup_ends_one_receive(mailbox):
    sender, receiver = mailbox.sender(), mailbox.receiver()
    receiver.wakeup()
    assert receiver.receive(len) == 0
    with once_waiting(receiver.wakeup):
        assert receiver.receive(len) == 0
    with once_waiting(lambda: sender.send(b"x")):
        assert receiver.receive(len) == 1


def test_a_wakeup_is_spent_by_the_receive_that_it_ends(mailbox):
    receiver, short = mailbox.receiver(), 0.09  # within one slice of a wait

    def waits_in_full(timeout):
        started = time.monotonic()
        return receiver.receive(len, timeout=timeout) == 0 and time.monotonic() - started >= timeout

    receiver.wakeup()
    receiver.receive(len)
    assert waits_in_full(short)
    with once_waiting(receiver.wakeup):
        was_late = waits_in_full(short)
    assert was_late or waits_in_full(short)


def test_a_standby_times_out_though_its_last_slice_is_empty(mailbox):
    with mailbox.receiver(), pytest.raises(pigeonhole.TimedOutError, match="still has a live receiver"):
        mailbox.receiver(timeout=0.100001)


def test_a_standby_takes_over_after_a_close(mailbox):
    first = mailbox.receiver()
    with once_waiting(first.close):
        assert not mailbox.receiver(timeout=PATIENCE).closed


@pytest.mark.parametrize(("kind", "role"), [("mailbox", "sender"), ("topic", "subscriber")])
def test_a_standby_for_a_name_takes_over_after_a_close(request, kind, role):
    attach = getattr(request.getfixturevalue(kind), role)
    first = attach("feed")
    with pytest.raises(pigeonhole.BusyError):
        attach("feed")
    with pytest.raises(pigeonhole.TimedOutError, match=f"still has a live {role} named 'feed'"):
        attach("feed", timeout=0.01)
    with once_waiting(first.close):
        second = attach("feed", timeout=PATIENCE)
    with second, pytest.raises(pigeonhole.BusyError):
        attach("feed")


def test_a_write_that_waits_counts_one_refusal(mailbox):
    def refusals():
        with open(mailbox.path / "slots", "rb") as file:
            file.seek(4096 + 136)  # slot 0's count, as in docs/format.md
            return int.from_bytes(file.read(8), "little")

    sender = full(mailbox.sender(), "try_send")
    waits = [
        lambda: sender.send(b"x", timeout=0.11),
        lambda: sender.claim(1, timeout=0.01),
        lambda: asyncio.run(sender.send_async(b"x", timeout=0.01)),
    ]
    for count, wait in enumerate(waits, start=2):
        with pytest.raises(pigeonhole.TimedOutError):
            wait()
        assert refusals() == count


def test_a_second_thread_is_refused(mailbox, threads):
    receiver = mailbox.receiver()

    def is_refused():
        try:
            receiver.poll(len)
        except RuntimeError as error:
            return "another thread" in str(error)

    waiter = threads.submit(receiver.receive, len, timeout=PATIENCE)
    until(is_refused)
    mailbox.sender().send(b"x")
    assert waiter.result() == 1


def test_a_handler_may_close_its_receiver_but_not_poll_it(mailbox):
    sender, receiver, seen = mailbox.sender(), mailbox.receiver(), []
    sender.send(b"1")
    sender.send(b"2")

    def handler(message):
        with pytest.raises(RuntimeError, match="own handler"):
            receiver.poll(len)
        receiver.close()
        seen.append(bytes(message))

    assert receiver.poll(handler) == 1
    assert seen == [b"1"]
    assert drain(mailbox.receiver()) == [b"2"]


def test_threads_that_share_ends_lose_nothing_that_was_sent(mailbox, threads):
    sys.setswitchinterval(1e-5)
    sender, receiver, sent, received = mailbox.sender(), mailbox.receiver(), [], []

    def misuse():
        for _ in range(500):
            with contextlib.suppress(RuntimeError, TimeoutError):
                sent.append(sender.send(bytes(500), timeout=0))
            with contextlib.suppress(RuntimeError), sender.try_claim(8) or contextlib.nullcontext():
                receiver.receive(lambda message: received.append(message.position), timeout=0)

    for future in [threads.submit(misuse) for _ in range(4)]:
        future.result()
    while len(received) < len(sent):
        assert receiver.receive(lambda message: received.append(message.position), timeout=PATIENCE)
    assert received == sorted(sent) != []
