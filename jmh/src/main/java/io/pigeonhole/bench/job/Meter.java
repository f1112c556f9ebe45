package io.pigeonhole.bench.job;

import com.sun.management.ThreadMXBean;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.lang.management.ManagementFactory;

/** The time that a slice takes, and the bytes that this thread allocates in it. */
final class Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    final long start;
    private final long allocatedBefore;

    /** Starts now. */
    Meter() {
        allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
        start = System.nanoTime();
    }

    /** Starts once every rank is ready. */
    static Meter startTogether(Site site) {
        site.meet();
        return new Meter();
    }

    long elapsed() {
        return System.nanoTime() - start;
    }

    Reading stop(long operations) {
        long nanos = elapsed();
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
        return new Reading(operations, nanos, allocated);
    }
}
