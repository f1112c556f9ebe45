package io.pigeonhole.examples;

import io.pigeonhole.group.Group;
import io.pigeonhole.group.Request;
import io.pigeonhole.group.SendMode;
import io.pigeonhole.group.Status;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** Counts the primes below a million. Rank 0 hands a range to whichever worker answers, and does it all in callbacks. */
public final class MasterWorkers {
    private static final int MASTER = 0;
    private static final int LIMIT = 1_000_000;
    private static final int RANGE = 10_000;

    private static final int TASK = 1;
    private static final int RESULT = 2;
    private static final int STOP = 3;

    private final Group group;
    private final ByteBuffer result = ByteBuffer.allocate(Integer.BYTES);
    private int nextStart;
    private int taken;
    private int answered;
    private int primes;

    private MasterWorkers(Group group) {
        this.group = group;
    }

    public static void main(String[] args) {
        try (Group group = Group.fromEnvironment()) {
            if (group.size() < 2) {
                throw new IllegalArgumentException("a master needs workers; run two ranks or more");
            }
            if (group.rank() == MASTER) {
                new MasterWorkers(group).lead();
            } else {
                work(group);
            }
        }
    }

    private void lead() {
        for (int worker = 1; worker < group.size(); worker++) {
            assign(worker);
        }
        group.request(this::onResult).startReceive(Group.ANY_SOURCE, RESULT, result, 0, Integer.BYTES);
        group.awaitAll();
        System.out.println("workers took " + taken + " tasks and found " + primes + " primes below " + LIMIT);
    }

    private void onResult(Request receive, Status status) {
        int worker = status.orThrow().source();
        primes += result.getInt(0);
        assign(worker);
        if (++answered < LIMIT / RANGE) {
            receive.startReceive(Group.ANY_SOURCE, RESULT, result, 0, Integer.BYTES);
        }
    }

    /** The send is synchronous, so its callback means that the worker has really taken the task. */
    private void assign(int worker) {
        ByteBuffer task = ByteBuffer.allocate(Integer.BYTES).putInt(0, nextStart);
        if (nextStart < LIMIT) {
            nextStart += RANGE;
            group.request(this::onTaken).startSend(worker, TASK, task, 0, Integer.BYTES, SendMode.SYNCHRONOUS);
        } else {
            group.request().startSend(worker, STOP, task, 0, 0, SendMode.BUFFERED);
        }
    }

    private void onTaken(Request send, Status status) {
        status.orThrow();
        taken++;
    }

    private static void work(Group group) {
        ByteBuffer buffer = ByteBuffer.allocate(Integer.BYTES);
        Status status = new Status();
        while (true) {
            group.receive(MASTER, Group.ANY_TAG, buffer, 0, Integer.BYTES, status);
            if (status.tag() == STOP) {
                return;
            }
            int start = buffer.getInt(0);
            long count = IntStream.range(start, start + RANGE)
                    .filter(MasterWorkers::isPrime)
                    .count();
            group.send(MASTER, RESULT, buffer.putInt(0, (int) count), 0, Integer.BYTES);
        }
    }

    private static boolean isPrime(int n) {
        for (int divisor = 2; divisor * divisor <= n; divisor++) {
            if (n % divisor == 0) {
                return false;
            }
        }
        return n > 1;
    }
}
