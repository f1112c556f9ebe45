package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowCommandsTest extends CommandFixture {
    @Test
    void listShowsWindowsAndRmDeletesOnlyThoseWithNoOwner() throws IOException {
        Path plain = Files.writeString(boxes.resolve("notes"), "mine");
        Window.allocate(boxes.resolve("old"), 8).close();
        try (Window grid = Window.allocate(boxes.resolve("grid"), 4096)) {
            assertEquals(
                    List.of("WINDOW OWNER BYTES", "grid alive 4096", "old absent 8"),
                    pigeonhole("list").succeeds().rows());
            JsonNode json = pigeonhole("stat", "grid", "--json").json().get(0);
            assertEquals("window 4096", json.get("kind").asText() + " " + json.get("byteSize"));
            pigeonhole("stat", "grid", "--prometheus").says(1, "is a window");

            pigeonhole("rm", "grid", "old").says(4, "live owner");
            assertTrue(grid.isLive());
        }
        pigeonhole("rm", "grid").succeeds();
        assertTrue(pigeonhole("rm", "notes").code != 0);
        Files.delete(plain);
        assertNoFiles();
    }

    @Test
    void rmSparesAFileThatNoWindowCreatedUnlessToldOtherwise() throws IOException {
        Path ledger = Files.writeString(boxes.resolve("ledger"), "mine");
        Window.register(ledger).close();
        Path replaced = boxes.resolve("replaced");
        Window.allocate(replaced, 4).close();
        Files.move(Files.writeString(temp.resolve("new"), "ours"), replaced, StandardCopyOption.REPLACE_EXISTING);

        pigeonhole("rm", "-f", "ledger").says(1, "give --registered");
        pigeonhole("rm", "replaced").says(1, "give --registered");
        assertEquals("mine ours", Files.readString(ledger) + " " + Files.readString(replaced));

        Files.delete(ledger);
        Window.allocate(ledger, 8).close();
        pigeonhole("rm", "ledger").succeeds();
        pigeonhole("rm", "replaced", "--registered").succeeds();
        assertNoFiles();
    }

    @Test
    void listGoesOnPastADamagedWindow() throws IOException {
        Window.allocate(boxes.resolve("grid"), 8).close();
        Files.writeString(boxes.resolve("grid.window-state"), "garbage");
        leave("gateway");

        assertContains(pigeonhole("list").succeeds().out, "orders", "grid.window-state is damaged");
    }
}
