package io.pigeonhole.internal.group.transport;

import io.pigeonhole.Sender;
import io.pigeonhole.group.RankLostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What this rank knows of another in one group, or of itself. */
public final class Peer {
    public final int rank;
    public final Connection normal;
    public final Connection high;

    /** The same process as a rank of the group that was joined. */
    public final Peer joined;

    /** Whether a frame has come since the last check of the peers, which then need not ask if it is alive. */
    public boolean heard;

    /** How it ended, once that is known. It is lost when all that it sent before has been read. */
    public @Nullable Fate fate;

    public boolean lost;

    /** Rises with every attempt to send it a frame, in any group. Only a {@link #joined} peer counts. */
    public long framesSent;

    public Peer(int rank, int size, Sender normal, Sender high) {
        this.rank = rank;
        this.joined = this;
        this.normal = new Connection(this, 0, rank, false, normal, Sizes.credit(size));
        this.high = new Connection(this, 0, rank, true, high, Sizes.credit(size));
    }

    /** A rank of a split group, which is reached through the slots of the joined group. */
    public Peer(int rank, Peer joined, int context) {
        this.rank = rank;
        this.joined = joined;
        this.normal = new Connection(joined, context, rank, false, joined.normal.sender, joined.normal.fullCredit);
        this.high = new Connection(joined, context, rank, true, joined.high.sender, joined.high.fullCredit);
    }

    public Connection connection(boolean isHigh) {
        return isHigh ? high : normal;
    }

    /** Whether its frames are dropped. */
    public boolean isIgnored() {
        return lost || fate == Fate.GARBLED;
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
