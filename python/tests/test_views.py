"""Views are shared memory itself, and stay safe to touch for as long as anybody keeps them."""

import gc
import resource
from pathlib import Path

import numpy
import pytest
from conftest import drain

import pigeonhole


def mapped_bytes():
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def test_a_claim_and_its_message_are_the_same_memory(mailbox):
    with mailbox.sender().claim(8) as claim:
        written = numpy.frombuffer(claim, numpy.int64)
        written[0] = 1
        claim.commit()
    seen = []

    def handler(message):
        read = numpy.frombuffer(message, numpy.int64)
        written[0] = 2
        seen.append((read[0], read.flags.writeable))

    mailbox.receiver().poll(handler)
    assert seen == [(2, False)]


def test_a_kept_message_has_ended_and_is_not_used_again(mailbox):
    sender, kept = mailbox.sender(), []
    sender.send(b"a", tag=1)
    sender.send(b"b", tag=2)
    mailbox.receiver().poll(kept.append)
    assert [message.tag for message in kept] == [1, 2]
    for use in bytes, memoryview, pigeonhole.Message.defer, lambda message: message.sender_name, sender.send:
        with pytest.raises(RuntimeError, match="until its handler returns"):
            use(kept[0])


def views_of_a_mailbox(mailbox, keep):
    with mailbox.sender().claim(1000) as claim:
        keep(claim)
        claim.commit()
    mailbox.receiver().poll(keep)


def views_of_a_service(service, keep):
    caller = service.caller()
    with caller.claim(1000) as claim:
        keep(claim)
        claim.commit()
    service.responder().poll(lambda request: keep(request) or request)
    keep(caller.try_reply())


def views_of_a_topic(topic, keep):
    subscribers = [topic.subscriber(delivery=delivery) for delivery in ("lossy", "lossless", "latest")]
    with topic.publisher().claim(1000) as claim:
        keep(claim)
        claim.commit()
    for subscriber in subscribers:
        subscriber.poll(keep)


@pytest.mark.parametrize(
    ("kind", "make_views", "count"),
    [("mailbox", views_of_a_mailbox, 2), ("service", views_of_a_service, 3), ("topic", views_of_a_topic, 4)],
)
def test_views_outlive_a_close_and_a_delete(request, kind, make_views, count):
    directory, arrays = request.getfixturevalue(kind), []
    make_views(directory, lambda buffer: arrays.append(numpy.frombuffer(buffer, numpy.uint8)))
    directory.close()
    assert directory.delete(directory.path)
    gc.collect()

    assert [len(array.tobytes()) for array in arrays] == [1000] * count
    arrays[0][:] = 255
    assert arrays[0].sum() == 255_000


def test_the_last_view_frees_the_addresses():
    with pigeonhole.Mailbox("large", senders=1024) as large:
        view = large.sender().claim(8).view()
    held = mapped_bytes()
    view.release()
    assert held - mapped_bytes() > 1000 << 20


def test_scribbling_through_an_old_claim_harms_only_its_own_slot(mailbox):
    sender = mailbox.sender()
    with sender.claim(1000) as claim:
        stale = claim.view()
        claim.commit()
    receiver = mailbox.receiver()
    receiver.poll(len)
    for _ in range(48):  # the rest of the lap
        sender.send(b"")
        receiver.poll(len)
    sender.send(b"")
    sender.send(b"overwritten")
    stale[:] = b"\xff" * 1000
    mailbox.sender().send(b"other")
    payloads = drain(receiver)
    assert b"other" in payloads
    assert b"overwritten" not in payloads


OBJECTS = numpy.array([1, "two", None], object)


@pytest.mark.parametrize(
    "source",
    [
        OBJECTS,
        OBJECTS[::2],
        memoryview(OBJECTS),
        numpy.zeros(2, [("id", "i8"), ("note", "O")]),
        numpy.zeros(2, [("at", "M8[s]"), ("note", "O")]),
    ],
    ids=["array", "strided", "view", "field", "field beside a date"],
)
def test_the_addresses_of_objects_are_refused(mailbox, topic, service, source):
    for write in mailbox.sender().send, topic.publisher().publish, service.caller().start:
        with pytest.raises(TypeError, match="holds Python objects"):
            write(source)
    assert drain(mailbox.receiver()) == []


@pytest.mark.parametrize(
    "source",
    [
        numpy.ones(2, [("Open", "f8"), ("OI", "i4")]),
        numpy.arange(3).astype("M8[s]"),
        numpy.asfortranarray(numpy.arange(6).reshape(2, 3)),
    ],
    ids=["O in a field's name", "dates", "column-major"],
)
def test_arrays_without_objects_are_sent(mailbox, source):
    mailbox.sender().send(source)
    assert drain(mailbox.receiver()) == [source.tobytes()]
