package io.pigeonhole.cli.console;

import java.util.ArrayList;
import java.util.List;

/** Columns as wide as their widest cells. A cell is never wrapped or cut, so that each row stays one line. */
public final class Table {
    /** Begins the heading of a column that is aligned to the right. */
    private static final String RIGHT = ">";

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(List<String> headings) {
        this.headings = headings;
        add(headings.stream().map(heading -> heading.replace(RIGHT, "")).toList());
    }

    public void add(List<?> cells) {
        rows.add(cells.stream().map(String::valueOf).toList());
    }

    public List<String> lines() {
        int[] widths = new int[headings.size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], width(row.get(column)));
            }
        }
        return rows.stream().map(row -> line(row, widths)).toList();
    }

    private String line(List<String> row, int[] widths) {
        List<String> cells = new ArrayList<>();
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            String padding = " ".repeat(widths[column] - width(cell));
            cells.add(headings.get(column).startsWith(RIGHT) ? padding + cell : cell + padding);
        }
        return String.join("  ", cells).stripTrailing();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
