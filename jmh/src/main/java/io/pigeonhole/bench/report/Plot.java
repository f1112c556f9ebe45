package io.pigeonhole.bench.report;

import static java.util.stream.Collectors.joining;

import io.pigeonhole.bench.worker.Peer;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;

/** A line for each peer, as SVG. The vertical axis is logarithmic. */
final class Plot {
    private static final int WIDTH = 900;
    private static final int HEIGHT = 480;
    private static final int LEFT = 80;
    private static final int RIGHT = 680;
    private static final int TOP = 50;
    private static final int BOTTOM = 420;

    private record Point(double x, double y) {}

    private final String title;
    private final String xTitle;
    private final DoubleFunction<String> yLabel;
    private final TreeMap<Double, String> xTicks = new TreeMap<>();
    private final Map<Peer, List<Point>> lines = new EnumMap<>(Peer.class);
    private final DoubleSummaryStatistics heights = new DoubleSummaryStatistics();

    Plot(String title, String xTitle, DoubleFunction<String> yLabel) {
        this.title = title;
        this.xTitle = xTitle;
        this.yLabel = yLabel;
    }

    void tick(double x, String label) {
        xTicks.put(x, label);
    }

    void add(Peer peer, double x, double y) {
        Point point = new Point(x, Math.max(1, y));
        lines.computeIfAbsent(peer, unused -> new ArrayList<>()).add(point);
        heights.accept(point.y());
    }

    boolean hasLine() {
        return lines.values().stream().anyMatch(points -> points.size() > 1);
    }

    String toSvg() {
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="%d" y="28" font-size="16" font-weight="bold">%s</text>
                """.formatted(WIDTH, HEIGHT, LEFT, title));
        xTicks.forEach((x, label) -> svg.append(rule(x(x), TOP, x(x), BOTTOM, "stroke=\"#e4e4e4\""))
                .append(text(x(x), BOTTOM + 20, "middle", label)));
        svg.append(text((LEFT + RIGHT) / 2.0, BOTTOM + 45, "middle", xTitle));
        for (double tick : yTicks()) {
            svg.append(rule(LEFT, y(tick), RIGHT, y(tick), "stroke=\"#e4e4e4\""))
                    .append(text(LEFT - 8, y(tick) + 4, "end", yLabel.apply(tick)));
        }
        int legend = TOP + 10;
        for (Map.Entry<Peer, List<Point>> line : lines.entrySet()) {
            String stroke = stroke(line.getKey());
            String points = line.getValue().stream()
                    .sorted((a, b) -> Double.compare(a.x(), b.x()))
                    .map(point -> "%.1f,%.1f".formatted(x(point.x()), y(point.y())))
                    .collect(joining(" "));
            svg.append("<polyline fill=\"none\" points=\"%s\" %s/>\n".formatted(points, stroke))
                    .append(rule(RIGHT + 20, legend, RIGHT + 48, legend, stroke))
                    .append(text(RIGHT + 56, legend + 4, "start", line.getKey().label));
            legend += 22;
        }
        return svg.append("</svg>\n").toString();
    }

    private List<Double> yTicks() {
        int[] steps = heights.getMax() / heights.getMin() > 3_000 ? new int[] {1} : new int[] {1, 2, 5};
        List<Double> ticks = new ArrayList<>();
        for (double decade = 1; decade < heights.getMax(); decade *= 10) {
            for (int step : steps) {
                if (y(step * decade) >= TOP && y(step * decade) <= BOTTOM) {
                    ticks.add(step * decade);
                }
            }
        }
        return ticks;
    }

    private double x(double value) {
        return LEFT + (RIGHT - LEFT) * (value - xTicks.firstKey()) / (xTicks.lastKey() - xTicks.firstKey());
    }

    private double y(double value) {
        double low = heights.getMin() / 1.3;
        double high = heights.getMax() * 1.3;
        return BOTTOM - (BOTTOM - TOP) * Math.log(value / low) / Math.log(high / low);
    }

    /** Okabe and Ito's colours, which the colour-blind can tell apart. */
    private static String stroke(Peer peer) {
        String colour = switch (peer) {
            case PIGEONHOLE, PIGEONHOLE_WINDOW -> "#d55e00";
            case AERON -> "#0072b2";
            case AGRONA_ONE_TO_ONE -> "#009e73";
            case AGRONA_MANY_TO_ONE -> "#56b4e9";
            case CHRONICLE -> "#cc79a7";
            case SOCKET -> "#e69f00";
            default -> "#000000";
        };
        boolean dashed = peer == Peer.BARE_LINE || peer == Peer.PIGEONHOLE_WINDOW;
        return "stroke=\"%s\" stroke-width=\"%s\"%s"
                .formatted(colour, peer == Peer.PIGEONHOLE ? 3 : 1.6, dashed ? " stroke-dasharray=\"5 4\"" : "");
    }

    static String rule(double x1, double y1, double x2, double y2, String stroke) {
        return "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" %s/>\n".formatted(x1, y1, x2, y2, stroke);
    }

    static String text(double x, double y, String anchor, String text) {
        return "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n".formatted(x, y, anchor, text);
    }
}
