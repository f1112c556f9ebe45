package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Standard streams that are closed or unusable. The JVM puts files of its own in the place of closed ones. */
class StreamsTest extends CommandFixture {
    private static final String WITH_LOG = "java=$1; shift; exec \"$java\" -Xlog:gc:file=gc.log \"$@\" ";

    @Test
    void sendRefusesAClosedInputOrADirectoryAndCreatesNothing() throws IOException {
        shell("\"$@\" <&-", "send", "orders", "--timeout", "0").says(1, "standard input is closed");
        shell("\"$@\" <&-", "send", "orders", "--file", "/dev/stdin").says(1, "standard input is closed");
        shell("\"$@\" <.", "send", "orders").says(1, "standard input is a directory");
        assertNoFiles();
    }

    @Test
    void receiveWithAClosedOutputKeepsTheMessages() throws IOException {
        leave("gateway", "precious");
        for (String script : List.of("\"$@\" <&- >&-", WITH_LOG + "<&- >&-")) {
            shell(script, "receive", "orders", "--timeout", "0").says(1, "standard output is closed");
            assertEquals(List.of("precious"), unread());
        }
        assertFalse(Files.readString(temp.resolve("gc.log")).contains("precious"));
    }

    @Test
    void anErrorNeverGoesToTheFileThatReplacedAClosedStream() throws IOException {
        assertEquals(5, shell(WITH_LOG + "<&- 2>&-", "stat", "orders").code);
        assertFalse(Files.readString(temp.resolve("gc.log")).contains("no mailbox"));
    }

    @Test
    void ranksInheritNoneOfTheJvmsFiles() {
        assertEquals(
                List.of("/dev/null", "/dev/null"),
                shell("\"$@\" <&- 2>&-", "run", "-n", 1, "--", "readlink", "/dev/fd/0", "/dev/fd/2")
                        .succeeds()
                        .rows());
        shell("\"$@\" >&-", "run", "-n", 1, "--", "true").says(1, "standard output is closed");
    }

    @Test
    void outOfMemoryStillSaysHowManyLinesWent() {
        shell("(echo a; echo b; head -c 60000000 /dev/zero) | \"$@\"", "send", "orders", "--slot-bytes", "256m")
                .says(1, "out of memory", "including line 2");
        assertEquals(List.of("a", "b"), unread());
    }
}
