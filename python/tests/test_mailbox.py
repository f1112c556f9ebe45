import array
import pickle
import re
import select
from importlib import resources
from pathlib import Path

import numpy
import pytest
from conftest import PATIENCE, drain, fill

import pigeonhole


@pytest.mark.parametrize(
    ("page", "output"),
    [
        ("README.md", "b'buy 100'\n"),
        ("../README.md", "b'buy 100'\n"),
        ("../docs/python.md", "1 b'buy 100'\n500.0\nb'EURUSD'\n1 b'1.0842'\nb'sell 50'\n"),
    ],
)
def test_the_code_in_the_manual_runs(capsys, page, output):
    text = (Path(__file__).parent.parent / page).read_text()
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", text)), {})
    assert capsys.readouterr().out == output


def test_the_package_has_its_types_and_the_version_of_its_library():
    assert {"py.typed", "_native.pyi"} <= {file.name for file in resources.files(pigeonhole).iterdir()}
    assert f'version = "{pigeonhole.__version__}"' in (Path(__file__).parent.parent / "pyproject.toml").read_text()


def test_a_message_says_where_it_came_from(mailbox):
    sender = mailbox.sender("gâteway")
    position = sender.send(b"abc", tag=7)
    seen = []
    assert not sender.is_handled(position)
    assert not sender.has_receiver()
    receiver = mailbox.receiver()
    assert receiver.poll(lambda m: seen.append((m.sender_name, m.slot, m.position, m.tag, len(m), m.may_be_repeat)))
    assert seen == [("gâteway", sender.slot, position, 7, 3, False)]
    assert sender.is_handled(position)
    assert sender.has_receiver()


GRID = numpy.arange(12, dtype=numpy.int32).reshape(3, 4)


@pytest.mark.parametrize(
    "source",
    [b"", bytearray(b"xyz"), memoryview(b"abcdef")[::2], array.array("d", [1.5]), GRID, GRID.T, GRID[:, 1]],
)
def test_any_buffer_is_a_source(mailbox, source):
    mailbox.sender().send(source)
    assert drain(mailbox.receiver()) == [memoryview(source).tobytes()]


def test_a_full_slot_refuses_and_then_times_out(mailbox):
    sender = mailbox.sender()
    count = fill(sender.try_send)
    assert sender.try_claim(8) is None
    for wait in (lambda: sender.send(b"x", timeout=0.01), lambda: sender.claim(8, timeout=0)):
        with pytest.raises(TimeoutError, match="orders is still full after the timeout") as raised:
            wait()
        assert pickle.loads(pickle.dumps(raised.value)).reason == "TIMED_OUT"
    with pytest.raises(pigeonhole.TimedOutError):
        sender.await_handled(64, timeout=0.01)
    assert len(drain(mailbox.receiver())) == count


def test_a_claim_sends_only_what_is_committed(mailbox):
    sender = mailbox.sender()
    with sender.claim(8) as aborted:
        aborted.view()[:] = b"not this"
    sender.claim(8)  # dropped, and so aborted
    with sender.claim(16) as claim:
        assert claim.capacity == 16
        numpy.frombuffer(claim, numpy.int64)[:] = 5, 6
        with pytest.raises(RuntimeError, match="open claim"):
            sender.send(b"x")
        with pytest.raises(ValueError, match="17"):
            claim.commit(17)
        claim.commit(8)
    with pytest.raises(RuntimeError, match="ended"):
        claim.commit()
    assert drain(mailbox.receiver()) == [(5).to_bytes(8, "little")]


def test_a_message_whose_handler_raises_stays_until_it_is_skipped(mailbox):
    sender, receiver = mailbox.sender(), mailbox.receiver()
    sender.send(b"poison")
    sender.send(b"1")
    for _ in range(2):
        with pytest.raises(ValueError, match="poison"):
            receiver.receive(lambda message: int(bytes(message)), timeout=PATIENCE)
    assert receiver.skip_failed()
    assert drain(receiver) == [b"1"]


def test_a_deferred_message_ends_the_receive_and_comes_again(mailbox):
    mailbox.sender().send(b"later")
    receiver = mailbox.receiver()
    assert receiver.receive(pigeonhole.Message.defer) == 0
    assert drain(receiver) == [b"later"]


def test_what_is_not_committed_by_hand_is_repeated(mailbox):
    sender = mailbox.sender()
    with mailbox.receiver(manual_commit=True) as receiver:
        sender.send(b"1")
        sender.send(b"2")
        assert receiver.poll(len, limit=1) == 1
        receiver.commit()
        assert drain(receiver) == [b"2"]
    assert drain(mailbox.receiver()) == [b"2"]


def test_a_receiver_sleeps_in_select(mailbox):
    receiver = mailbox.receiver()
    assert receiver.receive(len, timeout=0.001) == 0
    assert 0 < receiver.prepare_wait() <= 0.1
    mailbox.sender().send(b"x")
    assert select.select([receiver], [], [], PATIENCE)[0] == [receiver]


def test_closing_a_mailbox_closes_its_ends(mailbox):
    sender, receiver = mailbox.sender(), mailbox.receiver()
    claim = sender.claim(8)
    with pytest.raises(pigeonhole.BusyError):
        pigeonhole.Mailbox.delete("orders")
    mailbox.close()
    assert (mailbox.closed, sender.closed, receiver.closed) == (True, True, True)
    for use in (mailbox.sender, lambda: sender.send(b"x"), lambda: receiver.poll(len), receiver.fileno):
        with pytest.raises(pigeonhole.ClosedError):
            use()
    with pytest.raises(RuntimeError, match="ended"):
        claim.commit()
    assert pigeonhole.Mailbox.delete("orders")
    assert not pigeonhole.Mailbox.delete("orders")


def test_a_path_object_is_never_a_name(tmp_path, monkeypatch, mailbox):
    monkeypatch.chdir(tmp_path)
    assert mailbox.path == tmp_path / "names/orders"
    with pigeonhole.Mailbox(Path("./orders")) as other:
        assert other.path == tmp_path / "orders"
        assert other.id != mailbox.id


def test_what_another_has_is_refused_with_a_reason(mailbox):
    with mailbox.receiver(), mailbox.sender("a"):
        for reason, attempt in [
            ("BUSY", mailbox.receiver),
            ("NAME_TAKEN", lambda: mailbox.sender("a")),
            ("OPTIONS_DIFFER", lambda: pigeonhole.Mailbox("orders", senders=5)),
            ("BAD_FILE", lambda: pigeonhole.Topic("orders")),
        ]:
            with pytest.raises(pigeonhole.PigeonholeError, match="orders") as raised:
                attempt()
            assert raised.value.reason == reason


async def coroutine(message):
    pass


@pytest.mark.parametrize(
    ("error", "text", "use"),
    [
        (TypeError, "str", lambda m: m.sender().send("text")),
        (TypeError, "missing", lambda m: m.sender().send()),
        (TypeError, "keyword", lambda m: m.sender().send(b"", 1)),
        (TypeError, "'tga'", lambda m: m.sender().send(b"", tga=1)),
        (TypeError, "twice", lambda m: m.sender().send(b"", data=b"")),
        (ValueError, "tag", lambda m: m.sender().send(b"", tag=2**32)),
        (ValueError, "tag", lambda m: m.sender().send(b"", tag=-1)),
        (ValueError, "timeout", lambda m: m.sender().send(b"", timeout=float("nan"))),
        (ValueError, "1025", lambda m: m.sender().send(bytes(1025))),
        (ValueError, "size", lambda m: m.sender().claim(-1)),
        (ValueError, "null", lambda m: m.sender("a\0b")),
        (ValueError, "limit", lambda m: m.receiver().poll(len, limit=0)),
        (TypeError, "callable", lambda m: m.receiver().poll(None)),
        (TypeError, "coroutine", lambda m: (m.sender().send(b""), m.receiver().poll(coroutine))),
        (ValueError, "senders", lambda m: pigeonhole.Mailbox("other", senders=0)),
        (ValueError, "senders", lambda m: pigeonhole.Mailbox("other", senders=2**32 + 1)),
        (ValueError, "5000", lambda m: pigeonhole.Mailbox("other", slot_bytes=5000)),
        (ValueError, "null", lambda m: pigeonhole.Mailbox("a\0b")),
        (TypeError, "cannot create", lambda m: pigeonhole.Sender()),
        (TypeError, "cannot create", lambda m: pigeonhole.Message()),
    ],
)
def test_bad_arguments_say_what_is_wrong(mailbox, error, text, use):
    with pytest.raises(error, match=text):
        use(mailbox)


@pytest.mark.parametrize("kind", [pigeonhole.Mailbox, pigeonhole.Service, pigeonhole.Topic])
def test_without_create_a_mistyped_name_is_an_error(kind):
    with pytest.raises(pigeonhole.PigeonholeError, match="check the name") as failure:
        kind("missing", create=False)
    assert failure.value.reason == "NOT_FOUND"
    with kind("missing") as created, kind("missing", create=False) as found:
        assert found.path == created.path
