package io.pigeonhole;

/** Takes messages, in place, on the receiver's thread. */
@FunctionalInterface
public interface MessageHandler {
    /**
     * Handles one message, which is valid only during the call. If this throws, the exception reaches the caller of
     * {@code poll} or {@code receive} and the message stays: see {@link Receiver#skipFailed}.
     *
     * @param message a reused view of the slot; copy what you need to keep
     */
    void onMessage(Message message);
}
