package io.pigeonhole.internal.group.matching;

import io.pigeonhole.internal.group.transport.Chain;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A queue for each pair of source and tag that is in use. A wildcard is a value like any other here. */
final class Index<T> {
    private Long2ObjectHashMap<Chain<T>> chains = new Long2ObjectHashMap<>();
    private final Spares<Chain<T>> spare = new Spares<>();

    boolean isEmpty() {
        return chains.isEmpty();
    }

    @Nullable
    T first(int source, int tag) {
        Chain<T> chain = chains.get(key(source, tag));
        return chain == null ? null : chain.peek();
    }

    void add(int source, int tag, Chain.Link<T> link) {
        Chain<T> chain = chains.get(key(source, tag));
        if (chain == null) {
            Chain<T> used = spare.take();
            chain = used == null ? new Chain<>() : used;
            makeRoom();
            chains.put(key(source, tag), chain);
        }
        chain.add(link);
    }

    void remove(int source, int tag, Chain.Link<T> link) {
        link.unlink();
        Chain<T> chain = chains.get(key(source, tag));
        if (chain != null && chain.isEmpty()) {
            chains.remove(key(source, tag));
            spare.keep(chain);
        }
    }

    List<T> toList() {
        List<T> items = new ArrayList<>();
        for (Chain<T> chain : chains.values()) {
            chain.copyTo(items);
        }
        return items;
    }

    /** A map that runs out of heap as it grows itself is left broken, so a larger one replaces it instead. */
    private void makeRoom() {
        if (chains.size() >= chains.resizeThreshold()) {
            Long2ObjectHashMap<Chain<T>> larger = new Long2ObjectHashMap<>(2 * chains.capacity(), chains.loadFactor());
            larger.putAll(chains);
            chains = larger;
        }
    }

    private static long key(int source, int tag) {
        return (long) source << Integer.SIZE | Integer.toUnsignedLong(tag);
    }
}
