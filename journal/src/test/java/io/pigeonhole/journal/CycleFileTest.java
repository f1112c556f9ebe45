package io.pigeonhole.journal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CycleFileTest {
    @Test
    void whatADeadRecorderLeftOfItsLastExcerptIsCleared(@TempDir Path directory) throws IOException {
        int end = (17 << 20) + 100;
        byte[] bytes = new byte[end + Excerpt.MAX_PAYLOAD];
        Arrays.fill(bytes, (byte) 1);
        Path path = Files.write(directory.resolve("day"), bytes);
        try (CycleFile file = new CycleFile(directory, path.toFile(), end)) {
            file.reserve(bytes.length);
        }
        Arrays.fill(bytes, end, bytes.length, (byte) 0);
        assertArrayEquals(bytes, Arrays.copyOf(Files.readAllBytes(path), bytes.length));
    }
}
