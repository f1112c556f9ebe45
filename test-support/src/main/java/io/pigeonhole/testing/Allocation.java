package io.pigeonhole.testing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Checks that warm code allocates nothing. */
public final class Allocation {
    private static final int MAX_ROUNDS = 200;

    private Allocation() {}

    /**
     * Repeats a round until it allocates nothing. Any early round may allocate, because a thread that asks for a method
     * to be compiled creates the strings of that method's class. That happens once a class, so it comes to an end.
     */
    public static void assertNone(Runnable round) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < MAX_ROUNDS && least != 0; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            round.run();
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        if (least != 0) {
            throw new AssertionError("every round allocated " + least + " bytes or more");
        }
    }
}
