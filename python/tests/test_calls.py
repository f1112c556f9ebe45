import pytest
from conftest import PATIENCE

import pigeonhole


def test_the_reply_is_what_the_handler_returns(service, threads):
    responder = service.responder()
    for handler, expected in [(lambda r: bytes(r) * r.tag, b"abab"), (lambda r: r, b"ab"), (lambda r: None, b"")]:
        served = threads.submit(responder.receive, handler, timeout=PATIENCE)
        reply = service.caller().call(b"ab", tag=2, timeout=PATIENCE)
        assert reply
        assert bytes(reply) == expected
        assert served.result() == 1


def test_a_reply_ends_with_the_next_call_and_can_be_its_request(service):
    caller, responder = service.caller(), service.responder()
    with caller.claim(3) as claim:
        claim.view()[:] = b"abc"
        claim.commit()
    assert caller.try_reply() is None
    responder.poll(lambda request: bytes(request).upper())
    first = caller.try_reply()
    caller.start(first)
    responder.poll(lambda request: bytes(request) + b"!")
    assert bytes(caller.await_reply(timeout=0)) == b"ABC!"
    with pytest.raises(RuntimeError, match="next call"):
        bytes(first)


def test_a_call_that_nobody_took_did_not_run(service):
    caller = service.caller()
    assert not caller.has_responder()
    with pytest.raises(pigeonhole.CallFailedError) as raised:
        caller.call(b"x", timeout=0.01)
    assert (raised.value.reason, raised.value.may_have_run) == ("TIMED_OUT", False)
    assert service.responder().poll(bytes) == 0
    with pytest.raises(RuntimeError):
        caller.await_reply()


@pytest.mark.parametrize(
    ("handler", "text"),
    [
        (lambda r: 1 // 0, "ZeroDivisionError: integer"),
        (lambda r: "text", "TypeError"),
        (lambda r: bytes(1025), "1024"),
    ],
)
def test_a_handler_that_fails_fails_only_its_call(service, handler, text):
    caller, responder = service.caller(), service.responder()
    caller.start(b"x")
    assert responder.poll(handler) == 1
    with pytest.raises(pigeonhole.CallFailedError, match=text) as raised:
        caller.try_reply()
    assert (raised.value.reason, raised.value.may_have_run) == ("HANDLER_FAILED", True)


def test_an_exit_in_a_handler_reaches_both_sides(service):
    def leave(request):
        raise SystemExit("bye")

    caller, responder = service.caller(), service.responder()
    caller.start(b"x")
    with pytest.raises(SystemExit):
        responder.poll(leave)
    with pytest.raises(pigeonhole.CallFailedError, match="bye"):
        caller.try_reply()


def test_kept_calls_are_answered_later_even_from_another_handler(service):
    responder, tickets = service.responder(), []
    first, second, third = service.caller(), service.caller(), service.caller()
    for caller in first, second:
        caller.start(b"x")
        responder.poll(lambda request: tickets.append(responder.keep()))
        assert caller.try_reply() is None
    with pytest.raises(RuntimeError, match="handler"):
        responder.keep()
    with pytest.raises(ValueError, match="1025"):
        responder.reply(tickets[0], bytes(1025))

    third.start(b"x")
    responder.poll(lambda request: b"own" if responder.reply(tickets[0], b"late") else b"")
    assert (bytes(first.try_reply()), bytes(third.try_reply())) == (b"late", b"own")
    assert not responder.reply(tickets[0], b"again")
    assert responder.fail(tickets[1], "no stock")
    with pytest.raises(pigeonhole.CallFailedError, match="no stock"):
        second.try_reply()
