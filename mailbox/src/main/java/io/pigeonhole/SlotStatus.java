package io.pigeonhole;

import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.mailbox.SlotCounts;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.UnreadWalk;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One slot, as a {@link MailboxStatus} found it. Immutable. */
public final class SlotStatus {
    /** What has become of the slot's latest sender. */
    public enum SenderState {
        /** It holds the slot, even if it is stopped. */
        ALIVE,
        /** It called {@code close()}. */
        CLOSED,
        /** Its process ended without closing it. */
        DEAD
    }

    private final int slot;
    private final SenderRecord sender;
    private final SenderState senderState;
    private final MappedFile file;
    private final Ring ring;
    private final SlotState state;
    private final SenderLog senderLog;
    private final boolean inService;
    private final long unreadMessages;
    private final long unreadBytes;
    private final long deliveredMessages;
    private final long sentPosition;
    private final long handledPosition;
    private final SlotCounts counts;
    private final int standbys;

    SlotStatus(int slot, Inspection<Geometry> inspection) throws IOException {
        Geometry geometry = inspection.data().geometry();
        this.slot = slot;
        this.file = inspection.data().mapped();
        this.ring = new Ring(inspection.data().mapped().map(geometry.slotOffset(slot), geometry.slotBytes()));
        this.state = Geometry.slotState(inspection.data().control(), slot);
        this.senderLog = Geometry.senderLog(inspection.data().control(), slot);
        long probed = state.epoch();
        boolean locked = inspection.isAlive(LockBytes.roleOf(slot), probed);
        // Read after the probe: a sender marks itself closed before it unlocks, and one that has just joined is alive.
        this.sender = senderLog.current();
        boolean alive = locked || sender.epoch() != probed;
        this.senderState = sender.closed() ? SenderState.CLOSED : alive ? SenderState.ALIVE : SenderState.DEAD;
        this.standbys = inspection.nameStandbys(sender.name());
        this.counts = SlotCounts.read(inspection.data(), slot);
        long messages = 0;
        long bytes = 0;
        long delivered = 0;
        UnreadWalk walk = new UnreadWalk(ring, state);
        while (walk.next()) {
            messages++;
            bytes += walk.size();
            delivered += walk.wasDelivered() ? 1 : 0;
        }
        this.unreadMessages = messages;
        this.unreadBytes = bytes;
        this.deliveredMessages = delivered;
        this.inService = state.isInService() && !walk.isDamaged();
        // The stored position lags the walk if the sender died just after a frame, and leads it in a busy stream.
        this.sentPosition = walk.isDamaged() ? walk.position() : Math.max(walk.position(), state.positionAcquire());
        long earliest = Math.max(0, sentPosition - ring.capacity());
        this.handledPosition = Math.min(Math.max(earliest, state.handledAcquire()), sentPosition);
    }

    /** {@return the slot's number} */
    public int slot() {
        return slot;
    }

    /** {@return the latest sender's name, which is empty for an unnamed one} */
    public String senderName() {
        return sender.name();
    }

    /** {@return the latest sender's process id in its own namespace: a hint for people, and no proof of life} */
    public long senderPid() {
        return sender.pid();
    }

    /** {@return what has become of the latest sender, by its lock} */
    public SenderState senderState() {
        return senderState;
    }

    /**
     * {@return false if the slot is out of service, or holds a word that will put it out of service when a peer comes
     * to it}
     */
    public boolean isInService() {
        return inService;
    }

    /** {@return how many messages do not count as handled yet} In a damaged slot, those in front of the damage. */
    public long unreadMessages() {
        return unreadMessages;
    }

    /** {@return the length of the unread messages' payloads together} */
    public long unreadBytes() {
        return unreadBytes;
    }

    /**
     * {@return how many of the unread messages {@linkplain UnreadMessage#wasDelivered a handler has seen}: the first
     * ones}
     */
    public long deliveredMessages() {
        return deliveredMessages;
    }

    /**
     * {@return how many of the slot's messages have been handled or skipped, from all of its senders} It is empty if the
     * latest receiver does not count, as one of release 1.0.0 does not, and it leaves out what such receivers handled.
     *
     * <p>A receiver counts once a run: after the messages that one poll takes from this slot. So the count may lag by a
     * run, and a receiver that is killed leaves its last run uncounted.
     */
    public OptionalLong handledMessages() {
        return counts.handledMessages();
    }

    /**
     * {@return how many sends, claims and batches have found the slot full, from all of its senders} One that waits for
     * room counts once. It is empty if the latest sender does not count, as one of release 1.0.0 does not.
     */
    public OptionalLong refusals() {
        return counts.refusals();
    }

    /** {@return how many are waiting for the latest sender's name, up to 16} */
    public int standbys() {
        return standbys;
    }

    /** {@return how many bytes the slot has ever carried, counting whole frames and padding} */
    public long sentPosition() {
        return sentPosition;
    }

    /**
     * {@return how many of {@link #sentPosition}'s bytes are done with} The difference is the room that unread frames
     * take.
     */
    public long handledPosition() {
        return handledPosition;
    }

    /**
     * Copies, one at a time and in order, the messages that had been sent by the time of the look and are still unread.
     * None is consumed or marked. One that the receiver handles meanwhile is left out, and never shown torn.
     *
     * @param maxBytes how much of each payload to copy at most
     * @return a lazy stream, for one thread, that needs no closing; it throws {@link MailboxException} once the mailbox has gone
     * @throws IllegalArgumentException if {@code maxBytes} is negative
     */
    public Stream<UnreadMessage> peek(int maxBytes) {
        if (maxBytes < 0) {
            throw new IllegalArgumentException("maxBytes must be 0 or more, not " + maxBytes);
        }
        return handledPosition == sentPosition ? Stream.empty() : StreamSupport.stream(new Peek(maxBytes), false);
    }

    @Override
    public String toString() {
        return "slot=" + slot() + " name=" + senderName() + " sender=" + senderState() + " unread=" + unreadMessages
                + (inService ? "" : " out of service");
    }

    private final class Peek extends Spliterators.AbstractSpliterator<UnreadMessage> {
        private final UnreadWalk walk = new UnreadWalk(ring, state);
        private final int maxBytes;

        Peek(int maxBytes) {
            super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
            this.maxBytes = maxBytes;
        }

        @Override
        public boolean tryAdvance(Consumer<? super UnreadMessage> action) {
            checkNotDeleted();
            while (walk.next() && walk.position() <= sentPosition) {
                // A slot with an unread message keeps its name, so the one test vouches for the name too.
                UnreadMessage copy =
                        new UnreadMessage(slot(), senderLog.current().name(), walk, maxBytes);
                if (walk.isStillUnread()) {
                    checkNotDeleted();
                    action.accept(copy);
                    return true;
                }
            }
            return false;
        }

        /** A deleted file is emptied, so a copy counts only if the file was in place after it. */
        private void checkNotDeleted() {
            try {
                file.requireInPlace(0);
            } catch (IOException e) {
                throw Failures.cannot("peek at", "slot " + slot, e);
            }
        }
    }
}
