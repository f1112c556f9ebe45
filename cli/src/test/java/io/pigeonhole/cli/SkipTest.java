package io.pigeonhole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class SkipTest extends CommandFixture {
    @Test
    void dropsTheMessageThatFailedAndOnlyOnce() {
        leave("first", "a");
        leave("second", "poison", "b");
        failOn("poison");

        assertEquals(
                "skipped slot 1 (second), position 64, tag 0, 6 bytes: poison\n",
                pigeonhole("skip", "orders").succeeds().out);
        pigeonhole("skip", "orders").says(1, "nothing was skipped", "--slot");

        assertEquals(List.of("a", "b"), unread());
        assertEquals(0, MailboxStatus.of(orders).slots().get(0).deliveredMessages());
    }

    @Test
    void asksWhichWhenSeveralHaveFailed() {
        leave("first", "a");
        leave("second", "b");
        failOn("a");
        failOn("b");

        pigeonhole("skip", "orders").says(1, "slots 0, 1", "--slot");
        pigeonhole("skip", "orders", "--slot", 1).succeeds();

        assertEquals(List.of("a"), unread());
    }

    @Test
    void doesNotTakeAnUncommittedGoodMessageForTheBadOne() {
        leave("gateway", "good", "poison");
        try (Mailbox mailbox = Mailbox.open(orders);
                Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit())) {
            assertEquals(2, receiver.poll(message -> {}));
        }

        pigeonhole("skip", "orders").says(1, "seen 2 messages", "--slot 0 --position 64");
        pigeonhole("skip", "orders", "--slot", 0, "--position", 128).says(1, "position 64, not 128");
        assertEquals(List.of("good", "poison"), unread());

        pigeonhole("skip", "orders", "--slot", 0, "--position", 64).succeeds();
        assertEquals(List.of("poison"), unread());
    }

    @Test
    void leavesALiveReceiverAlone() {
        leave("gateway", "a");
        try (Mailbox mailbox = Mailbox.open(orders);
                Receiver unused = mailbox.receiver()) {
            pigeonhole("skip", "orders", "--slot", 0).says(4, "live receiver", "--standby");
        }
        assertEquals(List.of("a"), unread());
    }

    @Test
    void dropsAllOfOneSendersBacklogAndTouchesNoOther() {
        leave("first", "a");
        leave("flood", Collections.nCopies(1000, "x").toArray(String[]::new));
        leave("last", "b", "c");

        pigeonhole("skip", "orders", "--all").says(2, "either --sender or --slot");
        pigeonhole("skip", "orders", "--sender", "flood").says(2, "needs --all");
        assertEquals(
                "skipped 1,000 messages of slot 1 (flood)\n",
                pigeonhole("skip", "orders", "--all", "--sender", "flood").succeeds().out);
        pigeonhole("skip", "orders", "--all", "--sender", "flood").says(1, "'flood' has no unread message");
        assertEquals(List.of("a", "b", "c"), unread());
        assertEquals(0, MailboxStatus.of(orders).slots().get(2).deliveredMessages());

        pigeonhole("skip", "orders", "--all", "--slot", 2).succeeds();
        assertEquals(List.of("a"), unread());
    }

    private void failOn(String poison) {
        try (Mailbox mailbox = Mailbox.open(orders);
                Receiver receiver = mailbox.receiver()) {
            assertThrows(
                    ArithmeticException.class,
                    () -> receiver.poll(message -> {
                        if (new String(message.toByteArray(), UTF_8).equals(poison)) {
                            throw new ArithmeticException();
                        }
                        message.defer();
                    }));
        }
    }
}
