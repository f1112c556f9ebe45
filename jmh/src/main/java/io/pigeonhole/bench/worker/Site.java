package io.pigeonhole.bench.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A lane's directory, this process's rank in it, and a place to meet the other ranks. Rank 0 leads. */
public final class Site {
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

    /** Waits for every rank, without sleeping: a hypervisor may move a core that goes idle. */
    @SuppressWarnings("ThreadPriorityCheck")
    public void meet() {
        long all = (arrivals.getAndIncrement(0) / ranks + 1) * ranks;
        while (arrivals.getAcquire(0) < all) {
            Thread.yield();
        }
    }
}
