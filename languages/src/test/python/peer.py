"""The Python side of Peer.java, which describes the commands."""

import select
import signal
import sys

import pigeonhole

HANG, FAIL, PATIENCE = 1_000_001, 1_000_002, 50


def pattern(length):
    return bytes((length + 7 * i) % 256 for i in range(length))


def payload(message):
    return f"length {len(message)}" + ("" if message.view() == pattern(len(message)) else " damaged")


def stated(**sizes):
    return {name: size for name, size in sizes.items() if size}


class Peer:
    """Each public method is a command. None stands for the answer "ok"."""

    def mailbox(self, path, senders, slot_bytes):
        self.directory = it = pigeonhole.Mailbox(path, **stated(senders=senders, slot_bytes=slot_bytes))
        self.found = it.senders, it.slot_bytes

    def service(self, path, callers, max_bytes):
        self.directory = it = pigeonhole.Service(path, **stated(callers=callers, max_message_bytes=max_bytes))
        self.found = it.callers, it.max_message_bytes

    def topic(self, path, seats, ring_bytes, tags, max_bytes):
        sizes = stated(subscribers=seats, ring_bytes=ring_bytes, latest_tags=tags, latest_bytes=max_bytes)
        self.directory = it = pigeonhole.Topic(path, **sizes)
        self.found = it.subscribers, it.ring_bytes, it.latest_tags, it.latest_bytes

    def sizes(self):
        return " ".join(map(str, self.found))

    def sender(self, name=None):
        self.end = self.directory.sender(name)

    def receiver(self, millis):
        self.end = self.directory.receiver(timeout=millis / 1000)

    def caller(self):
        self.end = self.directory.caller()

    def responder(self, millis):
        self.end = self.directory.responder(timeout=millis / 1000)

    def publisher(self, millis):
        self.end = self.directory.publisher(timeout=millis / 1000)

    def subscriber(self, delivery, start, name=None):
        self.end = self.directory.subscriber(name, delivery=delivery, start=start)

    def close(self):
        self.directory.close()

    def write(self, tag, length):
        write = self.end.send if isinstance(self.end, pigeonhole.Sender) else self.end.publish
        return write(pattern(length), tag=tag, timeout=PATIENCE)

    def stream(self, count):
        for i in range(count):
            length = 37 * i % 1000
            if i % 3:
                self.write(i, length)
            else:
                with self.end.claim(1000, tag=i, timeout=PATIENCE) as claim:
                    claim.view()[:length] = pattern(length)
                    claim.commit(length)

    def claim(self, tag, length):
        self.open_claim = self.end.claim(length, tag=tag)
        self.open_claim.view()[:] = b"\xff" * length

    def read(self, count):
        self.seen = []
        handler = self._on_call if isinstance(self.end, pigeonhole.Responder) else self._on_message
        while self.end.receive(handler, timeout=PATIENCE if count else 0) and (not count or len(self.seen) < count):
            pass
        return ";".join(self.seen)

    def poll(self):
        return self.read(0)

    def missed(self):
        return self.end.missed

    def start(self, tag, length):
        self.end.start(pattern(length), tag=tag)

    def reply(self, millis):
        try:
            return payload(self.end.await_reply(timeout=millis / 1000))
        except pigeonhole.CallFailedError as error:
            return (
                error.reason.replace("HANDLER_FAILED", "HANDLER_THREW")
                + (" may have run" if error.may_have_run else " did not run")
                + (": refusé" if "refusé" in str(error) else "")
            )

    def arm(self):
        self.end.prepare_wait()
        while self._is_readable(0):
            self.end.prepare_wait()

    def rung(self):
        return None if self._is_readable(PATIENCE) else "silence"

    def _is_readable(self, timeout):
        return bool(select.select([self.end], [], [], timeout)[0])

    def _on_message(self, message):
        if message.tag == HANG and not message.may_be_repeat:
            print("= hanging", flush=True)
            signal.pause()
        repeat = " repeat" if message.may_be_repeat else ""
        self.seen.append(f"{message.sender_name}@{message.position} tag {message.tag} {payload(message)}{repeat}")

    def _on_call(self, request):
        self._on_message(request)
        if request.tag == FAIL:
            raise ValueError("refusé")
        return pattern(len(request) + 1)


def main():
    peer = Peer()
    for line in sys.stdin:
        command, *words = line.split()
        try:
            answer = getattr(peer, command)(*(int(word) if word.isdigit() else word for word in words))
        except pigeonhole.PigeonholeError as error:
            print(error)
            answer = error.reason
        print("=", "ok" if answer is None else answer, flush=True)


main()
