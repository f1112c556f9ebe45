package io.pigeonhole.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
    @TempDir
    Path directory;

    @Test
    void aShortSoakIsCleanAndLeavesNothingBehind() {
        try (Child soak = start(Soak.class, "--seed", 1, "--kills", 24, "--messages", 1_000_000)) {
            String handled = soak.awaitLine("handled ");
            List<String> lines = soak.awaitSuccess();
            assertTrue(Long.parseLong(handled.split(", ", 2)[0].replace(",", "")) >= 1_000_000, handled);
            assertTrue(handled.contains("lost 0, torn 0, reordered 0"), handled);
            String schedule = lines.get(lines.size() - 3);
            assertTrue(schedule.matches(".*: 24 kills \\([1-9]\\d* of receivers\\), [1-9]\\d* stops"), schedule);
            assertEquals("PASSED", lines.get(lines.size() - 1));
        }
        assertEquals(List.of(), List.of(directory.toFile().list()));
    }

    @Test
    void aSoakWhoseAccountsDoNotAddUpExitsWithOne() {
        try (Child soak = start(WithSevenLost.class, "--kills", 2, "--messages", 1000)) {
            assertTrue(
                    soak.awaitLine("handled ").contains("lost 7,"), soak.lines().toString());
            soak.awaitLine("FAILED");
            assertEquals(1, soak.awaitExit());
        }
    }

    @Test
    void readsNumbersAsPeopleTypeThem() {
        assertEquals(
                new Settings(-7, 1000, 100_000_000, false, false),
                Settings.parse("--seed", "-7", "--kills=1,000", "--messages", "100_000_000"));
        assertEquals(
                "--kills needs a whole number, not ''",
                assertThrows(IllegalArgumentException.class, () -> Settings.parse("--kills"))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> Settings.parse("--messages", "0"));
    }

    @Test
    void anUnknownOptionExitsWithTwo() {
        try (Child soak = start(Soak.class, "--kils", 1)) {
            assertEquals(2, soak.awaitExit());
            assertEquals("soak: unknown option '--kils'", soak.lines().get(0));
        }
    }

    private Child start(Class<?> main, Object... args) {
        ProcessBuilder builder = new ProcessBuilder(Child.javaCommand(List.of(), main, args));
        builder.environment().put("PIGEONHOLE_DIR", directory.toString());
        return Child.start(builder);
    }

    /** Books seven messages to the first receiver's life, which sends nothing. */
    static final class WithSevenLost {
        public static void main(String[] args) throws InterruptedException {
            System.exit(Soak.run(args, ledger -> ledger.setSent(Worker.RECEIVER, 7)));
        }
    }
}
