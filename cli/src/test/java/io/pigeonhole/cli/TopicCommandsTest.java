package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TopicCommandsTest extends CommandFixture {
    @Test
    void aNamedCursorHoldsThePublisherShowsItsLagAndCanBeRemoved() throws IOException {
        pigeonhole("subscribe", "quotes", "--delivery", "lossless", "--name", "audit", "-n", 0, "--ring-bytes", "4k")
                .succeeds();
        shell("seq 100 | \"$@\"", "publish", "quotes", "--timeout", "0").says(3, "'audit'", "including line 63");
        assertEquals(
                "1\n2\n",
                pigeonhole("subscribe", "quotes", "--delivery", "lossless", "--name", "audit", "-n", 2)
                        .succeeds()
                        .out);
        assertContains(
                pigeonhole("stat", "quotes").succeeds().out, "63 messages", "audit", "cursor", "lossless", " 61 ");
        assertContains(
                pigeonhole("list", "--json").succeeds().out.replace(" ", ""), "\"kind\":\"topic\"", "\"lag\":61");
        pigeonhole("rm", "quotes", "--cursor", "audit").succeeds();
        pigeonhole("rm", "quotes", "--cursor", "audit").says(5, "no cursor named");
        pigeonhole("rm", "quotes").succeeds();
        assertNoFiles();
    }

    @Test
    void aLateSubscriberGetsTheLatest() {
        shell("seq 3 | \"$@\"", "publish", "flags", "--latest-tags", 2, "--latest-bytes", 4)
                .succeeds();
        assertEquals(
                "3\n",
                pigeonhole("subscribe", "flags", "--delivery", "latest", "--timeout", 0)
                        .succeeds()
                        .out);
        shell("echo 12345 | \"$@\"", "publish", "flags").says(1, "limit of 4 bytes", "--latest-bytes");
    }
}
