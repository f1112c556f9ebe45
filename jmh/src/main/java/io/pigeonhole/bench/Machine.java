package io.pigeonhole.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The hardware and software under a run. */
final class Machine {
    private Machine() {}

    static List<Integer> allowedCpus() throws IOException {
        List<Integer> cpus = new ArrayList<>();
        for (String range : field("/proc/self/status", "Cpus_allowed_list").split(",", -1)) {
            String[] ends = range.split("-", -1);
            IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .forEach(cpus::add);
        }
        return cpus;
    }

    /** A line of Markdown for each fact. */
    static List<String> describe(Options options, List<String> arguments) throws IOException {
        return List.of(
                "Command: `" + ("bin/compare " + String.join(" ", arguments)).strip() + "`",
                "CPU: %s, %d available%s; pinned to %s"
                        .formatted(
                                field("/proc/cpuinfo", "model name"),
                                Runtime.getRuntime().availableProcessors(),
                                field("/proc/cpuinfo", "flags").contains("hypervisor") ? ", virtual" : "",
                                options.cpus),
                "System: %s %s on %s; load average %.2f at the start"
                        .formatted(
                                System.getProperty("os.name"),
                                System.getProperty("os.version"),
                                System.getProperty("os.arch"),
                                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()),
                "JVM: " + System.getProperty("java.vm.name") + " " + Runtime.version()
                        + ", with its default collector and compilers; only the measuring threads are pinned",
                "JVM options, the same for all: `"
                        + (String.join(" ", Jvm.WORKER_OPTIONS) + " " + String.join(" ", options.jvmOptions)).strip()
                        + "`",
                "Peers: %s, %s, %s, %s"
                        .formatted(
                                jarOf(io.aeron.Aeron.class),
                                jarOf(org.agrona.DirectBuffer.class),
                                jarOf(net.openhft.chronicle.queue.ChronicleQueue.class),
                                OpenMpi.isInstalled() ? OpenMpi.version() : "no Open MPI"));
    }

    private static Path jarOf(Class<?> type) {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().getPath())
                .getFileName();
    }

    private static String field(String file, String name) throws IOException {
        return Files.readAllLines(Path.of(file)).stream()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse("unknown");
    }
}
