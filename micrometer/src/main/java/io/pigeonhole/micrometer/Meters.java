package io.pigeonhole.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.pigeonhole.internal.monitor.Metric;
import io.pigeonhole.internal.monitor.Series;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One directory's meters in one registry. */
final class Meters {
    /** A registry holds this weakly, and reads it from any thread. */
    private static final class Value {
        volatile double number;

        Value(double number) {
            this.number = number;
        }
    }

    private record Shown(Meter meter, Value value) {}

    private final MeterRegistry registry;
    private final Path directory;
    private final Map<Series, Shown> shown = new HashMap<>();
    private final Value up = new Value(0);
    private final Meter upMeter;

    Meters(MeterRegistry registry, Path directory) {
        this.registry = registry;
        this.directory = directory;
        this.upMeter = Gauge.builder("pigeonhole.up", up, value -> value.number)
                .description("1 if the last look could read the directory.")
                .tags(tagsOf(Series.labelsOf(directory)))
                .register(registry);
    }

    boolean isIn(MeterRegistry other) {
        return registry.equals(other);
    }

    void show(Map<Series, Double> values) {
        for (Series series : List.copyOf(shown.keySet())) {
            if (!values.containsKey(series)) {
                hide(series);
            }
        }
        values.forEach(this::show);
        up.number = 1;
    }

    void showNothing() {
        List.copyOf(shown.keySet()).forEach(this::hide);
        up.number = 0;
    }

    void remove() {
        showNothing();
        registry.remove(upMeter);
    }

    /** A count that has started afresh gets a new meter, as a registry that reports steps would show a negative one. */
    private void show(Series series, double number) {
        Shown old = shown.get(series);
        if (old != null && (series.metric().type != Metric.Type.COUNTER || number >= old.value.number)) {
            old.value.number = number;
            return;
        }
        hide(series);
        Value value = new Value(number);
        shown.put(series, new Shown(register(series, value), value));
    }

    private void hide(Series series) {
        Shown old = shown.remove(series);
        if (old != null) {
            registry.remove(old.meter);
        }
    }

    private Meter register(Series series, Value value) {
        Metric metric = series.metric();
        List<Tag> tags = tagsOf(series.labels(directory));
        if (metric.type == Metric.Type.COUNTER) {
            return FunctionCounter.builder(metric.dottedName, value, each -> each.number)
                    .description(metric.help)
                    .tags(tags)
                    .register(registry);
        }
        return Gauge.builder(metric.dottedName, value, each -> each.number)
                .description(metric.help)
                .baseUnit(metric.type.unit.isEmpty() ? null : metric.type.unit)
                .tags(tags)
                .register(registry);
    }

    private static List<Tag> tagsOf(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> Tag.of(label.getKey(), label.getValue()))
                .toList();
    }
}
