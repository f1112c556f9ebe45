package io.pigeonhole.internal.files;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;

/**
 * A file that has another name until it is whole, so that a creator who is killed or stopped leaves nothing that looks
 * finished, and holds nobody up. Closing removes the draft's name, whether or not the file was put in place.
 */
public final class Draft implements AutoCloseable {
    public final Path path;

    public Draft(Path path) {
        this.path = path;
    }

    /** Creates it private and sparse. Only the first {@code allocatedBytes} may be touched until more is allocated. */
    public MappedFile create(long bytes, long allocatedBytes) throws IOException {
        Host.platform().finishDeletes();
        FileAccess.createPrivateFile(path);
        MappedFile created = MappedFile.at(path);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(bytes);
        }
        created.allocate(0, allocatedBytes);
        return created;
    }

    /**
     * Puts it in place.
     *
     * @throws FileAlreadyExistsException if another creator came first
     */
    public void linkAs(Path target) throws IOException {
        Host.platform().putInPlace(path, target);
    }

    /** Puts it in the place of an existing file, with that file's permissions. */
    public void replace(Path target) throws IOException {
        FileAccess.copy(target, path);
        Host.platform().replace(path, target);
    }

    @Override
    public void close() throws IOException {
        Host.platform().delete(path);
    }
}
