import asyncio
import threading

import pytest
from conftest import PATIENCE, drain

import pigeonhole


def test_tasks_on_one_thread_stream_through_a_small_slot_and_ring(mailbox, topic):
    payloads = [b"%500d" % i for i in range(50)]

    async def write(send):
        for payload in payloads:
            await send(payload, timeout=PATIENCE)

    async def read(reader):
        seen = []
        while len(seen) < len(payloads):
            assert await reader.receive_async(lambda message: seen.append(bytes(message)), timeout=PATIENCE)
            assert threading.active_count() == 1
        return seen

    async def main():
        readers = read(mailbox.receiver()), read(topic.subscriber(delivery="lossless"))
        return await asyncio.gather(
            *readers, write(mailbox.sender().send_async), write(topic.publisher().publish_async)
        )

    assert asyncio.run(main())[:2] == [payloads, payloads]


def test_a_cancelled_call_is_given_up_and_the_next_is_answered(service):
    async def main():
        caller, responder = service.caller(), service.responder()
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(caller.call_async(b"first"), 0.01)
        with pytest.raises(pigeonhole.CallFailedError):
            await caller.call_async(b"second", timeout=0.01)
        serving = responder.receive_async(lambda request: bytes(request).upper())
        served, reply = await asyncio.gather(serving, caller.call_async(b"third"))
        return served, bytes(reply)

    assert asyncio.run(main()) == (1, b"THIRD")


def test_a_receive_ends_by_timeout_wakeup_or_close(mailbox):
    async def main():
        receiver, loop = mailbox.receiver(), asyncio.get_running_loop()
        assert await receiver.receive_async(len, timeout=0.01) == 0
        loop.call_later(0.01, receiver.wakeup)
        assert await receiver.receive_async(len) == 0
        loop.call_later(0.01, receiver.close)
        with pytest.raises(pigeonhole.ClosedError):
            await receiver.receive_async(len)

    asyncio.run(main())


def test_a_send_that_times_out_sends_nothing(mailbox):
    sender = mailbox.sender()
    while sender.try_send(b"early"):
        pass
    with pytest.raises(pigeonhole.TimedOutError):
        asyncio.run(sender.send_async(b"late", timeout=0.01))
    assert set(drain(mailbox.receiver())) == {b"early"}
