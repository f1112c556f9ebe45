import os
import pickle
import signal

import pytest
from conftest import PATIENCE, drain, exit_code, fork

import pigeonhole


def test_a_child_cannot_use_its_parents_handles_and_opens_its_own(mailbox):
    sender, receiver = mailbox.sender("parent"), mailbox.receiver()
    claim = sender.claim(6)
    claim.view()[:] = b"parent"

    def child():
        for use in lambda: sender.send(b"x"), claim.commit, claim.view, lambda: receiver.poll(len), mailbox.sender:
            with pytest.raises(pigeonhole.ClosedError, match="fork"):
                use()
        claim.close()
        mailbox.close()
        with pigeonhole.Mailbox("orders") as own:
            own.sender().send(b"child")
            with pytest.raises(pigeonhole.BusyError):
                own.receiver()

    assert exit_code(fork(child)) == 0
    claim.commit()
    assert sorted(drain(receiver)) == [b"child", b"parent"]


def test_a_child_does_not_keep_a_dead_parents_role(mailbox):
    read_end, write_end = os.pipe()

    def parent():
        receiver = pigeonhole.Mailbox("orders").receiver()
        os.close(write_end)
        fork(lambda: os.read(read_end, 1))  # lives until the test closes the pipe
        assert not receiver.closed
        os.kill(os.getpid(), signal.SIGKILL)

    try:
        assert exit_code(fork(parent)) == -signal.SIGKILL
        assert not mailbox.receiver(timeout=PATIENCE).closed
    finally:
        os.close(write_end)
        os.close(read_end)


def test_a_child_that_returns_from_its_parents_handler_handles_nothing(mailbox):
    sender, receiver, parent = mailbox.sender(), mailbox.receiver(), os.getpid()
    position = sender.send(b"1")
    sender.send(b"2")
    seen = []

    def handler(message):
        seen.append(bytes(message))
        if len(seen) == 1 and (child := os.fork()):
            assert exit_code(child) == 0
            assert not sender.is_handled(position)
        if os.getpid() != parent:
            with pytest.raises(pigeonhole.ClosedError, match="before the fork"):
                bytes(message)

    try:
        receiver.poll(handler)
    except pigeonhole.ClosedError:
        if os.getpid() != parent:
            os._exit(seen != [b"1"])
    finally:
        if os.getpid() != parent:
            os._exit(2)
    assert seen == [b"1", b"2"]


def test_a_mailbox_cannot_be_given_to_a_spawned_process(mailbox):
    with pytest.raises(TypeError, match="pass its path"):
        pickle.dumps(mailbox)
