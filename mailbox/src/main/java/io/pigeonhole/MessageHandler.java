package io.pigeonhole;

/** Takes messages, in place, on the receiver's thread. */
@FunctionalInterface
public interface MessageHandler {
    /**
     * Handles one message, which is valid only during the call. If this throws, the exception reaches the caller of
     * {@code poll} or {@code receive} and the message stays: see {@link Receiver#skipFailed}.
     */
    void onMessage(Message message);
}
