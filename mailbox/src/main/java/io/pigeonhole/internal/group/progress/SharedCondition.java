package io.pigeonhole.internal.group.progress;

import java.util.function.BooleanSupplier;

/**
 * A condition on words in shared memory, which other ranks make true without sending a frame. A wait looks at it in
 * every turn of its spin.
 */
public interface SharedCondition extends BooleanSupplier {
    /**
     * Asks the other ranks to {@linkplain Endpoint#wake wake} this one when they change the words, and fences. The wait
     * then looks at the condition once more, and sleeps. It calls this before each sleep.
     */
    void announceSleep();
}
