package io.pigeonhole.aeron;

import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.DirectBuffer;

/**
 * Sends an origin's messages as one session of bytes, and keeps them until the far end has delivered them. Aeron repairs
 * losses within a session. If the far end loses the session itself, a new one starts with what was kept.
 */
final class SendingEnd extends End {
    /** A run is what is taken between two moments at which the far end has everything. A mailbox commits then. */
    private static final int MAX_RUN_BYTES = 4 << 20;

    private static final long MAX_RUN_NANOS = 20_000_000;

    /** Taking no more than Aeron will soon send keeps the bytes in the cache. */
    private static final int MAX_UNSENT_BYTES = 64 << 10;

    private final Origin origin;
    private final long source;
    private final Entries kept = new Entries();
    private final MessageHandler take = this::take;
    private final FragmentHandler onStatus = (buffer, at, length, header) -> onStatus(buffer, at, length);

    private long carried;
    private long refused;
    private long session;

    /** Whether the far end has taken the session up, and so has given its limits. */
    private boolean isOpen;

    private boolean isLost;
    private int maxTag;
    private long maxBytes;

    // Offsets in the session. The kept bytes begin at the first.
    private long delivered;
    private long sent;

    /** Where a kept entry begins that the far end, which has come back smaller, would drop the session for. */
    private long sendLimit;

    private int newlyDelivered;
    private long sentAt;
    private long runStartedAt;
    private long runStart;
    private boolean runIsOver;

    SendingEnd(Link link, Origin origin) {
        super(link);
        this.origin = origin;
        this.source = origin.id();
        beginSession();
    }

    @Override
    int work(long now) {
        int work = link.poll(onStatus);
        if (newlyDelivered > 0) {
            origin.delivered(newlyDelivered, kept.size() == 0);
            carried += newlyDelivered;
            newlyDelivered = 0;
        }
        if (isLost) {
            beginSession();
        }
        if (isOpen) {
            work += takeMore(now) + send(now);
        }
        if (now - sentAt >= Wire.HEARTBEAT_NANOS) {
            trySend(0, now); // opens a session, and shows the far end if it lacks the last bytes
        }
        return work;
    }

    @Override
    long carried() {
        return carried;
    }

    @Override
    long refused() {
        return refused;
    }

    @Override
    long missed() {
        return origin.missed();
    }

    private void beginSession() {
        if (isLost && origin.isLatest()) {
            kept.clear();
            origin.startAgain();
        }
        session = ThreadLocalRandom.current().nextLong() | 1;
        isOpen = false;
        isLost = false;
        delivered = 0;
        sent = 0;
        sendLimit = Long.MAX_VALUE;
        runStart = 0;
        sentAt = System.nanoTime() - Wire.HEARTBEAT_NANOS;
    }

    private int takeMore(long now) {
        if (kept.size() == 0) {
            runStart = delivered;
            runStartedAt = now;
            runIsOver = false;
        } else if (!kept.isWithin(maxTag, (int) maxBytes)) { // the far end has come back smaller
            throw tooLarge(String.valueOf(kept.name()), kept.position(), kept.tag(), kept.length());
        } else if (delivered > runStart && now - runStartedAt > MAX_RUN_NANOS) {
            runIsOver = true;
        }
        return runIsOver || sendLimit != Long.MAX_VALUE || unsent() >= MAX_UNSENT_BYTES ? 0 : origin.poll(take);
    }

    private void take(Message message) {
        boolean fits = message.length() <= maxBytes && message.tag() <= maxTag;
        if (fits && delivered + kept.size() - runStart < MAX_RUN_BYTES) {
            kept.add(message, origin.isLatest() ? 0 : message.position());
        } else if (kept.size() > 0) { // so that the error finds all earlier messages committed
            runIsOver = true;
            message.defer();
        } else {
            throw tooLarge(message.senderName(), message.position(), message.tag(), message.length());
        }
    }

    private int send(long now) {
        int datagrams = 0;
        while (unsent() > 0 && trySend(Math.min(unsent(), link.maxClaim() - Wire.HEADER), now)) {
            datagrams++;
        }
        return datagrams;
    }

    private boolean trySend(int length, long now) {
        if (!link.tryClaim(Wire.HEADER + length)) {
            return false;
        }
        BufferClaim claim = link.claim;
        int from = kept.head() + (int) (sent - delivered);
        Wire.putData(claim.buffer(), claim.offset(), session, sent, source);
        claim.buffer().putBytes(claim.offset() + Wire.HEADER, kept.buffer(), from, length);
        claim.commit();
        sent += length;
        sentAt = now;
        return true;
    }

    private int unsent() {
        return (int) (Math.min(delivered + kept.size(), sendLimit) - sent);
    }

    private void onStatus(DirectBuffer buffer, int at, int length) {
        if (!Wire.is(Wire.STATUS, buffer, at, length)) {
            refused++;
        } else if (Wire.session(buffer, at) != session) {
            isLost |= isOpen; // before that, the status is only older than the session
        } else if (Wire.maxTag(buffer, at) < 0
                || Wire.maxBytes(buffer, at) < 0
                || Wire.maxBytes(buffer, at) > Integer.MAX_VALUE
                || !acknowledge(Wire.offset(buffer, at))) {
            refused++;
        } else {
            maxTag = Wire.maxTag(buffer, at);
            maxBytes = Wire.maxBytes(buffer, at);
            if (!isOpen) {
                open();
            }
            heard();
        }
    }

    private void open() {
        int fitting = kept.bytesWithin(maxTag, maxBytes);
        sendLimit = fitting < kept.size() ? fitting : Long.MAX_VALUE;
        isOpen = true;
    }

    /** Lets go of the entries before an offset, or returns false if no entry that was sent ends there. */
    private boolean acknowledge(long offset) {
        if (offset < delivered || offset > sent) {
            return false;
        }
        int messages = 0;
        int bytes = 0;
        for (; bytes < offset - delivered; messages++) {
            bytes += kept.entryBytes(bytes);
        }
        if (bytes != offset - delivered) {
            return false;
        }
        kept.remove(bytes);
        delivered = offset;
        newlyDelivered += messages;
        return true;
    }

    private MailboxException tooLarge(String sender, long position, int tag, int length) {
        String from = sender.isEmpty() ? "" : " from the sender \"" + sender + "\"";
        return new MailboxException("the message at position " + position + from + " in " + origin + " has " + length
                + " bytes and the tag " + tag + ", but the far side takes up to " + maxBytes + " bytes and tags up to "
                + maxTag + "; create the far side larger, or skip the message, which stays until then");
    }
}
