package io.pigeonhole.soak;

import java.util.Locale;

/**
 * What became of a soak's messages.
 *
 * @param handled came whole, with each counted once
 * @param lost were sent and never came whole
 * @param torn failed their checksum
 * @param reordered came after a later one under the same name
 * @param repeated came twice in a row from their sender
 * @param unannounced were repeated with {@code mayBeRepeat()} false
 */
record Tally(long handled, long lost, long torn, long reordered, long repeated, long unannounced) {
    boolean isClean(int receiversKilled) {
        return lost == 0 && torn == 0 && reordered == 0 && repeated <= receiversKilled && unannounced == 0;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "handled %,d, lost %,d, torn %,d, reordered %,d, repeated %,d (%,d unannounced)",
                handled,
                lost,
                torn,
                reordered,
                repeated,
                unannounced);
    }
}
