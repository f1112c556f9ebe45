package io.pigeonhole.cli.trial;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.mailbox.CreationOptions;
import io.pigeonhole.internal.waiting.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** What {@code demo} and {@code bench} share: {@link Peer} processes that send to this one, which checks everything. */
final class Trial {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long WARM_UP_NANOS = 1_000_000_000;

    private final TrialResources resources;
    private final int bytes;
    private final Mailbox inbox;
    private final Receiver receiver;
    private final List<Sender> toPeers = new ArrayList<>();
    private final Payload payload;
    private final Tally tally;
    private long ordersGiven;
    private long pings;

    Trial(TrialResources resources, int peers, int bytes) {
        MailboxOptions options = MailboxOptions.defaults();
        options = options.withSlotBytes(Math.max(options.slotBytes(), CreationOptions.slotBytesFor(bytes)));
        this.resources = resources;
        this.bytes = bytes;
        this.inbox = resources.create("inbox", options);
        this.receiver = inbox.receiver();
        this.payload = new Payload(bytes);
        this.tally = new Tally(options.senders(), bytes);
        for (int peer = 1; peer <= peers; peer++) {
            Mailbox orders = resources.create("sender-" + peer, options);
            toPeers.add(orders.sender("receiver"));
            resources.start(inbox, orders, bytes);
        }
    }

    /** Has each peer send its number of messages, which must fit in its slot, and looks at them unread. */
    MailboxStatus leaveUnread(int... counts) {
        long total = 0;
        for (int peer = 0; peer < counts.length; peer++) {
            order(toPeers.get(peer), Peer.BURST, counts[peer]);
            total += counts[peer] + 1;
        }
        Backoff backoff = new Backoff().begin(Backoff.FOREVER);
        for (long start = System.nanoTime(); ; backoff.retry()) {
            MailboxStatus status = MailboxStatus.of(inbox.path());
            if (status.unreadMessages() >= total) {
                return status;
            }
            checkPeers(start);
        }
    }

    /** Has all peers send as fast as they can, first to warm up, and describes the rate. */
    String stream(Duration time) {
        streamFor(Math.min(WARM_UP_NANOS, time.toNanos()));
        long before = tally.payloads();
        long start = System.nanoTime();
        streamFor(time.toNanos());
        double rate = (tally.payloads() - before) * 1e9 / (System.nanoTime() - start);
        return Text.format("rate        %,.0f messages/s, %s/s", rate, Quantities.bytes(rate * bytes));
    }

    /** Plays ping-pong with the first peer, first to warm up, and describes the percentiles. */
    String roundTrip(Duration time) {
        Histogram nanos = new Histogram(2 * PATIENCE.toNanos(), 3);
        pingFor(Math.min(WARM_UP_NANOS, time.toNanos()), nanos);
        nanos.reset();
        pingFor(time.toNanos(), nanos);
        return Text.format(
                "round trip  p50 %s, p90 %s, p99 %s, p99.9 %s, max %s",
                Quantities.nanos(nanos.getValueAtPercentile(50)),
                Quantities.nanos(nanos.getValueAtPercentile(90)),
                Quantities.nanos(nanos.getValueAtPercentile(99)),
                Quantities.nanos(nanos.getValueAtPercentile(99.9)),
                Quantities.nanos(nanos.getMaxValue()));
    }

    /** Any fault has thrown by now. */
    String verdict() {
        return "checked     " + Text.count(tally.payloads(), "message") + ": all in order, every checksum right";
    }

    private void streamFor(long nanos) {
        for (Sender peer : toPeers) {
            order(peer, Peer.STREAM, nanos);
        }
        while (tally.ordersDone() < ordersGiven) {
            receive();
        }
    }

    private void pingFor(long nanos, Histogram times) {
        Sender peer = toPeers.get(0);
        long start = System.nanoTime();
        long now = start;
        while (now - start < nanos) {
            now = ping(peer, times);
        }
    }

    /** Returns the time of the answer. */
    private long ping(Sender peer, Histogram times) {
        long sentAt = System.nanoTime();
        peer.send(Peer.DATA, payload.number(pings++), 0, bytes, PATIENCE);
        receive();
        long answeredAt = System.nanoTime();
        times.recordValue(Math.min(answeredAt - sentAt, times.getHighestTrackableValue()));
        return answeredAt;
    }

    private void order(Sender peer, int order, long amount) {
        Peer.sendNumber(peer, order, amount);
        ordersGiven++;
    }

    private void receive() {
        if (receiver.receive(tally, CHECK_INTERVAL) == 0) {
            long silentSince = System.nanoTime();
            do {
                checkPeers(silentSince);
            } while (receiver.receive(tally, CHECK_INTERVAL) == 0);
        }
    }

    private void checkPeers(long waitingSince) {
        resources.checkAlive();
        if (System.nanoTime() - waitingSince > PATIENCE.toNanos()) {
            throw new Failure("an expected message has not come within " + PATIENCE.toSeconds() + " s");
        }
    }
}
