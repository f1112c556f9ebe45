package io.pigeonhole.bench.worker;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads a private copy of the loops and the libraries, so that no peer's profile shapes another's compiled code. */
final class LaneLoader extends URLClassLoader {
    private static final Map<Lane, LaneLoader> LOADERS = new HashMap<>();

    private final @Nullable Baseline baseline;

    private LaneLoader(@Nullable Baseline baseline) throws IOException {
        super(new URL[0], ClassLoader.getPlatformClassLoader());
        this.baseline = baseline;
        if (baseline != null) {
            Baseline.urls(baseline.classPath()).forEach(this::addURL);
        }
        Baseline.urls(System.getProperty("java.class.path")).forEach(this::addURL);
    }

    static Job open(Lane lane, Site site) throws IOException, ReflectiveOperationException {
        LaneLoader loader = LOADERS.get(lane.codeKey());
        if (loader == null) {
            loader = new LaneLoader(lane.isBaseline() ? Baseline.named(lane.baseline()) : null);
            LOADERS.put(lane.codeKey(), loader);
        }
        return (Job) loader.loadClass("io.pigeonhole.bench.job.Jobs")
                .getMethod("open", Lane.class, Site.class)
                .invoke(null, lane, site);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean shared = name.startsWith(Job.class.getPackageName()) || name.startsWith("org.HdrHistogram.");
        return shared ? Job.class.getClassLoader().loadClass(name) : super.loadClass(name, resolve);
    }

    /** A baseline never borrows a class of the library from this build, which would measure a blend of the two. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        boolean library = name.startsWith("io.pigeonhole.") && !name.startsWith("io.pigeonhole.bench.");
        if (library && baseline != null && !baseline.has(name)) {
            throw new ClassNotFoundException(name + " is not in the class path of --against " + baseline.label());
        }
        return super.findClass(name);
    }
}
