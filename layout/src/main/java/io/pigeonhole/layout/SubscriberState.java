package io.pigeonhole.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The words of one subscriber of a topic. The {@link SubscriberTable} says whether they are in use.
 *
 * <pre>
 *     0  cursor     a lossless subscriber has read all before this position; it may lag
 *   128  handled    the number of the last message that it is done with
 *   136  delivered  the number of the last message that a named cursor's handler has seen
 *   144  missed     how many messages it has missed
 *   152  messages   how many it has handled; it lags by a run at most
 *   256  asleep     1 if it wants its bell rung; the publisher takes that back as it rings
 *   384  pid        32 bits, a hint for people
 *   388  length     8 bits, of the name; 27 bytes reserved
 *   416  name       UTF-8
 * </pre>
 */
public final class SubscriberState extends Region {
    private static final int APART = 2 * Frame.LINE;
    private static final int CURSOR = 0;
    private static final int HANDLED = CURSOR + APART;
    private static final int DELIVERED = HANDLED + Long.BYTES;
    private static final int MISSED = DELIVERED + Long.BYTES;
    private static final int MESSAGES = MISSED + Long.BYTES;
    private static final int ASLEEP = HANDLED + APART;
    private static final int PID = ASLEEP + APART;
    private static final int NAME_LENGTH = PID + Integer.BYTES;
    public static final int BYTES = PID + APART;
    private static final int NAME = BYTES - SenderLog.MAX_NAME_BYTES;

    public SubscriberState(Region region) {
        super(region, BYTES);
    }

    public long cursorAcquire() {
        return getWordAcquire(word(CURSOR));
    }

    public void putCursorRelease(long position) {
        putWordRelease(word(CURSOR), position);
    }

    public long handledAcquire() {
        return getWordAcquire(word(HANDLED));
    }

    public void putHandledRelease(long number) {
        putWordRelease(word(HANDLED), number);
    }

    public long delivered() {
        return getWord(word(DELIVERED));
    }

    public void putDeliveredRelease(long number) {
        putWordRelease(word(DELIVERED), number);
    }

    public long missed() {
        return getWordAcquire(word(MISSED));
    }

    public void putMissed(long messages) {
        putWordRelease(word(MISSED), messages);
    }

    public long messages() {
        return getWordAcquire(word(MESSAGES));
    }

    public void countMessages(long messages) {
        addToWord(word(MESSAGES), messages);
    }

    public void resetMessages() {
        putWord(word(MESSAGES), 0);
    }

    public void putAsleep(boolean asleep) {
        putWordRelease(word(ASLEEP), asleep ? 1 : 0);
    }

    /** Whether the subscriber wanted a ring. After this it does not. */
    public boolean takeAsleep() {
        return getWordAcquire(word(ASLEEP)) != 0 && getAndBitwiseAndLong(ASLEEP, 0) != 0;
    }

    public long pid() {
        return Integer.toUnsignedLong(getInt(PID));
    }

    public void putPid(long pid) {
        putInt(PID, (int) pid);
    }

    /** The name, which is whole if the seat's tenancy is the same before and after. */
    public String name() {
        byte[] name = new byte[Math.min(Byte.toUnsignedInt(getByte(NAME_LENGTH)), SenderLog.MAX_NAME_BYTES)];
        getBytes(NAME, name, 0, name.length);
        return new String(name, UTF_8);
    }

    public void putName(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        putByte(NAME_LENGTH, (byte) bytes.length);
        putBytes(NAME, bytes, 0, bytes.length);
    }
}
