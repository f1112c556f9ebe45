package io.pigeonhole.languages;

import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Builds the C library and the Python package into {@code target}, once in a run. */
final class Builds {
    static final Path C = Path.of("target/c").toAbsolutePath();

    private static final Path PYTHON = Path.of("target/python").toAbsolutePath();
    private static final String JOBS = Integer.toString(Runtime.getRuntime().availableProcessors());

    private static boolean peerBuilt;
    private static boolean pythonBuilt;

    private Builds() {}

    static Path cPeer() {
        if (!peerBuilt) {
            cmake("peer");
            peerBuilt = true;
        }
        return C.resolve("peer");
    }

    static void cmake(String target) {
        Tools.requireC();
        run(new ProcessBuilder("cmake", "-S", "src/test/c", "-B", C.toString()));
        run(new ProcessBuilder("cmake", "--build", C.toString(), "--target", target, "--parallel", JOBS));
    }

    /** A command for an interpreter that imports the package of this checkout. */
    static ProcessBuilder python(String... arguments) {
        String python = Tools.requirePython();
        if (!pythonBuilt) {
            run(new ProcessBuilder(python, "setup.py", "build", "-b", PYTHON + "-build", "--build-lib", "" + PYTHON)
                    .directory(Path.of("../python").toFile()));
            pythonBuilt = true;
        }
        ProcessBuilder command = new ProcessBuilder(python, "-B", "-X", "utf8", "-X", "dev");
        command.command().addAll(List.of(arguments));
        command.environment().put("PYTHONPATH", PYTHON.toString());
        return command;
    }

    static List<String> run(ProcessBuilder command) {
        try (Child child = Child.start(command)) {
            return child.awaitSuccess(Duration.ofMinutes(10));
        }
    }
}
