package io.pigeonhole.internal.group.progress;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.group.membership.CollectiveFile;
import io.pigeonhole.internal.group.membership.Member;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.membership.Rendezvous;
import io.pigeonhole.internal.group.transport.Sizes;
import io.pigeonhole.internal.waiting.Backoff;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Takes a process from a directory and a rank to a running endpoint, or closes all that it opened on the way. */
public final class Startup {
    public static final String GROUP_VARIABLE = "PIGEONHOLE_GROUP";
    public static final String RANK_VARIABLE = "PIGEONHOLE_RANK";
    public static final String SIZE_VARIABLE = "PIGEONHOLE_SIZE";
    public static final String JOIN_VARIABLE = "PIGEONHOLE_JOIN_MILLIS";

    private Startup() {}

    public static Endpoint join(Path path, int rank, int size, Limits limits) {
        if (size < 1 || size > Sizes.MAX_RANKS) {
            throw new IllegalArgumentException("a group has from 1 to " + Sizes.MAX_RANKS + " ranks, not " + size);
        }
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException("the rank must be from 0 to " + (size - 1) + ", not " + rank);
        }
        try {
            RankResources resources = new RankResources(path.toAbsolutePath(), Member.fresh(rank, size));
            try {
                return meet(resources, limits);
            } catch (IOException | RuntimeException | Error e) {
                resources.closeAll(e);
                throw e;
            }
        } catch (IOException e) {
            throw Failures.cannot("join the group in", path, e);
        }
    }

    public static Endpoint join(Map<String, String> environment, Limits limits) {
        return join(
                Path.of(variable(environment, GROUP_VARIABLE)),
                (int) number(environment, RANK_VARIABLE, Integer.MAX_VALUE),
                (int) number(environment, SIZE_VARIABLE, Integer.MAX_VALUE),
                environment.containsKey(JOIN_VARIABLE)
                        ? limits.withJoinTimeout(Duration.ofMillis(number(environment, JOIN_VARIABLE, Long.MAX_VALUE)))
                        : limits);
    }

    public static Endpoint meet(RankResources resources, Limits limits) throws IOException {
        Rendezvous rendezvous = new Rendezvous(resources);
        long timeoutNanos = Backoff.nanos(limits.joinTimeout());
        long start = System.nanoTime();
        CollectiveFile file = rendezvous.meet(timeoutNanos);
        Endpoint endpoint = new Endpoint(resources, limits, file);
        endpoint.barrier.arrive(Signature.BARRIER, 0);
        if (!endpoint.barrier.await(timeoutNanos - (System.nanoTime() - start))) {
            throw rendezvous.timeout(endpoint.barrier.missing());
        }
        if (limits.background()) {
            endpoint.progress.startBackground();
        }
        return endpoint;
    }

    private static String variable(Map<String, String> environment, String name) {
        String value = environment.get(name);
        if (value == null || value.isBlank()) {
            throw new MailboxException(name + " is not set; start the ranks with 'pigeonhole run -n N -- COMMAND'");
        }
        return value;
    }

    private static long number(Map<String, String> environment, String name, long max) {
        String value = variable(environment, name);
        try {
            long number = Long.parseLong(value.strip());
            if (number < -max || number > max) {
                throw new MailboxException(name + " must be at most " + max + " in size, not '" + value + "'");
            }
            return number;
        } catch (NumberFormatException e) {
            throw new MailboxException(name + " must be a whole number, not '" + value + "'", e);
        }
    }
}
