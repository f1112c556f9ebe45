package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Allocates a window on every rank and opens them all. It succeeds on every rank or on none. */
final class WindowExchange {
    private static final int FAILED = -1;
    private static final int MAX_HANDLE_BYTES = 1 << 16;

    private final Collectives collectives;
    private final Endpoint endpoint;
    private final Path file;
    private final List<Window> opened = new ArrayList<>();
    private final WindowSet result;
    private @Nullable RuntimeException failure;

    WindowExchange(Collectives collectives, Endpoint endpoint, int attempt, int serial) {
        this.collectives = collectives;
        this.endpoint = endpoint;
        this.file = endpoint.file("window-" + attempt);
        this.result = new WindowSet(collectives, serial, file, opened);
    }

    List<Window> allocate(long bytes) {
        Window own = null;
        try {
            try {
                own = Window.allocate(file, bytes);
            } catch (RuntimeException e) {
                failure = e;
            }
            exchange(own);
            endpoint.holdWindows(opened);
            return result;
        } catch (RuntimeException | Error e) {
            try (Window unused = own) {
                opened.forEach(Window::close);
            } finally {
                if (e instanceof Error) {
                    collectives.giveUp(e); // the others cannot know of it
                }
            }
            if (own != null) {
                Window.delete(file);
            }
            throw e;
        }
    }

    private void exchange(@Nullable Window own) {
        byte[] ownHandle = own == null ? Bytes.NONE : own.handle().toByteArray();
        agree(Signature.ALLOCATE_WINDOWS, ownHandle.length, "allocate its window");
        for (int rank = 0; rank < endpoint.size; rank++) {
            boolean mine = rank == endpoint.rank;
            byte[] handle = mine ? ownHandle : new byte[(int) endpoint.barrier.valueOf(rank)];
            collectives.spread(rank, handle, 0, handle.length);
            try {
                opened.add(
                        mine
                                ? Objects.requireNonNull(own)
                                : Window.open(WindowHandle.fromByteArray(handle)
                                        .inDirectory(endpoint.resources.directory.path)));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        agree(Signature.BARRIER, 0, "open the others' windows");
    }

    private void agree(long signature, int handleBytes, String step) {
        collectives.meet(signature, failure == null ? handleBytes : FAILED);
        if (failure != null) {
            throw failure;
        }
        for (int rank = 0; rank < endpoint.size; rank++) {
            long value = endpoint.barrier.valueOf(rank);
            if (value < 0 || value > MAX_HANDLE_BYTES) {
                throw new MailboxException("rank " + rank + " could not " + step + "; its own error says why");
            }
        }
    }
}
