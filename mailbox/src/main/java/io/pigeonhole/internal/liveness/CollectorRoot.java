package io.pigeonhole.internal.liveness;

/**
 * Keeps this class loader, and so its open lock files, from the collector. A collected channel closes its descriptor,
 * and so drops the locks of every other class loader. The JVM's list of shutdown hooks is a root that needs no thread.
 */
final class CollectorRoot extends Thread {
    private static final CollectorRoot HOOK = new CollectorRoot();

    private CollectorRoot() {
        super(null, null, "pigeonhole-lock-files", 0, false);
    }

    static void hold(boolean held) {
        try {
            Runtime.getRuntime().removeShutdownHook(HOOK);
            if (held) {
                Runtime.getRuntime().addShutdownHook(HOOK);
            }
        } catch (IllegalStateException shuttingDown) {
            // the locks have not long to live anyway
        }
    }
}
