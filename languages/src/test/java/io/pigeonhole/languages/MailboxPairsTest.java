package io.pigeonhole.languages;

import static io.pigeonhole.languages.Peer.HANG;
import static io.pigeonhole.languages.Peer.PATIENCE_MILLIS;
import static io.pigeonhole.languages.Peer.message;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Mailboxes between every two languages. */
class MailboxPairsTest extends PeerFixture {
    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource(PAIRS)
    void aStreamArrivesWholeThroughManyLapsOfASmallSlot(Language from, Language to) {
        Peer sender = open(from).run("sender", "gâteway");
        Peer receiver = peer(to).run("mailbox", temp, 0, 0).run("receiver", 0);
        assertEquals("2 4096", receiver.ask("sizes"));
        sender.tell("stream", 500);
        assertEquals(streamed("gâteway", 500), withoutPositions(receiver.read(500)));
        assertEquals("ok", sender.answer());
    }

    @ParameterizedTest(name = "{0} wakes {1}")
    @MethodSource(PAIRS)
    void aSenderRingsEachTimeThatTheReceiverSleeps(Language from, Language to) {
        Peer receiver = open(to).run("receiver", 0);
        Peer sender = open(from).run("sender");
        for (int tag = 0; tag < 3; tag++) {
            receiver.run("arm");
            long position = sender.write(tag, 8);
            assertEquals(
                    List.of(message("", position, tag, 8)), receiver.run("rung").read(1));
        }
    }

    @ParameterizedTest(name = "{0} then {1}")
    @MethodSource(PAIRS)
    void aSenderTakesOverTheSlotOfOneKilledInAClaim(Language dead, Language heir) {
        Peer first = peer(dead).run("mailbox", temp, 1, 4096).run("sender", "feed");
        long before = first.write(1, 100);
        first.run("claim", 2, 900);
        Peer second = peer(heir).run("mailbox", temp, 1, 4096);
        assertEquals("NO_FREE_SLOT", second.ask("sender", "other"));
        first.kill();

        long after = second.run("sender", "feed").write(3, 8);
        Peer receiver = peer(heir.next()).run("mailbox", temp, 0, 0).run("receiver", 0);
        assertEquals(List.of(message("feed", before, 1, 100), message("feed", after, 3, 8)), receiver.read(2));
        assertEquals(List.of(), receiver.poll(), "the ones in the dead claim must not pass for flag words");
        second.tell("stream", 50);
        assertEquals(streamed("feed", 50), withoutPositions(receiver.read(50)));
        assertEquals("ok", second.answer());
    }

    @ParameterizedTest(name = "{0} then {1}")
    @MethodSource(PAIRS)
    void aStandbyRepeatsOnlyTheMessageThatAKilledReceiverHeld(Language dead, Language heir) {
        Peer first = open(dead).run("receiver", 0);
        Peer sender = open(heir.next()).run("sender");
        sender.write(1, 10);
        first.read(1);
        long held = sender.write(HANG, 60);
        long next = sender.write(3, 30);
        assertEquals("hanging", first.ask("read", 1));
        Peer standby = open(heir).tell("receiver", PATIENCE_MILLIS);
        first.kill();

        assertEquals("ok", standby.answer());
        assertEquals(List.of(message("", held, HANG, 60) + " repeat", message("", next, 3, 30)), standby.read(2));
        standby.run("arm");
        long last = sender.write(4, 0);
        assertEquals(List.of(message("", last, 4, 0)), standby.run("rung").read(1));
    }

    @ParameterizedTest(name = "{0} holds, {1} asks")
    @MethodSource(PAIRS)
    void whatOneHoldsIsRefusedToAnotherUntilItCloses(Language holder, Language asker) {
        Peer receiver = open(holder).run("receiver", 0);
        Peer sender = open(holder).run("sender", "feed");
        Peer other = peer(asker);
        assertEquals("OPTIONS_DIFFER", other.ask("mailbox", temp, 3, 4096));
        other.run("mailbox", temp, 2, 4096);
        assertEquals("BUSY", other.ask("receiver", 0));
        assertEquals("NAME_TAKEN", other.ask("sender", "feed"));

        long first = sender.write(1, 1);
        sender.run("close");
        long second = other.run("sender", "feed").write(2, 2);
        assertEquals(List.of(message("feed", first, 1, 1), message("feed", second, 2, 2)), receiver.read(2));
    }

    private Peer open(Language language) {
        return peer(language).run("mailbox", temp, 2, 4096);
    }
}
