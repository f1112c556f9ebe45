"""A leader or a follower in Python, on any of the libraries. compare.py describes what a worker does."""

import sys
import time
from multiprocessing.connection import Connection

import numpy
import zmq

import pigeonhole

ARRAY_BYTES = 1 << 20


class Loops:
    """The loops of a library that returns its messages. `borrow` may return a buffer that the next call reuses."""

    def ping(self, payload, count):
        send, receive = self.send, self.receive
        for _ in range(count):
            send(payload)
            last = receive()
        return last

    def echo(self, count):
        send, receive = self.send, self.receive
        for _ in range(count):
            send(receive())

    def drain(self, count):
        receive = self.receive
        for _ in range(count):
            last = receive()
        return last

    def drain_arrays(self, count, use):
        for _ in range(count):
            use(self.borrow())


class Zmq(Loops):
    def __init__(self, role, directory, variant):
        self.socket = socket = zmq.Context().socket(zmq.PAIR)
        socket.linger = 0
        socket.hwm = 4 if variant.startswith("arrays") else 100_000
        socket.sndbuf = socket.rcvbuf = 4 * ARRAY_BYTES
        (socket.bind if role == "follower" else socket.connect)(f"ipc://{directory}/zmq")
        self.send = socket.send
        self.receive = self.borrow = self.spin if variant == "spinning" else socket.recv
        if variant == "arrays-uncopied":
            self.send = lambda data: socket.send(data, copy=False)
            self.borrow = lambda: socket.recv(copy=False).buffer

    def spin(self):
        get, events, readable = self.socket.get, int(zmq.EVENTS), int(zmq.POLLIN)
        while not get(events) & readable:
            pass
        return self.socket.recv()


class Pipe(Loops):
    def __init__(self, role, directory, variant, incoming, outgoing):
        self.incoming = Connection(int(incoming))
        self.send = (self.incoming if outgoing == incoming else Connection(int(outgoing))).send_bytes
        self.receive = self.borrow = self.incoming.recv_bytes


class Pigeonhole:
    def __init__(self, role, directory, variant):
        other = "leader" if role == "follower" else "follower"
        self.send = pigeonhole.Mailbox(f"{directory}/{other}", slot_bytes=4 * ARRAY_BYTES).sender().send
        self.receiver = pigeonhole.Mailbox(f"{directory}/{role}", slot_bytes=4 * ARRAY_BYTES).receiver()
        self.last = None

    def keep(self, message):
        self.last = bytes(message)

    def receive(self):
        self.receiver.receive(self.keep, limit=1)
        return self.last

    def ping(self, payload, count):
        send, receive, keep = self.send, self.receiver.receive, self.keep
        for _ in range(count):
            send(payload)
            receive(keep)
        return self.last

    def echo(self, count):
        send = self.send
        self.drain_arrays(count, lambda message: send(bytes(message)))

    def drain(self, count):
        self.drain_arrays(count, self.keep)
        return self.last

    def drain_arrays(self, count, use):
        receive = self.receiver.receive
        while count:
            count -= receive(use)


def payload_for(job, size):
    return numpy.ones(size // 8) if job in ("array", "sum") else b"x" * size


def lead(link, job, size, count):
    payload, send = payload_for(job, size), link.send
    if isinstance(link, Pipe) and isinstance(payload, numpy.ndarray):
        payload = memoryview(payload).cast("B")  # or send_bytes would copy it first
    link.receive()
    start = time.perf_counter_ns()
    if job == "echo":
        assert link.ping(payload, count) == payload
    else:
        for _ in range(count):
            send(payload)
        assert link.receive() == b"done"
    return time.perf_counter_ns() - start


def follow(link, job, size, count):
    def look_at_ends(buffer):
        array = numpy.frombuffer(buffer)
        assert (len(array), array[0], array[-1]) == (size // 8, 1, 1)

    def add_up(buffer):
        assert numpy.frombuffer(buffer).sum() == size // 8

    link.send(b"ready")
    if job == "echo":
        link.echo(count)
        return 0
    if job == "stream":
        assert link.drain(count) == payload_for(job, size)
    else:
        link.drain_arrays(count, add_up if job == "sum" else look_at_ends)
    link.send(b"done")
    return 0


def main(role, directory, library, *details):
    link = {"pigeonhole": Pigeonhole, "pyzmq": Zmq, "pipe": Pipe}[library](role, directory, *details)
    for line in sys.stdin:
        job, size, count = line.split()
        print((lead if role == "leader" else follow)(link, job, int(size), int(count)), flush=True)


main(*sys.argv[1:])
