package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest extends CommandFixture {
    @Test
    void helpHasExamplesAndExitCodes() {
        assertContains(pigeonhole("--help").succeeds().out, "Examples:", "Exit codes:");
        assertContains(pigeonhole("send", "--help").succeeds().out, "--slot-bytes", "| pigeonhole send orders");

        Result bare = pigeonhole();
        assertEquals(2, bare.code);
        assertContains(bare.err, "Commands:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sned orders                    | is not a command
            send orders --tag 16777216     | --tag must be from 0 to 16777215, not 16777216
            send orders --slot-bytes 5000  | power of two from 4k to 1g, not 5000
            receive orders --timeout soon  | not a time such as 5, 1.5s, 500ms
            run -n 0 true                  | -n must be from 1 to 128
            receive orders --json --raw    | choose one
            """)
    void aBadArgumentIsOneLineAndCreatesNothing(String arguments, String words) throws IOException {
        pigeonhole((Object[]) arguments.split(" ", -1)).says(2, words);
        assertNoFiles();
    }

    @Test
    void aNameThatIsNotTextIsRefusedRatherThanGarbled() throws IOException {
        shell("\"$@\" \"$(printf 'caf\\351')\"", "send", "orders", "--name").says(2, "LC_ALL=C.UTF-8");
        assertNoFiles();
    }
}
