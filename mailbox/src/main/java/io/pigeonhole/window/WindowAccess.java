package io.pigeonhole.window;

import static io.pigeonhole.internal.window.Segments.indexOf;
import static io.pigeonhole.internal.window.Segments.within;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.window.Copy;
import io.pigeonhole.internal.window.OpenWindow;
import io.pigeonhole.internal.window.Registration;
import io.pigeonhole.internal.window.Segments;
import io.pigeonhole.layout.AtomicSum;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The half of {@link Window} that reads and writes its memory. No method here is final, so the compiler declares each
 * again in {@code Window}, where reflection can call it.
 */
abstract sealed class WindowAccess permits Window {
    final long byteSize;
    final Registration registration;

    /** Null once closed, so that the collector can unmap the memory even if this object is kept. */
    volatile Region @Nullable [] segments;

    WindowAccess(OpenWindow opened) {
        this.byteSize = opened.byteSize();
        this.registration = opened.registration();
        this.segments = opened.segments();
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

    /** As {@link #put(long, byte[], int, int)}, from a buffer that does not overlap the range. Its position is ignored. */
    public void put(long byteOffset, ByteBuffer src, int from, int count) {
        if (count <= Copy.PART_BYTES) {
            Objects.checkFromIndexSize(from, count, src.limit());
            memoryOf(byteOffset, count).putBytes(within(byteOffset), src, from, count);
        } else {
            copy(Copy.PUT, byteOffset, src, src.limit(), from, count, Byte.BYTES);
        }
    }

    /** As {@link #put(long, byte[], int, int)}, for {@code count} longs. */
    public void put(long byteOffset, long[] src, int from, int count) {
        copy(Copy.PUT, byteOffset, src, src.length, from, count, Long.BYTES);
    }

    /** As {@link #put(long, byte[], int, int)}, for {@code count} doubles, bit for bit. */
    public void put(long byteOffset, double[] src, int from, int count) {
        copy(Copy.PUT, byteOffset, src, src.length, from, count, Double.BYTES);
    }

    /** As {@link #put(long, byte[], int, int)}, for elements of any type. */
    public void put(long byteOffset, Elements src) {
        copy(Copy.PUT, byteOffset, src);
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

    /** As {@link #get(long, byte[], int, int)}, to a buffer that does not overlap the range. Its position is ignored. */
    public void get(long byteOffset, ByteBuffer dst, int from, int count) {
        if (count <= Copy.PART_BYTES) {
            Objects.checkFromIndexSize(from, count, dst.limit());
            memoryOf(byteOffset, count).getBytes(within(byteOffset), dst, from, count);
        } else {
            copy(Copy.GET, byteOffset, dst, dst.limit(), from, count, Byte.BYTES);
        }
    }

    /** As {@link #get(long, byte[], int, int)}, for {@code count} longs. */
    public void get(long byteOffset, long[] dst, int from, int count) {
        copy(Copy.GET, byteOffset, dst, dst.length, from, count, Long.BYTES);
    }

    /** As {@link #get(long, byte[], int, int)}, for {@code count} doubles. */
    public void get(long byteOffset, double[] dst, int from, int count) {
        copy(Copy.GET, byteOffset, dst, dst.length, from, count, Double.BYTES);
    }

    /** As {@link #get(long, byte[], int, int)}, for elements of any type. */
    public void get(long byteOffset, Elements dst) {
        copy(Copy.GET, byteOffset, dst);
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
        Region[] mapped = enter(byteOffset, byteCount);
        if (byteCount > Segments.STRIDE) {
            throw new IllegalArgumentException(
                    "a view has at most " + Segments.STRIDE + " bytes, not " + byteCount + "; take several");
        }
        return mapped[indexOf(byteOffset)].view(within(byteOffset), byteCount);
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
     * Puts data and then sets a flag, so that whoever sees the flag sees all of the data.
     *
     * @param byteOffset where the data starts in the window
     * @param src the data
     * @param flagOffset where the flag lies, a multiple of 8
     * @param flag the value to store in it
     * @throws IndexOutOfBoundsException if the data or the flag is not within the window; neither is written
     * @throws IllegalArgumentException if the flag's offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void putThenFlag(long byteOffset, Elements src, long flagOffset, long flag) {
        Region memory = memoryOfWord(flagOffset);
        put(byteOffset, src);
        memory.putLongRelease(within(flagOffset), flag); // [window-flag] release
    }

    /**
     * Waits until a flag is at least a value. Later gets see all that its writer put before setting it. After a brief
     * spin it naps, for an eighth of the time waited so far and at most 10 ms, so a long wait costs next to nothing.
     *
     * @param byteOffset where the long lies, a multiple of 8
     * @param atLeast the lowest value that ends the wait, compared as a signed number
     * @param timeout how long to wait
     * @return the value that it saw
     * @throws MailboxTimeoutException if the time is up
     * @throws MailboxException if the thread is interrupted
     * @throws IndexOutOfBoundsException if the long is not within the window
     * @throws IllegalArgumentException if the offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public long awaitFlag(long byteOffset, long atLeast, Duration timeout) {
        long nanos = Backoff.nanos(timeout);
        long flag = getLongAcquire(byteOffset);
        for (long start = System.nanoTime(); flag < atLeast; flag = getLongAcquire(byteOffset)) {
            if (!Backoff.pause(System.nanoTime() - start, nanos, this)) {
                throw new MailboxTimeoutException("waited " + nanos / Backoff.MILLISECOND + " ms for the flag at byte "
                        + byteOffset + " of " + this + " to reach " + atLeast + ", and it is " + flag);
            }
        }
        return flag;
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
     * Atomically swaps a long. Ordered like a volatile access.
     *
     * @param byteOffset where the long lies, a multiple of 8
     * @param value the value to store
     * @return its earlier value
     * @throws IndexOutOfBoundsException if the long is not within the window
     * @throws IllegalArgumentException if the offset is not a multiple of 8
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public long getAndSetLong(long byteOffset, long value) {
        return memoryOfWord(byteOffset).getAndSetLong(within(byteOffset), value); // [window-atomic] release and acquire
    }

    /**
     * Adds each element to the one at its place in the window. Each addition is atomic, though the call as a whole is
     * not, so any number of processes may accumulate into one range at once. Floating-point sums depend on their order.
     *
     * @param byteOffset where the range starts in the window, a multiple of the size of an element
     * @param addends ints, longs, floats or doubles
     * @throws IndexOutOfBoundsException if the range is not within the window
     * @throws IllegalArgumentException if the elements are bytes, or the offset is not a multiple of their size
     * @throws IllegalStateException if this object is closed
     * @throws WindowRevokedException if the owner has closed or died
     */
    public void accumulate(long byteOffset, Elements addends) {
        int size = addends.elementBytes();
        Region[] mapped = enter(byteOffset, (long) addends.count() * size);
        if (size == Byte.BYTES) {
            throw new IllegalArgumentException("bytes cannot be accumulated; use ints, longs, floats or doubles");
        }
        checkAligned(byteOffset, size);
        for (int i = 0; i < addends.count(); i++, byteOffset += size) {
            Region memory = mapped[indexOf(byteOffset)];
            // [window-atomic] release and acquire
            AtomicSum.add(memory, within(byteOffset), addends.array(), addends.offset() + i);
        }
    }

    /** Each caller passes constants and an exact type, so the JIT keeps only that caller's branch of the copy. */
    private void copy(Copy way, long byteOffset, Object local, int length, int from, int count, int elementBytes) {
        Objects.checkFromIndexSize(from, count, length);
        long bytes = (long) count * elementBytes;
        way.run(enter(byteOffset, bytes), byteOffset, local, (long) from * elementBytes, bytes);
    }

    private void copy(Copy way, long byteOffset, Elements local) {
        long size = local.elementBytes();
        long bytes = local.count() * size;
        way.run(enter(byteOffset, bytes), byteOffset, local.array(), local.offset() * size, bytes);
    }

    /** A copy of bytes in one part goes straight to this. For a few bytes, {@link #copy} takes a third longer. */
    private Region memoryOf(long byteOffset, int byteCount) {
        return enter(byteOffset, byteCount)[indexOf(byteOffset)];
    }

    private Region memoryOfWord(long byteOffset) {
        Region[] mapped = enter(byteOffset, Long.BYTES);
        checkAligned(byteOffset, Long.BYTES);
        return mapped[indexOf(byteOffset)];
    }

    private static void checkAligned(long byteOffset, int size) {
        if ((byteOffset & (size - 1)) != 0) {
            throw new IllegalArgumentException(
                    "a flag or atomic needs a byte offset that is a multiple of " + size + ", not " + byteOffset);
        }
    }

    private Region[] enter(long byteOffset, long byteCount) {
        Region[] mapped = segments;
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
