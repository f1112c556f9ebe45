package io.pigeonhole.cli.console;

import io.pigeonhole.internal.waiting.Backoff;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Times, sizes and counts, as people type and read them. */
public final class Quantities {
    public static final Duration FOREVER = Backoff.FOREVER;

    private static final String DIGITS = "(?:\\d{1,3}(?:,\\d{3})+|\\d+(?:_\\d+)*)";
    private static final Pattern COUNT = Pattern.compile("[+-]?" + DIGITS);
    private static final Pattern TIME = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+) *([a-z]*)");
    private static final Pattern SIZE = Pattern.compile("(" + DIGITS + "(?=[ b]|$)|\\d*\\.?\\d+) *(?:([kmg])i?)?b?");
    private static final String[] SIZE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB"};

    private Quantities() {}

    /** For the options that take a size in bytes. */
    public static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return parseSize(text);
        }
    }

    public static long parseCount(String text) {
        if (!COUNT.matcher(text.strip()).matches()) {
            throw refusal(text, "is not a whole number");
        }
        return exactly(number(text.strip()), text);
    }

    public static Duration parseDuration(String text) {
        if (normal(text).equals("forever")) {
            return FOREVER;
        }
        Matcher time = TIME.matcher(normal(text));
        long unit = time.matches() ? nanosIn(time.group(2)) : 0;
        if (unit == 0) {
            throw refusal(text, "is not a time such as 5, 1.5s, 500ms, 2m or forever");
        }
        BigDecimal nanos = number(time.group(1)).multiply(BigDecimal.valueOf(unit));
        return Duration.ofNanos(nanos.min(BigDecimal.valueOf(Long.MAX_VALUE))
                .setScale(0, RoundingMode.CEILING)
                .longValueExact());
    }

    /** Every prefix is binary, since a slot's size is a power of two. */
    static long parseSize(String text) {
        Matcher size = SIZE.matcher(normal(text));
        if (!size.matches()) {
            throw refusal(text, "is not a size such as 4096, 64k or 1MiB");
        }
        int power = size.group(2) == null ? 0 : 1 + "kmg".indexOf(size.group(2));
        return exactly(number(size.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power))), text);
    }

    /** Returns an option's value if it lies within the bounds. */
    public static long within(String option, long value, long min, long max) {
        if (value < min || value > max) {
            String range = max == Long.MAX_VALUE ? min + " or more" : "from " + min + " to " + max;
            throw Failure.usage(option + " must be " + range + ", not " + value);
        }
        return value;
    }

    public static int intWithin(String option, long value, int min, int max) {
        return (int) within(option, value, min, max);
    }

    public static String bytes(double bytes) {
        int unit = 0;
        double scaled = bytes;
        while (scaled >= 1024 && unit < SIZE_UNITS.length - 1) {
            scaled /= 1024;
            unit++;
        }
        return Text.format(unit == 0 || scaled == Math.rint(scaled) ? "%.0f %s" : "%.1f %s", scaled, SIZE_UNITS[unit]);
    }

    public static String nanos(long nanos) {
        if (nanos < 10_000) {
            return nanos + " ns";
        } else if (nanos < 1_000_000) {
            return Text.format("%.1f us", nanos / 1e3);
        }
        return nanos < 1_000_000_000 ? Text.format("%.1f ms", nanos / 1e6) : Text.format("%.1f s", nanos / 1e9);
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "ns" -> 1;
            case "us" -> 1_000;
            case "ms" -> 1_000_000;
            case "", "s", "sec", "secs", "second", "seconds" -> 1_000_000_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000_000_000L;
            case "h", "hour", "hours" -> 3_600_000_000_000L;
            case "d", "day", "days" -> 86_400_000_000_000L;
            default -> 0;
        };
    }

    private static String normal(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private static BigDecimal number(String digits) {
        return new BigDecimal(digits.replaceAll("[,_]", ""));
    }

    private static long exactly(BigDecimal number, String text) {
        try {
            return number.longValueExact();
        } catch (ArithmeticException e) {
            throw refusal(
                    text, number.stripTrailingZeros().scale() > 0 ? "is not a whole number of bytes" : "is too large");
        }
    }

    private static TypeConversionException refusal(String text, String why) {
        return new TypeConversionException("'" + text + "' " + why);
    }
}
