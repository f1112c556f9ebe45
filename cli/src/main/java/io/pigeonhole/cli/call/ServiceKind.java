package io.pigeonhole.cli.call;

import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceStatus;
import io.pigeonhole.cli.kinds.Kind;
import io.pigeonhole.cli.kinds.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Services, for {@code list}, {@code stat} and {@code rm}. */
public final class ServiceKind implements Kind {
    @Override
    public String noun() {
        return "service";
    }

    @Override
    public List<String> headings() {
        return List.of("SERVICE", "RESPONDER", ">CALLERS", ">CELLS", ">OUTSTANDING", ">CALLS", "");
    }

    @Override
    public boolean isAt(Path directory) {
        return Files.isDirectory(directory) && ServiceStatus.exists(directory);
    }

    @Override
    public Report look(Path directory) {
        return new ServiceReport(ServiceStatus.of(directory));
    }

    @Override
    public boolean delete(Path directory) {
        return Service.delete(directory);
    }
}
