package io.pigeonhole.window;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Probes the owners of the windows that this process has opened, so that a put needs neither a system call nor a clock.
 * Its one daemon thread lives only while there is an owner to watch.
 */
final class Watch implements Runnable {
    private static final long PERIOD_NANOS = 100_000_000;
    private static final Set<PeerLease> LEASES = new HashSet<>();

    private static @Nullable Thread thread;

    private Watch() {}

    static synchronized void add(PeerLease lease) {
        if (thread == null) {
            Thread started = new Thread(null, new Watch(), "pigeonhole-window-watch", 0, false);
            started.setDaemon(true);
            started.start();
            thread = started;
        }
        LEASES.add(lease);
    }

    static synchronized void remove(PeerLease lease) {
        if (LEASES.remove(lease) && LEASES.isEmpty()) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void run() {
        while (true) {
            try {
                Thread.interrupted(); // or parking would spin
                LockSupport.parkNanos(PERIOD_NANOS);
                List<PeerLease> leases = leasesOrRetire();
                if (leases.isEmpty()) {
                    return;
                }
                for (PeerLease lease : leases) {
                    lease.probe();
                }
            } catch (RuntimeException | OutOfMemoryError e) { // without this thread no death would ever be noticed
                Thread self = Thread.currentThread();
                self.getUncaughtExceptionHandler().uncaughtException(self, e);
            }
        }
    }

    private static synchronized List<PeerLease> leasesOrRetire() {
        if (LEASES.isEmpty()) {
            thread = null;
        }
        return List.copyOf(LEASES);
    }
}
