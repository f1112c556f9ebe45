package io.pigeonhole.bench.worker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A lane's directory, this process's rank in it, and a place to meet the other ranks. Rank 0 leads. */
public final class Site {
    private static final String NOTE = "note";

    public final Path directory;
    public final int rank;
    public final int ranks;
    private final SharedWords arrivals;

    public Site(Path directory, int rank, int ranks) throws IOException {
        this.directory = Files.createDirectories(directory);
        this.rank = rank;
        this.ranks = ranks;
        this.arrivals = new SharedWords(directory.resolve("arrivals"));
    }

    public boolean leads() {
        return rank == 0;
    }

    /** Tells the report a setting that only this process can see. */
    public void note(String sentence) {
        try {
            Files.writeString(directory.resolve(NOTE), sentence);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What the lane with this number noted, once it is open. */
    public static Optional<String> noteOf(Path lanes, int number) throws IOException {
        Path file = directoryOf(lanes, number).resolve(NOTE);
        return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
    }

    static Path directoryOf(Path lanes, int number) {
        return lanes.resolve("lane" + number);
    }

    /** Whether another rank is waiting in {@link #meet}. */
    public boolean hasOtherArrived() {
        return arrivals.getAcquire(0) % ranks != 0;
    }

    /** Waits for every rank, without sleeping: a hypervisor may move a core that goes idle. */
    @SuppressWarnings("ThreadPriorityCheck")
    public void meet() {
        long all = (arrivals.getAndIncrement(0) / ranks + 1) * ranks;
        while (arrivals.getAcquire(0) < all) {
            Thread.yield();
        }
    }
}
