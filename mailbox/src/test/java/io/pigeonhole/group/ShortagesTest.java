package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortagesTest {
    private static final List<String> JVM =
            List.of("-XX:TieredStopAtLevel=1", "-Xmx12m", "-XX:+UseSerialGC", "-XX:-UseTLAB");

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"messages", "signals", "loss", "offer", "descriptors"})
    void aRankOutlastsAShortage(String part) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        command.addAll(Child.javaCommand(JVM, StarvedRanks.class, part, temp.resolve("group")));
        try (Child child = Child.start(new ProcessBuilder(command))) {
            assertTrue(child.awaitSuccess().contains("outlasted"));
        }
    }

    @Test
    void closeClosesEverythingAndReportsEveryError() {
        Path directory = temp.resolve("group");
        Group group = Group.join(directory, 0, 1);
        group.endpoint.resources.hold(() -> {
            throw new IOException("first");
        });
        group.endpoint.resources.hold(() -> {
            throw new InternalError("second");
        });
        group.endpoint.resources.hold(() -> {
            throw new IllegalStateException("third");
        });
        Throwable error = assertThrows(Throwable.class, group::close);
        assertFalse(Files.exists(directory));
        assertTrue(error.getMessage().endsWith("third"), error.getMessage());
        assertEquals(
                List.of("second", "first"),
                Stream.of(error.getCause().getSuppressed())
                        .map(Throwable::getMessage)
                        .toList());
    }
}
