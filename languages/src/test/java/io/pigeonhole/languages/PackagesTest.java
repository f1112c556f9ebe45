package io.pigeonhole.languages;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The C library's and the Python package's own tests. */
@Timeout(600)
class PackagesTest {
    @Test
    void theTestsOfTheCLibraryPass() {
        Builds.cmake("all");
        List<String> output = Builds.run(new ProcessBuilder(
                "ctest", "--test-dir", Builds.C.resolve("library").toString(), "--output-on-failure"));
        assertTrue(output.stream().anyMatch(line -> line.startsWith("100% tests passed")), output::toString);
    }

    @Test
    void theTestsOfThePythonPackagePass() {
        Tools.requirePythonModule("pytest");
        Tools.requirePythonModule("numpy");
        List<String> output =
                Builds.run(Builds.python("-m", "pytest", "-q", "-p", "no:cacheprovider", "../python/tests"));
        assertTrue(
                output.stream().anyMatch(line -> line.matches("\\d+ passed(, \\d+ warnings?)? in .*")),
                output::toString);
    }
}
