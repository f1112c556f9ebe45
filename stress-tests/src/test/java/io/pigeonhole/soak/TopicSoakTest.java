package io.pigeonhole.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicSoakTest {
    @Test
    void aShortSoakIsCleanAndLeavesNothingBehind(@TempDir Path directory) {
        ProcessBuilder builder = new ProcessBuilder(
                Child.javaCommand(List.of(), Soak.class, "--seed", 1, "--kills", 8, "--published", 500_000));
        builder.environment().put("PIGEONHOLE_DIR", directory.toString());
        try (Child soak = Child.start(builder)) {
            String audit = soak.awaitLine("published ");
            assertTrue(
                    audit.matches("([0-9,]+); lossless handled \\1, .*lossy received [1-9].*latest received [1-9].*"),
                    audit);
            soak.awaitSuccess();
        }
        assertEquals(List.of(), List.of(directory.toFile().list()));
    }
}
