package io.pigeonhole.bench.calls;

import io.pigeonhole.bench.job.Reaping;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Reaping should cost what has finished, not what is outstanding. */
public class GroupCalls extends Calls {
    @Param({"10", "100000"})
    public int outstanding;

    @SuppressWarnings("NullAway.Init") // JMH sets parameters after construction
    private Reaping reaping;

    @Setup
    public void setUp() {
        reaping = new Reaping(directory, outstanding);
    }

    @Benchmark
    public void reapOne() {
        reaping.reapOne();
    }

    @Override
    void close() {
        reaping.close();
    }
}
