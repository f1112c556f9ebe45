package io.pigeonhole.languages;

import static io.pigeonhole.languages.Peer.FAIL;
import static io.pigeonhole.languages.Peer.HANG;
import static io.pigeonhole.languages.Peer.PATIENCE_MILLIS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls between every two languages. */
class CallPairsTest extends PeerFixture {
    @ParameterizedTest(name = "{0} calls {1}")
    @MethodSource(PAIRS)
    void callsOfEverySizeAreAnswered(Language from, Language to) {
        Peer caller = open(from).run("caller");
        Peer responder = peer(to).run("service", temp, 0, 0).run("responder", 0);
        assertEquals("2 5000", responder.ask("sizes"));
        for (int length : List.of(0, 7, 55, 56, 57, 119, 120, 1000, 4999)) {
            responder.tell("read", 1);
            caller.run("start", length, length);
            assertEquals("length " + (length + 1), caller.ask("reply", PATIENCE_MILLIS));
            assertEquals(List.of(" tag " + length + " length " + length), withoutPositions(responder.messages()));
        }
    }

    @ParameterizedTest(name = "{0} calls {1}")
    @MethodSource(PAIRS)
    void eachSideRingsTheOther(Language from, Language to) {
        Peer responder = open(to).run("responder", 0);
        Peer caller = open(from).run("caller");
        for (int round = 0; round < 3; round++) {
            responder.run("arm");
            caller.run("start", 1, round).run("arm");
            assertEquals(1, responder.run("rung").read(1).size());
            assertEquals("length " + (round + 1), caller.run("rung").ask("reply", 0));
        }
    }

    @ParameterizedTest(name = "{0} calls {1}")
    @MethodSource(PAIRS)
    void aWithdrawnCallNeverRunsAndAFailedOneBringsItsText(Language from, Language to) {
        Peer responder = open(to).run("responder", 0);
        Peer caller = open(from).run("caller").run("start", 1, 10);
        assertEquals("TIMED_OUT did not run", caller.ask("reply", 0));
        assertEquals(List.of(), responder.poll());

        caller.run("start", FAIL, 20);
        assertEquals(List.of(" tag " + FAIL + " length 20"), withoutPositions(responder.read(1)));
        assertEquals("HANDLER_THREW may have run: refusé", caller.ask("reply", PATIENCE_MILLIS));
    }

    @ParameterizedTest(name = "{0} calls {1}")
    @MethodSource(PAIRS)
    void aCallInWhichTheResponderIsKilledDoesNotRunAgain(Language from, Language dead) {
        Peer responder = open(dead).run("responder", 0);
        Peer caller = open(from).run("caller").run("start", HANG, 10);
        assertEquals("hanging", responder.ask("read", 1));
        Peer standby = open(dead.next());
        assertEquals("BUSY", standby.ask("responder", 0));
        responder.kill();
        assertEquals("RESPONDER_DIED may have run", caller.ask("reply", PATIENCE_MILLIS));

        standby.run("responder", PATIENCE_MILLIS).tell("read", 1);
        assertEquals("length 21", caller.run("start", 2, 20).ask("reply", PATIENCE_MILLIS));
        assertEquals(List.of(" tag 2 length 20"), withoutPositions(standby.messages()));
    }

    @ParameterizedTest(name = "{0} then {1}")
    @MethodSource(PAIRS)
    void aCallerTakesOverTheCellOfAKilledOneAndNeverGetsItsReply(Language dead, Language heir) {
        Peer responder = peer(heir.next()).run("service", temp, 1, 5000).run("responder", 0);
        Peer first = peer(dead).run("service", temp, 0, 0).run("caller").run("start", 1, 10);
        responder.read(1);
        Peer second = peer(heir).run("service", temp, 0, 0);
        assertEquals("NO_FREE_SLOT", second.ask("caller"));
        first.kill();

        second.run("caller").run("start", 2, 20);
        responder.tell("read", 1);
        assertEquals("length 21", second.ask("reply", PATIENCE_MILLIS));
        assertEquals(List.of(" tag 2 length 20"), withoutPositions(responder.messages()));
    }

    private Peer open(Language language) {
        return peer(language).run("service", temp, 2, 5000);
    }
}
