package io.pigeonhole.languages;

import io.pigeonhole.testing.Child;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that the tests need, and skips a test, aloud, if one is missing. */
final class Tools {
    private static final String CAN_BUILD = "import os, sys, sysconfig, setuptools; assert sys.version_info >= (3, 10);"
            + " assert os.path.exists(sysconfig.get_path('include') + '/Python.h')";

    private static final Map<List<String>, Boolean> PROBED = new HashMap<>();

    private Tools() {}

    static void requireC() {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw skip("the C library is for Linux");
        }
        for (String program : List.of("cc", "c++", "cmake", "make")) {
            if (!succeeds(program, "--version")) {
                throw skip(program + " is not installed");
            }
        }
    }

    /** Prefers an interpreter that can also run the package's own tests. */
    static String requirePython() {
        requireC();
        return python(CAN_BUILD + "; import pytest, numpy")
                .or(() -> python(CAN_BUILD))
                .orElseThrow(() -> skip("no Python 3.10 or later with its headers and setuptools is installed"));
    }

    static void requirePythonModule(String module) {
        if (!succeeds(requirePython(), "-c", "import " + module)) {
            throw skip(requirePython() + " has no module " + module);
        }
    }

    private static Optional<String> python(String probe) {
        String chosen = System.getProperty("pigeonhole.python");
        return (chosen != null ? Stream.of(chosen) : Stream.of("python3", "/usr/bin/python3"))
                .filter(python -> succeeds(python, "-c", probe))
                .findFirst();
    }

    private static boolean succeeds(String... command) {
        return PROBED.computeIfAbsent(List.of(command), words -> {
            try (Child child = Child.start(new ProcessBuilder(words))) {
                return child.awaitExit() == 0;
            } catch (UncheckedIOException notInstalled) {
                return false;
            }
        });
    }

    private static TestAbortedException skip(String why) {
        if ("none".equals(System.getProperty("pigeonhole.skips"))) {
            throw new AssertionError(why + ", and -Dpigeonhole.skips=none allows no skip");
        }
        if (PROBED.put(List.of(why), false) == null) {
            System.err.println("Skipping tests of C or Python: " + why + ". See docs/testing.md.");
        }
        return new TestAbortedException(why);
    }
}
