package io.pigeonhole.internal.group.matching;

import io.pigeonhole.group.Group;
import io.pigeonhole.group.RankLostException;
import io.pigeonhole.internal.group.transport.Peer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Decides which receives fail, rather than wait, once ranks are lost. */
final class Losses {
    private final Peer[] peers;

    /** Deaths that no receive from any source has reported yet. */
    private final Queue<Peer> unreported;

    private int othersLeft;
    private @Nullable Peer last;

    Losses(Peer[] peers) {
        this.peers = peers;
        this.unreported = new ArrayDeque<>(peers.length);
        this.othersLeft = peers.length - 1;
    }

    /** Whether a receive from any source that finds no message fails. */
    boolean hasOneToReport() {
        return last != null && (othersLeft == 0 || !unreported.isEmpty());
    }

    /** Whether losing this rank concerns receives from any source. */
    boolean concernsAll(Peer peer) {
        return peer.fate != Peer.Fate.LEFT || othersLeft == 1;
    }

    void add(Peer peer, boolean reportLater) {
        if (reportLater) {
            unreported.add(peer);
        }
        peer.lost = true;
        othersLeft--;
        last = peer;
    }

    /** The error for a receive that has found no message, or null if it may wait for one. */
    @Nullable
    RankLostException reportTo(int source) {
        if (last == null) {
            return null;
        }
        if (source != Group.ANY_SOURCE) {
            return peers[source].lost ? peers[source].loss() : null;
        }
        Peer lost = unreported.isEmpty() && othersLeft == 0 ? last : unreported.peek();
        RankLostException loss = lost == null ? null : lost.loss();
        unreported.poll();
        return loss;
    }
}
