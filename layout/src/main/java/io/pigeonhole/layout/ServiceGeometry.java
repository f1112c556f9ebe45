package io.pigeonhole.layout;

/**
 * Where everything lies in a service's {@code cells} file. The control area is one mapping, and each cell is another.
 *
 * <pre>
 *   |&lt;------------------------- control area -----------------------&gt;|
 *   | Header | Signals | reserved | CellState 0 | CellState 1 | ...  | cell 0 | cell 1 | ...
 *   0        1024                 4096                               ^ each on a page
 *
 *   in the header: the number of cells at 12, and the largest message at 16, in 32 bits each
 * </pre>
 *
 * @param callers the number of cells
 * @param maxMessageBytes the largest request or reply
 */
public record ServiceGeometry(int callers, int maxMessageBytes) implements FileGeometry {
    public static final Preamble PREAMBLE = new Preamble("PIGEONCL", 1);
    public static final int MAX_CALLERS = 1024;
    public static final int MAX_MESSAGE_BYTES = 64 << 20;
    public static final int RESPONDER_ROLE = LockBytes.RECEIVER_ROLE;

    private static final int CALLERS = Preamble.OWN_FIELDS;
    private static final int MESSAGE_BYTES = CALLERS + Integer.BYTES;
    private static final int PAGE = 4096;
    private static final int SIGNALS = Header.BYTES;
    private static final int CELL_TABLE = PAGE;

    /** The longest text of a failure, which fits the smallest cell. */
    public static final int MAX_FAILURE_BYTES = PAGE - Frame.TRAILER;

    public static ServiceGeometry read(Region header) {
        return new ServiceGeometry(header.getInt(CALLERS), header.getInt(MESSAGE_BYTES));
    }

    public static boolean isValidCallers(int callers) {
        return callers >= 1 && callers <= MAX_CALLERS;
    }

    public static boolean isValidMessageBytes(int bytes) {
        return bytes >= 1 && bytes <= MAX_MESSAGE_BYTES;
    }

    public static Signals signals(Region control) {
        return new Signals(control.slice(SIGNALS, Signals.BYTES));
    }

    public static CellState cellState(Region control, int cell) {
        return new CellState(control.slice(entryOffset(cell), CellState.BYTES));
    }

    @Override
    public void write(Region header) {
        header.putInt(CALLERS, callers);
        header.putInt(MESSAGE_BYTES, maxMessageBytes);
    }

    @Override
    public boolean isValid() {
        return isValidCallers(callers) && isValidMessageBytes(maxMessageBytes);
    }

    @Override
    public int controlBytes() {
        return toPages(entryOffset(callers));
    }

    public int cellBytes() {
        return toPages(maxMessageBytes + Frame.TRAILER);
    }

    public long cellOffset(int cell) {
        return controlBytes() + (long) cell * cellBytes();
    }

    @Override
    public long fileBytes() {
        return cellOffset(callers);
    }

    @Override
    public String toString() {
        return callers + " callers and messages of up to " + maxMessageBytes + " bytes";
    }

    private static int entryOffset(int cell) {
        return CELL_TABLE + cell * CellState.BYTES;
    }

    private static int toPages(int bytes) {
        return (bytes + PAGE - 1) & -PAGE;
    }
}
