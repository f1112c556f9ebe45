package io.pigeonhole.layout;

/**
 * A cell's entry in the cell table. Each side writes a line of its own, so no call in a steady run moves either.
 *
 * <pre>
 *     0  epoch      counts the cell's callers; at 0 the cell's memory is not allocated     the caller's
 *     8  pid        a hint for people
 *    16  sleeping   not 0 while the caller wants its bell rung
 *    24  failures   how many calls have ended without a reply
 *   128  taken      the trailer of the request that the responder holds, or 0              the responder's
 *   136  calls      how many requests responders have taken from the cell
 * </pre>
 */
public final class CellState extends Region {
    private static final int APART = 2 * Frame.LINE;
    public static final int BYTES = 2 * APART;

    private static final int EPOCH = 0;
    private static final int PID = EPOCH + Long.BYTES;
    private static final int SLEEPING = PID + Long.BYTES;
    private static final int FAILURES = SLEEPING + Long.BYTES;
    private static final int TAKEN = APART;
    private static final int CALLS = TAKEN + Long.BYTES;

    public CellState(Region region) {
        super(region, BYTES);
    }

    public long epochAcquire() {
        return getWordAcquire(word(EPOCH));
    }

    public long pid() {
        return getWord(word(PID));
    }

    /** Only the holder of the cell's lock may call it. */
    public void putCallerRelease(long epoch, long pid) {
        putWord(word(PID), pid);
        putWordRelease(word(EPOCH), epoch);
    }

    public boolean isSleeping() {
        return getWordAcquire(word(SLEEPING)) != 0;
    }

    public void putSleeping(boolean sleeping) {
        putWord(word(SLEEPING), sleeping ? 1 : 0);
    }

    public long failures() {
        return getWordAcquire(word(FAILURES));
    }

    public void countFailure() {
        addToWord(word(FAILURES), 1);
    }

    public long takenAcquire() {
        return getWordAcquire(word(TAKEN));
    }

    public void putTakenRelease(long request) {
        putWordRelease(word(TAKEN), request);
    }

    public long calls() {
        return getWord(word(CALLS));
    }

    public void putCalls(long calls) {
        putWord(word(CALLS), calls);
    }
}
