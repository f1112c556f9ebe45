package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.contains;
import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.putText;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each peer gets a mount namespace of its own, so its mounts are seen by nobody else and end with it. */
class WindowMountsTest {
    @TempDir
    Path directory;

    @Test
    void aHandleResolvesWhereTheDirectoryIsMountedUnderAnotherPath() throws IOException {
        Path here = Files.createDirectory(directory.resolve("here"));
        Path there = Files.createDirectory(directory.resolve("there"));
        try (Peer owner = peerWith("mount --bind here there")) {
            WindowHandle handle = owner.askHandle("allocate", there.resolve("grid"), 64);

            error(WindowRevokedException.class, "inDirectory", () -> Window.open(handle));
            try (Window window = Window.open(handle.inDirectory(here))) {
                putText(window, 3, "hello");
                assertEquals("hello", owner.ask("get", 3, 5));
                owner.process.kill();
                assertFalse(window.isLive());
            }
        }
    }

    @Test
    void aFullFileSystemIsAnErrorAtAllocationAndNeverAtAPut() throws IOException {
        Path small = Files.createDirectory(directory.resolve("small"));
        Path grid = small.resolve("grid");
        int half = 128 << 10;
        try (Peer peer = peerWith("mount -t tmpfs -o size=256k tmpfs small")) {
            contains("free some space", peer.ask("allocate", grid, 1 << 20));
            assertEquals("[]", peer.ask("list", small));

            peer.askHandle("allocate", grid, half);
            contains("No space left", peer.ask("write", small.resolve("filler"), 1 << 20));
            for (int at = 0; at < half; at += 4096) {
                assertEquals("ok", peer.ask("put", at, "x"));
            }

            contains("No space left", peer.ask("register", small.resolve("filler")));
            contains("No space left", peer.ask("allocate", small.resolve("other"), 8));
            assertEquals("[filler, grid, grid.window-locks, grid.window-state]", peer.ask("list", small));
        }
    }

    private Peer peerWith(String mount) {
        List<String> wrapper = List.of(
                "unshare", "-Urm", "sh", "-c", "cd \"$0\" && " + mount + " && exec \"$@\"", directory.toString());
        List<String> trial = new ArrayList<>(List.of("env"));
        trial.addAll(wrapper);
        trial.add("true");
        try (Child child = Child.start(new ProcessBuilder(trial))) {
            assumeTrue(child.awaitExit() == 0, () -> "cannot mount in a private namespace: " + child.lines());
        }
        return new Peer(wrapper);
    }
}
