package io.pigeonhole.cli.kinds;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.internal.monitor.Metric;
import io.pigeonhole.internal.monitor.Reading;
import io.pigeonhole.internal.monitor.Stall;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What takes more than one look to tell: rates, and backlogs that do not move. An index is the number of a slot, cell or
 * seat, or {@link #WHOLE}.
 *
 * @param now null if there was only a glance, as in {@code list}
 * @param earlier the look to take rates from, or null to show none
 * @param patience how long a live reader must have stood still to be called stalled
 */
public record Trend(@Nullable Reading now, @Nullable Reading earlier, Duration patience) {
    public static final Trend NONE = new Trend(null, null, Duration.ZERO);
    public static final int WHOLE = 0;

    public boolean hasRates() {
        return earlier != null;
    }

    /** A counter's growth each second, or a question mark if its peer does not count. */
    public String rate(Metric metric, int index) {
        OptionalDouble rate = perSecond(metric, index);
        if (rate.isEmpty()) {
            return "?";
        }
        return Text.format(rate.getAsDouble() > 0 && rate.getAsDouble() < 10 ? "%.1f" : "%.0f", rate.getAsDouble());
    }

    /** Writes nothing unless there are rates, and null for a peer that does not count. */
    public void writeRate(JsonGenerator json, String field, Metric metric, int index) throws IOException {
        OptionalDouble rate = perSecond(metric, index);
        if (rate.isPresent()) {
            json.writeNumberField(field, rate.getAsDouble());
        } else if (hasRates()) {
            json.writeNullField(field);
        }
    }

    /** Writes whether a reader is stalled, unless there was only a glance. */
    public void writeStalled(JsonGenerator json, int index) throws IOException {
        if (now != null) {
            json.writeBooleanField("stalled", stalledNanos(index) > 0);
        }
    }

    /** What there is to say of a reader besides its state, each with a comma in front. Mostly nothing. */
    public String remarks(int index, int standbys) {
        List<String> remarks = new ArrayList<>();
        if (stalledNanos(index) > 0) {
            remarks.add(", stalled: its backlog has not moved for " + Quantities.nanos(stalledNanos(index)));
        }
        remarks.add(standbys(standbys));
        return String.join("", remarks);
    }

    /** With a comma in front, or empty if there are none. */
    public static String standbys(int standbys) {
        return standbys == 0 ? "" : ", " + Text.count(standbys, "standby");
    }

    /** Makes remarks fit for a column of their own. */
    public static String asCell(String remarks) {
        return remarks.replaceFirst("^, ", "");
    }

    private long stalledNanos(int index) {
        List<Stall> stalls = now == null ? List.of() : now.stalls();
        return stalls.stream()
                .filter(stall -> stall.isAlive() && stall.series().index() == index)
                .mapToLong(Stall::nanos)
                .filter(nanos -> nanos >= patience.toNanos())
                .findFirst()
                .orElse(0);
    }

    private OptionalDouble perSecond(Metric metric, int index) {
        return now == null || earlier == null ? OptionalDouble.empty() : now.perSecond(metric, index, earlier);
    }
}
