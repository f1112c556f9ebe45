package io.pigeonhole.bench.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Ours over the best peer by size, as SVG: a panel for each figure, and a line for each JDK. Both axes are logarithmic.
 * It brings its own background, so it reads the same on light and dark pages.
 */
public final class RatioPlot {
    static final String FILE = "ratios.svg";

    private static final int WIDTH = 820;
    private static final int LEFT = 60;
    private static final int RIGHT = 780;
    private static final int HEADER = 48;
    private static final int PANEL = 235;
    private static final int PLOT_HEIGHT = 165;
    private static final double MARGIN = 1.08;
    private static final int LABEL_WIDTH = 33;
    private static final int LABEL_HEIGHT = 16;

    /** Okabe and Ito's colours, which the colour-blind can tell apart. */
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7");

    private static final List<Double> TICKS_ABOVE = List.of(1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0);
    private static final List<Double> TICKS_BELOW = List.of(0.9, 0.8, 0.7, 0.6, 0.5, 0.3, 0.2, 0.1, 0.05);

    private record Point(int jdk, Sweep figure, int bytes, double ratio) {}

    /** The vertical scale of a panel. */
    private record Scale(int top, double low, double high) {
        double y(double ratio) {
            return top + PLOT_HEIGHT * Math.log(high / ratio) / Math.log(high / low);
        }
    }

    private final List<Point> points;
    private final List<Integer> sizes;
    private final List<Integer> jdks;
    private final StringBuilder svg = new StringBuilder();

    private RatioPlot(List<Point> points) {
        this.points = points;
        this.sizes = points.stream().map(Point::bytes).distinct().sorted().toList();
        this.jdks = points.stream().map(Point::jdk).distinct().sorted().toList();
    }

    /** Draws the files into the directory, and returns the plot. Several runs on one JDK give their median. */
    public static Path draw(List<Path> files, Path directory) throws IOException {
        List<Point> points = new ArrayList<>();
        for (Path file : files) {
            points.addAll(read(file));
        }
        if (points.isEmpty()) {
            throw new IOException("there is no ratio to a peer in " + files + "; run rtt or stream with a peer");
        }
        return Files.writeString(Files.createDirectories(directory).resolve(FILE), new RatioPlot(points).toSvg());
    }

    private static List<Point> read(Path file) throws IOException {
        String text = Files.readString(file);
        if (!text.startsWith(Sweep.CSV_HEADINGS)) {
            throw new IOException(file + " is not a ratios.csv of bin/compare");
        }
        try {
            return text.lines()
                    .skip(1)
                    .map(line -> line.split(",", -1))
                    .filter(fields -> fields[3].equals(Sweep.BEST_PEER))
                    .map(fields -> new Point(
                            Integer.parseInt(fields[0]),
                            Sweep.valueOf(fields[1]),
                            Integer.parseInt(fields[2]),
                            Double.parseDouble(fields[4])))
                    .toList();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException(file + " has a damaged row", e);
        }
    }

    private String toSvg() {
        List<Sweep> figures =
                points.stream().map(Point::figure).distinct().sorted().toList();
        int height = HEADER + figures.size() * PANEL + 20;
        svg.append("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
                font-family="sans-serif" font-size="12" fill="#24292f">
                <rect width="%1$d" height="%2$d" rx="8" fill="white"/>
                <text x="%3$d" y="30" font-size="16" font-weight="bold">Pigeonhole over the best peer at each size</text>
                """.formatted(WIDTH, height, LEFT));
        for (int i = 0; i < jdks.size(); i++) {
            int x = RIGHT - 95 * (jdks.size() - i) + 15;
            line(x, 26, x + 26, 26, stroke(jdks.get(i)));
            text(x + 32, 30, "start", "JDK " + jdks.get(i));
        }
        for (int i = 0; i < figures.size(); i++) {
            panel(figures.get(i), HEADER + i * PANEL + 34);
        }
        text((LEFT + RIGHT) / 2.0, height - 14, "middle", "message size in bytes");
        return svg.append("</svg>\n").toString();
    }

    private void panel(Sweep figure, int top) {
        List<Point> shown =
                points.stream().filter(point -> point.figure() == figure).toList();
        DoubleSummaryStatistics ratios =
                shown.stream().mapToDouble(Point::ratio).summaryStatistics();
        Scale scale = new Scale(top, Math.min(0.85, ratios.getMin()) / MARGIN, Math.max(1.2, ratios.getMax()) * MARGIN);
        svg.append("<text x=\"%d\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">%s (%s)</text>\n"
                .formatted(LEFT, top - 10, figure.label, figure.better()));
        grid(scale);
        for (int jdk : jdks) {
            Map<Integer, List<Point>> bySize = shown.stream()
                    .filter(point -> point.jdk() == jdk)
                    .collect(groupingBy(Point::bytes, TreeMap::new, toList()));
            svg.append("<polyline fill=\"none\" points=\"%s\" %s/>\n"
                    .formatted(
                            bySize.values().stream()
                                    .map(runs ->
                                            "%.1f,%.1f".formatted(x(runs.get(0).bytes()), scale.y(median(runs))))
                                    .collect(joining(" ")),
                            stroke(jdk)));
            bySize.forEach((bytes, runs) -> svg.append("<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n"
                    .formatted(x(bytes), scale.y(median(runs)), colour(jdk))));
        }
    }

    /** A size or ratio goes unlabelled where its label would touch the one before. */
    private void grid(Scale scale) {
        String faint = "stroke=\"#e4e4e4\"";
        int bottom = scale.top() + PLOT_HEIGHT;
        double labelled = Double.NEGATIVE_INFINITY;
        for (int bytes : sizes) {
            line(x(bytes), scale.top(), x(bytes), bottom, faint);
            if (Integer.bitCount(bytes) == 1 || (x(bytes) - labelled >= LABEL_WIDTH && !crowdsPowerOfTwo(bytes))) {
                text(x(bytes), bottom + 16, "middle", Integer.toString(bytes));
                labelled = x(bytes);
            }
        }
        for (List<Double> ticks : List.of(TICKS_ABOVE, TICKS_BELOW)) {
            double previous = scale.y(1);
            for (double tick : ticks) {
                if (tick >= scale.low() && tick <= scale.high() && Math.abs(scale.y(tick) - previous) >= LABEL_HEIGHT) {
                    previous = scale.y(tick);
                    line(LEFT, previous, RIGHT, previous, faint);
                    text(LEFT - 8, previous + 4, "end", Units.digits(tick));
                }
            }
        }
        line(LEFT, scale.y(1), RIGHT, scale.y(1), "stroke=\"#24292f\" stroke-width=\"1.3\"");
        text(LEFT - 8, scale.y(1) + 4, "end", "1.0");
    }

    private boolean crowdsPowerOfTwo(int bytes) {
        return sizes.stream()
                .anyMatch(size -> Integer.bitCount(size) == 1 && Math.abs(x(size) - x(bytes)) < LABEL_WIDTH);
    }

    private static double median(List<Point> runs) {
        return new Series(runs.stream().mapToDouble(Point::ratio).toArray()).median();
    }

    private double x(int bytes) {
        double low = sizes.get(0) / MARGIN;
        double high = sizes.get(sizes.size() - 1) * MARGIN;
        return LEFT + (RIGHT - LEFT) * Math.log(bytes / low) / Math.log(high / low);
    }

    private String colour(int jdk) {
        return COLOURS.get(jdks.indexOf(jdk) % COLOURS.size());
    }

    private String stroke(int jdk) {
        return "stroke=\"%s\" stroke-width=\"2.2\"%s"
                .formatted(colour(jdk), jdks.indexOf(jdk) % 2 == 0 ? "" : " stroke-dasharray=\"7 4\"");
    }

    private void line(double x1, double y1, double x2, double y2, String stroke) {
        svg.append(Plot.rule(x1, y1, x2, y2, stroke));
    }

    private void text(double x, double y, String anchor, String text) {
        svg.append(Plot.text(x, y, anchor, text));
    }
}
