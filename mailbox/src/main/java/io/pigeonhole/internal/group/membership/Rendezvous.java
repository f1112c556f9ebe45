package io.pigeonhole.internal.group.membership;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Message;
import io.pigeonhole.group.RankLostException;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.waiting.Backoff;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the other ranks. A member connects only to members that are joining too, and needs a hello from each of the
 * very same ones. Nobody starts until all have stopped looking, so a rank that closes and joins again cannot find the
 * remains of its last group.
 */
public final class Rendezvous {
    private final RankResources resources;
    private final GroupDirectory directory;
    private final List<@Nullable Member> members;
    private final Backoff backoff = new Backoff();

    /** Set by a hello of another version. */
    private @Nullable String refusal;

    public Rendezvous(RankResources resources) {
        this.resources = resources;
        this.directory = resources.directory;
        this.members = Arrays.asList(new Member[resources.size]);
    }

    /** Returns once every rank has said hello. Rank 0 has made the file of the collectives before it says so. */
    public CollectiveFile meet(long timeoutNanos) throws IOException {
        if (resources.rank == 0) {
            CollectiveFile file =
                    resources.hold(CollectiveFile.create(collectivePath(), resources.size, resources.size));
            findRanks(timeoutNanos);
            return file;
        }
        findRanks(timeoutNanos);
        try {
            return resources.hold(CollectiveFile.open(collectivePath(), resources.size, resources.size));
        } catch (NoSuchFileException e) {
            throw quitter(0);
        }
    }

    private Path collectivePath() {
        return resources.fileOf(0, CollectiveFile.SUFFIX);
    }

    private void findRanks(long timeoutNanos) throws IOException {
        backoff.begin(timeoutNanos);
        for (List<Integer> missing = findMissing(); !missing.isEmpty(); missing = findMissing()) {
            if (!backoff.retry()) {
                throw timeout(missing);
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new MailboxException(resources + " was interrupted while joining");
            }
        }
        directory.endJoining();
    }

    /** Connects to newcomers, reads their hellos, and returns the ranks that are still missing. */
    private List<Integer> findMissing() throws IOException {
        connectNewcomers();
        List<Integer> missing = new ArrayList<>();
        for (int rank = 0; rank < resources.size; rank++) {
            Member member = members.get(rank);
            if (!hasGreeted(rank)) {
                // A member greets everybody before it stops looking, hence the probe before the poll.
                boolean stopped = member != null && !directory.isJoining(member);
                readHellos(resources.high);
                readHellos(resources.normal);
                if (refusal != null) {
                    connectNewcomers(); // the stranger needs this rank's hello, to say why it refuses too
                    throw new MailboxException(refusal);
                }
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

    private void connectNewcomers() throws IOException {
        for (Member member : directory.members()) {
            if (member.rank() < member.size() && !members.contains(member) && directory.isJoining(member)) {
                connect(member);
            }
        }
    }

    private void connect(Member member) {
        if (member.size() != resources.size) {
            throw new MailboxException(
                    resources + " expects " + resources.size + " ranks, but rank " + member.rank() + " expects "
                            + member.size() + "; give every rank the same size, and each group its own directory");
        }
        if (members.get(member.rank()) != null) {
            throw quitter(member.rank());
        }
        members.set(member.rank(), member);
        resources.connect(member);
    }

    private boolean hasGreeted(int rank) {
        return resources.high.slotOfRank[rank] != RankResources.Side.UNKNOWN
                && resources.normal.slotOfRank[rank] != RankResources.Side.UNKNOWN;
    }

    private void readHellos(RankResources.Side side) {
        side.receiver.poll(frame -> {
            if (frame.tag() != Envelope.HELLO || !onHello(side, frame)) {
                frame.defer();
            }
        });
    }

    /** Returns false for a hello from a member that this one has yet to find. */
    private boolean onHello(RankResources.Side side, Message hello) {
        boolean readable =
                hello.length() == Envelope.HELLO_BYTES && hello.getInt(Envelope.HELLO_VERSION) == Envelope.VERSION;
        int rank = readable ? hello.getInt(Envelope.HELLO_RANK) : -1;
        if (rank < 0 || rank >= resources.size) {
            refusal = resources + " cannot read the hello of '" + hello.senderName()
                    + "'; run every rank with the same release of Pigeonhole";
            return true;
        }
        Member member = members.get(rank);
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

    public MailboxTimeoutException timeout(List<Integer> missing) {
        return new MailboxTimeoutException(resources + " waited " + backoff + ", and of its " + resources.size
                + " ranks these have not joined: " + missing);
    }
}
