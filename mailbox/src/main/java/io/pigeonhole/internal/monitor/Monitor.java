package io.pigeonhole.internal.monitor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.call.ServiceStatus;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.topic.TopicStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks at one directory again and again, and so can tell a backlog that moves from one that does not. It writes
 * nothing, holds nothing open between looks, and belongs to one thread at a time.
 */
public final class Monitor {
    private static final long LOOK_EVERY_NANOS = 50_000_000;

    private final Path directory;
    private @Nullable Reading last;

    public Monitor(Path directory) {
        this.directory = directory.toAbsolutePath();
    }

    /** Looks once. It throws if there is no mailbox, service or topic, or its files cannot be read. */
    public Reading look() {
        Reading reading = new Reading(last);
        last = null; // after a failed look, nothing is known to have stood still
        if (ServiceStatus.exists(directory)) {
            ServiceFigures.read(ServiceStatus.of(directory), reading);
        } else if (TopicStatus.exists(directory)) {
            TopicFigures.read(TopicStatus.of(directory), reading);
        } else if (MailboxStatus.exists(directory)) {
            MailboxFigures.read(directory, reading);
        } else {
            throw new MailboxException("there is no mailbox, service or topic at " + directory);
        }
        last = reading;
        return reading;
    }

    /**
     * Looks until each chosen reader that has a backlog now has either moved, or stood still for this long. With no
     * backlog, one look does.
     */
    public Reading watch(Duration patience, Predicate<Stall> chosen) throws InterruptedException {
        long limit = Backoff.nanos(patience);
        Reading first = look();
        Reading reading = first;
        while (isUndecided(reading, first, chosen.and(stall -> stall.nanos() < limit))) {
            NANOSECONDS.sleep(Math.min(limit, LOOK_EVERY_NANOS));
            reading = look();
        }
        return reading;
    }

    private static boolean isUndecided(Reading reading, Reading first, Predicate<Stall> chosen) {
        return reading.stalls().stream().filter(chosen).anyMatch(stall -> reading.standsAsIn(first, stall.series()));
    }
}
