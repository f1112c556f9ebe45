package io.pigeonhole.aeron;

import org.agrona.DirectBuffer;

/** Where the receiving end puts its messages. */
interface Destination extends AutoCloseable {
    /** The id of the mailbox or topic. */
    long id();

    int maxTag();

    int maxBytes();

    /** Delivers a message, or returns false if it must wait. */
    boolean offer(String sender, int tag, DirectBuffer source, int offset, int length);

    /** Why messages have to wait, unless it is only for room. It is empty otherwise. */
    default String obstacle() {
        return "";
    }

    @Override
    void close();
}
