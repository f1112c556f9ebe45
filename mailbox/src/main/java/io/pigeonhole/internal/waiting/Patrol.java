package io.pigeonhole.internal.waiting;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Looks at what no caller is waiting on, such as a window's owner, so that a put needs neither a system call nor a clock.
 * Its one daemon thread lives only while there is something to watch.
 */
public final class Patrol implements Runnable {

    private static final Set<Watched> WATCHED = new HashSet<>();

    private static @Nullable Thread thread;

    private Patrol() {}

    public static synchronized void add(Watched watched) {
        if (thread == null) {
            Thread started = new Thread(null, new Patrol(), "pigeonhole-patrol", 0, false);
            started.setDaemon(true);
            started.setContextClassLoader(null);
            started.start();
            thread = started;
        }
        WATCHED.add(watched);
    }

    public static synchronized void remove(Watched watched) {
        if (WATCHED.remove(watched) && WATCHED.isEmpty()) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void run() {
        while (true) {
            try {
                Thread.interrupted(); // or parking would spin
                LockSupport.parkNanos(Backoff.PATROL_NANOS);
                List<Watched> round = roundOrRetire();
                if (round.isEmpty()) {
                    return;
                }
                for (Watched watched : round) {
                    watched.patrol();
                }
            } catch (RuntimeException | OutOfMemoryError e) { // without this thread no death would ever be noticed
                Thread self = Thread.currentThread();
                self.getUncaughtExceptionHandler().uncaughtException(self, e);
            }
        }
    }

    private static synchronized List<Watched> roundOrRetire() {
        if (WATCHED.isEmpty()) {
            thread = null;
        }
        return List.copyOf(WATCHED);
    }
}
