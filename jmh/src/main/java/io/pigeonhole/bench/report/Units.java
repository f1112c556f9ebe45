package io.pigeonhole.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;

/** Figures as text, to three digits. */
public final class Units {
    private Units() {}

    public static String size(int bytes) {
        if (bytes % (1 << 10) != 0) {
            return "%,d B".formatted(bytes);
        }
        return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
    }

    static String time(double nanos) {
        return scaled(nanos, "ns", "µs", "ms", "s");
    }

    static String rate(double perSecond) {
        return scaled(perSecond, "/s", "k/s", "M/s", "G/s");
    }

    static String bandwidth(double bytesPerSecond) {
        return scaled(bytesPerSecond, "B/s", "kB/s", "MB/s", "GB/s");
    }

    static String digits(double value) {
        return Double.isFinite(value)
                ? new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString()
                : "-";
    }

    private static String scaled(double value, String... units) {
        int unit = 0;
        while (Math.abs(value) >= 999.5 && unit < units.length - 1) {
            value /= 1000;
            unit++;
        }
        return Double.isFinite(value) ? digits(value) + " " + units[unit] : "-";
    }
}
