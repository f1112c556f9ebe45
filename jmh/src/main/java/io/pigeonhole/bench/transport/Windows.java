package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Hands a window from the process that owns it to the one that puts. */
public final class Windows {
    private Windows() {}

    public static Window own(Site site, Path file, int bytes) throws IOException {
        Window window = Window.allocate(file, bytes);
        Files.write(handleOf(file), window.handle().toByteArray());
        site.meet();
        return window;
    }

    public static Window open(Site site, Path file) throws IOException {
        site.meet();
        return Window.open(WindowHandle.fromByteArray(Files.readAllBytes(handleOf(file))));
    }

    private static Path handleOf(Path file) {
        return file.resolveSibling("handle-of-" + file.getFileName());
    }
}
