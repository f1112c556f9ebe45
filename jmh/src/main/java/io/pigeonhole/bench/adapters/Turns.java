package io.pigeonhole.bench.adapters;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Times a trial in short turns, between which its rival runs, so that both meet the machine in the same state. A turn
 * begins with a byte on standard input, and ends with its rate on standard output.
 */
final class Turns {
    static final int MESSAGES = 100_000;
    static final String RATE = "messages/s: ";

    /** Not timed: in these, the other threads wake up, and what piled up during the rest is used up. */
    private static final int LEAD_IN = 20_000;

    private final Runnable beforeTurn;
    private volatile boolean resting;
    private int count;
    private long startedAt;

    Turns() {
        this(() -> {});
    }

    Turns(Runnable beforeTurn) {
        this.beforeTurn = beforeTurn;
    }

    /** Counts a message, and rests after a turn's last. */
    void count() {
        if (++count == LEAD_IN) {
            startedAt = System.nanoTime();
        } else if (count == MESSAGES) {
            System.out.println(RATE + (MESSAGES - LEAD_IN) * 1e9 / (System.nanoTime() - startedAt));
            count = 0;
            rest();
            beforeTurn.run();
        }
    }

    /** Keeps a second thread off the CPU while the first rests. */
    void follow() {
        if (resting) {
            synchronized (this) {
                resting = false;
            }
        }
    }

    synchronized void rest() {
        resting = true;
        try {
            if (System.in.read() < 0) {
                System.exit(1); // the comparison has ended without this trial
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
