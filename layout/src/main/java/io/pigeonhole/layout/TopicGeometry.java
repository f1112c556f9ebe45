package io.pigeonhole.layout;

/**
 * Where everything lies in a topic's file. All of it is allocated at creation, and mapped by all.
 *
 * <pre>
 *   | header | TopicSignals | oldest, recent | intent | PublisherCounts | SubscriberTable | SubscriberState 0 | ... | Ring | LatestTable |
 *   0        1024           1152     1184    1280     1408              2048              ^ on 128 bytes            ^ on a page
 *
 *   in the header, 32 bits each: the seats at 12, the ring's size at 16, the table's tags at 20 and its payload at 80
 * </pre>
 *
 * @param subscribers the number of seats
 * @param ringBytes the ring's capacity
 * @param latestTags the number of tags in the latest table, or 0 if there is no table
 * @param latestBytes the largest payload in that table, or 0
 */
public record TopicGeometry(int subscribers, int ringBytes, int latestTags, int latestBytes) implements FileGeometry {
    public static final Preamble PREAMBLE = new Preamble("PIGEONTP", 1);
    public static final int MAX_SUBSCRIBERS = 1024;
    public static final int MAX_LATEST_TABLE_BYTES = 1 << 29;

    private static final int SUBSCRIBERS = Preamble.OWN_FIELDS;
    private static final int RING_BYTES = SUBSCRIBERS + Integer.BYTES;
    private static final int LATEST_TAGS = RING_BYTES + Integer.BYTES;
    private static final int LATEST_BYTES = Header.OWN_FIELDS;

    private static final int PAGE = 4096;
    private static final int APART = 2 * Frame.LINE;
    private static final int SIGNALS = Header.BYTES;
    private static final int OLDEST = SIGNALS + TopicSignals.BYTES;
    private static final int RECENT = OLDEST + Frame.LINE / 2;
    private static final int INTENT = OLDEST + APART;
    private static final int COUNTS = INTENT + APART;
    private static final int SUBSCRIBER_TABLE = 2048;

    public static TopicGeometry read(Region header) {
        return new TopicGeometry(
                header.getInt(SUBSCRIBERS),
                header.getInt(RING_BYTES),
                header.getInt(LATEST_TAGS),
                header.getInt(LATEST_BYTES));
    }

    public static boolean isValidSubscribers(int subscribers) {
        return subscribers >= 1 && subscribers <= MAX_SUBSCRIBERS;
    }

    public static boolean isValidLatest(int tags, int maxBytes) {
        return tags >= 1
                && tags <= Frame.MAX_TAG + 1
                && maxBytes >= 1
                && maxBytes < MAX_LATEST_TABLE_BYTES / 2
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

    public static PublisherCounts counts(Region control) {
        return new PublisherCounts(control.slice(COUNTS, PublisherCounts.BYTES));
    }

    public SubscriberTable subscriberTable(Region control) {
        return new SubscriberTable(control.slice(SUBSCRIBER_TABLE, subscribers * Long.BYTES), subscribers);
    }

    public SubscriberState subscriberState(Region control, int seat) {
        return new SubscriberState(control.slice(stateOffset(seat), SubscriberState.BYTES));
    }

    public Region ring(Region control) {
        return control.slice(ringOffset(), ringBytes);
    }

    /** Only if {@link #hasLatest}. */
    public LatestTable latestTable(Region control) {
        return new LatestTable(control.slice(ringOffset() + ringBytes, latestTableBytes()), latestTags, latestBytes);
    }

    @Override
    public void write(Region header) {
        header.putInt(SUBSCRIBERS, subscribers);
        header.putInt(RING_BYTES, ringBytes);
        header.putInt(LATEST_TAGS, latestTags);
        header.putInt(LATEST_BYTES, latestBytes);
    }

    @Override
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

    @Override
    public int controlBytes() {
        return ringOffset() + ringBytes + latestTableBytes();
    }

    @Override
    public long fileBytes() {
        return controlBytes();
    }

    @Override
    public String toString() {
        return subscribers + " seats, a ring of " + ringBytes + " bytes and "
                + (hasLatest()
                        ? "a latest table of " + latestTags + " tags of " + latestBytes + " bytes"
                        : "no latest table");
    }

    private int ringOffset() {
        return (stateOffset(subscribers) + PAGE - 1) & -PAGE;
    }

    private int latestTableBytes() {
        return hasLatest() ? (int) LatestTable.bytes(latestTags, latestBytes) : 0;
    }

    private int stateOffset(int seat) {
        return SUBSCRIBER_TABLE + ((subscribers * Long.BYTES + APART - 1) & -APART) + seat * SubscriberState.BYTES;
    }
}
