package io.pigeonhole.examples;

import io.pigeonhole.group.Group;
import io.pigeonhole.group.Reduction;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Finds the steady heat in a square plate whose top edge is held at 100 degrees and whose others are held at 0. Each
 * rank has a band of rows, and puts its outer two straight into its neighbours' windows. Given a file, rank 0 writes
 * the grid there.
 */
public final class Jacobi {
    private static final int SIDE = 33;
    private static final int WIDTH = SIDE + 2;
    private static final long ROW_BYTES = (long) WIDTH * Double.BYTES;
    private static final double TOLERANCE = 1e-3;
    private static final int STEPS_PER_CHECK = 50;

    private final Group group;
    private final List<Window> halos;
    private final int firstRow;
    private final int rows;

    /** Rows 1 to {@code rows} are this rank's. The one above and the one below are a neighbour's, or an edge. */
    private double[][] band;

    private double[][] next;

    private Jacobi(Group group) {
        if (group.size() > SIDE) {
            throw new IllegalArgumentException("the plate has " + SIDE + " rows; use no more ranks than that");
        }
        this.group = group;
        this.halos = group.allocateWindows(4 * ROW_BYTES);
        this.firstRow = SIDE * group.rank() / group.size();
        this.rows = SIDE * (group.rank() + 1) / group.size() - firstRow;
        this.band = new double[rows + 2][WIDTH];
        this.next = new double[rows + 2][WIDTH];
        if (group.rank() == 0) {
            Arrays.fill(band[0], 100);
            Arrays.fill(next[0], 100);
        }
    }

    public static void main(String[] args) throws IOException {
        try (Group group = Group.fromEnvironment()) {
            Jacobi jacobi = new Jacobi(group);
            int steps = jacobi.solve();
            double[][] grid = jacobi.gather();
            if (group.rank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "after %d steps the centre is at %.2f degrees%n",
                        steps,
                        grid[SIDE / 2][WIDTH / 2]);
                if (args.length > 0) {
                    Files.write(
                            Path.of(args[0]),
                            Arrays.stream(grid).map(Arrays::toString).toList());
                }
            }
        }
    }

    private int solve() {
        for (int step = 1; ; step++) {
            exchangeHalos(step);
            double change = relax();
            if (step % STEPS_PER_CHECK == 0 && group.allReduce(change, Reduction.MAX) < TOLERANCE) {
                return step;
            }
        }
    }

    /** Odd and even steps use different rows of the window, or a quick rank would overwrite what a slow one is reading. */
    private void exchangeHalos(int step) {
        long fromAbove = step % 2 == 0 ? 0 : 2 * ROW_BYTES;
        long fromBelow = fromAbove + ROW_BYTES;
        int rank = group.rank();
        boolean hasAbove = rank > 0;
        boolean hasBelow = rank < group.size() - 1;
        if (hasAbove) {
            halos.get(rank - 1).put(fromBelow, band[1], 0, WIDTH);
        }
        if (hasBelow) {
            halos.get(rank + 1).put(fromAbove, band[rows], 0, WIDTH);
        }
        group.barrier();
        if (hasAbove) {
            halos.get(rank).get(fromAbove, band[0], 0, WIDTH);
        }
        if (hasBelow) {
            halos.get(rank).get(fromBelow, band[rows + 1], 0, WIDTH);
        }
    }

    /** Replaces each cell with the mean of its four neighbours, and returns the largest change. */
    private double relax() {
        double change = 0;
        for (int y = 1; y <= rows; y++) {
            for (int x = 1; x <= SIDE; x++) {
                next[y][x] = (band[y - 1][x] + band[y + 1][x] + band[y][x - 1] + band[y][x + 1]) / 4;
                change = Math.max(change, Math.abs(next[y][x] - band[y][x]));
            }
        }
        double[][] old = band;
        band = next;
        next = old;
        return change;
    }

    /** Returns the whole grid on rank 0, and no rows elsewhere. */
    private double[][] gather() {
        double[][] grid = new double[group.rank() == 0 ? SIDE : 0][WIDTH];
        Window whole = group.allocateWindows(grid.length * ROW_BYTES).get(0);
        for (int y = 0; y < rows; y++) {
            whole.put((firstRow + y) * ROW_BYTES, band[y + 1], 0, WIDTH);
        }
        group.barrier();
        for (int y = 0; y < grid.length; y++) {
            whole.get(y * ROW_BYTES, grid[y], 0, WIDTH);
        }
        return grid;
    }
}
