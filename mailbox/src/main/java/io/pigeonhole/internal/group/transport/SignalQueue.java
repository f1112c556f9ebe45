package io.pigeonhole.internal.group.transport;

import java.util.Arrays;

/** Signals that found no room in their slot. Space is reserved beforehand, so that a full heap loses none. */
final class SignalQueue {
    private static final int WORDS = 3;

    /** The most that one step owes a rank: an acknowledgement and credit. */
    private static final int RESERVE = 2 * WORDS;

    private long[] words = new long[RESERVE];
    private int head;
    private int tail;

    boolean isEmpty() {
        return head == tail;
    }

    /** Makes room for two more signals. An empty queue always has it. */
    void reserve() {
        if (tail + RESERVE > words.length) {
            words = Arrays.copyOfRange(words, head, tail + Math.max(RESERVE, tail - head));
            tail -= head;
            head = 0;
        }
    }

    void add(int kind, long first, long second) {
        words[tail++] = kind;
        words[tail++] = first;
        words[tail++] = second;
    }

    /** Writes the oldest signal, or returns false if there is still no room. */
    boolean tryWriteTo(Connection connection) {
        if (!connection.trySignal((int) words[head], words[head + 1], words[head + 2])) {
            return false;
        }
        head += WORDS;
        if (isEmpty()) {
            clear();
        }
        return true;
    }

    void clear() {
        head = 0;
        tail = 0;
    }
}
