package io.pigeonhole.internal.group.membership;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.group.transport.Sizes;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** All that a rank holds open: its place in the directory, its two mailboxes, and a sender to each of every rank's. */
public final class RankResources implements AutoCloseable {
    public final int rank;
    public final int size;
    public final GroupDirectory directory;
    public final Selector selector;
    public final Side high;
    public final Side normal;

    /** Closed last to first, so the senders are gone before the receivers, by which others judge this rank alive. */
    private final ArrayDeque<AutoCloseable> held = new ArrayDeque<>();

    public RankResources(GroupDirectory directory) throws IOException {
        this.rank = directory.self.rank();
        this.size = directory.self.size();
        this.directory = hold(directory);
        try {
            directory.beginJoining();
            this.selector = hold(Selector.open());
            this.high = new Side(true, hold(open(directory.self, true).receiver()), size);
            this.normal = new Side(false, hold(open(directory.self, false).receiver()), size);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Takes a slot in both of a member's mailboxes, and says hello in each. */
    void connect(Member member) {
        for (Side side : List.of(normal, high)) {
            Sender sender = open(member, side.high).sender("rank " + rank);
            side.senders[member.rank()] = sender;
            Objects.requireNonNull(sender.tryClaim(Envelope.HELLO, Envelope.HELLO_BYTES))
                    .putInt(Envelope.HELLO_VERSION, Envelope.VERSION)
                    .putInt(Envelope.HELLO_RANK, rank)
                    .putLong(Envelope.HELLO_NONCE, directory.self.nonce())
                    .commit(Envelope.HELLO_BYTES);
        }
    }

    /** Follows a {@link #connect} to every rank. */
    public Peer[] peers() {
        Peer[] peers = new Peer[size];
        Arrays.setAll(peers, other -> new Peer(other, size, normal.senders[other], high.senders[other]));
        return peers;
    }

    /** Closes windows with the group, and lets go of those closed earlier, whose mappings last while they are held. */
    public void holdWindows(List<Window> windows) {
        held.removeIf(resource -> resource instanceof Window window && window.isClosed());
        windows.forEach(this::hold);
    }

    /** Closes a resource with the group. */
    public <T extends AutoCloseable> T hold(T resource) {
        held.push(resource);
        return resource;
    }

    @Override
    public void close() {
        MailboxException failure = null;
        while (!held.isEmpty()) {
            try {
                held.pop().close();
            } catch (Exception e) {
                failure = new MailboxException("cannot close " + this + ": " + e.getMessage(), e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public String toString() {
        return "rank " + rank + " of the group in " + directory.path;
    }

    private Mailbox open(Member member, boolean isHigh) {
        MailboxOptions options =
                MailboxOptions.defaults().withSenders(size).withSlotBytes(Sizes.slotBytes(size, isHigh));
        return hold(Mailbox.open(directory.file(member, isHigh ? "high" : "normal"), options));
    }

    /** One priority's share. */
    public static final class Side {
        static final int UNKNOWN = -1;

        public final boolean high;
        public final Receiver receiver;
        public final int[] slotOfRank;

        /** By rank, as each is connected. */
        public final Sender[] senders;

        private Side(boolean high, Receiver receiver, int size) {
            this.high = high;
            this.receiver = receiver;
            this.slotOfRank = new int[size];
            Arrays.fill(slotOfRank, UNKNOWN);
            this.senders = new Sender[size];
        }
    }
}
