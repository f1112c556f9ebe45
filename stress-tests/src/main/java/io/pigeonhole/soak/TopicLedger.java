package io.pigeonhole.soak;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The accounts of a soak of a topic, in a mapped file that outlives each process. Each word has one writer at a time. */
final class TopicLedger implements Gauges {
    /** The subscribers' roles. The publisher has the one that the supervisor calls the receiver's. */
    static final int LOSSLESS = 0;

    static final int LOSSY = 1;
    static final int LATEST = 2;

    enum Word {
        FLOWING,
        /** The subscribers ask the publisher to stop, and it answers with its last number. */
        ENDING,
        LAST,
        PUBLISHED,
        /** The number of the last message that the named cursor has handled. */
        CURSOR,
        REPEATS,
        LOSSY_RECEIVED,
        LOSSY_MISSED,
        LATEST_RECEIVED;

        @SuppressWarnings("EnumOrdinal") // the file lasts for one run
        int offset() {
            return ordinal() * 2 * Frame.LINE;
        }
    }

    private final Region region;

    TopicLedger(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            region = new Region(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
        }
    }

    static TopicLedger create(Path file) throws IOException {
        return new TopicLedger(Files.write(file, new byte[4096]));
    }

    long get(Word word) {
        return region.getLongAcquire(word.offset());
    }

    void set(Word word, long value) {
        region.putLongRelease(word.offset(), value);
    }

    void add(Word word, long amount) {
        set(word, get(word) + amount);
    }

    @Override
    public void setFlowing(boolean flowing) {
        set(Word.FLOWING, flowing ? 1 : 0);
    }

    @Override
    public long progress() {
        return get(Word.PUBLISHED);
    }

    @Override
    public long activity(int role, int life) {
        return get(role == LOSSLESS ? Word.CURSOR : role == LOSSY ? Word.LOSSY_RECEIVED : Word.LATEST_RECEIVED);
    }

    @Override
    public boolean holdsOthersUp(int role) {
        return role == LOSSLESS || role == Worker.RECEIVER;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "published %,d; lossless handled %,d, with %,d repeats; lossy received %,d and missed %,d; latest received %,d",
                get(Word.PUBLISHED),
                get(Word.CURSOR),
                get(Word.REPEATS),
                get(Word.LOSSY_RECEIVED),
                get(Word.LOSSY_MISSED),
                get(Word.LATEST_RECEIVED));
    }
}
