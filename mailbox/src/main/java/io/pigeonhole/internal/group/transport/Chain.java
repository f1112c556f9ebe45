package io.pigeonhole.internal.group.transport;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue whose items carry their own links, so that any of them can leave it at once and nothing is allocated. */
public final class Chain<T> {
    private @Nullable Link<T> first;
    private @Nullable Link<T> last;

    public boolean isEmpty() {
        return first == null;
    }

    public @Nullable T peek() {
        return first == null ? null : first.item;
    }

    public @Nullable T poll() {
        Link<T> link = first;
        if (link == null) {
            return null;
        }
        link.unlink();
        return link.item;
    }

    public void add(Link<T> link) {
        link.chain = this;
        link.previous = last;
        if (last == null) {
            first = link;
        } else {
            last.next = link;
        }
        last = link;
    }

    public void copyTo(List<T> items) {
        for (Link<T> link = first; link != null; link = link.next) {
            items.add(link.item);
        }
    }

    /** An item's place in one chain at a time. */
    public static final class Link<T> {
        private final T item;
        private @Nullable Chain<T> chain;
        private @Nullable Link<T> previous;
        private @Nullable Link<T> next;

        public Link(T item) {
            this.item = item;
        }

        public boolean isLinked() {
            return chain != null;
        }

        /** Leaves its chain, if it is in one. */
        public void unlink() {
            if (chain == null) {
                return;
            }
            if (previous == null) {
                chain.first = next;
            } else {
                previous.next = next;
            }
            if (next == null) {
                chain.last = previous;
            } else {
                next.previous = previous;
            }
            chain = null;
            previous = null;
            next = null;
        }
    }
}
