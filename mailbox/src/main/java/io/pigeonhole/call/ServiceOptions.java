package io.pigeonhole.call;

import static io.pigeonhole.internal.call.StatedServiceOptions.UNSTATED;

import io.pigeonhole.internal.call.StatedServiceOptions;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.ServiceGeometry;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to open a service. Immutable. A size or a group that a {@code with} method has stated must match a service that
 * exists; the others accept whatever it has.
 */
public final class ServiceOptions {
    private static final ServiceOptions DEFAULTS =
            new ServiceOptions(UNSTATED, UNSTATED, null, Sleeper.DEFAULT_SPIN_NANOS);

    final StatedServiceOptions stated;
    final long spinNanos;

    private ServiceOptions(int callers, int maxMessageBytes, @Nullable String group, long spinNanos) {
        this.stated = new StatedServiceOptions(callers, maxMessageBytes, group);
        this.spinNanos = spinNanos;
    }

    static ServiceOptions of(ServiceGeometry geometry) {
        return DEFAULTS.withCallers(geometry.callers()).withMaxMessageBytes(geometry.maxMessageBytes());
    }

    /**
     * States nothing. A new service takes 32 callers and messages of up to 64 KiB, and is private to its user.
     *
     * @return options that accept any existing service
     */
    public static ServiceOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets the number of cells, from 1 to 1,024. A cell takes memory only once a caller has used it.
     *
     * @param callers how many callers can be attached at once
     * @return a copy with this option
     * @throws IllegalArgumentException if the number is out of range
     */
    public ServiceOptions withCallers(int callers) {
        if (!ServiceGeometry.isValidCallers(callers)) {
            throw new IllegalArgumentException(
                    "callers must be from 1 to " + ServiceGeometry.MAX_CALLERS + ", not " + callers);
        }
        return new ServiceOptions(callers, stated.maxMessageBytes(), stated.group(), spinNanos);
    }

    /**
     * Sets the length of the largest request or reply, from 1 byte to 64 MiB. Each cell is about as large.
     *
     * @param bytes the length in bytes
     * @return a copy with this option
     * @throws IllegalArgumentException if the length is out of range
     */
    public ServiceOptions withMaxMessageBytes(int bytes) {
        if (!ServiceGeometry.isValidMessageBytes(bytes)) {
            throw new IllegalArgumentException(
                    "max message bytes must be from 1 to " + ServiceGeometry.MAX_MESSAGE_BYTES + ", not " + bytes);
        }
        return new ServiceOptions(stated.callers(), bytes, stated.group(), spinNanos);
    }

    /**
     * Shares the service with a Unix group, by name or number. Its members must be able to reach the directory.
     *
     * @param group the group, which is looked up when the service is opened
     * @return a copy with this option
     * @throws IllegalArgumentException if the group is blank
     */
    public ServiceOptions withUnixGroup(String group) {
        if (group.isBlank()) {
            throw new IllegalArgumentException("the Unix group is blank; give its name or number");
        }
        return new ServiceOptions(stated.callers(), stated.maxMessageBytes(), group, spinNanos);
    }

    /**
     * Sets how long the callers and the responder of this opening spin before they sleep. Other processes have their own.
     *
     * @param spin the time; zero sleeps at once
     * @return a copy with this option
     * @throws IllegalArgumentException if the time is negative
     */
    public ServiceOptions withSpin(Duration spin) {
        if (spin.isNegative()) {
            throw new IllegalArgumentException("the spin must be zero or more, not " + spin);
        }
        return new ServiceOptions(stated.callers(), stated.maxMessageBytes(), stated.group(), Backoff.nanos(spin));
    }

    /** {@return the number of cells: as stated, or else what a new service gets} */
    public int callers() {
        return stated.geometry().callers();
    }

    /** {@return the length of the largest request or reply: as stated, or else what a new service gets} */
    public int maxMessageBytes() {
        return stated.geometry().maxMessageBytes();
    }

    /** {@return the Unix group, if one was stated} */
    public Optional<String> unixGroup() {
        return Optional.ofNullable(stated.group());
    }

    /** {@return how long a wait spins before it sleeps} */
    public Duration spin() {
        return Duration.ofNanos(spinNanos);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ServiceOptions that && stated.equals(that.stated) && spinNanos == that.spinNanos;
    }

    @Override
    public int hashCode() {
        return 31 * stated.hashCode() + Long.hashCode(spinNanos);
    }

    /** Lists the stated options. */
    @Override
    public String toString() {
        return stated + (spinNanos == Sleeper.DEFAULT_SPIN_NANOS ? "" : ".withSpin(" + spin() + ")");
    }
}
