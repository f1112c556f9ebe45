package io.pigeonhole.cli.kinds;

import static java.util.stream.Collectors.joining;

import io.pigeonhole.internal.monitor.Metric;
import io.pigeonhole.internal.monitor.Reading;
import io.pigeonhole.internal.monitor.Series;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A reading in Prometheus's text format, under the names that Micrometer's registry for Prometheus would give it. */
public final class PrometheusText {
    private PrometheusText() {}

    public static List<String> lines(Path directory, Reading reading) {
        List<Map.Entry<Series, Double>> samples =
                new ArrayList<>(reading.values().entrySet());
        samples.sort(Map.Entry.comparingByKey(Comparator.comparing(Series::metric)));
        List<String> lines = new ArrayList<>();
        Metric last = null;
        for (Map.Entry<Series, Double> sample : samples) {
            Metric metric = sample.getKey().metric();
            String name = nameOf(metric);
            if (metric != last) {
                lines.add("# HELP " + name + " " + metric.help);
                lines.add("# TYPE " + name + (metric.type == Metric.Type.COUNTER ? " counter" : " gauge"));
                last = metric;
            }
            lines.add(name + labels(sample.getKey().labels(directory)) + " "
                    + BigDecimal.valueOf(sample.getValue()).stripTrailingZeros().toPlainString());
        }
        return lines;
    }

    private static String nameOf(Metric metric) {
        return metric.dottedName.replace('.', '_')
                + (metric.type.unit.isEmpty() ? "" : "_" + metric.type.unit)
                + (metric.type == Metric.Type.COUNTER ? "_total" : "");
    }

    private static String labels(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> label.getKey() + "=\"" + escape(label.getValue()) + "\"")
                .collect(joining(",", "{", "}"));
    }

    /** The format has these three escapes and no others. */
    private static String escape(String value) {
        return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
