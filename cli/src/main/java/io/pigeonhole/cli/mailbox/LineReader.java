package io.pigeonhole.cli.mailbox;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Splits a stream at each line feed, as bytes. It never holds much more than the longest line allowed. */
final class LineReader {
    enum Result {
        LINE,
        TOO_LONG,
        END
    }

    private static final int FIRST_BUFFER_BYTES = 64 << 10;

    private final InputStream in;
    private final int maxLength;
    private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
    private int start;
    private int end;
    private int nextStart;
    private int filled;
    private boolean exhausted;

    LineReader(InputStream in, int maxLength) {
        this.in = in;
        this.maxLength = maxLength;
    }

    /** Returns a line as soon as it has ended, so that a slow source is passed on as it comes. */
    Result next() throws IOException {
        start = nextStart;
        end = start;
        while (true) {
            while (end < filled && buffer[end] != '\n') {
                end++;
            }
            if (length() > maxLength) {
                return Result.TOO_LONG;
            } else if (end < filled) {
                nextStart = end + 1;
                return Result.LINE;
            } else if (exhausted) {
                nextStart = end;
                return length() > 0 ? Result.LINE : Result.END;
            }
            fill();
        }
    }

    byte[] buffer() {
        return buffer;
    }

    int offset() {
        return start;
    }

    int length() {
        return end - start;
    }

    private void fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, length());
            end -= start;
            filled = end;
            start = 0;
        } else if (filled == buffer.length) {
            int doubled = 2 * buffer.length;
            buffer = Arrays.copyOf(buffer, doubled < maxLength ? doubled : maxLength + 1);
        }
        int read = in.read(buffer, filled, Math.min(FIRST_BUFFER_BYTES, buffer.length - filled));
        exhausted = read < 0;
        filled += Math.max(0, read);
    }
}
