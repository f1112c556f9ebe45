package io.pigeonhole;

import io.pigeonhole.protocol.UnreadWalk;

/** A copy of a message that was waiting in its slot, from {@link SlotStatus#peek}. Immutable. */
public final class UnreadMessage {
    private final int slot;
    private final String senderName;
    private final long position;
    private final int tag;
    private final int length;
    private final boolean delivered;
    private final byte[] payload;

    UnreadMessage(int slot, String senderName, UnreadWalk walk, int maxBytes) {
        this.slot = slot;
        this.senderName = senderName;
        this.position = walk.position();
        this.tag = walk.tag();
        this.length = walk.size();
        this.delivered = walk.wasDelivered();
        this.payload = walk.copy(maxBytes);
    }

    /**
     * {@return the number of the sender's slot} With {@link #position} it identifies the message within its mailbox.
     */
    public int slot() {
        return slot;
    }

    /** {@return the sender's name, which is empty for an unnamed one} */
    public String senderName() {
        return senderName;
    }

    /** {@return what the sender's {@code send} returned} */
    public long position() {
        return position;
    }

    /** {@return the tag that the sender gave} */
    public int tag() {
        return tag;
    }

    /** {@return the length of the whole payload, however much of it was copied} */
    public int length() {
        return length;
    }

    /**
     * {@return whether a handler has seen it: one that is running, threw or died, or whose receiver has not committed}
     */
    public boolean wasDelivered() {
        return delivered;
    }

    /** {@return a new array with the payload, up to the limit given to {@code peek}} */
    public byte[] toByteArray() {
        return payload.clone();
    }

    @Override
    public String toString() {
        return "slot=" + slot + " position=" + position + " tag=" + tag + " length=" + length;
    }
}
