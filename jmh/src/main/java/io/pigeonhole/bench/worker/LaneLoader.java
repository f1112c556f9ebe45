package io.pigeonhole.bench.worker;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Loads a private copy of the loops and the libraries, so that no lane's profile shapes another's compiled code. */
final class LaneLoader extends URLClassLoader {
    private LaneLoader() throws MalformedURLException {
        super(new URL[0], ClassLoader.getPlatformClassLoader());
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            addURL(Path.of(entry).toUri().toURL());
        }
    }

    static Job open(Lane lane, Site site) throws MalformedURLException, ReflectiveOperationException {
        return (Job) new LaneLoader()
                .loadClass("io.pigeonhole.bench.job.Jobs")
                .getMethod("open", Lane.class, Site.class)
                .invoke(null, lane, site);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean shared = name.startsWith(Job.class.getPackageName()) || name.startsWith("org.HdrHistogram.");
        return shared ? Job.class.getClassLoader().loadClass(name) : super.loadClass(name, resolve);
    }
}
