package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Message;
import io.pigeonhole.internal.files.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds the other ranks. A member connects only to members that are joining too, and needs a hello from each of the
 * very same ones. Nobody starts until all have stopped looking, so a rank that closes and joins again cannot find the
 * remains of its last group.
 */
final class Rendezvous {
    private static final long MIN_PAUSE_NANOS = 500_000;
    private static final long MAX_PAUSE_NANOS = 50_000_000;

    private final Wiring wiring;
    private final GroupDirectory directory;
    private final @Nullable Member[] members;
    private final long start;
    private final long timeoutNanos;

    Rendezvous(Wiring wiring, Duration timeout) {
        this.wiring = wiring;
        this.directory = wiring.directory;
        this.members = new Member[wiring.size];
        this.start = System.nanoTime();
        this.timeoutNanos = Progress.nanos(timeout);
    }

    static Endpoint join(Path path, int rank, int size, GroupOptions options) {
        if (size < 1 || size > Group.MAX_SIZE) {
            throw new IllegalArgumentException("a group has from 1 to " + Group.MAX_SIZE + " ranks, not " + size);
        }
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException("the rank must be from 0 to " + (size - 1) + ", not " + rank);
        }
        Objects.requireNonNull(options, "options");
        try {
            Wiring wiring = new Wiring(GroupDirectory.enter(path.toAbsolutePath(), Member.fresh(rank, size)));
            try {
                return new Rendezvous(wiring, options.joinTimeout).meet(options);
            } catch (IOException | RuntimeException | Error e) {
                try (wiring) {
                    throw e;
                }
            }
        } catch (IOException e) {
            throw new MailboxException("cannot join the group in " + path + ": " + Failures.describe(e), e);
        }
    }

    static Endpoint join(Map<String, String> environment, GroupOptions options) {
        return join(
                Path.of(variable(environment, "PIGEONHOLE_GROUP")),
                number(environment, "PIGEONHOLE_RANK"),
                number(environment, "PIGEONHOLE_SIZE"),
                options);
    }

    Endpoint meet(GroupOptions options) throws IOException {
        for (List<Integer> missing = look(); !missing.isEmpty(); missing = look()) {
            long waited = System.nanoTime() - start;
            if (waited >= timeoutNanos) {
                throw timeout(missing);
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new MailboxException(wiring + " was interrupted while joining");
            }
            LockSupport.parkNanos(Math.min(MAX_PAUSE_NANOS, MIN_PAUSE_NANOS + waited / 16));
        }
        directory.endJoining();
        Endpoint endpoint = new Endpoint(wiring, options);
        endpoint.progress.barrier.arrive(Signature.BARRIER, 0);
        if (!endpoint.awaitBarrier(timeoutNanos - (System.nanoTime() - start))) {
            throw timeout(endpoint.progress.barrier.missing());
        }
        return endpoint;
    }

    /** Connects to newcomers, reads their hellos, and returns the ranks that are still missing. */
    private List<Integer> look() throws IOException {
        for (Member member : directory.members()) {
            if (member.rank() < member.size() && !isKnown(member) && directory.isJoining(member)) {
                connect(member);
            }
        }
        List<Integer> missing = new ArrayList<>();
        for (int rank = 0; rank < members.length; rank++) {
            Member member = members[rank];
            if (!hasGreeted(rank)) {
                // A member greets everybody before it stops looking, hence the probe before the poll.
                boolean stopped = member != null && !directory.isJoining(member);
                readHellos(wiring.high);
                readHellos(wiring.normal);
                if (!hasGreeted(rank)) {
                    if (stopped) {
                        throw quitter(rank);
                    }
                    missing.add(rank);
                }
            }
        }
        return missing;
    }

    private boolean isKnown(Member member) {
        return member.rank() < members.length && member.equals(members[member.rank()]);
    }

    private void connect(Member member) {
        if (member.size() != wiring.size) {
            throw new MailboxException(
                    wiring + " expects " + wiring.size + " ranks, but rank " + member.rank() + " expects "
                            + member.size() + "; give every rank the same size, and each group its own directory");
        }
        if (members[member.rank()] != null) {
            throw quitter(member.rank());
        }
        members[member.rank()] = member;
        wiring.connect(member);
    }

    private boolean hasGreeted(int rank) {
        return wiring.high.slotOfRank[rank] != Wiring.Side.UNKNOWN
                && wiring.normal.slotOfRank[rank] != Wiring.Side.UNKNOWN;
    }

    private void readHellos(Wiring.Side side) {
        side.receiver.poll(frame -> {
            if (frame.tag() != Envelope.HELLO || !onHello(side, frame)) {
                frame.defer();
            }
        });
    }

    /** Returns false for a hello from a member that this one has yet to find. */
    private boolean onHello(Wiring.Side side, Message hello) {
        boolean readable =
                hello.length() == Envelope.HELLO_BYTES && hello.getInt(Envelope.HELLO_VERSION) == Envelope.VERSION;
        int rank = readable ? hello.getInt(Envelope.HELLO_RANK) : -1;
        if (rank < 0 || rank >= members.length) {
            throw new MailboxException(wiring + " cannot read the hello of '" + hello.senderName()
                    + "'; run every rank with the same release of Pigeonhole");
        }
        Member member = members[rank];
        if (member == null) {
            return false;
        }
        if (member.nonce() != hello.getLong(Envelope.HELLO_NONCE)) {
            throw quitter(rank);
        }
        side.slotOfRank[rank] = hello.slot();
        return true;
    }

    private RankLostException quitter(int rank) {
        return new RankLostException(
                rank,
                "rank " + rank + " died or gave up while the group in " + directory.path
                        + " was forming; start all ranks again");
    }

    private MailboxTimeoutException timeout(List<Integer> missing) {
        return new MailboxTimeoutException(wiring + " waited " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos)
                + " ms, and of its " + wiring.size + " ranks these have not joined: " + missing);
    }

    private static String variable(Map<String, String> environment, String name) {
        String value = environment.get(name);
        if (value == null || value.isBlank()) {
            throw new MailboxException(name + " is not set; start the ranks with 'pigeonhole run -n N -- COMMAND'");
        }
        return value;
    }

    private static int number(Map<String, String> environment, String name) {
        String value = variable(environment, name);
        try {
            return Integer.parseInt(value.strip());
        } catch (NumberFormatException e) {
            throw new MailboxException(name + " must be a whole number, not '" + value + "'", e);
        }
    }
}
