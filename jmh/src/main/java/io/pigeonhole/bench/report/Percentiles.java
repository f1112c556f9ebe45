package io.pigeonhole.bench.report;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * Percentiles of times. Some clocks tick only every 10 ns, which would make a ratio of two 200 ns medians jump by 5%,
 * so each short time counts as spread evenly over a tick.
 */
public final class Percentiles {
    private static final int TICK = 10;

    /** Up to here a histogram of three digits tells every nanosecond apart. */
    private static final int EXACT = 2_000;

    private Percentiles() {}

    public static Histogram newHistogram() {
        return new Histogram(TimeUnit.HOURS.toNanos(1), 3);
    }

    public static double of(Histogram times, double percentile) {
        long nearest = times.getValueAtPercentile(percentile);
        if (nearest > EXACT || percentile == 100) {
            return (double) nearest;
        }
        double wanted = times.getTotalCount() * percentile / 100;
        double low = nearest - TICK / 2.0;
        double high = nearest + TICK / 2.0;
        while (high - low > 0.01) {
            double middle = (low + high) / 2;
            if (countBelow(times, middle) < wanted) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Math.max(0, low);
    }

    private static double countBelow(Histogram times, double limit) {
        long from = Math.max(0, (long) limit - TICK);
        double count = from == 0 ? 0 : (double) times.getCountBetweenValues(0, from - 1);
        for (long time = from; time <= limit + TICK; time++) {
            count += times.getCountAtValue(time) * Math.max(0, Math.min(1, (limit - time) / TICK + 0.5));
        }
        return count;
    }
}
