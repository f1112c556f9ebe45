package io.pigeonhole.internal.liveness;

/**
 * Keeps an object from the collector even if its class loader is dropped. A collected channel closes its descriptor,
 * and so drops the locks of every other class loader. The JVM's list of shutdown hooks is a root that needs no thread.
 */
final class CollectorRoot implements Runnable {
    @SuppressWarnings("unused") // to be reachable is its whole job
    private final Object held;

    private final Thread hook = new Thread(null, this, "pigeonhole-lock-file", 0, false);

    CollectorRoot(Object held) {
        this.held = held;
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // the locks have not long to live anyway
        }
    }

    void remove() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // the list is gone already
        }
    }

    @Override
    public void run() {}
}
