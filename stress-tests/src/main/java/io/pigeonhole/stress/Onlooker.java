package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.pigeonhole.protocol.UnreadWalk;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** [clear]: an onlooker shows a message whole or not at all, and takes no cleared trailer for damage. */
@JCStressTest
@State
@Outcome(
        id = {"FIRST", "NOTHING"},
        expect = ACCEPTABLE,
        desc = "Still unread, or handled")
public class Onlooker {
    private final Slot slot = new Slot();
    private final UnreadWalk walk = new UnreadWalk(slot.ring, slot.state);

    public Onlooker() {
        slot.send(Slot.FIRST, Slot.THREE_LINES);
        slot.reader.next();
    }

    @Actor
    public void receiver() {
        slot.pass();
    }

    @Actor
    public void onlooker(L_Result r) {
        if (walk.next()) {
            Seen seen = slot.read(slot.ring.payloadOffset(walk.position()), walk.size(), walk.tag());
            r.r1 = walk.isStillUnread() ? seen : Seen.NOTHING;
        } else {
            r.r1 = walk.isDamaged() ? Seen.FAULT : Seen.NOTHING;
        }
    }
}
