package io.pigeonhole.group;

import io.pigeonhole.Sender;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What this rank knows of another, or of itself. */
final class Peer {
    final int rank;
    final Lane normal;
    final Lane high;

    /** Whether a frame has come since the last patrol, which then need not ask if it is alive. */
    boolean heard;

    /** How it ended, once that is known. It is lost when all that it sent before has been read. */
    @Nullable
    Fate fate;

    boolean lost;

    Peer(int rank, int size, Sender normal, Sender high) {
        this.rank = rank;
        this.normal = new Lane(rank, false, normal, Sizes.credit(size));
        this.high = new Lane(rank, true, high, Sizes.credit(size));
    }

    Lane lane(boolean isHigh) {
        return isHigh ? high : normal;
    }

    RankLostException loss() {
        return new RankLostException(rank, "rank " + rank + " " + Objects.requireNonNull(fate).words);
    }

    enum Fate {
        LEFT("has closed its group; ranks that must end together can meet at a barrier first"),
        DIED("has died, or ended without closing its group"),
        GARBLED("sent an envelope that cannot be right, and is ignored from now on");

        private final String words;

        Fate(String words) {
            this.words = words;
        }
    }
}
