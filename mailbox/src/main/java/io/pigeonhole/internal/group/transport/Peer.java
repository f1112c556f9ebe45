package io.pigeonhole.internal.group.transport;

import io.pigeonhole.Sender;
import io.pigeonhole.group.RankLostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What this rank knows of another, or of itself. */
public final class Peer {
    public final int rank;
    public final Connection normal;
    public final Connection high;

    /** Whether a frame has come since the last check of the peers, which then need not ask if it is alive. */
    public boolean heard;

    /** How it ended, once that is known. It is lost when all that it sent before has been read. */
    public @Nullable Fate fate;

    public boolean lost;

    public Peer(int rank, int size, Sender normal, Sender high) {
        this.rank = rank;
        this.normal = new Connection(rank, false, normal, Sizes.credit(size));
        this.high = new Connection(rank, true, high, Sizes.credit(size));
    }

    public Connection connection(boolean isHigh) {
        return isHigh ? high : normal;
    }

    public RankLostException loss() {
        return new RankLostException(rank, "rank " + rank + " " + Objects.requireNonNull(fate).words);
    }

    public enum Fate {
        LEFT("has closed its group; ranks that must end together can meet at a barrier first"),
        DIED("has died, or ended without closing its group"),
        GARBLED("sent an envelope that cannot be right, and is ignored from now on");

        private final String words;

        Fate(String words) {
            this.words = words;
        }
    }
}
