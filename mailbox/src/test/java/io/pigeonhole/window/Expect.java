package io.pigeonhole.window;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** What the tests of windows share. */
final class Expect {
    private Expect() {}

    static void error(Class<? extends RuntimeException> type, String words, Executable call) {
        contains(words, assertThrows(type, call).getMessage());
    }

    static void contains(String words, String text) {
        assertTrue(text.contains(words), () -> "'" + words + "' is not in: " + text);
    }

    static void putText(Window window, long byteOffset, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        window.put(byteOffset, bytes, 0, bytes.length);
    }

    static String getText(Window window, long byteOffset, int count) {
        byte[] bytes = new byte[count];
        window.get(byteOffset, bytes, 0, count);
        return new String(bytes, UTF_8);
    }

    /** Reads through the file, which shares no code with a window. */
    static byte[] readFile(Path path, long offset, int count) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            byte[] bytes = new byte[count];
            file.seek(offset);
            file.readFully(bytes);
            return bytes;
        }
    }

    static Path setLength(Path path, long bytes) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(bytes);
        }
        return path;
    }
}
