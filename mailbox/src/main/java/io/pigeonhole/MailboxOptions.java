package io.pigeonhole;

import io.pigeonhole.internal.mailbox.StatedOptions;
import io.pigeonhole.layout.Geometry;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to create a mailbox. Immutable. An option stated by a {@code with} method must match a mailbox that exists; the
 * others accept whatever it has.
 */
public final class MailboxOptions {
    private static final MailboxOptions DEFAULTS =
            new MailboxOptions(StatedOptions.UNSTATED, StatedOptions.UNSTATED, null);

    final StatedOptions stated;

    private MailboxOptions(int senders, int slotBytes, @Nullable String group) {
        this.stated = new StatedOptions(senders, slotBytes, group);
    }

    static MailboxOptions of(Geometry geometry) {
        return new MailboxOptions(geometry.senders(), geometry.slotBytes(), null);
    }

    /**
     * States nothing. A new mailbox gets 32 slots of 1 MiB, and is private to its user.
     *
     * @return options that accept any existing mailbox
     */
    public static MailboxOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets the number of slots, from 1 to 1,024. A slot takes memory only once a sender has used it.
     *
     * @param senders how many senders can be attached at once
     * @return a copy with this option
     * @throws IllegalArgumentException if the number is out of range
     */
    public MailboxOptions withSenders(int senders) {
        if (!Geometry.isValidSenders(senders)) {
            throw new IllegalArgumentException(
                    "senders must be from 1 to " + Geometry.MAX_SENDERS + ", not " + senders);
        }
        return new MailboxOptions(senders, stated.slotBytes(), stated.group());
    }

    /**
     * Sets the size of each slot: a power of two from 4 KiB to 1 GiB. A message may fill a quarter of it.
     *
     * @param slotBytes the size in bytes
     * @return a copy with this option
     * @throws IllegalArgumentException if the size is out of range, or not a power of two
     */
    public MailboxOptions withSlotBytes(int slotBytes) {
        if (!Geometry.isValidSlotBytes(slotBytes)) {
            throw new IllegalArgumentException("slot bytes must be a power of two from " + Geometry.MIN_SLOT_BYTES
                    + " to " + Geometry.MAX_SLOT_BYTES + ", not " + slotBytes);
        }
        return new MailboxOptions(stated.senders(), slotBytes, stated.group());
    }

    /**
     * Shares the mailbox with a Unix group, by name or number. Its members must be able to reach the directory.
     *
     * @param group the group, which is looked up when the mailbox is opened
     * @return a copy with this option
     * @throws IllegalArgumentException if the group is blank
     */
    public MailboxOptions withUnixGroup(String group) {
        if (group.isBlank()) {
            throw new IllegalArgumentException("the Unix group is blank; give its name or number");
        }
        return new MailboxOptions(stated.senders(), stated.slotBytes(), group);
    }

    /** {@return the number of slots: as stated, or else what a new mailbox gets} */
    public int senders() {
        return stated.geometry().senders();
    }

    /** {@return the size of each slot in bytes: as stated, or else what a new mailbox gets} */
    public int slotBytes() {
        return stated.geometry().slotBytes();
    }

    /** {@return the Unix group, if one was stated} */
    public Optional<String> unixGroup() {
        return Optional.ofNullable(stated.group());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MailboxOptions that && stated.equals(that.stated);
    }

    @Override
    public int hashCode() {
        return stated.hashCode();
    }

    /** Lists the stated options. */
    @Override
    public String toString() {
        return stated.toString();
    }
}
