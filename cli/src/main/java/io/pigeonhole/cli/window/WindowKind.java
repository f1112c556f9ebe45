package io.pigeonhole.cli.window;

import io.pigeonhole.cli.kinds.Kind;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowStatus;
import java.nio.file.Path;
import java.util.List;

/** Windows, for {@code list}, {@code stat} and {@code rm}. */
public final class WindowKind implements Kind {
    @Override
    public String noun() {
        return "window";
    }

    @Override
    public List<String> headings() {
        return List.of("WINDOW", "OWNER", ">BYTES", "");
    }

    @Override
    public boolean isAt(Path path) {
        return WindowStatus.exists(path);
    }

    @Override
    public Report look(Path path) {
        return new WindowReport(WindowStatus.of(path));
    }

    @Override
    public boolean delete(Path path) {
        return Window.delete(path);
    }

    @Override
    public boolean hasMetrics() {
        return false;
    }
}
