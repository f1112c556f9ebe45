package io.pigeonhole.bench.worker;

/** One process's part in a lane. */
@FunctionalInterface
public interface Job {
    /** Runs one slice of about this length, while the other processes run theirs. */
    Reading run(long nanos) throws Exception;
}
