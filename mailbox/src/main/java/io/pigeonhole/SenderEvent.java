package io.pigeonhole;

/** Something that happened to a sender. Immutable. */
public final class SenderEvent {
    /** What happened. */
    public enum Kind {
        /** The sender took its slot. */
        JOINED,
        /** The sender called {@code close()}. */
        CLOSED,
        /** The sender's process ended without closing it. */
        DIED,
        /** The slot held a word that cannot be right. Its unread messages are lost, and no sender can use it. */
        OUT_OF_SERVICE
    }

    private final Kind kind;
    private final int slot;
    private final String senderName;
    private final long pid;

    SenderEvent(Kind kind, int slot, String senderName, long pid) {
        this.kind = kind;
        this.slot = slot;
        this.senderName = senderName;
        this.pid = pid;
    }

    /** {@return what happened} */
    public Kind kind() {
        return kind;
    }

    /** {@return the number of the sender's slot} */
    public int slot() {
        return slot;
    }

    /** {@return the sender's name, which is empty for an unnamed one} */
    public String senderName() {
        return senderName;
    }

    /** {@return the sender's process id in its own namespace: a hint for people, and no proof of life} */
    public long pid() {
        return pid;
    }

    @Override
    public String toString() {
        return kind + " slot=" + slot + " name=" + senderName + " pid=" + pid;
    }
}
