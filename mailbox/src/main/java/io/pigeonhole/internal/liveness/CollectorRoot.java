package io.pigeonhole.internal.liveness;

/**
 * Keeps this class loader, and so its open lock files, from the collector. A collected channel closes its descriptor,
 * and so drops the locks of every other class loader. The JVM's list of shutdown hooks is a root that needs no thread.
 */
final class CollectorRoot extends Thread {
    private static final CollectorRoot HOOK = new CollectorRoot();

    private static boolean held;

    private CollectorRoot() {
        super(null, null, "pigeonhole-lock-files", 0, false);
        setContextClassLoader(null);
    }

    static void hold(boolean hold) {
        try {
            if (hold && !held) {
                Runtime.getRuntime().addShutdownHook(HOOK);
            } else if (!hold) {
                Runtime.getRuntime().removeShutdownHook(HOOK);
            }
            held = hold;
        } catch (IllegalStateException shuttingDown) {
            // the locks have not long to live anyway
        }
    }
}
