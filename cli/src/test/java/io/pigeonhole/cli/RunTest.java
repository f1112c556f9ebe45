package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.group.Group;
import io.pigeonhole.group.Reduction;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunTest extends CommandFixture {
    @Test
    void eachRankGetsItsNumberAndTheSamePrivateDirectory() throws IOException {
        String rank = """
                mkdir "$PIGEONHOLE_GROUP/$PIGEONHOLE_RANK" && ln -s "$PWD/keep" "$PIGEONHOLE_GROUP/$PIGEONHOLE_RANK"
                echo "$PIGEONHOLE_RANK/$PIGEONHOLE_SIZE [$(cat)] $0 $1 $(stat -c %a "$PIGEONHOLE_GROUP") $PIGEONHOLE_GROUP"
                """;
        Files.writeString(Files.createDirectory(temp.resolve("keep")).resolve("file"), "--expanded");

        List<String> lines = shell("echo in | \"$@\"", "run", "-n", 2, "--", "sh", "-c", rank, "@keep/file", "--help")
                .succeeds()
                .out
                .lines()
                .sorted()
                .toList();

        String group = lines.get(0).substring(lines.get(0).indexOf(boxes.toString()));
        assertEquals(
                List.of("0/2 [in] @keep/file --help 700 " + group, "1/2 [] @keep/file --help 700 " + group), lines);
        assertTrue(Files.exists(temp.resolve("keep/file")));
        assertNoFiles();
    }

    @Test
    void theRanksFormAGroup() throws IOException {
        List<String> command = new ArrayList<>(command("run", "-n", 3, "--"));
        command.addAll(Child.javaCommand(List.of(), Summing.class));

        assertEquals("6\n6\n6\n", finish(command).succeeds().out);
        assertNoFiles();
    }

    @Test
    void theTimeToJoinCanBeSet() throws IOException {
        String onlyRankZero = "[ $PIGEONHOLE_RANK = 1 ] || exec \"$@\"";
        List<String> command = new ArrayList<>(
                command("run", "-n", 2, "--join-timeout", "30ms", "--", "sh", "-c", onlyRankZero, "sh"));
        command.addAll(Child.javaCommand(List.of(), Summing.class));

        String errors = finish(command).err;
        assertTrue(errors.contains("waited 30 ms, and of its 2 ranks these have not joined: [1]"), errors);
        assertNoFiles();
    }

    @Test
    void aFailureEndsTheOthersAndTheirChildrenEvenIfTheyResist() throws IOException {
        String rank = """
                if [ $PIGEONHOLE_RANK = 0 ]; then read go; exit 7; fi
                (trap '' TERM; exec sh -c 'echo child $$; exec sleep 600') &
                wait
                """;
        try (Child run = start("run", "-n", 2, "--grace", "100ms", "sh", "-c", rank)) {
            ProcessHandle child =
                    ProcessHandle.of(Long.parseLong(run.awaitLine("child "))).orElseThrow();
            try {
                run.tell("go");

                run.awaitLine("pigeonhole: rank 0 failed with exit code 7");
                run.awaitLine("pigeonhole: killing");
                assertEquals(7, run.awaitExit());
                assertFalse(isRunning(child));
            } finally {
                child.destroyForcibly();
            }
        }
        assertNoFiles();
    }

    @Test
    void signalsArePassedOnAsThemselves() throws IOException {
        String rank = """
                sleep 600 & # before the traps, or a child that has only just been forked would catch its TERM
                trap 'echo got USR1' USR1
                trap 'echo got TERM; exit' TERM
                echo ready
                while :; do wait; done
                """;
        try (Child run = start("run", "-n", 2, "--grace", "1m", "--", "sh", "-c", rank)) {
            awaitTwice(run, "ready");
            run.signal("USR1");
            awaitTwice(run, "got USR1");
            run.signal("TERM");
            awaitTwice(run, "got TERM");

            assertEquals(143, run.awaitExit());
        }
        assertNoFiles();
    }

    @Test
    void aCommandThatCannotStartIsOneLine() throws IOException {
        pigeonhole("run", "-n", 3, "--", "./absent").says(127, "./absent");
        assertNoFiles();
    }

    private static void awaitTwice(Child run, String line) {
        run.awaitLine(line);
        run.awaitLine(line);
    }

    static final class Summing {
        public static void main(String[] args) {
            try (Group group = Group.fromEnvironment()) {
                System.out.print(group.allReduce(group.rank() + 1L, Reduction.SUM) + "\n");
            }
        }
    }
}
