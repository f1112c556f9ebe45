package io.pigeonhole;

import io.pigeonhole.SenderEvent.Kind;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the slot table and the locks into a listener's events, each in its place among the slot's messages. */
final class SenderTracker {
    private final MailboxFiles files;
    private final SenderListener listener;
    private final @Nullable Watch[] watches;
    private long seenChanges = -1;
    private long probeAt = System.nanoTime();

    SenderTracker(MailboxFiles files, SenderListener listener) {
        this.files = files;
        this.listener = listener;
        this.watches = new Watch[files.geometry.senders()];
    }

    /** A slot comes again, with another reader, if attaching it failed. */
    void add(SlotReader reader) {
        Watch known = watches[reader.slot()];
        if (known == null) {
            watches[reader.slot()] = new Watch(reader);
        } else {
            known.reader = reader;
        }
    }

    /** Passes over the senders that were gone, with all their messages handled, before this receiver came. */
    void forgetTheDeparted() {
        for (Watch watch : watches) {
            if (watch != null) {
                watch.forgetTheDeparted();
            }
        }
    }

    void beforeMessage(int slot) {
        Objects.requireNonNull(watches[slot]).catchUp();
    }

    /** Takes the count of changes as it was when the slots were last attached. */
    void update(long changes) {
        long now = System.nanoTime();
        boolean probe = now - probeAt >= 0;
        if (probe || changes != seenChanges) {
            for (Watch watch : watches) {
                if (watch != null) {
                    watch.update(probe);
                }
            }
            seenChanges = changes;
            probeAt = probe ? now + Backoff.PATROL_NANOS / 2 : probeAt;
        }
    }

    /** What the listener has been told about one slot. */
    private final class Watch {
        private SlotReader reader;
        private final SlotState state;
        private final SenderLog log;

        /** The last epoch that was reported or passed over. */
        private long epoch;

        /** The sender that has joined and not yet left. */
        private @Nullable SenderRecord present;

        /** The sender after {@link #epoch}, while it waits behind its predecessor's messages. */
        private @Nullable SenderRecord waiting;

        private boolean faultReported;
        private boolean settling;

        Watch(SlotReader reader) {
            this.reader = reader;
            this.state = files.state(reader.slot());
            this.log = files.senderLog(reader.slot());
        }

        void forgetTheDeparted() {
            SenderRecord last = null;
            for (SenderRecord next = nextDue(); next != null; next = nextDue()) {
                last = pass(next);
            }
            if (last != null && (isAlive(last) || reader.hasFrame())) {
                epoch = last.epoch() - 1;
                waiting = last;
            }
        }

        /** Each event is made, recorded and then told, so neither a full heap nor a throw loses or repeats one. */
        void catchUp() {
            for (SenderRecord next = nextDue(); next != null; next = nextDue()) {
                files.checkNotAbandoned(); // an eviction skips epochs, whose records are of no sender
                if (present != null) {
                    leave(present, next.deaths() == present.deaths() ? Kind.CLOSED : Kind.DIED);
                }
                if (!next.name().isEmpty()) {
                    settleOtherSlots(next);
                }
                SenderEvent joined = event(Kind.JOINED, next);
                present = pass(next);
                listener.onEvent(joined);
            }
        }

        /** A name may return in another slot. Its earlier holders leave before it joins. */
        private void settleOtherSlots(SenderRecord joining) {
            boolean latest = isAlive(joining);
            settling = true;
            try {
                for (Watch other : watches) {
                    if (other != null
                            && !other.settling
                            && (other.holds(joining.name()) || (latest && other.willName(joining.name())))) {
                        other.update(true);
                    }
                }
            } finally {
                settling = false;
            }
        }

        private boolean holds(String name) {
            return present != null && present.name().equals(name);
        }

        private boolean willName(String name) {
            long last = state.epoch();
            for (long at = Math.max(epoch, last - SenderLog.DEPTH) + 1; at <= last; at++) {
                SenderRecord sender = log.read(at);
                if (sender != null && sender.name().equals(name)) {
                    return true;
                }
            }
            return false;
        }

        private boolean isAlive(SenderRecord sender) {
            return files.isSenderAlive(reader.slot(), sender.epoch());
        }

        void update(boolean probe) {
            if (!state.isInService()) {
                if (!faultReported) {
                    SenderEvent fault = event(Kind.OUT_OF_SERVICE, log.current());
                    faultReported = true;
                    listener.onEvent(fault);
                }
                return;
            }
            catchUp();
            SenderRecord sender = present;
            if (sender == null || state.epoch() != epoch) {
                return;
            }
            // In this order: a sender marks itself closed before it unlocks, and sends nothing after either.
            boolean gone = probe && !isAlive(sender);
            boolean closed = log.isClosed(epoch);
            if ((gone || closed) && !reader.hasFrame() && state.epoch() == epoch) {
                leave(sender, closed ? Kind.CLOSED : Kind.DIED);
            }
        }

        /** The next sender that is still on record, if the reader has come to its start. */
        private @Nullable SenderRecord nextDue() {
            while (waiting == null && state.epoch() > epoch) {
                waiting = log.read(Math.max(epoch + 1, state.epoch() - SenderLog.DEPTH + 1));
            }
            SenderRecord next = waiting;
            return next != null && next.start() <= reader.position() ? next : null;
        }

        private SenderRecord pass(SenderRecord next) {
            waiting = null;
            epoch = next.epoch();
            return next;
        }

        private void leave(SenderRecord sender, Kind how) {
            SenderEvent left = event(how, sender);
            present = null;
            listener.onEvent(left);
        }

        private SenderEvent event(Kind kind, SenderRecord sender) {
            return new SenderEvent(kind, reader.slot(), sender.name(), sender.pid());
        }
    }
}
