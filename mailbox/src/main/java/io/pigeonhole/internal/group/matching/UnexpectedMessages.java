package io.pigeonhole.internal.group.matching;

import io.pigeonhole.group.Group;
import io.pigeonhole.internal.group.transport.Arrival;
import io.pigeonhole.internal.group.transport.Operation;
import org.jspecify.annotations.Nullable;

/** The messages that wait for a receive, each filed under the four patterns that it fits. */
final class UnexpectedMessages {
    private final Index<Arrival> high = new Index<>();
    private final Index<Arrival> normal = new Index<>();

    boolean isEmpty() {
        return high.isEmpty() && normal.isEmpty();
    }

    /** Files it under all of its patterns or under none. */
    void add(Arrival arrival) {
        Index<Arrival> index = arrival.high ? high : normal;
        try {
            index.add(arrival.source, arrival.tag, arrival.byBoth);
            index.add(arrival.source, Group.ANY_TAG, arrival.bySource);
            index.add(Group.ANY_SOURCE, arrival.tag, arrival.byTag);
            index.add(Group.ANY_SOURCE, Group.ANY_TAG, arrival.byNeither);
        } catch (OutOfMemoryError e) {
            remove(arrival);
            throw e;
        }
    }

    void remove(Arrival arrival) {
        Index<Arrival> index = arrival.high ? high : normal;
        index.remove(arrival.source, arrival.tag, arrival.byBoth);
        index.remove(arrival.source, Group.ANY_TAG, arrival.bySource);
        index.remove(Group.ANY_SOURCE, arrival.tag, arrival.byTag);
        index.remove(Group.ANY_SOURCE, Group.ANY_TAG, arrival.byNeither);
    }

    /** The oldest that fits among those of high priority, or else among the others. */
    @Nullable
    Arrival find(Operation receive) {
        Arrival arrival = high.isEmpty() || !receive.reception.high() ? null : high.first(receive.rank, receive.tag);
        return arrival != null || normal.isEmpty() || !receive.reception.normal()
                ? arrival
                : normal.first(receive.rank, receive.tag);
    }
}
