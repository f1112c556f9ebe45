package io.pigeonhole;

/**
 * Hears of senders, inside {@code poll} and {@code receive}. A sender joins before its first message, and closes or dies
 * after its last. A new receiver hears of the senders that are alive or have unread messages.
 */
@FunctionalInterface
public interface SenderListener {
    /**
     * Takes one event. If this throws, the exception reaches the receiver's caller and the event is not repeated.
     *
     * @param event what happened, and to whom; it may be kept
     */
    void onEvent(SenderEvent event);
}
