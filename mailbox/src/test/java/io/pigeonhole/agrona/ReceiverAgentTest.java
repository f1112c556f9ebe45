package io.pigeonhole.agrona;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.agrona.ErrorHandler;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReceiverAgentTest {
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final MessageHandler record = message -> seen.add("tag " + message.tag());
    private Mailbox mailbox;
    private Sender sender;
    private Receiver receiver;

    @BeforeEach
    void sendThree(@TempDir Path box) {
        mailbox = Mailbox.open(box);
        receiver = mailbox.receiver();
        sender = mailbox.sender();
        for (int tag = 0; tag < 3; tag++) {
            sender.trySend(tag, new byte[0], 0, 0);
        }
    }

    @AfterEach
    void close() {
        mailbox.close();
    }

    @Test
    void aDutyCycleCountsItsWorkUpToTheLimit() {
        ReceiverAgent agent = new ReceiverAgent("orders", receiver, record, 2);
        assertEquals(List.of(2, 1, 0), List.of(agent.doWork(), agent.doWork(), agent.doWork()));
        assertThrows(IllegalArgumentException.class, () -> new ReceiverAgent("orders", receiver, record, 0));
    }

    @Test
    void aFailedMessageReturnsUntilTheErrorHandlerSkipsIt() {
        MessageHandler failOnOne = message -> {
            if (message.tag() == 1) {
                throw new IllegalStateException(message.mayBeRepeat() ? "again" : "first");
            }
            record.onMessage(message);
        };
        ErrorHandler skipAtSecondFailure = error -> {
            seen.add(error.getMessage());
            if (error.getMessage().equals("again")) {
                receiver.skipFailed();
            }
        };
        try (AgentRunner runner = start(failOnOne, skipAtSecondFailure)) {
            Await.until("the last message is handled", () -> seen.contains("tag 2"));
            assertEquals("orders", runner.thread().getName());
        }
        assertEquals(List.of("tag 0", "first", "again", "tag 2"), seen);
        assertFalse(sender.hasReceiver(), "closing the runner closes the receiver");
    }

    @Test
    void closingTheReceiverEndsTheRunner() {
        receiver.close();
        try (AgentRunner runner =
                start(record, error -> seen.add(error.getClass().getSimpleName()))) {
            Await.until("the runner ends", runner::isClosed);
        }
        assertEquals(List.of("AgentTerminationException"), seen);
    }

    private AgentRunner start(MessageHandler handler, ErrorHandler errors) {
        AgentRunner runner = new AgentRunner(
                new SleepingMillisIdleStrategy(), errors, null, new ReceiverAgent("orders", receiver, handler, 10));
        AgentRunner.startOnThread(runner);
        return runner;
    }
}
