package io.pigeonhole.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.call.Service;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code stat}'s rates, standbys, stalls and metrics. */
class MonitoringTest extends CommandFixture {
    private static final byte[] BYTE = {1};
    private static final String AWKWARD = "é\"} 1\n#\\n\r\033[2J";

    @Test
    void aFrozenReceiverShowsAsStalledUntilItsStandbyTakesOver() {
        try (Child frozen = start("receive", "orders")) {
            awaitReceiver();
            frozen.signal("STOP");
            Await.until("it has stopped", () -> finish(isStopped(frozen)).code == 0);
            leave("gateway", "a");
            try (Child standby = start("receive", "orders", "--standby", "forever")) {
                Await.until("it stands by", () -> MailboxStatus.of(orders).standbys() == 1);

                assertContains(
                        pigeonhole("stat", "orders").succeeds().rows().get(1),
                        "(pid " + frozen.pid() + "), stalled: its backlog has not moved for ",
                        ", 1 standby");
                pigeonhole("stat", "orders", "--fail-if-stalled", "20ms").says(1, "stalled: the receiver is alive");

                frozen.kill();
                standby.awaitLine("a");
                Await.until("it is handled", () -> unread().isEmpty());
                String healthy =
                        pigeonhole("stat", "orders", "--fail-if-stalled", "1d").succeeds().out;
                assertFalse(healthy.contains("stalled") || healthy.contains("standby"), healthy);
            }
        }
    }

    @Test
    void theHealthCheckNamesWhoeverHoldsABacklog() throws IOException {
        leave("gateway", "a");
        pigeonhole("stat", "orders", "-w", "--interval", "10ms", "--fail-if-stalled", "20ms")
                .says(1, "the receiver is absent");
        pigeonhole("stat", "orders", "--count", 1, "--fail-if-stalled", "20ms").says(1, "the receiver is absent");
        try (Service service = Service.open(boxes.resolve("prices"));
                Topic topic = Topic.open(boxes.resolve("quotes"))) {
            service.responder();
            service.caller().start(0, BYTE, 0, 1);
            pigeonhole("stat", "prices", "--fail-if-stalled", "20ms").says(1, "the responder is alive");

            var keepingUp = topic.subscriber();
            topic.subscriber(SubscriberOptions.defaults().withName("slow"));
            topic.publisher().publish(BYTE);
            keepingUp.poll(message -> {});
            pigeonhole("skip", "quotes", "--all", "--sender", "slow").says(5, "is a topic");
            JsonNode json = new ObjectMapper()
                    .readTree(pigeonhole("stat", "quotes", "--json", "--fail-if-stalled", "20ms")
                            .says(1, "the subscriber 'slow' in seat 1")
                            .out);
            assertEquals(List.of("false", "true"), json.findValuesAsText("stalled"));
            assertEquals(List.of("1", "0"), json.findValuesAsText("handledMessages"));
        }
    }

    @Test
    void aWatchGivesMessageRates() throws IOException {
        try (Mailbox mailbox = Mailbox.open(orders);
                Sender sender = mailbox.sender();
                Receiver receiver = mailbox.receiver();
                Child watch = start("stat", "orders", "--json", "--interval", "20ms")) {
            watch.awaitLine("{");
            sender.send(BYTE);
            assertEquals(1, receiver.receive(message -> {}, Await.PATIENCE));
            JsonNode slot;
            do {
                slot = new ObjectMapper().readTree("{" + watch.awaitLine("{")).at("/slots/0");
            } while (slot.path("handledMessagesPerSecond").asDouble() == 0);

            double rate = slot.get("handledMessagesPerSecond").asDouble();
            assertTrue(rate > 0 && rate <= 100, "one message in 20 ms or more: " + rate);
            assertEquals("1 0.0", slot.get("handledMessages") + " " + slot.get("refusalsPerSecond"));
        }
    }

    @Test
    void theCountOfAReceiverThatKeepsNoneIsNeverShownAsZero() throws IOException {
        leave("gateway");
        try (RandomAccessFile file =
                new RandomAccessFile(orders.resolve("slots").toFile(), "rw")) {
            file.seek(1024 + 16); // the receiver's epoch, as a receiver of release 1.0.0 leaves it
            file.write(1);
        }
        List<String> rows = pigeonhole("stat", "orders", "-n", 2, "--interval", "10ms")
                .succeeds()
                .rows();
        assertTrue(rows.get(rows.size() - 2).endsWith("FILL MESSAGES/S REFUSALS/S"), rows::toString);
        assertTrue(rows.get(rows.size() - 1).endsWith("0% ? 0"), rows::toString);
        JsonNode json = pigeonhole("stat", "orders", "--json").json().get(0);
        assertTrue(json.at("/slots/0/handledMessages").isNull());
        String metrics = pigeonhole("stat", "orders", "--prometheus").succeeds().out;
        assertContains(metrics, "pigeonhole_mailbox_refusals_total");
        assertFalse(metrics.contains("handled_total"), metrics);
    }

    @Test
    void namesStayTextInLabels() {
        leave(AWKWARD, "a", "b");
        assertContains(
                pigeonhole("stat", "orders", "--prometheus").succeeds().out,
                "# TYPE pigeonhole_mailbox_handled_total counter\n",
                "\npigeonhole_mailbox_backlog_bytes{name=\"orders\",path=\"" + orders
                        + "\",slot=\"0\",sender=\"é\\\"} 1\\n#\\\\n\r\033[2J\"} 128\n",
                "\npigeonhole_mailbox_stalled_seconds{name=\"orders\",path=\"" + orders + "\"} ");
    }

    @Test
    void promtoolAcceptsTheMetricsOfEveryKind() throws IOException {
        requirePromtool();
        leave(AWKWARD);
        StringBuilder metrics = new StringBuilder();
        try (Mailbox mailbox = Mailbox.open(orders);
                Service service = Service.open(boxes.resolve("pri\"ces"));
                Topic topic = Topic.open(boxes.resolve("quotes"))) {
            mailbox.sender();
            service.caller();
            topic.subscriber(SubscriberOptions.defaults().withName(AWKWARD));
            topic.subscriber();
            for (String box : List.of("orders", "./boxes/pri\"ces", "quotes")) {
                metrics.append(pigeonhole("stat", box, "--prometheus").succeeds().out);
            }
        }
        assertContains(metrics.toString(), "_mailbox_handled_total{", "_service_calls_total{", "_topic_lag{");
        Files.writeString(temp.resolve("metrics"), metrics);
        finish(List.of("sh", "-c", "promtool check metrics <metrics")).succeeds();
    }

    @Test
    void optionsThatMakeNoSenseAreRefused() {
        pigeonhole("stat", "orders", "--prometheus", "--json").says(2, "cannot go with --json");
        pigeonhole("stat", "orders", "--fail-if-stalled", "0").says(2, "10ms or more");
        pigeonhole("stat", "orders", "--fail-if-stalled", "1s").says(5, "no mailbox");
    }

    private void requirePromtool() {
        boolean found = finish(List.of("sh", "-c", "command -v promtool")).code == 0;
        String why = "promtool, which comes with Prometheus, is not on the PATH";
        if ("none".equals(System.getProperty("pigeonhole.skips"))) {
            assertTrue(found, why + ", and -Dpigeonhole.skips=none allows no skip");
        }
        assumeTrue(found, why);
    }

    /** A signal reaches a process's threads one by one. */
    private static List<String> isStopped(Child child) {
        return List.of("sh", "-c", "! grep -h ^State /proc/" + child.pid() + "/task/*/status | grep -qv stopped");
    }
}
