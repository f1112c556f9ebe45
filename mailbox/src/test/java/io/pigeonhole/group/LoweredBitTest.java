package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A send that races the receiver's first sleep can leave its frame in the slot with its bit down. */
class LoweredBitTest extends PairFixture {
    @Override
    GroupOptions options() {
        return GroupOptions.defaults();
    }

    @Test
    void theMessageHasArrivedAfterABarrier() throws IOException {
        Request receive = bob.request().startReceive(0, 1, buffer, 0, 8);
        send();
        lowerTheBit();
        alice.arrive();
        bob.barrier();
        assertTrue(receive.isDone());
    }

    @Test
    void theMessageIsNotLostWhenItsSenderLeaves() throws IOException {
        Request receive = bob.request().startReceive(0, 1, buffer, 0, 8);
        send();
        alice.close();
        lowerTheBit(); // now, as closing a sender raises it
        ranks.forget(0);
        bob.poke(); // a wait would spin for long enough to reach the backstop
        receive.await();
        assertEquals(42, buffer[0]);
    }

    private void send() {
        ranks.settle();
        alice.send(1, 1, new byte[] {42}, 0, 1);
    }

    private void lowerTheBit() throws IOException {
        try (Stream<Path> files = Files.walk(temp)) {
            List<Path> mailboxes = files.filter(file -> file.toString().endsWith("normal/slots"))
                    .toList();
            assertFalse(mailboxes.isEmpty());
            for (Path slots : mailboxes) {
                Geometry.signals(MappedFile.at(slots).map(0, 4096)).getAndClearFlagBits(Signals.ALL_SLOTS);
            }
        }
    }
}
