package io.pigeonhole.bench.transport;

import java.io.IOException;
import java.util.List;

/** A one-way channel. One process opens its outlets while the other opens its inlet. */
public interface Transport {
    /** The most messages that one poll takes from a peer's ring, which is what Pigeonhole takes from a slot. */
    int POLL_LIMIT = 256;

    /** Opens the sending end: an outlet for each of the link's senders. */
    List<Outlet> outlets(Link link) throws IOException;

    /** Opens the receiving end, which shows every message to the check. */
    Inlet inlet(Link link, Check check) throws IOException;

    @FunctionalInterface
    interface Outlet {
        /** Returns false if there is no room. */
        boolean trySend(Payload payload) throws IOException;
    }

    @FunctionalInterface
    interface Inlet {
        /** Returns 0 if nothing came. The inlet of a transport that sleeps waits first. */
        int poll() throws IOException;

        /** Polls several subscribers in turn. */
        static Inlet inTurn(Inlet[] inlets) {
            return inlets.length == 1
                    ? inlets[0]
                    : () -> {
                        int messages = 0;
                        for (Inlet inlet : inlets) {
                            messages += inlet.poll();
                        }
                        return messages;
                    };
        }
    }
}
