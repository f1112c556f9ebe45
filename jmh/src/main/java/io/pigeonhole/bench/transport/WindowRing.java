package io.pigeonhole.bench.transport;

import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.agrona.BitUtil;

/**
 * Put in place of send: a payload is put into the next cell of the receiver's window, and then its number into the
 * cell's last word. The receiver says how many it has read in a word after the cells.
 */
final class WindowRing implements Transport {
    private static final Check.Words<ByteBuffer> WORDS = ByteBuffer::getLong;

    @Override
    public List<Outlet> outlets(Link link) throws IOException {
        return List.of(new Cursor(Windows.open(link.site(), link.path()), link)::trySend);
    }

    @Override
    public Inlet inlet(Link link, Check check) throws IOException {
        Window window = Windows.own(link.site(), link.path(), link.ringBytes() + Long.BYTES);
        ByteBuffer view = window.view(0, link.ringBytes());
        Cursor cursor = new Cursor(window, link);
        return () -> cursor.poll(view, check);
    }

    private static final class Cursor {
        private final Window window;
        private final int bytes;
        private final int cellBytes;
        private final int cells;
        private final int readOffset;
        private int cell;
        private long count;
        private long limit;

        Cursor(Window window, Link link) {
            this.window = window;
            this.bytes = link.bytes();
            this.cellBytes = BitUtil.align(bytes + Long.BYTES, Payload.LINE);
            this.cells = link.ringBytes() / cellBytes;
            this.readOffset = link.ringBytes();
        }

        boolean trySend(Payload payload) {
            if (count == limit) {
                limit = window.getLongAcquire(readOffset) + cells;
                if (count == limit) {
                    return false;
                }
            }
            window.put(cell, payload.buffer, 0, bytes);
            window.putLongRelease(flagOffset(), count + 1);
            advance();
            return true;
        }

        int poll(ByteBuffer view, Check check) {
            int read = 0;
            while (read < POLL_LIMIT && window.getLongAcquire(flagOffset()) == count + 1) {
                check.message(WORDS, view, cell, bytes);
                advance();
                read++;
            }
            if (read > 0) {
                window.putLongRelease(readOffset, count);
            }
            return read;
        }

        private int flagOffset() {
            return cell + cellBytes - Long.BYTES;
        }

        private void advance() {
            count++;
            cell = cell + 2 * cellBytes > readOffset ? 0 : cell + cellBytes;
        }
    }
}
