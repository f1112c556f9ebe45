package io.pigeonhole.journal;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When a recorder syncs, what it is called, and whether it stands by. Immutable. */
public final class RecorderOptions {
    private static final RecorderOptions DEFAULTS = new RecorderOptions(Sync.ON_CLOSE, "journal", null);

    final Sync sync;
    final String name;
    final @Nullable Duration standby;

    private RecorderOptions(Sync sync, String name, @Nullable Duration standby) {
        this.sync = Objects.requireNonNull(sync, "sync");
        this.name = Objects.requireNonNull(name, "name");
        this.standby = standby;
    }

    /** {@return options that sync on close, subscribe as "journal" and do not stand by} */
    public static RecorderOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets when the journal is forced to disk.
     *
     * @param sync decides what a power cut can lose
     * @return a copy with this option
     */
    public RecorderOptions withSync(Sync sync) {
        return new RecorderOptions(sync, name, standby);
    }

    /**
     * Sets the name under which the recorder subscribes to a topic. Two recorders of one topic need two names.
     *
     * @param name the subscriber's name, and its cursor's if it is lossless
     * @return a copy with this option
     */
    public RecorderOptions withName(String name) {
        return new RecorderOptions(sync, name, standby);
    }

    /**
     * Makes {@code open} wait for another recorder to close or die, and take over.
     *
     * @param timeout how long to wait
     * @return a copy with this option
     */
    public RecorderOptions withStandby(Duration timeout) {
        return new RecorderOptions(sync, name, Objects.requireNonNull(timeout, "timeout"));
    }
}
