package io.pigeonhole.cli.adapters;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.testing.Child;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Starts the commands, and the system's tools. */
final class Commands {
    /** With {@code -Dadapters.full=true}, the tests that kill run at their full size. */
    static final boolean FULL = Boolean.getBoolean("adapters.full");

    private Commands() {}

    static Child pigeonhole(Object... args) {
        return pigeonholeUnder(List.of(), args);
    }

    /** Runs the command as the arguments of another, such as {@code ip netns exec}, which must become it. */
    static Child pigeonholeUnder(List<String> wrapper, Object... args) {
        List<String> flags = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-"))
                .forEach(flags::add);
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(Child.javaCommand(flags, Adapters.class, args));
        return Child.start(new ProcessBuilder(command));
    }

    static List<String> run(String... command) {
        try (Child child = Child.start(new ProcessBuilder(command))) {
            return child.awaitSuccess();
        }
    }

    /** Skips the test, with the command's own words, unless it succeeds. */
    static void assumeRuns(String need, String... command) {
        try (Child child = Child.start(new ProcessBuilder(command))) {
            skipUnless(child.awaitExit() == 0, need + ": " + child.lines());
        } catch (UncheckedIOException notInstalled) {
            skipUnless(false, need + ": " + notInstalled.getMessage());
        }
    }

    private static void skipUnless(boolean able, String need) {
        if (!able) {
            System.err.println("skipped, as it needs " + need);
        }
        assumeTrue(able, () -> "it needs " + need);
    }
}
