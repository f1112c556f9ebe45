package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** The windows of one allocation, by rank, with what freeing them needs to know. */
final class WindowSet extends AbstractList<Window> implements RandomAccess {
    final Endpoint owner;

    /** How many allocations succeeded before this one, which is the same on every rank. */
    final int serial;

    private final Path ownFile;
    private final List<Window> windows;

    WindowSet(Endpoint owner, int serial, Path ownFile, List<Window> windows) {
        this.owner = owner;
        this.serial = serial;
        this.ownFile = ownFile;
        this.windows = windows;
    }

    /** Deletes this rank's window and returns its memory. Every rank has closed it, and is done with its views. */
    void discardOwn() {
        try {
            MappedFile.deleteAndEmpty(ownFile);
        } catch (IOException e) {
            throw Failures.cannot("free the window", ownFile, e);
        }
        Window.delete(ownFile);
    }

    @Override
    public Window get(int rank) {
        return windows.get(rank);
    }

    @Override
    public int size() {
        return windows.size();
    }
}
