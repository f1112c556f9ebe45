package io.pigeonhole.aeron;

import io.pigeonhole.MessageHandler;

/** Where the sending end takes its messages from. They stay there until the far end has them, if the kind allows. */
interface Origin extends AutoCloseable {
    /** The id of the mailbox or topic, within which a slot and a position identify a message. */
    long id();

    /** Hands over the next messages, and returns how many. */
    int poll(MessageHandler handler);

    /** Hears that the far end has so many more messages, and whether that is all that were taken. */
    void delivered(int messages, boolean all);

    /**
     * Whether only each tag's newest message counts. Positions then have no order, and a new session starts with
     * {@link #startAgain} in place of what the last one left.
     */
    default boolean isLatest() {
        return false;
    }

    default void startAgain() {}

    default long missed() {
        return 0;
    }

    @Override
    void close();
}
