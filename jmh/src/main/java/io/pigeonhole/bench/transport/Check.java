package io.pigeonhole.bench.transport;

/** What every receiver does with a message: it checks the length, the sequence, and a word in each cache line. */
public final class Check {
    /** Reads a word from a transport's own kind of buffer. */
    @FunctionalInterface
    public interface Words<B> {
        long at(B buffer, int index);
    }

    private final int bytes;
    private final long[] sequences;
    private final Runnable listener;
    private int sendersFinished;
    private int assembledBytes;
    private long assembledStamp;

    /** The listener runs after each message, inside the transport's handler. */
    public Check(int bytes, int senders, Runnable listener) {
        this.bytes = bytes;
        this.sequences = new long[senders];
        this.listener = listener;
    }

    public <B> void message(Words<B> words, B buffer, int offset, int length) {
        if (length != bytes) {
            throw new IllegalStateException("a message has " + length + " bytes, not " + bytes);
        }
        long stamp = words.at(buffer, offset);
        lines(words, buffer, offset, 0, length);
        stamp(stamp);
    }

    /** Takes a message in parts, so that a transport that splits it need not copy it together. */
    <B> void fragment(Words<B> words, B buffer, int offset, int length) {
        if (assembledBytes == 0) {
            assembledStamp = words.at(buffer, offset);
        }
        lines(words, buffer, offset - assembledBytes, assembledBytes, assembledBytes + length);
        assembledBytes += length;
        if (assembledBytes == bytes) {
            assembledBytes = 0;
            stamp(assembledStamp);
        }
    }

    void stamp(long stamp) {
        int sender = Payload.senderOf(stamp);
        if (Payload.sequenceOf(stamp) != ++sequences[sender]) {
            throw outOfSequence(sender, stamp);
        }
        if (Payload.isLast(stamp)) {
            sendersFinished++;
        }
        listener.run();
    }

    public void beginSlice() {
        sendersFinished = 0;
    }

    /** Whether every sender's last message of the slice has come. */
    public boolean isSliceOver() {
        return sendersFinished == sequences.length;
    }

    /** How many messages have come, in all slices. */
    public long messages() {
        long messages = 0;
        for (long sequence : sequences) {
            messages += sequence;
        }
        return messages;
    }

    /** The last word too, as a payload that is not aligned reaches into one more line. */
    private static <B> void lines(Words<B> words, B buffer, int start, int from, int to) {
        int lastWord = to - Long.BYTES;
        long damage = 0;
        for (int at = Math.max(from, Payload.LINE); at < lastWord; at += Payload.LINE) {
            damage |= words.at(buffer, start + at) ^ at;
        }
        if (lastWord > 0) {
            damage |= words.at(buffer, start + lastWord) ^ lastWord;
        }
        if (damage != 0) {
            throw new IllegalStateException("a payload is damaged");
        }
    }

    private IllegalStateException outOfSequence(int sender, long stamp) {
        return new IllegalStateException("message " + Payload.sequenceOf(stamp) + " of sender " + sender
                + " came in place of " + sequences[sender]);
    }
}
