package io.pigeonhole.micrometer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Sender;
import io.pigeonhole.call.Service;
import io.pigeonhole.testing.Await;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PigeonholeMetricsTest {
    private static final byte[] BYTE = {1};

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    @TempDir
    Path temp;

    private Path path;
    private PigeonholeMetrics metrics;

    @BeforeEach
    void makeMetrics() {
        path = temp.resolve("orders");
        metrics = new PigeonholeMetrics(path, Duration.ofMillis(10));
    }

    @AfterEach
    void closeMetrics() {
        metrics.close();
    }

    @Test
    void aMailboxsMetersFollowItsSlotsUnderTheCommandsNames() {
        try (Mailbox mailbox = Mailbox.open(path)) {
            metrics.bindTo(registry);
            assertEquals(0, value("mailbox.receiver.up"));

            Sender sender = mailbox.sender("a\"b");
            sender.send(BYTE);
            sender.send(BYTE);
            awaitValue("mailbox.backlog", 128);
            Await.until("the backlog stands", () -> value("mailbox.stalled") > 0);

            mailbox.receiver().poll(message -> {});
            awaitValue("mailbox.handled", 2);
            awaitValue("mailbox.backlog", 0);
            awaitValue("mailbox.stalled", 0);
            awaitValue("mailbox.receiver.up", 1);
            String labels = "{name=\"orders\",path=\"" + path + "\",sender=\"a\\\"b\",slot=\"0\"}";
            String scraped = registry.scrape();
            assertTrue(scraped.contains("pigeonhole_mailbox_handled_total" + labels + " 2.0"), scraped);
            assertTrue(scraped.contains("pigeonhole_mailbox_backlog_bytes" + labels + " 0.0"), scraped);
        }
    }

    @Test
    void aServiceShowsItsCalls() {
        try (Service service = Service.open(path)) {
            service.caller().start(0, BYTE, 0, 1);
            metrics.bindTo(registry);
            assertEquals(1, value("service.outstanding"));
            service.responder().poll((request, reply) -> {});
            awaitValue("service.calls", 1);
            awaitValue("service.outstanding", 0);
        }
    }

    @Test
    void aSubscribersMetersGoWhenItLeaves() {
        try (Topic topic = Topic.open(path)) {
            Subscriber subscriber = topic.subscriber();
            topic.publisher().publish(BYTE);
            metrics.bindTo(registry);
            assertEquals(1, value("topic.lag"));
            subscriber.poll(message -> {});
            awaitValue("topic.handled", 1);
            subscriber.close();
            awaitValue("topic.handled", Double.NaN);
            assertEquals(1, value("topic.published"));
        }
    }

    @Test
    void itWaitsForTheDirectoryAndOutlivesIt() throws Exception {
        metrics.bindTo(registry);
        assertEquals(0, value("up"));
        assertFalse(Files.exists(path));
        Mailbox.open(path).close();
        awaitValue("up", 1);
        Files.move(path, temp.resolve("elsewhere"));
        awaitValue("up", 0);
        assertEquals(1, registry.getMeters().size());
    }

    @Test
    void closingEmptiesEveryRegistry() {
        Mailbox.open(path).close();
        SimpleMeterRegistry other = new SimpleMeterRegistry();
        metrics.bindTo(registry);
        metrics.bindTo(other);
        assertEquals(1 << 20, other.get("pigeonhole.mailbox.capacity").gauge().value());
        metrics.close();
        assertEquals(List.of(), registry.getMeters());
        assertEquals(List.of(), other.getMeters());
        assertThrows(IllegalStateException.class, () -> metrics.bindTo(registry));
        assertThrows(IllegalArgumentException.class, () -> new PigeonholeMetrics(path, Duration.ZERO));
    }

    private void awaitValue(String name, double expected) {
        Await.until(name + " is " + expected, () -> Double.compare(value(name), expected) == 0);
    }

    /** NaN if there is no such meter. */
    private double value(String name) {
        Meter meter = registry.find("pigeonhole." + name).meter();
        return meter == null ? Double.NaN : meter.measure().iterator().next().getValue();
    }
}
