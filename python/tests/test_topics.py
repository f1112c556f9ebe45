import pytest
from conftest import drain, fill

import pigeonhole


def test_each_delivery_gets_its_own_share(topic):
    publisher, lossy, latest = topic.publisher(), topic.subscriber(), topic.subscriber(delivery="latest")
    payloads = [b"%d" % i for i in range(200)]
    assert [publisher.publish(payload, tag=i % 2) for i, payload in enumerate(payloads)] == list(range(1, 201))
    kept = drain(lossy)
    assert 0 < lossy.missed < 200
    assert kept == payloads[lossy.missed :]
    assert sorted(drain(latest)) == [b"198", b"199"]
    assert drain(topic.subscriber(start="oldest"))[-2:] == [b"198", b"199"]
    assert lossy.has_publisher()


def test_a_named_cursor_holds_the_publisher_until_it_is_removed(topic):
    topic.subscriber("audit", delivery="lossless").close()
    publisher = topic.publisher()
    count = fill(publisher.try_publish)
    with pytest.raises(pigeonhole.TimedOutError, match="audit"):
        publisher.publish(b"x", timeout=0.01)
    with topic.subscriber("audit", delivery="lossless") as resumed:
        assert len(drain(resumed)) == count
    fill(publisher.try_publish)
    assert topic.remove_cursor("audit")
    assert publisher.publish(b"x") > count


def test_a_claim_is_published_and_a_failed_message_can_be_skipped(topic):
    publisher, subscriber = topic.publisher(), topic.subscriber()
    with publisher.claim(2) as claim:
        claim.view()[:] = b"no"
        assert claim.commit() == 1
    publisher.publish(b"yes")
    assert subscriber.receive(pigeonhole.Message.defer) == 0
    with pytest.raises(ValueError, match="no"):
        subscriber.poll(lambda message: int(bytes(message)))
    assert subscriber.skip_failed()
    assert drain(subscriber) == [b"yes"]


def test_an_unknown_delivery_is_refused_with_the_choices(topic):
    with pytest.raises(ValueError, match="lossless"):
        topic.subscriber(delivery="reliable")
