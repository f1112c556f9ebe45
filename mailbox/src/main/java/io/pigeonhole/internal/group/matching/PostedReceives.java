package io.pigeonhole.internal.group.matching;

import io.pigeonhole.group.Group;
import io.pigeonhole.internal.group.transport.Operation;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receives that wait for a message. It fits a few patterns, and goes to the oldest of their heads. */
final class PostedReceives {
    private final Index<Operation> exact = new Index<>();

    /** Apart from the rest, so that looking for a wildcard among many exact receives misses no cache. */
    private final Index<Operation> wild = new Index<>();

    /** The receives that ask for one priority, with wildcards or without. */
    private final Index<Operation> highOnly = new Index<>();

    private final Index<Operation> normalOnly = new Index<>();

    /** How many receives the four indexes hold. */
    private int indexed;

    private long sequence;

    /** Kept out of the index until another follows, so that a lone receive costs no hashing. */
    private @Nullable Operation newest;

    void add(Operation receive) {
        if (newest != null) {
            indexOf(newest).add(newest.rank, newest.tag, newest.link);
            indexed++;
        }
        receive.stage = Operation.Stage.POSTED;
        receive.sequence = sequence++;
        newest = receive;
    }

    void remove(Operation receive) {
        if (receive == newest) {
            newest = null;
        } else if (receive.link.isLinked()) {
            indexOf(receive).remove(receive.rank, receive.tag, receive.link);
            indexed--;
        }
    }

    /** The oldest receive that accepts such a message. */
    @Nullable
    Operation find(int source, int tag, boolean high) {
        Operation receive = indexed == 0 ? null : findIndexed(source, tag, high);
        if (receive == null && newest != null && accepts(newest, source, tag) && newest.reception.takes(high)) {
            receive = newest;
        }
        return receive;
    }

    private @Nullable Operation findIndexed(int source, int tag, boolean high) {
        Operation receive = exact.isEmpty() ? null : exact.first(source, tag);
        if (!wild.isEmpty()) {
            receive = older(receive, oldestWild(wild, source, tag));
        }
        Index<Operation> onePriority = high ? highOnly : normalOnly;
        if (!onePriority.isEmpty()) {
            receive = older(receive, older(onePriority.first(source, tag), oldestWild(onePriority, source, tag)));
        }
        return receive;
    }

    /** The receives that name this source, which may be the wildcard, oldest first. */
    List<Operation> allFrom(int source) {
        List<Operation> receives = exact.toList();
        receives.addAll(wild.toList());
        receives.addAll(highOnly.toList());
        receives.addAll(normalOnly.toList());
        if (newest != null) {
            receives.add(newest);
        }
        receives.removeIf(receive -> receive.rank != source);
        receives.sort(Comparator.comparingLong(receive -> receive.sequence));
        return receives;
    }

    private Index<Operation> indexOf(Operation receive) {
        if (receive.reception.high() != receive.reception.normal()) {
            return receive.reception.high() ? highOnly : normalOnly;
        }
        return receive.rank == Group.ANY_SOURCE || receive.tag == Group.ANY_TAG ? wild : exact;
    }

    private static @Nullable Operation oldestWild(Index<Operation> index, int source, int tag) {
        return older(
                older(index.first(Group.ANY_SOURCE, tag), index.first(source, Group.ANY_TAG)),
                index.first(Group.ANY_SOURCE, Group.ANY_TAG));
    }

    private static @Nullable Operation older(@Nullable Operation a, @Nullable Operation b) {
        return a == null || (b != null && b.sequence < a.sequence) ? b : a;
    }

    private static boolean accepts(Operation receive, int source, int tag) {
        return (receive.rank == source || receive.rank == Group.ANY_SOURCE)
                && (receive.tag == tag || receive.tag == Group.ANY_TAG);
    }
}
