package io.pigeonhole.internal.monitor;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One line of a graph.
 *
 * @param index the number of the slot, cell or seat, or 0 for a metric of the whole
 * @param peer the name of that part's sender or subscriber, or empty
 */
public record Series(Metric metric, int index, String peer) {
    static Series of(Metric metric) {
        return new Series(metric, 0, "");
    }

    /** The labels of everything about a directory. */
    public static Map<String, String> labelsOf(Path directory) {
        Path path = directory.toAbsolutePath().normalize();
        Map<String, String> labels = new LinkedHashMap<>();
        labels.put("name", String.valueOf(path.getFileName()));
        labels.put("path", path.toString());
        return labels;
    }

    /** What tells this series from the others of its metric. The values are users' text, unescaped. */
    public Map<String, String> labels(Path directory) {
        Map<String, String> labels = labelsOf(directory);
        if (!metric.part.indexLabel.isEmpty()) {
            labels.put(metric.part.indexLabel, Integer.toString(index));
        }
        if (!metric.part.peerLabel.isEmpty()) {
            labels.put(metric.part.peerLabel, peer);
        }
        return labels;
    }
}
