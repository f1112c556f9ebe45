package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.layout.CollectiveMemory;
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

    private final Steps steps;
    private final Endpoint endpoint;
    private final Path file;
    private final List<Window> opened = new ArrayList<>();
    private final WindowSet result;
    private @Nullable RuntimeException failure;

    WindowExchange(Steps steps, Endpoint endpoint, int attempt, int serial) {
        this.steps = steps;
        this.endpoint = endpoint;
        this.file = endpoint.file("window-" + attempt);
        this.result = new WindowSet(endpoint, serial, file, opened);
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
            }
            if (own != null) {
                Window.delete(file);
            }
            throw e;
        }
    }

    private void exchange(@Nullable Window own) {
        byte[] ownHandle = own == null ? Bytes.NONE : own.handle().toByteArray();
        steps.expect(CollectiveMemory.MIN_STAGING_BYTES);
        steps.write(0, ownHandle, 0, ownHandle.length);
        agree(Signature.ALLOCATE_WINDOWS, ownHandle.length, "allocate its window");
        for (int rank = 0; rank < endpoint.size; rank++) {
            boolean mine = rank == endpoint.rank;
            byte[] handle = new byte[(int) steps.valueOf(rank)];
            steps.read(rank, 0, handle, 0, handle.length);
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
        steps.meet(signature, failure == null ? handleBytes : FAILED);
        if (failure != null) {
            steps.failTogether();
            throw failure;
        }
        for (int rank = 0; rank < endpoint.size; rank++) {
            long value = steps.valueOf(rank);
            if (value < 0 || value > CollectiveMemory.MIN_STAGING_BYTES) {
                steps.failTogether();
                throw new MailboxException("rank " + rank + " could not " + step + "; its own error says why");
            }
        }
    }
}
