package io.pigeonhole.internal.group.progress;

/**
 * Decides whether a wait spins before it sleeps. With more ranks than cores, a spinner keeps the rank that it waits for
 * from running. But a rank that is pinned to a core of its own also counts one core, so the count only raises the
 * question, and experience settles it: each spin in vain doubles the number of waits that go without.
 */
final class SpinPolicy {
    private static final int MAX_PENALTY = 63;

    private final boolean mayBeCrowded;
    private int penalty;
    private int waitsWithoutSpin;
    private boolean spinning = true;

    SpinPolicy(int ranks, int cores) {
        this.mayBeCrowded = ranks > cores;
    }

    void onWait() {
        if (spinning) {
            penalty /= 2; // the last wait never had to sleep
        } else {
            spinning = waitsWithoutSpin-- == 0;
        }
    }

    void onSleep() {
        if (spinning && mayBeCrowded) {
            spinning = false;
            waitsWithoutSpin = penalty;
            penalty = Math.min(MAX_PENALTY, 2 * penalty + 1);
        }
    }

    boolean isSpinning() {
        return spinning;
    }
}
