package io.pigeonhole.aeron;

/** What the two ends of a bridge have in common. */
abstract class End {
    private static final long SILENCE_NANOS = 40 * Wire.HEARTBEAT_NANOS;

    final Link link;

    private boolean isHeard;
    private boolean isConnected;
    private long heardAt;

    End(Link link) {
        this.link = link;
    }

    /** Does what can be done without waiting, and returns 0 if that is nothing. */
    final int poll() {
        long now = System.nanoTime();
        int work = work(now) + link.work();
        if (isHeard) {
            isHeard = false;
            heardAt = now;
            isConnected = true;
        } else if (now - heardAt > SILENCE_NANOS) {
            isConnected = false;
        }
        return work;
    }

    final boolean isConnected() {
        return isConnected;
    }

    /** The other end has spoken of this session. */
    final void heard() {
        isHeard = true;
    }

    abstract int work(long now);

    abstract long carried();

    abstract long refused();

    long missed() {
        return 0;
    }

    String obstacle() {
        return "";
    }
}
