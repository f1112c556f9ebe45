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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that a rank holds open: its place in the directory, its two mailboxes, and a sender to each of every rank's. */
public final class RankResources implements AutoCloseable {
    public final int rank;
    public final int size;
    public final GroupDirectory directory;
    private final String name;
    public final Selector selector;
    public final Side high;
    public final Side normal;

    /** By rank, as each is connected. */
    private final Member[] members;

    /** Closed last to first, so the senders are gone before the receivers, by which others judge this rank alive. */
    private final List<AutoCloseable> held = new ArrayList<>();

    public RankResources(Path path, Member self) throws IOException {
        this.rank = self.rank();
        this.size = self.size();
        this.members = new Member[size];
        members[rank] = self;
        this.name = "rank " + rank + " of the group in " + path;
        try {
            this.directory = hold(GroupDirectory.enter(path, self));
            directory.beginJoining();
            this.selector = hold(Selector.open());
            this.high = new Side(true, hold(open(self, true).receiver()), size);
            this.normal = new Side(false, hold(open(self, false).receiver()), size);
        } catch (IOException | RuntimeException | Error e) {
            closeAll(e);
            throw e;
        }
    }

    /** Takes a slot in both of a member's mailboxes, and says hello in each. */
    void connect(Member member) {
        members[member.rank()] = member;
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

    /** Names a file of this rank, or of one that it has connected to. */
    public Path fileOf(int other, String suffix) {
        return directory.file(members[other], suffix);
    }

    /** Follows a {@link #connect} to every rank. */
    public Peer[] peers() {
        Peer[] peers = new Peer[size];
        Arrays.setAll(peers, other -> new Peer(other, size, normal.senders[other], high.senders[other]));
        return peers;
    }

    /** Closes windows with the group. */
    public void holdWindows(List<Window> windows) {
        releaseClosedWindows();
        windows.forEach(this::hold);
    }

    /** A closed window has mappings for as long as it is held. */
    public void releaseClosedWindows() {
        held.removeIf(resource -> resource instanceof Window window && window.isClosed());
    }

    /** Closes a resource with the group, or now if the heap is too full to note it. */
    public <T extends AutoCloseable> T hold(T resource) {
        try {
            held.add(resource);
        } catch (OutOfMemoryError e) {
            close(resource, e);
            throw e;
        }
        return resource;
    }

    @Override
    public void close() {
        Throwable failure = closeAll(null);
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw new MailboxException("cannot close " + this + ": " + failure.getMessage(), failure);
        }
    }

    /** Closes everything, and returns the first failure, with the later ones suppressed in it. */
    public @Nullable Throwable closeAll(@Nullable Throwable failure) {
        while (!held.isEmpty()) {
            failure = close(held.remove(held.size() - 1), failure);
        }
        return failure;
    }

    /** The JVM may throw the same error twice, and a full heap has no room to note another. */
    public static void suppress(Throwable first, Throwable later) {
        try {
            first.addSuppressed(later);
        } catch (IllegalArgumentException | OutOfMemoryError expected) {
            // the first is reported alone
        }
    }

    private static @Nullable Throwable close(AutoCloseable resource, @Nullable Throwable failure) {
        try {
            resource.close();
        } catch (Exception | Error e) {
            if (failure == null) {
                return e;
            }
            suppress(failure, e);
        }
        return failure;
    }

    @Override
    public String toString() {
        return name;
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
