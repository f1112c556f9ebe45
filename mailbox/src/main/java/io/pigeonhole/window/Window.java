package io.pigeonhole.window;

import static io.pigeonhole.internal.window.OpenWindow.MAX_BYTES;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.window.OpenWindow;
import io.pigeonhole.internal.window.Ownership;
import io.pigeonhole.internal.window.PeerRegistration;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A file's memory, which its owner exposes and other processes read and write directly. The owner takes no part, is not
 * told, and may be stopped.
 *
 * <pre>{@code
 * try (Window grid = Window.allocate(Path.of("/dev/shm/grid"), 1 << 20)) {
 *     sender.send(grid.handle().toByteArray());
 *     ...
 * }
 * try (Window grid = Window.open(WindowHandle.fromByteArray(message.toByteArray()))) {
 *     grid.put(64, row, 0, row.length);
 *     grid.putLongRelease(0, 1);
 * }
 * }</pre>
 *
 * Offsets in the window are always in bytes, counts are always in elements, and numbers are little-endian. When a put
 * returns, the data is in place: whoever sees this thread's next message, release store or atomic sees it all.
 *
 * <p>Every access checks first, and touches nothing if it throws: {@link IndexOutOfBoundsException} for a bad range,
 * {@link IllegalArgumentException} for a flag or atomic whose offset is not a multiple of 8,
 * {@link IllegalStateException} once this object is closed, and {@link WindowRevokedException} as soon as the owner has
 * closed, or about 100 ms after it has died. No access takes a lock, and only {@link #awaitFlag} makes a system call.
 */
public final class Window extends WindowAccess implements AutoCloseable {
    private final WindowHandle handle;

    private Window(OpenWindow opened) {
        super(opened);
        this.handle = new WindowHandle(registration.id, byteSize, opened.path());
    }

    private static Window of(OpenWindow opened) {
        try {
            return new Window(opened);
        } catch (OutOfMemoryError e) {
            opened.registration().undo();
            throw e;
        }
    }

    /**
     * Creates a file of zeros, private to this user and with all of its space reserved, and becomes its owner. The file
     * is best on a memory file system such as {@code /dev/shm}, and stays until it is {@linkplain #delete deleted}.
     *
     * @param file the file to create, with any missing directories
     * @param bytes from 0 to 16 TiB
     * @return the owner's window, which the caller closes
     * @throws IllegalArgumentException if the size is out of range
     * @throws MailboxException if the file exists, in which case it is left as it is, or if there is no room
     */
    public static Window allocate(Path file, long bytes) {
        if (bytes < 0 || bytes > MAX_BYTES) {
            throw new IllegalArgumentException("a window has from 0 to " + MAX_BYTES + " bytes, not " + bytes);
        }
        try {
            return of(Ownership.allocate(file, bytes));
        } catch (IOException e) {
            throw Failures.cannot("allocate the window", file, e);
        }
    }

    /**
     * Becomes the owner of an existing file, with its present length and contents: any regular file, or a window whose
     * owner has closed or died. Earlier handles go stale. Holes stay holes, so leave the file system room for them.
     *
     * @param file the file to expose
     * @return the owner's window, which the caller closes
     * @throws MailboxException if the file is missing, is not a regular file, or cannot be mapped
     * @throws MailboxBusyException if the file has a live owner
     */
    public static Window register(Path file) {
        try {
            return of(Ownership.register(file));
        } catch (IOException e) {
            throw Failures.cannot("register the window", file, e);
        }
    }

    /**
     * Opens a window as a peer, in any process, the owner's included.
     *
     * @param handle the owner's {@link #handle}
     * @return a peer's window, which the caller closes
     * @throws MailboxException if the window's files are damaged, or this user may not use them
     * @throws WindowRevokedException if the owner has closed or died, or the window is not at the handle's path
     */
    public static Window open(WindowHandle handle) {
        try {
            return of(PeerRegistration.open(handle.path(), handle.id(), handle.byteSize()));
        } catch (PeerRegistration.Ended e) {
            throw new WindowRevokedException(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw Failures.cannot("open the window", handle.path(), e);
        }
    }

    /**
     * Deletes a window's file, whether it was allocated or registered, and the files beside it. Peers need not close,
     * and views keep their contents, so the memory returns once the collector has unmapped it in each process.
     *
     * @param file the window's data file
     * @return false if there was no such file
     * @throws MailboxBusyException if it has a live owner, this process included
     * @throws MailboxException if the file has never been a window, in which case it stays
     */
    public static boolean delete(Path file) {
        try {
            return Ownership.delete(file);
        } catch (IOException e) {
            throw Failures.cannot("delete the window", file, e);
        }
    }

    /** {@return the address by which others open this window} */
    public WindowHandle handle() {
        return handle;
    }

    /** {@return the size in bytes} */
    public long byteSize() {
        return byteSize;
    }

    /**
     * Whether {@link #close} has been called on this object. Any thread may ask, and it makes no system call.
     *
     * @return false for an open window, even one whose owner has gone: {@link #isLive} tells that
     */
    public boolean isClosed() {
        return segments == null;
    }

    /**
     * {@return whether this object is open and the owner is alive and has not closed, right now} This makes system
     * calls.
     */
    public boolean isLive() {
        registration.patrol();
        return segments != null && registration.stands();
    }

    /**
     * Closes this object, from any thread; the owner's also revokes the handle, for every peer. The file and its
     * contents stay. An access that has already begun runs to its end.
     */
    @Override
    public void close() {
        segments = null;
        registration.release();
    }

    @Override
    public String toString() {
        return "the window " + handle.path();
    }
}
