package io.pigeonhole.release.guard;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The two builds of the library, and where each one's classes are. */
enum Version {
    RELEASED,
    CURRENT;

    /** The modules that a release publishes. {@code bin/check-release} builds the same ones. */
    static final List<String> MODULES = List.of("layout", "mailbox", "chronicle");

    Version other() {
        return this == RELEASED ? CURRENT : RELEASED;
    }

    /** A jar for the release, and a directory for this checkout. */
    Path classesOf(String module) {
        if (this == CURRENT) {
            return checkout().resolve(module).resolve("target/classes");
        }
        String jars = System.getProperty("released.jars");
        if (jars == null) {
            throw new IllegalStateException("the release is not built; run these checks with bin/check-release");
        }
        return Path.of(jars, module + ".jar");
    }

    /** This version's modules, the tests and the third-party jars, with nothing of the other version. */
    List<Path> classPath() {
        Path tests = checkout().resolve("release-tests/target/test-classes");
        Stream<Path> thirdParty = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(Predicate.not(Version::isBuiltHere));
        return Stream.of(MODULES.stream().map(this::classesOf), Stream.of(tests), thirdParty)
                .flatMap(paths -> paths)
                .toList();
    }

    /** A local Maven repository may be inside the checkout too, so the test is for a module's target directory. */
    private static boolean isBuiltHere(Path entry) {
        return entry.startsWith(checkout())
                && entry.getParent() != null
                && entry.getParent().endsWith("target");
    }

    private static Path checkout() {
        return Path.of("..").toAbsolutePath().normalize();
    }
}
