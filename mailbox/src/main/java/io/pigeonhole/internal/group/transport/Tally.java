package io.pigeonhole.internal.group.transport;

/** How many operations have ended, in all the groups of one engine. It orders requests of different groups. */
public final class Tally {
    long ended;

    /** Grows whenever an operation is seen to have failed. */
    long failed;

    /** How many groups have closed. Their outstanding operations never end. */
    int closed;

    public long failed() {
        return failed;
    }

    public int closed() {
        return closed;
    }
}
