package io.pigeonhole.release.guard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Released and current processes on one window. Each test runs twice, with the versions swapped. */
class MixedWindowCheck extends PeerFixture {
    @ParameterizedTest
    @EnumSource
    void dataAndAtomicsAreSharedUntilTheOwnerCloses(Version version) {
        Peer owner = start(version, "allocate");
        Peer guest = start(version.other(), "open " + owner.call("handle"));
        for (int number = 1; number < 40; number += 2) {
            owner.call("put " + number);
            assertEquals(Integer.toString(number), guest.call("get"));
            guest.call("put " + (number + 1));
            assertEquals(Integer.toString(number + 1), owner.call("get"));
        }

        owner.begin("add 1000000");
        guest.call("add 1000000");
        owner.reply();
        assertEquals("2000000", guest.call("add 0"));

        owner.call("close-window");
        assertTrue(guest.refusal("get").startsWith("WindowRevokedException"));
    }

    @ParameterizedTest
    @EnumSource
    void aGuestSeesTheOwnersDeath(Version version) {
        Peer owner = start(version, "allocate");
        Peer guest = start(version.other(), "open " + owner.call("handle"));
        assertEquals("true", guest.call("is-live"));
        owner.kill();
        assertEquals("false", guest.call("is-live"));
    }
}
