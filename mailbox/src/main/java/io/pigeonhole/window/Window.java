package io.pigeonhole.window;

import static io.pigeonhole.internal.window.OpenWindow.MAX_BYTES;
import static io.pigeonhole.internal.window.Segment.indexOf;
import static io.pigeonhole.internal.window.Segment.within;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.window.Copy;
import io.pigeonhole.internal.window.OpenWindow;
import io.pigeonhole.internal.window.Ownership;
import io.pigeonhole.internal.window.PeerRegistration;
import io.pigeonhole.internal.window.Registration;
import io.pigeonhole.internal.window.Segment;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
 * closed, or about 100 ms after it has died. No access takes a lock or makes a system call.
 */
public final class Window implements AutoCloseable {

    private final WindowHandle handle;
    private final long byteSize;
    private final Registration registration;

    /** Null once closed, so that the collector can unmap the memory even if this object is kept. */
    private volatile Segment @Nullable [] segments;

    private Window(OpenWindow opened) {
        this.byteSize = opened.byteSize();
        this.registration = opened.registration();
        this.segments = opened.segments();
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
     * Copies {@code count} bytes into the window, starting with {@code src[from]}.
     *
     * @param byteOffset where the range starts in the window
     * @param src the source
     * @param from the first index in {@code src}
     * @param count how many bytes to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void put(long byteOffset, byte[] src, int from, int count) {
        if (count <= Copy.PART_BYTES) {
            Objects.checkFromIndexSize(from, count, src.length);
            memoryOf(byteOffset, count).putBytes(within(byteOffset), src, from, count);
        } else {
            copy(Copy.PUT, byteOffset, src, src.length, from, count, Byte.BYTES);
        }
    }

    /**
     * Copies from an absolute index of a buffer, whose position is neither used nor moved. The ranges must not overlap.
     *
     * @param byteOffset where the range starts in the window
     * @param src the source
     * @param from the first index in {@code src}
     * @param count how many bytes to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void put(long byteOffset, ByteBuffer src, int from, int count) {
        if (count <= Copy.PART_BYTES) {
            Objects.checkFromIndexSize(from, count, src.limit());
            memoryOf(byteOffset, count).putBytes(within(byteOffset), src, from, count);
        } else {
            copy(Copy.PUT, byteOffset, src, src.limit(), from, count, Byte.BYTES);
        }
    }

    /**
     * Copies {@code count} longs into the window, starting with {@code src[from]}.
     *
     * @param byteOffset where the range starts in the window
     * @param src the source
     * @param from the first index in {@code src}
     * @param count how many longs to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void put(long byteOffset, long[] src, int from, int count) {
        copy(Copy.PUT, byteOffset, src, src.length, from, count, Long.BYTES);
    }

    /**
     * Copies {@code count} doubles into the window, bit for bit, starting with {@code src[from]}.
     *
     * @param byteOffset where the range starts in the window
     * @param src the source
     * @param from the first index in {@code src}
     * @param count how many doubles to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void put(long byteOffset, double[] src, int from, int count) {
        copy(Copy.PUT, byteOffset, src, src.length, from, count, Double.BYTES);
    }

    /**
     * Copies {@code count} bytes out of the window, to {@code dst[from]} and on.
     *
     * @param byteOffset where the range starts in the window
     * @param dst the destination
     * @param from the first index in {@code dst}
     * @param count how many bytes to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void get(long byteOffset, byte[] dst, int from, int count) {
        if (count <= Copy.PART_BYTES) {
            Objects.checkFromIndexSize(from, count, dst.length);
            memoryOf(byteOffset, count).getBytes(within(byteOffset), dst, from, count);
        } else {
            copy(Copy.GET, byteOffset, dst, dst.length, from, count, Byte.BYTES);
        }
    }

    /**
     * Copies to an absolute index of a buffer, whose position is neither used nor moved. The ranges must not overlap.
     *
     * @param byteOffset where the range starts in the window
     * @param dst the destination
     * @param from the first index in {@code dst}
     * @param count how many bytes to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void get(long byteOffset, ByteBuffer dst, int from, int count) {
        if (count <= Copy.PART_BYTES) {
            Objects.checkFromIndexSize(from, count, dst.limit());
            memoryOf(byteOffset, count).getBytes(within(byteOffset), dst, from, count);
        } else {
            copy(Copy.GET, byteOffset, dst, dst.limit(), from, count, Byte.BYTES);
        }
    }

    /**
     * Copies {@code count} longs out of the window, to {@code dst[from]} and on.
     *
     * @param byteOffset where the range starts in the window
     * @param dst the destination
     * @param from the first index in {@code dst}
     * @param count how many longs to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void get(long byteOffset, long[] dst, int from, int count) {
        copy(Copy.GET, byteOffset, dst, dst.length, from, count, Long.BYTES);
    }

    /**
     * Copies {@code count} doubles out of the window, to {@code dst[from]} and on.
     *
     * @param byteOffset where the range starts in the window
     * @param dst the destination
     * @param from the first index in {@code dst}
     * @param count how many doubles to copy
     * @throws IndexOutOfBoundsException if either range is out of bounds
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void get(long byteOffset, double[] dst, int from, int count) {
        copy(Copy.GET, byteOffset, dst, dst.length, from, count, Double.BYTES);
    }

    /**
     * A new little-endian buffer over up to 1 GiB of the window, in place. Only this call is checked: the buffer goes on
     * reading and writing the file after the window is closed or revoked.
     *
     * @param byteOffset where the range starts in the window
     * @param byteCount the length of the range
     * @return a buffer whose index 0 is at the offset
     * @throws IndexOutOfBoundsException if the range is not within the window
     * @throws IllegalArgumentException if the range is longer than 1 GiB
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public ByteBuffer view(long byteOffset, int byteCount) {
        Segment[] mapped = enter(byteOffset, byteCount);
        if (byteCount > Segment.STRIDE) {
            throw new IllegalArgumentException(
                    "a view has at most " + Segment.STRIDE + " bytes, not " + byteCount + "; take several");
        }
        return mapped[indexOf(byteOffset)].memory.view(within(byteOffset), byteCount);
    }

    /**
     * Sets a flag. Whoever reads the value by {@link #getLongAcquire} sees all that this thread put before.
     *
     * @param byteOffset where the long lies, a multiple of 8
     * @param value the value to store
     * @throws IndexOutOfBoundsException if the long is not within the window
     * @throws IllegalArgumentException if the offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void putLongRelease(long byteOffset, long value) {
        memoryOfWord(byteOffset).putLongRelease(within(byteOffset), value); // [window-flag] release
    }

    /**
     * Polls a flag. Later gets see all that its writer put before setting it.
     *
     * @param byteOffset where the long lies, a multiple of 8
     * @return the long's value
     * @throws IndexOutOfBoundsException if the long is not within the window
     * @throws IllegalArgumentException if the offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public long getLongAcquire(long byteOffset) {
        return memoryOfWord(byteOffset).getLongAcquire(within(byteOffset)); // [window-flag] acquire
    }

    /**
     * Atomically replaces a long if it is as expected. Ordered like a volatile access.
     *
     * @param byteOffset where the long lies, a multiple of 8
     * @param expected the value that it must have
     * @param value the value to store
     * @return whether it was replaced
     * @throws IndexOutOfBoundsException if the long is not within the window
     * @throws IllegalArgumentException if the offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public boolean compareAndSetLong(long byteOffset, long expected, long value) {
        // [window-atomic] release and acquire
        return memoryOfWord(byteOffset).compareAndSetLong(within(byteOffset), expected, value);
    }

    /**
     * Atomically adds to a long. Ordered like a volatile access.
     *
     * @param byteOffset where the long lies, a multiple of 8
     * @param delta what to add
     * @return its earlier value
     * @throws IndexOutOfBoundsException if the long is not within the window
     * @throws IllegalArgumentException if the offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public long getAndAddLong(long byteOffset, long delta) {
        return memoryOfWord(byteOffset).getAndAddLong(within(byteOffset), delta); // [window-atomic] release and acquire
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

    /** Each caller passes constants and an exact type, so the JIT keeps only that caller's branch of the copy. */
    private void copy(Copy way, long byteOffset, Object local, int length, int from, int count, int elementBytes) {
        Objects.checkFromIndexSize(from, count, length);
        way.run(enter(byteOffset, (long) count * elementBytes), byteOffset, local, from, count, elementBytes);
    }

    /** A copy of bytes in one part goes straight to this. For a few bytes, {@link #copy} takes a third longer. */
    private Region memoryOf(long byteOffset, int byteCount) {
        return enter(byteOffset, byteCount)[indexOf(byteOffset)].memory;
    }

    private Region memoryOfWord(long byteOffset) {
        Segment[] mapped = enter(byteOffset, Long.BYTES);
        if ((byteOffset & (Long.BYTES - 1)) != 0) {
            throw new IllegalArgumentException(
                    "a flag or atomic needs a byte offset that is a multiple of 8, not " + byteOffset);
        }
        return mapped[indexOf(byteOffset)].memory;
    }

    private Segment[] enter(long byteOffset, long byteCount) {
        Segment[] mapped = segments;
        if (mapped == null || !registration.stands()) {
            throw ended();
        }
        if ((byteOffset | byteCount) < 0 || byteCount > byteSize - byteOffset) {
            throw outOfBounds(byteOffset, byteCount);
        }
        return mapped;
    }

    private RuntimeException ended() {
        return segments == null
                ? new IllegalStateException(this + " is closed")
                : new WindowRevokedException(this + " " + registration.whyEnded());
    }

    private IndexOutOfBoundsException outOfBounds(long byteOffset, long byteCount) {
        return new IndexOutOfBoundsException(
                byteCount + " bytes at byte offset " + byteOffset + " are not within the " + byteSize + " of " + this);
    }
}
