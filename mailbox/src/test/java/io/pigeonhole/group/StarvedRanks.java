package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.testing.Await;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Ranks in a process that runs short. It takes all of the heap or of the descriptors, and gives a little back after
 * each failure, so that the next attempt fails a step further on.
 */
final class StarvedRanks {
    private static final int MESSAGES = 12;
    private static final byte[] NOTHING = {};
    private static final Object[] BALLAST = new Object[4096];
    private static int pieces;
    private static boolean ranShort;

    private StarvedRanks() {}

    public static void main(String[] args) throws IOException {
        Path directory = Path.of(args[1]);
        if (args[0].equals("descriptors")) {
            descriptors(directory);
        } else {
            // The first run is not starved. It loads the classes, which a JVM may never manage after one failure.
            run(args[0], directory, false);
            assertFalse(ranShort);
            // A cleaner may free enough, just after the heap was filled, for a run to get through unharmed.
            for (int attempt = 0; attempt < 20 && !ranShort; attempt++) {
                run(args[0], directory, true);
            }
            assertTrue(ranShort);
        }
        System.out.println("outlasted");
    }

    private static void run(String part, Path directory, boolean starved) {
        try (Ranks ranks = new Ranks(directory, 2)) {
            switch (part) {
                case "messages" -> messages(ranks, starved);
                case "signals" -> signals(ranks, starved);
                case "loss" -> loss(ranks, starved);
                default -> offer(ranks, starved);
            }
        }
    }

    /** Each message is sent once, meets a receive that is too small or none, and must then be there once. */
    private static void messages(Ranks ranks, boolean starved) {
        Group alice = ranks.get(0);
        Group bob = ranks.get(1);
        List<Request> sends = requests(alice, MESSAGES);
        List<Request> small = requests(bob, MESSAGES);
        byte[] data = Ranks.bytes(100, 1);
        starve(starved, 3 * MESSAGES, step -> {
            int tag = step / 3;
            if (step % 3 == 0) {
                sends.get(tag).startSend(1, tag, data, 0, 50 + tag, SendMode.SYNCHRONOUS);
            } else if (step % 3 == 2) {
                bob.poke();
            } else if (tag % 4 == 0) {
                small.get(tag).startReceive(0, tag, NOTHING, 0, 0);
            }
        });
        for (int tag = 0; tag < MESSAGES; tag++) {
            assertEquals(tag % 4 == 0, small.get(tag).isDone());
            Request next = bob.request().startReceive(0, Group.ANY_TAG, new byte[100], 0, 100);
            assertEquals(tag, next.status().tag());
            assertEquals(50 + tag, next.status().length());
        }
        ranks.settle();
        sends.forEach(send -> send.status().orThrow());
        assertFalse(bob.request().startReceive(0, Group.ANY_TAG, data, 0, 100).isDone());
    }

    /** More acknowledgements are owed than the high-priority slot holds. */
    private static void signals(Ranks ranks, boolean starved) {
        Group bob = ranks.get(1);
        while (bob.request()
                .startSend(0, 1, NOTHING, 0, 0, SendMode.BUFFERED.highPriority())
                .isDone()) {}
        List<Request> sends = requests(ranks.get(0), 40);
        List<Request> receives = requests(bob, 40);
        sends.forEach(send -> send.startSend(1, 0, NOTHING, 0, 0, SendMode.SYNCHRONOUS));
        receives.forEach(receive -> receive.startReceive(0, 0, NOTHING, 0, 0));
        starve(starved, 1, step -> bob.poke());
        ranks.settle();
        Stream.concat(sends.stream(), receives.stream())
                .forEach(each -> each.status().orThrow());
        assertFalse(bob.request().startReceive(0, 0, NOTHING, 0, 0).isDone());
    }

    /** Every receive from a rank that has left fails, however often marking it lost was cut short. */
    private static void loss(Ranks ranks, boolean starved) {
        Group bob = ranks.get(1);
        List<Request> receives = requests(bob, MESSAGES);
        receives.forEach(receive -> receive.startReceive(0, receives.indexOf(receive), NOTHING, 0, 0));
        ranks.get(0).close();
        Request last = receives.get(MESSAGES - 1);
        long deadline = System.nanoTime() + 20_000_000_000L;
        starve(starved, 1, step -> {
            while (!last.test() && System.nanoTime() < deadline) {}
        });
        receives.forEach(
                each -> assertInstanceOf(RankLostException.class, each.status().error()));
    }

    /** A long message that the heap cannot hold aside stays with its sender, and is fetched once there is room. */
    private static void offer(Ranks ranks, boolean starved) {
        Group bob = ranks.get(1);
        byte[] data = Ranks.bytes(1_500_000, 1);
        Request send = ranks.get(0).request().startSend(1, 0, data, 0, data.length, SendMode.DELIVERED);
        if (starved) {
            fill(1 << 18);
            BALLAST[--pieces] = null;
        }
        ranks.settle();
        ranShort = !send.isDone();
        release();
        Await.until("the message is fetched", () -> {
            bob.poke();
            return send.test();
        });
        byte[] copy = new byte[data.length];
        bob.receive(0, 0, copy, 0, copy.length);
        assertArrayEquals(data, copy);
    }

    private static void descriptors(Path directory) throws IOException {
        Group.join(directory, 0, 1).close();
        loadTheLibrary();
        int before = openDescriptors();
        int failures = 0;
        for (boolean joined = false; !joined; ) {
            List<FileInputStream> taken = new ArrayList<>();
            for (int left = 256 - openDescriptors() + 1; left > failures; left--) {
                taken.add(new FileInputStream("/dev/null"));
            }
            try (Group group = Group.join(directory, 0, 1)) {
                joined = group.allReduce(1, Reduction.SUM) == 1;
            } catch (MailboxException e) {
                failures++;
            }
            for (FileInputStream file : taken) {
                file.close();
            }
            assertEquals(before, openDescriptors(), "with " + failures + " descriptors free");
        }
        assertTrue(failures > 3, failures + " failures");
    }

    /** A jar stays open, but a class in a directory needs a descriptor to load. */
    private static void loadTheLibrary() throws IOException {
        Path root = Path.of(
                Group.class.getProtectionDomain().getCodeSource().getLocation().getPath());
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                String name = root.relativize(file).toString().replace('/', '.');
                if (name.startsWith("io.") && name.endsWith(".class")) {
                    Class.forName(name.substring(0, name.lastIndexOf('.')), false, Group.class.getClassLoader());
                }
            }
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    /** Counts the one that lists them too. */
    private static int openDescriptors() {
        return new File("/proc/self/fd").list().length;
    }

    private static List<Request> requests(Group group, int count) {
        return Stream.generate(group::request).limit(count).toList();
    }

    /** Repeats each step until it has found the memory that it needs. */
    private static void starve(boolean starved, int steps, IntConsumer action) {
        if (starved) {
            for (; pieces < 2000; pieces++) {
                BALLAST[pieces] = new byte[64];
            }
            fill(1);
        }
        for (int step = 0, small = 0; step < steps; ) {
            try {
                action.accept(step);
                step++;
            } catch (OutOfMemoryError e) {
                BALLAST[small++] = null;
                ranShort = true;
            }
        }
        release();
    }

    private static void fill(int smallest) {
        for (int bytes = 1 << 20; bytes >= smallest; ) {
            try {
                BALLAST[pieces] = new byte[bytes];
                pieces++;
            } catch (OutOfMemoryError e) {
                bytes /= 4;
            }
        }
    }

    private static void release() {
        while (pieces > 0) {
            BALLAST[--pieces] = null;
        }
    }
}
