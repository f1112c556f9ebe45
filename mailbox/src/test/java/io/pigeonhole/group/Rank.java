package io.pigeonhole.group;

import io.pigeonhole.testing.Child;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A rank in a process of its own, which plays the part named by its first argument. */
final class Rank {
    static final int BIG = 64 << 20;
    static final int BARRIERS = 300;

    private Rank() {}

    static Child start(String part, Path directory, int rank, int size) {
        return Child.start(new ProcessBuilder(
                Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Rank.class, part, directory, rank, size)));
    }

    public static void main(String[] args) throws IOException {
        GroupOptions options = GroupOptions.defaults().withBackgroundProgress(args[0].equals("compute"));
        try (Group group =
                Group.join(Path.of(args[1]), Integer.parseInt(args[2]), Integer.parseInt(args[3]), options)) {
            switch (args[0]) {
                case "swap" -> swap(group);
                case "barriers" -> barriers(group);
                case "late-receiver" -> receiveLate(group);
                case "last-words" -> {
                    group.send(0, 1, new byte[] {42}, 0, 1);
                    idle();
                }
                case "send-across-barrier" -> sendAcrossBarrier(group);
                case "compute" -> compute(group);
                case "split-and-idle" -> {
                    group.split(0, -1);
                    group.split(-1, 0);
                    idle();
                }
                case "idle" -> idle();
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    static void swap(Group group) {
        int other = 1 - group.rank();
        byte[] in = new byte[BIG];
        Request send = group.request().startSend(other, 0, Ranks.bytes(BIG, group.rank()), 0, BIG, SendMode.BUFFERED);
        check(group.receive(other, 0, in, 0, BIG) == BIG, "the length");
        send.await();
        check(Arrays.equals(Ranks.bytes(BIG, other), in), "the bytes");
    }

    /** Each round's put and send must be in place after the barrier, with no wait of their own. */
    static void barriers(Group group) {
        int next = (group.rank() + 1) % group.size();
        List<Window> windows = group.allocateWindows(2 * Long.BYTES);
        Request receive = group.request();
        long[] word = new long[1];
        byte[] message = new byte[1];
        for (int round = 1; round <= BARRIERS; round++) {
            word[0] = round;
            windows.get(next).put(round % 2 * 8L, word, 0, 1);
            group.send(next, round, message, 0, 1);
            group.barrier();
            windows.get(group.rank()).get(round % 2 * 8L, word, 0, 1);
            check(word[0] == round, "the put");
            check(receive.startReceive(Group.ANY_SOURCE, round, message, 0, 1).isDone(), "the send");
        }
    }

    /** Rank 1 comes to the barrier only with the message, which rank 0 must send from inside the barrier. */
    private static void sendAcrossBarrier(Group all) {
        Group twin = all.split(0, 0);
        byte[] data = Ranks.bytes(SplitTest.LONG, all.rank());
        if (all.rank() == 0) {
            twin.request().startSend(1, 1, data, 0, data.length, SendMode.BUFFERED);
        } else {
            twin.receive(0, 1, data, 0, data.length);
        }
        all.barrier();
        check(Arrays.equals(Ranks.bytes(data.length, 0), data), "the message");
    }

    private static void compute(Group group) throws IOException {
        byte[] in = new byte[BackgroundProgressTest.LENGTH];
        Request send = group.request().startSend(0, 1, Ranks.bytes(in.length, 1), 0, in.length, SendMode.BUFFERED);
        Request receive = group.request().startReceive(0, 2, in, 0, in.length);
        idle();
        check(send.isDone() && receive.isDone(), "the progress");
        check(Arrays.equals(Ranks.bytes(in.length, 2), in), "the message");
    }

    /** Makes progress all along, but receives tag 1 only after tag 9. */
    private static void receiveLate(Group group) {
        byte[] buffer = new byte[1 << 20];
        group.receive(0, 9, buffer, 0, 0);
        for (int i = 0; i < 4; i++) {
            System.out.println("received " + group.receive(0, 1, buffer, 0, buffer.length));
        }
    }

    private static void idle() throws IOException {
        System.out.println("idle");
        check(System.in.read() >= 0, "the input");
    }

    private static void check(boolean condition, String what) {
        if (!condition) {
            throw new AssertionError(what + " is wrong");
        }
    }
}
