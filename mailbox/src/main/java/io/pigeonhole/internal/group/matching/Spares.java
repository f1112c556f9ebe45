package io.pigeonhole.internal.group.matching;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Objects kept for reuse. Keeping one never throws, so it may follow a step that cannot be taken back. */
final class Spares<T> {
    private final ArrayList<T> items = new ArrayList<>();

    int size() {
        return items.size();
    }

    @Nullable
    T take() {
        return items.isEmpty() ? null : items.remove(items.size() - 1);
    }

    /** Returns false if the heap is too full to keep it. */
    boolean keep(T item) {
        try {
            return items.add(item);
        } catch (OutOfMemoryError e) {
            return false;
        }
    }
}
