package io.pigeonhole.cli.mailbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.cli.mailbox.LineReader.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {1 << 10, 64 << 10, 256 << 10})
    void returnsEveryLineUpToTheLimitHoweverTheBytesArrive(int limit) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            int[] lengths = {0, 1, random.nextInt(limit), limit - 1, limit};
            lines.add(String.valueOf((char) ('a' + i)).repeat(lengths[random.nextInt(lengths.length)]));
        }
        lines.add("z".repeat(limit));

        for (String ending : List.of("", "\n")) {
            LineReader reader = new LineReader(inPieces(String.join("\n", lines) + ending), limit);
            for (String line : lines) {
                assertEquals(Result.LINE, reader.next());
                assertEquals(line, new String(reader.buffer(), reader.offset(), reader.length(), ISO_8859_1));
            }
            assertEquals(Result.END, reader.next());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1 << 10, 64 << 10, 256 << 10})
    void refusesOneByteMore(int limit) throws IOException {
        for (String ending : List.of("", "\n")) {
            assertEquals(Result.TOO_LONG, new LineReader(inPieces("x".repeat(limit + 1) + ending), limit).next());
        }
    }

    private InputStream inPieces(String text) {
        return new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, 1 + random.nextInt(length));
            }
        };
    }
}
