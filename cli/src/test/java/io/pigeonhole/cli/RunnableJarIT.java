package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The shaded jar, copied elsewhere and run with no JVM flag. */
class RunnableJarIT extends CommandFixture {
    @BeforeEach
    void copyTheJar() throws IOException {
        Files.copy(Path.of("target/pigeonhole.jar"), temp.resolve("a copy.jar"));
    }

    @Test
    void runsTheDemoAndCleansUp() throws IOException {
        String report = jar("demo").succeeds().out;

        assertContains(report, "sender-1", "sender-2", "sender-3", "[####", "messages/s", "p99", "all in order");
        assertNoFiles();
    }

    @Test
    void holdsItsVersionAndItsJsonWriter() {
        String version = jar("--version").succeeds().out;
        assertTrue(version.matches("pigeonhole \\d+\\.\\d+\\.\\d+.*\n"), version);
        assertEquals("[]\n", jar("list", "--json").succeeds().out);
    }

    private Result jar(String... args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-jar", "a copy.jar"));
        command.addAll(List.of(args));
        return finish(command);
    }
}
