package io.pigeonhole.internal.group.progress;

import io.pigeonhole.group.Group;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.group.membership.CollectiveFile;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A rank's end of one group, from its making to its close.
 *
 * <p>It is all that a collective needs to know of its group, whether that was joined or split: {@link #rank},
 * {@link #size}, {@link #file} and {@link #hold}; and {@link #await} with {@link #wake}, to wait on shared words. Every
 * rank that it takes or gives is a rank of this group.
 */
public final class Endpoint {
    private static final long LEAVE_NANOS = 5_000_000_000L;

    public final int rank;
    public final int size;
    public final Completions completions;
    public final Outbox outbox;
    public final Barrier barrier;
    public final Transfers transfers;

    /** These two are shared with the joined group, in whose ranks they count. */
    public final Progress progress;

    public final RankResources resources;

    private final Context context;

    /** What a split group closes with itself. */
    private final List<AutoCloseable> held = new ArrayList<>();

    /** The open split groups of this engine. */
    private final List<Endpoint> splits;

    Endpoint(RankResources resources, Limits limits, CollectiveFile file) {
        this(resources, new Progress(resources, limits), null, new ArrayList<>(), file);
    }

    private Endpoint(
            RankResources resources,
            Progress progress,
            @Nullable Context split,
            List<Endpoint> splits,
            CollectiveFile file) {
        this.context = split == null ? progress.contexts.joined : split;
        this.rank = context.rank;
        this.size = context.peers.length;
        this.completions = context.completions;
        this.outbox = context.outbox;
        this.progress = progress;
        this.resources = resources;
        this.splits = splits;
        this.barrier = new Barrier(this, context.peers, file.memory);
        this.transfers = new Transfers(this, progress, context);
    }

    /** The lowest context that this rank could give a new group. The members take the highest of theirs. */
    public int unusedContext() {
        return progress.contexts.unusedId;
    }

    /** Creates the file of a new group's collectives if this rank is its first member, and otherwise opens it. */
    public CollectiveFile collectiveFile(int contextId, int[] members) {
        Path path = resources.fileOf(context.peers[members[0]].joined.rank, suffixIn(contextId, CollectiveFile.SUFFIX));
        try {
            return members[0] == rank
                    ? CollectiveFile.create(path, members.length, resources.size)
                    : CollectiveFile.open(path, members.length, resources.size);
        } catch (IOException e) {
            throw Failures.cannot("share the split group's file", path, e);
        }
    }

    /**
     * This rank's end of a new group. No member may use it before all have made theirs.
     *
     * @param members ranks of this group, this one among them, in their new order
     * @param file from {@link #collectiveFile}; it closes with the new group
     */
    public Endpoint split(int contextId, int[] members, CollectiveFile file) {
        progress.enter();
        try {
            Context added = progress.contexts.add(context, contextId, members);
            Endpoint endpoint = new Endpoint(resources, progress, added, splits, file);
            endpoint.hold(file);
            splits.add(endpoint);
            return endpoint;
        } finally {
            progress.exit();
        }
    }

    /**
     * Names a file of this rank in this group. No other rank or group has the same name, so the others must be told
     * it. It is removed, at the latest, with the joined group's files.
     */
    public Path file(String suffix) {
        return resources.fileOf(resources.rank, suffixIn(context.id, suffix));
    }

    private static String suffixIn(int contextId, String suffix) {
        return contextId == 0 ? suffix : "split-" + contextId + "." + suffix;
    }

    /** Closes a resource with this group. */
    public <T extends AutoCloseable> T hold(T resource) {
        if (context.id == 0) {
            return resources.hold(resource);
        }
        held.add(resource);
        return resource;
    }

    /** Closes windows with this group. */
    public void holdWindows(List<Window> windows) {
        releaseClosedWindows();
        windows.forEach(this::hold);
    }

    /** A closed window has mappings for as long as it is held. */
    public void releaseClosedWindows() {
        resources.releaseClosedWindows();
        held.removeIf(resource -> resource instanceof Window window && window.isClosed());
    }

    /**
     * Makes progress in all of this rank's groups until the condition holds, or returns false when the time is up. A
     * condition that no frame makes true must be a {@link Barrier}.
     */
    public boolean await(BooleanSupplier condition, long timeoutNanos) {
        progress.enter();
        try {
            return progress.await(context, condition, timeoutNanos);
        } finally {
            progress.exit();
        }
    }

    /** Ends the sleep of a rank that waits on a {@link Barrier}. */
    public void wake(int other) {
        progress.enter();
        try {
            outbox.wake(other);
        } finally {
            progress.exit();
        }
    }

    public void checkRank(String role, int other) {
        if (other < 0 || other >= size) {
            throw new IllegalArgumentException(
                    "the " + role + " must be a rank from 0 to " + (size - 1) + ", not " + other);
        }
    }

    public static void checkLength(long length) {
        if (length > Group.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("a message of " + length + " bytes is above the limit of "
                    + Group.MAX_MESSAGE_BYTES + "; split it, or put it in a window");
        }
    }

    boolean isClosed() {
        return context.closed;
    }

    public void checkOpen() {
        if (context.closed) {
            throw new IllegalStateException(this + " is closed");
        }
    }

    public void checkMayWait() {
        checkOpen();
        if (progress.contexts.callbacks.isRunning()) {
            throw new IllegalStateException("a callback may not wait, test or poke; start a request instead");
        }
    }

    /** Closing the joined group closes those that were split from it. */
    public void close() {
        if (context.closed) {
            return;
        }
        progress.enter();
        try {
            if (context.id == 0) {
                closeJoined();
            } else {
                context.close();
                splits.remove(this);
                context.sayGoodbye();
                progress.contexts.forgetClosed();
                CloseHelper.closeAll(held);
            }
        } finally {
            progress.exit();
        }
    }

    private void closeJoined() {
        context.closed = true;
        try (resources) {
            for (int i = 0; i < splits.size(); i++) {
                splits.get(i).context.close();
                splits.get(i).held.forEach(resources::hold);
            }
            progress.leave(LEAVE_NANOS);
        }
    }

    @Override
    public String toString() {
        return context.id == 0 ? resources.toString() : "rank " + rank + " of a group split off by " + resources;
    }

    /** Closes the group when a call cannot be left half done, and keeps the cause in front. */
    public void abandon(Throwable cause) {
        try {
            close();
        } catch (RuntimeException | Error e) {
            RankResources.suppress(cause, e);
        }
    }
}
