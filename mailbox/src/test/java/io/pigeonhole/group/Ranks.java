package io.pigeonhole.group;

import io.pigeonhole.testing.Await;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A group whose ranks all live in this JVM, so that one thread can play them in an exact order. */
final class Ranks implements AutoCloseable {
    private final List<Group> groups = new ArrayList<>();

    Ranks(Path directory, int size) {
        this(directory, size, GroupOptions.defaults());
    }

    Ranks(Path directory, int size, GroupOptions options) {
        List<Future<Group>> joins = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            int own = rank;
            joins.add(inBackground(() -> Group.join(directory, own, size, options)));
        }
        awaitAll(joins);
        joins.forEach(join -> groups.add(result(join)));
    }

    static <T> Future<T> inBackground(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, runnable -> {
            Thread thread = new Thread(runnable);
            thread.setDaemon(true);
            thread.start();
        });
    }

    static <T> T result(Future<T> future) {
        Await.until("a background task ends", future::isDone);
        try {
            return future.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Reports the first task to fail, and not another that is left waiting for it. */
    static void awaitAll(List<? extends Future<?>> tasks) {
        Await.until("the background tasks end", () -> {
            List<? extends Future<?>> done =
                    tasks.stream().filter(Future::isDone).toList();
            done.forEach(Ranks::result);
            return done.size() == tasks.size();
        });
    }

    static byte[] bytes(int length, long seed) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    Group get(int rank) {
        return groups.get(rank);
    }

    void forget(int rank) {
        groups.remove(rank);
    }

    /** Pokes every rank until none has anything to do. */
    void settle() {
        for (int work = 1; work > 0; ) {
            work = 0;
            for (Group group : groups) {
                work += group.poke();
            }
        }
    }

    /** Runs each rank in a thread of its own. */
    void each(Consumer<Group> program) {
        List<Future<Group>> runs = new ArrayList<>();
        for (Group group : groups) {
            runs.add(inBackground(() -> {
                program.accept(group);
                return group;
            }));
        }
        awaitAll(runs);
    }

    @Override
    public void close() {
        groups.forEach(Group::close);
    }
}
