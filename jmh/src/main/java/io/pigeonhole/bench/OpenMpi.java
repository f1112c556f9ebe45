package io.pigeonhole.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import io.pigeonhole.bench.Scenario.Context;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Builds and starts {@code mpi.c}, whose two ranks answer as the JVMs do. */
final class OpenMpi {
    private static final String SHARED_MEMORY_ONLY = "--mca pml ob1 --mca btl self,vader --mca osc sm"
            + " --mca plm isolated --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 0";

    private OpenMpi() {}

    static boolean isInstalled() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, "mpicc")));
    }

    static String version() throws IOException {
        try (InputStream out = new ProcessBuilder("mpirun", "--version").start().getInputStream()) {
            return new String(out.readAllBytes(), UTF_8).lines().findFirst().orElse("");
        }
    }

    static void start(Crew crew, Context context) throws IOException, InterruptedException {
        String directory = crew.directory.toString();
        List<String> command = new ArrayList<>(List.of("mpirun", "-n", "2", "--oversubscribe", "--bind-to", "none"));
        if (new UnixSystem().getUid() == 0) {
            command.add("--allow-run-as-root");
        }
        command.addAll(List.of(SHARED_MEMORY_ONLY.split(" ")));
        for (String place : List.of("btl_vader_backing_directory", "osc_sm_backing_directory", "orte_tmpdir_base")) {
            command.addAll(List.of("--mca", place, directory));
        }
        command.addAll(List.of(build(context.logs()).toString(), directory));
        context.options().cpus.subList(0, 2).forEach(cpu -> command.add(cpu.toString()));
        crew.lanes.forEach(lane -> command.add(lane.toString()));
        crew.start(command, context.logs().resolve(context.scratch().getFileName() + "-mpi.log"));
        crew.awaitRanks(2);
    }

    /** Not in the scratch directory: a memory file system is often mounted noexec. */
    private static Path build(Path directory) throws IOException, InterruptedException {
        Path source = directory.resolve("mpi.c");
        Path program = directory.resolve("mpi");
        Path log = directory.resolve("mpicc.log");
        try (InputStream text = Objects.requireNonNull(OpenMpi.class.getResourceAsStream("mpi.c"))) {
            Files.copy(text, source, StandardCopyOption.REPLACE_EXISTING);
        }
        Process compiler = new ProcessBuilder("mpicc", "-O2", "-Wall", "-o", program.toString(), source.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (compiler.waitFor() != 0) {
            throw new IOException("mpicc failed; see " + log);
        }
        return program;
    }
}
