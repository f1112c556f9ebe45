package io.pigeonhole.layout;

/**
 * Where everything lies in the {@code slots} file. The control area is one mapping, and each slot is another.
 *
 * <pre>
 *   |&lt;--------------------- control area -------------------&gt;|
 *   | Header | Signals | reserved | entry 0 | entry 1 | ...  | slot 0 | slot 1 | ...
 *   0        1024                 4096                       ^ on a page
 *
 *   an entry of the slot table: | SlotState | SenderLog |
 *   in the header: the number of slots at 12, and their size at 16, in 32 bits each
 * </pre>
 *
 * @param senders the number of slots
 * @param slotBytes the capacity of each
 */
public record Geometry(int senders, int slotBytes) implements FileGeometry {
    public static final Preamble PREAMBLE = new Preamble("PIGEONHL", 1);

    /** The optional feature that says that some peer has kept counts. */
    public static final long COUNTS_FEATURE = 1;

    public static final int MAX_SENDERS = 1024;
    public static final int MIN_SLOT_BYTES = 4 << 10;
    public static final int MAX_SLOT_BYTES = 1 << 30;

    private static final int SENDERS = Preamble.OWN_FIELDS;
    private static final int SLOT_BYTES = SENDERS + Integer.BYTES;
    private static final int PAGE = 4096;
    private static final int SIGNALS = Header.BYTES;
    private static final int SLOT_TABLE = PAGE;
    private static final int ENTRY_BYTES = SlotState.BYTES + SenderLog.BYTES;

    public static Geometry read(Region header) {
        return new Geometry(header.getInt(SENDERS), header.getInt(SLOT_BYTES));
    }

    public static boolean isValidSenders(int senders) {
        return senders >= 1 && senders <= MAX_SENDERS;
    }

    public static boolean isValidSlotBytes(int bytes) {
        return bytes >= MIN_SLOT_BYTES && bytes <= MAX_SLOT_BYTES && Integer.bitCount(bytes) == 1;
    }

    public static Signals signals(Region control) {
        return new Signals(control.slice(SIGNALS, Signals.BYTES));
    }

    public static SlotState slotState(Region control, int slot) {
        return new SlotState(control.slice(entryOffset(slot), SlotState.BYTES));
    }

    public static SenderLog senderLog(Region control, int slot) {
        return new SenderLog(
                control.slice(entryOffset(slot) + SlotState.BYTES, SenderLog.BYTES), slotState(control, slot));
    }

    @Override
    public void write(Region header) {
        header.putInt(SENDERS, senders);
        header.putInt(SLOT_BYTES, slotBytes);
    }

    @Override
    public boolean isValid() {
        return isValidSenders(senders) && isValidSlotBytes(slotBytes);
    }

    @Override
    public int controlBytes() {
        return (entryOffset(senders) + PAGE - 1) & -PAGE;
    }

    public long slotOffset(int slot) {
        return controlBytes() + (long) slot * slotBytes;
    }

    @Override
    public long fileBytes() {
        return slotOffset(senders);
    }

    @Override
    public String toString() {
        return senders + " senders and slots of " + slotBytes + " bytes";
    }

    private static int entryOffset(int slot) {
        return SLOT_TABLE + slot * ENTRY_BYTES;
    }
}
