package io.pigeonhole.fuzz;

import static io.pigeonhole.fuzz.Specimen.GEOMETRY;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import java.util.SplittableRandom;

/** A part of the {@link Specimen}'s file, and how to damage it. */
enum Area {
    HEADER(0, 2 * Frame.LINE, false),
    SIGNALS(Header.BYTES, Signals.BYTES, false),
    SLOT_STATE(Area.SLOT_TABLE, SlotState.BYTES, true),
    SENDER_LOG(Area.SLOT_TABLE + SlotState.BYTES, SenderLog.BYTES, true),
    FRAMES(GEOMETRY.controlBytes(), GEOMETRY.slotBytes(), true),
    ALL_BUT_THE_HEADER(Header.BYTES, (int) GEOMETRY.fileBytes() - Header.BYTES, false);

    private static final int SLOT_TABLE = 4096;
    private static final long[] EXTREMES = {
        0,
        1,
        -1,
        -Frame.LINE,
        Integer.MAX_VALUE,
        1L << 31,
        1L << 32,
        (1L << 62) - Frame.LINE,
        1L << 62,
        -256,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private final int start;
    private final int bytes;

    /** Whether the area is slot 0's alone, so that the other slots must not notice. */
    final boolean isOneSlots;

    Area(int start, int bytes, boolean isOneSlots) {
        this.start = start;
        this.bytes = bytes;
        this.isOneSlots = isOneSlots;
    }

    void damage(Region file, SplittableRandom random) {
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            int at = anyWord(file, random);
            if (random.nextInt(10) == 0) {
                byte[] noise = new byte[1 + random.nextInt(start + bytes - at)];
                random.nextBytes(noise);
                file.putBytes(at, noise, 0, noise.length);
            } else {
                file.putLong(at, anyValue(file.getLong(at), file.getLong(anyWord(file, random)), random));
            }
        }
    }

    /** Favours the words in use, and those that begin or end a line, where positions and trailers lie. */
    private int anyWord(Region file, SplittableRandom random) {
        int at = start + random.nextInt(bytes / Long.BYTES) * Long.BYTES;
        int choice = random.nextInt(6);
        if (choice < 2) {
            return (at & -Frame.LINE) + choice * (Frame.LINE - Frame.TRAILER);
        }
        for (int tries = choice == 2 ? 0 : 100; tries > 0 && file.getLong(at) == 0; tries--) {
            at = start + random.nextInt(bytes / Long.BYTES) * Long.BYTES;
        }
        return at;
    }

    /** Favours values that are nearly right, since pure noise fails the first check and reaches no other. */
    private static long anyValue(long old, long other, SplittableRandom random) {
        return switch (random.nextInt(9)) {
            case 0 -> random.nextLong();
            case 1 -> EXTREMES[random.nextInt(EXTREMES.length)];
            case 2 -> old ^ (1L << random.nextInt(Long.SIZE));
            case 3 -> old + random.nextLong(-20, 21) * Frame.LINE;
            case 4 -> old + random.nextLong(-2, 3) * GEOMETRY.slotBytes();
            case 5 -> old + (random.nextLong(-2, 3) << (Byte.SIZE * random.nextInt(Long.BYTES)));
            case 6 -> Frame.message(random.nextInt(Frame.MAX_TAG), random.nextInt(GEOMETRY.slotBytes() / 3));
            case 7 -> Frame.padding(random.nextInt(24) * Frame.LINE);
            default -> other;
        };
    }
}
