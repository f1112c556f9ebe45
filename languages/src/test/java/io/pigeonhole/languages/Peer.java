package io.pigeonhole.languages;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.testing.Child;
import java.util.Arrays;
import java.util.List;

/**
 * A process in any language that obeys one command a line, and answers each with one line that starts with "= ". It
 * has one directory and one end at a time. {@link JavaPeer}, {@code peer.c} and {@code peer.py} implement it.
 *
 * <pre>
 * mailbox PATH SENDERS SLOT_BYTES          opens a directory; a size of 0 is not stated
 * service PATH CALLERS MAX_BYTES
 * topic PATH SUBSCRIBERS RING_BYTES LATEST_TAGS LATEST_BYTES
 * sizes                                    answers with the sizes that the directory has
 * sender [NAME], caller                    attaches an end
 * receiver MS, responder MS, publisher MS  the same, standing by for so long
 * subscriber DELIVERY START [NAME]
 * close                                    closes the end and the directory
 *
 * write TAG LENGTH                         sends or publishes, and answers with the position
 * stream COUNT                             writes message i with tag i and 37 * i % 1000 bytes; every third by a claim
 * claim TAG LENGTH                         fills a claim with ones, and leaves it open
 * read COUNT                               handles at least so many messages or calls, and describes them
 * poll                                     the same, for those that are there
 * missed                                   answers with a subscriber's losses
 * start TAG LENGTH                         starts a call
 * reply MS                                 waits for its reply, and describes it
 * arm                                      gets ready to sleep on the end's descriptor
 * rung                                     waits until that descriptor is readable, with no look at the memory
 * </pre>
 *
 * A command with nothing to tell answers "ok", and one that fails answers with the name of the C library's code.
 *
 * <p>Byte i of a payload of n bytes is {@code n + 7 * i}. A reply is one byte longer than its request. A handler that is
 * given the tag {@link #HANG} answers "hanging" and never returns, and a responder fails the tag {@link #FAIL}.
 */
final class Peer {
    static final int HANG = 1_000_001;
    static final int FAIL = 1_000_002;
    static final int PATIENCE_MILLIS = 50_000;

    final Language language;
    private final Child child;

    Peer(Language language) {
        this.language = language;
        this.child = Child.start(language.peerCommand());
    }

    /** How a peer describes an intact message. */
    static String message(String sender, long position, int tag, int length) {
        return sender + "@" + position + " tag " + tag + " length " + length;
    }

    /** Gives a command, and leaves its answer for {@link #answer}. */
    Peer tell(Object... words) {
        child.tell(Arrays.stream(words).map(Object::toString).collect(joining(" ")));
        return this;
    }

    String answer() {
        return child.awaitLine("= ");
    }

    String ask(Object... words) {
        return tell(words).answer();
    }

    /** Gives a command that must succeed. */
    Peer run(Object... words) {
        assertEquals("ok", ask(words), () -> language + " " + Arrays.toString(words) + " after " + child.lines());
        return this;
    }

    long write(int tag, int length) {
        return Long.parseLong(ask("write", tag, length));
    }

    List<String> read(int count) {
        return tell("read", count).messages();
    }

    List<String> poll() {
        return tell("poll").messages();
    }

    List<String> messages() {
        String answer = answer();
        return answer.isEmpty() ? List.of() : List.of(answer.split(";"));
    }

    boolean isAlive() {
        return child.isAlive();
    }

    void kill() {
        child.kill();
    }
}
