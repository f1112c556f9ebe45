package io.pigeonhole.internal.group.membership;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Draft;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.CollectiveMemory;
import java.io.IOException;
import java.nio.file.Path;

/**
 * One rank's hold on the memory of a group's collectives. Rank 0 creates the file before any other looks for it. The
 * last rank to close it deletes it, and returns its memory.
 */
public final class CollectiveFile implements AutoCloseable {
    public static final String SUFFIX = "collectives";

    public final CollectiveMemory memory;
    private final Path path;
    private boolean closed;

    private CollectiveFile(Path path, CollectiveMemory memory) {
        this.path = path;
        this.memory = memory;
        memory.addUsers(1);
    }

    public static CollectiveFile create(Path path, int ranks, int joinedRanks) throws IOException {
        int staging = CollectiveMemory.stagingBytes(joinedRanks);
        int bytes = CollectiveMemory.bytes(ranks, staging);
        try (Draft draft = new Draft(path.resolveSibling(path.getFileName() + "-draft"))) {
            draft.create(bytes, bytes);
            draft.linkAs(path);
        }
        CollectiveMemory memory = new CollectiveMemory(MappedFile.at(path).map(0, bytes), ranks, staging);
        memory.format();
        return new CollectiveFile(path, memory);
    }

    public static CollectiveFile open(Path path, int ranks, int joinedRanks) throws IOException {
        MappedFile file = MappedFile.at(path);
        int staging = CollectiveMemory.stagingBytes(joinedRanks);
        CollectiveMemory memory =
                new CollectiveMemory(file.map(0, CollectiveMemory.bytes(ranks, staging)), ranks, staging);
        if (!memory.isFormatted()) {
            throw new MailboxException(path + " is damaged; start all ranks again");
        }
        file.requireReadable(CollectiveMemory.PREAMBLE, memory.region);
        return new CollectiveFile(path, memory);
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            if (memory.addUsers(-1) == 0) {
                MappedFile.deleteAndEmpty(path);
            }
        }
    }
}
