package io.pigeonhole.cli.adapters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Receiver;
import io.pigeonhole.cli.Pigeonhole;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import io.pigeonhole.testing.Loopback;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class BridgeKillTest {
    private static final int NEAR = 0;
    private static final int FAR = 1;
    private static final int TOTAL = Commands.FULL ? 1_000_000 : 60_000;
    private static final MailboxOptions SLOTS = MailboxOptions.defaults().withSlotBytes(128 << 10);

    @TempDir
    Path directory;

    private final List<Child> ends = new ArrayList<>();
    private IntFunction<Child> start;
    private Mailbox near;
    private Mailbox far;
    private Receiver receiver;
    private Traffic traffic;
    private int farKills;

    @BeforeEach
    void open() {
        near = Mailbox.open(directory.resolve("near"), SLOTS);
        far = Mailbox.open(directory.resolve("far"), SLOTS);
        receiver = far.receiver();
        traffic = new Traffic(near);
    }

    @AfterEach
    void close() {
        ends.forEach(Child::close);
        near.close();
        far.close();
    }

    @Test
    void nothingIsLostOnLoopbackWhenEachEndIsKilled() {
        startBoth(List.of(Loopback.freeAddress(), Loopback.freeAddress()), host -> new String[0]);
        killEachEnd(1, TOTAL);
        finish();
    }

    @Test
    void rmDeletesWhatKilledEndsLeftBesideTheirMailboxes() {
        startBoth(List.of(Loopback.freeAddress(), Loopback.freeAddress()), host -> new String[0]);
        receiveUpTo(1);
        ends.forEach(Child::kill);
        near.close();
        far.close();
        assertEquals(4, directory.toFile().list().length);
        try (Child rm = Child.start(
                new ProcessBuilder(Child.javaCommand(List.of(), Pigeonhole.class, "rm", near.path(), far.path())))) {
            rm.awaitSuccess();
        }
        assertEquals(List.of(), List.of(directory.toFile().list()));
    }

    /** The whole partition outlasts the 10 s after which Aeron forgets a peer. */
    @Test
    @Timeout(900)
    void nothingIsLostBetweenTwoHostsUnderLossAPartitionAndKills() {
        try (Hosts hosts = new Hosts()) {
            hosts.create();
            hosts.lose(5);
            startBoth(Hosts.ADDRESSES.stream().map(host -> host + ":7400").toList(), hosts::on);
            receiveUpTo(TOTAL / 4);
            assertEquals(List.of(Hosts.ADDRESSES.get(NEAR)), hosts.boundAddresses(NEAR));
            assertEquals(List.of(Hosts.ADDRESSES.get(FAR)), hosts.boundAddresses(FAR));

            hosts.lose(100);
            long end = System.nanoTime()
                    + Duration.ofMillis(Commands.FULL ? 15_000 : 300).toNanos();
            runUntil("the partition ends", () -> System.nanoTime() - end > 0 && !traffic.sendUpTo(TOTAL));
            assertFalse(traffic.isAllHandled());

            hosts.lose(5);
            killEachEnd(Commands.FULL ? 3 : 0, TOTAL - traffic.received);
            finish();
            assertTrue(hosts.dropped() > 0);
            ends.forEach(Child::close);
        }
    }

    private void startBoth(List<String> addresses, IntFunction<String[]> wrapper) {
        start = host -> Commands.pigeonholeUnder(
                List.of(wrapper.apply(host)),
                host == NEAR ? "bridge-from" : "bridge-into",
                (host == NEAR ? near : far).path(),
                "--listen=" + addresses.get(host),
                "--peer=" + addresses.get(1 - host));
        ends.addAll(List.of(start.apply(NEAR), start.apply(FAR)));
    }

    /** Spreads the kills over so many messages. */
    private void killEachEnd(int times, int messages) {
        for (int kill = 0; kill < 2 * times; kill++) {
            receiveUpTo(Math.min(TOTAL, traffic.received + messages / (2 * times + 1)));
            int host = kill % 2;
            ends.get(host).kill();
            ends.set(host, start.apply(host));
            farKills += host == FAR ? 1 : 0;
        }
    }

    private void finish() {
        receiveUpTo(TOTAL);
        runUntil("the senders hear", traffic::isAllHandled);
        assertEquals(TOTAL, traffic.received);
        assertTrue(traffic.repeats <= farKills, traffic.repeats + " repeats");
        System.out.println(TOTAL + " messages, " + traffic.repeats + " repeats");
    }

    /** Only a stall is a failure, however slow the machine. */
    private void receiveUpTo(int count) {
        while (traffic.received < count) {
            int before = traffic.received;
            runUntil("more than " + before + " arrive", () -> traffic.received > before);
        }
    }

    private void runUntil(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            ends.forEach(end -> assertTrue(end.isAlive(), () -> end.lines().toString()));
            traffic.sendUpTo(TOTAL);
            receiver.poll(traffic);
            return condition.getAsBoolean();
        });
    }
}
