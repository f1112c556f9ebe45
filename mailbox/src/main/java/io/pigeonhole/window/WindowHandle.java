package io.pigeonhole.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.window.OpenWindow;
import io.pigeonhole.layout.WindowState;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The address of a window, for {@link Window#open}. It names one registration of one file, and is worthless once that
 * owner has closed or died. It is no secret: the files' permissions decide who may use the window. Immutable.
 */
public final class WindowHandle {
    private static final String PREFIX = "window:";
    private static final String VERSION = "1";
    private static final int FIELDS = 5;
    private static final int CHECKSUM_DIGITS = 8;

    /** Room for the longest path that Linux takes, with every byte escaped. */
    private static final int MAX_LENGTH = 16 << 10;

    private final long id;
    private final long byteSize;
    private final Path path;

    WindowHandle(long id, long byteSize, Path path) {
        this.id = id;
        this.byteSize = byteSize;
        this.path = path;
    }

    /**
     * Reads what {@link #toString} wrote. White space around it and a byte order mark are ignored. No file is touched.
     *
     * @param text a handle's text
     * @return a handle equal to the one that was written
     * @throws MailboxException if the text is not a handle, or was cut short or changed
     */
    public static WindowHandle parse(String text) {
        checkLength(text.length());
        String handle = text.replace("\uFEFF", "").strip();
        if (!handle.startsWith(PREFIX)) {
            throw garbled("it does not start with '" + PREFIX + "'");
        }
        String body = handle.substring(0, handle.lastIndexOf(':') + 1);
        if (handle.length() != body.length() + CHECKSUM_DIGITS || !handle.endsWith(checksum(body))) {
            throw garbled("its checksum is wrong, so it was cut short or changed");
        }
        String[] fields = body.substring(PREFIX.length()).split(":", -1);
        if (!fields[0].equals(VERSION)) {
            throw new MailboxException("the window handle is not of format " + VERSION + "; upgrade Pigeonhole");
        }
        if (fields.length != FIELDS) {
            throw garbled("it has the wrong number of fields");
        }
        return of(fields[1], fields[2], fields[3]);
    }

    /**
     * Reads what {@link #toByteArray} wrote.
     *
     * @param bytes a handle's bytes, and nothing else
     * @return a handle equal to the one that was written
     * @throws MailboxException if the bytes are not a handle, or were cut short or changed
     */
    public static WindowHandle fromByteArray(byte[] bytes) {
        checkLength(bytes.length);
        return parse(new String(bytes, UTF_8));
    }

    /** {@return the handle as a message's payload: its text, in ASCII} */
    public byte[] toByteArray() {
        return toString().getBytes(UTF_8);
    }

    /**
     * The same window, for a process that has the directory of its file mounted at this path.
     *
     * @param directory where this process sees the directory
     * @return a handle with the new path
     */
    public WindowHandle inDirectory(Path directory) {
        return new WindowHandle(id, byteSize, directory.toAbsolutePath().resolve(path.getFileName()));
    }

    /** {@return the absolute path of the window's file} */
    public Path path() {
        return path;
    }

    /** {@return the size of the window in bytes} */
    public long byteSize() {
        return byteSize;
    }

    long id() {
        return id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WindowHandle that
                && id == that.id
                && byteSize == that.byteSize
                && path.equals(that.path);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, byteSize, path);
    }

    /** One word of ASCII that needs no quoting in a shell, JSON or CSV. */
    @Override
    public String toString() {
        String escaped = URLEncoder.encode(path.toString(), UTF_8)
                .replace("%2F", "/")
                .replace("+", "%20")
                .replace("*", "%2A");
        String body = PREFIX + VERSION + ':' + HexFormat.of().toHexDigits(id) + ':' + byteSize + ':' + escaped + ':';
        return body + checksum(body);
    }

    private static WindowHandle of(String idField, String sizeField, String pathField) {
        try {
            long id = HexFormat.fromHexDigitsToLong(idField);
            long byteSize = Long.parseLong(sizeField);
            Path path = Path.of(URLDecoder.decode(pathField, UTF_8));
            boolean namesFile = path.isAbsolute() && path.getNameCount() > 0;
            if (id == WindowState.REVOKED || byteSize < 0 || byteSize > OpenWindow.MAX_BYTES || !namesFile) {
                throw garbled("its id, size or path is impossible");
            }
            return new WindowHandle(id, byteSize, path);
        } catch (IllegalArgumentException e) {
            throw new MailboxException(
                    "the window handle has a malformed field, or a path that this locale cannot spell;"
                            + " pass on all of WindowHandle.toString(), and run in a UTF-8 locale",
                    e);
        }
    }

    private static String checksum(String body) {
        CRC32 crc = new CRC32();
        crc.update(body.getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    private static void checkLength(int length) {
        if (length > MAX_LENGTH) {
            throw garbled("it is longer than " + MAX_LENGTH + " characters");
        }
    }

    private static MailboxException garbled(String why) {
        return new MailboxException("not a window handle: " + why + "; pass on all of WindowHandle.toString()");
    }
}
