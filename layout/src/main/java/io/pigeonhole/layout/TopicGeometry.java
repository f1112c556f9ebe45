package io.pigeonhole.layout;

/**
 * Where everything lies in a topic's file. The control area, the ring and the latest table are a mapping each.
 *
 * <pre>
 *   |&lt;------------------------------ control area ------------------------------&gt;|
 *   | header | TopicSignals | oldest, recent | intent | SeatTable | Seat 0 | ...  | Ring | LatestTable |
 *   0        1024           1152     1184    1280     2048        ^ on 128 bytes  ^ on a page
 * </pre>
 *
 * @param subscribers the number of seats
 * @param ringBytes the ring's capacity
 * @param latestTags the number of tags in the latest table, or 0 if there is no table
 * @param latestBytes the largest payload in that table, or 0
 */
public record TopicGeometry(int subscribers, int ringBytes, int latestTags, int latestBytes) {
    public static final int MAX_SUBSCRIBERS = 1024;
    public static final int MAX_LATEST_TABLE_BYTES = 1 << 30;

    private static final int PAGE = 4096;
    private static final int APART = 2 * Frame.LINE;
    private static final int SIGNALS = 1024;
    private static final int OLDEST = SIGNALS + TopicSignals.BYTES;
    private static final int RECENT = OLDEST + Frame.LINE / 2;
    private static final int INTENT = OLDEST + APART;
    private static final int SEAT_TABLE = 2048;

    public static boolean isValidSubscribers(int subscribers) {
        return subscribers >= 1 && subscribers <= MAX_SUBSCRIBERS;
    }

    public static boolean isValidLatest(int tags, int maxBytes) {
        return tags >= 1
                && tags <= Frame.MAX_TAG + 1
                && maxBytes >= 1
                && LatestTable.bytes(tags, maxBytes) <= MAX_LATEST_TABLE_BYTES;
    }

    public static TopicSignals signals(Region control) {
        return new TopicSignals(control.slice(SIGNALS, TopicSignals.BYTES));
    }

    /** The first frame that is still whole. */
    public static Mark oldest(Region control) {
        return new Mark(control.slice(OLDEST, Mark.BYTES));
    }

    /** A boundary near the end of the frames, from which to walk there. */
    public static Mark recent(Region control) {
        return new Mark(control.slice(RECENT, Mark.BYTES));
    }

    /** The furthest to which the publisher may move {@link #oldest} without another look at the cursors. */
    public static Mark intent(Region control) {
        return new Mark(control.slice(INTENT, Mark.BYTES));
    }

    public SeatTable seatTable(Region control) {
        return new SeatTable(control.slice(SEAT_TABLE, subscribers * Long.BYTES), subscribers);
    }

    public Seat seat(Region control, int seat) {
        return new Seat(control.slice(seatOffset(seat), Seat.BYTES));
    }

    public boolean isValid() {
        return isValidSubscribers(subscribers)
                && Geometry.isValidSlotBytes(ringBytes)
                && (hasLatest()
                        ? isValidLatest(latestTags, latestBytes) && latestBytes <= Ring.maxMessageBytes(ringBytes)
                        : latestBytes == 0);
    }

    public boolean hasLatest() {
        return latestTags != 0;
    }

    public int maxMessageBytes() {
        return hasLatest() ? latestBytes : Ring.maxMessageBytes(ringBytes);
    }

    public int maxTag() {
        return hasLatest() ? latestTags - 1 : Frame.MAX_TAG;
    }

    /** Also the offset of the ring. */
    public int controlBytes() {
        return (seatOffset(subscribers) + PAGE - 1) & -PAGE;
    }

    public long latestTableOffset() {
        return (long) controlBytes() + ringBytes;
    }

    public int latestTableBytes() {
        return hasLatest() ? (int) LatestTable.bytes(latestTags, latestBytes) : 0;
    }

    public long fileBytes() {
        return latestTableOffset() + latestTableBytes();
    }

    private int seatOffset(int seat) {
        return SEAT_TABLE + ((subscribers * Long.BYTES + APART - 1) & -APART) + seat * Seat.BYTES;
    }
}
