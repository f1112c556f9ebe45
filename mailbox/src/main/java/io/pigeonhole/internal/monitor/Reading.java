package io.pigeonhole.internal.monitor;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What one look of a {@link Monitor} found. It does not change once the monitor has handed it out. */
public final class Reading {
    static final double NANOS_PER_SECOND = 1e9;

    /** A backlog's reader has stood at this progress since that time. */
    private record Standstill(long progress, long since, Stall stall) {}

    private final Map<Series, Double> values = new LinkedHashMap<>();

    /** By series without the peer's name, as a slot's counts go on when its name changes. NaN is an unknown count. */
    private final Map<Series, Double> byPart = new HashMap<>();

    private final Map<Series, Standstill> standstills = new LinkedHashMap<>();
    private final Map<Series, Standstill> earlierStandstills;
    private final long takenAt = System.nanoTime();

    Reading(@Nullable Reading earlier) {
        this.earlierStandstills = earlier == null ? Map.of() : earlier.standstills;
    }

    /** Every value that is known. A count that the peer does not keep is left out. */
    public Map<Series, Double> values() {
        return Collections.unmodifiableMap(values);
    }

    /** The readers that have a backlog, whether or not it moves. */
    public List<Stall> stalls() {
        return standstills.values().stream().map(Standstill::stall).toList();
    }

    /** How fast a counter has grown since an earlier look. It is empty unless both looks could know the count. */
    public OptionalDouble perSecond(Metric metric, int index, Reading earlier) {
        Series part = new Series(metric, index, "");
        double now = byPart.getOrDefault(part, Double.NaN);
        double before = earlier.byPart.getOrDefault(part, 0.0);
        double grown = now < before ? now : now - before; // a count goes back only by starting afresh
        return Double.isNaN(grown)
                ? OptionalDouble.empty()
                : OptionalDouble.of(grown * NANOS_PER_SECOND / (takenAt - earlier.takenAt));
    }

    void put(Series series, double value) {
        byPart.put(new Series(series.metric(), series.index(), ""), value);
        if (!Double.isNaN(value)) {
            values.put(series, value);
        }
    }

    void put(Series series, boolean value) {
        put(series, value ? 1 : 0);
    }

    void put(Series series, OptionalLong count) {
        put(series, count.isPresent() ? (double) count.getAsLong() : Double.NaN);
    }

    /**
     * Records how long a reader has stood still with a backlog. The time runs from after the first look that found it
     * so, to before this one, so a slow onlooker never overstates it.
     *
     * @param progress any number that changes whenever the reader gets on
     */
    void putStall(Series series, boolean isAlive, boolean hasBacklog, long progress) {
        long nanos = 0;
        if (hasBacklog) {
            Standstill earlier = earlierStandstills.get(series);
            long since = earlier != null && earlier.progress == progress ? earlier.since : System.nanoTime();
            nanos = Math.max(0, takenAt - since);
            standstills.put(series, new Standstill(progress, since, new Stall(series, isAlive, nanos)));
        }
        put(series, nanos / NANOS_PER_SECOND);
    }

    /** Whether a reader had a backlog at an earlier look, and has not moved at any look since. */
    boolean standsAsIn(Reading earlier, Series series) {
        Standstill then = earlier.standstills.get(series);
        Standstill now = standstills.get(series);
        return then != null && now != null && then.since == now.since;
    }
}
