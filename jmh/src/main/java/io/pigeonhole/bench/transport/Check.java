package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.Sizes;

/**
 * What every receiver does with a message: it checks the length, the sequence in the first word, a word in each cache
 * line, and the last word.
 */
public final class Check {
    /** Reads a word from a transport's own kind of buffer. */
    @FunctionalInterface
    public interface Words<B> {
        long at(B buffer, int index);
    }

    private final int bytes;
    private final boolean mixed;
    private final long[] sequences;
    private final Runnable listener;
    private int sendersFinished;
    private int assembledBytes;
    private long assembledStamp;

    private Check(int bytes, boolean mixed, int senders, Runnable listener) {
        this.bytes = bytes;
        this.mixed = mixed;
        this.sequences = new long[senders];
        this.listener = listener;
    }

    /** For one sender and one size. The listener runs after each message, inside the transport's handler. */
    public static Check ofOneSize(int bytes, Runnable listener) {
        return new Check(bytes, false, 1, listener);
    }

    public static Check ofStream(Link link) {
        return new Check(link.bytes(), link.mixed(), link.senders(), () -> {});
    }

    public <B> void message(Words<B> words, B buffer, int offset, int length) {
        long stamp = words.at(buffer, offset);
        int expected = mixed ? Sizes.mixed(Payload.sequenceOf(stamp)) : bytes;
        if (length != expected) {
            throw new IllegalStateException("a message has " + length + " bytes, not " + expected);
        }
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
    private <B> void lines(Words<B> words, B buffer, int start, int from, int to) {
        int lastWord = to - Long.BYTES;
        long damage = 0;
        for (int at = Math.max(from, Payload.LINE); at < lastWord; at += Payload.LINE) {
            damage |= words.at(buffer, start + at) ^ Payload.wordAt(at);
        }
        if (lastWord > 0 && lastWord >= from) {
            damage |= words.at(buffer, start + lastWord) ^ Payload.wordAt(lastWord);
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
