package io.pigeonhole.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.monitor.Monitor;
import io.pigeonhole.internal.monitor.Series;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The meters of one mailbox, service or topic: the same as {@code pigeonhole stat --prometheus} writes.
 *
 * <pre>{@code
 * PigeonholeMetrics metrics = new PigeonholeMetrics(Mailbox.pathOf("orders"));
 * metrics.bindTo(registry);
 * }</pre>
 *
 * It is an onlooker, so it may run in any process that can read the files, and creates and writes nothing. A daemon
 * thread looks at an interval, and adds and removes meters as slots, cells and subscribers come and go. Reading a meter
 * returns the last look's value.
 *
 * <p>The directory need not exist yet. While it is missing or unreadable, the gauge {@code pigeonhole.up} is 0 and there
 * are no other meters. The reason goes to the {@link System.Logger} that has this class's name.
 */
public final class PigeonholeMetrics implements MeterBinder, AutoCloseable {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(5);
    private static final Duration MIN_INTERVAL = Duration.ofMillis(10);

    private final Path directory;
    private final long intervalNanos;
    private final Monitor monitor;
    private final List<Meters> bound = new ArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(this::newThread);
    private String lastTrouble = "";

    /**
     * Makes meters that are at most 5 seconds old.
     *
     * @param directory a mailbox's, a service's or a topic's own directory, as from {@code Mailbox.pathOf}
     */
    public PigeonholeMetrics(Path directory) {
        this(directory, DEFAULT_INTERVAL);
    }

    /**
     * Makes meters that follow at an interval. Nothing is looked at before {@link #bindTo}.
     *
     * @param directory a mailbox's, a service's or a topic's own directory, as from {@code Mailbox.pathOf}
     * @param interval the pause between two looks, which is also the shortest stall that can be seen
     * @throws IllegalArgumentException if the interval is less than 10 ms
     */
    public PigeonholeMetrics(Path directory, Duration interval) {
        if (interval.compareTo(MIN_INTERVAL) < 0) {
            throw new IllegalArgumentException("the interval must be 10 ms or more, not " + interval);
        }
        this.directory = directory.toAbsolutePath();
        this.intervalNanos = NANOSECONDS.convert(interval);
        this.monitor = new Monitor(directory);
    }

    /**
     * Looks once, registers the meters, and keeps them current until {@link #close}. Several registries may be bound.
     *
     * @param registry where the meters go
     * @throws IllegalStateException if this has been closed
     */
    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        if (timer.isShutdown()) {
            throw new IllegalStateException("the metrics of " + directory + " are closed; make new ones");
        }
        if (bound.stream().anyMatch(meters -> meters.isIn(registry))) {
            return;
        }
        bound.add(new Meters(registry, directory));
        refresh();
        if (bound.size() == 1) {
            var unused = timer.scheduleWithFixedDelay(this::refresh, intervalNanos, intervalNanos, NANOSECONDS);
        }
    }

    /** Stops looking, and removes the meters from their registries. It may be called more than once. */
    @Override
    public synchronized void close() {
        timer.shutdown();
        bound.forEach(Meters::remove);
        bound.clear();
    }

    /** Throws nothing that a later look could get over, as an exception would end the timer's task. */
    private synchronized void refresh() {
        if (timer.isShutdown()) {
            return;
        }
        try {
            Map<Series, Double> values = monitor.look().values();
            bound.forEach(meters -> meters.show(values));
            lastTrouble = "";
        } catch (RuntimeException | InternalError e) { // the last is how the JVM reports a truncated mapping
            bound.forEach(Meters::showNothing);
            logOnce(e instanceof MailboxException ? String.valueOf(e.getMessage()) : e.toString());
        }
    }

    private void logOnce(String trouble) {
        if (!trouble.equals(lastTrouble)) {
            lastTrouble = trouble;
            System.getLogger(PigeonholeMetrics.class.getName())
                    .log(Level.WARNING, "no metrics of " + directory + ": " + trouble);
        }
    }

    private Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "pigeonhole-metrics " + directory);
        thread.setDaemon(true);
        return thread;
    }
}
