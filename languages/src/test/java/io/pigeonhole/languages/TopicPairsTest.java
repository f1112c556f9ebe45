package io.pigeonhole.languages;

import static io.pigeonhole.languages.Peer.HANG;
import static io.pigeonhole.languages.Peer.PATIENCE_MILLIS;
import static io.pigeonhole.languages.Peer.message;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Topics between every two languages. */
class TopicPairsTest extends PeerFixture {
    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource(PAIRS)
    void aLosslessSubscriberGetsEveryMessageOfManyLaps(Language from, Language to) {
        Peer publisher = open(from).run("publisher", 0);
        Peer subscriber = peer(to).run("topic", temp, 0, 0, 0, 0).run("subscriber", "lossless", "next");
        assertEquals("2 8192 500 1000", subscriber.ask("sizes"));
        publisher.tell("stream", 500);
        assertEquals(streamed("", 500), withoutPositions(subscriber.read(500)));
        assertEquals("ok", publisher.answer());
    }

    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource(PAIRS)
    void anOvertakenSubscriberCountsExactlyWhatItMissed(Language from, Language to) {
        Peer subscriber = open(to).run("subscriber", "lossy", "next");
        open(from).run("publisher", 0).run("stream", 200);
        List<String> kept = subscriber.poll();
        int missed = Integer.parseInt(subscriber.ask("missed"));
        assertTrue(missed > 0 && missed < 200, "missed " + missed);
        assertEquals(streamed("", 200).subList(missed, 200), withoutPositions(kept));
    }

    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource(PAIRS)
    void aLateSubscriberGetsTheLatestOfEachTag(Language from, Language to) {
        Peer publisher = open(from).run("publisher", 0);
        publisher.write(7, 10);
        publisher.write(499, 1000);
        publisher.write(7, 30);
        Peer subscriber = open(to).run("subscriber", "latest", "next");
        assertEquals(Set.of(message("", 3, 7, 30), message("", 2, 499, 1000)), Set.copyOf(subscriber.read(2)));
        publisher.write(7, 40);
        publisher.write(7, 50);
        assertEquals(List.of(message("", 5, 7, 50)), subscriber.read(1));
    }

    @ParameterizedTest(name = "{0} wakes {1}")
    @MethodSource(PAIRS)
    void aPublisherRingsEachSleeper(Language from, Language to) {
        List<Peer> subscribers =
                List.of(open(to).run("subscriber", "lossy", "next"), open(to).run("subscriber", "lossless", "next"));
        Peer publisher = open(from).run("publisher", 0);
        for (int number = 1; number <= 3; number++) {
            subscribers.forEach(subscriber -> subscriber.run("arm"));
            publisher.write(0, 8);
            for (Peer subscriber : subscribers) {
                assertEquals(
                        List.of(message("", number, 0, 8)),
                        subscriber.run("rung").read(1));
            }
        }
    }

    @ParameterizedTest(name = "{0} then {1}")
    @MethodSource(PAIRS)
    void aPublisherGoesOnFromOneKilledInAClaim(Language dead, Language heir) {
        Peer subscriber = open(heir.next()).run("subscriber", "lossy", "next");
        Peer first = open(dead).run("publisher", 0);
        first.write(1, 100);
        first.run("claim", 2, 900);
        Peer standby = open(heir);
        assertEquals("BUSY", standby.ask("publisher", 0));
        standby.tell("publisher", PATIENCE_MILLIS);
        first.kill();

        assertEquals("ok", standby.answer());
        assertEquals(2, standby.write(3, 8));
        assertEquals(List.of(message("", 1, 1, 100), message("", 2, 3, 8)), subscriber.read(2));
        assertEquals(List.of(), subscriber.poll(), "the ones in the dead claim must not pass for flag words");
    }

    @ParameterizedTest(name = "{0} then {1}")
    @MethodSource(PAIRS)
    void aNamedCursorOutlivesItsKilledSubscriber(Language dead, Language heir) {
        Peer first = peer(dead).run("topic", temp, 2, 8192, 0, 0).run("subscriber", "lossless", "next", "äudit");
        Peer publisher = peer(heir.next()).run("topic", temp, 0, 0, 0, 0).run("publisher", 0);
        publisher.write(1, 10);
        publisher.write(HANG, 20);
        assertEquals("hanging", first.ask("read", 2));
        Peer second = peer(heir).run("topic", temp, 0, 0, 0, 0);
        assertEquals("NAME_TAKEN", second.ask("subscriber", "lossless", "next", "äudit"));
        first.kill();

        publisher.write(3, 30);
        second.run("subscriber", "lossless", "next", "äudit");
        assertEquals(List.of(message("", 2, HANG, 20) + " repeat", message("", 3, 3, 30)), second.read(2));
    }

    @ParameterizedTest(name = "{0} drops {1}")
    @MethodSource(PAIRS)
    void aKilledSubscriberWithoutANameStopsHoldingThePublisher(Language from, Language dead) {
        Peer subscriber = open(dead).run("subscriber", "lossless", "next");
        Peer publisher = open(from).run("publisher", 0).tell("stream", 200);
        subscriber.kill();
        assertEquals("ok", publisher.answer());
        assertEquals(201, publisher.write(0, 0));
    }

    private Peer open(Language language) {
        return peer(language).run("topic", temp, 2, 8192, 500, 1000);
    }
}
