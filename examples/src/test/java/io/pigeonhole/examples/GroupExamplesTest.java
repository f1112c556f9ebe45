package io.pigeonhole.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupExamplesTest {
    private static final int RANKS = 4;

    @TempDir
    Path temp;

    @Test
    void fourRanksOfJacobiGiveTheGridOfOnePlainLoopBitForBit() throws IOException {
        Path file = temp.resolve("grid");
        assertEquals(List.of("after 1250 steps the centre is at 24.81 degrees"), run(Jacobi.class, file));
        assertEquals(jacobiAlone(33, 1250), Files.readAllLines(file)); // a double's text tells it from every other
    }

    @Test
    void theWorkersCountEveryPrimeOnce() {
        assertEquals(List.of("workers took 100 tasks and found 78498 primes below 1000000"), run(MasterWorkers.class));
    }

    @Test
    void theSampleSortPassesItsOwnChecks() {
        assertEquals(List.of("4 ranks sorted 1000000 keys, and checked them"), run(SampleSort.class));
    }

    private static List<String> jacobiAlone(int side, int steps) {
        double[][] grid = new double[side + 2][side + 2];
        Arrays.fill(grid[0], 100);
        for (int step = 0; step < steps; step++) {
            double[][] old = Arrays.stream(grid).map(double[]::clone).toArray(double[][]::new);
            for (int y = 1; y <= side; y++) {
                for (int x = 1; x <= side; x++) {
                    grid[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
                }
            }
        }
        return Arrays.stream(grid, 1, side + 1).map(Arrays::toString).toList();
    }

    private List<String> run(Class<?> example, Object... args) {
        Path directory = temp.resolve("group");
        List<Child> ranks = new ArrayList<>();
        try {
            for (int rank = 0; rank < RANKS; rank++) {
                ProcessBuilder builder = new ProcessBuilder(Child.javaCommand(List.of(), example, args));
                builder.environment().put("PIGEONHOLE_GROUP", directory.toString());
                builder.environment().put("PIGEONHOLE_RANK", Integer.toString(rank));
                builder.environment().put("PIGEONHOLE_SIZE", Integer.toString(RANKS));
                ranks.add(Child.start(builder));
            }
            List<String> lines =
                    ranks.stream().flatMap(rank -> rank.awaitSuccess().stream()).toList();
            assertFalse(Files.exists(directory));
            return lines;
        } finally {
            ranks.forEach(Child::close);
        }
    }
}
