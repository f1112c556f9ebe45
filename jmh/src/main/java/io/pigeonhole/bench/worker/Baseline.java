package io.pigeonhole.bench.worker;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another build of Pigeonhole, which runs our lanes beside this one. */
public record Baseline(String label, String classPath) {
    private static final String PROPERTY = "compare.baseline.";

    /** Reads {@code LABEL=CLASSPATH}, and checks that the class path holds the library. */
    public static Baseline parse(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length != 2 || !parts[0].matches("[\\w.-]+")) {
            throw new IllegalArgumentException("expected LABEL=CLASSPATH, with one word as the label");
        }
        for (String entry : parts[1].split(File.pathSeparator, -1)) {
            if (!Files.exists(Path.of(entry))) {
                throw new IllegalArgumentException("there is no file '" + entry + "'");
            }
        }
        Baseline baseline = new Baseline(parts[0], parts[1]);
        if (!baseline.has("io.pigeonhole.Mailbox")) {
            throw new IllegalArgumentException(parts[1] + " lacks the mailbox jar");
        }
        return baseline;
    }

    /** The baseline that {@link #jvmOption} gave to this JVM. */
    static Baseline named(String label) {
        return new Baseline(label, System.getProperty(PROPERTY + label));
    }

    public String jvmOption() {
        return "-D" + PROPERTY + label + "=" + classPath;
    }

    /** Whether this build has the API that the lane calls. */
    public boolean canRun(Lane lane) {
        if (lane.peer().name().startsWith(Peer.PIGEONHOLE_CALL.name())) {
            return has("io.pigeonhole.call.Service");
        }
        if (List.of(Work.ALL_REDUCE, Work.BROADCAST, Work.ALL_TO_ALL).contains(lane.work())) {
            return lane.peer().isOurs() && has("io.pigeonhole.group.Reducer");
        }
        return lane.peer().isOurs() && (lane.peer() != Peer.PIGEONHOLE_BATCHES || has("io.pigeonhole.Batch"));
    }

    boolean has(String className) {
        try (URLClassLoader jars = new URLClassLoader(urls(classPath).toArray(URL[]::new), null)) {
            return jars.findResource(className.replace('.', '/') + ".class") != null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<URL> urls(String classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return urls;
    }
}
