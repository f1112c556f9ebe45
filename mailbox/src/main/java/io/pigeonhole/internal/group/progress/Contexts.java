package io.pigeonhole.internal.group.progress;

import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Callbacks;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.group.transport.Tally;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The groups that share one engine: the one that was joined, and those that were split from it. */
final class Contexts {
    final Callbacks callbacks = new Callbacks();
    private final Tally tally = new Tally();
    final Context joined;

    /** Replaced at each change, as a callback may close a group in the middle of a pass. */
    Context[] all;

    /** The lowest number that this rank has never used. */
    int unusedId = 1;

    private final Limits limits;

    Contexts(RankResources resources, Limits limits) {
        this.limits = limits;
        this.joined = new Context(
                0, resources.rank, resources.peers(), resources.size, new Completions(callbacks, tally), limits);
        this.all = new Context[] {joined};
    }

    /** Adds a group of some of a parent's ranks, given in their new order. */
    Context add(Context parent, int id, int[] members) {
        unusedId = id + 1;
        Peer[] peers = new Peer[members.length];
        int self = 0;
        for (int rank = 0; rank < members.length; rank++) {
            peers[rank] = new Peer(rank, parent.peers[members[rank]].joined, id);
            self = members[rank] == parent.rank ? rank : self;
        }
        Context context = new Context(id, self, peers, joined.peers.length, new Completions(callbacks, tally), limits);
        Context[] more = Arrays.copyOf(all, all.length + 1);
        more[all.length] = context;
        all = more;
        return context;
    }

    /** Forgets the split groups that are closed and owe nobody a signal. */
    void forgetClosed() {
        for (int i = all.length - 1; i > 0; i--) {
            if (all[i].closed && !all[i].outbox.hasUnsentSignals()) {
                Context[] fewer = Arrays.copyOf(all, all.length - 1);
                System.arraycopy(all, i + 1, fewer, i, fewer.length - i);
                all = fewer;
            }
        }
    }

    @Nullable
    Context find(int id) {
        for (Context context : all) {
            if (context.id == id) {
                return context;
            }
        }
        return null;
    }

    boolean hasBacklog() {
        for (Context context : all) {
            if (context.outbox.hasBacklog()) {
                return true;
            }
        }
        return false;
    }

    boolean hasOutstanding() {
        for (Context context : all) {
            if (context.completions.outstanding() > 0) {
                return true;
            }
        }
        return false;
    }

    boolean hasUnsentSignals(boolean countingJoined) {
        for (Context context : all) {
            if ((countingJoined || context != joined) && context.outbox.hasUnsentSignals()) {
                return true;
            }
        }
        return false;
    }

    /** Gives every backlog a turn, and returns how many frames were written. */
    int flush() {
        if (all.length == 1 && !joined.outbox.hasBacklog()) {
            return 0; // the usual case, between a message and its reply
        }
        int frames = 0;
        for (Context context : all) {
            frames += context.outbox.flush();
        }
        return frames;
    }

    int takeOffersAside() {
        int count = 0;
        for (Context context : all) {
            count += context.closed ? 0 : context.inbox.takeOffersAside();
        }
        return count;
    }
}
